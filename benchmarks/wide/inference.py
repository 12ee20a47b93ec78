"""What a fitted model says of data."""

import gensim

import transartm as ta
from wide import peers
from wide.cases import artm_case, call_case, case, command_case, cpp_case
from wide.inputs import Input
from wide.meter import Work
from wide.shapes import AWKWARD, PLAIN
from wide.terms import annotated

EVERY = (*PLAIN, *AWKWARD)
MODEL_AND_DATA = Input.model, Input.data
FILES = Input.batches, Input.model_file
QUERIES = 200


def first_containers(given: Input) -> ta.Collection:
    """A hundredth of the containers, for the calls that score every item in each."""

    def write(path: object) -> None:
        ids = range(max(1, min(given.shape.containers // 100, QUERIES)))
        given.data().filter(containers=ids, folder=path)

    return ta.Collection.read(given.file("first", write))


cpp_case("transform", (*PLAIN, "tiny"), *FILES)
call_case("transform", (*EVERY, "avx2"), lambda _, m, data: m.transform(data), *MODEL_AND_DATA)
artm_case("transform", ["texts"], peers.bigartm_batches)
command_case(
    "transform",
    ("texts", "tiny", "T=5000"),
    lambda given: ["transform", given.model_file(), given.batches(), "-o", "theta.csv"],
)
call_case(
    "transform",
    ["texts"],
    lambda _, model, pair: model.inference(pair[0]),
    peers.gensim_model,
    peers.gensim_corpus,
    tool="gensim",
)


@case("transform", ["texts"], "tomotopy")
def tomotopy_inference(given: Input) -> Work:
    model = peers.tomotopy_model(given, 1)
    documents = [model.make_doc(words) for words in given.documents()]
    return lambda: model.infer(documents, 10, workers=given.threads, together=True)


cpp_case("perplexity", ["texts"], *FILES)
call_case("perplexity", EVERY, lambda _, m, data: m.perplexity(data, True), *MODEL_AND_DATA)
command_case("perplexity", ["texts"], lambda g: ["evaluate", g.model_file(), g.batches()])

call_case(
    "coherence", EVERY, lambda g, m, data: m.coherence(data, "umass", **g.block), *MODEL_AND_DATA
)


@case("coherence", ["texts"], "gensim")
def gensim_coherence(given: Input) -> Work:
    model, (corpus, _) = peers.gensim_model(given), peers.gensim_corpus(given)
    return lambda: gensim.models.CoherenceModel(
        model, corpus=corpus, coherence="u_mass", topn=10
    ).get_coherence()


cpp_case("surprise", ["purchases"], *FILES)
call_case(
    "surprise",
    ("purchases", "types", "tiny-tenth", "long-tenth", "vocabulary-tenth"),
    lambda _, model, data: model.surprise(data),
    *MODEL_AND_DATA,
)
call_case(
    "predict_top",
    EVERY,
    lambda given, model, data: model.predict_top(data, **given.block),
    Input.model,
    first_containers,
)
call_case("predict", ["purchases"], lambda _, m, data: m.predict(data, "store"), *MODEL_AND_DATA)
command_case(
    "predict",
    ["purchases"],
    lambda g: ["predict", g.model_file(), g.batches(), "--modality=store", "-o", "stores.csv"],
)
call_case(
    "track",
    ("purchases", "tiny", "long"),
    lambda _, model, data: ta.ThetaTracker(model, max_containers=len(data)).update(data),
    *MODEL_AND_DATA,
)

call_case("index", EVERY, lambda _, model, data: model.index(data), *MODEL_AND_DATA)
call_case(
    "search",
    ("texts", "tiny"),
    lambda _, index: index.similar(list(range(QUERIES))),
    lambda given: given.model().index(given.data()),
)
call_case(
    "typical_containers",
    ("texts", "tiny", "T=5000"),
    lambda _, model, data: model.typical_containers(data),
    *MODEL_AND_DATA,
)
for feature in ("segment", "transaction_topics"):
    call_case(
        feature,
        ["texts"],
        lambda _, model, data, method=feature: getattr(model, method)(data),
        Input.model,
        annotated,
    )
