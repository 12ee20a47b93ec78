import subprocess
import sys

import pytest

from transartm._extras import needs_extra


def test_importing_the_package_loads_only_the_standard_library():
    script = "import sys; old = set(sys.modules); import transartm; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    packages = {name.partition(".")[0] for name in loaded}
    assert packages - sys.stdlib_module_names == {"transartm"}


def test_a_missing_package_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "transartm.sklearn", raising=False)
    with pytest.raises(ImportError, match=r'needs sklearn: pip install "transartm\[sklearn\]"'):
        import transartm.sklearn  # noqa: F401


def test_a_broken_package_keeps_its_own_error():
    with pytest.raises(ImportError, match="^undefined symbol$"), needs_extra("sparse", "to_counts"):
        raise ImportError("undefined symbol")
