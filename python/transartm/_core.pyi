"""
The C++ library. Private: use the transartm package.
"""

from __future__ import annotations

import collections.abc
import os
import pathlib
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "BlockChoice",
    "BuildOptions",
    "CharacterClass",
    "Collection",
    "DEFAULT_BLEND",
    "DEFAULT_COHESION",
    "DEFAULT_MODALITY",
    "DEFAULT_PURITY",
    "DEFAULT_TYPE",
    "Dictionary",
    "Evaluation",
    "FieldKind",
    "FitError",
    "FormatError",
    "FrequencyFilter",
    "Hierarchy",
    "Import",
    "MAX_PHRASE_WORDS",
    "MasterModel",
    "Metadata",
    "ModalityInfo",
    "ModelOptions",
    "ModelState",
    "NotFittedError",
    "Regularizer",
    "Score",
    "SearchIndex",
    "SplitBy",
    "Target",
    "TextCoder",
    "TextOptions",
    "TextReader",
    "Vocabulary",
    "batch_arrays",
    "block_rows",
    "code_integers",
    "coherence",
    "concatenate",
    "counts_view",
    "custom_phi",
    "custom_score",
    "custom_theta",
    "decode_collection",
    "encode_collection",
    "filter_collection",
    "find_collocations",
    "find_uci_vocabulary",
    "instruction_sets",
    "make_regularizer",
    "make_score",
    "match_topics",
    "measure_scores",
    "measure_topics",
    "missing_regularizer",
    "missing_score",
    "open_collection",
    "owner_of",
    "parent_counts",
    "parent_links",
    "phi_view",
    "predict",
    "predict_targets",
    "read_text",
    "save_collection",
    "segments",
    "similar_vertices",
    "split_collection",
    "summarize",
    "target_weights",
    "topic_names",
    "transaction_topics",
    "translation_probabilities",
    "typical_containers",
    "version",
    "vertex_blocks",
    "word_vocabulary",
    "write_vowpal_wabbit",
]

class FormatError(ValueError):
    pass

class NotFittedError(RuntimeError):
    pass

class FitError(RuntimeError):
    pass

class ModalityInfo:
    def __init__(self, dtype: str, display_names: collections.abc.Mapping[str, str]) -> None: ...
    @property
    def display_names(self) -> dict[str, str]: ...
    @property
    def dtype(self) -> str: ...

class Metadata:
    def __init__(
        self,
        container_name: str,
        container_dtype: str,
        modalities: collections.abc.Mapping[str, ModalityInfo],
        attributes: collections.abc.Mapping[str, str],
    ) -> None: ...
    @property
    def attributes(self) -> dict[str, str]: ...
    @property
    def container_dtype(self) -> str: ...
    @property
    def container_name(self) -> str: ...
    @property
    def modalities(self) -> dict[str, ModalityInfo]: ...

class BuildOptions:
    keep_order: bool
    def __init__(self) -> None: ...
    @property
    def batch_containers(self) -> int: ...
    @batch_containers.setter
    def batch_containers(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def batch_edges(self) -> int: ...
    @batch_edges.setter
    def batch_edges(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...

class Vocabulary:
    def __len__(self) -> int: ...
    def names(self, block: typing.SupportsInt | typing.SupportsIndex) -> list: ...
    @property
    def blocks(self) -> list: ...
    @property
    def modalities(self) -> list[str]: ...
    @property
    def types(self) -> list[str]: ...

class Collection:
    def container_ids(self) -> list: ...
    def slice(
        self,
        first: typing.SupportsInt | typing.SupportsIndex,
        last: typing.SupportsInt | typing.SupportsIndex,
    ) -> Collection: ...
    def with_metadata(self, metadata: Metadata) -> Collection: ...
    @property
    def in_memory(self) -> bool: ...
    @property
    def metadata(self) -> Metadata: ...
    @property
    def num_batches(self) -> int: ...
    @property
    def num_containers(self) -> int: ...
    @property
    def num_edges(self) -> int: ...
    @property
    def ordered(self) -> bool: ...
    @property
    def vocabulary(self) -> Vocabulary: ...

class FrequencyFilter:
    def __init__(self, bounds: dict, apply_to: collections.abc.Sequence[str] | None) -> None: ...

class Dictionary:
    @staticmethod
    def load(path: os.PathLike | str | bytes) -> Dictionary: ...
    def __getstate__(self) -> bytes: ...
    def __init__(self, data: Collection) -> None: ...
    def __len__(self) -> int: ...
    def __setstate__(self, arg0: bytes) -> None: ...
    def df(self) -> numpy.typing.NDArray[numpy.uint64]: ...
    def filter(self, filter: FrequencyFilter) -> Dictionary: ...
    def find(self, modality: str, name: str) -> int | None: ...
    def pairs(self) -> dict: ...
    def save(self, path: os.PathLike | str | bytes) -> None: ...
    def select(self, keep: typing.Annotated[numpy.typing.ArrayLike, numpy.bool]) -> Dictionary: ...
    def shares(self) -> numpy.typing.NDArray[numpy.float64]: ...
    def tf(self) -> numpy.typing.NDArray[numpy.float64]: ...
    def with_cooccurrences(
        self, data: Collection, settings: dict, progress: typing.Any
    ) -> Dictionary: ...
    @property
    def metadata(self) -> Metadata: ...
    @property
    def num_containers(self) -> int: ...
    @property
    def num_pairs(self) -> int: ...
    @property
    def vocabulary(self) -> Vocabulary: ...

class Target:
    def __init__(
        self,
        folder: os.PathLike | str | bytes | None,
        overwrite: bool,
        batch_edges: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def check(self) -> None: ...

class BlockChoice:
    def __init__(
        self,
        modalities: collections.abc.Sequence[str] | None,
        transaction_types: collections.abc.Sequence[str] | None,
    ) -> None: ...
    def resolve(self, vocabulary: Vocabulary) -> list[bool]: ...

class SplitBy:
    """
    Members:

      CONTAINERS

      COUNTS

      TRANSACTIONS

      LAST
    """

    CONTAINERS: typing.ClassVar[SplitBy]
    COUNTS: typing.ClassVar[SplitBy]
    LAST: typing.ClassVar[SplitBy]
    TRANSACTIONS: typing.ClassVar[SplitBy]
    __members__: typing.ClassVar[dict[str, SplitBy]]
    @typing.overload
    def __eq__(self, other: SplitBy) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: SplitBy) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class CharacterClass:
    """
    Members:

      LETTER

      DIGIT

      MARK

      JOINER

      SPACE

      PUNCTUATION

      FULL_STOP

      IDEOGRAPH

      KATAKANA

      UNSPACED
    """

    DIGIT: typing.ClassVar[CharacterClass]
    FULL_STOP: typing.ClassVar[CharacterClass]
    IDEOGRAPH: typing.ClassVar[CharacterClass]
    JOINER: typing.ClassVar[CharacterClass]
    KATAKANA: typing.ClassVar[CharacterClass]
    LETTER: typing.ClassVar[CharacterClass]
    MARK: typing.ClassVar[CharacterClass]
    PUNCTUATION: typing.ClassVar[CharacterClass]
    SPACE: typing.ClassVar[CharacterClass]
    UNSPACED: typing.ClassVar[CharacterClass]
    __members__: typing.ClassVar[dict[str, CharacterClass]]
    @typing.overload
    def __eq__(self, other: CharacterClass) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: CharacterClass) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class FieldKind:
    """
    Members:

      TEXT

      TOKENS

      NAMES
    """

    NAMES: typing.ClassVar[FieldKind]
    TEXT: typing.ClassVar[FieldKind]
    TOKENS: typing.ClassVar[FieldKind]
    __members__: typing.ClassVar[dict[str, FieldKind]]
    @typing.overload
    def __eq__(self, other: FieldKind) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: FieldKind) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class TextOptions:
    def __init__(
        self,
        classify: collections.abc.Callable[[int], CharacterClass],
        normalize: collections.abc.Callable[[str, bool], str],
        settings: dict,
        collocations: collections.abc.Mapping[str, collections.abc.Sequence[str]],
        excluded: collections.abc.Mapping[str, collections.abc.Sequence[str]],
    ) -> None: ...

class TextReader:
    def __init__(
        self,
        options: TextOptions,
        build: BuildOptions,
        folder: os.PathLike | str | bytes | None,
        overwrite: bool,
    ) -> None: ...
    def add(
        self,
        ids: list,
        fields: collections.abc.Sequence[
            tuple[
                str,
                FieldKind,
                list,
                collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
            ]
        ],
    ) -> None: ...
    def close(self) -> None: ...
    def finish(self, metadata: Metadata) -> Collection: ...

class TextCoder:
    def __init__(self) -> None: ...
    def code(self, cells: list) -> tuple[numpy.typing.NDArray[numpy.int32], list[str]]: ...

class Import:
    def __init__(
        self, options: BuildOptions, folder: os.PathLike | str | bytes | None, overwrite: bool
    ) -> None: ...
    def add_block(self, type: str, modality: str) -> None: ...
    def add_containers(
        self,
        ids: collections.abc.Sequence[str],
        rows: collections.abc.Sequence[
            tuple[
                typing.Annotated[numpy.typing.ArrayLike, numpy.int32],
                collections.abc.Sequence[typing.Annotated[numpy.typing.ArrayLike, numpy.int32]],
                typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
                typing.Annotated[numpy.typing.ArrayLike, numpy.int32],
                typing.Annotated[numpy.typing.ArrayLike, numpy.int32],
            ]
        ],
    ) -> None: ...
    def add_matrix(
        self,
        vocabulary: Vocabulary,
        row_offsets: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
        columns: typing.Annotated[numpy.typing.ArrayLike, numpy.int32],
        counts: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        ids: collections.abc.Sequence[str],
    ) -> None: ...
    def add_transactions(
        self,
        type: str,
        modalities: collections.abc.Sequence[str],
        names: collections.abc.Sequence[str],
        weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
    ) -> None: ...
    def begin_container(self, id: str) -> None: ...
    def close(self) -> None: ...
    def finish(self, metadata: Metadata) -> Collection: ...
    def set_tables(
        self,
        layouts: collections.abc.Sequence[
            tuple[
                collections.abc.Sequence[tuple[str, collections.abc.Sequence[str]]],
                collections.abc.Sequence[
                    tuple[str, collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]]
                ],
            ]
        ],
    ) -> None: ...

class ModelState:
    def counts(
        self, block: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.float32]: ...
    def names(self, block: typing.SupportsInt | typing.SupportsIndex) -> list: ...
    def only_block(self, modality: str, type: str) -> int: ...
    def phi(
        self, block: typing.SupportsInt | typing.SupportsIndex
    ) -> numpy.typing.NDArray[numpy.float32]: ...
    def top_vertices(
        self,
        block: typing.SupportsInt | typing.SupportsIndex,
        count: typing.SupportsInt | typing.SupportsIndex,
        relevance: typing.SupportsFloat | typing.SupportsIndex,
    ) -> list[tuple[int, int, str, float, float]]: ...
    def topic_sizes(self) -> list[float]: ...
    @property
    def metadata(self) -> Metadata: ...
    @property
    def num_updates(self) -> int: ...
    @property
    def phi_prior(self) -> list[float]: ...
    @property
    def theta_prior(self) -> list[float]: ...
    @property
    def transaction_types(self) -> set[str]: ...
    @property
    def vocabulary(self) -> Vocabulary: ...

class Evaluation:
    def perplexity(self) -> float: ...

class Regularizer:
    def spec(self) -> tuple[str, dict]: ...
    @property
    def kind(self) -> str: ...
    @property
    def name(self) -> str: ...

class Score:
    def spec(self) -> tuple[str, dict]: ...

class ModelOptions:
    shared_phi: bool
    def __init__(self) -> None: ...
    @property
    def modality_weights(self) -> dict[str, float]: ...
    @modality_weights.setter
    def modality_weights(
        self, arg0: collections.abc.Mapping[str, typing.SupportsFloat | typing.SupportsIndex]
    ) -> None: ...
    @property
    def num_document_passes(self) -> int: ...
    @num_document_passes.setter
    def num_document_passes(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def num_threads(self) -> int: ...
    @num_threads.setter
    def num_threads(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def num_topics(self) -> int: ...
    @num_topics.setter
    def num_topics(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def regularizers(self) -> list[Regularizer]: ...
    @regularizers.setter
    def regularizers(self, arg0: collections.abc.Sequence[Regularizer]) -> None: ...
    @property
    def scores(self) -> list[Score]: ...
    @scores.setter
    def scores(self, arg0: collections.abc.Sequence[Score]) -> None: ...
    @property
    def seed(self) -> int: ...
    @seed.setter
    def seed(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    @property
    def theta_tolerance(self) -> float | None: ...
    @theta_tolerance.setter
    def theta_tolerance(self, arg0: typing.SupportsFloat | typing.SupportsIndex | None) -> None: ...
    @property
    def topic_groups(self) -> dict[str, list[str]]: ...
    @topic_groups.setter
    def topic_groups(
        self, arg0: collections.abc.Mapping[str, collections.abc.Sequence[str]]
    ) -> None: ...
    @property
    def topic_names(self) -> list[str]: ...
    @topic_names.setter
    def topic_names(self, arg0: collections.abc.Sequence[str]) -> None: ...
    @property
    def transaction_weights(self) -> dict[str, float]: ...
    @transaction_weights.setter
    def transaction_weights(
        self, arg0: collections.abc.Mapping[str, typing.SupportsFloat | typing.SupportsIndex]
    ) -> None: ...

class MasterModel:
    options: ModelOptions
    @staticmethod
    def from_bytes(bytes: bytes) -> MasterModel: ...
    @staticmethod
    def load(path: os.PathLike | str | bytes, progress: typing.Any) -> MasterModel: ...
    def __init__(self, options: ModelOptions) -> None: ...
    def copy(self) -> MasterModel: ...
    def evaluate(self, data: Collection, held_out: bool, progress: typing.Any) -> Evaluation: ...
    def fit(
        self,
        data: Collection,
        max_passes: typing.SupportsInt | typing.SupportsIndex | None,
        checkpoint: os.PathLike | str | bytes | None,
        seconds: typing.SupportsFloat | typing.SupportsIndex | None,
        validation: Collection | None,
        progress: typing.Any,
    ) -> None: ...
    def fit_offline(
        self,
        data: Collection,
        passes: typing.SupportsInt | typing.SupportsIndex,
        decay: typing.SupportsFloat | typing.SupportsIndex,
        batch_weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        checkpoint: os.PathLike | str | bytes | None,
        seconds: typing.SupportsFloat | typing.SupportsIndex | None,
        validation: Collection | None,
        progress: typing.Any,
    ) -> None: ...
    def fit_online(
        self,
        data: Collection,
        asynchronous: bool,
        tau0: typing.SupportsFloat | typing.SupportsIndex | None,
        kappa: typing.SupportsFloat | typing.SupportsIndex | None,
        update_every: typing.SupportsInt | typing.SupportsIndex,
        updates: collections.abc.Sequence[
            tuple[
                typing.SupportsInt | typing.SupportsIndex,
                typing.SupportsFloat | typing.SupportsIndex,
                typing.SupportsFloat | typing.SupportsIndex,
            ]
        ],
        batch_weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        checkpoint: os.PathLike | str | bytes | None,
        seconds: typing.SupportsFloat | typing.SupportsIndex | None,
        validation: Collection | None,
        progress: typing.Any,
    ) -> None: ...
    def history(self) -> list[tuple[int, int, list[tuple[str, float]]]]: ...
    def initialize(self, data: Collection) -> None: ...
    def partial_fit(
        self,
        data: Collection,
        decay: typing.SupportsFloat | typing.SupportsIndex,
        progress: typing.Any,
    ) -> None: ...
    def process_batch(self, data: Collection) -> numpy.typing.NDArray[numpy.float32]: ...
    def save(self, path: os.PathLike | str | bytes, progress: typing.Any) -> None: ...
    def set_phi(
        self,
        type: str,
        modality: str,
        vertices: collections.abc.Sequence[str],
        phi: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
        dtype: str,
    ) -> None: ...
    def to_bytes(self) -> bytes: ...
    def transform(
        self, data: Collection, progress: typing.Any
    ) -> tuple[list, numpy.typing.NDArray[numpy.float32]]: ...
    def update(
        self,
        counts: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
        decay: typing.SupportsFloat | typing.SupportsIndex,
        weight: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    @property
    def fitted(self) -> bool: ...
    @property
    def state(self) -> ModelState: ...

class Hierarchy:
    @staticmethod
    def load(path: os.PathLike | str | bytes) -> Hierarchy: ...
    def __init__(
        self,
        levels: collections.abc.Sequence[MasterModel],
        strength: typing.SupportsFloat | typing.SupportsIndex | None,
        sparsing: typing.SupportsFloat | typing.SupportsIndex | None,
    ) -> None: ...
    def fit(
        self,
        data: Collection,
        first_level: typing.SupportsInt | typing.SupportsIndex,
        progress: typing.Any,
    ) -> None: ...
    def level(self, index: typing.SupportsInt | typing.SupportsIndex) -> MasterModel: ...
    def link(self, level: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def links(
        self, level: typing.SupportsInt | typing.SupportsIndex
    ) -> tuple[numpy.typing.NDArray[numpy.float32], numpy.typing.NDArray[numpy.float32]]: ...
    def save(self, path: os.PathLike | str | bytes) -> None: ...
    @property
    def num_levels(self) -> int: ...
    @property
    def sparsing(self) -> float: ...
    @property
    def strength(self) -> float: ...

class SearchIndex:
    def __init__(
        self,
        model: MasterModel,
        data: Collection,
        blend: typing.SupportsFloat | typing.SupportsIndex,
        progress: typing.Any,
    ) -> None: ...
    def container_ids(self) -> list[str]: ...
    def neighbours(
        self,
        positions: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
        count: typing.SupportsInt | typing.SupportsIndex,
    ) -> tuple[
        numpy.typing.NDArray[numpy.int64],
        numpy.typing.NDArray[numpy.int64],
        numpy.typing.NDArray[numpy.float32],
    ]: ...
    def search(
        self, queries: Collection, count: typing.SupportsInt | typing.SupportsIndex
    ) -> tuple[
        numpy.typing.NDArray[numpy.int64],
        numpy.typing.NDArray[numpy.int64],
        numpy.typing.NDArray[numpy.float32],
    ]: ...

def batch_arrays(data: Collection, index: typing.SupportsInt | typing.SupportsIndex) -> tuple: ...
def block_rows(
    state: ModelState, block: typing.SupportsInt | typing.SupportsIndex
) -> tuple[int, int]: ...
def code_integers(
    cells: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
) -> tuple[numpy.typing.NDArray[numpy.int32], numpy.typing.NDArray[numpy.int64]]: ...
def coherence(
    lists: collections.abc.Sequence[collections.abc.Sequence[str]],
    type: str,
    modality: str,
    data: Collection,
    umass: bool,
    window: typing.SupportsInt | typing.SupportsIndex,
    as_gensim: bool,
) -> tuple[list[float], list[float]]: ...
def concatenate(
    parts: collections.abc.Sequence[Collection], target: Target, progress: typing.Any
) -> Collection: ...
def counts_view(state: ModelState) -> numpy.typing.NDArray[numpy.float32] | None: ...
def custom_phi(owner: typing.Any, kind: str, parameters: dict) -> Regularizer: ...
def custom_score(owner: typing.Any, kind: str, parameters: dict, needs_theta: bool) -> Score: ...
def custom_theta(owner: typing.Any, kind: str, parameters: dict, constant: bool) -> Regularizer: ...
def decode_collection(encoded: bytes) -> Collection: ...
def encode_collection(data: Collection) -> bytes: ...
def filter_collection(
    data: Collection,
    blocks: BlockChoice,
    dictionary: Dictionary | None,
    containers: typing.Annotated[numpy.typing.ArrayLike, numpy.bool] | None,
    target: Target,
    progress: typing.Any,
) -> Collection: ...
def find_collocations(
    data: Collection,
    min_count: typing.SupportsFloat | typing.SupportsIndex,
    threshold: typing.SupportsFloat | typing.SupportsIndex,
) -> dict[str, list[str]]: ...
def find_uci_vocabulary(docword: os.PathLike | str | bytes) -> pathlib.Path: ...
def instruction_sets() -> list[str]: ...
def make_regularizer(kind: str, parameters: dict) -> Regularizer: ...
def make_score(kind: str, parameters: dict) -> Score: ...
def match_topics(
    model: ModelState,
    block: typing.SupportsInt | typing.SupportsIndex,
    other: ModelState,
    other_block: typing.SupportsInt | typing.SupportsIndex,
    n: typing.SupportsInt | typing.SupportsIndex,
) -> list[tuple[int, int, float]]: ...
def measure_scores(
    model: MasterModel,
    data: Collection,
    scores: collections.abc.Sequence[Score],
    held_out: bool,
    progress: typing.Any,
) -> list[tuple[str, float]]: ...
def measure_topics(
    model: MasterModel,
    score: Score,
    block: typing.SupportsInt | typing.SupportsIndex,
    data: Collection | None,
) -> tuple[list[int], list[tuple[str, list[float]]]]: ...
def missing_regularizer(kind: str, parameters: dict) -> Regularizer: ...
def missing_score(kind: str, parameters: dict) -> Score: ...
def open_collection(folder: os.PathLike | str | bytes) -> Collection: ...
@typing.overload
def owner_of(part: Regularizer) -> typing.Any: ...
@typing.overload
def owner_of(part: Score) -> typing.Any: ...
def parent_counts(parent: ModelState) -> dict: ...
def parent_links(
    regularizer: Regularizer, model: ModelState
) -> tuple[numpy.typing.NDArray[numpy.float32], numpy.typing.NDArray[numpy.float32]]: ...
def phi_view(state: ModelState) -> numpy.typing.NDArray[numpy.float32]: ...
def predict(
    model: MasterModel,
    data: Collection,
    modality: str,
    type: str,
    given: collections.abc.Sequence[tuple[str, collections.abc.Sequence[str]]],
    use_labels: bool,
    progress: typing.Any,
) -> tuple[int, numpy.typing.NDArray[numpy.float32]]: ...
def predict_targets(
    regularizer: Regularizer,
    state: ModelState,
    theta: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
) -> numpy.typing.NDArray[numpy.float64]: ...
def read_text(
    text: typing.Any,
    vocabulary: typing.Any,
    build: BuildOptions,
    folder: os.PathLike | str | bytes | None,
    overwrite: bool,
    num_threads: typing.SupportsInt | typing.SupportsIndex,
    progress: typing.Any,
) -> Collection: ...
def save_collection(
    data: Collection, folder: os.PathLike | str | bytes, overwrite: bool, progress: typing.Any
) -> Collection: ...
def segments(
    model: MasterModel,
    data: Collection,
    penalty: typing.SupportsFloat | typing.SupportsIndex | None,
    purity: typing.SupportsFloat | typing.SupportsIndex,
    cohesion: typing.SupportsFloat | typing.SupportsIndex,
    scope: collections.abc.Sequence[collections.abc.Sequence[str]],
    progress: typing.Any,
) -> numpy.typing.NDArray[numpy.int64]: ...
def similar_vertices(
    model: MasterModel,
    vertices: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    block: typing.SupportsInt | typing.SupportsIndex,
    count: typing.SupportsInt | typing.SupportsIndex,
) -> tuple[
    numpy.typing.NDArray[numpy.int64],
    numpy.typing.NDArray[numpy.int64],
    numpy.typing.NDArray[numpy.float32],
]: ...
def split_collection(
    data: Collection,
    by: SplitBy,
    settings: dict,
    blocks: BlockChoice,
    kept: Target,
    held_out: Target,
    progress: typing.Any,
) -> tuple[Collection, Collection]: ...
def summarize(data: Collection) -> tuple: ...
def target_weights(regularizer: Regularizer, state: ModelState) -> list[float]: ...
def topic_names(state: ModelState) -> list[str]: ...
def transaction_topics(
    model: MasterModel, data: Collection, progress: typing.Any
) -> tuple[numpy.typing.NDArray[numpy.float32], numpy.typing.NDArray[numpy.int64]]: ...
def translation_probabilities(
    regularizer: Regularizer, state: ModelState, block: typing.SupportsInt | typing.SupportsIndex
) -> tuple[list[str], list[str], numpy.typing.NDArray[numpy.float32]]: ...
def typical_containers(
    model: MasterModel,
    data: Collection,
    count: typing.SupportsInt | typing.SupportsIndex,
    min_length: typing.SupportsFloat | typing.SupportsIndex,
) -> tuple[
    numpy.typing.NDArray[numpy.int64],
    numpy.typing.NDArray[numpy.int64],
    numpy.typing.NDArray[numpy.float32],
]: ...
def version() -> str: ...
def vertex_blocks(vocabulary: Vocabulary) -> numpy.typing.NDArray[numpy.uint32]: ...
def word_vocabulary(names: collections.abc.Sequence[str]) -> Vocabulary: ...
def write_vowpal_wabbit(
    data: Collection, path: os.PathLike | str | bytes, compress: typing.Any, progress: typing.Any
) -> None: ...

DEFAULT_BLEND: float = 0.5
DEFAULT_COHESION: float = 1.0
DEFAULT_MODALITY: str = "word"
DEFAULT_PURITY: float = 0.3
DEFAULT_TYPE: str = "default"
MAX_PHRASE_WORDS: int = 10
