"""List the best items for containers.

MODEL comes from `transartm fit --recommend MODALITY`. By default the list is for every container
that it knows. DATA instead gives new containers, known only by their transactions there. The
result has the container, any context, and the columns rank, the item, name and score.

A plain topic model will do too, given DATA and --target, but it ranks less well.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import transartm as ta
from transartm import _ids
from transartm._tables.recipe import by_column, metadata_of
from transartm.cli import _input, _model, _output, _ranking
from transartm.cli._messages import UsageError
from transartm.cli._values import ByName, add_threads, names, pair, whole_number

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = """\
  transartm fit purchases.csv --container household --columns product,store,week \\
      --display-name product=title --recommend product -o shop.recommender
  transartm recommend shop.recommender -n 5 -o offers.csv
  transartm recommend shop.recommender --ids 7,9 --given store=north --keep-seen --explain
  transartm recommend shop.recommender new_purchases.csv --candidates products.csv"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _model.add_saved(parser)
    add = parser.add_argument
    add("-n", "--top", type=whole_number(1), default=10, metavar="N", help="default: 10")
    add("--ids", type=names, metavar="A,B", help="recommend for these known containers")
    add("--queries", type=Path, metavar="FILE",
        help="or for the distinct rows of this table, by its columns of containers and of any "
        "--context")  # fmt: skip
    add("--given", type=pair(str), action=ByName, metavar="MODALITY=VERTEX",
        help="one context for all queries")  # fmt: skip
    add("--candidates", type=Path, metavar="FILE", help="choose only from this table's items")
    add("--explain", action="store_true", help="add the topics and past items behind each one")
    _ranking.add_ranking(parser)
    _output.add_output(parser)
    add_threads(parser)
    _input.add_data(parser, required=False)


def run(arguments: argparse.Namespace) -> None:
    if sum(map(bool, (arguments.data, arguments.ids, arguments.queries))) > 1:
        raise UsageError("give only one of DATA, --ids and --queries")
    if arguments.context and not arguments.queries:
        raise UsageError("--context names columns of --queries; for one context, use --given")
    file_format = _output.choose_format(arguments, _input.inputs_of(arguments))
    model = _model.load_any(arguments)
    target = _ranking.target_of(model, arguments)
    if isinstance(model, ta.MasterModel) and (arguments.explain or not arguments.data):
        raise UsageError(
            "a topic model needs DATA and cannot --explain; `transartm fit --recommend` makes a "
            "recommender"
        )
    options: dict[str, Any] = {"n": arguments.top, "exclude_seen": not arguments.keep_seen}
    if arguments.candidates:
        options["candidates"] = _read_columns(arguments, arguments.candidates, model, [target])[0]

    queries, shown = _queries(arguments, model)
    options["given"] = (arguments.given or {}) | dict(shown.items())
    if isinstance(model, ta.Recommender):
        ranked = model.recommend(queries, explain=arguments.explain, **options)
    else:
        ranked = model.recommend(queries, target, arguments.type, **options)
    _output.write_result(arguments, _named(ranked, shown, target, model), file_format)


def _queries(arguments: argparse.Namespace, model: Any) -> tuple[Any, pd.DataFrame]:
    """Return what `recommend` takes, and the contexts of the queries, indexed by container."""
    import pandas as pd

    metadata, contexts = metadata_of(model), {}
    if arguments.data:
        data = _input.read_data(arguments, like=model)
        return data, pd.DataFrame(index=data.container_ids)
    if arguments.queries:
        wanted = [metadata.container_name or "container", *arguments.context]
        texts, *columns = _read_columns(arguments, arguments.queries, model, wanted)
        contexts = dict(zip(arguments.context, columns, strict=True))
        ids = _ids.container_index(texts, metadata)
    else:
        ids = (
            _ids.container_index(arguments.ids, metadata) if arguments.ids else model.container_ids
        )
    return ids, pd.DataFrame(contexts, index=ids)


def _read_columns(
    arguments: argparse.Namespace, path: Path, model: Any, wanted: list[str]
) -> list[list[Any]]:
    """Return the distinct rows of a table as columns of text. Only the first must be filled."""
    from transartm._tables.records import read_rows
    from transartm._tables.source import FileOptions

    renamed = by_column(metadata_of(model), "modalities")
    if len(set(renamed.values())) == len(renamed):
        column_of = {modality: column for column, modality in renamed.items()}
        wanted = [column_of.get(name, name) for name in wanted]
    options = FileOptions(arguments.encoding or "utf-8", arguments.separator, sheet=arguments.sheet)
    rows = dict.fromkeys(read_rows(path, options, wanted, filled=1))
    if not rows:
        raise ValueError(f"{path}: there is no row of data")
    return [
        [None if cell is None else _ids.to_text([cell])[0] for cell in cells]
        for cells in zip(*rows, strict=True)
    ]


def _named(ranked: pd.DataFrame, queries: pd.DataFrame, target: str, model: Any) -> pd.DataFrame:
    """Put each query's container and context in place of its position, and add display names."""
    info = metadata_of(model).modalities.get(target)
    display_names = info.display_names if info else {}

    def name_of(item: object) -> str:
        (text,) = _ids.to_text([item])
        return display_names.get(text, text)

    table = ranked.drop(columns="query")
    if display_names:
        items = table.iloc[:, 1]
        table.insert(2, "name", items.map({item: name_of(item) for item in items.unique()}))
    for column, label in (("topics", str), ("history", name_of)):
        if column in table:
            table[column] = [_reasons(shares, label) for shares in table[column]]
    asked = queries.take(ranked["query"].to_numpy())
    for place, (name, cells) in enumerate(asked.items()):
        table.insert(place, f"{name}_id" if name in table else name, cells.to_numpy())
    return _output.with_ids(table.set_axis(asked.index))


def _reasons(shares: Mapping[object, float], label: Callable[[object], str]) -> str:
    return "; ".join(f"{label(reason)} ({share:.0%})" for reason, share in shares.items())
