"""Strictly positive networks with unremarkable entries: exact witnesses of non-entailment."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

from ..errors import DagproofError, LimitError
from ..graphs.dag import Dag
from .network import Network
from .parametrisation import States, state_counts

MAX_ROWS = 100_000
_ATTEMPTS = 12


def attempts() -> Iterator[int]:
    """Seeds for a search that almost every point ends. To run out of them is a fault."""
    yield from range(_ATTEMPTS)
    raise DagproofError(f"none of {_ATTEMPTS} points is a witness; this is a fault in dagproof")


def generic_networks(graph: Dag, states: States = 2) -> Iterator[Network]:
    """A fixed sequence of points with ever more digits, for as long as the caller rejects them.

    Each is a binary point lifted as `points` describes: only state 1 is told from the others.
    """
    counts = state_counts(graph.nodes, states)
    if sum(prod(counts[p] for p in parents) for parents in graph.parent_lists) > MAX_ROWS:
        raise LimitError(f"a witness would need more than the limit of {MAX_ROWS:,} table rows")
    for seed in attempts():
        random, whole, cpts = Random(seed), 10 ** (seed + 1), {}
        for node, count, parents in zip(graph.nodes, counts, graph.parent_lists, strict=True):
            patterns = list(product((False, True), repeat=len(parents)))
            # Rows differ where they can, so that a long chain passes at the first attempt.
            draw = random.sample if len(patterns) < whole else random.choices
            one = dict(zip(patterns, draw(range(1, whole), k=len(patterns)), strict=True))
            rows = []
            for values in product(*(range(counts[p]) for p in parents)):
                p = Fraction(one[tuple(value == 1 for value in values)], whole)
                rows.append([p if state == 1 else (1 - p) / (count - 1) for state in range(count)])
            cpts[node] = ([graph.nodes[p] for p in parents], rows)
        yield Network(dict(zip(graph.nodes, counts, strict=True)), cpts)


def faithful_network(graph: Dag, *, states: States = 2) -> Network:
    """A strictly positive network that violates every statement that the graph does not entail.

    >>> g = Dag.parse("X -> Y -> Z; X -> Z")
    >>> len(faithful_network(g, states=3).independencies())
    0
    """
    entailed = graph.independencies()
    return next(net for net in generic_networks(graph, states) if net.independencies() == entailed)
