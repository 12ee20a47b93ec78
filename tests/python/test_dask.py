"""Fitting on the worker processes of a LocalCluster on the loopback interface."""

import multiprocessing
import os
import signal
import time
import zipfile

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import transartm as ta
from transartm import _core
from transartm._dask import shards

R = ta.regularizers
TYPES = {"buy": ["product", "store"], "view": ["product"]}
TOPICS = 6


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
            silence_logs=50,
        ) as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


@pytest.fixture(scope="module")
def rows():
    """Households that each favour two of six themes, in random order."""
    random = np.random.default_rng(0)
    households = random.integers(0, 300, 12_000)
    themes = (
        np.where(random.random(len(households)) < 0.7, households, households // TOPICS) % TOPICS
    )
    return pd.DataFrame(
        {
            "household": 7 * households,
            "kind": random.choice(list(TYPES), len(households)),
            "product": 40 * themes + random.geometric(0.08, len(households)),
            "store": [f"s{n}" for n in themes + random.integers(0, 3, len(households))],
            "price": random.gamma(2, 2, len(households)).round(2),
        }
    )


def read(table, **options):
    options = {"type_column": "kind", "batch_edges": 1000} | options
    return ta.Collection.from_table(table, "household", TYPES, **options)


@pytest.fixture(scope="module")
def data(rows):
    return read(rows)


def model(**options):
    return ta.MasterModel(num_topics=TOPICS, num_threads=2, **options)


def phi(fitted):
    return pd.concat([fitted.get_phi(modality, kind) for kind, modality in fitted.blocks])


def assert_close(got, expected, tolerance=1e-6):
    if isinstance(got, ta.MasterModel):
        pd.testing.assert_frame_equal(got.history, expected.history, rtol=1e-5, atol=0)
        got, expected = phi(got), phi(expected)
    pd.testing.assert_frame_equal(got, expected, rtol=0, atol=tolerance)


@pytest.fixture
def rounds(monkeypatch):
    """For each round, the sizes of its jobs, or "batch" if it fetches one."""
    run = shards.Shards.run

    def recording(self, settings, numbers, make_job, combine):
        sizes = []

        def make(shard):
            job = make_job(shard)
            sizes.append(job.nbytes)
            return job

        seen.append(sizes if settings else "batch")
        return run(self, settings, numbers, make, combine)

    seen = []
    monkeypatch.setattr(shards.Shards, "run", recording)
    return seen


@pytest.mark.parametrize("num_shards", [1, 2, 9])
def test_offline_em_equals_that_of_one_machine(client, data, num_shards):
    spread = ta.distribute(data, client, num_shards=num_shards)
    assert_close(model().fit_offline(spread, 5, client=client), model().fit_offline(data, 5))


def test_regularizers_scores_and_weights_act_as_on_one_machine(client, data):
    targets = pd.Series(np.arange(len(data)) % 3, data.container_ids)

    def fitted(**where):
        return model(
            shared_phi=True,
            transaction_weights={"view": 0.5},
            regularizers=[
                R.Decorrelate(strength=0.02),
                R.SmoothSparseTheta(tau=[0.5, 0.1]),
                R.SelectTopics(strength=0.01),
                R.Regression(targets=targets, tau=0.1),
            ],
            scores=[ta.scores.ThetaSparsity(), ta.scores.Perplexity(transaction_types=["view"])],
        ).fit_offline(data, 3, batch_weights=range(data.num_batches), decay=0.2, **where)

    assert_close(fitted(client=client), fitted())


def test_a_regularizer_written_in_python_sees_all_of_phi(client, data):
    class TowardsFlatTopics(R.CustomTheta):
        def term(self, model, batch):
            return (model.phi > 1e-3).mean(axis=0)

    def fitted(**where):
        return model(regularizers=[TowardsFlatTopics(tau=1)]).fit_offline(data, 2, **where)

    assert_close(fitted(client=client), fitted())


@pytest.mark.parametrize("asynchronous", [False, True])
def test_online_em_has_the_lag_of_one_machine(client, data, asynchronous):
    got = model().fit_online(data, asynchronous, update_every=3, client=client)
    assert_close(got, model().fit_online(data, asynchronous, update_every=3))
    lag = got.history.index - got.history["inferred_with"]
    assert list(lag[1:]) == [1 + asynchronous] * (len(lag) - 1)


def test_inference_keeps_order_and_leaves_unknown_vertices_out(client, rows, data):
    fitted = model().fit_offline(read(rows[rows["product"] < 200]), 3)
    assert_close(fitted.transform(data, client=client), fitted.transform(data), tolerance=0)
    spread = ta.distribute(data, client)
    assert fitted.perplexity(spread, held_out=True) == pytest.approx(fitted.perplexity(data, True))
    assert spread.container_ids.equals(data.container_ids)


def test_the_default_fit_is_as_good_as_on_one_machine_and_resumes(client, data, tmp_path):
    class Interrupt(ta.scores.CustomScore):
        def measure(self, model):
            if model.num_updates in interruptions:
                interruptions.clear()
                raise KeyboardInterrupt
            return 0.0

    def fitted(**options):
        return model(scores=[Interrupt()]).fit(spread, max_passes=30, **options)

    interruptions = []
    spread = ta.distribute(data, client, num_shards=3)
    got, local = fitted(), model().fit(data, max_passes=30)
    assert got.perplexity(data) == pytest.approx(local.perplexity(data), rel=0.02)
    assert got.history["perplexity"].iloc[-1] == pytest.approx(got.perplexity(data))
    stores = [each.get_counts("store").to_numpy().sum() for each in (got, local)]
    assert stores[0] == pytest.approx(stores[1], rel=1e-4)

    interruptions.append(8)
    options = {"checkpoint": tmp_path / "fit", "checkpoint_seconds": 0}
    with pytest.raises(KeyboardInterrupt):
        fitted(**options)
    assert b"checkpoint.topics" in (tmp_path / "fit").read_bytes(), "it stopped within sampling"
    assert_close(fitted(**options), got, tolerance=0)


def test_a_worker_gets_only_its_rows_and_batches_are_sent_once(client, rounds, monkeypatch):
    counts = np.kron(np.eye(2), np.ones((5, 1000)))
    halves = ta.Collection.from_counts(counts, batch_containers=5)
    fitted = ta.MasterModel(num_topics=50).fit_offline(halves, 2, client=client)
    monkeypatch.setattr(_core, "make_shard", None)
    fitted.fit_offline(halves, 1, client=client)
    assert np.array(rounds) == pytest.approx(np.full((3, 2), 1000 * 50 * 4), rel=0.05)


def test_workers_let_go_of_a_collection_that_is_dropped(client):
    def held():
        return {key for keys in client.has_what().values() for key in keys}

    before = held()
    spread = ta.distribute(ta.Collection.from_counts(np.eye(4), batch_containers=1), client)
    model().fit_offline(spread, 1)
    assert held() - before
    del spread
    deadline = time.monotonic() + 20
    while held() - before and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not held() - before


def test_workers_read_folders_and_urls_themselves(client, data, tmp_path, monkeypatch):
    saved = data.save(tmp_path / "saved")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for path in (tmp_path / "saved").iterdir():
            archive.write(path, f"inner/{path.name}")
    expected = model().fit_offline(data, 2)
    monkeypatch.setattr(_core, "make_shard", None)
    monkeypatch.chdir(tmp_path)
    zipped = ta.distribute("zip://inner", client, storage_options={"fo": str(tmp_path / "all.zip")})
    for source in (saved, "saved", (tmp_path / "saved").as_uri(), zipped):
        assert_close(model().fit_offline(source, 2, client=client), expected)


def test_a_folder_that_workers_cannot_see_is_sent_to_them(client, data, tmp_path, monkeypatch):
    monkeypatch.setattr(_core, "folder_of", lambda _: tmp_path / "elsewhere")
    got = model().fit_offline(data.save(tmp_path), 1, client=client)
    assert_close(got, model().fit_offline(data, 1))


def test_ctrl_c_stops_the_workers_too(client, data, tmp_path):
    class Interrupt(R.CustomTheta):
        def term(self, model, batch):
            if batch.container_ids[0] == first_id:
                os.kill(caller, signal.SIGINT)
            (tmp_path / str(batch.container_ids[0])).touch()
            time.sleep(0.3)
            return 0.0

    caller, first_id = os.getpid(), data.container_ids[0]
    spread = ta.distribute(data, client, num_shards=1)
    with pytest.raises(KeyboardInterrupt):
        model(regularizers=[Interrupt(tau=1)]).fit_offline(spread, 1)
    assert_close(model().fit_offline(spread, 1), model().fit_offline(data, 1))
    assert 0 < len(list(tmp_path.iterdir())) < data.num_batches


def test_bad_sources_are_named(client, data, tmp_path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="no saved collection at .*nowhere"):
        model().fit_offline(tmp_path / "nowhere", client=client)
    data.save(tmp_path)
    damaged = next(tmp_path.glob("000003-*"))
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"\xff")
    with pytest.raises(ta.FormatError, match=f"{damaged.name}. is damaged"):
        model().fit_offline(tmp_path, client=client)
    with pytest.raises(TypeError, match="client must be"):
        model().fit(data, client="scheduler")
    with pytest.raises(ValueError, match="num_shards"):
        ta.distribute(data, client, num_shards=0)
    fitted = model().fit_offline(data, 1)
    with pytest.raises(ValueError, match="past cannot go"):
        fitted.partial_fit(ta.distribute(data, client), past=ta.ThetaTracker(fitted))
    monkeypatch.setattr(_core, "version", lambda: "0.0.1")
    with pytest.raises(RuntimeError, match="but the client 0.0.1"):
        model().fit_offline(data, client=client)


def test_a_collection_that_outlives_its_client_says_so(client, data):
    with Client(client.scheduler.address, set_as_default=False) as brief:
        spread = ta.distribute(data, brief)
    with pytest.raises(RuntimeError, match="client is closed"):
        model().fit_offline(spread, 1)


def test_a_dask_dataframe_gives_the_collection_of_its_rows(client, rows, rounds):
    rows = rows.astype({"household": "Int64", "kind": "category"})
    rows.loc[5::1000, "household"] = None
    rows.loc[7::500, "store"] = None
    options = {"attributes": ["price"], "quantiles": {"price": 3}, "skip_incomplete": True}
    expected = read(rows, **options)
    got = read(dd.from_pandas(rows, npartitions=3), client=client, **options)
    assert (got.num_edges, got.skipped_rows) == (expected.num_edges, 12)
    assert got.empty_cells == expected.empty_cells != {}
    fitted = model().fit_offline(got, 3, client=client)
    assert_close(phi(fitted), phi(model().fit_offline(expected, 3)))
    assert_close(fitted.transform(got), fitted.transform(expected), tolerance=0)
    assert "batch" not in rounds


def test_a_bad_row_of_a_dask_dataframe_is_located(client, rows):
    frame = dd.from_pandas(rows.assign(price=np.where(rows.index == 4002, -1, 1)), npartitions=3)
    with pytest.raises(ValueError, match="partition 1, data row 3, column 'price'"):
        read(frame, weight="price", client=client)
    with pytest.raises(ValueError, match="unknown column 'cost'"):
        read(frame, weight="cost", client=client)
    with pytest.raises(TypeError, match="one of several"):
        read([frame, frame])


def fit_until_killed(address, folder, checkpoint):
    class Kill(ta.scores.CustomScore):
        def measure(self, model):
            if model.num_updates == 3 and multiprocessing.parent_process():
                os.kill(os.getpid(), signal.SIGKILL)
            return 0.0

    with Client(address, set_as_default=False) as own:
        options = {"checkpoint": checkpoint, "checkpoint_seconds": 0, "client": own}
        return model(scores=[Kill()]).fit_offline(folder, 5, **options)


def test_a_killed_client_goes_on_from_its_checkpoint(client, data, tmp_path, rounds):
    data.save(tmp_path / "saved")
    arguments = (client.scheduler.address, tmp_path / "saved", tmp_path / "checkpoint")
    child = multiprocessing.get_context("spawn").Process(target=fit_until_killed, args=arguments)
    child.start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    resumed = fit_until_killed(*arguments)
    assert len(rounds) == 3
    assert_close(phi(resumed), phi(model().fit_offline(data, 5, client=client)), tolerance=0)


def test_a_worker_killed_in_mid_pass_changes_no_bit(client, rows, data, tmp_path):
    """All three kinds of source lose a shard at once, to spare restarts."""

    class KillOnce(R.CustomTheta):
        def term(self, model, batch):
            if model.num_updates == 1 and self.victim in batch.container_ids:
                mark = tmp_path / "killed"
                if not mark.exists():
                    mark.touch()
                    os.kill(os.getpid(), signal.SIGKILL)
            return 0.0

    def fitted(source, victim=None):
        killer = KillOnce(tau=1)
        killer.victim = victim
        return model(regularizers=[killer]).fit_offline(source, 3)

    sources = [
        ta.distribute(data, client),
        ta.distribute(data.save(tmp_path / "saved"), client),
        read(dd.from_pandas(rows, npartitions=2), client=client),
    ]
    expected = [fitted(source) for source in sources]
    workers = set(client.run(os.getpid).values())
    # The last container: its worker has counted other batches by then.
    assert_close(fitted(sources[0], data.container_ids[-1]), expected[0], tolerance=0)
    assert len(workers - set(client.run(os.getpid).values())) == 1
    for source, before in zip(sources, expected, strict=True):
        assert_close(fitted(source), before, tolerance=0)
        client.wait_for_workers(2)
        assert_close(fitted(source), before, tolerance=0)
        assert len(set(_core.cluster_of(source._core)._homes.values())) == 2
