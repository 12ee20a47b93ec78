"""The words by which the page speaks of the user's data."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from transartm import _core
from transartm._overview import Overview, clipped

if TYPE_CHECKING:
    from transartm.collection import Collection


def container_noun(view: Overview, data: Collection | None) -> str:
    """Such as "household", for containers from the column household_id."""
    name = view.state.metadata.container_name or (data and data._core.metadata.container_name) or ""
    noun = re.sub(r"(?i)(^|[ _])(ids?|key|no|number)$", "", name).replace("_", " ").strip()
    is_text = any(modality == _core.DEFAULT_MODALITY for _, modality in view.blocks)
    return clipped(noun, 30) or ("document" if is_text else "container")


def plural(noun: str, count: int = 2) -> str:
    if count == 1 or not noun.isascii() or not noun[-1:].islower() or noun.endswith("s"):
        return noun
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("x", "ch", "sh")) else "s")


def block_title(view: Overview, block: int) -> str:
    kind, modality = view.blocks[block]
    has_types = len({each for each, _ in view.blocks}) > 1
    return clipped(plural(modality) + (f" ({kind})" if has_types else ""))
