"""Between the attributes of regularizers and scores, and the fields of their config messages."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from transartm.artm._schema import ENUMS, MESSAGES, Fields
from transartm.artm._support import ArgumentError, as_list, one_of

# Other attributes have their field's name.
_ATTRIBUTES = {
    "topic_name": "topic_names",
    "dictionary_name": "dictionary",
    "cooccurrence_dictionary_name": "dictionary",
    "item_title": "doc_titles",
    "max_elements_count": "num_max_elements",
    "vertex_name": "vertex_names",
    "vertex_weight": "vertex_weights",
    "transaction_typename": "transaction_typenames",
    "type": "smooth_type",
}
_NESTED = {
    "topic_pairs": ("first_topic_name", "second_topic_name", "value"),
    "edge_weights": ("first_vertex_index", "second_vertex_index", "edge_weight"),
}
_TRANSFORMS = ENUMS["TransformConfig.TransformType"]


class KlFunctionInfo:
    """What smoothing multiplies its term by: 1 for "log", and p * x**p for "pol"."""

    def __init__(self, function_type: str = "log", power_value: float = 2.0) -> None:
        self.function_type = one_of("function_type", function_type, ("log", "pol"))
        self.power_value = power_value


def triples(nested: Mapping[Any, Mapping[Any, float]] | None) -> list[list[Any]]:
    """The columns of {first: {second: weight}}."""
    rows = [(u, v, float(w)) for u, others in (nested or {}).items() for v, w in others.items()]
    return [[row[i] for row in rows] for i in range(3)]


def coefficient_rows(coefficients: Any) -> list[list[float]]:
    """`doc_topic_coef` is one list, or a list of them."""
    rows = as_list(coefficients)
    if rows and not hasattr(rows[0], "__len__"):
        rows = [rows]
    return [list(map(float, row)) for row in rows]


def _attribute(field: str, repeated: bool) -> str:
    return "class_ids" if field == "class_id" and repeated else _ATTRIBUTES.get(field, field)


def to_fields(message: str, attributes: Mapping[str, Any]) -> Fields:
    fields: Fields = {}
    for field in MESSAGES[message]:
        value = attributes.get(_attribute(field.name, field.repeated))
        if value is not None:
            fields[field.name] = as_list(value) if field.repeated else getattr(value, "name", value)
    for name, columns in _NESTED.items():
        if name in attributes:
            fields.update(zip(columns, triples(attributes[name]), strict=True))
    if "kl_function_info" in attributes:
        info = attributes["kl_function_info"] or KlFunctionInfo()
        polynomial = {"type": "Polynomial", "n": info.power_value, "a": info.power_value}
        fields["transform_config"] = (
            polynomial if info.function_type == "pol" else {"type": "Constant"}
        )
    if "doc_topic_coef" in attributes:
        rows = coefficient_rows(attributes["doc_topic_coef"])
        fields["item_topic_multiplier"] = [{"value": row} for row in rows]
    if "sparse_by_columns" in attributes:
        fields["mode"] = int(not attributes["sparse_by_columns"])
    if message == "PerplexityScoreConfig":
        fields["model_type"] = int("dictionary_name" in fields)
    return fields


def to_attributes(message: str, fields: Fields) -> dict[str, Any]:
    """It also has entries that are no attributes."""
    attributes = {
        _attribute(field.name, field.repeated): fields[field.name]
        for field in MESSAGES[message]
        if field.name in fields
    }
    for name, columns in _NESTED.items():
        if columns[0] in fields:
            attributes[name] = {}
            for u, v, weight in zip(*(fields.get(column, []) for column in columns), strict=True):
                attributes[name].setdefault(u, {})[v] = weight
    transform = fields.get("transform_config", {})
    function = transform.get("type", _TRANSFORMS["Constant"])
    if function == _TRANSFORMS["Polynomial"] and transform.get("n", 1) == transform.get("a", 1):
        attributes["kl_function_info"] = KlFunctionInfo("pol", transform.get("n", 1.0))
    elif function != _TRANSFORMS["Constant"]:
        raise ArgumentError("config: transform_config must be one that KlFunctionInfo can make")
    if "item_topic_multiplier" in fields:
        attributes["doc_topic_coef"] = [
            row.get("value", []) for row in fields["item_topic_multiplier"]
        ]
    if "mode" in fields:
        attributes["sparse_by_columns"] = not fields["mode"]
    return attributes
