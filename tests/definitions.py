"""The plain definitions, slow and obvious, that the fast routines are tested against."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod

import dagproof as dp


def subsets(items):
    items = list(items)
    return [subset for size in range(len(items) + 1) for subset in combinations(items, size)]


def elementary_statements(nodes):
    return [
        dp.Statement(a, b, given)
        for a, b in combinations(nodes, 2)
        for given in subsets(v for v in nodes if v not in (a, b))
    ]


def is_open(dag, path, given):
    """Whether the nodes form a path that is open given a set."""
    if len(set(path)) < len(path) or not all(map(dag.adjacent, path, path[1:])):
        return False
    for before, node, after in zip(path, path[1:], path[2:], strict=False):
        if {before, after} <= dag.parents(node):
            if not set(given) & (dag.descendants(node) | {node}):
                return False
        elif node in given:
            return False
    return True


def joint(network):
    """Every cell of a network, with values in the order of its nodes."""
    tables = {node: dict(network.labelled_rows(node)) for node in network.nodes}
    states, cpts = network.states, network.cpts
    table = {}
    for cell in product(*network.state_lists):
        value = dict(zip(network.nodes, cell, strict=True))
        table[cell] = prod(
            tables[v][tuple(value[p] for p in cpts[v].parents)][states[v].index(value[v])]
            for v in network.nodes
        )
    return table


def minors(nodes, table, statement):
    """P(u,v,w)P(w) - P(u,w)P(v,w) at every (u, v, w) whose parts occur in the table."""
    uvw, uw, vw, w = Counter(), Counter(), Counter(), Counter()
    for cell, p in table.items():
        value = dict(zip(nodes, cell, strict=True))
        parts = (statement.left, statement.right, statement.given)
        a, b, c = (tuple(value[v] for v in part) for part in parts)
        uvw[a, b, c] += p
        uw[a, c] += p
        vw[b, c] += p
        w[c] += p
    return {
        (a, b, c): Fraction(uvw[a, b, c] * w[c] - uw[a, c] * vw[b, c])
        for a, c in uw
        for b, same in vw
        if same == c
    }


def holding(nodes, table):
    """I(P), as a set of elementary statements."""
    return {s for s in elementary_statements(nodes) if not any(minors(nodes, table, s).values())}
