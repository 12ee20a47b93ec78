"""BigARTM's offline EM with smoothed phi and theta. A step is one pass over the corpus."""

import artm

from tools.protocol import Job, Marks, run

PASSES = (1, 2, 3, 5, 7, 10, 12, 15, 20, 25, 30)


def train(job: Job) -> Marks:
    batches = artm.BatchVectorizer(
        data_path=f"{job.corpus}.vw",
        data_format="vowpal_wabbit",
        target_folder="batches",
        batch_size=1000,
    )
    with job.clock:
        model = artm.ARTM(
            num_topics=job.topics,
            dictionary=batches.dictionary,
            num_processors=job.threads,
            regularizers=[
                artm.SmoothSparsePhiRegularizer(tau=0.01),
                artm.SmoothSparseThetaRegularizer(tau=5 / job.topics),
            ],
        )

    done, last = 0, 15 if job.large else 30
    for passes in PASSES[: PASSES.index(last) + 1]:
        with job.clock:
            model.fit_offline(batches, num_collection_passes=passes - done)
        done = passes
        phi = model.get_phi()
        # Rows are named by the word, or by (modality, word).
        phi.index = [name[-1] if isinstance(name, tuple) else name for name in phi.index]
        yield passes, phi.reindex(job.vocabulary, fill_value=0).to_numpy()


if __name__ == "__main__":
    run(train, "bigartm10")
