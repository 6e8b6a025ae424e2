"""Polynomials over the rationals in named symbols. flint does their arithmetic."""

from __future__ import annotations

import keyword
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import comb, gcd, lcm
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..errors import InputError, LimitError
from ..notation.expressions import (
    SYMBOL,
    enclosed,
    fold,
    replace_symbols,
    split_product,
    write_product,
)
from ..notation.numbers import in_full
from ..notation.typesetting import latex_expression
from .exact import fraction
from .factoring import Flint, irreducibles, write_factors, write_sum

if TYPE_CHECKING:
    import sympy

MAX_POLYNOMIALS = 1_000_000
MAX_TERMS_IN_ALL = 50_000_000
MAX_TERMS = 5_000_000
MAX_EXPONENTS = 400_000_000
"""flint keeps a byte for every symbol in every term."""

_CHARACTERS_SHOWN = 2000


@dataclass(frozen=True, repr=False)
class Polynomial:
    """A polynomial in one written form. As in SymPy, `==` compares forms, so expand both first.

    >>> f = Polynomial("a*b1 - a*b0")
    >>> print(f.factor(), f.substitute({"a": "1/2", "b0": "t"}).expand(), sep="; ")
    a*(b1 - b0); 1/2*b1 - 1/2*t
    >>> f.evaluate({"a": "0.5", "b0": 0, "b1": 1})
    Fraction(1, 2)
    """

    expression: str
    """In the syntax of `notation.expressions`."""

    @property
    def symbols(self) -> tuple[str, ...]:
        return tuple(sorted(set(SYMBOL.findall(self.expression))))

    def expand(self) -> Polynomial:
        """The sum of distinct terms. Equal polynomials give equal results."""
        return Polynomial(write_sum(self._in_flint()))

    def factor(self) -> Polynomial:
        """The product of factors that are irreducible over the rationals."""
        constant, powers = fmpq(1), Counter[str]()
        distinct: dict[str, Flint] = {}
        for text, exponent in split_product(self.expression):
            number, factors = irreducibles(Polynomial(text)._in_flint())
            constant *= number**exponent
            for factor, power in factors:
                scale = _content(factor)
                constant *= scale ** (power * exponent)
                primitive = factor / scale
                distinct[key := str(primitive)] = primitive
                powers[key] += power * exponent
        if not constant:
            return Polynomial("0")
        factors = [(distinct[key], power) for key, power in powers.items()]
        return Polynomial(write_product(write_factors(constant, factors)))

    def substitute(self, values: Mapping[str, object]) -> Polynomial:
        """Put exact numbers, other symbols or polynomials for symbols. Nothing is simplified."""
        texts = {symbol: enclosed(as_expression(value)) for symbol, value in values.items()}
        return Polynomial(replace_symbols(self.expression, texts))

    def evaluate(self, values: Mapping[str, object]) -> Fraction:
        """The exact value at a point."""

        def atom(token: str) -> Fraction:
            if token[0].isalpha() and token not in values:
                raise InputError(f"no value is given for {token}")
            return fraction(values[token] if token[0].isalpha() else token)

        return Fraction(fold(self.expression, cache(atom)))

    def sympy(self) -> sympy.Expr:
        """The same form as a SymPy expression, in symbols without assumptions."""
        from sympy import Add, Mul, Pow, Rational, Symbol

        atom = cache(
            lambda token: Symbol(token) if token[0].isalpha() else Rational(fraction(token))
        )
        return fold(self.expression, atom, lambda x: Add(*x), lambda x: Mul(*x), Pow)

    def latex(self) -> str:
        """For maths mode, on one line."""
        return latex_expression(self.expression)

    def _in_flint(self) -> Flint:
        symbols = self.symbols
        terms = fold(self.expression, lambda _: 1, power=lambda n, k: comb(n + k - 1, k))
        require_terms(terms, len(symbols), "multiplied out, a polynomial", "leave it as a product")
        ring = fmpq_mpoly_ctx.get(symbols or ("unused",), "lex")
        return fmpq_mpoly(self.expression.replace("**", "^"), ring)

    def __str__(self) -> str:
        return self.expression

    def __repr__(self) -> str:
        return f"Polynomial({self.expression!r})"

    def _repr_latex_(self) -> str | None:
        return f"${self.latex()}$" if len(self.expression) <= _CHARACTERS_SHOWN else None


def as_expression(value: object) -> str:
    """A user's exact number, symbol or polynomial as an expression.

    >>> as_expression("0.25"), as_expression("alpha")
    ('1/4', 'alpha')
    """

    if isinstance(value, Polynomial):
        return value.expression
    if not (isinstance(value, str) and value[:1].isalpha()):
        return in_full(fraction(value))
    if not SYMBOL.fullmatch(value) or keyword.iskeyword(value):
        raise InputError(
            f"{value!r} cannot be a symbol: use ASCII letters, digits and _, and no Python keyword"
        )
    return value


def require_terms(terms: int, symbols: int, what: str, advice: str) -> None:
    """Refuse one polynomial that is too large to build."""
    if terms > MAX_TERMS:
        raise too_large(what, terms, "terms", MAX_TERMS, advice)
    if terms * symbols > MAX_EXPONENTS:
        raise too_large(what, terms * symbols, "terms times symbols", MAX_EXPONENTS, advice)


def _content(polynomial: Flint) -> fmpq:
    """The number to divide by for coprime whole coefficients, the first of them positive."""
    numbers = polynomial.coeffs()
    size = fmpq(gcd(*[int(c.p) for c in numbers]), lcm(*[int(c.q) for c in numbers]))
    return size if numbers[0] > 0 else -size


def too_large(what: str, size: int, unit: str, limit: int, advice: str) -> LimitError:
    amount = f"{size:,}" if size < 10**12 else f"{Decimal(size):.1e}"
    return LimitError(
        f"{what} would have an estimated {amount} {unit}, and the limit is {limit:,}; {advice}"
    )
