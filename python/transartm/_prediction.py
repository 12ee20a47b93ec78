"""The methods of `MasterModel` that predict, and that show what regularizers have learnt."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from transartm import _core, _frames, _ids
from transartm._arguments import core_of, require_count
from transartm._given import given_texts
from transartm._progress import ProgressBar
from transartm._settings import Settings
from transartm.regularizers import Regression, Regularizer, Translations

if TYPE_CHECKING:
    import pandas as pd

    from transartm.collection import Collection


class Prediction(Settings):
    """A part of `MasterModel`."""

    def predict(
        self,
        data: Collection,
        modality: str | None = None,
        transaction_type: str | None = None,
        *,
        given: Mapping[str, Any] | pd.DataFrame | None = None,
        use_labels: bool = False,
    ) -> pd.DataFrame:
        """The probability of each vertex of a modality, such as each label, in each container.

        Returns containers x vertices with rows that sum to 1; ``.idxmax(axis=1)`` classifies.

        Parameters
        ----------
        modality, transaction_type
            The block of Phi to predict.
        given
            The rest of the transaction, as modality to one vertex, or to one for each container
            in their order. Or a DataFrame of queries, which become the rows of the result: the
            data's container column (or "container"), and a column for each given vertex, named
            for its modality. A missing value is summed out. A row is all zeros where the model
            holds the given vertices impossible.
        use_labels
            Let the modality's own one-vertex transactions in `data` inform theta. By default they
            are ignored, so that labels in test data cannot leak, unless the model has no other
            modality.
        """
        import pandas as pd

        model = self._core.copy()
        index, query = _query(model, data, modality, transaction_type, given, use_labels)
        with ProgressBar("predict") as progress:
            block, values = _core.predict(model, core_of(data), *query, progress)
        columns = _frames.vertices(model.state, block)
        return pd.DataFrame(values, index=index, columns=columns, copy=False)

    def predict_top(
        self,
        data: Collection,
        n: int = 10,
        modality: str | None = None,
        transaction_type: str | None = None,
        *,
        given: Mapping[str, Any] | pd.DataFrame | None = None,
        use_labels: bool = False,
    ) -> pd.DataFrame:
        """The `n` likeliest vertices in each row of `predict`, without the memory for all of it.

        The index is the container, and the columns are rank, vertex, name and probability. A vertex
        of probability 0 has no row. With a DataFrame of queries, a first column "query" holds the
        position of each in it.
        """
        import numpy as np
        import pandas as pd

        require_count("n", n)
        model = self._core.copy()
        index, query = _query(model, data, modality, transaction_type, given, use_labels)
        with ProgressBar("predict") as progress:
            block, width, best, values = _core.predict_top(
                model, core_of(data), n, *query, progress
            )
        kept, state = np.flatnonzero(values), model.state
        rows, ranks = np.divmod(kept, width)
        vertices, names = _frames.chosen_vertices(state, block, best[kept])
        columns = {
            **({"query": rows} if isinstance(given, pd.DataFrame) else {}),
            "rank": ranks + 1,
            "vertex": vertices,
            "name": names,
            "probability": values[kept],
        }
        return pd.DataFrame(columns, index=index.take(rows))

    def predict_target(self, data: Collection, name: str | None = None) -> pd.Series[float]:
        """Each container's target, by the weights that a `Regression` has learnt.

        The known targets play no part, even for training containers. `name` chooses among several
        regressions.
        """
        import pandas as pd

        model, regression = self._core.copy(), self._regularizer(Regression, name)
        with ProgressBar("predict_target") as progress:
            _, theta = model.transform(core_of(data), progress)
        targets = _core.predict_targets(regression, model.state, theta)
        return pd.Series(targets, index=data.container_ids, name=name or "target")

    def target_weights(self, name: str | None = None) -> pd.Series[float]:
        """For each topic, the target that a `Regression` expects of a container of it alone."""
        import pandas as pd

        weights = _core.target_weights(self._regularizer(Regression, name), self._core.state)
        return pd.Series(weights, index=list(self.topic_names), name=name or "target")

    def translation_probabilities(
        self, modality: str, transaction_type: str | None = None, name: str | None = None
    ) -> pd.DataFrame:
        """p(translation | word, topic) as `Translations` learns it, for the words of `modality`.

        Returns (word, translation) x topics. `name` chooses among several such regularizers.
        """
        import pandas as pd

        state = self._core.state
        *pairs, values = _core.translation_probabilities(
            self._regularizer(Translations, name),
            state,
            state.only_block(modality, transaction_type or ""),
        )
        index = pd.MultiIndex.from_arrays(pairs, names=["word", "translation"])
        return _frames.by_topic(values, index, self.topic_names).sort_index()

    def _regularizer(self, wanted: type[Regularizer], name: str | None) -> _core.Regularizer:
        of_kind = [each for each in self._core.options.regularizers if each.kind == wanted.kind]
        found = [each for each in of_kind if name in (None, each.name)]
        if len(found) == 1:
            return found[0]
        if not of_kind:
            raise ValueError(f"the model has no {wanted.__name__} among its regularizers")
        raise ValueError(f"name must choose one of {[each.name for each in of_kind]}, not {name!r}")


def _query(
    model: _core.MasterModel,
    data: Collection,
    modality: str | None,
    transaction_type: str | None,
    given: Mapping[str, Any] | pd.DataFrame | None,
    use_labels: bool,
) -> tuple[pd.Index, tuple[str, str, list[tuple[str, list[str]]], bool, list[str] | None]]:
    """The container of each query, and the arguments that the library takes."""
    import pandas as pd

    metadata, containers = core_of(data).metadata, None
    if isinstance(given, pd.DataFrame):
        key = metadata.container_name if metadata.container_name in given else "container"
        if key not in given:
            wanted = metadata.container_name or key
            raise ValueError(f"given needs the column {wanted!r}, but has {list(given.columns)}")
        containers = _ids.to_text(given[key])
        index = _ids.container_index(containers, metadata)
        given = {str(name): column.array for name, column in given.items() if name != key}
    else:
        index = data.container_ids
    rest = given_texts(given, model.state.metadata, metadata.container_name, lambda: index)
    return index, (modality or "", transaction_type or "", rest, use_labels, containers)
