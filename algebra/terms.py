"""Expanded products of polynomials that have no symbol in common.

No two terms of such a product are alike, so its text is every way of joining one monomial from
each factor. Joining strings is many times faster than multiplying and then printing.
"""

from collections.abc import Sequence
from functools import reduce

from ..notation.expressions import grouped
from .factoring import Flint

Terms = dict[int, list[str]]
"""For each coefficient, its monomials. Each symbol has a `*` before it, so that 1 is empty."""


def terms_of(polynomial: Flint) -> Terms:
    """The terms of an `fmpz_mpoly`."""
    terms: Terms = {}
    texts = str(polynomial).replace("^", "**").lstrip("-").split(" ")[::2]
    for coefficient, text in zip(map(int, polynomial.coeffs()), texts, strict=False):
        monomial = text.lstrip("0123456789") if text[0].isdigit() else "*" + text
        terms.setdefault(coefficient, []).append(monomial)
    return terms


def write_expanded(factors: Sequence[Terms]) -> str:
    """The product as a sum of terms.

    >>> write_expanded([{1: [""], -1: ["*a"]}, {2: ["*b", "*c"]}])
    '2*b + 2*c - 2*a*b - 2*a*c'
    """
    *others, longest = sorted(factors, key=term_count)
    others_product = reduce(_multiply, others, {1: [""]})
    positive: list[str] = []
    negative: list[str] = []
    for a, prefixes in others_product.items():
        for b, monomials in longest.items():
            runs, sign = (positive, " + ") if a * b > 0 else (negative, " - ")
            for prefix in prefixes:
                if abs(a * b) == 1 and prefix:
                    lead = sign + prefix[1:]
                    runs += lead, lead.join(monomials)
                else:
                    lead = f"{sign}{abs(a * b)}{prefix}"
                    runs.append((lead + lead.join(monomials)).replace(" 1*", " "))
    text = "".join(positive + negative)
    if not text:
        return "0"
    return grouped(
        text[3:] if positive else "-" + text[3:], term_count(others_product) * term_count(longest)
    )


def _multiply(first: Terms, second: Terms) -> Terms:
    product: Terms = {}
    for a, these in first.items():
        for b, those in second.items():
            product.setdefault(a * b, []).extend([x + y for x in these for y in those])
    return product


def term_count(terms: Terms) -> int:
    return sum(map(len, terms.values()))
