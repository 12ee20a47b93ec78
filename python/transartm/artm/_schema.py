"""BigARTM's protobuf messages, as far as its files and its Python API show them.

A message is also handled as plain `Fields`, so that fits and scores need no protobuf package.
"""

from __future__ import annotations

import importlib
import itertools
import sys
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple

from transartm._core import FormatError

Fields = dict[str, Any]


class Field(NamedTuple):
    number: int
    name: str
    type: str  # a protobuf type, a message or an enum
    repeated: bool
    default: str


ENUMS = {
    "TransformConfig.TransformType": {"Logarithm": 0, "Polynomial": 1, "Constant": 2},
    "SpecifiedSparsePhiConfig.SparseMode": {"SparseTopics": 0, "SparseTokens": 1},
    "SmoothPtdwConfig.SmoothType": {"MovingAverage": 1, "MovingProduct": 2},
    "PerplexityScoreConfig.Type": {"UnigramDocumentModel": 0, "UnigramCollectionModel": 1},
}
# By the number that ScoreData gives them.
SCORE_TYPES = [
    "Perplexity", "SparsityTheta", "SparsityPhi", "ItemsProcessed", "TopTokens", "ThetaSnippet",
    "TopicKernel", "TopicMassPhi", "ClassPrecision", "PeakMemory", "BackgroundTokensRatio",
]  # fmt: skip

_SCOPED = "1 topic_name string[], 2 class_id string[], 3 dictionary_name string"
_CLASS = "class_id string=@default_class"
# Each field is "number name type", then [] if it is repeated, or =default.
_MESSAGES = {
    "FloatArray": "1 value float[]",
    "IntArray": "1 value int32[]",
    "StringArray": "1 value string[]",
    "Field": "2 token_id int32[], 3 token_count int32[], 20 token_weight float[]",
    "Item": """1 id int32, 2 field Field[], 3 title string, 4 token_id int32[],
        5 token_weight float[], 6 transaction_start_index int32[],
        7 transaction_typename_id int32[]""",
    "Batch": """1 token string[], 2 class_id string[], 3 item Item[], 4 description string,
        5 id string, 6 transaction_typename string[]""",
    "DictionaryData": """1 name string, 2 token string[], 3 class_id string[],
        4 token_value float[], 5 token_tf float[], 6 token_df float[], 7 cooc_first_index int32[],
        8 cooc_second_index int32[], 9 cooc_value float[], 10 num_items_in_collection int64,
        11 cooc_tf float[], 12 cooc_df float[]""",
    "TopicModel": """1 name string, 2 num_topics int32, 3 topic_name string[], 4 token string[],
        5 token_weights FloatArray[], 6 class_id string[], 8 topic_indices IntArray[],
        9 num_values int64""",
    "ThetaMatrix": """2 item_id int32[], 3 item_weights FloatArray[], 4 topic_name string[],
        5 num_topics int32, 6 item_title string[]""",
    "ScoreData": "1 name string, 2 type int32, 3 data bytes",
    "TransformConfig": "1 type TransformConfig.TransformType=Constant, 2 n float=1, 3 a float=1",
    "SmoothSparsePhiConfig": f"{_SCOPED}, 4 transform_config TransformConfig",
    "DecorrelatorPhiConfig": """1 topic_name string[], 2 class_id string[],
        3 first_topic_name string[], 4 second_topic_name string[], 5 value float[]""",
    "LabelRegularizationPhiConfig": _SCOPED,
    "ImproveCoherencePhiConfig": _SCOPED,
    "BitermsPhiConfig": _SCOPED,
    "SpecifiedSparsePhiConfig": f"""1 topic_name string[], 2 {_CLASS},
        3 max_elements_count int32=20, 4 probability_threshold float=0.99,
        5 mode SpecifiedSparsePhiConfig.SparseMode""",
    "SmoothTimeInTopicsPhiConfig": f"1 topic_name string[], 2 {_CLASS}",
    "NetPlsaPhiConfig": """1 class_id string, 2 topic_name string[], 3 vertex_name string[],
        4 vertex_weight float[], 5 first_vertex_index int32[], 6 second_vertex_index int32[],
        7 edge_weight float[], 8 symmetric_edge_weights bool""",
    "SmoothSparseThetaConfig": """1 topic_name string[], 2 alpha_iter float[],
        3 transform_config TransformConfig, 4 item_title string[],
        5 item_topic_multiplier FloatArray[]""",
    "TopicSelectionThetaConfig": "1 topic_name string[], 3 alpha_iter float[]",
    "HierarchySparsingThetaConfig": """1 topic_name string[], 2 parent_topic_proportion float[],
        3 alpha_iter float[]""",
    "SmoothPtdwConfig": "1 type SmoothPtdwConfig.SmoothType, 3 window int32=10, 4 threshold float",
    "TopicSegmentationPtdwConfig": """1 background_topic_names string[], 3 window int32=10,
        4 threshold float=0.5""",
    "PerplexityScoreConfig": """1 model_type PerplexityScoreConfig.Type, 2 dictionary_name string,
        3 class_id string[], 4 transaction_typename string[]""",
    "SparsityPhiScoreConfig": f"1 eps float=1e-37, 2 {_CLASS}, 3 topic_name string[]",
    "SparsityThetaScoreConfig": "3 eps float=1e-37, 4 topic_name string[]",
    "TopTokensScoreConfig": f"""1 num_tokens int32=10, 2 {_CLASS}, 3 topic_name string[],
        4 cooccurrence_dictionary_name string""",
    "TopicKernelScoreConfig": f"""1 eps float=1e-37, 2 {_CLASS}, 3 topic_name string[],
        4 probability_mass_threshold float=0.1, 5 cooccurrence_dictionary_name string""",
    "TopicMassPhiScoreConfig": "1 eps float=1e-37, 2 class_id string[], 3 topic_name string[]",
    "BackgroundTokensRatioScoreConfig": f"""1 delta_threshold float=0.5, 2 save_tokens bool=true,
        3 direct_kl bool=true, 4 {_CLASS}""",
    "ClassPrecisionScoreConfig": "",
    "ThetaSnippetScoreConfig": "4 num_items int32=10",
    "ItemsProcessedScoreConfig": "",
    "TransactionTypenameInfo": """1 transaction_typename string, 2 raw double, 3 normalizer double,
        4 zero_words int64""",
    "PerplexityScore": """1 value float, 2 raw double, 3 normalizer double, 4 zero_words int64,
        5 transaction_typename_info TransactionTypenameInfo[]""",
    "SparsityPhiScore": "1 value float, 2 zero_tokens int64, 3 total_tokens int64",
    "SparsityThetaScore": "1 value float, 2 zero_topics int64, 3 total_topics int64",
    "TopTokensScore": """1 num_entries int32, 2 topic_name string[], 3 topic_index int32[],
        4 token string[], 5 weight float[], 6 coherence_topic_name string[], 7 coherence float[],
        8 average_coherence float""",
    "TopicKernelScore": """1 kernel_size float[], 2 kernel_purity float[],
        3 kernel_contrast float[], 4 average_kernel_size float, 5 average_kernel_purity float,
        6 average_kernel_contrast float, 7 coherence float[], 8 average_coherence float,
        9 kernel_tokens StringArray[], 10 topic_name string[]""",
    "TopicMassPhiScore": """1 value float, 2 topic_name string[], 3 topic_ratio float[],
        4 topic_mass float[]""",
    "BackgroundTokensRatioScore": "1 value float, 2 token string[]",
    "ClassPrecisionScore": "1 value float, 2 error float, 3 total float",
    "ThetaSnippetScore": "1 item_id int32[], 2 values FloatArray[]",
    "ItemsProcessedScore": """1 value int32, 2 num_batches int32, 3 token_weight float,
        4 token_weight_in_effect float""",
}
_CASTS: dict[str, Any] = {
    "int32": int,
    "int64": int,
    "float": float,
    "double": float,
    "string": sys.intern,
}


def _field(text: str) -> Field:
    number, name, rest = text.split()
    kind, _, default = rest.partition("=")
    return Field(int(number), name, kind.removesuffix("[]"), kind.endswith("[]"), default)


MESSAGES = {
    name: [_field(each) for each in text.split(",") if each] for name, text in _MESSAGES.items()
}


def from_engine(message: str, lists: Mapping[str, list[Any]]) -> Fields:
    """The fields of a score, which C++ gives as flat lists."""
    fields: Fields = {}
    for field in MESSAGES[message]:
        if sizes := lists.get(f"{field.name}.sizes"):
            values = map(_CASTS[MESSAGES[field.type][0].type], lists[field.name])
            fields[field.name] = [{"value": list(itertools.islice(values, int(n)))} for n in sizes]
        elif field.type in MESSAGES:
            columns = {
                inner.name: map(_CASTS[inner.type], lists.get(f"{field.name}.{inner.name}", []))
                for inner in MESSAGES[field.type]
            }
            rows = zip(*columns.values(), strict=True)
            fields[field.name] = [dict(zip(columns, row, strict=True)) for row in rows]
        elif field.name in lists:
            cast = list(map(_CASTS[field.type], lists[field.name]))
            fields[field.name] = cast if field.repeated else cast[0]
    return fields


def from_message(message: Any) -> Fields:
    """The fields that a protobuf message has set, be its class ours or BigARTM's."""

    def plain(value: Any) -> Any:
        if hasattr(value, "ListFields"):
            return from_message(value)
        return value if isinstance(value, str | bytes | int | float) else list(map(plain, value))

    return {field.name: plain(value) for field, value in message.ListFields()}


def as_record(message: str, fields: Fields) -> SimpleNamespace:
    """An object with each field of the message as an attribute."""
    record = SimpleNamespace()
    for field in MESSAGES[message]:
        value = fields.get(
            field.name, [] if field.repeated else "" if field.type == "string" else 0
        )
        if field.type in MESSAGES:
            value = [as_record(field.type, each) for each in value]
        setattr(record, field.name, value)
    return record


def message_class(name: str) -> Any:
    return getattr(importlib.import_module("transartm.artm.messages"), name)


def as_result(message: str, fields: Fields) -> Any:
    """The protobuf message or, without that package, a record with the same attributes."""
    try:
        return message_class(message)(**fields)
    except ModuleNotFoundError:
        return as_record(message, fields)


def parsed(message: str, content: bytes, path: object) -> Any:
    """A message that comes from the file at `path`."""
    result = message_class(message)()
    from google.protobuf.message import DecodeError

    try:
        result.ParseFromString(content)
    except DecodeError as error:
        raise FormatError(f"'{path}' is damaged: {error}") from None
    return result
