"""What `forall` costs beyond the user's function, and one claim beside networkx.

The claim is that adjacent nodes are never separated, read off all elementary statements of each
labelled DAG on 5 nodes. dagproof runs all 29,281, enumeration included. networkx runs a seeded
sample of ready-made graphs, scaled up. Both use one core. Starts of pytest are whole processes.
"""

import random
import sys
import tempfile
from itertools import combinations
from pathlib import Path

import networkx as nx
from harness import DAGPROOF, duration, process, seconds, table

import dagproof as dp

SAMPLE = 600
FILE = """import dagproof as dp
@dp.forall(dp.dags, up_to=6)
def test_claim(g):
    assert g.nodes
"""


@dp.forall(dp.dags, up_to=5)
def nothing(g):
    pass


@dp.forall(dp.dags, up_to=5)
def with_dagproof(g):
    for s in g.independencies():
        assert not g.adjacent(*s.left, *s.right)


def with_networkx(graph):
    for a, b in combinations(graph, 2):
        others = set(graph) - {a, b}
        for size in range(len(others) + 1):
            for given in combinations(others, size):
                if nx.is_d_separator(graph, {a}, {b}, set(given)):
                    assert not graph.has_edge(a, b) and not graph.has_edge(b, a)


def main():
    graphs = list(dp.dags(5))
    sample = [g.to_networkx() for g in random.Random(0).sample(graphs, SAMPLE)]
    peer = seconds(lambda: list(map(with_networkx, sample)), 2) * len(graphs) / SAMPLE
    ours = seconds(with_dagproof)
    table(
        "A claim over all 29,281 DAGs on 5 nodes",
        ["claim", "forall", "networkx", "ratio"],
        [
            ["an empty function", duration(seconds(nothing)), "", ""],
            ["calls independencies()", duration(ours), duration(peer), f"{peer / ours:.0f}×"],
        ],
    )
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "test_plain.py")).write_text("def test_it(): pass")
        (claims := Path(folder, "claims.py")).write_text(FILE)
        pytest = [sys.executable, "-m", "pytest", plain]
        runs = [
            ("pytest on one empty test", pytest, 3),
            ("the same without dagproof's plugin", [*pytest, "-p", "no:dagproof"], 3),
            ("check, 3,781,503 DAGs on 6 nodes, all cores", [DAGPROOF, "check", claims], 1),
        ]
        timed = [(name, *process(*command, repeat=repeat)) for name, command, repeat in runs]
    rows = [[name, duration(time), f"{peak:.0f} MB"] for name, time, peak in timed]
    table("Whole processes", ["run", "time", "memory"], rows)


if __name__ == "__main__":
    main()
