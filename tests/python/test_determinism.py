"""One seed gives the same bits however the work is run."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import transartm as ta
from reference.hypergraph import random_hypergraph, to_collection
from transartm.regularizers import Decorrelate, SmoothSparsePhi, SmoothSparseTheta

FITS = {
    "fit": lambda model, data: model.fit(data, max_passes=26),
    "offline": lambda model, data: model.fit_offline(data, 2),
    "online": lambda model, data: model.fit_online(data),
    "asynchronous": lambda model, data: model.fit_online(data, asynchronous=True),
}


@pytest.fixture(scope="module")
def data():
    containers = (
        random_hypergraph(0, 900, vocabulary=1500)
        + [sum(random_hypergraph(1, 700, vocabulary=1500), []), []]  # one very long, one empty
        + random_hypergraph(2, 200, most_edges=300, vocabulary=1500)
    )
    return to_collection(containers, batch_edges=20_000)


def fitted(how, data, **settings):
    regularizers = [
        SmoothSparsePhi(strength=-0.02),
        Decorrelate(strength=0.02),
        SmoothSparseTheta(strength=0.01),
    ]
    model = FITS[how](ta.MasterModel(num_topics=50, regularizers=regularizers, **settings), data)
    theta = model.transform(data).to_numpy()
    model.num_threads = model.seed = None
    return hash((model._core.to_bytes(), theta.tobytes()))


@pytest.mark.filterwarnings("ignore:sparsing has emptied")
@pytest.mark.parametrize("how", FITS)
def test_any_number_of_threads_from_memory_or_disk(how, data, tmp_path):
    assert data.num_batches > 2
    expected = fitted(how, data, num_threads=1)
    for threads in (2, 7):
        assert fitted(how, data, num_threads=threads) == expected
    data.save(tmp_path / "batches")
    assert fitted(how, ta.Collection.read(tmp_path / "batches"), num_threads=3) == expected
    assert fitted(how, data, seed=1) != expected


def test_a_container_has_the_same_theta_alone_or_in_a_batch():
    counts = np.random.default_rng(0).poisson(0.5, (6, 30_000)) * (np.arange(6) % 3 > 0)[:, None]
    counts[4, 300:] = 0
    model = ta.MasterModel(num_topics=20).fit_offline(ta.Collection.from_counts(counts), 1)
    together = model.transform(ta.Collection.from_counts(counts)).to_numpy()
    for d in (1, 4):
        alone = model.transform(ta.Collection.from_counts(counts[d : d + 1]))
        assert_array_equal(alone.to_numpy()[0], together[d])
