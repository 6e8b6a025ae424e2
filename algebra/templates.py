"""The polynomials of one piece, computed once for all states of the given variables.

Other states of a given parent only rename symbols. Another state of a given node itself puts
another entry of each row in the place of a symbol. Both are invertible affine changes of
coordinates, which keep irreducible factors irreducible. So a piece is factored once, in symbols
named {0}, {1}, ..., and `str.format` gives the rest.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache
from itertools import islice, product
from math import prod

from flint import fmpz_mpoly_ctx

from ..notation.expressions import write_product
from .factoring import Flint, irreducibles, write_factors, write_sum
from .parametrisation import Parametrisation, cpt_row
from .pieces import Nodes, Piece
from .polynomial import Polynomial
from .terms import Terms, terms_of

MAX_TERMS_SPLIT_BY_DEFAULT = 100_000

Cell = tuple[int, ...]
Row = Callable[[int, Cell], list[str]]


class Template:
    """One piece. A cell holds the states of `variables`: the given ones, then the two ends."""

    def __init__(self, model: Parametrisation, piece: Piece, row: Row) -> None:
        self.variables = piece.given + piece.left + piece.right
        self._model, self._piece, self._row = model, piece, row
        parents = model.dag.parent_lists
        self._free = {v: [p for p in parents[v] if p not in piece.given] for v in piece.owners}
        self._own = [k for k, v in enumerate(piece.given) if v in self._free]
        self._tables: dict[Cell, dict[tuple[Cell, Cell], Flint]] = {}
        self._factors: dict[Cell, list[tuple[str, int]]] = {}
        self._terms: dict[Cell, Terms] = {}

    def factored(self, always_split: bool, cell: Cell) -> str:
        """The piece at a cell, as a product. It is "0" if it vanishes."""
        ends = cell[len(self._piece.given) :]
        if ends not in self._factors:
            self._factors[ends] = self._factorise(ends, always_split)
        arguments, flipped = self._arguments(cell, as_entries=True)
        factors = []
        for template, power in self._factors[ends]:
            text = template.format(*arguments)
            if flipped and template.count("{") <= 8 and "(" in text:
                text = _tidy(text)
            factors.append((text, power))
        return write_product(factors)

    def expanded(self, cell: Cell) -> Terms:
        """The piece at a cell, multiplied out."""
        arguments, _ = self._arguments(cell, as_entries=False)
        return {
            coefficient: "|".join(monomials).format(*arguments).split("|")
            for coefficient, monomials in self.terms(cell).items()
        }

    def terms(self, cell: Cell) -> Terms:
        """As `expanded`, with the placeholders still in it."""
        own, ends = tuple([cell[k] for k in self._own]), cell[len(self._piece.given) :]
        if own + ends not in self._terms:
            first, *others = self._parts(own, ends)
            self._terms[own + ends] = terms_of(first * others[0] if others else first)
        return self._terms[own + ends]

    def _factorise(self, ends: Cell, always_split: bool) -> list[tuple[str, int]]:
        powers = Counter[str]()
        numbers = 1
        parts = self._parts((1,) * len(self._own), ends)
        exponent = 1 if self._piece.left else 2
        for part in parts if exponent == 1 else parts[:1]:
            if part.is_zero():
                return [("0", 1)]
            if not always_split and len(part) > MAX_TERMS_SPLIT_BY_DEFAULT:
                powers[write_sum(part)] += exponent
                continue
            for text, power in write_factors(*irreducibles(part)):
                if "{" in text:
                    powers[text] += power * exponent
                else:
                    numbers *= int(text) ** exponent
        return [(f"({numbers})", 1)] * (numbers != 1) + list(powers.items())

    def _arguments(self, cell: Cell, *, as_entries: bool) -> tuple[list[str], bool]:
        """What stands for {0}, {1}, ..., and whether any of it is a difference."""
        state = dict(zip(self._piece.given, cell, strict=False))
        arguments, flipped = [], False
        for v, free in self._free.items():
            choices = [
                range(self._model.counts[p]) if p in free else (state[p],)
                for p in self._model.dag.parent_lists[v]
            ]
            own = state.get(v, 1) if as_entries else 1
            for parents in product(*choices):
                row = self._row(v, parents)
                if own != 1 and row:  # the template was made for state 1, and uses no other
                    row = [row[own - 1] if own else f"(1 - {' - '.join(row)})", *row[1:]]
                    flipped = flipped or not own
                arguments += row
        return arguments, flipped

    def _parts(self, own: Cell, ends: Cell) -> list[Flint]:
        """The one or two polynomials whose product is the piece."""
        if own not in self._tables:
            given = [self._piece.given[k] for k in self._own]
            self._tables[own] = self._table(dict(zip(given, own, strict=True)))
        piece, zero = self._piece, self._ring.constant(0)
        u, v = ends[: len(piece.left)], ends[len(piece.left) :]
        sums = [zero] * 4
        for (left, right), value in self._tables[own].items():
            sums[2 * (left != u) + (right != v)] += value
        a, b, c, d = sums
        if not piece.left:
            return [a, a]
        if not piece.right:
            return [a, c if piece.on_hinge else a + c]
        # Adding one row or column to the other keeps the determinant, and often cancels terms.
        if len(ab := a + b) + len(cd := c + d) < len(b) + len(d):
            b, d = ab, cd
        if len(ac := a + c) + len(bd := b + d) < len(c) + len(d):
            c, d = ac, bd
        return [a * d - b * c]

    def _table(self, own: Mapping[int, int]) -> dict[tuple[Cell, Cell], Flint]:
        """T by the states of its ends: multiply in each CPT, and sum out what no later one uses."""
        piece, counts = self._piece, self._model.counts
        ends, symbols = piece.left + piece.right, iter(self._ring.gens())
        last_use = {u: v for v, free in self._free.items() for u in (*free, v)}
        axes: Nodes = tuple([v for v in ends if v not in self._free])
        table = dict.fromkeys(self._model.cells(axes), self._ring.constant(1))
        for v, free in self._free.items():
            rows = {
                parents: list(enumerate(cpt_row(list(islice(symbols, counts[v] - 1)))))
                for parents in self._model.cells(free)
            }
            if v in own:
                rows = {parents: [row[own[v] % counts[v]]] for parents, row in rows.items()}
            places = [axes.index(p) for p in free]
            axes += (v,)
            kept = [k for k, u in enumerate(axes) if u in ends or last_use[u] != v]
            grown: dict[Cell, Flint] = {}
            for cell, value in table.items():
                for state, entry in rows[tuple([cell[k] for k in places])]:
                    longer = (*cell, state)
                    key = tuple([longer[k] for k in kept])
                    grown[key] = grown[key] + value * entry if key in grown else value * entry
            table, axes = grown, tuple([axes[k] for k in kept])
        left, right = ([axes.index(v) for v in end] for end in (piece.left, piece.right))
        return {
            (tuple([cell[k] for k in left]), tuple([cell[k] for k in right])): value
            for cell, value in table.items()
        }

    @cached_property
    def symbol_count(self) -> int:
        counts = self._model.counts
        return sum((counts[v] - 1) * prod([counts[p] for p in ps]) for v, ps in self._free.items())

    @cached_property
    def _ring(self) -> fmpz_mpoly_ctx:
        return _placeholders(max(self.symbol_count, 1))


@cache
def _placeholders(count: int) -> fmpz_mpoly_ctx:
    return fmpz_mpoly_ctx.get(tuple(f"{{{k}}}" for k in range(count)), "lex")


@lru_cache(maxsize=4096)
def _tidy(factor: str) -> str:
    """The shorter form, such as `b0 - b1` for `(1 - b1) - (1 - b0)`."""
    return min(Polynomial(factor).expand().expression, factor, key=len)
