"""A graph's equivalence class, and how what it entails compares with another graph."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from ..errors import LimitError
from ..formats.reading import Source, read_graph
from ..graphs.bits import mask_of
from ..graphs.chain import steps_towards
from ..graphs.cpdag import Cpdag, as_dag
from ..graphs.dag import Dag
from ..graphs.inclusion import unshared_statement
from ..graphs.statement import Statement
from ..notation.arrows import Edge, write_edges
from ..progress import Progress, silent

MAX_SHOWN_EDGES = 100

_UNCOUNTED = "not counted, as that is past the limit on its work"
_RELATIONS = {
    "same": "Equivalent: the two graphs entail the same statements.",
    "more": "The first graph entails more: all that the second does, and further statements.",
    "fewer": "The first graph entails fewer: the second entails all that it does, and more.",
    "incomparable": "Incomparable: each graph entails a statement that the other does not.",
}


class Move(NamedTuple):
    """An edge to add, or a covered edge to reverse, written as it stands before the reversal."""

    action: Literal["add", "reverse"]
    edge: Edge

    def __str__(self) -> str:
        return f"{self.action} {write_edges((), [self.edge], ())}"


@dataclass(frozen=True)
class Chain:
    """Moves from one DAG to another. They prove that `start` entails all that `end` does."""

    start: Dag
    end: Dag
    moves: tuple[Move, ...]

    @classmethod
    def between(cls, start: Dag, end: Dag, progress: Progress) -> Chain:
        moves = tuple(
            Move("reverse" if reverses else "add", (start.nodes[parent], start.nodes[child]))
            for reverses, parent, child in steps_towards(start, end, progress)
        )
        return cls(start, end, moves)

    def to_json(self) -> dict[str, Any]:
        moves = [{"action": action, "edge": list(edge)} for action, edge in self.moves]
        return {"start": self.start.to_json(), "end": self.end.to_json(), "moves": moves}


@dataclass(frozen=True, repr=False)
class Equivalence:
    """A graph's class. With a second graph, also their relation and its witnesses."""

    cpdag: Cpdag
    size: int | None
    """The number of DAGs in the class; None if counting them is past the limit."""
    relation: str | None = None
    """The first graph entails the `same`, `more`, `fewer` or `incomparable` statements."""
    only_first: Statement | None = None
    only_second: Statement | None = None
    chain: Chain | None = None
    """From the graph that entails more, or else the first, to the other."""

    def members(self) -> Iterator[Dag]:
        """Every DAG of the class, lazily."""
        return self.cpdag.members()

    def __bool__(self) -> bool:
        """False for two graphs that are not equivalent."""
        return self.relation in (None, "same")

    def to_json(self) -> dict[str, Any]:
        result = {"cpdag": self.cpdag.to_json(), "size": self.size}
        if self.relation is None:
            return result
        return result | {
            "relation": self.relation,
            "only_first": self.only_first and self.only_first.to_json(),
            "only_second": self.only_second and self.only_second.to_json(),
            "chain": self.chain and self.chain.to_json(),
        }

    def _lines(self) -> Iterator[str]:
        if self.relation is None:
            yield f"CPDAG: {self.cpdag}"
            # A Decimal prints at any length; an int may not.
            yield f"DAGs in the class: {f'{Decimal(self.size):,}' if self.size else _UNCOUNTED}"
            return
        yield _RELATIONS[self.relation]
        for which, statement in (("first", self.only_first), ("second", self.only_second)):
            if statement:
                yield f"Only the {which} entails: {statement}"
        if self.chain and self.chain.moves:
            ends = "second to the first" if self.relation == "fewer" else "first to the second"
            kinds = "Covered reversals" + " and additions" * (self.relation != "same")
            shown = len(self.chain.end.edges) <= MAX_SHOWN_EDGES
            yield f"{kinds} lead from the {ends}:"
            yield from [f"  from {self.chain.start}"] * shown
            yield from (f"    {move}" for move in self.chain.moves)
            yield from [f"  to {self.chain.end}"] * shown
        elif self.relation == "same" and not self.chain:
            yield "They have the same CPDAG. The chain of reversals is past the limit on its work."

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        from html import escape

        graphs = [self.chain.start, self.chain.end] if self.chain else [self.cpdag]
        figures = (
            ""
            if self.relation == "incomparable"
            else " ".join(g._repr_svg_() or "" for g in graphs)
        )
        return f"<div>{figures}</div><pre>{escape(repr(self))}</pre>"


def equivalence(
    graph: Source, other: Source | None = None, *, progress: Progress = silent
) -> Equivalence:
    """The Markov equivalence class of a graph, and its relation to another graph.

    >>> equivalence("X -> Y -> Z")
    CPDAG: X -- Y; Y -- Z
    DAGs in the class: 3
    >>> result = equivalence("X -> Y; Z", "X <- Y <- Z")
    >>> result.relation, [str(move) for move in result.chain.moves]
    ('more', ['reverse X -> Y', 'add Z -> Y'])
    """
    first = as_dag(read_graph(graph))
    cpdag = first.cpdag()
    if other is None:
        return Equivalence(cpdag, _size(cpdag))
    second = as_dag(read_graph(other))
    only_first, only_second = _only(first, second, progress), _only(second, first, progress)
    chain = None
    if only_first and only_second:
        relation = "incomparable"
    elif only_first:
        relation, chain = "more", Chain.between(first, second, progress)
    elif only_second:
        relation, chain = "fewer", Chain.between(second, first, progress)
    else:
        relation = "same"
        with suppress(LimitError):  # the shared CPDAG is witness enough
            chain = Chain.between(first, second, progress)
    return Equivalence(cpdag, _size(cpdag), relation, only_first, only_second, chain)


def _only(dag: Dag, other: Dag, progress: Progress) -> Statement | None:
    """A statement that `dag` entails and `other` does not."""
    if (found := unshared_statement(other, dag, progress)) is None:
        return None
    i, j, given = found
    return Statement.at(dag.nodes, min(i, j), max(i, j), mask_of(given))


def _size(cpdag: Cpdag) -> int | None:
    try:
        return cpdag.size
    except LimitError:
        return None
