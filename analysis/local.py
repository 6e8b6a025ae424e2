"""What can be proved about a network too large for every statement, within a count of work.

One extra independence proves the network unfaithful, and one dispensable edge proves it not
minimal. Minimality is settled either way if every family of the class can be afforded (see
`graphs.removals`). Faithfulness is never settled in its favour here.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice

import numpy as np

from ..algebra.distribution import Distribution
from ..algebra.elimination import MAX_TABLE_CELLS, marginal_table, plan_elimination
from ..algebra.gaussian.covariance import MAX_COVARIANCE_VARIABLES, Covariance
from ..algebra.gaussian.linear_model import LinearModel
from ..algebra.network import Network
from ..graphs.dag import Dag
from ..graphs.notions import Notions
from ..graphs.removals import Removal, families, removals
from ..graphs.statement import Statement
from ..progress import Progress
from .verdicts import Classification

Model = Network | LinearModel

WORK_PER_STAGE = 40_000_000
"""In products of small integers; the other costs are converted to that."""
LARGEST_NEIGHBOURHOOD = 4
_MAX_LISTED = 20_000

_Attempt = Callable[[list[int]], tuple[int, Distribution | Covariance | None]]
"""The work spent on some variables, and their marginal if it can be afforded."""


def classify_locally(network: Model, progress: Progress) -> Classification:
    graph = network.graph
    idle = list(edges_without_effect(network))
    extra = [removal.statement for removal in idle]
    searched = ["every coefficient, for edges without effect"]
    if isinstance(network, Network):
        extra += _determined(network)
        searched = ["every table, for edges without effect and nodes that their parents determine"]
    dispensable, minimal = idle, False if idle else None
    if not idle:
        dispensable, minimal, note = _search_families(network, progress)
        extra += [removal.statement for removal in dispensable]
        searched.append(note)
    found, note = _search_small_sets(network, progress)
    extra += found
    faithful = False if extra else None
    adjacency = False if any(graph.adjacent(*s.left, *s.right) for s in extra) else None
    in_graph = any({r.parent, *r.others} == graph.parents(r.child) for r in dispensable)
    return Classification(
        source=network,
        graph=graph,
        markov=True,
        faithful=faithful,
        u_minimal=faithful,
        minimal=minimal,
        extra=tuple(dict.fromkeys(extra)),
        removal=dispensable[0] if dispensable else None,
        edges_without_effect=tuple(removal[:2] for removal in idle),
        notions=Notions(
            sgs_minimal=False if in_graph else minimal or None,
            frugal=False if dispensable else None,
            u_frugal=False if dispensable else None,
            adjacency_faithful=adjacency,
            restricted_faithful=adjacency,
        ),
        rescaled_rows=getattr(network, "rescaled_rows", 0),
        searched=(*searched, note),
    )


def edges_without_effect(network: Model) -> Iterator[Removal]:
    """The edges whose parent changes no row of the child's table, or has the coefficient 0."""
    if isinstance(network, LinearModel):
        for child, equation in enumerate(network.equations):
            edges = zip(
                removals(network.nodes, child, tuple(equation)), equation.values(), strict=True
            )
            yield from (removal for removal, coefficient in edges if not coefficient)
        return
    for (*parents, child), table in network.factors:
        for axis, removal in enumerate(removals(network.nodes, child, tuple(parents))):
            if (table == table.take([0], axis)).all():
                yield removal


def _determined(network: Network) -> Iterator[Statement]:
    """A function of its parents is, given them, independent even of its children."""
    graph = network.graph
    for node, factor in zip(graph.nodes, network.factors, strict=True):
        if (np.count_nonzero(factor.weights, axis=-1) == 1).all():
            for child in sorted(graph.children(node)):
                yield Statement(node, child, graph.parents(node))


def _search_families(network: Model, progress: Progress) -> tuple[list[Removal], bool | None, str]:
    """The dispensable edges found, whether the graph is minimal, and what was searched."""
    listed = list(islice((f for f in families(network.graph.cpdag()) if f[1]), _MAX_LISTED))
    sets = [(child, *parents) for child, parents in listed]
    found, done = [], 0
    for k, marginal in _marginals(network, sets, partial(progress, "searching families")):
        found += [r for r in removals(network.nodes, *listed[k]) if marginal.holds(r.statement)]
        done += 1
    if done == len(listed) < _MAX_LISTED:
        note = f"all {done:,} families of all equivalent graphs, which settles minimality"
        return found, not found, note
    return found, False if found else None, f"{done:,} of the families of equivalent graphs"


def _search_small_sets(network: Model, progress: Progress) -> tuple[list[Statement], str]:
    graph = network.graph
    sets = list(islice(_small_sets(graph), _MAX_LISTED))
    found, done = [], 0
    for _, marginal in _marginals(network, sets, partial(progress, "searching small sets")):
        found += [s for s in marginal.independencies() if not graph.entails(s)]
        done += 1
    share = f"all {done:,}" if done == len(sets) < _MAX_LISTED else f"{done:,} of the"
    return found, (
        f"every statement within {share} pairs and connected sets of "
        f"up to {LARGEST_NEIGHBOURHOOD} variables"
    )


def _small_sets(graph: Dag) -> Iterator[tuple[int, ...]]:
    """Connected sets from edges upward, then the pairs that are not adjacent."""
    around = [{*p, *c} for p, c in zip(graph.parent_lists, graph.child_lists, strict=True)]
    smaller: Iterable[tuple[int, ...]] = [(v,) for v in range(len(around))]
    for _ in range(LARGEST_NEIGHBOURHOOD - 1):
        larger: dict[tuple[int, ...], None] = {}
        for nodes in smaller:
            for v in sorted(set().union(*(around[u] for u in nodes)).difference(nodes)):
                if (grown := tuple(sorted((*nodes, v)))) not in larger:
                    larger[grown] = None
                    yield grown
        smaller = larger
    yield from ((a, b) for a, b in combinations(range(len(around)), 2) if b not in around[a])


def _marginals(
    network: Model, sets: Sequence[tuple[int, ...]], progress: Callable[[int, int], None]
) -> Iterator[tuple[int, Distribution | Covariance]]:
    """The place and the exact marginal of each set, for as long as the work of one stage lasts."""
    attempt = _tables(network) if isinstance(network, Network) else _covariances(network)
    spent = 0
    for place, nodes in enumerate(sets):
        if spent > WORK_PER_STAGE:
            return
        progress(place, len(sets))
        cost, marginal = attempt(sorted(nodes))
        spent += cost
        if marginal is not None:
            yield place, marginal


def _tables(network: Network) -> _Attempt:
    digits = [int(factor.weights.max()).bit_length() for factor in network.factors]

    def attempt(kept: list[int]) -> tuple[int, Distribution | None]:
        plan = plan_elimination(network.graph, network.factors, kept)
        planning = len(plan.ancestors) * (100 + len(plan.ancestors) // 4)
        bits = sum(digits[v] for v in plan.ancestors)
        cost = plan.cost * (1 + bits // 256) + 300 * len(plan.ancestors) + 3000
        if plan.widest > MAX_TABLE_CELLS or cost > WORK_PER_STAGE // 8:
            return planning, None
        table = marginal_table(network.graph, network.factors, kept, plan)
        names = tuple(network.nodes[v] for v in kept)
        states = [network.state_lists[v] for v in kept]
        return planning + cost, Distribution.from_table(names, states, table)

    return attempt


def _covariances(model: LinearModel) -> _Attempt:
    def attempt(kept: list[int]) -> tuple[int, Covariance | None]:
        work, k = model.work(kept), len(kept)
        # Each of a family's statements takes an elimination, on minors k entries long.
        testing = k**4 * (1 + (k * work.bits) ** 2 // 1_000_000)
        cost = 4 * work.visits + work.products + testing + 3000
        if k > MAX_COVARIANCE_VARIABLES or cost > WORK_PER_STAGE // 8:
            return 2 * work.visits, None
        return cost, model.marginal([model.nodes[v] for v in kept])

    return attempt
