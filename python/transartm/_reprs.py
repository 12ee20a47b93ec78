"""How notebooks show models, collections and hierarchies. Every name is escaped."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING

from transartm import _core, _ids
from transartm._overview import Overview, clipped

if TYPE_CHECKING:
    from transartm.hierarchy import TopicNode

_MOST_ROWS = 20
_MOST_NODES = 100
# Jupyter takes text between dollar signs for TeX, except within these classes.
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


def model_html(plain: str, state: _core.ModelState) -> str:
    view = Overview(state)
    rows = [
        (view.topic_names[t], f"{view.sizes[t]:.1%}", ", ".join(view.best_names(t, 8)))
        for t in view.by_size[:_MOST_ROWS]
    ]
    heads = "topic", "size", f"{view.blocks[view.block][1]}, at relevance {view.relevance:g}"
    return _table(plain, heads, rows, len(view.sizes) - len(rows), "summary()")


def collection_html(plain: str, data: _core.Collection) -> str:
    """Reads no batch, as the collection may be on disk."""
    blocks, rows = data.vocabulary.blocks, []
    for block, (kind, modality) in enumerate(blocks[:_MOST_ROWS]):
        texts = data.vocabulary.names(block)
        first = ", ".join(
            clipped(n, 30) for n in _ids.shown_names(texts[:6], modality, data.metadata)
        )
        rows.append((kind, modality, f"{len(texts):,}", first))
    heads = "type", "modality", "vertices", "such as"
    return _table(plain, heads, rows, len(blocks) - len(rows), "summary()")


def tree_html(plain: str, root: TopicNode) -> str:
    nodes = list(root.walk())
    rows = [
        ("\u2003\u2003" * node.level + node.name, f"{node.size:.1%}", ", ".join(node.vertices))
        for node in nodes[:_MOST_NODES]
    ]
    return _table(plain, ("topic", "size", "vertices"), rows, len(nodes) - len(rows), "tree()")


def _table(
    plain: str, heads: Sequence[str], rows: Iterable[Sequence[str]], more: int, method: str
) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        texts = (escape(clipped(cell, 400)) for cell in cells)
        return f"<tr>{''.join(f'<{tag} style=text-align:left>{x}</{tag}>' for x in texts)}</tr>"

    body = "".join(line("td", row) for row in rows)
    rest = f"<p>{more:,} more: see <code>{method}</code>.</p>" if more else ""
    return (
        f'<div class="{_NO_MATHS}"><p><b>{escape(plain[1:-1])}</b></p>'
        f"<table><thead>{line('th', heads)}</thead><tbody>{body}</tbody></table>{rest}</div>"
    )
