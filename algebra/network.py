"""Exact Bayesian networks: a DAG with a table of fractions for each node."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import lcm, prod
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..graphs.dag import Dag
from ..graphs.model import IndependenceModel, require_same_nodes
from ..graphs.statement import Names, Statement, as_names, locate
from ..notation.names import quote
from ..notation.numbers import in_full, roughly
from .distribution import Distribution
from .elimination import Factor, joint_table, marginal_table, require_cells
from .exact import Number, fraction, named_states, state_position
from .holding import holding_statements, require_few_variables

FORMAT = "dagproof-network/1"


class Cpt(NamedTuple):
    """A node's distribution for each state of its parents, the last parent running fastest."""

    parents: tuple[str, ...]
    rows: tuple[tuple[Fraction, ...], ...]


@dataclass(frozen=True, init=False, repr=False)
class Network:
    """A categorical Bayesian network. Nodes are kept sorted; states and parents, as given.

    >>> cpts = {"A": ([], [["1/2", "1/2"]]), "B": (["A"], [[1, 0], ["0.2", "0.8"]])}
    >>> net = Network({"A": 2, "B": 2}, cpts)
    >>> net.marginal("B").probability({"B": 1})
    Fraction(2, 5)
    """

    graph: Dag
    state_lists: tuple[tuple[str, ...], ...]
    cpt_list: tuple[Cpt, ...]
    rescaled_rows: int = field(compare=False)
    """How many rows a reader rescaled to make them add up to 1."""

    def __init__(
        self,
        states: Mapping[str, int | Iterable[str]],
        cpts: Mapping[str, tuple[Sequence[str], Iterable[Iterable[Number]]]],
    ) -> None:
        """`cpts` gives each node's parents and rows. Every row must add up to exactly 1."""
        named = named_states(states)
        locate(
            [name for node, (parents, _) in cpts.items() for name in (node, *parents)],
            dict.fromkeys(named, 0),
        )
        if missing := [node for node in named if node not in cpts]:
            raise InputError(f"{quote(missing[0])} has no table")
        checked = {node: _checked(node, named, *cpt) for node, cpt in cpts.items()}
        self.__dict__.update(vars(self.from_cpts(named, checked)))

    @classmethod
    def from_cpts(
        cls, states: Mapping[str, tuple[str, ...]], cpts: Mapping[str, Cpt], rescaled_rows: int = 0
    ) -> Network:
        """Skip all checks but those of the graph."""
        graph = Dag([(p, node) for node, (parents, _) in cpts.items() for p in parents], states)
        network = object.__new__(cls)
        network.__dict__.update(
            graph=graph,
            state_lists=tuple(states[node] for node in graph.nodes),
            cpt_list=tuple(cpts[node] for node in graph.nodes),
            rescaled_rows=rescaled_rows,
        )
        return network

    @classmethod
    def along(cls, graph: Dag, joint: Distribution) -> Network:
        """The conditional tables of a distribution; uniform where the parents' states never occur.

        This has the same distribution exactly when the graph is Markov to it.
        """
        require_same_nodes(graph.nodes, joint.nodes)
        cpts = {}
        for v, parents in enumerate(graph.parent_lists):
            shape = [len(joint.state_lists[u]) for u in (*parents, v)]
            require_cells(prod(shape), f"the table of {quote(graph.nodes[v])}")
            family, weights = joint.table.marginal([*parents, v]), np.zeros(shape, object)
            weights[tuple(family.cells)] = family.weights
            uniform = (Fraction(1, shape[-1]),) * shape[-1]
            rows = (
                tuple(Fraction(weight, total) for weight in row) if (total := sum(row)) else uniform
                for row in weights.reshape(-1, shape[-1]).tolist()
            )
            cpts[graph.nodes[v]] = Cpt(tuple(graph.nodes[p] for p in parents), tuple(rows))
        return cls.from_cpts(joint.states, cpts)

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.graph.nodes

    @property
    def states(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.nodes, self.state_lists, strict=True))

    @property
    def cpts(self) -> dict[str, Cpt]:
        return dict(zip(self.nodes, self.cpt_list, strict=True))

    def labelled_rows(self, node: str) -> Iterator[tuple[tuple[str, ...], tuple[Fraction, ...]]]:
        """Each row of a node's table, after the states of its parents."""
        index = self.graph.index
        parents, rows = self.cpt_list[locate([node], index)[0]]
        return zip(product(*(self.state_lists[index[p]] for p in parents)), rows, strict=True)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        """Each table with its denominators cleared, on the axes (parents..., node)."""
        factors = []
        for v, (parents, rows) in enumerate(self.cpt_list):
            axes = (*locate(parents, self.graph.index), v)
            scale = lcm(*{p.denominator for row in rows for p in row})
            weights = [p.numerator * (scale // p.denominator) for row in rows for p in row]
            shape = [len(self.state_lists[axis]) for axis in axes]
            factors.append(Factor(axes, np.array(weights, object).reshape(shape)))
        return tuple(factors)

    def distribution(self) -> Distribution:
        """The joint distribution."""
        return self._distribution

    @cached_property
    def _distribution(self) -> Distribution:
        table = joint_table(self.factors, self.graph.order)
        return Distribution.from_table(self.nodes, self.state_lists, table)

    def marginal(self, variables: Names) -> Distribution:
        """The distribution of a few variables. Only their ancestors cost anything."""
        names = as_names(variables)
        if not (kept := locate(names, self.graph.index)):
            raise InputError("a marginal needs at least one variable")
        table = marginal_table(self.graph, self.factors, kept)
        return Distribution.from_table(names, [self.state_lists[v] for v in kept], table)

    def holds(self, statement: Statement | str) -> bool:
        return not self.l1(statement)

    def l1(self, statement: Statement | str) -> Fraction:
        """The paper's measure of dependence; see `Distribution.l1`."""
        statement = Statement.parse(statement)
        if self.graph.entails(statement):
            return Fraction(0)
        return self.marginal(statement.variables).l1(statement)

    def independencies(self) -> IndependenceModel:
        """I(P): every statement that holds, whether or not the graph entails it."""
        require_few_variables(len(self.nodes))
        return holding_statements(self.distribution().table, self.graph.independencies())

    def distance(self, other: Network | Distribution) -> Fraction:
        """Total variation."""
        joint = other.distribution() if isinstance(other, Network) else other
        return self.distribution().distance(joint)

    def intervene(self, forced: Mapping[str, object]) -> Network:
        """The network in which some nodes are cut from their parents and set to a state."""
        cpts = self.cpts
        for v, (node, state) in zip(locate(forced, self.graph.index), forced.items(), strict=True):
            states = self.state_lists[v]
            chosen = state_position(node, states, state)
            cpts[node] = Cpt((), (tuple(Fraction(k == chosen) for k in range(len(states))),))
        return Network(self.states, cpts)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "states": {node: list(names) for node, names in self.states.items()},
            "cpts": {
                node: {"parents": list(parents), "rows": [list(map(in_full, row)) for row in rows]}
                for node, (parents, rows) in self.cpts.items()
            },
        }

    def __repr__(self) -> str:
        return f"<Network: {len(self.nodes):,} nodes, {len(self.graph.edges):,} edges>"

    def _repr_html_(self) -> str:
        from .display import html_tables

        return f"<div>{self.graph._repr_svg_() or ''}</div>{html_tables(self)}"


def _checked(
    node: str,
    states: Mapping[str, tuple[str, ...]],
    parents: Sequence[str],
    rows: Iterable[Iterable[Number]],
) -> Cpt:
    cpt = Cpt(tuple(parents), tuple(tuple(map(fraction, row)) for row in rows))
    if len(set(parents)) < len(parents):
        raise InputError(f"{quote(node)} has the same parent twice")
    if len(cpt.rows) != (needed := prod(len(states[p]) for p in parents)):
        raise InputError(f"{quote(node)} has {len(cpt.rows)} rows where {needed} are needed")
    for number, row in enumerate(cpt.rows, 1):
        scale = lcm(*(p.denominator for p in row))
        weights = [p.numerator * (scale // p.denominator) for p in row]
        if len(row) != len(states[node]):
            fault = f"has {len(row)} numbers for {len(states[node])} states"
        elif min(weights) < 0:
            fault = f"has the negative probability {roughly(min(row))}"
        elif sum(weights) != scale:
            fault = f"adds up to {in_full(sum(row))}, not 1"
        else:
            continue
        raise InputError(f"row {number} of {quote(node)} {fault}")
    return cpt
