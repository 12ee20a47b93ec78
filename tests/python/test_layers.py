"""Dependencies between the C++ folders point one way, and the kernels share no code across CPUs."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = ROOT / "cpp" / "src"
# A folder may include the folders of the lines above its own.
LAYERS = [
    {"base"},
    {"data", "simd", "parallel"},
    {"interfaces"},
    {"em", "io", "text", "regularizers", "scores"},
    {"fit"},
    {"model"},
    {"recommend"},
    {"analysis", "bigartm", "cluster"},
]


def included_folders(folder):
    for path in folder.rglob("*.[ch]*"):
        for name in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE):
            yield name, path


def test_every_folder_includes_only_the_layers_below_it():
    assert {path.name for path in SOURCES.iterdir()} == set().union(*LAYERS)
    allowed = {"transartm"}
    for layer in LAYERS:
        for folder in layer:
            for name, path in included_folders(SOURCES / folder):
                assert name in allowed | {folder}, f"{path} includes {name}/"
        allowed |= layer


@pytest.mark.parametrize("folder", ["cpp/include", "python/bindings"])
def test_public_headers_and_bindings_use_only_public_headers(folder):
    assert {name for name, _ in included_folders(ROOT / folder)} == {"transartm"}


@pytest.mark.skipif(platform.machine() != "x86_64" or not shutil.which("nm"), reason="x86, nm")
@pytest.mark.parametrize(
    "source", sorted((SOURCES / "simd/isa").glob("*.cc")), ids=lambda p: p.name
)
def test_a_kernel_has_no_function_that_the_linker_could_give_to_an_older_cpu(source, tmp_path):
    flags = ["-std=c++20", "-O0", "-mavx2", "-DISA=avx2", "-DVECTOR_BYTES=32", f"-I{SOURCES}"]
    subprocess.run(["c++", *flags, "-c", source, "-o", tmp_path / "kernel.o"], check=True)
    symbols = subprocess.check_output(["nm", "-C", tmp_path / "kernel.o"], text=True)
    assert "Kernels" in symbols
    assert re.findall(r" [WT] .*", symbols) == []
