"""The fits. Peers make as many passes as we do; docs/benchmarks.md compares the results."""

from typing import Any

import gensim
from sklearn.decomposition import LatentDirichletAllocation

import transartm as ta
import transartm.sklearn
from wide import peers
from wide.artm_jobs import BATCH_SIZE, PASSES
from wide.cases import SKLEARN, artm_case, call_case, case, command_case, cpp_case
from wide.inputs import FIT_PASSES, Input
from wide.meter import Work
from wide.shapes import AWKWARD, PLAIN

EVERY = (*PLAIN, *AWKWARD, "avx2")
INNER_PASSES = 10


def estimator(
    given: Input, kind: type = transartm.sklearn.LatentDirichletAllocation, **more: Any
) -> Any:
    return kind(
        given.shape.topics, n_jobs=given.threads, random_state=0, batch_size=BATCH_SIZE, **more
    )


def started(given: Input) -> ta.MasterModel:
    return given.new_model().initialize(given.data())


cpp_case("fit", PLAIN, Input.batches)
call_case("fit", EVERY, lambda g, data: g.new_model().fit(data, max_passes=FIT_PASSES), Input.data)
call_case(
    "fit",
    ["texts"],
    lambda g, x: estimator(g, max_iter=FIT_PASSES).fit(x),
    Input.counts,
    tool=SKLEARN,
)
command_case(
    "fit",
    PLAIN,
    lambda g: ["fit", g.batches(), "-k", g.shape.topics, "--max-passes", FIT_PASSES, "-o", "m"],
)
call_case(
    "fit to the end", ["purchases", "T=3"], lambda g, data: g.new_model().fit(data), Input.data
)

call_case(
    "initialize",
    ("texts", "vocabulary"),
    lambda g, data: g.new_model().initialize(data),
    Input.data,
)
artm_case("initialize", ["texts"], peers.bigartm_batches)

cpp_case("fit_offline", (*PLAIN, "T=3"), Input.batches)
call_case("fit_offline", EVERY, lambda _, m, data: m.fit_offline(data, PASSES), started, Input.data)
artm_case("fit_offline", (*PLAIN, "T=3"), peers.bigartm_batches)
call_case(
    "fit_offline",
    ["texts", "T=3"],
    lambda given, model: model.train(PASSES * INNER_PASSES, workers=given.threads),
    lambda given: peers.tomotopy_model(given, 0),
    tool="tomotopy",
)

cpp_case("fit_online", ["texts"], Input.batches)
call_case("fit_online", EVERY, lambda _, model, data: model.fit_online(data), started, Input.data)
artm_case("fit_online", ["texts"], peers.bigartm_batches)


@case("fit_online", ["texts"], "gensim")
def gensim_pass(given: Input) -> Work:
    corpus, dictionary = peers.gensim_corpus(given)
    return lambda: gensim.models.LdaModel(
        corpus, given.shape.topics, dictionary, iterations=INNER_PASSES, eval_every=None
    )


cpp_case("partial_fit", ["texts"], Input.batches, Input.model_file)
call_case(
    "partial_fit",
    (*PLAIN, *AWKWARD),
    lambda _, model, data: model.partial_fit(data),
    Input.model,
    Input.data,
)
for tool, kind in (
    (SKLEARN, transartm.sklearn.LatentDirichletAllocation),
    ("scikit-learn", LatentDirichletAllocation),
):
    call_case(
        "fit_online",
        ["texts"],
        lambda given, x, kind=kind: estimator(given, kind).partial_fit(x),
        Input.counts,
        tool=tool,
    )
    call_case(
        "transform",
        ["texts"],
        lambda _, model, x: model.transform(x),
        lambda given, kind=kind: estimator(given, kind, max_iter=1).fit(
            given.counts()[: peers.SAMPLE]
        ),
        Input.counts,
        tool=tool,
    )

call_case(
    "merge",
    ("texts", "vocabulary"),
    lambda _, model, other, start: model.merge(other, start),
    Input.model,
    lambda given: given.model().partial_fit(next(given.data().batches())),
    Input.model,
)
call_case(
    "hierarchy",
    ["purchases"],
    lambda given, data: ta.Hierarchy([3, 10], num_threads=given.threads).fit(data),
    Input.data,
)
call_case(
    "tune",
    ["texts"],
    lambda given, data: ta.tune(
        given.new_model(),
        data,
        {"num_topics": [10, 20]},
        fit=lambda model, part: model.fit_offline(part, PASSES),
    ),
    Input.data,
)
