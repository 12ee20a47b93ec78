"""Calls a bare, hand-vectorised E-step: the limit that a pass is measured against.

Its source, which needs AVX-512, is not part of the project. It exports

    void em_pass(int containers, const int64_t* offsets, const int* rows, const float* weights,
                 int arity, const float* phi, int vectors_in_a_row, int inner_passes, float alpha,
                 float* theta, float* counters)
"""

import ctypes
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np

LANES = 16


def build(source: Path, work: Path) -> ctypes.CDLL:
    library = work / "ceiling.so"
    flags = ["-O3", "-march=native", "-shared", "-fPIC"]
    subprocess.run(["c++", *flags, source, "-o", library], check=True)
    return ctypes.CDLL(str(library))


def aligned(rows: int, topics: int) -> np.ndarray:
    width = -(-topics // LANES) * LANES
    memory = np.zeros(rows * width + LANES, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * width].reshape(rows, width)


def prepare(
    library: ctypes.CDLL, offsets: np.ndarray, rows: np.ndarray, weights: np.ndarray, topics: int
) -> Callable[[], None]:
    """`rows` is edges x arity. The pass has no M-step, and does not clear its counters."""
    arrays = [offsets.astype(np.int64), np.ascontiguousarray(rows, np.int32)]
    arrays.append(weights.astype(np.float32))
    phi, counters = aligned(rows.max() + 1, topics), aligned(rows.max() + 1, topics)
    theta = aligned(len(offsets) - 1, topics)
    phi[:, :topics] = np.random.default_rng(0).random((len(phi), topics))
    theta[:, :topics] = 1 / topics

    def pointer(array: np.ndarray) -> ctypes.c_void_p:
        return ctypes.c_void_p(array.ctypes.data)

    return lambda: library.em_pass(
        len(theta),
        *map(pointer, arrays),
        rows.shape[1],
        pointer(phi),
        phi.shape[1] // LANES,
        10,
        ctypes.c_float(0.1),
        pointer(theta),
        pointer(counters),
    )
