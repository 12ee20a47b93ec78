import shutil
import signal

import pytest

import manual_samples
from transartm import _core

# A job that a shell starts in the background ignores Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=_core.instruction_sets())
def every_instruction_set(request, monkeypatch):
    monkeypatch.setenv("TRANSARTM_ISA", request.param)


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    manual_samples.write(folder)
    return folder


@pytest.fixture
def among_samples(samples, tmp_path, monkeypatch):
    """Work in a folder of its own that holds the files of manual_samples.py."""
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "work"))
    monkeypatch.setenv("MPLBACKEND", "agg")
