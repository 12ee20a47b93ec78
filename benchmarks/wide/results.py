"""Reading a model's results, showing them, and saving and loading it."""

import pickle

import gensim
import numpy as np
import pyLDAvis
import tomotopy

import transartm as ta
from wide import peers
from wide.cases import artm_case, call_case, case, command_case, cpp_case
from wide.inputs import Input
from wide.meter import Work
from wide.shapes import BULKY, PLAIN

LARGE_PHI = ("texts", "vocabulary", "types", "T=5000")

for feature, call in {
    "get_phi": lambda given, model: model.get_phi(**given.block),
    "top_vertices": lambda given, model: model.top_vertices(**given.block),
    "summary": lambda given, model: model.summary(**given.block),
    "topic_scores": lambda given, model: model.topic_scores(**given.block),
    "match_topics": lambda given, model: model.match_topics(model, **given.block),
    "similar_vertices": lambda given, model: model.similar_vertices("w1", **given.block),
    "notebook view": lambda _, model: model._repr_html_(),
    "save": lambda _, model: model.save("model"),
    "pickle": lambda _, model: pickle.loads(pickle.dumps(model)),
}.items():
    call_case(feature, LARGE_PHI, call, Input.model)
call_case("load", LARGE_PHI, lambda _, path: ta.load(path), Input.model_file)
call_case(
    "set_phi",
    LARGE_PHI,
    lambda given, model, phi: model.set_phi(phi, **given.block),
    Input.model,
    lambda given: given.model().get_phi(**given.block),
)
for feature in ("get_phi", "save", "load"):
    cpp_case(feature, ("vocabulary", "T=5000"), Input.batches, Input.model_file)
    artm_case(feature, ["texts"], peers.bigartm_batches)
command_case("top_vertices", LARGE_PHI, lambda given: ["topics", given.model_file()])

call_case(
    "top_vertices", ["texts"], lambda _, m: m.show_topics(-1), peers.gensim_model, tool="gensim"
)
for tool, make, load in (
    ("gensim", peers.gensim_model, gensim.models.LdaModel.load),
    ("tomotopy", lambda given: peers.tomotopy_model(given, 1), tomotopy.LDAModel.load),
):
    call_case("save", ["texts"], lambda _, model: model.save("model"), make, tool=tool)
    call_case(
        "load",
        ["texts"],
        lambda *_, load=load: load("model"),
        lambda given, make=make: make(given).save("model"),
        tool=tool,
    )

call_case(
    "report",
    (*PLAIN, *BULKY, "T=3"),  # it refuses 5,000 topics
    lambda _, model, data: model.report("topics.html", data),
    Input.model,
    Input.data,
)
command_case(
    "report", ["purchases"], lambda g: ["report", g.model_file(), g.batches(), "-o", "topics.html"]
)
call_case(
    "trends", ["purchases"], lambda _, m, data: m.trends(data, "week"), Input.model, Input.data
)
call_case("pyLDAvis", ["texts"], lambda _, m, data: m.to_pyldavis(data), Input.model, Input.data)


@case("pyLDAvis", ["texts"], "pyLDAvis")
def prepare_by_hand(given: Input) -> Work:
    model, counts = given.model(), given.counts()
    phi, theta = model.get_phi().astype(float), model.transform(given.data()).astype(float)
    lengths, frequencies = np.ravel(counts.sum(1)), np.ravel(counts.sum(0))
    return lambda: pyLDAvis.prepare(
        phi.T.values, theta.values, lengths, phi.index, frequencies, n_jobs=1
    )
