"""Random networks, for tuning the learner and for measuring it."""

from fractions import Fraction
from math import prod

from harness import random_dag

import dagproof as dp
from dagproof.graphs.selector import minimal_to


def random_network(n, rng, density=0.5, most_states=2):
    """Each row is uniform on the simplex, to three decimals."""
    graph = random_dag(n, rng, density)
    states = {node: rng.randint(2, most_states) for node in graph.nodes}

    def row(size):
        cuts = [0, *sorted(rng.sample(range(1, 1000), size - 1)), 1000]
        return [Fraction(cuts[k + 1] - cuts[k], 1000) for k in range(size)]

    cpts = {}
    for node in graph.nodes:
        parents = sorted(graph.parents(node))
        cpts[node] = (parents, [row(states[node]) for _ in range(prod(map(states.get, parents)))])
    return dp.Network(states, cpts)


def faithful(n, rng, density=0.5, most_states=2):
    """A faithful network, and its class as the one right answer."""
    while True:
        network = random_network(n, rng, density, most_states)
        if network.independencies() == network.graph.independencies():
            return network, {network.graph.cpdag()}


def minimal_unfaithful(n, rng):
    """A binary network with an edge whose ends are independent, and all its minimal classes.

    One entry of the child's table is solved for that, as on the plane of Figure 2. The network is
    kept if its own class is still minimal.
    """
    while True:
        network = random_network(n, rng)
        edges = [edge for edge in network.graph.edges if len(network.graph.parents(edge[1])) > 1]
        if not edges:
            continue
        parent, child = rng.choice(edges)
        row = rng.randrange(len(network.cpts[child].rows))
        low, high = (
            _covariance(_with_entry(network, child, row, p), parent, child) for p in (0, 1)
        )
        if low * high < 0:
            network = _with_entry(network, child, row, low / (low - high))
            if network.graph.cpdag() in (minimal := set(minimal_to(network.independencies()))):
                return network, minimal


def _with_entry(network, node, row, p):
    parents, rows = network.cpts[node]
    rows = [*rows[:row], (1 - p, p), *rows[row + 1 :]]
    return dp.Network(network.states, network.cpts | {node: (parents, rows)})


def _covariance(network, a, b):
    p = network.distribution().probability
    return p({a: 1, b: 1}) - p({a: 1}) * p({b: 1})
