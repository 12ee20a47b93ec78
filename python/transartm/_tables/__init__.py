"""Collections from tables and matrices. NumPy, pandas and DuckDB load on first use."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from transartm import _counts, _ids
from transartm._collection_part import CollectionPart
from transartm._extras import needs_extra
from transartm._tables.recipe import NOTES_KEY, make_recipe, metadata_of

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client


class TableInput(CollectionPart):
    """The methods of `Collection` that concern tables and matrices."""

    @classmethod
    def from_table(
        cls,
        table: Any,
        container: str | Mapping[str, str] | None = None,
        transactions: Mapping[str, Sequence[str]] | Sequence[str] | None = None,
        *,
        weight: str | Mapping[str, str] | None = None,
        modalities: Mapping[str, str] | None = None,
        type_column: str | None = None,
        group: str | Mapping[str, str] | None = None,
        attributes: Sequence[str] | None = None,
        dates: Mapping[str, str] | None = None,
        quantiles: Mapping[str, int | Sequence[float]] | None = None,
        display_names: Mapping[str, Any] | None = None,
        skip_incomplete: bool | None = None,
        like: Any = None,
        encoding: str = "utf-8",
        separator: str | None = None,
        decimal: str | None = None,
        date_format: str | None = None,
        sheet: str | None = None,
        keep_order: bool | None = None,
        batch_edges: int | None = None,
        batch_containers: int | None = None,
        folder: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
        client: Client | None = None,
    ) -> Self:
        """Make a transaction of each row. See docs/tables.md.

        Containers come in order of first appearance, and equal rows add up. An empty cell leaves
        its vertex out and is counted in `empty_cells`.

        Parameters
        ----------
        table
            A pandas, Polars or Arrow table; the path of a CSV or TSV (gzipped or not), Parquet or
            Excel file; a list of those, read one after another; or a dict from transaction type
            to its own table. Under any other key stands a table of `attributes`.
        container
            The column of container ids; for a dict of tables it may be a dict too.
        transactions
            The columns that each type joins, such as ``{"buy": ["product", "store"]}``. A plain
            list gives one type, or serves every type of `type_column`.
        weight
            The column that says how often a row counts, or a dict from type to such a column.
        modalities
            Column to modality, where that is not the column's name. Columns may share one.
        type_column
            The column that holds each row's type. Without it a row gives one of every type.
        group
            A column such as a basket id, or a dict from type to one. A container's rows that share
            its value form one transaction: a vertex of the first column for each row, and each
            distinct value of the other columns once.
        attributes
            Columns that describe the container. Each distinct value counts once per container, as
            a one-vertex transaction of the type "attribute".
        dates
            Column to "day", "week", "month", "quarter" or "year". A date becomes the first day of
            its period. Weeks start on Monday.
        quantiles
            Column to a number of equally filled ranges, or to the edges between the ranges.
        display_names
            Column to the names that people know its ids by: another column, a dict or Series
            indexed by id, or a pair of a lookup table and its column of names.
        skip_incomplete
            Leave out the rows that lack a container, type or weight, and count them in
            `skipped_rows`. Otherwise they are an error.
        like
            A model or collection that came from a table. This table is read in the same way, with
            the same quantile edges. Options given here take precedence.
        encoding, separator
            Of CSV files. The separator is by default the one that reveals the named columns.
        decimal, date_format
            "." or ",", and a `strptime` format. Needed only where the text is ambiguous.
        sheet
            Of Excel files. By default the one sheet that has the named columns.
        keep_order
            Keep transactions unmerged and in the order of the rows.
        batch_edges, batch_containers
            The size at which a batch ends.
        folder, overwrite
            Write the batches there, so that the table may be larger than memory. A collection
            already in the folder is replaced only with `overwrite`.
        client
            If `table` is a Dask DataFrame, the cluster that reads it and then holds the batches;
            by default the current one. See docs/dask.md.

        Examples
        --------
        >>> import pandas as pd, transartm as ta
        >>> rows = pd.DataFrame({"household": [7, 7, 9], "product": ["tea", "tea", "jam"]})
        >>> ta.Collection.from_table(rows, "household", {"buy": ["product"]})
        <Collection of 2 containers, 2 edges and 2 vertices>
        """
        from transartm._tables.importer import import_tables
        from transartm._tables.source import FileOptions

        like_metadata = None if like is None else metadata_of(like)
        recipe = make_recipe(
            like_metadata,
            container=container,
            transactions=transactions,
            weight=weight,
            modalities=modalities,
            type_column=type_column,
            group=group,
            attributes=attributes,
            dates=dates,
            quantiles=quantiles,
            skip_incomplete=skip_incomplete,
            keep_order=keep_order,
        )
        options = FileOptions(encoding, separator, decimal, date_format, sheet)
        if hasattr(table, "__dask_graph__") or client is not None:
            with needs_extra("dask", "A Dask DataFrame"):
                from transartm._dask.frames import Reading, import_frame
            if folder is not None:
                raise ValueError("folder: a Dask DataFrame's batches stay on the workers; use save")
            reading = Reading(recipe, options, display_names or {}, batch_edges, batch_containers)
            return cls(import_frame(table, reading, client, is_like=like is not None))
        with _counts.open_import(
            batch_edges, batch_containers, recipe.keep_order, folder, overwrite
        ) as target:
            return cls(
                import_tables(
                    target, table, recipe, options, display_names or {}, like_metadata, folder
                )
            )

    @classmethod
    def from_counts(
        cls,
        matrix: Any,
        vocabulary: Iterable[object] | None = None,
        *,
        ids: Iterable[object] | None = None,
        keep_order: bool = False,
        batch_edges: int | None = None,
        batch_containers: int | None = None,
        folder: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> Self:
        """Make a container of each row of a SciPy, NumPy or pandas matrix of counts.

        `vocabulary` names the columns, all of which stay in it, in their order; scikit-learn's
        ``vocabulary_`` dict will do. `ids` names the rows. Each defaults to a DataFrame's labels
        or else to numbers from 0. The other options are those of `from_table`.

        Examples
        --------
        >>> import transartm as ta
        >>> ta.Collection.from_counts([[2, 0, 1], [0, 0, 3]], ["tea", "jam", "bread"])
        <Collection of 2 containers, 3 edges and 3 vertices>
        """
        with _counts.open_import(
            batch_edges, batch_containers, keep_order, folder, overwrite
        ) as target:
            return cls(_counts.from_counts(target, matrix, vocabulary, ids))

    def display_names(self, modality: str) -> pd.Series[str]:
        """Return the display names of those vertices that have one, indexed by vertex."""
        known = self._core.vocabulary.modalities
        if modality not in known:
            raise ValueError(f"unknown modality {modality!r}; the collection has {known}")
        return _ids.display_names(modality, self._core.metadata)

    @property
    def empty_cells(self) -> dict[str, int]:
        """How many vertices `from_table` left out, for each column that had empty cells."""
        return dict(self._table_notes().get("empty_cells", {}))

    @property
    def skipped_rows(self) -> int:
        """How many rows `from_table` left out because of `skip_incomplete`."""
        return int(self._table_notes().get("skipped_rows", 0))

    def _table_notes(self) -> Any:
        return json.loads(self._core.metadata.attributes.get(NOTES_KEY, "{}"))
