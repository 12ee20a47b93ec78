"""What every regularizer promises: any data, any way of fitting, any threads, and a saved file."""

import dataclasses
import functools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import transartm as ta
from reference.hypergraph import random_hypergraph, to_collection
from transartm import regularizers as reg

pytestmark = pytest.mark.filterwarnings("ignore:.*topics are dead", "ignore:sparsing has emptied")

SHAPES = {
    "words": {"text": [["product"], ["store"]], "notes": [["product"], ["store"]]},
    "transactions": {
        "view": [["product", "store"]],
        "buy": [["product", "store"], ["product", "product", "store"]],
    },
}
NAMES = [f"v{i}" for i in range(12)]
PAIRS = [(NAMES[i], NAMES[(i * i + 1) % 12], i + 1) for i in range(12)]
SMALL = {"strength": 0.2}
ON_PRODUCTS = {"strength": 0.2, "modalities": "product"}
EXAMPLES = [
    reg.BalanceLabels(**ON_PRODUCTS, vertex_weights={"v1": 1, "v2": 3}),
    reg.Biterms(**SMALL, pairs=PAIRS),
    reg.Decorrelate(**SMALL),
    reg.DecorrelatePairs(**SMALL, pairs=[("topic_0", "topic_1"), ("topic_0", "late", 2)]),
    reg.ImproveCoherence(**SMALL, pairs=PAIRS, directed=True),
    reg.KeepLargest(strength=1, count=9, share=0.95),
    reg.KeepLargest(strength=0.5, count=3, by_vertex=True),
    reg.NestedVertices(**ON_PRODUCTS, parents={name: i % 3 for i, name in enumerate(NAMES)}),
    reg.Regression(**SMALL, targets={f"d{d}": d % 5 for d in range(0, 60, 2)}, ridge=0.5),
    reg.SeedContainers(**SMALL, seeds={"topic_0": ["d0", "d7"], "late": {"d3": 2}}),
    reg.SeedWords(**SMALL, seeds={"topic_0": ["v0", "v7"], "late": {"v3": 2}}),
    reg.SelectTopics(**SMALL),
    reg.SimilarPhi(**SMALL),
    reg.SmoothGeography(
        **ON_PRODUCTS,
        coordinates={v: (i * 7, i * i) for i, v in enumerate(NAMES)},
        num_neighbours=2,
    ),
    reg.SmoothGraph(**ON_PRODUCTS, pairs=PAIRS, form="squares"),
    reg.SmoothGraph(**ON_PRODUCTS, pairs=PAIRS, form="kl"),
    reg.SmoothSparsePhi(**SMALL, power=2, frequency_power=0.5, topics="late"),
    reg.SmoothSparseTheta(**SMALL, power=2),
    reg.SmoothTime(**ON_PRODUCTS, by_share=True),
    reg.SmoothTime(**ON_PRODUCTS, order=NAMES[::2] + NAMES[1::2]),
    reg.Translations(**SMALL, modalities=["product", "store"], pairs=PAIRS),
]
FITS = {
    "fit": lambda model, data: model.fit(data, max_passes=6),
    "offline": lambda model, data: model.fit_offline(data, 4),
    "online": lambda model, data: model.fit_online(data),
    "asynchronous": lambda model, data: model.fit_online(data, asynchronous=True),
    "partial": lambda model, data: model.partial_fit(data),
}
every_regularizer = pytest.mark.parametrize("regularizer", EXAMPLES, ids=lambda each: each.kind)


@functools.cache
def collection(shape="transactions", scale=1):
    containers = random_hypergraph(3, 60, SHAPES[shape])
    scaled = [[(kind, vertices, n * scale) for kind, vertices, n in edges] for edges in containers]
    return to_collection(scaled, batch_containers=15)


def model_with(*regularizers, **settings):
    groups = {"late": ["topic_16", "topic_17"]}
    return ta.MasterModel(18, regularizers=regularizers, topic_groups=groups, **settings)


def whole_phi(model):
    return np.concatenate([model.get_phi(modality, kind) for kind, modality in model.blocks])


@functools.cache
def plain_phi(fit, shape):
    return whole_phi(FITS[fit](model_with(), collection(shape)))


@every_regularizer
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("fit", FITS)
def test_it_acts_and_is_the_same_on_any_number_of_threads(regularizer, fit, shape):
    one, three = (
        whole_phi(FITS[fit](model_with(regularizer, num_threads=count), collection(shape)))
        for count in (1, 3)
    )
    assert_array_equal(one, three)
    assert np.isfinite(one).all()
    assert abs(one - plain_phi(fit, shape)).max() > 1e-4


@every_regularizer
def test_a_loaded_model_goes_on_as_the_saved_one(regularizer, tmp_path):
    data = collection()
    model = model_with(regularizer).fit_offline(data, 2)
    model.save(tmp_path / "model")
    loaded = ta.load(tmp_path / "model")
    assert loaded.regularizers[0]._build().spec() == regularizer._build().spec()
    assert_array_equal(loaded.transform(data), model.transform(data))
    assert_array_equal(
        whole_phi(loaded.fit_offline(data, 1)), whole_phi(model.fit_offline(data, 1))
    )


@every_regularizer
def test_strength_means_the_same_at_any_scale(regularizer):
    small, large = (
        whole_phi(model_with(regularizer).fit_offline(collection(scale=scale), 3))
        for scale in (1, 1024)
    )
    assert_allclose(small, large, atol=1e-5)


@every_regularizer
def test_a_schedule_holds_it_back_until_its_turn(regularizer):
    late = dataclasses.replace(regularizer, strength=[0, 0, 0, 0, regularizer.strength])
    model = model_with(late).fit_offline(collection(), 4)
    assert_array_equal(whole_phi(model), plain_phi("offline", "transactions"))
    unregularized = model_with().fit_offline(collection(), 5)
    assert (
        abs(whole_phi(model.fit_offline(collection(), 1)) - whole_phi(unregularized)).max() > 1e-4
    )


@every_regularizer
def test_dead_topics_and_unseen_vertices_give_no_nan(regularizer):
    data = collection()
    model = model_with(regularizer).fit_offline(data, 1)
    for kind, modality in model.blocks:
        phi = model.get_phi(modality, kind)
        phi["topic_1"] = phi.loc["v1"] = 0
        model.set_phi(phi, modality, kind)
    assert np.isfinite(whole_phi(model.fit_offline(data, 2))).all()
    assert np.isfinite(model.transform(data)).all(axis=None)
