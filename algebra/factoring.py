"""Irreducible factors of flint's polynomials, and their text as people write it."""

import re
from typing import Any

from flint import fmpq_mpoly

from ..notation.expressions import grouped

Flint = Any
"""An `fmpz_mpoly` or an `fmpq_mpoly`. These never leave the algebra layer."""

Powers = list[tuple[Flint, int]]

_TERMS_TO_REORDER = 40


def irreducibles(polynomial: Flint) -> tuple[Any, Powers]:
    """A polynomial as a number times powers of irreducible polynomials.

    If it is A*x + B with A and B free of x, then just one of its irreducible factors holds x, and
    gcd(A, B) is the product of the others. That one gcd is far cheaper than general factoring.
    """
    factors: Powers = []
    atoms: Powers = []
    if polynomial and not (common := polynomial.term_content()).is_constant():
        ring = polynomial.context()
        atoms = [(ring.gen(x), int(power)) for x, power in enumerate(common.degrees()) if power]
        polynomial = polynomial * common.leading_coefficient() / common
    while not polynomial.is_constant():
        degrees = polynomial.degrees()
        if 1 not in degrees:
            constant, others = fmpq_mpoly(polynomial).factor()  # fmpz_mpoly's can overflow
            return constant, atoms + others + factors
        x = len(degrees) - 1 - degrees[::-1].index(1)
        rest = polynomial.derivative(x).gcd(polynomial.subs({x: 0}))
        factors.insert(0, (polynomial if rest.is_one() else polynomial / rest, 1))
        polynomial = rest
    return polynomial.leading_coefficient() if polynomial else 0, atoms + factors


def write_factors(constant: Any, factors: Powers) -> list[tuple[str, int]]:
    """The factors as text, short ones first, signed as in `1 - a` and `b1 - b0`."""
    signed = []
    for factor, power in sorted(factors, key=lambda pair: len(pair[0])):
        if factor.coefficient(len(factor) - 1) < 0:
            factor, constant = -factor, constant * (-1) ** power
        signed.append((factor, power))
    if constant < 0:  # a difference can take the sign
        for k, (factor, power) in reversed(list(enumerate(signed))):
            if power % 2 and len(factor) > 1 and any(factor.monomial(len(factor) - 1)):
                signed[k], constant = (-factor, power), -constant
                break
    number = [] if constant == 1 else [(str(constant), 1)]
    return number + [(write_sum(factor), power) for factor, power in signed]


def write_sum(polynomial: Flint) -> str:
    """The terms as text. In a short sum, the constant and the other positive terms come first."""
    text = str(polynomial).replace("^", "**")
    if not 1 < len(polynomial) <= _TERMS_TO_REORDER:
        return grouped(text, len(polynomial))
    terms = re.findall(r"[+-] \S+", f"- {text[1:]}" if text[0] == "-" else f"+ {text}")
    terms.sort(key=lambda term: (term[0], not term[2:].replace("/", "").isdigit()))
    text = " ".join(terms)
    return text[2:] if text[0] == "+" else "-" + text[2:]
