"""scikit-learn's online variational Bayes. A step is one pass over the corpus."""

from joblib import parallel_config
from sklearn.decomposition import LatentDirichletAllocation

from tools.protocol import Job, Marks, run


def train(job: Job) -> Marks:
    model = LatentDirichletAllocation(
        job.topics,
        doc_topic_prior=min(5 / job.topics, 1),
        topic_word_prior=0.05,
        learning_decay=0.51,
        learning_offset=1,
        batch_size=4000,
        total_samples=job.counts.shape[0],
        n_jobs=job.threads,
        random_state=0,
    )
    for number in job.online_passes():
        # This backend's workers end with the call, so the clock sees their CPU time.
        with parallel_config(backend="multiprocessing"), job.clock:
            model.partial_fit(job.counts)
        yield number, model.components_.T


if __name__ == "__main__":
    run(train, "scikit-learn")
