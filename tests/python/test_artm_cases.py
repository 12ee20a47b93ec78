"""`transartm.artm` against the numbers recorded from BigARTM, driven as BigARTM was."""

import numpy as np
import pytest
from google.protobuf.json_format import MessageToDict
from numpy.testing import assert_allclose

from reference import bigartm_cases as cases
from transartm import artm

pytestmark = pytest.mark.filterwarnings("ignore:.*topics are dead")

FILES = cases.FOLDER / "files"
TOKENS = [tuple(token) for token in cases.CORPUS["tokens"]]
ALL = [cases.load_case(path.stem) for path in sorted((cases.FOLDER / "cases").glob("*.json"))]
PLAIN = [case["name"] for case in ALL if not case["quirk"]]
# Oddities that are kept as conventions.
KEPT = """decorrelator_pairs hierarchy_sparsing smooth_ptdw smooth_ptdw_product theta_polynomial
topic_segmentation"""
# Here only scores differ.
SAME_MODEL = ["scores_all", "transform_unknown_tokens", "tx_type_weights", "tx_uneven_weights"]


def vw_line(document):
    def fields(ids, weights):
        for i, weight in zip(ids, weights, strict=True):
            class_id, token = TOKENS[i] if i >= 0 else ("text", "unknown")
            yield f"|{class_id} {token}:{weight}"

    if "tokens" in document:
        return " ".join([document["title"], *fields(document["tokens"], document["weights"])])
    groups = (f"||{kind} {' '.join(fields(*rest))} ||" for kind, *rest in document["transactions"])
    return " ".join([document["title"], *groups])


@pytest.fixture(scope="module")
def datasets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("datasets")
    for name, documents in cases.CORPUS["datasets"].items():
        (folder / f"{name}.vw").write_text("\n".join(map(vw_line, documents)))
        artm.BatchVectorizer(
            data_path=folder / f"{name}.vw",
            data_format="vowpal_wabbit",
            target_folder=folder / name,
            batch_size=cases.CORPUS["batch_size"],
        )
    return lambda name: artm.BatchVectorizer(data_path=folder / name)


@pytest.fixture(scope="module")
def dictionary():
    result = artm.Dictionary()
    result.gather(FILES / "train_batches", FILES / "cooc.txt", FILES / "vocab.txt")
    return result


def part(name, spec, ending, dictionary):
    given = {key: value for key, value in spec.items() if key != "type"}
    if given.get("dictionary"):
        given["dictionary"] = dictionary
    if "kl_power" in given:
        given["kl_function_info"] = artm.KlFunctionInfo("pol", given.pop("kl_power"))
    for u, v, weight in given.pop("edges", []):
        given.setdefault("edge_weights", {}).setdefault(u, {})[v] = weight
    if "smooth_type" in given:
        given["config"] = artm.messages.SmoothPtdwConfig(
            type=given.pop("smooth_type"),
            window=given.pop("window"),
            threshold=given.pop("threshold"),
        )
    return getattr(artm, spec["type"] + ending)(name=name, **given)


def started(phi, dictionary, **settings):
    model = artm.ARTM(
        dictionary=dictionary, cache_theta=True, theta_columns_naming="title", **settings
    )
    for name in ("pwt", "nwt"):
        labels, values = model.master.attach_model(name)
        assert list(zip(labels.class_id, labels.token, strict=True)) == TOKENS
        values[:] = phi
    return model


def fitted(case, datasets, dictionary):
    config = case["config"]
    names = ("topic_names", "num_document_passes", "reuse_theta", "transaction_typenames")
    model = started(case["initial_phi"], dictionary, **{name: config[name] for name in names})
    model.class_ids = config["class_ids"]
    batches = datasets(config["dataset"])
    if above := config["parent"]:
        parent = started(
            case["parent_initial_phi"],
            dictionary,
            topic_names=above["topic_names"],
            num_document_passes=config["num_document_passes"],
        )
        parent.fit_offline(batches, above["passes"])
        model.set_parent_model(parent, above["weight"])
    for i, spec in enumerate(config["regularizers"]):
        model.regularizers.add(part(f"r{i}", spec, "Regularizer", dictionary))
    for name, spec in config["scores"].items():
        model.scores.add(part(name, spec, "Score", dictionary))
    batches.weights[:] = config["batch_weights"]
    for step in config["steps"]:
        if step["op"] == "fit_offline":
            model.fit_offline(batches, step["passes"], step.get("reset_nwt", True))
        elif step["op"] == "fit_online":
            model.fit_online(batches, **{key: value for key, value in step.items() if key != "op"})
        else:
            model.regularizers[f"r{step['index']}"].tau = step["tau"]
    return model


def assert_matches(ours, recorded, where):
    if hasattr(ours, "ListFields"):
        ours = MessageToDict(ours, preserving_proto_field_name=True)
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            assert_matches(ours[key], value, f"{where}.{key}")
    elif isinstance(recorded, list):
        assert len(ours) == len(recorded), where
        for i, pair in enumerate(zip(ours, recorded, strict=True)):
            assert_matches(*pair, f"{where}[{i}]")
    elif isinstance(recorded, str):
        assert ours == recorded, where
    else:
        assert float(ours) == pytest.approx(recorded, rel=1e-4, abs=1e-5), where


def test_there_are_46_plain_cases():
    assert len(PLAIN) == 46


@pytest.mark.parametrize("name", PLAIN + KEPT.split() + SAME_MODEL)
def test_matches_bigartm(name, datasets, dictionary):
    case = cases.load_case(name)
    model = fitted(case, datasets, dictionary)

    assert list(model.get_phi().index) == TOKENS
    assert_allclose(model.get_phi(), case["phi"], atol=1e-5)
    assert_allclose(model.get_phi(model_name="nwt"), case["nwt"], atol=1e-5 * np.max(case["nwt"]))
    if "theta" in case:
        assert_allclose(model.get_theta().T, case["theta"], atol=5e-5)
    if "psi" in case:
        assert_allclose(model.get_parent_psi().T, case["psi"], atol=5e-5)
    for score, recorded in case["scores"].items():
        if (name, score) not in (
            ("tx_type_weights", "perplexity"),
            ("tx_uneven_weights", "perplexity"),
            ("scores_all", "theta_snippet"),
        ):
            assert_matches(model.master.get_score_array(score), recorded, score)
    for dataset, recorded in case["transform"].items():
        assert_allclose(model.transform(datasets(dataset)).T, recorded["theta"], atol=5e-5)
        if name not in SAME_MODEL:
            assert_matches(model.get_score("perplexity"), recorded["perplexity"], dataset)
        if "ptdw" in recorded:
            ptdw = model.transform(datasets(dataset), "dense_ptdw")
            assert_allclose(ptdw.T, np.concatenate(recorded["ptdw"]), atol=5e-5)


def test_unknown_tokens_do_not_lower_the_perplexity(datasets, dictionary):
    model = fitted(cases.load_case("transform_unknown_tokens"), datasets, dictionary)
    values = []
    for name in ("unseen", "unseen_oov"):
        model.transform(datasets(name), None)
        values.append(model.get_score("perplexity").value)
    assert values[0] == pytest.approx(values[1])


def test_scaling_all_type_weights_leaves_the_perplexity(datasets, dictionary):
    def perplexity(weight):
        weights = dict.fromkeys(("single", "pair", "triple"), weight)
        model = artm.ARTM(
            3,
            dictionary=dictionary,
            transaction_typenames=weights,
            scores=[artm.PerplexityScore("p")],
        )
        model.fit_offline(datasets("tx_train"), 2)
        return model.score_tracker["p"].value

    assert_allclose(perplexity(10), perplexity(1), rtol=1e-5)


def test_specified_sparsity_keeps_the_largest_and_spares_other_classes(datasets, dictionary):
    model = fitted(cases.load_case("specified_sparse_topics"), datasets, dictionary)
    phi, counts = (model.get_phi(class_ids="text", model_name=name) for name in ("pwt", "nwt"))
    for topic in phi:
        kept = phi[topic] > 0
        assert 0 < kept.sum() <= 20
        assert counts[topic][kept].min() >= counts[topic][~kept].max()
    assert_allclose(model.get_phi(class_ids="tag").sum(), 1, rtol=1e-5)


def test_theta_regularizers_act_in_the_extra_pass_on_transactions(datasets, dictionary):
    def phi(dataset, passes):
        smoothing = [artm.SmoothSparseThetaRegularizer(tau=1)]
        model = artm.ARTM(
            3, dictionary=dictionary, regularizers=smoothing, num_document_passes=passes
        )
        model.fit_offline(datasets(dataset), 2)
        return model.phi_

    assert_allclose(phi("tx_singletons", 4), phi("train", 5), atol=1e-6)
