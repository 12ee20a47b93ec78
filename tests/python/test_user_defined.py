"""Regularizers and scores written in Python."""

import copy
import dataclasses
import gc
import pickle
import weakref

import numpy as np
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference.hypergraph import random_hypergraph, to_collection
from transartm import regularizers, scores

FITS = {
    "fit": lambda model, data: model.fit(data, max_passes=6),
    "offline": lambda model, data: model.fit_offline(data, 3),
    "online": lambda model, data: model.fit_online(data),
    "asynchronous": lambda model, data: model.fit_online(data, asynchronous=True),
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Distinct(regularizers.CustomPhi):
    factor: float = 1.0

    def term(self, model):
        others = model.phi[:, model.topic_mask].sum(axis=1, keepdims=True) - model.phi
        return -self.factor * model.phi * others


class Flat(regularizers.CustomTheta):
    def term(self, model, batch):
        return 1


class Largest(scores.CustomScore):
    def measure(self, model):
        return model.phi[model.rows("tag")].max()


class Calls(regularizers.CustomPhi):
    def __init__(self, call):
        super().__init__(tau=1)
        self.call = call

    def term(self, model):
        return self.call(model)


@pytest.fixture(scope="module")
def data():
    return to_collection(random_hypergraph(0, 40), batch_containers=10)


def custom_model():
    parts = [Distinct(strength=0.05, factor=2.5), Flat(tau=0.3)]
    return ta.MasterModel(3, regularizers=parts, scores=[Largest()])


@pytest.mark.parametrize("fit", ["offline", "online", "asynchronous"])
def test_they_give_the_results_of_the_built_in_ones(data, fit):
    scope = {"topics": ["topic_0", "topic_2"], "modalities": "product"}
    own = [Distinct(strength=0.1, **scope), Flat(tau=0.5)]
    ours = [
        regularizers.Decorrelate(strength=0.1, **scope),
        regularizers.SmoothSparseTheta(tau=0.5),
    ]
    one, other = (
        FITS[fit](ta.MasterModel(3, num_threads=3, regularizers=parts), data)
        for parts in (own, ours)
    )
    assert_allclose(one.get_phi("product", "buy"), other.get_phi("product", "buy"), atol=1e-5)
    assert one.regularizers[0] is own[0]


def test_a_term_of_theta_sees_the_batch_and_may_depend_on_theta():
    class Own(regularizers.CustomTheta):
        def term(self, model, batch):
            assert batch.container_ids.tolist() == [7, 9]
            assert batch.rows.tolist() == [0, 1, -1, 1]
            assert batch.weights.tolist() == [1, 3, 5, 2]
            assert batch.container_offsets.tolist() == [0, 3, 4]
            assert batch.edge_offsets.tolist() == [0, 1, 2, 3, 4]
            return [[2, 0], [0, 0]]

        def slope(self, model, batch):
            return [4, 0]

    data = ta.Collection.from_counts([[1, 3, 5], [0, 2, 0]], ids=[7, 9])
    model = ta.MasterModel(2, regularizers=[Own(tau=1)], num_document_passes=1)
    model.initialize(ta.Collection.from_counts([[1, 1]])).set_phi(np.eye(2))
    assert_allclose(model.transform(data), [[5 / 8, 3 / 8], [0.5, 0.5]])


@pytest.mark.parametrize("fit", FITS)
def test_scores_are_recorded(data, fit):
    class Peaks(scores.CustomThetaScore):
        def measure(self, model, theta):
            return {"": theta.max(axis=1).mean(), "containers": len(theta)}

    model = custom_model()
    model.scores = [Largest(), Peaks(name="peak")]
    last = FITS[fit](model, data).history.iloc[-1]
    assert last["Largest"] == model.get_phi("tag").max(axis=None)
    assert last["peak"] == pytest.approx(model.transform(data).max(axis=1).mean())
    assert last["peak.containers"] == 40
    assert model.evaluate(data)["peak"] == last["peak"]


@pytest.mark.parametrize("fit", FITS)
def test_views_are_read_only_and_never_change(data, fit):
    kept = []

    def keep(model):
        kept.extend((view, view.copy()) for view in (model.phi, model.counts))
        return 0

    FITS[fit](ta.MasterModel(3, regularizers=[Calls(keep)]), data)
    gc.collect()
    assert len(kept) >= 6
    for view, then in kept:
        assert not view.flags.writeable
        assert (view == then).all()


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_reaches_the_caller_and_leaves_a_whole_model(data, fit, error):
    def fail_later(model):
        if model.num_updates == 2:
            raise error("mine")
        return 0

    model = ta.MasterModel(3, num_threads=3, regularizers=[Calls(fail_later)])
    with pytest.raises(error, match="mine"):
        FITS[fit](model, data)
    assert_allclose(model.get_phi("tag").sum(), 1, rtol=1e-5)


@pytest.mark.parametrize(
    ("result", "message"),
    [(None, "not None"), (np.nan, "NaN"), (1e300, "infinite"), ([1, 2], r"shape \(\d+, 3\)")],
)
def test_a_bad_term_is_named(data, result, message):
    with pytest.raises((TypeError, ValueError), match=f"Calls.term .*{message}"):
        ta.MasterModel(3, regularizers=[Calls(lambda _: result)]).fit_offline(data)


@pytest.mark.parametrize(("result", "message"), [(None, "must return"), (np.inf, "not finite")])
def test_a_bad_score_is_named(data, result, message):
    class Bad(scores.CustomScore):
        def measure(self, model):
            return result

    with pytest.raises((TypeError, ValueError), match=f"Bad.*{message}"):
        ta.MasterModel(3, scores=[Bad()]).fit_offline(data)


def test_the_model_keeps_the_object_alive_and_lets_go_of_it():
    model = custom_model()
    part = weakref.ref(model.regularizers[0])
    gc.collect()
    assert part().factor == 2.5
    del model
    assert part() is None


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_copies_keep_them(data, clone):
    model = custom_model().fit_offline(data, 2)
    assert clone(model).fit_offline(data, 2).history.equals(model.fit_offline(data, 2).history)


def test_a_loaded_model_has_stand_ins_until_they_are_restored(data, tmp_path):
    model = custom_model().fit_offline(data, 2)
    model.save(tmp_path / "first")
    loaded = ta.load(tmp_path / "first")
    assert [(type(each), each.name) for each in loaded.regularizers] == [
        (ta.Missing, "Distinct"),
        (ta.Missing, "Flat"),
    ]
    with pytest.raises(RuntimeError, match=r"'Distinct'.*restore"):
        loaded.fit(data)
    with pytest.raises(RuntimeError, match="'Flat'"):
        loaded.transform(data)
    loaded.regularizers, loaded.scores = loaded.regularizers, loaded.scores
    loaded.save(tmp_path / "second")
    again = ta.load(tmp_path / "second")

    assert again.restore(Flat).transform(data).equals(model.transform(data))
    assert again.restore(Distinct, Largest()).regularizers == model.regularizers
    assert again.fit_offline(data, 2).history.equals(model.fit_offline(data, 2).history)
    with pytest.raises(ValueError, match="matches nothing"):
        again.restore(Flat)


def test_attributes_that_no_file_holds_need_the_object(tmp_path):
    part = Calls(np.ones(3))
    ta.MasterModel(3, regularizers=[part]).save(tmp_path / "model")
    loaded = ta.load(tmp_path / "model")
    with pytest.raises(ValueError, match="an object instead"):
        loaded.restore(Calls)
    assert loaded.restore(part).regularizers[0] is part


def test_a_kind_of_ours_does_not_turn_it_into_ours(tmp_path):
    class Own(Distinct):
        kind = "decorrelate"

    ta.MasterModel(3, regularizers=[Own(tau=1)]).save(tmp_path / "model")
    assert isinstance(ta.load(tmp_path / "model").regularizers[0], ta.Missing)
