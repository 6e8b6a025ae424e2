"""Timing and reporting, shared by the benchmarks. Each prints Markdown tables."""

import os
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path

import dagproof as dp

SAMPLES = Path(__file__).parents[2] / "shared" / "samples"
DAGPROOF = str(Path(sys.executable).with_name("dagproof"))

# As in an ordinary installation.
for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
    os.environ.pop(name, None)

_LAUNCHER = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
start = time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_maxrss)
"""


def seconds(function, repeat=3):
    """The best wall time of several calls."""
    best = float("inf")
    for _ in range(repeat):
        start = time.perf_counter()
        function()
        best = min(best, time.perf_counter() - start)
    return best


def process(*command, repeat=3, statuses=(0,)):
    """The best wall time of a whole process, and the peak megabytes of its largest member."""
    # A child inherits its parent's peak memory, so a small parent starts it.
    arguments = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    runs = [subprocess.check_output(arguments, text=True).split() for _ in range(repeat)]
    for status, _, _ in runs:
        if int(status) not in statuses:
            raise SystemExit(f"{command} exited with {status}")
    return min(float(run[1]) for run in runs), max(int(run[2]) for run in runs) / 1024


def random_dag(n, rng, density=0.5):
    """Each edge of a random order, with this probability."""
    order = rng.sample([chr(65 + v) if n <= 26 else f"V{v}" for v in range(n)], n)
    return dp.Dag([edge for edge in combinations(order, 2) if rng.random() < density], order)


def duration(time_taken):
    """Three digits, in the unit that fits."""
    for unit, size in (("h", 3600), ("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if time_taken >= size or unit == "µs":
            return f"{float(f'{time_taken / size:.3g}'):,g} {unit}"
    raise AssertionError


def table(title, header, rows):
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
