"""Exact numbers and named states, as users give them."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Rational

from ..errors import InputError
from ..notation.names import name_order, quote

Number = Fraction | int | str | Decimal

# The exponent is bounded, since 1e999999999 would take minutes to write out.
_NUMBER = re.compile(r"[+-]?(\d++ *+/ *\d+|(\d++\.?\d*+|\.\d++)([eE][+-]?0*\d{1,3})?)", re.ASCII)


def fraction(value: object) -> Fraction:
    """A number, or its decimal or fractional text, exactly. A float is refused as inexact.

    >>> fraction("0.1") + fraction("2/10") == fraction("3e-1")
    True
    """
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Integral) and not isinstance(value, bool):
        return Fraction(int(value))
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float):
        raise InputError(
            f"the float {value} is not exact; give it as text, '{value}', or a Fraction"
        )
    if isinstance(value, str | Decimal) and _NUMBER.fullmatch(text := str(value).strip()):
        top, _, bottom = text.partition("/")  # through Decimal, which takes any number of digits
        if not bottom:
            return Fraction(Decimal(top))
        if denominator := int(Decimal(bottom)):
            return Fraction(int(Decimal(top)), denominator)
    raise InputError(f"{str(value)[:40]!r} is not a number such as 0.25 or 1/4")


def named_states(states: Mapping[str, int | Iterable[str]]) -> dict[str, tuple[str, ...]]:
    """Each variable's states, in the order given. A count k stands for 0, 1, ..., k - 1."""
    named = {}
    for node, given in states.items():
        names = tuple(map(str, range(given) if isinstance(given, int) else given))
        for name in (node, *names):
            name_order(name)
        if not names:
            raise InputError(f"{quote(node)} has no states")
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise InputError(f"{quote(node)} has the state {quote(twice)} twice")
        named[node] = names
    if not named:
        raise InputError("there are no variables")
    return named


def state_position(node: str, states: tuple[str, ...], state: object) -> int:
    """Where a state stands among those of a node."""
    if str(state) not in states:
        known = ", ".join(map(quote, states[:12]))
        raise InputError(f"{quote(node)} has no state {quote(str(state))}; it has {known}")
    return states.index(str(state))
