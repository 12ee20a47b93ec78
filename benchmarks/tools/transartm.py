"""TransARTM's default fit. A step is a whole fit from the start, limited to that many passes.

`fit` plans its stages for the passes it may take, so the point that a shorter fit reaches is not on
the way of a longer one. Each point therefore has the time of its own fit. The last has no limit.
"""

import transartm as ta
from tools.protocol import Job, Marks, run

LIMITS = (1, 2, 3, 4, 6, 12, 36)
UNLIMITED = 1000  # the step under which the default fit is recorded


def train(job: Job) -> Marks:
    data = ta.Collection.from_counts(job.counts)
    for limit in (*LIMITS, None):
        job.clock.wall = job.clock.cpu = 0
        with job.clock:
            model = ta.MasterModel(job.topics, num_threads=job.threads).fit(data, max_passes=limit)
        yield limit or UNLIMITED, model.get_phi().to_numpy()


if __name__ == "__main__":
    run(train, "transartm")
