"""The engine against numbers recorded from BigARTM."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from reference import bigartm_cases as cases
from transartm import regularizers as reg

COVERED = """
biterms combined_schedule decorrelator decorrelator_pairs decorrelator_subset improve_coherence
label_regularization label_regularization_no_dictionary modality_left_out modality_weights net_plsa
net_plsa_directed offline_batch_weights offline_keep_nwt offline_long offline_one_step offline_plain
online_async online_default online_explicit online_regularized online_two_epochs phi_dictionary
phi_polynomial phi_smooth phi_sparse phi_subsets relative_mixed relative_sparse_gamma000
relative_sparse_gamma050 relative_sparse_gamma100 smooth_time theta_per_document theta_polynomial
theta_smooth theta_sparse theta_subset_alpha_iter topic_selection transform_ptdw
transform_unknown_tokens transform_unseen tx_one_step tx_online tx_phi_regularized tx_plain
tx_singletons tx_type_left_out tx_type_weights
"""
NAMES = [name for _, name in cases.CORPUS["tokens"]]
VALUES = dict(zip(NAMES, cases.CORPUS["dictionary"]["value"], strict=True))
COOCCURRENCES = [(NAMES[u], NAMES[v], n) for u, v, n in cases.CORPUS["cooc"]]


def regularizer(config, topics):
    common = {"tau": config["tau"]}
    if "gamma" in config:
        common = {"strength": config["tau"], "gamma": config["gamma"]}
    common["topics"] = config.get("topic_names", ())
    common["modalities"] = config.get("class_id") or config.get("class_ids", ())
    values, power = config.get("dictionary") and VALUES, config.get("kl_power", 0)
    match config["type"]:
        case "DecorrelatorPhi" if "topic_pairs" in config:
            return reg.DecorrelatePairs(**common, pairs=config["topic_pairs"], bigartm_form=True)
        case "DecorrelatorPhi":
            return reg.Decorrelate(**common)
        case "SmoothSparsePhi":
            return reg.SmoothSparsePhi(**common, vertex_weights=values, power=power)
        case "SmoothSparseTheta" if "doc_titles" in config:
            seeds = pd.DataFrame(config["doc_topic_coef"], config["doc_titles"], topics).to_dict()
            return reg.SeedContainers(**common, seeds=seeds, in_transform=True)
        case "SmoothSparseTheta":
            weights = config.get("alpha_iter", ())
            return reg.SmoothSparseTheta(
                **common, inner_pass_weights=weights, power=power, bigartm_form=True
            )
        case "TopicSelectionTheta":
            return reg.SelectTopics(**common)
        case "LabelRegularizationPhi":
            return reg.BalanceLabels(**common, vertex_weights=values)
        case "BitermsPhi":
            return reg.Biterms(**common, pairs=COOCCURRENCES, directed=True)
        case "ImproveCoherencePhi":
            return reg.ImproveCoherence(**common, pairs=COOCCURRENCES, directed=True)
        case "SmoothTimeInTopicsPhi":
            return reg.SmoothTime(**common, bigartm_form=True)
        case "NetPlsaPhi":
            names = config["vertex_names"]
            return reg.SmoothGraph(
                **common,
                form="bigartm",
                pairs=[(names[u], names[v], weight) for u, v, weight in config["edges"]],
                sizes=dict(zip(names, config["vertex_weights"], strict=True)),
                directed=not config["symmetric_edge_weights"],
            )
    raise ValueError(config["type"])


def run_step(model, data, step, batch_weights):
    """Returns the Theta of the last pass, if the step is offline."""
    if step["op"] == "set_tau":
        changed = list(model.regularizers)
        changed[step["index"]] = dataclasses.replace(changed[step["index"]], tau=step["tau"])
        model.regularizers = changed
    elif step["op"] == "fit_offline":
        options = {"decay": not step.get("reset_nwt", True), "batch_weights": batch_weights}
        theta = model.fit_offline(data, step["passes"] - 1, **options).transform(data)
        model.fit_offline(data, 1, **options)
        return theta
    elif "update_after" in step:
        lists = step["update_after"], step["decay_weight"], step["apply_weight"]
        model.fit_online(data, updates=list(zip(*lists, strict=True)))
    else:
        model.fit_online(data, **{name: value for name, value in step.items() if name != "op"})
    return None


@pytest.mark.filterwarnings("ignore:sparsing has emptied", "ignore:.*topics are dead")
@pytest.mark.parametrize("name", COVERED.split())
def test_matches_bigartm(name):
    case = cases.load_case(name)
    config = case["config"]
    regularizers = [regularizer(each, config["topic_names"]) for each in config["regularizers"]]
    model = cases.starting_model(case, regularizers)
    data = cases.collection(config["dataset"])
    for step in config["steps"]:
        theta = run_step(model, data, step, config["batch_weights"])

    assert_allclose(cases.stacked(model.get_phi), case["phi"], atol=1e-5)
    assert_allclose(cases.stacked(model.get_counts), case["nwt"], atol=1e-5 * np.max(case["nwt"]))
    if theta is not None:
        assert_allclose(theta, case["theta"], atol=5e-5)
    for dataset, expected in case["transform"].items():
        assert_allclose(model.transform(cases.collection(dataset)), expected["theta"], atol=5e-5)

    # BigARTM weighs perplexity by modality and by a transaction's length, and has its own floor.
    recorded = [s for s, spec in config["scores"].items() if spec == {"type": "Perplexity"}]
    plain = not (cases.has_transactions(config["dataset"]) or config["class_ids"])
    if plain and recorded and model.history["perplexity.zero_share"].max() == 0:
        values = [entry["value"] for entry in case["scores"][recorded[0]]]
        assert_allclose(model.history["perplexity"][: len(values)], values, rtol=1e-4)
