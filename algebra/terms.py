"""Expanded polynomials as text, without the cost of printing each term from flint.

No symbol has an exponent above 2, so symbol k can stand as X^(4^k) for a single X. A monomial is
then one integer, and its text is looked up.

In a product of polynomials that have no symbol in common no two terms are alike, so its text is
every way of joining one monomial from each. `str.replace` does that for many terms at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpz_mpoly_ctx

from ..notation.expressions import grouped
from .factoring import Flint

_FEW = 16


class Terms(NamedTuple):
    size: int
    monomials: dict[int, str]
    """By coefficient. Each monomial starts with `|` and each symbol with `*`, as in `||*a|*a*b`."""

    def named(self, symbols: Sequence[str]) -> "Terms":
        """With these for {0}, {1}, ..."""
        return Terms(self.size, {c: text.format(*symbols) for c, text in self.monomials.items()})


def packed_symbols(count: int) -> tuple[Flint, list[Flint]]:
    """The number 1 and some symbols, as powers of one variable."""
    ring = fmpz_mpoly_ctx.get(("X",), "lex")
    return ring.constant(1), [ring.term(1, (4**k,)) for k in range(count)]


class Monomials(dict[int, str]):
    """The text of each packed exponent, made when first needed."""

    def __missing__(self, exponent: int) -> str:
        if not exponent:
            return "|"
        k = (exponent.bit_length() - 1) >> 1
        power = exponent >> 2 * k
        last = f"*{{{k}}}" if power == 1 else f"*{{{k}}}**{power}"
        text = self[exponent] = self[exponent - (power << 2 * k)] + last
        return text

    def terms(self, polynomial: Flint) -> Terms:
        """The terms of a polynomial in `packed_symbols`."""
        found = defaultdict[int, list[str]](list)
        for coefficient, (exponent,) in zip(polynomial.coeffs(), polynomial.monoms(), strict=True):
            found[int(coefficient)].append(self[int(exponent)])
        return Terms(len(polynomial), {c: "".join(texts) for c, texts in found.items()})


def write_expanded(factors: Sequence[Terms]) -> str:
    """The product as a sum of terms.

    >>> write_expanded([Terms(2, {1: "|", -1: "|*a"}), Terms(2, {2: "|*b|*c"})])
    '2*b + 2*c - 2*a*b - 2*a*c'
    """
    # Start from the longest, which is never taken apart. Short ones keep their order.
    *others, (size, product) = sorted(factors, key=lambda factor: max(factor.size, _FEW))
    for factor in reversed(others):
        size *= factor.size
        grown: dict[int, str] = {}
        for a, text in factor.monomials.items():
            for monomial in text.split("|")[1:]:
                for b, so_far in product.items():
                    more = so_far.replace("|", "|" + monomial) if monomial else so_far
                    grown[a * b] = grown.get(a * b, "") + more
        product = grown
    runs = []
    for coefficient in sorted(product, key=lambda c: (c < 0, abs(c))):
        text, sign = product[coefficient], " + " if coefficient > 0 else " - "
        if abs(coefficient) == 1:
            text = text.replace("|*", sign)
        runs.append(text.replace("|", f"{sign}{abs(coefficient)}"))
    if not runs:
        return "0"
    runs[0] = runs[0][1].strip("+") + runs[0][3:]
    return grouped("".join(runs), size)
