"""Giving topics new names, in the model and in everything that refers to them."""

from __future__ import annotations

import copy
import dataclasses
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transartm import _core, _settings
from transartm._tables.recipe import unknown_name
from transartm._user_defined import Missing, python_part
from transartm.regularizers import DecorrelatePairs, Regularizer
from transartm.regularizers._rows import TOPIC_WEIGHTS
from transartm.scores import Score


def read_names(names: Any) -> Any:
    """The names themselves, if `names` is the path of the JSON file that a report saves."""
    if not isinstance(names, str | os.PathLike):
        return names
    try:
        return json.loads(Path(names).read_bytes())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{names} is not a JSON file of topic names: {error}") from None


def renamed(model: _core.MasterModel, names: Any) -> _core.ModelOptions:
    """The model's options under the new names. The model has checked them, but is not changed."""
    if not hasattr(names, "items"):
        raise TypeError(f"names must map old topic names to new ones, not {names!r:.100}")
    options, names = model.options, dict(names.items())
    known = set(options.topic_names)
    for old, new in names.items():
        if not isinstance(new, str):
            raise TypeError(f"names: the new name of {old!r} must be text, not {new!r:.100}")
        if old not in known and new not in known:  # a file may be applied twice
            raise ValueError(f"names: {unknown_name('topic', str(old), options.topic_names)}")
    names = {old: new for old, new in names.items() if old in known}
    options.topic_names = _mapped(options.topic_names, names)
    options.topic_groups = {
        group: _mapped(members, names) for group, members in options.topic_groups.items()
    }
    for field, base in (("regularizers", Regularizer), ("scores", Score)):
        parts = [_following(python_part(base, part), names) for part in getattr(options, field)]
        _settings.assign(options, field, parts)
    model.copy().options = options
    return options


def _mapped(topics: Any, names: Mapping[str, str]) -> list[str]:
    return [names.get(topic, topic) for topic in ([topics] if isinstance(topics, str) else topics)]


def _following(part: Any, names: Mapping[str, str]) -> Any:
    """A regularizer or score that refers to the same topics by their new names."""
    if isinstance(part, Missing):
        topics = _mapped(part.parameters.get("topics", ()), names)
        return dataclasses.replace(part, parameters={**part.parameters, "topics": topics})
    changes: dict[str, Any] = {}
    if not names.keys().isdisjoint(_mapped(part.topics, {})):
        changes["topics"] = tuple(_mapped(part.topics, names))
    for field in dataclasses.fields(part):
        if field.metadata.get("rows") is TOPIC_WEIGHTS:
            count = 2 if isinstance(part, DecorrelatePairs) else 1
            rows = getattr(part, field.name)
            changes[field.name] = tuple((*_mapped(r[:count], names), *r[count:]) for r in rows)
    if changes:
        part = copy.copy(part)
        vars(part).update(changes)  # a user's class may have any constructor
    return part
