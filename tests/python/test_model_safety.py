"""A model survives saving, killing, interrupting, forking, threads and a lack of memory."""

import copy
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import transartm as ta
from reference.hypergraph import planted_counts, random_hypergraph, to_collection
from transartm.regularizers import Decorrelate, SmoothSparseTheta
from transartm.scores import PhiSparsity

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits and signals")


@pytest.fixture(scope="module")
def data():
    return to_collection(random_hypergraph(0, 60), batch_containers=10)


@pytest.fixture
def model(data):
    return ta.MasterModel(
        topic_names=["a", "b", "c"],
        topic_groups={"subject": ["b", "c"]},
        seed=2**63 + 1,
        transaction_weights={"buy": 2},
        modality_weights={"tag": 10},
        regularizers=[
            Decorrelate(strength=[0, 0.01], topics="subject"),
            SmoothSparseTheta(tau=0.1),
        ],
        scores=[PhiSparsity(modalities="word")],
        theta_tolerance=1e-3,
    ).fit_online(data)


def run_python(code, *arguments, **options):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    return subprocess.Popen(command, text=True, stdout=subprocess.PIPE, **options)


def saved_and_loaded(model, folder):
    model.save(folder / "model")
    return ta.load(folder / "model")


@pytest.mark.parametrize(
    "duplicate",
    [
        saved_and_loaded,
        lambda model, _: pickle.loads(pickle.dumps(model)),
        lambda model, _: copy.deepcopy(model),
        lambda model, _: copy.copy(model),
    ],
)
def test_a_duplicate_goes_on_exactly_as_the_original(model, data, tmp_path, duplicate):
    twin = duplicate(model, tmp_path)
    assert (twin.seed, twin.regularizers) == (model.seed, model.regularizers)
    twin.fit_online(data)
    assert len(model.history) == data.num_batches
    assert twin._core.to_bytes() == model.fit_online(data)._core.to_bytes()


def test_a_model_without_phi_and_one_with_priors_round_trip(data, tmp_path):
    twin = saved_and_loaded(ta.MasterModel(num_topics=3, seed=5), tmp_path).fit(data)
    assert_frame_equal(saved_and_loaded(twin, tmp_path).transform(data), twin.transform(data))


def test_a_cut_or_flipped_model_file_is_refused_by_name(model, tmp_path):
    path = tmp_path / "topics.model"
    model.save(path)
    whole = path.read_bytes()
    for at in [*range(0, len(whole), 211), len(whole) - 1]:
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ta.FormatError, match="topics.model"):
                ta.load(path)


def test_a_model_of_format_1_opens_whole():
    model = ta.load(FIXTURE / "topics.model")
    expected = np.load(FIXTURE / "topics.npz")
    for kind, modality in model.blocks:
        assert (model.get_phi(modality, kind) == expected[f"phi {kind} {modality}"]).all(axis=None)
        assert (model.get_counts(modality, kind) == expected[f"n {kind} {modality}"]).all(axis=None)
    assert (model.history == expected["history"]).all(axis=None)
    assert model.regularizers[0] == Decorrelate(strength=(0, 0.01), topics=("subject",))
    theta = model.transform(to_collection(random_hypergraph(0, 3)))
    np.testing.assert_allclose(theta, expected["theta"], atol=1e-3)


CALLS = {
    "fit": "model.fit(data, max_passes=60, **saving)",
    "offline": "model.fit_offline(data, 30, **saving)",
    "online": "model.fit_online(data, **saving)",
    "asynchronous": "model.fit_online(data, asynchronous=True, **saving)",
}


@linux_only
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_killed_fit_resumes_to_the_same_bits(call, tmp_path):
    counts = planted_counts(0, containers=3000)[0]
    ta.Collection.from_counts(counts, batch_containers=40).save(tmp_path / "data")
    data, path = ta.Collection.read(tmp_path / "data"), tmp_path / "checkpoint"
    # The child kills itself at this report of progress. By then `fit` is sampling.
    fatal = 8 if "max_passes" in call else 400 if "offline" in call else 30
    code = f"""
        import itertools, os, sys, transartm as ta
        reports = itertools.count(1)
        def report(*_):
            if next(reports) == {fatal}:
                os.kill(os.getpid(), 9)
        ta._progress.ProgressBar.__call__ = report
        model, data = ta.MasterModel(num_topics=40), ta.Collection.read(sys.argv[1])
        saving = dict(checkpoint=sys.argv[2], checkpoint_seconds=0)
        {call}
    """
    with run_python(code, tmp_path / "data", path) as child:
        assert child.wait() == -signal.SIGKILL

    def run(**saving):
        names = {"model": ta.MasterModel(num_topics=40), "data": data, "saving": saving}
        return hash(eval(call, names)._core.to_bytes())

    uninterrupted = run()
    assert len(ta.load(path).history) > 3
    assert hash(ta.load(path)._core.to_bytes()) != uninterrupted
    assert run(checkpoint=path) == uninterrupted
    assert run(checkpoint=path) == uninterrupted  # from the finished checkpoint


def test_a_checkpoint_of_another_fit_is_refused_and_nothing_is_lost(model, data, tmp_path):
    path = tmp_path / "checkpoint"
    ta.MasterModel(num_topics=3).fit_offline(data, 2, checkpoint=path)
    before = path.read_bytes(), model._core.to_bytes()
    with pytest.raises(ValueError, match="not a checkpoint of this fit"):
        model.fit(data, checkpoint=path)
    with pytest.raises(FileNotFoundError):
        model.fit(data, checkpoint=tmp_path / "missing" / "checkpoint")
    assert (path.read_bytes(), model._core.to_bytes()) == before


@linux_only
@pytest.mark.parametrize("threads", [1, 3])
def test_ctrl_c_leaves_the_last_whole_update(data, threads):
    model = ta.MasterModel(num_topics=20, num_threads=threads).initialize(data)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        model.fit_offline(data, 50_000)
    again = ta.MasterModel(num_topics=20, num_threads=threads).fit_offline(data, len(model.history))
    for block in model.blocks:
        assert model.get_phi(*block[::-1]).equals(again.get_phi(*block[::-1]))
        assert model.get_counts(*block[::-1]).equals(again.get_counts(*block[::-1]))
    assert model.history.equals(again.history)


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_use_the_model(model, data):
    child = multiprocessing.get_context("fork").Process(target=model.fit_offline, args=(data, 2))
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_threads_transform_at_once_and_see_only_whole_updates(data):
    model = ta.MasterModel(num_topics=8).initialize(data)
    twin, whole = copy.copy(model), set()
    for _ in range(41):
        whole.add(twin.transform(data).to_numpy().tobytes())
        twin.fit_offline(data, 1)
    with ThreadPoolExecutor(4) as threads:
        fitting = threads.submit(model.fit_offline, data, 40)
        seen = set(threads.map(lambda _: model.transform(data).to_numpy().tobytes(), range(60)))
        fitting.result()
    assert seen <= whole


@linux_only
def test_a_model_too_large_for_memory_is_refused_with_its_size():
    code = """
        import resource, numpy as np, transartm as ta
        data = ta.Collection.from_counts(np.ones((2, 50_000)))
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        try:
            ta.MasterModel(num_topics=20_000).fit_offline(data)
        except MemoryError as error:
            print(error)
    """
    with run_python(code) as child:
        assert "50000 vertices x 20000 topics needs 12.0 GB" in child.stdout.read()


def test_importing_and_fitting_leave_no_files_and_print_nothing(tmp_path):
    code = """
        import transartm as ta
        ta.MasterModel(num_topics=2).fit(ta.Collection.from_counts([[1, 2, 0], [0, 1, 5]]))
    """
    with run_python(code, cwd=tmp_path, stderr=subprocess.STDOUT) as child:
        assert child.stdout.read() == ""
    assert (child.returncode, list(tmp_path.iterdir())) == (0, [])


@pytest.mark.parametrize("method", ["fit_offline", "fit_online"])
def test_an_interrupted_call_goes_on_in_the_same_model(data, tmp_path, monkeypatch, method):
    def interrupt(self, task, done, total):
        if done == 4:
            raise KeyboardInterrupt

    model, twin = (ta.MasterModel(num_topics=3).fit_online(data) for _ in range(2))
    saving = {"checkpoint": tmp_path / "checkpoint", "checkpoint_seconds": 0}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("transartm._progress.ProgressBar.__call__", interrupt)
        getattr(model, method)(data, **saving)
    getattr(model, method)(data, **saving)
    assert hash(model._core.to_bytes()) == hash(getattr(twin, method)(data)._core.to_bytes())
