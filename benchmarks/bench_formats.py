"""Reading files: best of three calls in one process, with imports done beforehand.

The graph is random, with three edges for each node, written by dagproof in each format; ten times
the size shows the growth. Networks are read beside pyAgrum, whose C++ reader keeps floats where
dagproof keeps exact fractions and checks each row's sum.
"""

import gzip
import random
import tempfile
from functools import partial
from pathlib import Path

import pyagrum
from harness import SAMPLES, duration, seconds, table

import dagproof as dp


def sparse_dag(n):
    rng, edges = random.Random(n), set()
    while len(edges) < 3 * n:
        edges.add(tuple(f"V{v}" for v in sorted(rng.sample(range(n), 2))))
    return dp.Dag(edges, (f"V{v}" for v in range(n)))


def graph_rows(folder):
    graphs = [sparse_dag(1_000), sparse_dag(10_000)]
    for to in ("arrows", "dagitty", "dot", "modelstring", "tetrad", "json"):
        times = []
        for graph in graphs:
            (path := folder / "graph.txt").write_text(dp.convert(graph, to=to))
            assert dp.read_dag(path) == graph
            times.append(seconds(partial(dp.read_dag, path)))
        yield to, *map(duration, times)


def network_rows(folder):
    munin = folder / "munin.bif"
    munin.write_bytes(gzip.decompress((SAMPLES / "bif/munin.bif.gz").read_bytes()))
    for path in (SAMPLES / "bif/alarm.bif", SAMPLES / "bif/insurance.bif", munin):
        dp.read_network(path)
        ours = seconds(partial(dp.read_network, path))
        theirs = seconds(partial(pyagrum.loadBN, str(path)))
        yield path.name, duration(ours), duration(theirs), f"{theirs / ours:.1f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        header = ["format", "1,000 nodes", "10,000 nodes"]
        table("Reading a graph", header, graph_rows(Path(scratch)))
        if SAMPLES.is_dir():
            header = ["network", "dagproof", "pyAgrum", "ratio"]
            table("Reading a network", header, network_rows(Path(scratch)))
