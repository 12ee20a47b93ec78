"""What add_subdirectory does to a host project. .ci/run tries the installed package."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HOST = f"""
cmake_minimum_required(VERSION 3.20)
project(host LANGUAGES CXX)
add_subdirectory("{ROOT.as_posix()}" transartm)
add_executable(apart apart.cc)
add_executable(user user.cc)
target_link_libraries(user PRIVATE transartm::transartm)
"""


@pytest.mark.skipif(not shutil.which("cmake") or not shutil.which("ninja"), reason="cmake, ninja")
def test_a_host_and_the_library_keep_their_own_flags(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(HOST)
    for name in ("apart.cc", "user.cc"):
        (tmp_path / name).write_text("int main() {}")
    build = tmp_path / "build"
    settings = ["-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CXX_FLAGS=-ffast-math"]
    subprocess.run(["cmake", "-S", tmp_path, "-B", build, "-G", "Ninja", *settings], check=True)
    flags = {
        Path(entry["file"]).name: shlex.split(entry["command"].partition(" -o ")[0])[1:]
        for entry in json.loads((build / "compile_commands.json").read_text())
    }

    assert flags["apart.cc"] == ["-ffast-math"]
    needed = {f"-I{ROOT}/cpp/include", "-std=gnu++20", "-pthread"}
    assert set(flags["user.cc"]) - needed == {"-ffast-math"}
    for ours in (flags["model.cc"], flags["edge_kernels.cc"]):
        assert ours.index("-fno-fast-math") > ours.index("-ffast-math")
        assert "-O3" in ours
    subprocess.run(["cmake", "--install", build, "--prefix", tmp_path / "prefix"], check=True)
    assert not (tmp_path / "prefix").exists()
