"""Exact numbers for people to read."""

from decimal import Context, Decimal
from fractions import Fraction


def in_full(number: Fraction | int) -> str:
    """Like `str`, which refuses integers of more than 4,300 digits.

    >>> in_full(Fraction(-3, 8)), len(in_full(10**5000))
    ('-3/8', 5001)
    """
    if number.denominator == 1:
        return str(Decimal(number.numerator))
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}"


def roughly(number: Fraction) -> str:
    """A short fraction as it is, and a long one to three digits.

    >>> roughly(Fraction(3, 8)), roughly(Fraction(1, 3 * 10**30))
    ('3/8', 'about 3.33e-31')
    """
    if max(abs(number.numerator), number.denominator) <= 10**6:
        return str(number)
    return f"about {Context(prec=3).divide(Decimal(number.numerator), number.denominator):.3g}"
