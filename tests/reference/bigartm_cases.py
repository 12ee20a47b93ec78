"""Results recorded from BigARTM 0.10.1 on one synthetic corpus, in the folder bigartm/.

corpus.json has `tokens` (modality and name, in the order of Phi's rows), `batch_size` and
`datasets`, where token -1 is unknown to the model. Each case has a `config`, `initial_phi`, and the
resulting `phi`, `nwt`, `theta` (from the last pass), `scores` and `transform`. A case's `quirk`
names a defect of BigARTM that shows in it. BigARTM shares Phi between types, and on transactions
runs one inner pass more than it is asked to.
"""

import functools
import json
from pathlib import Path

import numpy as np
import pandas as pd

import transartm as ta
from reference.hypergraph import to_collection

FOLDER = Path(__file__).with_name("bigartm")
CORPUS = json.loads((FOLDER / "corpus.json").read_text())
MODALITIES = ["text", "tag"]


def load_case(name):
    return json.loads((FOLDER / "cases" / f"{name}.json").read_text())


def has_transactions(dataset):
    return "transactions" in CORPUS["datasets"][dataset][0]


@functools.cache
def collection(dataset):
    def vertex(token):
        return tuple(CORPUS["tokens"][token]) if token >= 0 else ("text", "unknown")

    def edges(document):
        if "transactions" in document:
            return [(k, [vertex(v) for v in vs], ns[0]) for k, vs, ns in document["transactions"]]
        pairs = zip(document["tokens"], document["weights"], strict=True)
        return [("default", [vertex(v)], n) for v, n in pairs]

    documents = CORPUS["datasets"][dataset]
    return to_collection(
        [edges(document) for document in documents],
        [document["title"] for document in documents],
        batch_containers=CORPUS["batch_size"],
        keep_order=True,
    )


def starting_model(case, regularizers=()):
    config = case["config"]
    data = collection(config["dataset"])

    def weights(given, names):
        return {name: given.get(name, 0) for name in names} if given else None

    model = ta.MasterModel(
        topic_names=config["topic_names"],
        shared_phi=True,
        regularizers=regularizers,
        num_document_passes=config["num_document_passes"] + has_transactions(config["dataset"]),
        modality_weights=weights(config["class_ids"], MODALITIES),
        transaction_weights=weights(config["transaction_typenames"], data.transaction_types),
    ).initialize(data)
    initial = pd.DataFrame(case["initial_phi"], index=pd.MultiIndex.from_tuples(CORPUS["tokens"]))
    for modality in MODALITIES:
        model.set_phi(initial.loc[modality], modality)
    return model


def stacked(get_block):
    """The blocks that `get_block(modality)` returns, in the recorded order of rows."""
    return np.concatenate([get_block(modality) for modality in MODALITIES])
