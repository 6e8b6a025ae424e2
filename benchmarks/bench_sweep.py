"""The main job beside the peers' d-separation alone, and the enumeration of shapes beside nauty.

A peer computes only I(G), on ready-made graphs: a seeded sample of the shapes, scaled to all of
them. ciflypy reuses its parsed rule table and sets, and one search serves all the partners of a
node. dagproof's time is that of the whole process, with enumeration and both proofs, on every size
up to n. With `--long`, the sweep on 8 variables runs too, and sample shards on 9.
"""

import random
import shutil
import sys
from itertools import combinations

import ciflypy
import networkx as nx
import numpy as np
from bench_questions import RULES, in_agrum, positions
from harness import DAGPROOF, duration, process, random_dag, seconds, table

from dagproof.checks.claim import Options
from dagproof.checks.registry import find_claim
from dagproof.checks.sweep import run_shard
from dagproof.graphs.batch import to_dags
from dagproof.graphs.bits import members, subsets
from dagproof.graphs.orderly import shape_batches


def sample_of_shapes(n, size):
    """The number of shapes, and some drawn uniformly."""
    count = sum(len(weights) for _, weights in shape_batches(n))
    chosen, start, graphs = np.random.default_rng(n).choice(count, size, replace=False), 0, []
    for batch, weights in shape_batches(n):
        graphs += to_dags(
            batch[:, chosen[(start <= chosen) & (chosen < start + len(weights))] - start]
        )
        start += len(weights)
    return count, random.Random(n).sample(graphs, size)


def questions(n):
    for i, j in combinations(range(n), 2):
        for given in subsets((1 << n) - 1 - (1 << i) - (1 << j)):
            yield {i}, {j}, set(members(given))


def with_ciflypy(graphs):
    n = len(graphs[0].nodes)
    searches = [
        (ciflypy.Sets({"X": [i], "Z": list(members(given))}, RULES), later)
        for i in range(n)
        for given in subsets((1 << n) - 1 - (1 << i))
        if (later := {j for j in range(i + 1, n) if not given >> j & 1})
    ]
    ready = [ciflypy.Graph({"-->": positions(g)}, RULES) for g in graphs]
    return lambda: [
        sum([len(later.difference(ciflypy.reach(g, sets, RULES))) for sets, later in searches])
        for g in ready
    ]


def with_pyagrum(graphs):
    asked, ready = list(questions(len(graphs[0].nodes))), list(map(in_agrum, graphs))
    return lambda: [sum([g.dSeparation(*parts) for parts in asked]) for g in ready]


def with_networkx(graphs):
    asked = list(questions(len(graphs[0].nodes)))
    ready = [nx.relabel_nodes(g.to_networkx(), g.index) for g in graphs]
    return lambda: [sum([nx.is_d_separator(g, *parts) for parts in asked]) for g in ready]


PEERS = {
    "ciflypy": (with_ciflypy, 1),
    "pyAgrum": (with_pyagrum, 5),
    "networkx": (with_networkx, 50),
}


def peer_seconds(graphs):
    """For each peer, the time for one graph. Each must count as many separations as dagproof."""
    for name, (prepare, step) in PEERS.items():
        run = prepare(some := graphs[::step])
        if run() != [len(g.independencies()) for g in some]:
            raise SystemExit(f"{name} and dagproof disagree")
        yield name, seconds(run) / len(some)


def main_job(n, repeat):
    count, graphs = sample_of_shapes(n, 2000)
    peers = {name: each * count for name, each in peer_seconds(graphs)}
    for name, total in peers.items():
        yield n, f"{name}, I(G) alone", duration(total), "", ""
    for title, jobs in (("all cores", []), ("one core", ["--jobs", 1])):
        command = [DAGPROOF, "check", "entailment", "open-dense", "-n", n, *jobs]
        taken, peak = process(*command, repeat=repeat)
        ratio = f"{min(peers.values()) / taken:.0f}×"
        yield n, f"dagproof, {title}", duration(taken), f"{peak:.0f} MB", ratio


def one_graph(n):
    rng = random.Random(n)
    graphs = [random_dag(n, rng) for _ in range(200)]
    ours = seconds(lambda: [g.independencies() for g in graphs]) / len(graphs)
    peers = (f"{duration(each)} ({each / ours:,.0f}×)" for _, each in peer_seconds(graphs))
    return n, duration(ours), *peers


def enumeration(n):
    ours = seconds(lambda: sum(len(weights) for _, weights in shape_batches(n)))
    nauty = f"nauty-geng -q {n} | nauty-directg -a -u"
    peer = process("sh", "-c", nauty)[0] if shutil.which("nauty-geng") else None
    return n, duration(ours), f"{duration(peer)} ({peer / ours:.1f}×)" if peer else "not installed"


def nine_variables(samples=20):
    claim = find_claim("entailment", Options())
    shards = claim.shards(9)
    run_shard(claim.examine, 9, shards, 0)
    chosen = random.Random(9).sample(range(shards), samples)
    each = seconds(lambda: [run_shard(claim.examine, 9, shards, k) for k in chosen], 1) / samples
    return f"{shards:,}", samples, duration(each), duration(each * shards)


if __name__ == "__main__":
    is_long = "--long" in sys.argv
    sizes = [(7, 5), (8, 1)] if is_long else [(7, 5)]
    header = ["n", "job", "time", "memory", "against the fastest peer"]
    table("The main job", header, (row for size in sizes for row in main_job(*size)))
    table("I(G) of one DAG", ["n", "dagproof", *PEERS], map(one_graph, (6, 8, 10)))
    table("All shapes, on one core", ["n", "dagproof", "nauty"], map(enumeration, (7, 8)))
    if is_long:
        header = ["shards", "timed", "one shard", "all, on one core"]
        table("An estimate for n = 9", header, [nine_variables()])
