"""Times whole processes in turn, and prints tables in Markdown. Peak memory needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.inputs import FOLDER

OUTPUT = FOLDER / "out.xlsx"
_MOST_RUNS, _ENOUGH_SECONDS = 5, 8


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def xlreg(tool, path, *arguments):
    return [sys.executable, "-m", "xlreg", tool, path, *arguments, "-o", OUTPUT]


def peer(job, path):
    return [sys.executable, Path(__file__).with_name("peers.py"), job, path, OUTPUT]


def costs(*commands):
    """Each command's median, of five runs or of as many as fit in a few seconds."""
    runs = [[] for _ in commands]
    for _ in range(_MOST_RUNS):
        for command, own in zip(commands, runs):
            if sum(seconds for seconds, _ in own) < _ENOUGH_SECONDS:
                own.append(_run(command))
    return [Cost(*map(statistics.median, zip(*own))) for own in runs]


def _run(command):
    OUTPUT.unlink(missing_ok=True)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status or not OUTPUT.exists():
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
