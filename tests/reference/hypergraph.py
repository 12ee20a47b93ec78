"""Hypergraphs as plain lists: a container is a list of (type, [(modality, name), ...], weight)."""

import tempfile
from pathlib import Path

import numpy as np

import transartm as ta


def to_collection(containers, ids=None, **options):
    """Goes through the Vowpal Wabbit reader, which can express any hypergraph."""
    lines = []
    for d, edges in enumerate(containers):
        parts = [f"d{d}" if ids is None else ids[d]]
        for kind, vertices, weight in edges:
            parts.append(f"||{kind}")
            for i, (modality, name) in enumerate(vertices):
                parts += [f"|{modality}", f"{name}:{float(weight)!r}" if i == 0 else name]
            parts.append("||")
        lines.append(" ".join(parts) + "\n")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.vw")
        path.write_text("".join(lines))
        return ta.Collection.read(path, **options)


SHAPES = {
    "text": [["word"], ["tag"]],
    "view": [["product", "store"]],
    "buy": [["product", "store", "week"], ["product", "product"]],
    "basket": [["product"] * 4, ["product"] * 7 + ["store"]],
}


def random_hypergraph(seed, num_containers=24, shapes=SHAPES, most_edges=30, vocabulary=12):
    rng = np.random.default_rng(seed)
    kinds = [(kind, shape) for kind, options in shapes.items() for shape in options]

    def edge():
        kind, shape = kinds[rng.integers(len(kinds))]
        vertices = [(modality, f"v{rng.integers(vocabulary)}") for modality in shape]
        return kind, vertices, float(rng.choice([0.5, 1, 1, 2, 7]))

    return [[edge() for _ in range(rng.integers(1, most_edges))] for _ in range(num_containers)]


def planted_counts(seed, topics=5, words=200, containers=400, length=60, mixing=0.1):
    """Returns containers x words counts, and the words x topics Phi that they were drawn from."""
    rng = np.random.default_rng(seed)
    phi = rng.dirichlet(np.full(words, 0.05), topics)
    theta = rng.dirichlet(np.full(topics, mixing), containers)
    return rng.multinomial(length, theta @ phi), phi.T
