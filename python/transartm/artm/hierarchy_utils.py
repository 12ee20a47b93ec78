"""BigARTM's hierarchies: levels, each of which explains the topics of the one above."""

from __future__ import annotations

import copy
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._files import StrPath
from transartm.artm import _pickles
from transartm.artm._support import Names, version
from transartm.artm.artm_model import ARTM
from transartm.artm.batches_utils import BatchVectorizer
from transartm.artm.dictionary import Dictionary
from transartm.artm.regularizers import Regularizer
from transartm.artm.scores import Score

if TYPE_CHECKING:
    import pandas as pd

_DEFAULT_SEED = 321
_LEVEL_SEEDS = 10_000
_SHARED = (
    "num_processors",
    "class_ids",
    "num_document_passes",
    "reuse_theta",
    "cache_theta",
    "theta_columns_naming",
)
_FILES = {"p_wt": "level{}_pwt.model", "n_wt": "level{}_nwt.model"}


class Level(ARTM):
    """A level below the first. It keeps the counters that its parent had when it was added."""

    _snapshot: _core.BigArtmMatrix | None = None

    @property
    def parent_level_weight(self) -> float:
        return self.parent_model_weight

    @parent_level_weight.setter
    def parent_level_weight(self, weight: float) -> None:
        self.parent_model_weight = weight

    def get_psi(self) -> pd.DataFrame | None:
        """p(topic | parent topic), as topics x parent topics."""
        return self.get_parent_psi()

    def _parent_counts(self) -> _core.BigArtmMatrix | None:
        return self._snapshot


class hARTM:
    """The arguments are those of `ARTM`, for every level. `tmp_files_path` is not needed."""

    def __init__(
        self,
        num_processors: int | None = None,
        class_ids: Mapping[str, float] | None = None,
        scores: Sequence[Score] | None = None,
        regularizers: Sequence[Regularizer] | None = None,
        num_document_passes: int = 10,
        reuse_theta: bool = False,
        dictionary: Dictionary | str | None = None,
        cache_theta: bool = False,
        theta_columns_naming: str = "id",
        seed: int = -1,
        tmp_files_path: str = "",
    ) -> None:
        self._levels: list[ARTM] = []
        self.num_processors = num_processors
        self.class_ids = class_ids
        self.scores = scores
        self.regularizers = regularizers
        self.num_document_passes = num_document_passes
        self.reuse_theta = reuse_theta
        self.dictionary = dictionary
        self.cache_theta = cache_theta
        self.theta_columns_naming = theta_columns_naming
        self.seed = seed if seed > 0 else _DEFAULT_SEED
        self.tmp_files_path = tmp_files_path
        self.library_version = version()

    def __setattr__(self, name: str, value: Any) -> None:
        for level in self._levels if name in _SHARED else ():
            setattr(level, name, value)
        super().__setattr__(name, value)

    def __len__(self) -> int:
        return len(self._levels)

    def __iter__(self) -> Iterator[ARTM]:
        return iter(self._levels)

    def __getitem__(self, index: int) -> ARTM:
        return self._levels[index]

    def __enter__(self) -> hARTM:
        return self

    def __exit__(self, *_: object) -> None:
        self.dispose()

    @property
    def num_levels(self) -> int:
        return len(self._levels)

    def add_level(
        self,
        num_topics: int | None = None,
        topic_names: Names = None,
        parent_level_weight: float = 1,
    ) -> ARTM:
        """Add a level below the last, which should be fitted by now, and return it."""
        level = self._make_level(self._levels, num_topics, topic_names, parent_level_weight)
        if self.dictionary is not None:
            level.initialize(self.dictionary)
        self._levels.append(level)
        return level

    def get_level(self, level_idx: int) -> ARTM:
        """The first is 0."""
        return self._levels[level_idx]

    def del_level(self, level_idx: int) -> None:
        """Remove this level and those below it."""
        del self._levels[range(len(self._levels))[level_idx] :]

    def fit_offline(
        self, batch_vectorizer: BatchVectorizer, num_collection_passes: int = 1
    ) -> None:
        """Fit each level in turn."""
        for level in self._levels:
            level.fit_offline(batch_vectorizer, num_collection_passes)

    def transform(self, batch_vectorizer: BatchVectorizer) -> pd.DataFrame:
        """The topics of all levels x documents."""
        return self._stacked(lambda level: level.transform(batch_vectorizer))

    def get_theta(self, topic_names: Names = None) -> pd.DataFrame:
        """The topics of all levels x documents, from the cache."""
        return self._stacked(lambda level: level.get_theta(topic_names))

    def get_phi(self, class_ids: Names = None, model_name: str | None = None) -> pd.DataFrame:
        """Tokens x the topics of all levels."""
        import pandas as pd

        frames = [
            level.get_phi(None, class_ids, model_name).add_prefix(f"level{i}_")
            for i, level in enumerate(self._levels)
        ]
        return pd.concat(frames, axis=1)

    def save(self, path: StrPath) -> None:
        """Write the matrices and weights of the levels into a folder."""
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        for i, level in enumerate(self._levels):
            for matrix, file in _FILES.items():
                level.save(folder / file.format(i), matrix)
        info = {
            "num_level_topics": [level.num_topics for level in self._levels],
            "parent_level_weight": [float(level.parent_model_weight) for level in self._levels[1:]],
        }
        (folder / "info.dump").write_bytes(pickle.dumps(info, protocol=2))

    def load(self, path: StrPath) -> None:
        """Replace the levels with those of a folder from `save`. Its pickle is not executed."""
        file = Path(path, "info.dump")
        info = _pickles.read_plain(file)
        try:
            weights = [1, *map(float, info["parent_level_weight"])]
            sizes = list(zip(info["num_level_topics"], weights, strict=True))
        except (LookupError, TypeError, ValueError):
            raise _core.FormatError(f"'{file}' does not list the levels in plain numbers") from None
        levels: list[ARTM] = []
        for i, (_, weight) in enumerate(sizes):
            levels.append(self._make_level(levels, 1, None, weight))
            for matrix, name in _FILES.items():
                levels[i].load(Path(path, name.format(i)), matrix)
        self._levels = levels

    def clone(self) -> hARTM:
        """An independent copy."""
        twin = copy.copy(self)
        twin._levels = [level.clone() for level in self._levels]
        return twin

    def dispose(self) -> None:
        """Free and remove the levels."""
        while self._levels:
            self._levels.pop().dispose()

    def _make_level(
        self, above: list[ARTM], num_topics: int | None, topic_names: Names, weight: float
    ) -> ARTM:
        import numpy as np

        level = (Level if above else ARTM)(
            num_topics,
            topic_names,
            scores=list(map(copy.copy, self.scores or ())),
            regularizers=list(map(copy.copy, self.regularizers or ())),
            seed=np.random.RandomState(self.seed).randint(_LEVEL_SEEDS, size=len(above) + 1)[-1],
            parent_model_weight=weight,
            **{name: getattr(self, name) for name in _SHARED},
        )
        if isinstance(level, Level):
            level._snapshot = above[-1]._engine.matrix(above[-1].model_nwt)
        return level

    def _stacked(self, theta_of: Callable[[ARTM], Any]) -> pd.DataFrame:
        import pandas as pd

        frames = [theta_of(level) for level in self._levels]
        for i, frame in enumerate(frames):
            frame.index = [f"level{i or '_0'}_{topic}" for topic in frame.index]
        result: pd.DataFrame = pd.concat(frames)
        return result
