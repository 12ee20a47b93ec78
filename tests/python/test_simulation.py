"""The generator draws from the model that it reports."""

import numpy as np
import pandas as pd
import pytest

import transartm as ta

SMALL = dict(num_topics=6, num_background_topics=1, num_containers=40, num_vertices=30)


def counts(data):
    frame = data.to_frame()
    return frame.groupby(["container", frame["vertex"].astype(int)])["weight"].sum()


def test_the_true_model_has_the_published_shape():
    simulated = ta.simulate()
    theta, phi = simulated.theta, simulated.phi
    assert theta.shape == (5000, 50)
    assert simulated.classes.value_counts().tolist() == [1000] * 5
    assert len({kind for kind, _ in phi}) == 9
    assert len(set().union(*(block.index for block in phi.values()))) == 1000
    for matrix in [theta.T, *phi.values()]:
        np.testing.assert_allclose(matrix.sum(), 1, rtol=1e-4)
        assert (matrix == 0).to_numpy().mean() == pytest.approx(0.65, abs=0.02)
    by_class = theta.groupby(simulated.classes).mean()
    assert by_class.idxmax().tolist()[:47] == [t % 5 for t in range(47)]
    assert not phi["type_0", "modality_0"].equals(phi["type_3", "modality_0"])


def test_edges_follow_theta_and_phi():
    simulated = ta.simulate(400_000, types=[[0, 1]], **SMALL | {"num_containers": 5})
    first, second = simulated.phi.values()
    frame = simulated.transactions.to_frame()
    for container, theta in simulated.theta.iterrows():
        rows = frame[frame["container"] == container]
        drawn = np.zeros((15, 15))
        vertices = rows["vertex"].to_numpy(dtype=int)
        drawn[vertices[::2], vertices[1::2] - 15] = rows["weight"][::2]
        expected = (first * theta).to_numpy() @ second.to_numpy().T * drawn.sum()
        assert not drawn[expected == 0].any()
        assert (abs(drawn - expected) <= 5 * np.sqrt(expected) + 2).all()


def test_the_layouts_hold_the_same_edges():
    simulated = ta.simulate(5000, **SMALL)
    frame = simulated.transactions.to_frame()
    assert frame.drop_duplicates("transaction")["weight"].sum() == 5000
    assert simulated.multimodal.transaction_types == ["default"]
    assert (len(simulated.multimodal.modalities), simulated.plsa.modalities) == (3, ["word"])
    for layout in simulated.multimodal, simulated.plsa:
        pd.testing.assert_series_equal(counts(layout), counts(simulated.transactions))


def test_the_seed_alone_decides_the_model():
    simulated = ta.simulate(500, **SMALL)
    assert simulated.theta.equals(ta.simulate(900, **SMALL).theta)
    assert not simulated.theta.equals(ta.simulate(500, seed=1, **SMALL).theta)
    assert counts(simulated.plsa).equals(counts(ta.simulate(500, **SMALL).plsa))


def test_no_distribution_is_left_empty():
    assert ((ta.simulate(10, sparsity=1, **SMALL).theta == 1).sum(axis=1) == 1).all()


@pytest.mark.parametrize(
    "wrong",
    [
        {"num_edges": -1},
        {"num_classes": 48},
        {"num_background_topics": 50},
        {"num_vertices": 2},
        {"sparsity": float("nan")},
        {"types": [[0], [2]]},
        {"types": [[0], []]},
        {"types": [0, 1]},
    ],
)
def test_a_bad_option_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        ta.simulate(**wrong)


def test_more_edges_than_memory_are_refused_at_once():
    with pytest.raises(MemoryError):
        len(ta.simulate(10**12, **SMALL).transactions)
