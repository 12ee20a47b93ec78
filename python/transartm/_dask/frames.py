"""A collection from a Dask DataFrame, whose rows stay among the workers.

Two shuffles bring each container's rows together and the containers into their order of first
appearance. Each partition is then read by the importer of ordinary tables.
"""

from __future__ import annotations

import collections
import copy
import dataclasses
from collections.abc import Mapping
from typing import Any

import dask.dataframe
import distributed
import numpy as np
import pandas as pd
from distributed import Client, Future

from transartm import _core, _counts
from transartm._dask import tasks
from transartm._dask.shards import Shards, check_client, reduce_as_tree, submit
from transartm._dask.sources import count_shards
from transartm._files import build_options
from transartm._tables import importer
from transartm._tables.coder import Coder, Cursor
from transartm._tables.columns import IdColumn, QuantileColumn
from transartm._tables.frames import FrameSource
from transartm._tables.part import Part, warn_of_rows_without_vertex
from transartm._tables.recipe import Recipe, distinct
from transartm._tables.source import FileOptions, find_columns

# Columns that we add: a hash of the container, the row's place, and that of its container's first.
_KEY, _PLACE, _FIRST = "transartm key", "transartm place", "transartm first"
_ROWS_PER_PARTITION = 1 << 36
_SAMPLES_PER_PARTITION = 256


@dataclasses.dataclass
class Reading:
    """The options of `from_table`."""

    recipe: Recipe
    options: FileOptions
    display_names: Mapping[str, Any]
    batch_edges: int | None
    batch_containers: int | None

    def start(self) -> tuple[Coder, Part]:
        coder = Coder(copy.deepcopy(self.recipe), self.options)
        return coder, importer.single_part(coder)


@dataclasses.dataclass
class _Survey:
    """What only all the partitions together tell."""

    num_rows: int
    skipped_rows: int
    empty_cells: collections.Counter[str]
    rows_without_vertex: int
    first_without_vertex: str
    types: list[str]
    spellings: dict[str, str]
    quantiles: dict[str, QuantileColumn]

    def add(self, other: _Survey) -> None:
        self.num_rows += other.num_rows
        self.skipped_rows += other.skipped_rows
        self.empty_cells += other.empty_cells
        self.rows_without_vertex += other.rows_without_vertex
        self.first_without_vertex = self.first_without_vertex or other.first_without_vertex
        self.types = distinct([*self.types, *other.types])
        for column, spelling in other.spellings.items():
            if self.spellings.setdefault(column, spelling) != spelling:
                raise ValueError(
                    f"table, column {column!r}: some partitions are written as {spelling!r} and "
                    f"others as {self.spellings[column]!r}; pass date_format or decimal"
                )
        for column, numbers in other.quantiles.items():
            self.quantiles[column].absorb(numbers)


def import_frame(
    frame: Any, reading: Reading, client: Client | None, is_like: bool
) -> _core.Collection:
    if not isinstance(frame, dask.dataframe.DataFrame):
        raise TypeError(
            f"with client=, table must be a Dask DataFrame, not {type(frame).__name__}; "
            "give a collection to the model's client= or to transartm.distribute"
        )
    client = client or _current_client()
    check_client(client)
    build_options(reading.batch_edges, reading.batch_containers, False)  # refuses bad sizes now
    with client.as_current():
        frame = client.persist(_needed_columns(frame, reading, is_like))
        survey = _survey_all(client, frame, reading)
        if not survey.num_rows:
            raise ValueError("table: there is no row of data")
        if not is_like:
            importer.check_types(reading.recipe, survey.types)
        reading.recipe.spellings |= survey.spellings
        for column, numbers in survey.quantiles.items():
            reading.recipe.quantiles[column] = numbers.finish().edges
        frame = _by_container(client, frame, reading)
        data = _open(client, _map(client, _import_piece, frame, reading))
    warn_of_rows_without_vertex(survey.rows_without_vertex, survey.first_without_vertex)
    known = data.metadata
    notes = importer.attributes_of(reading.recipe, survey.empty_cells, survey.skipped_rows)
    return data.with_metadata(
        _core.Metadata(known.container_name, known.container_dtype, known.modalities, notes)
    )


def _current_client() -> Client:
    try:
        return distributed.get_client()
    except ValueError:
        raise ValueError(
            "a Dask DataFrame needs client=, a dask.distributed.Client; or pass table.compute()"
        ) from None


def _needed_columns(frame: Any, reading: Reading, is_like: bool) -> Any:
    if frame.index.name not in (None, *frame.columns):
        frame = frame.reset_index()
    attributes = reading.recipe.attributes
    required = [*reading.start()[1].required, *([] if is_like else attributes)]
    required += [column for column in reading.display_names.values() if isinstance(column, str)]
    positions = find_columns("table", list(frame.columns), required, attributes)
    return frame[[frame.columns[at] for at in sorted(set(positions.values()))]].rename(columns=str)


def _map(client: Client, task: Any, frame: Any, *arguments: Any) -> list[Future[Any]]:
    """Run task(rows, the partition's number, *arguments) for each partition."""
    partitions = client.compute(frame.to_delayed())
    return [
        client.submit(task, rows, number, *arguments, pure=False)
        for number, rows in enumerate(partitions)
    ]


def _survey(rows: pd.DataFrame, number: int, reading: Reading) -> _Survey:
    """Check the rows while they still stand where the user can find them."""
    coder, part = reading.start()
    source = FrameSource(rows, f"table, partition {number}", part.required, coder.recipe.attributes)
    part.attributes = [column for column in coder.recipe.attributes if column in source.positions]
    part.scan(source, lambda _: None)
    return _Survey(
        part.store.num_rows,
        coder.skipped_rows,
        coder.empty_cells,
        part.rows_without_vertex,
        part.first_without_vertex,
        coder.types.texts.tolist(),
        coder.recipe.spellings,
        {name: c for name, c in coder.vertices.items() if isinstance(c, QuantileColumn)},
    )


def _add_surveys(first: _Survey, *others: _Survey) -> _Survey:
    total = copy.deepcopy(first)
    for other in others:
        total.add(other)
    return total


def _survey_all(client: Client, frame: Any, reading: Reading) -> _Survey:
    total = reduce_as_tree(client, _add_surveys, _map(client, _survey, frame, reading))
    survey: _Survey = client.submit(_settle_quantiles, total, pure=False).result()
    return survey


def _settle_quantiles(survey: _Survey) -> _Survey:
    """Keep the edges alone, so that the numbers stay on the worker."""
    edges = {name: QuantileColumn(c.finish().edges) for name, c in survey.quantiles.items()}
    return dataclasses.replace(survey, quantiles=edges)


def _with_keys(rows: pd.DataFrame, reading: Reading, partition_info: Any = None) -> pd.DataFrame:
    """Containers are told apart by their canonical text. Rows without one have been counted."""
    coder, part = reading.start()
    source = FrameSource(rows, "table", [part.container], [])
    cursor, ids = Cursor(coder, source), IdColumn()
    chunks = [np.empty(0, np.int32)]
    for chunk in source.chunks():
        cursor.advance(chunk)
        chunks.append(cursor.ids(part.container, ids))
    codes = np.concatenate(chunks)
    kept = np.flatnonzero(codes >= 0)
    keys = pd.util.hash_array(np.array(ids.texts.tolist(), dtype=object)).view(np.int64)
    start = partition_info["number"] * _ROWS_PER_PARTITION
    return rows.iloc[kept].assign(**{_KEY: keys[codes[kept]], _PLACE: start + kept})


def _with_firsts(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(**{_FIRST: rows.groupby(_KEY)[_PLACE].transform("min").to_numpy()})


def _sample_firsts(rows: pd.DataFrame, _: int) -> tuple[Any, Any]:
    """Return evenly spaced values, and how many rows each stands for."""
    step = max(1, len(rows) // _SAMPLES_PER_PARTITION)
    sample = np.sort(rows[_FIRST].to_numpy())[step // 2 :: step].copy()
    return sample, np.full(len(sample), step)


def _by_container(client: Client, frame: Any, reading: Reading) -> Any:
    """Return as many partitions again. Their bounds depend on the data alone."""
    count = frame.npartitions
    meta = frame._meta.assign(**dict.fromkeys((_KEY, _PLACE), np.empty(0, np.int64)))
    frame = frame.map_partitions(_with_keys, reading, meta=meta).shuffle(_KEY, ignore_index=True)
    frame = client.persist(frame.map_partitions(_with_firsts, meta=_with_firsts(frame._meta)))
    samples = client.gather(_map(client, _sample_firsts, frame))
    firsts, weights = (np.concatenate(column) for column in zip(*samples, strict=True))
    order = np.argsort(firsts, kind="stable")
    rows_before = np.cumsum(weights[order])
    cuts = firsts[order][np.searchsorted(rows_before, np.arange(1, count) * weights.sum() / count)]
    bounds = np.unique([0, *cuts, count * _ROWS_PER_PARTITION]).tolist()
    return frame.set_index(_FIRST, divisions=bounds)


def _import_piece(rows: pd.DataFrame, _: int, reading: Reading) -> tasks.Batches | None:
    if rows.empty:
        return None
    recipe = copy.deepcopy(reading.recipe)
    sizes = reading.batch_edges, reading.batch_containers
    with _counts.open_import(*sizes, recipe.keep_order, None, False) as target:
        rows = rows.sort_values(_PLACE, ignore_index=True)
        return tasks.Batches(
            importer.import_piece(target, rows, recipe, reading.options, reading.display_names)
        )


def _count_batches(piece: tasks.Batches | None) -> int:
    return piece.core.num_batches if piece else 0


def _open(client: Client, pieces: list[Future[Any]]) -> _core.Collection:
    sizes = client.gather(client.map(_count_batches, pieces, pure=False))
    pieces = [piece for piece, size in zip(pieces, sizes, strict=True) if size]
    outlines = client.map(tasks.outline_of, pieces, pure=False)
    outline = reduce_as_tree(client, tasks.join_outlines, outlines).result()
    count = min(len(pieces), count_shards(client, _core.open_outline(outline, "table", None)))

    def place(shard: int, worker: str, before: Future[Any] | None) -> Future[Any]:
        if before is None:
            return submit(client, worker, tasks.join_pieces, *pieces[shard::count])
        return submit(client, worker, tasks.move, before)  # Dask makes a lost one again

    shard_of_batch = np.repeat(np.arange(len(pieces)) % count, [size for size in sizes if size])
    data = Shards(client, count, place).open(outline, shard_of_batch.tolist())
    pieces.clear()  # frees them on the workers
    return data
