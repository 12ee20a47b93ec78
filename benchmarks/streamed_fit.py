"""Fits a folder of batches and prints the time and peak memory. It imports transartm alone.

Usage: python streamed_fit.py FOLDER TOPICS METHOD OPTIONS_AS_JSON
"""

import json
import re
import sys
import time
from pathlib import Path

import transartm as ta

folder, topics, method, options = sys.argv[1:]
data, start = ta.Collection.read(folder), time.perf_counter()
getattr(ta.MasterModel(int(topics)), method)(data, **json.loads(options))
peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024
print(
    f"{data}, T = {topics}, {method} {options}: {time.perf_counter() - start:.1f} s "
    f"({time.process_time():.1f} CPU), peak {peak / 1e6:.0f} MB"
)
