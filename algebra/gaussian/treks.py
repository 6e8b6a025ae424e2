"""A minor of the covariance as a polynomial in coefficients and variances.

Replace the last variable among the rows and columns by its equation. Its noise counts only if it is
both a row and a column, and a parent only if it is not there already, as a determinant is
alternating. What this adds up are the systems of treks without sided intersection (Sullivant,
Talaska and Draisma, 2010). None of them cancel, so counting them first bounds the work.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import prod
from typing import Any

from flint import fmpz_mpoly_ctx

from ...errors import LimitError
from ...graphs.bits import Mask, mask_of
from ...graphs.paths import reachable
from ..factoring import Flint
from ..polynomial import require_terms
from .symbols import LinearSymbols

MAX_TREK_STEPS = 300_000
MAX_TREK_NODES = 12_000

_Minor = tuple[Mask, Mask]
"""Rows and columns, by their places in a topological order."""
_Step = tuple[int, tuple[str, ...], _Minor]
"""A sign and some symbols, times a smaller minor."""


class TrekSystems:
    """The minor with rows `row, *given` and columns `column, *given`.

    >>> from dagproof import Dag
    >>> TrekSystems(LinearSymbols(Dag.parse("X -> Y -> Z")), 0, 2, []).polynomial()
    w_X*a_XY*a_YZ
    """

    def __init__(self, symbols: LinearSymbols, row: int, column: int, given: Sequence[int]) -> None:
        dag = symbols.dag
        ancestors = reachable([row, column, *given], dag.parent_lists)
        if len(ancestors) > MAX_TREK_NODES:
            raise LimitError(
                f"a minor is limited to {MAX_TREK_NODES:,} ancestors, not {len(ancestors):,}; "
                "use --joint for the covariances, or ask `dagproof entails` whether it is zero"
            )
        self._symbols, self._order = symbols, [v for v in dag.order if v in ancestors]
        self._place = {v: place for place, v in enumerate(self._order)}
        shared, i, j = mask_of(map(self._place.__getitem__, given)), *map(self._bit, (row, column))
        self._whole, self._sign = (shared | i, shared | j), _sign(shared, i) * _sign(shared, j)
        self._steps: dict[_Minor, list[_Step]] = {(0, 0): []}
        waiting, count = [self._whole], 0
        while waiting:
            if (minor := waiting.pop()) not in self._steps:
                steps = self._steps[minor] = self._expanded(*minor)
                waiting += [smaller for *_, smaller in steps]
                if (count := count + len(steps)) > MAX_TREK_STEPS:
                    raise LimitError(
                        f"the minor's treks need more than the limit of {MAX_TREK_STEPS:,} steps; "
                        "condition on fewer variables, or use --joint for the covariances"
                    )

    @cached_property
    def count(self) -> int:
        """No fewer than the terms."""
        return int(self._counts[self._whole])

    def polynomial(self) -> Flint:
        live = [
            (symbols, self._counts[to]) for own in self._steps.values() for _, symbols, to in own
        ]
        used = {symbol for symbols, count in live if count for symbol in symbols}
        names = [symbol for symbol in self._symbols.parameters(self._order) if symbol in used]
        require_terms(self.count, len(names), "the minor", "use --joint for the covariances")
        ring = fmpz_mpoly_ctx.get(tuple(names) or ("unused",), "lex")
        atom = dict(zip(names, ring.gens(), strict=False))
        values = self._fold(lambda sign, symbols: sign * prod(map(atom.__getitem__, symbols)))
        return ring.constant(self._sign) * values[self._whole]

    @cached_property
    def _counts(self) -> dict[_Minor, Any]:
        return self._fold(lambda sign, symbols: 1)

    def _fold(self, weight: Callable[[int, tuple[str, ...]], Any]) -> dict[_Minor, Any]:
        values: dict[_Minor, Any] = {(0, 0): 1}
        for minor in sorted(self._steps, key=lambda minor: minor[0] | minor[1])[1:]:
            steps = self._steps[minor]
            values[minor] = sum(weight(s, by) * values[to] for s, by, to in steps if values[to])
        return values

    def _bit(self, node: int) -> Mask:
        return 1 << self._place[node]

    def _expanded(self, rows: Mask, columns: Mask) -> list[_Step]:
        node = self._order[(rows | columns).bit_length() - 1]
        steps: list[_Step] = [
            (a * b, up + down, (left, right))
            for a, up, left in self._to_parents(rows, node)
            for b, down, right in self._to_parents(columns, node)
        ]
        if rows & columns & (bit := self._bit(node)):  # it is the last of both, so the sign is +
            variance = self._symbols.variance(node)
            steps.append((1, (variance,) if variance else (), (rows - bit, columns - bit)))
        return steps

    def _to_parents(self, side: Mask, node: int) -> list[tuple[int, tuple[str, ...], Mask]]:
        if not side & (bit := self._bit(node)):
            return [(1, (), side)]
        rest = side - bit
        return [
            (_sign(rest, bit) * _sign(rest, up), (self._symbols.edge(parent, node),), rest | up)
            for parent in self._symbols.dag.parent_lists[node]
            if not rest & (up := self._bit(parent))
        ]


def _sign(others: Mask, bit: Mask) -> int:
    """Of moving one variable from the front to its place among the others."""
    return -1 if (others & bit - 1).bit_count() & 1 else 1
