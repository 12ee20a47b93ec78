"""The methods of an `ARTM` that apply it and read it."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, Any

from transartm._progress import ProgressBar
from transartm.artm._model_settings import ModelSettings
from transartm.artm._support import ArgumentError, Names, one_of
from transartm.artm._tables import PhiTable, ThetaTable
from transartm.artm.batches_utils import BatchVectorizer, weighted_corpus

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd


class ModelResults(ModelSettings):
    @property
    def phi_(self) -> pd.DataFrame:
        return self.get_phi()

    def get_phi(
        self, topic_names: Names = None, class_ids: Names = None, model_name: str | None = None
    ) -> pd.DataFrame:
        """Tokens x topics, indexed by (class_id, token). `model_name` "nwt" gives the counters."""
        return self._phi(topic_names, class_ids, model_name).frame()

    def get_phi_dense(
        self, topic_names: Names = None, class_ids: Names = None, model_name: str | None = None
    ) -> tuple[npt.NDArray[Any], list[tuple[str, str]], list[str]]:
        """`get_phi` as an array, its rows and its columns."""
        table = self._phi(topic_names, class_ids, model_name)
        return table.values, table.rows(), table.topics

    def get_phi_sparse(
        self,
        topic_names: Names = None,
        class_ids: Names = None,
        model_name: str | None = None,
        eps: float | None = None,
    ) -> tuple[Any, list[tuple[str, str]], list[str]]:
        """`get_phi` from `eps` up as a CSR matrix, rows of (token, class_id), and columns."""
        return self._phi(topic_names, class_ids, model_name).sparse(eps)

    def get_theta(self, topic_names: Names = None) -> pd.DataFrame:
        """Topics x documents, each batch from the last pass over it. It needs `cache_theta`."""
        return self._theta(topic_names).frame(self.theta_columns_naming)

    def get_theta_sparse(
        self, topic_names: Names = None, eps: float | None = None
    ) -> tuple[Any, list[str], list[Any]]:
        """`get_theta` from `eps` up as a CSR matrix, its rows and its columns."""
        return self._theta(topic_names).sparse(self.theta_columns_naming, eps)

    def remove_theta(self) -> None:
        """Empty the cache of Theta."""
        self._master.clear_theta_cache()

    def get_score(self, score_name: str) -> Any:
        """A score of Phi as it is now, or of the documents of the latest fit or transform."""
        return self._master.get_score(score_name)

    def transform(
        self,
        batch_vectorizer: BatchVectorizer | None = None,
        theta_matrix_type: str | None = "dense_theta",
        predict_class_id: str | None = None,
    ) -> pd.DataFrame | None:
        """Topics x documents, in input order.

        "dense_ptdw" has a column for each transaction instead. "cache" puts Theta in place of
        what `get_theta` had, and None only takes the scores. `predict_class_id` gives that class's
        tokens x documents, from a Theta that has not seen them.
        """
        if theta_matrix_type in ("sparse_theta", "sparse_ptdw"):
            raise NotImplementedError(
                f"{theta_matrix_type} is not a DataFrame: see transform_sparse"
            )
        one_of("theta_matrix_type", theta_matrix_type, ("dense_theta", "dense_ptdw", "cache", None))
        table = self._transform(batch_vectorizer, theta_matrix_type, predict_class_id)
        return None if table is None else table.frame(self.theta_columns_naming)

    def transform_sparse(
        self, batch_vectorizer: BatchVectorizer, eps: float | None = None
    ) -> tuple[Any, list[str], list[Any]]:
        """`transform` from `eps` up as a CSR matrix, its rows and its columns."""
        table = self._transform(batch_vectorizer, "dense_theta", None)
        assert table is not None
        return table.sparse(self.theta_columns_naming, eps)

    def _transform(
        self, batches: BatchVectorizer | None, kind: str | None, class_id: str | None
    ) -> ThetaTable | None:
        data, settings = weighted_corpus(batches)[0], self._options.build()
        if kind == "cache":
            self.remove_theta()
        with self._engine.open() as core, self._progress("transform") as progress:
            table = core.process(
                data, settings, "", kind == "dense_theta", kind == "cache", progress
            )
            if class_id is not None:
                table = core.predict(data, settings, class_id)
            elif kind == "dense_ptdw":
                table = core.transaction_topics(data, settings)
        return None if table is None else ThetaTable(*table)

    def _phi(self, topic_names: Names, class_ids: Names, model_name: str | None) -> PhiTable:
        return PhiTable.of(
            self._engine.matrix(model_name or self.model_pwt), topic_names, class_ids
        )

    def _theta(self, topic_names: Names) -> ThetaTable:
        if not (self.cache_theta or self.theta_name):
            raise ArgumentError(
                "get_theta needs cache_theta=True; transform infers Theta without it"
            )
        self._engine.matrix(self.model_pwt)
        table = self._engine.theta()
        if not table.ids:
            table = ThetaTable([], [], self.topic_names, table.values.reshape(0, self.num_topics))
        return table.only(topic_names)

    def _progress(self, task: str) -> contextlib.AbstractContextManager[ProgressBar | None]:
        return ProgressBar(task) if self.show_progress_bars else contextlib.nullcontext()
