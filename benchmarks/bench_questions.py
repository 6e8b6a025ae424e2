"""Questions about one graph, beside networkx, ciflypy and pyAgrum.

Every tool gets its own graph and its own form of each question beforehand, and the verdicts must
agree. A time is the best of three passes, per question. `Dag.entails` gives a verdict, as the
peers do; `dp.entails` also builds the witness and checks it. ciflypy reuses its parsed graph, rule
table and sets. Ratios are the peer's time over that of `Dag.entails`, or of `Dag.cpdag`.

CPDAGs that differ are counted and do not stop the run: pyAgrum 3.3.1 is wrong on a few graphs. One
is `A -> C -> B -> E; A -> D -> B; A -> F -> B; C -> D -> F; C -> F; C -> G -> E`, where it directs
the three edges into B, though covered reversals turn each of them round.
"""

import random
import sys
from itertools import pairwise

import ciflypy
import networkx as nx
import pyagrum as gum
from harness import DAGPROOF, duration, process, random_dag, seconds, table

import dagproof as dp

RULES = ciflypy.Ruletable(
    """EDGES --> <--
SETS X, Z
START <-- AT X
OUTPUT ...

--> | <-- | current in Z
... | ... | current not in Z""",
    table_as_string=True,
)


def named(edges, n):
    return dp.Dag([(f"V{a}", f"V{b}") for a, b in edges], [f"V{v}" for v in range(n)])


def sparse(n, rng):
    """Three edges a node."""
    return named({tuple(sorted(rng.sample(range(n), 2))) for _ in range(3 * n)}, n)


def k_tree(n, k, rng):
    """A chordal graph: each new node joins k nodes of a clique."""
    cliques = [list(range(k + 1))]
    for v in range(k + 1, n):
        cliques.append([*rng.sample(rng.choice(cliques), k), v])
    return named({(a, b) for clique in cliques for a in clique for b in clique if a < b}, n)


def positions(g):
    return [(p, v) for v, parents in enumerate(g.parent_lists) for p in parents]


def in_agrum(g):
    dag = gum.DAG()
    dag.addNodes(len(g.nodes))
    for v in g.order:  # pyAgrum looks for a cycle at each arc, which is quick in this order
        for p in g.parent_lists[v]:
            dag.addArc(p, v)
    return dag


def beside(ours, peer):
    return (
        f"{duration(peer)} ({peer / ours:.2g}×)"
        if peer < 99 * ours
        else f"{duration(peer)} ({peer / ours:,.0f}×)"
    )


def question_row(title, g, statements):
    cpdag, graph, agrum = g.cpdag(), g.to_networkx(), in_agrum(g)
    fly = ciflypy.Graph({"-->": positions(g)}, RULES)
    by_name = [(set(s.left), set(s.right), set(s.given)) for s in statements]
    by_number = [tuple(map(set, s.locate(g.index))) for s in statements]
    parsed = [(ciflypy.Sets({"X": x, "Z": z}, RULES), y) for x, y, z in by_number]
    tools = [
        lambda: [g.entails(s) for s in statements],
        lambda: [dp.entails(g, s).entailed for s in statements],
        lambda: [cpdag.entails(s) for s in statements],
        lambda: [nx.is_d_separator(graph, *parts) for parts in by_name],
        lambda: [agrum.dSeparation(*parts) for parts in by_number],
        lambda: [y.isdisjoint(ciflypy.reach(fly, sets, RULES)) for sets, y in parsed],
    ]
    if len({tuple(tool()) for tool in tools}) != 1:
        raise SystemExit(f"the tools disagree on {title}")
    times = [seconds(tool) / len(statements) for tool in tools]
    return [title, *map(duration, times[:3]), *(beside(times[0], peer) for peer in times[3:])]


def question_rows(rng):
    for n in (1000, 10_000):
        g = sparse(n, rng)
        picks = [rng.sample(g.nodes, 2 + n // 20) for _ in range(10)]
        asked = [dp.Statement(a, b, rest) for a, b, *rest in picks]
        yield question_row(f"{n:,} nodes, random questions, {n // 20} given", g, asked)
    asked = []
    for _, _, *rest in picks:
        a, b = sorted(rng.sample(sorted(set(g.nodes) - set(rest)), 2), key=g.index.get)
        below = g.descendants(b)
        asked.append(dp.Statement(b, a, (set(rest) - below | g.parents(b)) - {a}))
    yield question_row("10,000 nodes, entailed, about 500 given", g, asked)
    ends = dp.Statement("V0", "V9999")
    yield question_row(
        "a path of 10,000, end to end", named(pairwise(range(10_000)), 10_000), [ends]
    )


def cpdag_row(title, graphs):
    networks, differing = [], 0
    for g in graphs:
        network = gum.BayesNet()
        for name in g.nodes:
            network.add(name, 2)
        network.addArcs([(g.nodes[p], g.nodes[v]) for v in g.order for p in g.parent_lists[v]])
        networks.append(network)
        undirected = {frozenset(map(g.index.get, edge)) for edge in g.cpdag().undirected}
        differing += set(map(frozenset, gum.EssentialGraph(network).edges())) != undirected
    ours = seconds(lambda: [g.cpdag() for g in graphs]) / len(graphs)
    peer = seconds(lambda: [gum.EssentialGraph(network) for network in networks]) / len(graphs)
    return [title, duration(ours), beside(ours, peer), f"{differing} of {len(graphs)}"]


def class_row(title, g):
    other = dp.Dag([*g.cpdag().member().edges, (g.nodes[0], "extra")])
    g = dp.Dag(g.edges, other.nodes)
    times = (seconds(lambda: dp.equivalence(g), 1), seconds(lambda: dp.equivalence(g, other), 1))
    return [title, f"{len(g.edges):,}", *map(duration, times)]


def main():
    rng = random.Random(0)
    header = [
        "",
        "`Dag.entails`",
        "`dp.entails`",
        "`Cpdag.entails`",
        "networkx",
        "pyAgrum",
        "ciflypy",
    ]
    table("One question", header, question_rows(rng))
    cases = {
        "7 nodes": [random_dag(7, rng) for _ in range(300)],
        "100 nodes": [sparse(100, rng) for _ in range(10)],
        "300 nodes": [sparse(300, rng)],
    }
    table(
        "A DAG's CPDAG",
        ["", "dagproof", "pyAgrum", "CPDAGs that differ"],
        (cpdag_row(*c) for c in cases.items()),
    )
    cases = {"sparse": sparse(10_000, rng), "2-tree": k_tree(10_000, 2, rng)}
    cases["10-tree"] = k_tree(10_000, 10, rng)
    header = ["", "edges", "CPDAG and size", "with a comparison"]
    table("`equivalence` on 10,000 nodes", header, (class_row(*c) for c in cases.items()))
    ours, _ = process(DAGPROOF, "entails", "X -> Y -> Z", "X _||_ Z | Y", repeat=5)
    peer, _ = process(sys.executable, "-c", "import sympy", repeat=5)
    header = ["`dagproof entails`", '`python -c "import sympy"`']
    table("A whole process", header, [[duration(ours), beside(ours, peer)]])


if __name__ == "__main__":
    main()
