"""List each topic's top vertices.

CSV, Parquet and JSON have the columns topic, type, modality, rank, vertex, name,
probability and lift. A hierarchy is shown as a tree, and in a table by its finest level.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import transartm as ta
from transartm import _ids
from transartm._loading import saved_kind
from transartm._tables.recipe import unknown_name
from transartm.cli import _input, _model, _output
from transartm.cli._messages import UsageError, one_line
from transartm.cli._values import whole_number

if TYPE_CHECKING:
    import pandas as pd

EXAMPLES = """\
  transartm topics shop.model
  transartm topics shop.model --modality product -n 20 --relevance 0.5 -o topics.csv"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _model.add_saved(parser)
    add = parser.add_argument
    add("-n", "--top", type=whole_number(1), default=10, metavar="N", help="default: 10")
    add("--modality", help="default: all")
    add("--type", help="the transaction type (default: all)")
    add(
        "--relevance",
        type=float,
        default=1.0,
        metavar="X",
        help="1 ranks by probability (default), 0 by lift; try 0.5 if the topics look alike",
    )
    _output.add_output(parser, ("text", *_output.FORMATS))


def run(arguments: argparse.Namespace) -> None:
    file_format = _output.choose_format(arguments, _input.inputs_of(arguments))
    whole_tree = saved_kind(arguments.model) == "hierarchy" and arguments.level is None
    if whole_tree and file_format == "text":
        choice = arguments.top, arguments.modality, arguments.type, arguments.relevance
        write_tree(ta.Hierarchy.load(arguments.model).tree(*choice), arguments.output)
        return
    model = _model.load_any(arguments)
    if isinstance(model, ta.Recommender):
        if arguments.modality or arguments.type or arguments.relevance != 1:
            raise UsageError("a recommender's topics list its items, by probability")
        _output.write_table(model.top_items(arguments.top), arguments.output, file_format)
        return
    table = top_vertices(
        model, arguments.top, arguments.modality, arguments.type, arguments.relevance
    )
    if file_format == "text":
        with _output.open_text(arguments.output) as file:
            file.write(as_text(table, model))
    else:
        _output.write_table(table, arguments.output, file_format)


def write_tree(root: ta.TopicNode, path: Path | None) -> None:
    with _output.open_text(path) as file:
        file.writelines(f"{'    ' * node.level}{one_line(node.line())}\n" for node in root.walk())


def top_vertices(
    model: ta.MasterModel,
    count: int = 10,
    modality: str | None = None,
    transaction_type: str | None = None,
    relevance: float = 1.0,
) -> pd.DataFrame:
    """Return the top vertices of all the blocks that match, topic by topic."""
    import pandas as pd

    blocks = model.blocks
    for field, what, name in ((0, "transaction type", transaction_type), (1, "modality", modality)):
        known = dict.fromkeys(block[field] for block in blocks)
        if name is not None and any(known):  # with shared_phi, blocks have no type
            blocks = [block for block in blocks if block[field] == name]
            if not blocks:
                raise ValueError(unknown_name(what, name, known))
    parts = []
    for kind, name in blocks:
        part = model.top_vertices(count, name, kind or None, relevance)
        part.insert(1, "type", kind)
        part.insert(2, "modality", name)
        if len(blocks) > 1:  # a column has one dtype
            part["vertex"] = _ids.to_text(part["vertex"])
        parts.append(part)
    order = {topic: place for place, topic in enumerate(model.topic_sizes.index)}
    return pd.concat(parts).sort_values(
        "topic", key=lambda topics: topics.map(order), kind="stable", ignore_index=True
    )


def as_text(table: pd.DataFrame, model: ta.MasterModel) -> str:
    """Return a paragraph for each topic, with a line for each block."""
    several_types = table["type"].nunique() > 1
    lines: dict[object, dict[str, list[str]]] = {}
    for topic, kind, modality, name in table[["topic", "type", "modality", "name"]].to_numpy():
        label = f"{kind} {modality}" if several_types else modality
        lines.setdefault(topic, {}).setdefault(label, []).append(str(name))
    sizes = model.topic_sizes
    text = []
    for topic, share in (sizes / sizes.sum()).items():
        text.append(f"{topic} ({share:.1%})" if topic in lines else f"{topic} (empty)")
        text += [f"  {label}: {', '.join(names)}" for label, names in lines.get(topic, {}).items()]
    return "".join(f"{one_line(line)}\n" for line in text)
