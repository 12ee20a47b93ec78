"""The recommender, beside implicit's ALS with its defaults, and ranking metrics."""

from pathlib import Path

import implicit
import numpy as np

import transartm as ta
from wide.cases import call_case, command_case, cpp_case
from wide.inference import first_containers
from wide.inputs import Input
from wide.shapes import AWKWARD

SHAPES = ("purchases", "types", "tiny-tenth", "long-tenth", "vocabulary-tenth")
QUERIES = 200


def fit(given: Input, data: ta.Collection, **settings: float) -> ta.Recommender:
    return ta.Recommender(
        "item", transaction_type="type0", num_threads=given.threads, **settings
    ).fit(data)


def fit_one_start(given: Input, data: ta.Collection) -> ta.Recommender:
    return fit(given, data, num_starts=1, power=0.7)


def recommender_file(given: Input) -> Path:
    make = fit if given.name == "purchases" else fit_one_start
    return given.file("items.recommender", lambda path: make(given, given.data()).save(path))


def recommender(given: Input) -> ta.Recommender:
    return ta.Recommender.load(recommender_file(given))


def queries(given: Input) -> np.ndarray:
    return np.arange(min(given.shape.containers, QUERIES))


def fit_als(given: Input, counts: object) -> object:
    model = implicit.als.AlternatingLeastSquares(num_threads=given.threads, random_state=0)
    model.fit(counts, show_progress=False)
    return model


cpp_case("recommender fit", ["purchases"], Input.batches)
call_case("recommender fit", ["purchases"], fit, Input.data)
call_case("recommender fit, one start", SHAPES[1:], fit_one_start, Input.data)
call_case("recommender fit", ["purchases"], fit_als, Input.counts, tool="implicit")

cpp_case("recommend", ["purchases"], Input.batches, recommender_file)
call_case("recommend", SHAPES, lambda g, model: model.recommend(queries(g)), recommender)
call_case(
    "recommend",
    ["purchases"],
    lambda given, model, counts: model.recommend(queries(given), counts[queries(given)]),
    lambda given: fit_als(given, given.counts()),
    Input.counts,
    tool="implicit",
)
command_case(
    "recommend",
    ["purchases"],
    lambda g: [
        "recommend",
        recommender_file(g),
        "--ids",
        ",".join(map(str, queries(g))),
        "-o",
        "top.csv",
    ],
)
call_case("explain", ["purchases"], lambda g, m: m.recommend(queries(g), explain=True), recommender)
call_case("recommender save", SHAPES, lambda _, model: model.save("model"), recommender)
call_case("recommender load", SHAPES, lambda _, path: ta.load(path), recommender_file)
call_case(
    "recommender partial_fit",
    SHAPES,
    lambda _, model, data: model.partial_fit(data),
    recommender,
    first_containers,
)
call_case(
    "top-N of topics",
    ("purchases", *AWKWARD),
    lambda _, model, data: model.recommend(data, "item", "type0"),
    Input.model,
    first_containers,
)
call_case(
    "ranking metrics",
    ["purchases"],
    lambda _, model, parts: ta.evaluate(model, *parts, "item"),
    Input.model,
    lambda given: given.data().split(0.2, by="transactions"),
)
