"""Exact joint distributions of categorical variables, stored by their non-zero cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import Any

import numpy as np

from ..errors import InputError
from ..graphs.model import IndependenceModel, require_same_nodes
from ..graphs.statement import Names, Statement, as_names, locate
from ..notation.names import join_names, letters, sorted_names
from ..notation.numbers import in_full, roughly
from .exact import Number, fraction, named_states, state_position
from .holding import holding_statements
from .sparse import SparseTable

FORMAT = "dagproof-distribution/1"


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Distribution:
    """A joint distribution. Variables are kept sorted, and states in the order given.

    >>> cells = {(x, y, x ^ y): "1/4" for x in (0, 1) for y in (0, 1)}
    >>> xor = Distribution({"X": 2, "Y": 2, "Z": 2}, cells)
    >>> xor.holds("X _||_ Y"), xor.holds("X _||_ Z"), xor.holds("X _||_ Y, Z")
    (True, True, False)
    """

    nodes: tuple[str, ...]
    state_lists: tuple[tuple[str, ...], ...]
    table: SparseTable
    rescaled_rows: int = 0
    """1 if a reader rescaled the table to make it add up to 1."""

    def __init__(
        self,
        states: Mapping[str, int | Iterable[str]],
        probabilities: Mapping[Any, Number] | Iterable[tuple[Sequence[object], Number]],
        *,
        rescaled_rows: int = 0,
    ) -> None:
        """Each cell lists its values in the order of `states`. Cells left out are zero."""
        named = named_states(states)
        nodes = sorted_names(named)
        columns = [list(named).index(node) for node in nodes]
        cells: dict[tuple[int, ...], Fraction] = {}
        items = probabilities.items() if isinstance(probabilities, Mapping) else probabilities
        for values, number in items:
            if len(values) != len(nodes):
                raise InputError(f"the cell {list(values)} needs {len(nodes)} values")
            cell = tuple(
                state_position(node, named[node], values[column])
                for node, column in zip(nodes, columns, strict=True)
            )
            if cell in cells:
                raise InputError(f"the cell {list(values)} is given twice")
            cells[cell] = fraction(number)
            if cells[cell] < 0:
                found = roughly(cells[cell])
                raise InputError(f"the cell {list(values)} has the negative probability {found}")
        scale = lcm(*(p.denominator for p in cells.values()))
        weights = [p.numerator * (scale // p.denominator) for p in cells.values()]
        if sum(weights) != scale:
            found = in_full(Fraction(sum(weights), scale))
            raise InputError(f"the probabilities add up to {found}, not 1")
        table = SparseTable.of(np.array(list(cells)).T, weights)
        self.__dict__.update(nodes=nodes, state_lists=tuple(map(named.get, nodes)), table=table)
        self.__dict__.update(rescaled_rows=rescaled_rows)

    @classmethod
    def from_table(
        cls, nodes: tuple[str, ...], state_lists: Iterable[tuple[str, ...]], table: SparseTable
    ) -> Distribution:
        """Skip all checks, for sorted nodes. The table's weights need only be proportional."""
        distribution = object.__new__(cls)
        distribution.__dict__.update(nodes=nodes, state_lists=tuple(state_lists), table=table)
        return distribution

    @classmethod
    def numbered(cls, table: SparseTable) -> Distribution:
        """On A, B, ... with states 0, 1, ...; a constant gets a second state of probability 0."""
        states = [
            tuple(map(str, range(max(2, top + 1)))) for top in table.cells.max(axis=1).tolist()
        ]
        return cls.from_table(letters(len(states)), states, table)

    def relabelled(self, labels: Sequence[int]) -> Distribution:
        """The same nodes, with the one at position `labels[v]` in the part of that at v."""
        old = np.argsort(labels).tolist()
        return self.from_table(
            self.nodes, (self.state_lists[v] for v in old), self.table.marginal(old)
        )

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: v for v, name in enumerate(self.nodes)}

    @property
    def states(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.nodes, self.state_lists, strict=True))

    def items(self) -> Iterator[tuple[tuple[str, ...], Fraction]]:
        """The non-zero cells, with values in the order of `nodes`, and their probabilities."""
        total = self.table.total
        for cell, weight in zip(self.table.cells.T.tolist(), self.table.weights, strict=True):
            values = tuple(names[k] for names, k in zip(self.state_lists, cell, strict=True))
            yield values, Fraction(weight, total)

    def listing(self) -> str:
        """The non-zero cells on one line."""
        return "; ".join(f"P({join_names(cell)}) = {in_full(p)}" for cell, p in self.items())

    def __len__(self) -> int:
        """The number of non-zero cells."""
        return len(self.table.weights)

    def probability(self, event: Mapping[str, object]) -> Fraction:
        """The probability that some variables take these states."""
        matches = np.ones(len(self), bool)
        for v, (node, state) in zip(locate(event, self.index), event.items(), strict=True):
            matches &= self.table.cells[v] == state_position(node, self.state_lists[v], state)
        return Fraction(sum(self.table.weights[matches]), self.table.total)

    def marginal(self, variables: Names) -> Distribution:
        names = as_names(variables)
        if not (kept := locate(names, self.index)):
            raise InputError("a marginal needs at least one variable")
        state_lists = [self.state_lists[v] for v in kept]
        return Distribution.from_table(names, state_lists, self.table.marginal(kept))

    def holds(self, statement: Statement | str) -> bool:
        """Whether P(u,v,w)P(w) = P(u,w)P(v,w) at all values."""
        return not self.l1(statement)

    def l1(self, statement: Statement | str) -> Fraction:
        """The paper's measure of dependence: the sum of |P(u,v,w)P(w) - P(u,w)P(v,w)|."""
        return self.table.l1(*Statement.parse(statement).locate(self.index))

    def independencies(self) -> IndependenceModel:
        """I(P): every statement that holds."""
        return self._independencies

    @cached_property
    def _independencies(self) -> IndependenceModel:
        return holding_statements(self.table, IndependenceModel.of(self.nodes, []))

    def distance(self, other: Distribution) -> Fraction:
        """Total variation. States are matched by name."""
        require_same_nodes(self.nodes, other.nodes)
        columns = []
        for v, (own, their) in enumerate(zip(self.state_lists, other.state_lists, strict=True)):
            joint = {name: k for k, name in enumerate(dict.fromkeys(own + their))}
            columns.append(np.array([joint[name] for name in their])[other.table.cells[v]])
        totals = self.table.total, other.table.total
        gaps = SparseTable.of(
            np.hstack([self.table.cells, np.array(columns)]),
            np.concatenate([self.table.weights * totals[1], other.table.weights * -totals[0]]),
        )
        return Fraction(sum(map(abs, gaps.weights)), 2 * totals[0] * totals[1])

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "states": {node: list(names) for node, names in self.states.items()},
            "probabilities": [[list(values), in_full(p)] for values, p in self.items()],
        }

    @cached_property
    def _key(self) -> tuple[object, ...]:
        weights = tuple(self.table.weights // gcd(*self.table.weights))
        return self.nodes, self.state_lists, self.table.cells.tobytes(), weights

    def __eq__(self, other: object) -> bool:
        return self._key == other._key if isinstance(other, Distribution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        if len(self) > 32:
            return f"<Distribution: {len(self):,} non-zero cells on {join_names(self.nodes)}>"
        return f"Distribution({self.states}, { {cell: in_full(p) for cell, p in self.items()} })"

    def _repr_html_(self) -> str:
        from .display import html_tables

        return html_tables(self)
