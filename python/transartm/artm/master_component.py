"""The steps of EM, one by one, on named matrices."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from transartm import _core
from transartm._files import StrPath
from transartm.artm import _batch_files, _schema
from transartm.artm._engine import Engine, Options
from transartm.artm._parts import Parts
from transartm.artm._support import Names, as_list, as_weights, given, whole_number
from transartm.artm._tables import PhiTable, ThetaTable
from transartm.artm.dictionary import core_of
from transartm.artm.regularizers import Regularizer
from transartm.artm.scores import Score

if TYPE_CHECKING:
    import numpy.typing as npt

    Labelled = tuple[Any, npt.NDArray[Any]]

Numbers = Sequence[float] | None


class MasterComponent:
    """`model.master`, or one of its own. `library` is ignored."""

    def __init__(
        self,
        library: Any = None,
        topic_names: Names = None,
        class_ids: Mapping[str, float] | None = None,
        transaction_typenames: Mapping[str, float] | None = None,
        scores: Sequence[Score] | None = None,
        regularizers: Sequence[Regularizer] | None = None,
        num_processors: int | None = None,
        pwt_name: str | None = None,
        nwt_name: str | None = None,
        num_document_passes: int | None = None,
        reuse_theta: bool | None = None,
        cache_theta: bool = False,
    ) -> None:
        self._engine = Engine(
            Options(
                as_list(topic_names),
                as_weights("class_ids", class_ids),
                as_weights("transaction_typenames", transaction_typenames),
                num_processors,
                whole_number(
                    "num_document_passes",
                    10 if num_document_passes is None else num_document_passes,
                    1,
                ),
                bool(reuse_theta),
                cache_theta,
                pwt_name or "pwt",
                nwt_name or "nwt",
                regularizers=Parts(Regularizer, regularizers),
                scores=Parts(Score, scores),
            )
        )

    def initialize_model(
        self,
        model_name: str | None = None,
        topic_names: Names = None,
        dictionary_name: str | None = None,
        seed: int | None = None,
    ) -> None:
        """Make the random Phi of this seed, over the dictionary's tokens of the model's classes."""
        options = self._engine.options
        matrix = options.random_phi(
            core_of(dictionary_name), as_list(topic_names) or options.topic_names, seed
        )
        self._engine.put(model_name or options.model_pwt, matrix)

    def process_batches(
        self,
        pwt: str,
        nwt: str | None = None,
        num_document_passes: int | None = None,
        batches_folder: StrPath | None = None,
        batches: Sequence[StrPath] | None = None,
        regularizer_name: Names = None,
        regularizer_tau: Numbers = None,
        class_ids: Names = None,
        class_weights: Numbers = None,
        find_theta: bool = False,
        transaction_typenames: Names = None,
        transaction_weights: Numbers = None,
        reuse_theta: bool = False,
        find_ptdw: bool = False,
        predict_class_id: str | None = None,
    ) -> Labelled | None:
        """The E-step with the matrix `pwt`, whose counters become the matrix `nwt`.

        Only the named regularizers and the given weights act. With `find_theta`, `find_ptdw` or
        `predict_class_id` it returns labels and an array with a row for each document or token.
        """
        paths = _batch_files.list_batches(batches_folder) if batches_folder else []
        data = _batch_files.open_batches((path, None) for path in paths + as_list(batches))
        options = self._options(pwt, regularizer_name, regularizer_tau)
        options.num_document_passes = num_document_passes or options.num_document_passes
        options.class_ids = _weights(class_ids, class_weights)
        options.transaction_typenames = _weights(transaction_typenames, transaction_weights)
        options.reuse_theta = reuse_theta
        settings = options.build()
        with self._engine.open() as core:
            table = core.process(data, settings, nwt or "", find_theta, options.cache_theta, None)
            if predict_class_id is not None:
                table = core.predict(data, settings, predict_class_id)
            elif find_ptdw:
                table = core.transaction_topics(data, settings)
        return table and (ThetaTable(*table).info(), table[-1])

    def merge_model(
        self,
        models: Mapping[str, float],
        nwt: str,
        topic_names: Names = None,
        dictionary_name: str | None = None,
    ) -> None:
        """Make `nwt` the sum of the matrices {name: weight}, matching tokens and topics by name."""
        matrices = [self._engine.matrix(name) for name in given("models", models or None)]
        dictionary = core_of(dictionary_name) if dictionary_name else None
        topics = as_list(topic_names) or matrices[0].topic_names
        self._engine.put(
            nwt,
            _core.BigArtmMatrix.weighted_sum(matrices, list(models.values()), topics, dictionary),
        )

    def regularize_model(
        self,
        pwt: str,
        nwt: str,
        rwt: str,
        regularizer_name: Names,
        regularizer_tau: Numbers,
        regularizer_gamma: Sequence[float | None] | None = None,
    ) -> None:
        """Make `rwt` the sum of the named regularizers' terms."""
        options = replace(
            self._options(pwt, regularizer_name, regularizer_tau, regularizer_gamma), model_nwt=nwt
        )
        with self._engine.open() as core:
            core.put(rwt, core.regularize(options.build()))

    def normalize_model(self, pwt: str, nwt: str, rwt: str | None = None) -> None:
        """Make `pwt` the positive part of `nwt` + `rwt`, normalised by topic in each class."""
        terms = [self._engine.matrix(name) for name in (nwt, rwt) if name]
        total = _core.BigArtmMatrix.weighted_sum(
            terms, [1.0] * len(terms), terms[0].topic_names, None
        )
        self._engine.put(pwt, total.normalised())

    def attach_model(self, model: str) -> Labelled:
        """Labels and a tokens x topics array. What is written there acts from the next call on."""
        table = self._engine.attach(model)
        return table.info(model), table.values

    def get_phi_info(self, model: str) -> Any:
        """A `TopicModel` with the labels alone."""
        return self.get_phi_matrix(model)[0]

    def get_phi_matrix(
        self, model: str, topic_names: Names = None, class_ids: Names = None
    ) -> Labelled:
        """Labels and a tokens x topics array."""
        table = PhiTable.of(self._engine.matrix(model), topic_names, class_ids)
        return table.info(model), table.values

    def get_theta_info(self) -> Any:
        """A `ThetaMatrix` with the labels alone."""
        return self._engine.theta().info()

    def get_theta_matrix(self, topic_names: Names = None) -> Labelled:
        """Labels and a documents x topics array, from the cache."""
        table = self._engine.theta().only(topic_names)
        return table.info(), table.values

    def export_model(self, model: str, filename: StrPath) -> None:
        """Write one matrix in BigARTM's format."""
        self._engine.matrix(model).save(model, filename)

    def import_model(self, model: str, filename: StrPath) -> None:
        """Read one matrix in BigARTM's format."""
        self._engine.put(model, _core.BigArtmMatrix.load(filename))

    def get_dictionary(self, dictionary_name: str) -> Any:
        """A `DictionaryData` without co-occurrences."""
        return _schema.message_class("DictionaryData").FromString(
            core_of(dictionary_name).encode(dictionary_name)
        )

    def get_score(self, score_name: str) -> Any:
        """A score of Phi as it is now, or of the documents of the latest call."""
        score = self._engine.options.scores[score_name]
        return _schema.as_result(score.message_name(), self._engine.score(score))

    def get_score_array(self, score_name: str) -> list[Any]:
        """The score after each update."""
        message = self._engine.options.scores[score_name].message_name()
        return [_schema.as_result(message, each) for each in self._engine.history_of(score_name)]

    def export_score_tracker(self, filename: StrPath) -> None:
        """Write the history of the scores."""
        data = _schema.message_class("ScoreData")
        messages = [
            data(
                name=name,
                type=_schema.SCORE_TYPES.index(score.message_name().removesuffix("Score")),
                data=each.SerializeToString(),
            ).SerializeToString()
            for name, score in self._engine.options.scores.data.items()
            for each in self.get_score_array(name)
        ]
        _core.bigartm_write_messages(filename, messages)

    def import_score_tracker(self, filename: StrPath) -> None:
        """Append to the history of those scores that the model has."""
        scores = self._engine.options.scores
        for message in _core.bigartm_read_messages(filename):
            data = _schema.parsed("ScoreData", message, filename)
            if data.name in scores.data:
                value = _schema.parsed(scores[data.name].message_name(), data.data, filename)
                self._engine.history_of(data.name).append(_schema.from_message(value))

    def clear_theta_cache(self) -> None:
        """Forget Theta."""
        with self._engine.open() as core:
            core.clear_theta()
            core.drop(self._engine.options.theta_name or "")

    def clear_score_cache(self) -> None:
        """Forget the scores of the latest call's documents."""
        with self._engine.open() as core:
            core.clear_scores()

    def clear_score_array_cache(self) -> None:
        """Forget the history of the scores."""
        self._engine.history.clear()

    def get_info(self) -> SimpleNamespace:
        """The settings as `config`, and lists named `model`, `regularizer` and `score`."""
        options = self._engine.options
        return SimpleNamespace(
            config=SimpleNamespace(
                topic_name=list(options.topic_names),
                class_id=list(options.class_ids),
                class_weight=list(options.class_ids.values()),
                num_document_passes=options.num_document_passes,
            ),
            model=[
                SimpleNamespace(
                    name=name, num_topics=len(matrix.topic_names), num_tokens=len(matrix)
                )
                for name, matrix in self._engine.matrices().items()
            ],
            regularizer=[SimpleNamespace(name=name) for name in options.regularizers],
            score=[SimpleNamespace(name=name) for name in options.scores],
            num_processors=options.num_processors,
        )

    def _options(
        self, pwt: str, names: Names, taus: Numbers, gammas: Sequence[float | None] | None = None
    ) -> Options:
        """For a step with the matrix `pwt` and some of the regularizers."""
        options = self._engine.options
        chosen: list[Any] = [copy.copy(options.regularizers[name]) for name in as_list(names)]
        for each, tau, gamma in zip(
            chosen, as_list(taus), gammas or [None] * len(chosen), strict=True
        ):
            each.tau, each.gamma = tau, gamma
        topics = self._engine.matrix(pwt).topic_names
        return replace(
            options, model_pwt=pwt, topic_names=topics, regularizers=Parts(Regularizer, chosen)
        )


def _weights(names: Names, weights: Numbers) -> dict[str, float]:
    listed = as_list(names)
    return dict(zip(listed, as_list(weights) or [1.0] * len(listed), strict=True))
