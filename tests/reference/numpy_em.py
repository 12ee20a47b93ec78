"""The equations of docs/model.md in float64, with no thought for speed."""

import numpy as np


def norm(x, axis=0):
    x = np.maximum(x, 0)
    total = x.sum(axis, keepdims=True)
    return np.divide(x, total, out=np.zeros_like(x), where=total > 0)


class NumpyEm:
    """Starts from the Phi and the settings of a MasterModel. Regularizers are plain functions."""

    def __init__(self, model, r_phi=lambda block, phi, counts: 0, r_theta=lambda theta, n_td: 0):
        self.settings, self.r_phi, self.r_theta = model, r_phi, r_theta
        frames = {key: model.get_phi(key[1], key[0]) for key in model.blocks}
        self.rows = {key: {v: i for i, v in enumerate(f.index)} for key, f in frames.items()}
        self.phi = {key: frame.to_numpy(float) for key, frame in frames.items()}
        self.counts = dict(self.phi)

    def known(self, kind, vertices):
        for modality, name in vertices:
            key = ("" if self.settings.shared_phi else kind, modality)
            if name in self.rows.get(key, ()):
                yield key, self.rows[key][name]

    def weight(self, kind, vertices, count):
        factor = self.settings.modality_weights.get(vertices[0][0], 1) if len(vertices) == 1 else 1
        return count * factor * self.settings.transaction_weights.get(kind, 1)

    def log_product(self, kind, vertices, phi):
        with np.errstate(divide="ignore"):
            return sum(np.log(phi[key][row]) for key, row in self.known(kind, vertices))

    def infer(self, edges, phi):
        """Returns theta, and each partly known edge with its tau_k n_dx p_tdx."""
        theta = np.full(self.settings.num_topics, 1 / self.settings.num_topics)
        edges = [edge for edge in edges if any(self.known(*edge[:2]))]
        if not edges:
            return theta, []
        logs = np.array([self.log_product(kind, vertices, phi) for kind, vertices, _ in edges])
        products = np.exp(logs - np.nan_to_num(logs.max(1, keepdims=True), neginf=0))
        weights = np.array([self.weight(*edge) for edge in edges])
        for _ in range(self.settings.num_document_passes):
            n_td = weights @ norm(products * theta, 1)
            theta = norm(n_td + self.r_theta(theta, n_td))
        return theta, list(zip(edges, weights[:, None] * norm(products * theta, 1), strict=True))

    def process_batch(self, containers, phi=None):
        counts = {key: np.zeros_like(block) for key, block in self.phi.items()}
        for edges in containers:
            for (kind, vertices, _), shares in self.infer(edges, phi or self.phi)[1]:
                for key, row in self.known(kind, vertices):
                    counts[key][row] += shares
        return counts

    def update(self, counts, decay=0, weight=1):
        self.counts = {key: decay * self.counts[key] + weight * counts[key] for key in counts}
        self.phi = {
            key: norm(n + self.r_phi(key, self.phi[key], n)) for key, n in self.counts.items()
        }

    def fit_offline(self, containers, passes):
        for _ in range(passes):
            self.update(self.process_batch(containers))

    def fit_online(self, batches, tau0, kappa, asynchronous=False):
        previous = self.phi
        for i, batch in enumerate(batches, 1):
            counts = self.process_batch(batch, previous if asynchronous else self.phi)
            previous, rho = self.phi, (tau0 + i) ** -kappa
            self.update(counts, 1 - rho, rho)

    def transform(self, containers):
        return np.array([self.infer(edges, self.phi)[0] for edges in containers])

    def log_perplexity(self, containers):
        total = weight = 0
        for edges, theta in zip(containers, self.transform(containers), strict=True):
            for kind, vertices, count in edges:
                if len(list(self.known(kind, vertices))) == len(vertices):
                    with np.errstate(divide="ignore"):
                        logs = self.log_product(kind, vertices, self.phi) + np.log(theta)
                    total, weight = total + count * np.logaddexp.reduce(logs), weight + count
        return -total / weight
