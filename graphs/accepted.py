"""Any set of statements, such as those that a test accepts, in the form that the selector needs.

The set need not be a semigraphoid, but I(G) is one. So a graph that entails `U, x _||_ V | W` also
entails its parts `U _||_ V | W` and `U _||_ V | W, x`, and once a part is rejected the whole need
not be asked about. That spares most of the 4^n / 2 questions and changes no answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from ..errors import LimitError
from ..progress import Progress, silent
from .bits import Lanes, Mask, members, pair_index, set_bits, subset_lanes, subsets
from .model import IndependenceModel
from .statement import Statement, as_names

MAX_SELECTOR_VARIABLES = 10

Holds = Callable[[Mask, Mask, Mask], bool]
"""Whether `left _||_ right | given` is in the set. Bit v stands for the v-th name in order."""

Sides = tuple[Mask, Mask]
"""The two sides of a statement, the smaller mask first."""


@dataclass(frozen=True, eq=False)
class Accepted:
    """A set of statements, asked once and then used for any number of graphs and orders.

    >>> held = {Statement("X", "Y"), Statement("X", "Z"), Statement("Y", "Z")}
    >>> xor = Accepted.of("XYZ", held.__contains__)
    >>> xor.covers(IndependenceModel.of("XYZ", ["X _||_ Y"]))
    True
    >>> xor.covers(IndependenceModel.of("XYZ", ["X _||_ Y, Z"]))
    False
    """

    nodes: tuple[str, ...]
    whole: Mapping[Sides, Lanes]
    """The statements that are in the set together with all their parts."""
    rejected: Mapping[Sides, Lanes]
    """The statements that are outside the set although all their parts are in it."""

    @classmethod
    def of(cls, nodes: Iterable[str], holds: Callable[[Statement], bool]) -> Accepted:
        """The statements, set-valued ones too, for which `holds` is true."""
        names = as_names(list(nodes))
        return cls.of_masks(names, lambda *masks: holds(statement_at(names, *masks)))

    @classmethod
    def of_model(cls, model: IndependenceModel) -> Accepted:
        """The statements that are `in` a model."""

        def failing(sides: Sides, asked: Lanes) -> Lanes:
            left, right = sides
            if (left | right).bit_count() > 2:
                return 0  # its parts are in the model, and so are all its elementary statements
            return asked & ~model.lanes[pair_index(left.bit_length() - 1, right.bit_length() - 1)]

        return cls._of_failing(model.nodes, failing, silent)

    @classmethod
    def of_masks(
        cls, nodes: tuple[str, ...], holds: Holds, *, progress: Progress = silent
    ) -> Accepted:
        """As `of`, for sorted nodes and a function of masks. No statement is asked twice."""

        def failing(sides: Sides, asked: Lanes) -> Lanes:
            return sum(1 << k for k in set_bits(asked) if not holds(*sides, k))

        return cls._of_failing(nodes, failing, progress)

    @classmethod
    def _of_failing(
        cls, nodes: tuple[str, ...], failing: Callable[[Sides, Lanes], Lanes], progress: Progress
    ) -> Accepted:
        if (n := len(nodes)) > MAX_SELECTOR_VARIABLES:
            raise LimitError(
                f"the selector takes up to {MAX_SELECTOR_VARIABLES} variables, not {n}; "
                "take a marginal"
            )
        whole: dict[Sides, Lanes] = {}
        rejected: dict[Sides, Lanes] = {}
        plan = _sides_and_parts(n)
        for done, (sides, undecided, parts) in enumerate(plan, 1):
            for part, step in parts:
                lanes = whole.get(part, 0)
                undecided &= lanes & lanes >> step  # the sets W that serve without x and with it
                if not undecided:
                    break
            else:
                if failed := failing(sides, undecided):
                    rejected[sides] = failed
                whole[sides] = undecided ^ failed
                progress("testing statements", done, len(plan))
        return cls(nodes, whole, rejected)

    def covers(self, entailed: IndependenceModel) -> bool:
        """Whether the set holds all of I(G), given as `graph.independencies()`."""
        for (left, right), lanes in self.rejected.items():
            for i in members(left):  # a graph separates two sets when it separates each pair
                for j in members(right):
                    lanes &= entailed.lanes[pair_index(i, j)]
            if lanes:
                return False
        return True


def statement_at(nodes: tuple[str, ...], left: Mask, right: Mask, given: Mask) -> Statement:
    """The statement that three masks stand for among sorted nodes."""
    return Statement.from_sorted(
        *(tuple([nodes[v] for v in members(mask)]) for mask in (left, right, given))
    )


def sides_of(one: Mask, other: Mask) -> Sides:
    return (one, other) if one < other else (other, one)


@cache
def _sides_and_parts(n: int) -> list[tuple[Sides, Lanes, list[tuple[Sides, Mask]]]]:
    """All sides, after their parts: with their conditioning sets, and each part that lacks an x."""
    everything = (1 << n) - 1
    plan = []
    for both in range(1 << n):
        outside = subset_lanes(everything - both)
        for left in subsets(both):
            if 0 < left < (right := both - left):
                parts = [
                    (sides_of(side - (1 << x), both - side), 1 << x)
                    for side in (left, right)
                    if side & side - 1  # more than one member
                    for x in members(side)
                ]
                plan.append(((left, right), outside, parts))
    return plan
