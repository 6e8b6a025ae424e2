"""Independence models, stored as their elementary statements.

I(G) and I(P) are semigraphoids, and a semigraphoid is determined by its elementary statements
(Matúš, 1992): `U _||_ V | W` belongs to it exactly when `u _||_ v | K` does for every u in U,
v in V and K between W and the union of U, V and W.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ..errors import InputError, LimitError
from ..notation.names import join_names
from .bits import Lanes, Mask, mask_of, members, pair_index, pairs, set_bits, subset_lanes
from .semigraphoid import close
from .statement import MAX_DISPLAYED_STATEMENTS, Statement, as_names, latex_list

MAX_MODEL_VARIABLES = 22


@dataclass(frozen=True, repr=False)
class IndependenceModel:
    """A set of elementary statements on some variables.

    `len` and iteration cover the elementary statements; `in` also takes set-valued ones.

    >>> model = IndependenceModel.of("ABC", ["A _||_ B, C"])
    >>> len(model), "A _||_ C | B" in model, "B _||_ C" in model
    (4, True, False)
    """

    nodes: tuple[str, ...]
    lanes: tuple[Lanes, ...]
    """For each of `bits.pairs`, the conditioning sets that make it independent."""

    @classmethod
    def of(cls, nodes: Iterable[str], statements: Iterable[Statement | str]) -> IndependenceModel:
        """The elementary parts of some statements. See `closure` for all that follows."""
        names = as_names(list(nodes))
        require_model_size(len(names))
        index = {name: v for v, name in enumerate(names)}
        lanes = [0] * len(pairs(len(names)))
        for statement in statements:
            for pair, sets in elementary_parts(
                *map(mask_of, Statement.parse(statement).locate(index))
            ):
                lanes[pair] |= sets
        return cls(names, tuple(lanes))

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: v for v, name in enumerate(self.nodes)}

    def closure(self) -> IndependenceModel:
        """The least semigraphoid that holds these statements."""
        return IndependenceModel(self.nodes, close(len(self.nodes), self.lanes))

    def holds(self, i: int, j: int, given: Mask) -> bool:
        """Membership of one elementary statement, by the positions of its variables."""
        return bool(self.lanes[pair_index(i, j)] >> given & 1)

    def separating_sets(self, a: str, b: str) -> Iterator[tuple[str, ...]]:
        """The sets given which two variables are independent, smallest first."""
        [i], [j], _ = Statement(a, b).locate(self.index)
        for given in sorted(set_bits(self.lanes[pair_index(i, j)]), key=int.bit_count):
            yield tuple([self.nodes[v] for v in members(given)])

    def __contains__(self, statement: Statement | str) -> bool:
        parts = elementary_parts(*map(mask_of, Statement.parse(statement).locate(self.index)))
        return all(self.lanes[pair] & sets == sets for pair, sets in parts)

    def __iter__(self) -> Iterator[Statement]:
        return (Statement.at(self.nodes, i, j, given) for i, j, given in self.positions())

    def positions(self) -> Iterator[tuple[int, int, Mask]]:
        """Each elementary statement as `holds` takes it: by pair, then smallest set first."""
        for (i, j), lanes in sorted(zip(pairs(len(self.nodes)), self.lanes, strict=True)):
            for given in sorted(set_bits(lanes), key=int.bit_count):
                yield i, j, given

    def __len__(self) -> int:
        return sum(map(int.bit_count, self.lanes))

    def _beside(self, other: IndependenceModel) -> Iterator[tuple[Lanes, Lanes]]:
        if not isinstance(other, IndependenceModel):
            raise TypeError("expected another IndependenceModel; use set(model) to mix with sets")
        require_same_nodes(self.nodes, other.nodes)
        return zip(self.lanes, other.lanes, strict=True)

    def __le__(self, other: IndependenceModel) -> bool:
        return all(a & b == a for a, b in self._beside(other))

    def __lt__(self, other: IndependenceModel) -> bool:
        return self <= other and self.lanes != other.lanes

    def __and__(self, other: IndependenceModel) -> IndependenceModel:
        return IndependenceModel(self.nodes, tuple(a & b for a, b in self._beside(other)))

    def __or__(self, other: IndependenceModel) -> IndependenceModel:
        return IndependenceModel(self.nodes, tuple(a | b for a, b in self._beside(other)))

    def __sub__(self, other: IndependenceModel) -> IndependenceModel:
        return IndependenceModel(self.nodes, tuple(a & ~b for a, b in self._beside(other)))

    def to_json(self) -> list[dict[str, list[str]]]:
        return [statement.to_json() for statement in self]

    def latex(self) -> str:
        """The elementary statements as an array, for maths mode."""
        return latex_list(self, len(self))

    def _repr_latex_(self) -> str:
        return f"$${latex_list(self, len(self), MAX_DISPLAYED_STATEMENTS)}$$"

    def __repr__(self) -> str:
        if len(self) > 24:
            return f"<IndependenceModel: {len(self):,} statements on {join_names(self.nodes)}>"
        return f"IndependenceModel.of({list(self.nodes)}, {[str(s) for s in self]})"


def elementary_parts(left: Mask, right: Mask, given: Mask) -> Iterator[tuple[int, Lanes]]:
    """The elementary statements that make up one statement, as a pair's index and its lanes."""
    for i in members(left):
        for j in members(right):
            # Shifting by a mask adds its variables to each conditioning set.
            yield pair_index(i, j), subset_lanes((left | right) - (1 << i) - (1 << j)) << given


def require_model_size(n: int) -> None:
    if n > MAX_MODEL_VARIABLES:
        raise LimitError(
            f"all statements on {n} variables are too many to hold (the limit is "
            f"{MAX_MODEL_VARIABLES} variables); ask about single statements instead"
        )


def require_same_nodes(first: tuple[str, ...], second: tuple[str, ...]) -> None:
    if first != second:
        odd = join_names(as_names(set(first) ^ set(second))[:12])
        raise InputError(f"both must have the same variables, but only one has {odd}")
