"""Hypothesis strategies for dagproof's values."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

from hypothesis import strategies as st

import dagproof as dp

LETTERS = "ABCDEFGHIJKL"

names = st.text(st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), min_size=1, max_size=6)


@st.composite
def dags(draw, least=1, most=6, nodes=None):
    nodes = nodes or LETTERS[: draw(st.integers(least, most))]
    order = draw(st.permutations(list(nodes)))
    return dp.Dag([edge for edge in combinations(order, 2) if draw(st.booleans())], order)


@st.composite
def statements(draw, nodes):
    """Possibly set-valued statements; there must be two nodes."""
    first, second, *rest = draw(st.permutations(list(nodes)))
    parts = [[first], [second], [], []]
    for node in rest:
        parts[draw(st.integers(0, 3))].append(node)
    return dp.Statement(*parts[:3])


def _rows(size, least):
    weights = st.lists(st.integers(least, 4), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: [Fraction(weight, sum(row)) for weight in row])


@st.composite
def networks(draw, least=1, most=4, most_states=3, positive=False):
    """Small weights, so that zeros and chance independences are common."""
    graph = draw(dags(least, most))
    states = {node: draw(st.integers(2, most_states)) for node in graph.nodes}
    cpts = {}
    for node in graph.nodes:
        parents = draw(st.permutations(sorted(graph.parents(node))))
        count = prod(states[p] for p in parents)
        cpts[node] = (parents, [draw(_rows(states[node], int(positive))) for _ in range(count)])
    return dp.Network(states, cpts)


@st.composite
def distributions(draw, least=2, most=4):
    """A few non-zero cells."""
    states = {node: draw(st.integers(2, 3)) for node in LETTERS[: draw(st.integers(least, most))]}
    cells = st.sampled_from(list(product(*map(range, states.values()))))
    weights = draw(st.dictionaries(cells, st.integers(1, 2), min_size=1, max_size=8))
    total = sum(weights.values())
    return dp.Distribution(states, {cell: Fraction(w, total) for cell, w in weights.items()})
