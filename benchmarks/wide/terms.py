"""Each regularizer and score in two passes of plain EM, beside the same passes with none."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import transartm as ta
from transartm import regularizers as r
from transartm import scores as s
from wide import peers
from wide.artm_jobs import PASSES
from wide.cases import artm_case, case
from wide.inputs import Input
from wide.meter import Work

LABELS, WEEKS, PLACES = 20, 100, 5000
WORDS = {"modalities": "item"}


class Smooth(r.CustomPhi):
    def term(self, model: ta.ModelView) -> np.ndarray:
        return model.phi


class SmoothTheta(r.CustomTheta):
    def term(self, model: ta.ModelView, batch: ta.BatchView) -> float:
        return 1.0


def annotated(given: Input) -> ta.Collection:
    """Ordered texts with a label, a week, a place, quoted words and words of two languages."""

    def write(path: Path) -> None:
        words = given.table()
        owners = pd.DataFrame({"owner": np.arange(given.shape.containers)})
        parts = {"item": words, "quote": words[::7]}
        for start, language in enumerate(("french", "german")):
            parts[language] = words[start::10].rename(columns={"item": language})
        for name, count in {"label": LABELS, "week": WEEKS, "place": PLACES}.items():
            parts[name] = owners.assign(**{name: owners["owner"] % count})
        table = pd.concat([part.assign(kind=name) for name, part in parts.items()])
        types = {name: [part.columns[1]] for name, part in parts.items()}
        ta.Collection.from_table(
            table, "owner", types, type_column="kind", keep_order=True, folder=path
        )

    return ta.Collection.read(given.file("annotated", write))


def pairs(given: Input) -> pd.DataFrame:
    """Ten pairs of words for each container."""
    words = given.table()["item"].to_numpy()
    both = pd.DataFrame({"first": words[::10], "second": words[1::10]})
    return both[both["first"] != both["second"]].drop_duplicates()


def by_owner(given: Input, count: int) -> pd.Series:
    return pd.Series(np.arange(given.shape.containers) % count)


def places(given: Input) -> pd.DataFrame:
    count = min(PLACES, given.shape.containers)
    return pd.DataFrame(np.random.default_rng(0).uniform(-60, 60, (count, 2)))


Make = Callable[[Input], Callable[[], object]]  # reads what the term needs; making it is timed


def given_table(kind: type, field: str, table: Callable[[Input], object], **more: object) -> Make:
    def make(given: Input) -> Callable[[], object]:
        value = table(given)
        return lambda: kind(strength=0.05, **{field: value}, **more)

    return make


def plain(kind: type, **settings: object) -> Make:
    return lambda _: lambda: kind(**settings)


REGULARIZERS = {
    "SmoothSparsePhi": plain(r.SmoothSparsePhi, strength=-0.1),
    "SmoothSparseTheta": plain(r.SmoothSparseTheta, strength=-0.1),
    "Decorrelate": plain(r.Decorrelate, strength=0.05),
    "DecorrelatePairs": plain(r.DecorrelatePairs, strength=0.05, pairs=[("topic_0", "topic_1")]),
    "KeepLargest": plain(r.KeepLargest, strength=0.5, count=100),
    "SelectTopics": plain(r.SelectTopics, strength=0.05),
    "SimilarPhi": plain(r.SimilarPhi, strength=0.05, **WORDS),
    "BalanceLabels": plain(r.BalanceLabels, strength=0.05, modalities="label"),
    "SmoothTime": plain(r.SmoothTime, strength=0.05, modalities="week"),
    "SmoothSequence": plain(r.SmoothSequence, strength=0.5),
    "Segmentation": plain(r.Segmentation, strength=0.5),
    "CustomPhi": plain(Smooth, tau=1),
    "CustomTheta": plain(SmoothTheta, tau=0.1),
    "Biterms": given_table(r.Biterms, "pairs", pairs, **WORDS),
    "ImproveCoherence": given_table(r.ImproveCoherence, "pairs", pairs, **WORDS),
    "SmoothGraph": given_table(r.SmoothGraph, "pairs", pairs, **WORDS),
    "Translations": given_table(
        r.Translations,
        "pairs",
        pairs,
        modalities=("french", "german"),
    ),
    "SmoothGeography": given_table(r.SmoothGeography, "coordinates", places, modalities="place"),
    "NestedVertices": given_table(
        r.NestedVertices, "parents", lambda g: pairs(g).drop_duplicates("first"), **WORDS
    ),
    "SeedWords": given_table(
        r.SeedWords, "seeds", lambda g: {"topic_0": g.documents()[0][:10]}, **WORDS
    ),
    "SeedContainers": given_table(
        r.SeedContainers, "seeds", lambda g: {"topic_0": list(range(0, g.shape.containers, 2))}
    ),
    "Regression": given_table(r.Regression, "targets", lambda given: by_owner(given, 5)),
    "ParentTopics": given_table(
        r.ParentTopics, "parent", lambda g: ta.MasterModel(10).fit_offline(annotated(g), 1)
    ),
}
SCORES = {
    **{kind.__name__: plain(kind) for kind in (s.PhiSparsity, s.ThetaSparsity, s.TopicMass)},
    **{
        kind.__name__: plain(kind, modalities="item", transaction_types="item")
        for kind in (s.Npmi, s.UMass, s.Diversity, s.TopicKernel, s.BackgroundShare)
    },
    "ClassPrecision": plain(s.ClassPrecision, modalities="label"),
}


def add(feature: str, setting: str, *makers: Make) -> None:
    @case(feature, ["texts"])
    def prepare(given: Input) -> Work:
        data, terms = annotated(given), [make(given) for make in makers]
        return lambda: given.new_model(**{setting: [term() for term in terms]}).fit_offline(
            data, PASSES
        )


add("no regularizer", "regularizers")
for name, make in REGULARIZERS.items():
    add(f"regularizer {name}", "regularizers", make)
for name, make in SCORES.items():
    add(f"score {name}", "scores", make)
artm_case("four regularizers", ["texts"], peers.bigartm_batches, "regularizers")
artm_case("eight scores", ["texts"], peers.bigartm_batches, "scores")
