"""`find`: every semigraphoid type on four variables, and unfaithful networks on five and six.

Times are of the function, with its caches warm. The slowest types then run as whole processes.
A random request is a DAG with half of all edges, one elementary statement that it does not entail,
`--exactly` and `--states 2`. Give a seed as the argument to draw other requests.
"""

import os
import random
import sys
import time
from collections import Counter
from statistics import median

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy loads

from harness import DAGPROOF, duration, process, random_dag, table

import dagproof as dp
from dagproof.algebra.holding import complement
from dagproof.graphs.lattice import semigraphoid_types
from dagproof.graphs.packing import unpack_model

REQUESTS = {5: 100, 6: 100}
SEED = 2718
"""The searches were tuned on seeds below 10."""


def timed(**request):
    start = time.perf_counter()
    return dp.find(**request, exactly=True), time.perf_counter() - start


def types_row():
    models = [unpack_model(tuple("ABCD"), packed) for packed in semigraphoid_types(4)]
    results, times = zip(*(timed(variables="A,B,C,D", holds=m) for m in models), strict=True)
    outcomes = Counter(result.outcome for result in results)
    cells = [len(result.distribution) for result in results if result.distribution]
    slowest = sorted(range(len(models)), key=times.__getitem__)[-5:]
    command = DAGPROOF, "find", "--variables=A,B,C,D", "--exactly"
    whole = max(process(*command, *(f"--holds={s}" for s in models[k]))[0] for k in slowest)
    counts = [outcomes[outcome] for outcome in ("found", "impossible", "undecided")]
    return *counts, f"{median(cells):g}", max(cells), duration(median(times)), duration(whole)


def random_requests(n, count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        graph = random_dag(n, rng)
        while not (absent := list(complement(graph.independencies()))):
            graph = random_dag(n, rng)
        yield {"graph": graph, "holds": rng.choice(absent), "states": 2}


def random_row(n, count, seed):
    results, times = zip(*(timed(**r) for r in random_requests(n, count, seed)), strict=True)
    ways = Counter(result.rests_on or result.outcome for result in results)
    derived = ways["semigraphoid"] + ways["atlas"]
    share = f"{1 - ways['undecided'] / count:.0%}"
    counts = ways["found"], derived, ways["solver"], ways["undecided"]
    return n, count, share, *counts, duration(median(times)), duration(max(times))


if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else SEED
    header = "found, impossible, undecided, median cells, most cells, median time, slowest process"
    table("Exactly each semigraphoid type on 4 variables", header.split(", "), [types_row()])
    header = "nodes, requests, decided, found, derivation, solver, undecided, median time, longest"
    rows = (random_row(n, count, seed) for n, count in REQUESTS.items())
    table("Random binary DAGs, with exactly one more statement", header.split(", "), rows)
