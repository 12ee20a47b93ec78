"""Jobs in BigARTM's API, for transartm.artm. As a script it runs one on BigARTM itself."""

import json
import sys
from typing import Any

from wide.meter import Work, measure

BATCH_SIZE = 3000  # documents, which is about the size of a native batch of the texts
PASSES = 2


def vectorize(artm: Any, path: str, folder: str) -> Any:
    return artm.BatchVectorizer(
        data_path=path, data_format="vowpal_wabbit", target_folder=folder, batch_size=BATCH_SIZE
    )


def add_regularizers(artm: Any, model: Any) -> None:
    model.regularizers.add(artm.SmoothSparsePhiRegularizer(tau=-0.01))
    model.regularizers.add(artm.SmoothSparseThetaRegularizer(tau=-0.01))
    model.regularizers.add(artm.DecorrelatorPhiRegularizer(tau=100))
    model.regularizers.add(artm.LabelRegularizationPhiRegularizer(tau=0.1))


def add_scores(artm: Any, model: Any) -> None:
    for kind in ("Perplexity", "SparsityTheta", "TopicMassPhi", "ItemsProcessed"):
        model.scores.add(getattr(artm, f"{kind}Score")(name=kind))
    for kind in ("SparsityPhi", "TopTokens", "TopicKernel", "BackgroundTokensRatio"):
        model.scores.add(getattr(artm, f"{kind}Score")(name=kind, class_id="item"))


def prepare(artm: Any, job: str, source: str, topics: int, threads: int) -> Work:
    """`source` is a Vowpal Wabbit file to read, or else a folder of BigARTM's batches."""
    if job == "import":
        return lambda: vectorize(artm, source, "batches")
    if job == "dictionary":
        return lambda: artm.Dictionary().gather(data_path=source)
    batches = artm.BatchVectorizer(data_path=source, data_format="batches")
    dictionary = artm.Dictionary()
    dictionary.gather(data_path=source)
    model = artm.ARTM(num_topics=topics, num_processors=threads)
    if job == "initialize":
        return lambda: model.initialize(dictionary)
    model.initialize(dictionary)
    if job not in ("get_phi", "save", "load"):  # the first use of batches decodes them
        artm.ARTM(num_topics=1, num_document_passes=1, dictionary=dictionary).transform(batches)
    if job == "regularizers":
        add_regularizers(artm, model)
    if job == "scores":
        add_scores(artm, model)
    if job in ("fit_offline", "regularizers", "scores"):
        return lambda: model.fit_offline(batches, num_collection_passes=PASSES)
    if job in ("save", "load"):
        model.fit_offline(batches, num_collection_passes=1)  # which makes the counters
    if job == "load":
        model.dump_artm_model("dump")
    return {
        "fit_online": lambda: model.fit_online(batches),
        "transform": lambda: model.transform(batches),
        "get_phi": model.get_phi,
        "save": lambda: model.dump_artm_model("dump"),
        "load": lambda: artm.load_artm_model("dump"),
    }[job]


if __name__ == "__main__":
    import artm

    print("\n", measure(prepare(artm, *json.loads(sys.argv[1]))))
