"""Exact numbers for people to read."""

from decimal import Context, Decimal
from fractions import Fraction


def roughly(number: Fraction) -> str:
    """A short fraction as it is, and a long one to three digits.

    >>> roughly(Fraction(3, 8)), roughly(Fraction(1, 3 * 10**30))
    ('3/8', 'about 3.33e-31')
    """
    if max(abs(number.numerator), number.denominator) <= 10**6:
        return str(number)
    return f"about {Context(prec=3).divide(Decimal(number.numerator), number.denominator):.3g}"
