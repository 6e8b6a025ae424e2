"""`learn` beside causal-learn's PC and GES: how often each finds the right class, and how fast.

All get the same integer arrays, one sample for each network and N, and are timed in CPU seconds.
PC uses the G² test at its default level of 0.05, and also at 0.01; GES uses the BDeu score. A
recovery is the exact CPDAG: of the network if it is faithful, and of any minimal class if not.
"With ties" also counts a right class among those that `learn` lists as tied. The networks have 5
binary variables and half of all edges (random_networks.py), and played no part in tuning. The run
takes two to three minutes, most of it in GES.
"""

import random
import time
from collections import Counter

import numpy as np
from causallearn.search.ConstraintBased.PC import pc
from causallearn.search.ScoreBased.GES import ges
from harness import duration, table
from random_networks import faithful, minimal_unfaithful

import dagproof as dp
from dagproof.learning.sampling import CountSampler

ROWS = (1_000, 10_000, 100_000)
NETWORKS = 60


def marks(cpdag):
    """Each (a, b), by position, for a -> b or a -- b."""
    edges = [*cpdag.edges, *((b, a) for a, b in cpdag.undirected)]
    return frozenset((cpdag.nodes.index(a), cpdag.nodes.index(b)) for a, b in edges)


def peer_marks(graph):
    """causal-learn puts -1 at the tail of an edge. An edge with two heads fits no class."""
    heads = graph.graph == 1
    if (heads & heads.T).any():
        return None
    return frozenset(map(tuple, np.argwhere(graph.graph == -1).tolist()))


def ours(array):
    learned = dp.learn(array)
    return [marks(cpdag) for cpdag in (learned.cpdag, *learned.tied_classes)]


METHODS = {
    "dagproof": ours,
    "PC 0.05": lambda array: [peer_marks(pc(array, 0.05, "gsq", show_progress=False).G)],
    "PC 0.01": lambda array: [peer_marks(pc(array, 0.01, "gsq", show_progress=False).G)],
    "GES": lambda array: [peer_marks(ges(array, "local_score_BDeu")["G"])],
}


def compare(cases, rows, draws):
    hits, spent = Counter(), Counter()
    for network, right in cases:
        counts = CountSampler(network).draw(rows, draws).table
        array = draws.permutation(counts.cells.T.repeat(counts.weights.astype(int), axis=0))
        right = set(map(marks, right))
        for name, method in METHODS.items():
            start = time.process_time()
            answers = method(array)
            spent[name] += (time.process_time() - start) / len(cases)
            hits[name] += answers[0] in right
            hits["with ties"] += name == "dagproof" and not right.isdisjoint(answers)
    return hits, spent


if __name__ == "__main__":
    rng, draws, results = random.Random("benchmark"), np.random.default_rng(0), []
    for kind, make in (("faithful", faithful), ("minimal, unfaithful", minimal_unfaithful)):
        cases = [make(5, rng) for _ in range(NETWORKS)]
        results += [(kind, f"{rows:,}", *compare(cases, rows, draws)) for rows in ROWS]
    columns = [*METHODS, "with ties"]
    table(
        f"Classes recovered, of {NETWORKS}",
        ["networks", "N", *METHODS, "dagproof, with ties"],
        ([kind, rows, *(hits[name] for name in columns)] for kind, rows, hits, _ in results),
    )
    table(
        "Time for one sample, and its ratio to dagproof's",
        ["networks", "N", *METHODS],
        (
            [kind, rows, *(f"{duration(t)} ({t / spent['dagproof']:.1f}×)" for t in spent.values())]
            for kind, rows, _, spent in results
        ),
    )
