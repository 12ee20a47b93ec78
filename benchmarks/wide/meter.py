"""Measures one call. It needs only the standard library, since BigARTM's Python imports it too."""

import gc
import re
import resource
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Work = Callable[[], object]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # the peak, above what the process held before the call

    def __str__(self) -> str:
        return " ".join(map(str, self))

    @classmethod
    def from_output(cls, text: str) -> "Cost":
        return cls(*map(float, text.split()[-3:]))


def resident_megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def cpu_seconds() -> float:
    """Under a limit on CPU time, `time.process_time` counts only in the kernel's ticks."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def measure(work: Work) -> Cost:
    gc.freeze()  # collecting what the set-up made is no cost of the call
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = resident_megabytes("VmRSS")
    wall, cpu = time.perf_counter(), cpu_seconds()
    result = work()
    wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
    del result  # only now, so that freeing it is not timed
    return Cost(cpu, wall, resident_megabytes("VmHWM") - before)
