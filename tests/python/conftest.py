import pytest

from transartm import _core


@pytest.fixture(params=_core.instruction_sets())
def every_instruction_set(request, monkeypatch):
    monkeypatch.setenv("TRANSARTM_ISA", request.param)
