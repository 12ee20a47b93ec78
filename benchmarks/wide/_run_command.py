"""Runs the command line, then prints its cost.

The system's own figure for a child's peak would include the memory of the process that started it.
"""

import sys
import time
from pathlib import Path

from transartm.cli import main

if __name__ == "__main__":
    status = main(sys.argv[1:])
    kilobytes = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    print(f"\n{time.process_time()} 0 {int(kilobytes) / 1024}")
    sys.exit(status)
