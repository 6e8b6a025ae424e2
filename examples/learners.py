"""Well-known learners, for `dagproof audit examples/learners.py::NAME`."""

from functools import cache
from itertools import permutations

import dagproof as dp


def sparsest_permutation(oracle):
    """The first sparsest graph over all orders, each edge decided given all other predecessors."""
    return _sparsest(oracle, shrink=False)


def sparsest_with_zeros(oracle):
    """The same, but each edge is decided given the parents still left, which zeros require."""
    return _sparsest(oracle, shrink=True)


def _sparsest(oracle, shrink):
    @cache
    def parents(node, earlier):
        kept = earlier
        for other in sorted(earlier):
            if oracle(node, other, (kept if shrink else earlier) - {other}):
                kept -= {other}
        return sorted(kept)

    def edges(order):
        return [(p, v) for k, v in enumerate(order) for p in parents(v, frozenset(order[:k]))]

    return dp.Dag(min(map(edges, permutations(oracle.nodes)), key=len), oracle.nodes)


def pc(oracle):
    """causal-learn's PC with its default settings, asking the oracle instead of data."""
    import networkx as nx
    import numpy as np
    from causallearn.search.ConstraintBased.PC import pc as run_pc
    from causallearn.utils.cit import CIT_Base, register_ci_test

    nodes = oracle.nodes

    class OracleTest(CIT_Base):
        method = "oracle"

        def __call__(self, i, j, given=()):
            return float(oracle(nodes[i], nodes[j], [nodes[v] for v in given]))

    register_ci_test("oracle", OracleTest)
    unused_data = np.zeros((len(nodes) + 1, len(nodes)))
    ends = run_pc(unused_data, indep_test="oracle", show_progress=False).G.graph
    # ends[i, j] is the mark at i of the edge between i and j: -1 a tail, 1 an arrowhead.
    for i, j in np.argwhere((ends == 1) & (ends.T == 1)):
        return f"{nodes[i]} <-> {nodes[j]}"  # reported as no DAG or CPDAG
    return nx.relabel_nodes(nx.DiGraph(ends == -1), dict(enumerate(nodes)))
