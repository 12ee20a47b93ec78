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
    "BigArtmCorpus",
    "BigArtmDictionary",
    "BigArtmMaster",
    "BigArtmMatrix",
    "BigArtmPart",
    "BigArtmSettings",
    "BlockChoice",
    "BuildOptions",
    "CharacterClass",
    "Collection",
    "DEFAULT_BLEND",
    "DEFAULT_COHESION",
    "DEFAULT_MAX_CONTAINERS",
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
    "IdCoder",
    "Import",
    "MAX_PHRASE_WORDS",
    "MAX_TOPICS",
    "MOST_MAPPED_TOPICS",
    "MasterModel",
    "Metadata",
    "ModalityInfo",
    "ModelOptions",
    "ModelState",
    "NotFittedError",
    "RELEVANCE_STEPS",
    "RankingMeter",
    "RankingTask",
    "RecommendOptions",
    "Recommendations",
    "Recommender",
    "RecommenderOptions",
    "RecommenderSettings",
    "Regularizer",
    "Score",
    "SearchIndex",
    "SimulatedLayout",
    "Simulation",
    "SplitBy",
    "Strings",
    "Surprises",
    "Target",
    "TextOptions",
    "TextReader",
    "ThetaTracker",
    "ValidationSplit",
    "VertexRanking",
    "Vocabulary",
    "batch_arrays",
    "bigartm_read_messages",
    "bigartm_read_text",
    "bigartm_write_batches",
    "bigartm_write_messages",
    "block_rows",
    "cluster_of",
    "code_integers",
    "coherence",
    "combine_replies",
    "concatenate",
    "counts_view",
    "custom_phi",
    "custom_score",
    "custom_theta",
    "decode_collection",
    "encode_collection",
    "encode_outline",
    "filter_collection",
    "find_collocations",
    "find_uci_vocabulary",
    "folder_of",
    "instruction_sets",
    "interval_counts",
    "join_outlines",
    "join_rows",
    "main_block",
    "make_regularizer",
    "make_score",
    "make_shard",
    "map_topics",
    "match_topics",
    "measure_scores",
    "measure_topics",
    "merge",
    "missing_regularizer",
    "missing_score",
    "open_collection",
    "open_on_cluster",
    "open_outline",
    "outline_file_name",
    "owner_of",
    "parent_counts",
    "parent_links",
    "partial_fit",
    "phi_view",
    "predict",
    "predict_targets",
    "predict_top",
    "read_text",
    "recommend",
    "run_job",
    "sample_containers",
    "save_collection",
    "segments",
    "similar_vertices",
    "split_collection",
    "summarize",
    "surprise",
    "survey_containers",
    "target_weights",
    "topic_names",
    "topic_trends",
    "topics_of_vertices",
    "transaction_topics",
    "translation_probabilities",
    "typical_containers",
    "version",
    "vertex_blocks",
    "vertex_shares",
    "with_bigartm_names",
    "with_native_names",
    "word_vocabulary",
    "write_vowpal_wabbit",
]

class FormatError(ValueError):
    pass

class NotFittedError(RuntimeError):
    pass

class FitError(RuntimeError):
    pass

class Strings:
    @staticmethod
    def of_buffers(
        offsets: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
        bytes: typing.Annotated[numpy.typing.ArrayLike, numpy.uint8],
    ) -> Strings: ...
    @staticmethod
    def of_integers(values: typing.Annotated[numpy.typing.ArrayLike, numpy.int64]) -> Strings: ...
    @typing.overload
    def __getitem__(self, range: slice) -> Strings: ...
    @typing.overload
    def __getitem__(self, position: typing.SupportsInt | typing.SupportsIndex) -> str: ...
    def __init__(self, texts: list) -> None: ...
    def __iter__(self) -> collections.abc.Iterator[str]: ...
    def __len__(self) -> int: ...
    def buffers(self) -> tuple[numpy.typing.NDArray[numpy.int64], bytes]: ...
    def integers(self) -> numpy.typing.NDArray[numpy.int64] | None: ...
    def is_plain(self) -> bool:
        """
        Whether all are ASCII, with no white space at either end.
        """
    def positions_in(self, wanted: Strings) -> numpy.typing.NDArray[numpy.int64]:
        """
        For each string its first place, or -1.
        """
    def take(self, positions: typing.Annotated[numpy.typing.ArrayLike, numpy.int64]) -> Strings: ...
    def tolist(self) -> list[str]: ...

class IdCoder:
    def __init__(self, empty_is_missing: bool = True) -> None: ...
    def code(self, cells: Strings) -> numpy.typing.NDArray[numpy.int32]: ...
    def release(self) -> None:
        """
        Frees all but the texts.
        """
    @property
    def texts(self) -> Strings: ...

class ModalityInfo:
    def __init__(self, dtype: str, display_names: collections.abc.Mapping[str, str]) -> None: ...
    def shown(self, vertices: Strings) -> Strings: ...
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
    def names(self, block: typing.SupportsInt | typing.SupportsIndex) -> Strings: ...
    def vertex(self, number: typing.SupportsInt | typing.SupportsIndex) -> tuple[str, str]: ...
    @property
    def blocks(self) -> list: ...
    @property
    def modalities(self) -> list[str]: ...
    @property
    def types(self) -> list[str]: ...

class Collection:
    def container_ids(self) -> Strings: ...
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

      VERTICES
    """

    CONTAINERS: typing.ClassVar[SplitBy]
    COUNTS: typing.ClassVar[SplitBy]
    LAST: typing.ClassVar[SplitBy]
    TRANSACTIONS: typing.ClassVar[SplitBy]
    VERTICES: typing.ClassVar[SplitBy]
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

class Import:
    def __init__(
        self, options: BuildOptions, folder: os.PathLike | str | bytes | None, overwrite: bool
    ) -> None: ...
    def add_block(self, type: str, modality: str) -> None: ...
    def add_containers(
        self,
        ids: Strings,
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
        ids: Strings,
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
                collections.abc.Sequence[tuple[str, Strings]],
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
    def names(self, block: typing.SupportsInt | typing.SupportsIndex) -> Strings: ...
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
    def num_online_updates(self) -> int: ...
    @property
    def num_updates(self) -> int: ...
    @property
    def phi_prior(self) -> list[float]: ...
    @property
    def single_modalities(self) -> set[str]: ...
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
    ) -> tuple[Strings, numpy.typing.NDArray[numpy.float32]]: ...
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
    def container_ids(self) -> Strings: ...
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

class BigArtmCorpus:
    def __init__(
        self,
        batches: collections.abc.Sequence[tuple[os.PathLike | str | bytes, str | None]],
        memory_bytes: typing.SupportsInt | typing.SupportsIndex,
        progress: typing.Any,
    ) -> None: ...
    @property
    def collection(self) -> Collection: ...

class BigArtmDictionary:
    @staticmethod
    def decode(message: str) -> BigArtmDictionary: ...
    @staticmethod
    def gather(data: Collection, vocabulary: typing.Any) -> BigArtmDictionary: ...
    @staticmethod
    def load(path: os.PathLike | str | bytes) -> BigArtmDictionary: ...
    @staticmethod
    def read_text(text: typing.Any) -> BigArtmDictionary: ...
    def __init__(
        self,
        classes: collections.abc.Sequence[str],
        tokens: collections.abc.Sequence[str],
        numbers: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
        num_items: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def __len__(self) -> int: ...
    def encode(self, name: str) -> bytes: ...
    def filter(self, settings: dict) -> BigArtmDictionary: ...
    def labels(self) -> tuple[list, list]: ...
    def numbers(
        self,
    ) -> tuple[
        numpy.typing.NDArray[numpy.float32],
        numpy.typing.NDArray[numpy.float32],
        numpy.typing.NDArray[numpy.float32],
    ]: ...
    def save(self, name: str, path: os.PathLike | str | bytes) -> None: ...
    def text(self, name: str) -> str: ...
    def with_counted_pairs(
        self,
        data: Collection,
        window: typing.SupportsInt | typing.SupportsIndex,
        min_tf: typing.SupportsFloat | typing.SupportsIndex,
        min_df: typing.SupportsInt | typing.SupportsIndex,
        measure: str,
    ) -> BigArtmDictionary: ...
    def with_pairs_from(self, text: typing.Any, symmetric: bool) -> BigArtmDictionary: ...
    def write_pairs(self, path: os.PathLike | str | bytes) -> None: ...
    @property
    def num_items(self) -> int: ...
    @property
    def num_pairs(self) -> int: ...

class BigArtmMatrix:
    @staticmethod
    def load(path: os.PathLike | str | bytes) -> BigArtmMatrix: ...
    @staticmethod
    def of_state(state: ModelState) -> tuple[BigArtmMatrix, BigArtmMatrix]: ...
    @staticmethod
    def random(
        dictionary: BigArtmDictionary,
        topic_names: collections.abc.Sequence[str],
        class_ids: collections.abc.Sequence[str],
        seed: typing.SupportsInt | typing.SupportsIndex,
        num_threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> BigArtmMatrix: ...
    @staticmethod
    def weighted_sum(
        matrices: collections.abc.Sequence[BigArtmMatrix],
        weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        topic_names: collections.abc.Sequence[str],
        dictionary: BigArtmDictionary | None,
    ) -> BigArtmMatrix: ...
    def __len__(self) -> int: ...
    def aligned(
        self, tokens: BigArtmMatrix, topic_names: collections.abc.Sequence[str]
    ) -> BigArtmMatrix: ...
    def has_tokens_of(self, other: BigArtmMatrix) -> bool: ...
    def labels(self) -> tuple[list, list]: ...
    def normalised(self) -> BigArtmMatrix: ...
    def save(self, name: str, path: os.PathLike | str | bytes) -> None: ...
    def values(self) -> numpy.typing.NDArray[numpy.float32]: ...
    def with_values(
        self, values: typing.Annotated[numpy.typing.ArrayLike, numpy.float32]
    ) -> BigArtmMatrix: ...
    @property
    def class_ids(self) -> list[str]: ...
    @property
    def topic_names(self) -> list[str]: ...

class BigArtmPart:
    def __init__(
        self, kind: str, parameters: dict, dictionary: BigArtmDictionary | None
    ) -> None: ...

class BigArtmSettings:
    def __init__(
        self,
        phi_name: str,
        counts_name: str,
        theta_name: str,
        num_threads: typing.SupportsInt | typing.SupportsIndex,
        num_document_passes: typing.SupportsInt | typing.SupportsIndex,
        class_weights: collections.abc.Mapping[str, typing.SupportsFloat | typing.SupportsIndex],
        type_weights: collections.abc.Mapping[str, typing.SupportsFloat | typing.SupportsIndex],
        regularizers: collections.abc.Sequence[BigArtmPart],
        scores: collections.abc.Sequence[BigArtmPart],
        cache_theta: bool,
        reuse_theta: bool,
        parent: BigArtmMatrix | None,
        parent_weight: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...

class BigArtmMaster:
    def __init__(self) -> None: ...
    def clear_scores(self) -> None: ...
    def clear_theta(self) -> None: ...
    def copy(self) -> BigArtmMaster: ...
    def drop(self, name: str) -> None: ...
    def fit_offline(
        self,
        data: BigArtmCorpus,
        settings: BigArtmSettings,
        passes: typing.SupportsInt | typing.SupportsIndex,
        decay: typing.SupportsFloat | typing.SupportsIndex,
        weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        progress: typing.Any,
    ) -> None: ...
    def fit_online(
        self,
        data: BigArtmCorpus,
        settings: BigArtmSettings,
        tau0: typing.SupportsFloat | typing.SupportsIndex,
        kappa: typing.SupportsFloat | typing.SupportsIndex,
        update_every: typing.SupportsInt | typing.SupportsIndex,
        updates: collections.abc.Sequence[
            tuple[
                typing.SupportsInt | typing.SupportsIndex,
                typing.SupportsFloat | typing.SupportsIndex,
                typing.SupportsFloat | typing.SupportsIndex,
            ]
        ],
        asynchronous: bool,
        weights: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        progress: typing.Any,
    ) -> None: ...
    def matrices(self) -> dict[str, BigArtmMatrix]: ...
    def matrix(self, name: str) -> BigArtmMatrix: ...
    def predict(
        self, data: BigArtmCorpus, settings: BigArtmSettings, class_id: str
    ) -> tuple[list[int], list, list[str], numpy.typing.NDArray[numpy.float32]]: ...
    def process(
        self,
        data: BigArtmCorpus,
        settings: BigArtmSettings,
        counts_name: str,
        returns_theta: bool,
        caches_theta: bool,
        progress: typing.Any,
    ) -> tuple[list[int], list, list[str], numpy.typing.NDArray[numpy.float32]] | None: ...
    def psi(
        self, settings: BigArtmSettings
    ) -> tuple[list[int], list, list[str], numpy.typing.NDArray[numpy.float32]]: ...
    def put(self, name: str, matrix: BigArtmMatrix) -> None: ...
    def regularize(self, settings: BigArtmSettings) -> BigArtmMatrix: ...
    def rename_topics(
        self, old_names: collections.abc.Sequence[str], new_names: collections.abc.Sequence[str]
    ) -> None: ...
    def scores(self, settings: BigArtmSettings) -> dict: ...
    def take_history(self) -> list[dict]: ...
    def theta(self) -> tuple[list[int], list, list[str], numpy.typing.NDArray[numpy.float32]]: ...
    def to_master_model(self, settings: BigArtmSettings) -> MasterModel: ...
    def transaction_topics(
        self, data: BigArtmCorpus, settings: BigArtmSettings
    ) -> tuple[list[int], list, list[str], numpy.typing.NDArray[numpy.float32]]: ...

class SimulatedLayout:
    """
    Members:

      TRANSACTIONS

      MULTIMODAL

      PLSA
    """

    MULTIMODAL: typing.ClassVar[SimulatedLayout]
    PLSA: typing.ClassVar[SimulatedLayout]
    TRANSACTIONS: typing.ClassVar[SimulatedLayout]
    __members__: typing.ClassVar[dict[str, SimulatedLayout]]
    @typing.overload
    def __eq__(self, other: SimulatedLayout) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: SimulatedLayout) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class Simulation:
    def __init__(
        self,
        settings: dict,
        types: collections.abc.Sequence[
            collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
        ]
        | None,
    ) -> None: ...
    def classes(self) -> numpy.typing.NDArray[numpy.int64]: ...
    def draw(self, layout: SimulatedLayout, progress: typing.Any) -> Collection: ...
    def phi(self) -> numpy.typing.NDArray[numpy.float32]: ...
    def theta(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @property
    def vocabulary(self) -> Vocabulary: ...

class RankingMeter:
    def means(self, k: typing.SupportsInt | typing.SupportsIndex) -> list: ...
    def values(self, k: typing.SupportsInt | typing.SupportsIndex) -> list: ...

class RankingTask:
    def __init__(
        self,
        train: Collection,
        test: Collection,
        target: str,
        type: str,
        context: collections.abc.Sequence[str],
        exclude_seen: bool,
        history: Collection | None,
        progress: typing.Any,
    ) -> None: ...
    def containers(self) -> list: ...
    def context(self, place: typing.SupportsInt | typing.SupportsIndex) -> list: ...
    def histories(
        self,
        first: typing.SupportsInt | typing.SupportsIndex,
        max_edges: typing.SupportsInt | typing.SupportsIndex,
    ) -> Collection: ...
    def score(
        self,
        sizes: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
        codes: typing.Annotated[numpy.typing.ArrayLike, numpy.int64],
        names: collections.abc.Sequence[str],
        ks: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    ) -> RankingMeter: ...
    def score_popular(
        self, ks: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]
    ) -> RankingMeter: ...
    @property
    def num_queries(self) -> int: ...
    @property
    def seen_share(self) -> float: ...
    @property
    def target(self) -> str: ...
    @property
    def transaction_type(self) -> str: ...
    @property
    def unknown_share(self) -> float: ...

class ValidationSplit:
    """
    Members:

      auto

      time

      contexts

      last

      random
    """

    __members__: typing.ClassVar[dict[str, ValidationSplit]]
    auto: typing.ClassVar[ValidationSplit]
    contexts: typing.ClassVar[ValidationSplit]
    last: typing.ClassVar[ValidationSplit]
    random: typing.ClassVar[ValidationSplit]
    time: typing.ClassVar[ValidationSplit]
    @typing.overload
    def __eq__(self, other: ValidationSplit) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any) -> bool: ...
    def __getstate__(self) -> int: ...
    def __hash__(self) -> int: ...
    def __index__(self) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self) -> int: ...
    @typing.overload
    def __ne__(self, other: ValidationSplit) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any) -> bool: ...
    def __repr__(self) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __str__(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def value(self) -> int: ...

class RecommenderOptions:
    def __init__(
        self,
        arg0: str,
        arg1: str,
        arg2: str | None,
        arg3: ValidationSplit,
        arg4: typing.SupportsInt | typing.SupportsIndex,
        arg5: typing.SupportsInt | typing.SupportsIndex,
        arg6: typing.SupportsFloat | typing.SupportsIndex | None,
        arg7: typing.SupportsInt | typing.SupportsIndex,
        arg8: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

class RecommenderSettings:
    @property
    def contexts(self) -> list[str]: ...
    @property
    def num_starts(self) -> int: ...
    @property
    def num_topics(self) -> int: ...
    @property
    def parents(self) -> list[str]: ...
    @property
    def power(self) -> float: ...
    @property
    def target(self) -> str: ...
    @property
    def time(self) -> str: ...
    @property
    def transaction_type(self) -> str: ...
    @property
    def validation(self) -> ValidationSplit: ...

class RecommendOptions:
    def __init__(
        self,
        arg0: typing.SupportsInt | typing.SupportsIndex,
        arg1: bool,
        arg2: collections.abc.Sequence[str] | None,
        arg3: collections.abc.Sequence[tuple[str, collections.abc.Sequence[str]]],
        arg4: bool,
        arg5: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...

class Recommendations:
    @property
    def history(self) -> list[list[tuple[int, float]]]: ...
    @property
    def items(self) -> numpy.typing.NDArray[numpy.uint32]: ...
    @property
    def modality(self) -> str: ...
    @property
    def names(self) -> list[str]: ...
    @property
    def offsets(self) -> numpy.typing.NDArray[numpy.uint64]: ...
    @property
    def scores(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @property
    def topics(self) -> list[list[tuple[int, float]]]: ...

class Recommender:
    @staticmethod
    def from_bytes(arg0: bytes) -> Recommender: ...
    @staticmethod
    def load(arg0: os.PathLike | str | bytes) -> Recommender: ...
    def __init__(self, arg0: RecommenderOptions) -> None: ...
    def container_ids(self) -> list[str]: ...
    def copy(self) -> Recommender: ...
    def fit(self, arg0: Collection, arg1: typing.Any) -> None: ...
    def partial_fit(self, arg0: Collection, arg1: typing.Any) -> None: ...
    def recommend_known(
        self, arg0: collections.abc.Sequence[str], arg1: RecommendOptions, arg2: typing.Any
    ) -> Recommendations: ...
    def recommend_new(
        self, arg0: Collection, arg1: RecommendOptions, arg2: typing.Any
    ) -> Recommendations: ...
    def save(self, arg0: os.PathLike | str | bytes) -> None: ...
    def to_bytes(self) -> bytes: ...
    def top_items(self, arg0: typing.SupportsInt | typing.SupportsIndex) -> Recommendations: ...
    @property
    def fitted(self) -> bool: ...
    @property
    def metadata(self) -> Metadata: ...
    @property
    def settings(self) -> RecommenderSettings: ...

class VertexRanking:
    def __init__(
        self,
        state: ModelState,
        block: typing.SupportsInt | typing.SupportsIndex,
        count: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def candidates(self) -> list[list[tuple[int, float]]]: ...
    def distinct_relevance(self) -> float: ...
    def diversity(
        self,
        count: typing.SupportsInt | typing.SupportsIndex,
        relevance: typing.SupportsFloat | typing.SupportsIndex,
    ) -> float: ...
    def top(
        self,
        count: typing.SupportsInt | typing.SupportsIndex,
        relevance: typing.SupportsFloat | typing.SupportsIndex,
    ) -> list[list[tuple[int, float]]]: ...

class ThetaTracker:
    @staticmethod
    def from_bytes(bytes: bytes) -> ThetaTracker: ...
    @staticmethod
    def load(path: os.PathLike | str | bytes) -> ThetaTracker: ...
    def __init__(
        self,
        max_containers: typing.SupportsInt | typing.SupportsIndex,
        half_life: typing.SupportsFloat | typing.SupportsIndex | None,
    ) -> None: ...
    def __len__(self) -> int: ...
    def contains(self, id: str) -> bool: ...
    def get(
        self, model: MasterModel, ids: collections.abc.Sequence[str] | None
    ) -> tuple[Strings, numpy.typing.NDArray[numpy.float32]]: ...
    def save(self, path: os.PathLike | str | bytes) -> None: ...
    def to_bytes(self) -> bytes: ...
    def update(
        self, model: MasterModel, data: Collection, progress: typing.Any
    ) -> numpy.typing.NDArray[numpy.float32]: ...
    @property
    def metadata(self) -> Metadata: ...

class Surprises:
    def p_values(
        self,
        reference: collections.abc.Mapping[
            str, typing.Annotated[numpy.typing.ArrayLike, numpy.float64]
        ]
        | None,
    ) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def in_training(self) -> bool: ...
    @property
    def num_unknown(self) -> numpy.typing.NDArray[numpy.uint32]: ...
    @property
    def num_vertices(self) -> numpy.typing.NDArray[numpy.uint32]: ...
    @property
    def rarity(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def surprise(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def type_names(self) -> list[str]: ...
    @property
    def types(self) -> numpy.typing.NDArray[numpy.uint32]: ...

def batch_arrays(data: Collection, index: typing.SupportsInt | typing.SupportsIndex) -> tuple: ...
def bigartm_read_messages(path: os.PathLike | str | bytes) -> list[bytes]: ...
def bigartm_read_text(
    text: typing.Any,
    vocabulary: typing.Any,
    build: BuildOptions,
    folder: os.PathLike | str | bytes | None,
    progress: typing.Any,
) -> Collection: ...
def bigartm_write_batches(
    data: Collection,
    paths: collections.abc.Sequence[os.PathLike | str | bytes],
    ids: collections.abc.Sequence[str],
    modalities: collections.abc.Sequence[str],
    progress: typing.Any,
) -> None: ...
def bigartm_write_messages(
    path: os.PathLike | str | bytes, messages: collections.abc.Sequence[str]
) -> None: ...
def block_rows(
    state: ModelState, block: typing.SupportsInt | typing.SupportsIndex
) -> tuple[int, int]: ...
def cluster_of(data: Collection) -> typing.Any: ...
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
def combine_replies(
    replies: collections.abc.Sequence[typing.Annotated[numpy.typing.ArrayLike, numpy.uint8]],
) -> numpy.typing.NDArray[numpy.uint8]: ...
def concatenate(
    parts: collections.abc.Sequence[Collection], target: Target, progress: typing.Any
) -> Collection: ...
def counts_view(state: ModelState) -> numpy.typing.NDArray[numpy.float32] | None: ...
def custom_phi(owner: typing.Any, kind: str, parameters: dict) -> Regularizer: ...
def custom_score(owner: typing.Any, kind: str, parameters: dict, needs_theta: bool) -> Score: ...
def custom_theta(owner: typing.Any, kind: str, parameters: dict, constant: bool) -> Regularizer: ...
def decode_collection(encoded: bytes) -> Collection: ...
def encode_collection(data: Collection) -> bytes: ...
def encode_outline(data: Collection) -> numpy.typing.NDArray[numpy.uint8]: ...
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
def folder_of(data: Collection) -> pathlib.Path | None: ...
def instruction_sets() -> list[str]: ...
def interval_counts(
    model: MasterModel, data: Collection, block: typing.SupportsInt | typing.SupportsIndex
) -> numpy.typing.NDArray[numpy.float32]: ...
def join_outlines(
    outlines: collections.abc.Sequence[typing.Annotated[numpy.typing.ArrayLike, numpy.uint8]],
) -> numpy.typing.NDArray[numpy.uint8]: ...
def join_rows(columns: list, rows: typing.SupportsInt | typing.SupportsIndex) -> str:
    """
    Lines of CSV from columns of Strings or floats. It quotes nothing.
    """

def main_block(state: ModelState, modality: str, type: str, time: str) -> int: ...
def make_regularizer(kind: str, parameters: dict) -> Regularizer: ...
def make_score(kind: str, parameters: dict) -> Score: ...
def make_shard(
    choices: collections.abc.Sequence[
        tuple[Collection, collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex]]
    ],
) -> Collection: ...
def map_topics(state: ModelState, block: typing.SupportsInt | typing.SupportsIndex) -> dict: ...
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
def merge(model: MasterModel, other: MasterModel, start: MasterModel) -> None: ...
def missing_regularizer(kind: str, parameters: dict) -> Regularizer: ...
def missing_score(kind: str, parameters: dict) -> Score: ...
def open_collection(folder: os.PathLike | str | bytes) -> Collection: ...
def open_on_cluster(
    outline: typing.Annotated[numpy.typing.ArrayLike, numpy.uint8],
    shard_of_batch: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    shard_outlines: collections.abc.Sequence[typing.Annotated[numpy.typing.ArrayLike, numpy.uint8]],
    owner: typing.Any,
) -> Collection: ...
def open_outline(
    outline: typing.Annotated[numpy.typing.ArrayLike, numpy.uint8], folder: str, read: typing.Any
) -> Collection: ...
def outline_file_name() -> str: ...
@typing.overload
def owner_of(part: Regularizer) -> typing.Any: ...
@typing.overload
def owner_of(part: Score) -> typing.Any: ...
def parent_counts(parent: ModelState) -> dict: ...
def parent_links(
    regularizer: Regularizer, model: ModelState
) -> tuple[numpy.typing.NDArray[numpy.float32], numpy.typing.NDArray[numpy.float32]]: ...
def partial_fit(
    model: MasterModel,
    data: Collection,
    decay: typing.SupportsFloat | typing.SupportsIndex,
    passes: typing.SupportsInt | typing.SupportsIndex | None,
    max_vertices: typing.SupportsInt | typing.SupportsIndex | None,
    new_topics: collections.abc.Sequence[str],
    min_gain: typing.SupportsFloat | typing.SupportsIndex,
    past: ThetaTracker | None,
    progress: typing.Any,
) -> None: ...
def phi_view(state: ModelState) -> numpy.typing.NDArray[numpy.float32]: ...
def predict(
    model: MasterModel,
    data: Collection,
    modality: str,
    type: str,
    given: collections.abc.Sequence[tuple[str, collections.abc.Sequence[str]]],
    use_labels: bool,
    containers: collections.abc.Sequence[str] | None,
    progress: typing.Any,
) -> tuple[int, numpy.typing.NDArray[numpy.float32]]: ...
def predict_targets(
    regularizer: Regularizer,
    state: ModelState,
    theta: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
) -> numpy.typing.NDArray[numpy.float64]: ...
def predict_top(
    model: MasterModel,
    data: Collection,
    count: typing.SupportsInt | typing.SupportsIndex,
    modality: str,
    type: str,
    given: collections.abc.Sequence[tuple[str, collections.abc.Sequence[str]]],
    use_labels: bool,
    containers: collections.abc.Sequence[str] | None,
    progress: typing.Any,
) -> tuple[int, int, numpy.typing.NDArray[numpy.uint32], numpy.typing.NDArray[numpy.float32]]: ...
def read_text(
    text: typing.Any,
    vocabulary: typing.Any,
    build: BuildOptions,
    folder: os.PathLike | str | bytes | None,
    overwrite: bool,
    num_threads: typing.SupportsInt | typing.SupportsIndex,
    progress: typing.Any,
) -> Collection: ...
def recommend(
    arg0: MasterModel,
    arg1: Collection,
    arg2: str,
    arg3: str,
    arg4: RecommendOptions,
    arg5: typing.Any,
) -> Recommendations: ...
def run_job(
    shard: Collection,
    model: MasterModel | None,
    job: typing.Annotated[numpy.typing.ArrayLike, numpy.uint8],
    num_threads: typing.SupportsInt | typing.SupportsIndex,
    should_stop: typing.Any,
) -> numpy.typing.NDArray[numpy.uint8]: ...
def sample_containers(
    data: Collection, num_topics: typing.SupportsInt | typing.SupportsIndex, progress: typing.Any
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
    containers: typing.Annotated[numpy.typing.ArrayLike, numpy.bool] | None,
    vertices: typing.Annotated[numpy.typing.ArrayLike, numpy.bool] | None,
    kept: Target,
    held_out: Target,
    progress: typing.Any,
) -> tuple[Collection, Collection]: ...
def summarize(data: Collection) -> tuple: ...
def surprise(
    model: MasterModel,
    data: Collection,
    in_training: bool | None,
    past: ThetaTracker | None,
    progress: typing.Any,
) -> Surprises: ...
def survey_containers(
    model: MasterModel,
    data: Collection,
    block: typing.SupportsInt | typing.SupportsIndex,
    time_block: typing.SupportsInt | typing.SupportsIndex | None,
) -> dict: ...
def target_weights(regularizer: Regularizer, state: ModelState) -> list[float]: ...
def topic_names(state: ModelState) -> list[str]: ...
def topic_trends(
    state: ModelState,
    block: typing.SupportsInt | typing.SupportsIndex,
    counts: typing.Annotated[numpy.typing.ArrayLike, numpy.float32] | None,
    most_points: typing.SupportsInt | typing.SupportsIndex | None,
) -> dict: ...
def topics_of_vertices(
    state: ModelState,
    rows: collections.abc.Sequence[typing.SupportsInt | typing.SupportsIndex],
    count: typing.SupportsInt | typing.SupportsIndex,
) -> list[list[tuple[int, float]]]: ...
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
def vertex_shares(state: ModelState) -> numpy.typing.NDArray[numpy.float32]: ...
def with_bigartm_names(data: Collection) -> Collection: ...
def with_native_names(data: Collection) -> Collection: ...
def word_vocabulary(names: Strings) -> Vocabulary: ...
def write_vowpal_wabbit(
    data: Collection, path: os.PathLike | str | bytes, compress: typing.Any, progress: typing.Any
) -> None: ...

DEFAULT_BLEND: float = 0.5
DEFAULT_COHESION: float = 1.0
DEFAULT_MAX_CONTAINERS: int = 1000000
DEFAULT_MODALITY: str = "word"
DEFAULT_PURITY: float = 0.3
DEFAULT_TYPE: str = "default"
MAX_PHRASE_WORDS: int = 10
MAX_TOPICS: int = 65000
MOST_MAPPED_TOPICS: int = 2000
RELEVANCE_STEPS: int = 20
