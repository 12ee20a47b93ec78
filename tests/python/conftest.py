import signal

import pytest

from transartm import _core

# A job that a shell starts in the background ignores Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=_core.instruction_sets())
def every_instruction_set(request, monkeypatch):
    monkeypatch.setenv("TRANSARTM_ISA", request.param)
