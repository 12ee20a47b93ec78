"""The shards of one collection on Dask's workers, and the rounds of jobs that go to them."""

from __future__ import annotations

import collections
import concurrent.futures
import contextlib
import math
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import cloudpickle
from distributed import Client, Future, KilledWorker

from transartm import _core
from transartm._dask import tasks
from transartm._dask.tasks import Message
from transartm.model import MasterModel

# Makes a shard on a worker: (the shard, the worker's address, the shard as it was, if it was).
Place = Callable[[int, str, "Future[Any] | None"], "Future[Any]"]

_T = TypeVar("_T")
_FAN_IN = 4
# Of one round. A job that exhausts its worker's memory would otherwise kill workers for ever.
_MOST_ATTEMPTS = 6
_USABLE = ("pending", "finished")


class _Undelivered(Exception):
    """A worker went away while something was sent to it."""


def check_client(client: Client) -> None:
    if not isinstance(client, Client):
        raise TypeError(f"client must be a dask.distributed.Client, not {type(client).__name__}")
    if client.asynchronous:
        raise ValueError("client must not be asynchronous")
    if client.status in ("closing", "closed"):
        raise RuntimeError(
            "the Dask client is closed. A collection on its workers ends with it: save it first"
        )


def worker_threads(client: Client) -> dict[str, int]:
    """By address. Where there is no worker, wait for one."""
    while not (threads := client.nthreads()):
        client.submit(int, pure=False).result()  # a task makes an adaptive cluster grow
    return dict(sorted(threads.items()))


def send(client: Client, worker: str, *values: Any) -> list[Future[Any]]:
    """Unlike a task's arguments, these are not kept by the scheduler, and die with the worker."""
    try:
        return list(client.scatter(list(values), workers=[worker], hash=False))
    except (OSError, TimeoutError) as error:
        raise _Undelivered(worker) from error


def submit(client: Client, worker: str, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
    return client.submit(task, *arguments, workers=[worker], allow_other_workers=True, pure=False)


def reduce_as_tree(
    client: Client, combine: Callable[..., Any], futures: Sequence[Future[Any]]
) -> Future[Any]:
    """The tree depends on the number of futures alone."""
    while len(futures) > 1:
        groups = [futures[first : first + _FAN_IN] for first in range(0, len(futures), _FAN_IN)]
        futures = [client.submit(combine, *g, pure=False) if len(g) > 1 else g[0] for g in groups]
    return futures[0]


class Shards:
    """The Cluster of cluster.h. Nothing is counted until every reply of a round has arrived."""

    def __init__(self, client: Client, count: int, place: Place) -> None:
        self.client = client
        self._count = count
        self._place = place
        self._homes: dict[int, str] = {}
        self._held: dict[int, Future[Any]] = {}
        self._digests: list[bytes] = []
        self._lock = threading.Lock()

    def open(self, outline: Message, shard_of_batch: Sequence[int]) -> _core.Collection:
        """Load the shards, and return the collection that they make up."""

        def describe(_: object) -> list[Message]:
            held = [self._held[shard] for shard in range(self._count)]
            return list(self.client.gather(self.client.map(tasks.outline_of, held, pure=False)))

        outlines = self._attempt(describe)
        self._digests = [tasks.digest_of(each) for each in outlines]
        return _core.open_on_cluster(outline, shard_of_batch, outlines, self)

    def run(
        self,
        model: _core.MasterModel | None,
        shards: list[int],
        make_job: Callable[[int], Message],
        combine: bool,
    ) -> list[Message]:
        settings = cloudpickle.dumps((_core.version(), model and MasterModel._around(model)))
        started: dict[int, tuple[str, Future[Any]]] = {}

        def gather(threads: dict[str, int]) -> list[Message]:
            homes = dict(self._homes)
            jobs_at = collections.Counter(homes[shard] for shard in shards)
            for shard in shards:
                home, reply = started.get(shard, ("", None))
                if reply is not None and home in threads and reply.status in _USABLE:
                    continue
                home = homes[shard]
                held = (self._held[shard], self._digests[shard])
                job = send(self.client, home, settings, make_job(shard))
                share = max(1, threads.get(home, 1) // jobs_at[home])
                started[shard] = home, submit(self.client, home, tasks.run_job, *held, *job, share)
            replies = [started[shard][1] for shard in shards]
            if combine:
                replies = [reduce_as_tree(self.client, tasks.combine, replies)]
            return list(self.client.gather(replies))

        try:
            return self._attempt(gather)
        except BaseException:
            with contextlib.suppress(Exception):  # the client may be closed
                self.client.cancel([reply for _, reply in started.values()])
            raise

    def _attempt(self, work: Callable[[dict[str, int]], _T]) -> _T:
        for _ in range(_MOST_ATTEMPTS):
            try:
                return work(self._settle())
            except (concurrent.futures.CancelledError, KilledWorker, _Undelivered) as error:
                loss = error
        raise RuntimeError(
            f"workers were lost in {_MOST_ATTEMPTS} attempts at the same step; see their logs. "
            "If they run out of memory, raise their limit or num_shards"
        ) from loss

    def _settle(self) -> dict[str, int]:
        """Give every shard a living worker, and no worker more than its part of them."""
        with self._lock:
            check_client(self.client)
            threads = worker_threads(self.client)
            most = math.ceil(self._count / len(threads))
            loads = dict.fromkeys(threads, 0)
            homeless = []
            for shard in range(self._count):
                home = self._homes.get(shard, "")
                if loads.get(home, most) < most and self._held[shard].status in _USABLE:
                    loads[home] += 1
                else:
                    homeless.append(shard)
            for shard in homeless:
                home = min(loads, key=loads.__getitem__)
                self._held[shard] = self._place(shard, home, self._held.get(shard))
                self._homes[shard] = home
                loads[home] += 1
            return threads
