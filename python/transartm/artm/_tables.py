"""Phi and Theta with their labels, in the shapes that BigARTM returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._extras import needs_extra
from transartm.artm._schema import as_result
from transartm.artm._support import DEFAULT_EPS, ArgumentError, Names, as_list

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd


def _positions(name: str, wanted: list[str], known: list[str]) -> list[int]:
    positions = {each: i for i, each in enumerate(known)}
    if unknown := [each for each in wanted if each not in positions]:
        raise ArgumentError(f"{name}: the model has no {unknown[0]!r}, only {known!s:.200}")
    return [positions[each] for each in wanted]


def _sparse(values: npt.NDArray[Any], eps: float | None) -> Any:
    with needs_extra("sparse", "a sparse matrix"):
        from scipy import sparse

    return sparse.csr_matrix(values * (abs(values) >= (DEFAULT_EPS if eps is None else eps)))


@dataclass
class PhiTable:
    classes: list[str]
    tokens: list[str]
    topics: list[str]
    values: npt.NDArray[Any]  # tokens x topics

    @classmethod
    def of(
        cls, matrix: _core.BigArtmMatrix, topic_names: Names = None, class_ids: Names = None
    ) -> PhiTable:
        table = cls(*matrix.labels(), matrix.topic_names, matrix.values())
        if wanted := as_list(class_ids):
            _positions("class_ids", wanted, list(dict.fromkeys(table.classes)))
            rows = [i for i, class_id in enumerate(table.classes) if class_id in wanted]
            table = cls(
                [table.classes[i] for i in rows],
                [table.tokens[i] for i in rows],
                table.topics,
                table.values[rows],
            )
        if topics := as_list(topic_names):
            table.values = table.values[:, _positions("topic_names", topics, table.topics)]
            table.topics = topics
        return table

    def rows(self) -> list[tuple[str, str]]:
        return list(zip(self.classes, self.tokens, strict=True))

    def frame(self) -> pd.DataFrame:
        import pandas as pd

        index = pd.Index(self.rows(), dtype=object, tupleize_cols=False)
        return pd.DataFrame(self.values, index, self.topics, copy=False)

    def sparse(self, eps: float | None) -> tuple[Any, list[tuple[str, str]], list[str]]:
        return (
            _sparse(self.values, eps),
            list(zip(self.tokens, self.classes, strict=True)),
            self.topics,
        )

    def info(self, name: str) -> Any:
        labels = {"token": self.tokens, "class_id": self.classes, "topic_name": self.topics}
        return as_result("TopicModel", {"name": name, "num_topics": len(self.topics), **labels})


@dataclass
class ThetaTable:
    ids: list[int]
    titles: list[str]
    topics: list[str]
    values: npt.NDArray[Any]  # documents x topics

    def only(self, topic_names: Names) -> ThetaTable:
        if not (topics := as_list(topic_names)):
            return self
        return ThetaTable(
            self.ids,
            self.titles,
            topics,
            self.values[:, _positions("topic_names", topics, self.topics)],
        )

    def labels(self, naming: str) -> list[Any]:
        return self.titles if naming == "title" else self.ids

    def frame(self, naming: str) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.values.T, self.topics, self.labels(naming), copy=False)

    def sparse(self, naming: str, eps: float | None) -> tuple[Any, list[str], list[Any]]:
        return _sparse(self.values.T, eps), self.topics, self.labels(naming)

    def info(self) -> Any:
        labels = {"item_id": self.ids, "item_title": self.titles, "topic_name": self.topics}
        return as_result("ThetaMatrix", {"num_topics": len(self.topics), **labels})
