"""The search over settings, its objectives, and what it refuses."""

import functools
import types

import numpy as np
import pandas as pd
import pytest

import transartm as ta
from transartm.regularizers import Decorrelate, SelectTopics, SmoothSparsePhi

SIMULATED = ta.simulate(
    12_000, num_topics=6, num_background_topics=0, num_containers=150, types=[[0], [1]],
    num_vertices=200, sparsity=0.8,
)  # fmt: skip
DATA = SIMULATED.transactions


def plain_em(model, data):
    model.fit_offline(data, 15)


def search(space, function, **options):
    """Tunes a function of the settings, without a model."""
    return ta.tune(types.SimpleNamespace, DATA, space, function, fit=lambda *_: None, **options)


def test_the_grid_is_the_published_one():
    space = {"x": ta.Range(-1, 1), "y": ta.Range(0, 4)}
    result = search(space, lambda at: (at.x - 0.55) ** 2 + (at.y - 1.1) ** 2, maximize=False)
    first, second = result.trials[:25], result.trials[25:49]
    assert sorted(set(first["x"])) == [-1, -0.5, 0, 0.5, 1]
    np.testing.assert_allclose(sorted(set(second["x"])), 0.5 + np.linspace(-1, 1, 5) / 7)
    np.testing.assert_allclose(sorted(set(second["y"])), 1 + np.linspace(-2, 2, 5) / 7)
    assert len(result.trials) == 25 + 4 * 24
    assert result.score == result.trials["score"].min() < 1e-3
    assert vars(result.model) == result.settings


def test_ranges_keep_their_bounds_and_kinds():
    space = {"num_x": ta.Range(2, 32, log=True), "colour": ["red", None]}
    result = search(space, lambda at: at.num_x + (at.colour is None))
    assert result.trials["num_x"][:10:2].tolist() == [2, 4, 8, 16, 32]
    assert result.trials["num_x"].between(2, 32).all()
    assert not result.trials.duplicated(["num_x", "colour"]).any()
    assert result.settings == {"num_x": 32, "colour": None}


def test_optuna_is_seeded_and_quiet(capfd):
    pytest.importorskip("optuna")
    space = {"x": ta.Range(0.01, 100, log=True), "num_y": ta.Range(1, 3), "z": [(), (1,)]}

    def function(at):
        return np.nan if at.x > 20 else len(at.z) - abs(np.log(at.x))

    first, second = (search(space, function, method="optuna", num_trials=25) for _ in range(2))
    assert first.settings == second.settings
    assert first.score > 0
    assert set(first.trials["refused"]) == {"", "the objective is nan"}
    assert capfd.readouterr() == ("", "")


def test_held_out_perplexity_finds_the_number_of_topics():
    template = ta.MasterModel(3, seed=5)
    result = ta.tune(template, DATA, {"num_topics": [1, 6]})
    assert result.settings == {"num_topics": 6}
    train, validation = DATA.split()
    assert result.score == pytest.approx(
        ta.MasterModel(6, seed=5).fit(train).perplexity(validation, held_out=True)
    )
    assert result.model.transform(DATA).equals(ta.MasterModel(6, seed=5).fit(DATA).transform(DATA))
    assert repr(template) == "<MasterModel of 3 topics, not fitted>"


def test_settings_reach_weights_and_regularizers():
    regularizers = [SmoothSparsePhi(tau=1, name="smooth"), Decorrelate(strength=0.01)]
    template = ta.MasterModel(4, regularizers=regularizers, transaction_weights={"type_0": 2})
    space = {"smooth": [0.2], "decorrelate.gamma": [0.5], "transaction_weights.type_1": [3]}
    objective = ta.scores.Npmi(modalities="modality_0")
    model = ta.tune(template, DATA, space, objective, fit=plain_em).model
    assert dict(model.transaction_weights) == {"type_0": 2, "type_1": 3}
    smooth, decorrelate = model.regularizers
    assert (smooth.strength, smooth.tau, decorrelate.gamma) == (0.2, None, 0.5)


def test_dead_topics_never_win():
    template = ta.MasterModel(12, regularizers=[SelectTopics(strength=0)])
    space = {"select_topics": [0, 0.9]}
    result = ta.tune(template, DATA, space, ta.scores.PhiSparsity(), maximize=True, fit=plain_em)
    assert result.settings == {"select_topics": 0}
    assert "topics are dead" in result.trials["refused"][1]
    assert result.trials["score"][1] is pd.NA
    with pytest.raises(ta.FitError, match="all 1 trials were refused.*dead"):
        ta.tune(template, DATA, {"select_topics": [0.9]}, fit=plain_em)


def test_perplexity_is_not_lowered_by_leaving_a_type_out():
    space = {"transaction_weights.type_1": [0, 1]}
    trials = ta.tune(ta.MasterModel(6), DATA, space, fit=plain_em).trials
    assert trials["refused"].str.contains("weighs 0").tolist() == [True, False]
    objective = ta.scores.Perplexity(transaction_types="type_0")
    assert ta.tune(ta.MasterModel(6), DATA, space, objective).trials["score"].notna().all()


def test_a_ranking_metric_is_that_of_evaluate():
    train, validation = DATA.split(0.2, by="transactions")
    space, options = {"num_topics": [1, 6]}, {"target": "modality_0"}
    result = ta.tune(ta.MasterModel(), train, space, "ndcg@10", validation=validation, **options)
    assert result.settings == {"num_topics": 6}
    measured = ta.evaluate(result.model, train, validation, **options)
    assert result.score == pytest.approx(measured.loc[("model", 10), "ndcg"])


def test_repeats_are_held_out_where_they_are_to_be_predicted():
    """Each household buys one product, week after week."""
    rows = pd.DataFrame([(h, h % 4, week) for h in range(40) for week in range(10)])
    data = ta.Collection.from_table(
        rows.set_axis(["home", "item", "week"], axis=1), "home", ["item", "week"]
    )
    options = {"target": "item", "exclude_seen": False, "refit": False}
    assert ta.tune(ta.MasterModel(), data, {"num_topics": [4]}, "recall@1", **options).score > 0.9


def test_a_recommender_can_be_tuned():
    make = functools.partial(ta.Recommender, "modality_0", num_starts=1, power=0.8)
    result = ta.tune(make, DATA, {"num_topics": [2, 6]}, "recall@5", target="modality_0")
    assert result.model.settings["num_topics"] == result.settings["num_topics"]
    assert result.trials["score"].between(0.05, 1).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"space": {"num_topic": [2]}}, "nearest names: 'num_topics'"),
        ({"space": {"decorrelate.strenght": [2]}}, "nearest names: 'strength'"),
        ({"space": {"transaction_weights.type_7": [2]}}, "unknown transaction type"),
        ({"space": {"seed": []}}, "no values"),
        ({"space": dict.fromkeys("abcdefgh", ta.Range(0, 1))}, "optuna"),
        ({"objective": "ndcg"}, "ndcg@10"),
        ({"objective": ta.scores.PhiSparsity()}, "maximize must say"),
        ({"objective": len, "validation": DATA}, "validation is not passed"),
        ({"target": "modality_0"}, "need an objective"),
        ({"method": "random"}, "method must"),
        ({"points": 1}, "points must"),
    ],
)
def test_mistakes_are_named(options, message):
    model = ta.MasterModel(2, regularizers=[Decorrelate(strength=0.01)])
    with pytest.raises(ValueError, match=message):
        ta.tune(model, DATA, **{"space": {"seed": [0]}} | options)


def test_coherence_is_that_of_the_main_block():
    data = ta.Collection.from_texts(["green tea pot", "car oil can", "tea oil"] * 10, ngrams=2)
    found = ta.tune(ta.MasterModel(), data, {"num_topics": [2]}, "npmi", validation=data)
    assert found.score == pytest.approx(found.model.evaluate(data, [ta.scores.Npmi()])["npmi.word"])
