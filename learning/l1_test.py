"""The paper's test, and the bounds on its errors (Proposition A.19).

The decision is exact. The bounds are natural logarithms, since 2^k overflows a float; each takes
floats or SymPy expressions, with the logarithm of 2 to match.
"""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ..algebra.sparse import SparseTable
from ..errors import LimitError
from ..graphs.bits import Mask

MAX_L1_TERMS = 2 * 10**9
"""Cells, summed over all statements."""

Real = Any
"""A float, a Fraction or a SymPy expression."""

_LN2 = math.log(2)


def l1_accepts(l1: Fraction, rows: int) -> bool:
    """Whether the L1 of an empirical distribution is below N^(-1/4), decided in integers.

    >>> l1_accepts(Fraction(1, 10), 9_999), l1_accepts(Fraction(1, 10), 10_000)
    (True, False)
    """
    return rows * l1.numerator**4 < l1.denominator**4


class L1Test:
    """The test on one table of counts. Its marginals are shared by all statements."""

    def __init__(self, table: SparseTable) -> None:
        shape = (table.cells.max(axis=1) + 1).tolist()
        if math.prod(3 * size + 1 for size in shape) > MAX_L1_TERMS:
            raise LimitError(
                f"{math.prod(shape):,} cells are too many for the l1 test; "
                "use the g2 test, or fewer variables"
            )
        self._rows = table.total
        # No sum below exceeds 2N².
        joint = np.zeros(shape, np.int64 if self._rows < 1 << 31 else object)
        joint[tuple(table.cells)] = table.weights
        self._marginals = [joint]
        for v in range(len(shape)):
            summed = [marginal.sum(axis=v, keepdims=True) for marginal in self._marginals]
            self._marginals = summed + self._marginals  # bit v of a position: v is kept

    def l1(self, left: Mask, right: Mask, given: Mask) -> Fraction:
        on = self._marginals
        gaps = on[left | right | given] * on[given] - on[left | given] * on[right | given]
        return Fraction(int(abs(gaps).sum()), self._rows**2)

    def decide(self, left: Mask, right: Mask, given: Mask) -> tuple[bool, float, float]:
        """Whether the statement is accepted; and, for display, its L1 and the threshold."""
        l1 = self.l1(left, right, given)
        return l1_accepts(l1, self._rows), float(l1), self._rows**-0.25


def log_false_rejection(cells: Real, rows: Real, *, ln2: Real = _LN2) -> Real:
    """A statement that holds is rejected with probability at most 2^k exp(-sqrt(N) / 32).

    >>> round(math.exp(log_false_rejection(4, 100_000)), 5)
    0.00082
    """
    return cells * ln2 - rows ** Fraction(1, 2) / 32


def log_false_acceptance(cells: Real, rows: Real, l1: Real, *, ln2: Real = _LN2) -> Real:
    """A statement with L1 = L > 0 is accepted with probability at most 2^k exp(-N L^2 / 128),
    throughout the ball of radius L / 32, once N is at least `rows_needed(L)`.

    >>> round(math.exp(log_false_acceptance(4, 4_096, 0.5)), 5)
    0.00537
    """
    return cells * ln2 - rows * l1**2 / 128


def rows_needed(l1: Real) -> Real:
    """The N from which `log_false_acceptance` is a bound: (4 / L)^4.

    >>> rows_needed(Fraction(1, 2))
    Fraction(4096, 1)
    """
    return (4 / l1) ** 4
