"""What a command costs."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

WARPLINT = os.environ.get("WARPLINT", str(Path(__file__).parents[2] / "build/bin/warplint"))


@dataclass
class Cost:
    cpu: float
    wall: float
    peak_mib: float
    output: bytes


def measure(command: list[str]) -> Cost:
    """CPU time is summed over the command's processes; the peak is that of the largest."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        output.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, output.read())
