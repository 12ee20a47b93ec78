"""Hierarchies against BigARTM's numbers, a numerical gradient and a planted tree."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import transartm as ta
from reference import bigartm_cases as cases
from reference.hypergraph import random_hypergraph, to_collection
from transartm.regularizers import ParentTopics


@pytest.fixture(scope="module")
def data():
    """Two branches of two twigs of two leaves. The word "101 7" belongs to the node 101."""
    rng = np.random.default_rng(0)
    leaves = [f"{leaf:03b}" for leaf in rng.integers(8, size=600)]
    depths = rng.choice([1, 2, 3], (600, 40), p=[0.45, 0.3, 0.25])
    texts = [
        [f"{leaf[:depth]} {rng.integers(10)}" for depth in row]
        for leaf, row in zip(leaves, depths, strict=True)
    ]
    return ta.Collection.from_texts(texts)


@pytest.fixture(scope="module")
def fitted(data):
    return ta.Hierarchy([2, 4, 8]).fit(data)


@pytest.mark.parametrize("name", ["hierarchy", "hierarchy_sparsing"])
def test_matches_bigartm(name):
    case, data = cases.load_case(name), cases.collection("train")
    config = case["config"]
    parent_config = config | {"topic_names": config["parent"]["topic_names"]}
    parent = cases.starting_model(
        {"config": parent_config, "initial_phi": case["parent_initial_phi"]}
    ).fit_offline(data, config["parent"]["passes"])
    link = ParentTopics(
        parent=parent,
        tau=config["parent"]["weight"],
        passes=config["num_document_passes"],
        sparsing=sum(each["tau"] for each in config["regularizers"]),
        bigartm=True,
    )
    model = cases.starting_model(case, [link]).fit_offline(data, 3)
    assert_allclose(model.transform(data), case["theta"], atol=5e-5)
    assert_allclose(cases.stacked(model.fit_offline(data, 1).get_phi), case["phi"], atol=1e-5)
    assert_allclose(link.get_psi(model).T, case["psi"], atol=5e-5)


def test_the_term_is_the_gradient_of_r(data):
    parent = ta.MasterModel(2).fit_offline(data, 3)
    model = ta.MasterModel(3, seed=1).fit_offline(data, 2)
    link = ParentTopics(parent=parent, tau=0.7)
    phi, psi = model.get_phi().to_numpy(float), link.get_psi(model).to_numpy(float)
    weights = parent.get_counts().to_numpy(float)
    term = np.zeros_like(phi)
    for cell in np.ndindex(phi.shape):
        moved = phi.copy()
        moved[cell] *= 1 + 1e-6
        term[cell] = 0.7 * (weights * np.log((moved @ psi) / (phi @ psi))).sum() / 1e-6
    model.regularizers = [link]
    total = model.fit_offline(data, 1).get_counts() + term
    assert_allclose(model.get_phi(), total / total.sum(), atol=1e-6)


def test_subtopics_sit_under_their_planted_parents(fitted):
    def by_node(topic):
        phi = fitted.levels[topic.level].get_phi()[topic.name]
        return phi.groupby(phi.index.str.split().str[0]).sum()

    tree = fitted.tree()
    branches = [{name[0] for node in top.walk() for name in node.vertices} for top in tree.children]
    assert sorted(map(sorted, branches)) == [["0"], ["1"]]
    for parent in tree.walk():
        for child in parent.children:
            assert by_node(parent)[by_node(child).idxmax()] > 0.04
    lines = str(fitted.tree(n=2)).splitlines()
    assert len(lines) == 14
    assert lines[2].startswith("        level2_")


def test_sparsing_cuts_links_but_leaves_every_topic_one(data, fitted):
    def links(sparsing):
        return ta.Hierarchy(fitted.levels, sparsing=sparsing).links()

    assert len(links(0)) > len(links(0.5)) >= len(links(100))
    assert links(100)["topic"].nunique() == 12
    assert links(100)["parent"].nunique() == 6
    assert_allclose(links(0.5).groupby("topic")["share"].sum(), 1, rtol=1e-5)
    assert_allclose(fitted.get_psi(1).sum(), 1, rtol=1e-5)


def test_theta_has_the_containers_alone(data, fitted):
    theta = fitted.transform(data)
    assert theta.shape == (600, 14)
    assert theta[1].equals(fitted.levels[1].transform(data))
    assert 1 < fitted.levels[2].perplexity(data) < fitted.levels[0].perplexity(data)


def test_one_file_and_pickle_keep_everything(data, fitted, tmp_path):
    fitted.save(tmp_path / "tree")
    assert [path.name for path in tmp_path.iterdir()] == ["tree"]
    copies = [ta.Hierarchy.load(tmp_path / "tree"), pickle.loads(pickle.dumps(fitted))]
    original = ta.Hierarchy(fitted.levels)
    original.levels[2].fit_offline(data, 1)
    for copy in copies:
        assert copy.links().equals(fitted.links())
        copy.levels[2].regularizers = copy.levels[2].regularizers
        assert copy.levels[2].fit_offline(data, 1).get_phi().equals(original.levels[2].get_phi())
    with pytest.raises(ta.FormatError, match="not a transartm model"):
        ta.MasterModel.load(tmp_path / "tree")
    (tmp_path / "tree").write_bytes((tmp_path / "tree").read_bytes()[:-99])
    with pytest.raises(ta.FormatError):
        ta.Hierarchy.load(tmp_path / "tree")


def test_a_level_can_be_added_and_fitted_in_any_way(data, fitted):
    deeper = ta.Hierarchy([*fitted.levels[:2], 6]).fit(data, first_level=2)
    assert deeper.get_psi(1).equals(fitted.get_psi(1))
    level = deeper.link(2).fit_online(data)
    assert [each.kind for each in level.regularizers] == ["parent_topics"]
    assert deeper.levels[2].get_phi().equals(level.get_phi())


@pytest.mark.parametrize("shared_phi", [False, True])
def test_it_works_on_transactions_and_any_number_of_threads(shared_phi):
    data = to_collection(random_hypergraph(0, 60))
    one, other = (
        ta.Hierarchy([2, 5], shared_phi=shared_phi, num_threads=threads).fit(data)
        for threads in (1, 3)
    )
    assert one.links().equals(other.links())
    assert len(list(one.tree(modality="tag").walk())) == 7


def test_bad_settings_are_named(fitted):
    stranger = ta.MasterModel(2).set_phi(pd.DataFrame([[1, 1]], ["tea"]))
    with pytest.raises(ValueError, match="shares no vertex"):
        ParentTopics(parent=stranger, strength=1).get_psi(fitted.levels[0])
    with pytest.raises(ValueError, match="two levels"):
        ta.Hierarchy([5])
    with pytest.raises(ValueError, match="sparsing"):
        ta.Hierarchy([2, 5], sparsing=-1)
    with pytest.raises(ValueError, match="from 1 to 2, not 0"):
        fitted.get_psi(0)
    with pytest.raises(ta.NotFittedError):
        ta.Hierarchy([2, 5]).tree()


def test_levels_from_fine_to_coarse_are_refused():
    with pytest.raises(ValueError, match="coarse to fine"):
        ta.Hierarchy([12, 4])


def test_it_loads_and_reads_new_texts_like_any_model(fitted, tmp_path):
    fitted.save(tmp_path / "h")
    loaded = ta.load(tmp_path / "h")
    new = ta.Collection.from_texts([["101 7"]], like=loaded)
    assert loaded.transform(new).equals(fitted.transform(new))


def test_a_tree_of_transactions_shows_the_main_block():
    rows = pd.DataFrame({"household": range(40), "product": list("ab") * 20, "store": "north"})
    data = ta.Collection.from_table(rows, "household", ["product", "store"])
    shown = {
        vertex for node in ta.Hierarchy([1, 2]).fit(data).tree().walk() for vertex in node.vertices
    }
    assert shown == {"a", "b"}


def test_tuning_scores_the_mean_of_the_levels(data, fitted):
    train, held = data.split()
    space = {"levels": [[2, 3], [2, 8]], "strength": [0.1], "seed": [3]}
    found = ta.tune(fitted, train, space, validation=held)
    assert found.settings["levels"] == [2, 8]
    expected = ta.Hierarchy([2, 8], strength=0.1, seed=3).fit(train)
    assert found.model.transform(held).equals(expected.transform(held))
    scores = [level.perplexity(held, held_out=True) for level in expected.levels]
    assert found.score == pytest.approx(np.mean(scores))
    with pytest.raises(ValueError, match="vary levels"):
        ta.tune(fitted, data, {"num_topics": [2]})
    with pytest.raises(TypeError, match="a size for every level"):
        ta.tune(fitted, data, {"levels": [2, 8]})
