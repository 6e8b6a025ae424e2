"""The polynomials of an outline, in symbols named {0}, {1}, ... for `str.format` to fill.

Other states of a given parent only rename symbols. So does another non-zero state of any other
variable, and state 0 of a given node puts one minus a row in the place of a symbol. These are
invertible affine changes of coordinates, which keep irreducible factors irreducible. So an outline
is factored only once for an elementary statement.
"""

from collections import Counter
from functools import cache

from flint import fmpz_mpoly_ctx

from .factoring import Flint, irreducibles, write_factors, write_sum
from .outline import Outline
from .parametrisation import Cell
from .polynomial import require_terms
from .terms import Monomials, Terms, packed_symbols

MAX_TERMS_SPLIT_BY_DEFAULT = 100_000

_TERMS_TO_COUNT = 500


class _Template:
    def __init__(self, outline: Outline, *, expanded: bool) -> None:
        self._outline, self._symbol_count = outline, outline.symbol_count()
        self.size = max(outline.estimate(expanded=expanded), self._symbol_count)
        advice = (
            "condition on parents of the two sides, use fewer states, "
            "or ask `dagproof entails` whether it is zero"
        )
        require_terms(self.size, self._symbol_count, "a polynomial", advice)

    def _tabulate(self, one: Flint, symbols: list[Flint], with_zero: bool) -> None:
        i, j = len(self._outline.given), len(self._outline.given + self._outline.left)
        self._zero = one - one
        self._tables: dict[Cell, list[tuple[Cell, Cell, Flint]]] = {}
        for cell, value in self._outline.tables(one, symbols, with_zero=with_zero).items():
            self._tables.setdefault(cell[:i], []).append((cell[i:j], cell[j:], value))

    def _parts(self, own: Cell, ends: Cell) -> list[Flint]:
        """The one or two polynomials whose product is the piece."""
        outline = self._outline
        u, v = ends[: len(outline.left)], ends[len(outline.left) :]
        sums = [self._zero] * 4
        for left, right, value in self._tables[own]:
            sums[2 * (left != u) + (right != v)] += value
        a, b, c, d = sums
        if not outline.left:
            return [a, a]
        if not outline.right:
            return [a, c if outline.on_hinge else a + c]
        # Adding one row or column to the other keeps the determinant, and often cancels terms.
        if len(ab := a + b) + len(cd := c + d) < len(b) + len(d):
            b, d = ab, cd
        if len(ac := a + c) + len(bd := b + d) < len(c) + len(d):
            c, d = ac, bd
        return [a * d - b * c]


class FactoredTemplate(_Template):
    """The factors when every given owner is at state 1."""

    def __init__(self, outline: Outline, *, always_split: bool) -> None:
        super().__init__(outline, expanded=False)
        self._always_split = always_split
        self._known: dict[Cell, list[tuple[str, int]]] = {}

    def factors(self, ends: Cell) -> list[tuple[str, int]]:
        if not self._known:
            ring = _placeholders(max(self._symbol_count, 1))
            self._tabulate(ring.constant(1), list(ring.gens()), with_zero=False)
        if ends not in self._known:
            self._known[ends] = self._factorise(ends)
        return self._known[ends]

    def _factorise(self, ends: Cell) -> list[tuple[str, int]]:
        powers = Counter[str]()
        parts = self._parts((0,) * len(self._outline.given), ends)
        exponent = 1 if self._outline.left else 2
        for part in parts if exponent == 1 else parts[:1]:
            if part.is_zero():
                return [("0", 1)]
            if self._always_split or len(part) <= MAX_TERMS_SPLIT_BY_DEFAULT:
                factors = write_factors(*irreducibles(part))
            else:
                factors = [(write_sum(part), 1)]
            for text, power in factors:
                powers[f"({text})" if text[0] == "-" and "{" not in text else text] += (
                    power * exponent
                )
        return list(powers.items())


class ExpandedTemplate(_Template):
    """The terms with each given owner at state 0 or 1."""

    def __init__(self, outline: Outline, monomials: Monomials) -> None:
        super().__init__(outline, expanded=True)
        self._monomials = monomials
        self._known: dict[Cell, Terms] = {}
        if self.size <= _TERMS_TO_COUNT:  # in a product, the errors of estimates would multiply
            ends = tuple([1 % outline.counts[v] for v in outline.left + outline.right])
            self.size = self.terms((0,) * len(outline.given), ends).size or 1

    def terms(self, own: Cell, ends: Cell) -> Terms:
        if not self._known:
            self._tabulate(*packed_symbols(self._symbol_count), with_zero=True)
        if own + ends not in self._known:
            first, *others = self._parts(own, ends)
            self._known[own + ends] = self._monomials.terms(first * others[0] if others else first)
        return self._known[own + ends]


@cache
def _placeholders(count: int) -> fmpz_mpoly_ctx:
    return fmpz_mpoly_ctx.get(tuple(f"{{{k}}}" for k in range(count)), "lex")
