"""The CPT parametrisation: each joint probability as a product of conditional probabilities."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Any

from ..errors import LimitError, whole_number
from ..graphs.dag import Dag
from ..graphs.statement import locate
from ..notation.expressions import enclosed
from ..notation.system import Caption

States = int | Mapping[str, int]
"""One number of states for all variables, or a number for some while the others have two."""

Nodes = tuple[int, ...]
"""Positions of nodes."""

Cell = tuple[int, ...]
"""For each of some nodes, the position of a state."""

MAX_STATES = 10_000

# p is for joint probabilities, and o looks like a zero.
_LETTERS = "abcdefghijklmnqrstuvwxyz"


def state_counts(nodes: Sequence[str], states: States) -> tuple[int, ...]:
    """The number of states of each node.

    >>> state_counts("ABC", {"B": 3})
    (2, 3, 2)
    """
    if not isinstance(states, Mapping):
        return (whole_number(states, "the number of states", least=2),) * len(nodes)
    locate(states, {name: v for v, name in enumerate(nodes)})
    return tuple(
        whole_number(states.get(name, 2), f"the number of states of {name}", least=2)
        for name in nodes
    )


def cpt_row(free: Sequence[Any]) -> list[Any]:
    """A row of a CPT from its parameters, in any ring: state 0 is one minus the rest.

    >>> cpt_row([0, 1])
    [0, 0, 1]
    """
    return [1 - sum(free), *free]


class Parametrisation:
    """A DAG with states, and the symbols of its CPT parameters.

    A symbol is the node's letter, its state if it has more than two, and the states of its
    parents. It depends on the graph alone, so polynomials from separate calls can be combined.

    >>> model = Parametrisation(Dag.parse("X -> Y"), {"Y": 3})
    >>> list(model.parameters([0, 1])), model.entry(1, 0, (1,))
    (['x', 'y10', 'y20', 'y11', 'y21'], '1 - y11 - y21')
    """

    def __init__(
        self,
        dag: Dag,
        states: States | None = None,
        names: Sequence[tuple[str, ...]] | None = None,
    ) -> None:
        """The states are counted from 0, unless `names` lists those of each node."""
        if names is None:
            counts = state_counts(dag.nodes, 2 if states is None else states)
            if (most := max(counts)) > MAX_STATES:
                raise LimitError(f"{most:,} states are more than the limit of {MAX_STATES:,}")
            counted = {count: tuple(map(str, range(count))) for count in set(counts)}
            names = [counted[count] for count in counts]
        self.dag, self.states, self.counts = dag, tuple(names), tuple(map(len, names))

    def values(self, nodes: Iterable[int], cell: Iterable[int]) -> dict[str, str]:
        """Nodes and their states, by name."""
        names = self.dag.nodes
        return {names[v]: self.states[v][state] for v, state in zip(nodes, cell, strict=True)}

    def cells(self, nodes: Iterable[int]) -> Iterator[Cell]:
        """Every joint state of some nodes, the last running fastest."""
        return product(*[range(self.counts[v]) for v in nodes])

    def digits(self, nodes: Iterable[int], cell: Iterable[int]) -> str:
        """A joint state as a subscript. All states of a node have as many digits."""
        pairs = zip(nodes, cell, strict=True)
        return "".join([str(state).zfill(len(str(self.counts[v] - 1))) for v, state in pairs])

    def row(self, node: int, parents: Cell) -> list[str]:
        """The symbols of states 1, 2, ... of a node, given the states of its parents."""
        count, given = self.counts[node], self.digits(self.dag.parent_lists[node], parents)
        own = [self.digits([node], [state]) for state in range(1, count)] if count != 2 else [""]
        if self._letters:
            return [self._letters[node] + state + given for state in own]
        return [f"v{node + 1}x{state}{given}".rstrip("x") for state in own]

    def entry(self, node: int, state: int, parents: Cell) -> str:
        """One conditional probability as an expression."""
        row = self.row(node, parents)
        return row[state - 1] if state else " - ".join(["1", *row])

    def joint(self) -> Iterator[str]:
        """Each joint probability as a product of entries, in the order of `cells`."""
        parent_lists = self.dag.parent_lists
        entry = cache(lambda v, state, parents: enclosed(self.entry(v, state, parents)))
        for cell in self.cells(range(len(parent_lists))):
            yield "*".join(
                [
                    entry(v, cell[v], tuple([cell[p] for p in parent_lists[v]]))
                    for v in self.dag.order
                ]
            )

    def parameters(self, nodes: Iterable[int]) -> dict[str, dict[str, Any]]:
        """What each symbol of these nodes stands for."""
        return {
            symbol: {
                "node": self.dag.nodes[v],
                "state": state,
                "parents": self.values(self.dag.parent_lists[v], parents),
            }
            for v in nodes
            for parents in self.cells(self.dag.parent_lists[v])
            for symbol, state in zip(self.row(v, parents), self.states[v][1:], strict=True)
        }

    def __contains__(self, symbol: object) -> bool:
        """Whether this is the symbol of a parameter."""
        text, nodes = str(symbol), range(len(self.counts))
        stems = self._letters or {v: f"v{v + 1}x" for v in nodes}
        return symbol in self.parameters(v for v in nodes if f"{text}x".startswith(stems[v]))

    @cached_property
    def _letters(self) -> dict[int, str]:
        """Each node's initial where that is free, else a spare letter. A large graph has none."""
        nodes = self.dag.nodes
        if len(nodes) > len(_LETTERS):
            return {}
        spare, letters = dict.fromkeys(_LETTERS), {}
        for v, name in enumerate(nodes):
            if (initial := name[0].lower()) in spare:
                letters[v] = initial
                del spare[initial]
        others = [v for v in range(len(nodes)) if v not in letters]
        if len(others) > len(letters):  # as for X1, X2, X3, which read best as a, b, c
            return dict(enumerate(_LETTERS[: len(nodes)]))
        return letters | dict(zip(others, spare, strict=False))


def legend(parameters: Mapping[str, Mapping[str, Any]]) -> dict[str, Caption]:
    """Each parameter as the conditional probability that it is."""
    return {
        symbol: Caption.of_probability({meaning["node"]: meaning["state"]}, meaning["parents"])
        for symbol, meaning in parameters.items()
    }


def symbol_rows(parameters: Mapping[str, Mapping[str, Any]]) -> list[list[str]]:
    """The symbols of each row of each CPT."""
    rows: dict[tuple[str, ...], list[str]] = {}
    for symbol, meaning in parameters.items():
        rows.setdefault((meaning["node"], *meaning["parents"].values()), []).append(symbol)
    return list(rows.values())


def domain(parameters: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """The entries of the CPTs, none of which may be negative."""
    return [*parameters, *(" - ".join(["1", *row]) for row in symbol_rows(parameters))]
