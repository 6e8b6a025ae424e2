"""The paper's test, and the bounds on its errors (Proposition A.19).

The decision is exact. The bounds are natural logarithms, since 2^k overflows a float; each takes
floats or SymPy expressions, with the logarithm of 2 to match.
"""

import math
from fractions import Fraction
from typing import Any

Real = Any
"""A float, a Fraction or a SymPy expression."""

_LN2 = math.log(2)


def l1_accepts(l1: Fraction, rows: int) -> bool:
    """Whether the L1 of an empirical distribution is below N^(-1/4), decided in integers.

    >>> l1_accepts(Fraction(1, 10), 9_999), l1_accepts(Fraction(1, 10), 10_000)
    (True, False)
    """
    return rows * l1.numerator**4 < l1.denominator**4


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
