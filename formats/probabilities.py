"""Probabilities as files hold them: the rule for rounded rows, and exact decimal text."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from math import lcm

from ..algebra.distribution import Distribution
from ..errors import InputError

MAX_ROUNDING = Fraction(1, 10_000)


def rescaled(row: Sequence[Fraction], *, weights: bool = False) -> tuple[Fraction, ...] | None:
    """The row divided by its sum, or None if that is already 1.

    The sum must be within `MAX_ROUNDING` of 1, unless the format defines rows as weights.

    >>> rescaled([Fraction("0.33333"), Fraction("0.66666")])
    (Fraction(1, 3), Fraction(2, 3))
    """
    scale = lcm(*(p.denominator for p in row))
    parts = [p.numerator * (scale // p.denominator) for p in row]
    if min(parts, default=0) < 0:
        raise InputError(f"the probability {rounded_decimal(min(row))} is negative")
    if (total := sum(parts)) == scale:
        return None
    if not total or (not weights and abs(total - scale) > MAX_ROUNDING * scale):
        found = rounded_decimal(Fraction(total, scale))
        raise InputError(f"the probabilities add up to {found}, not 1")
    return tuple(Fraction(part, total) for part in parts)


def rescaled_joint(
    states: Mapping[str, Sequence[str]], cells: Iterable[Sequence[str]], numbers: Sequence[Fraction]
) -> Distribution:
    """A joint table under the rule for one row."""
    scaled = rescaled(numbers)
    probabilities = zip(cells, scaled or numbers, strict=True)
    return Distribution(states, probabilities, rescaled_rows=int(scaled is not None))


def exact_decimal(number: Fraction) -> str | None:
    """The number in decimals, or None if they never end.

    >>> exact_decimal(Fraction(1, 8)), exact_decimal(Fraction(1, 3))
    ('0.125', None)
    """
    places = number.denominator.bit_length()
    digits, rest = divmod(number.numerator * 10**places, number.denominator)
    if rest:
        return None
    unrounded = Context(MAX_PREC)
    return f"{Decimal(digits).scaleb(-places, unrounded).normalize(unrounded):f}"


def rounded_decimal(number: Fraction) -> str:
    """The number to 17 significant digits, which is all that a double can hold.

    >>> rounded_decimal(Fraction(2, 3))
    '0.66666666666666667'
    """
    return f"{Context(17).divide(number.numerator, number.denominator):g}"
