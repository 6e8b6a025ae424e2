"""The polynomials of statements in the CPT parameters: sized first, then put together."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import product
from math import prod
from typing import Any

from ..notation.expressions import write_product
from .outline import Outline, selector
from .parametrisation import Cell, Nodes, Parametrisation
from .pieces import Piece, Splitter
from .polynomial import Polynomial, require_terms
from .templates import ExpandedTemplate, FactoredTemplate
from .terms import Monomials, Terms, write_expanded

Sides = tuple[Nodes, Nodes, Nodes]
"""The positions of a statement's left, right and given variables."""

_SYMBOLS_TO_TIDY = 8


class CptMinors:
    """Writes P(u,v,w)P(w) - P(u,w)P(v,w). Statements of one graph share their pieces."""

    def __init__(self, model: Parametrisation, *, expand: bool, factor: bool) -> None:
        self._model, self._expand = model, expand
        self._splitter, self._row = Splitter(model), cache(model.row)
        self._template: Callable[[Outline], Any] = cache(
            partial(ExpandedTemplate, monomials=Monomials())
            if expand
            else partial(FactoredTemplate, always_split=factor)
        )
        self._tidy = cache(_tidy)
        self._pieces: dict[Sides, list[Piece]] = {}
        self._known: dict[Piece, tuple[int, Callable[[Cell], Any]]] = {}

    def terms(self, sides: Sides) -> int:
        """An estimate for each polynomial of a statement, which is 0 if it is entailed.

        This comes before `expressions`, and refuses a polynomial that is too large.
        """
        pieces = self._pieces[sides] = self._splitter.pieces(*sides)
        sizes = [(self._known.get(piece) or self._learn(piece))[0] for piece in pieces]
        if not (self._expand and pieces):
            return sum(sizes)
        require_terms(prod(sizes), 1, "a polynomial", "leave out --expand to keep it a product")
        # That is for the longest, where all given states are 0. Most are far shorter.
        counts = [self._model.counts[v] for v in sides[2]]
        return max(1, prod(sizes) * prod([k * k + k - 1 for k in counts]) // prod(counts) ** 3)

    def expressions(self, sides: Sides, cells: Iterable[Cell]) -> list[str]:
        """The polynomial at each cell of the left, right and given variables."""
        place = {v: k for k, v in enumerate(sum(sides, ()))}
        # A hinge between the sides takes the 1 that is added after each cell.
        cells = [(*cell, 1) for cell in cells]
        columns = []
        for piece in self._pieces[sides]:
            select = selector([place.get(v, -1) for v in piece.given + piece.left + piece.right])
            columns.append(map(self._known[piece][1], map(select, cells)))
        return list(map(write_expanded if self._expand else _join, zip(*columns, strict=True)))

    def _learn(self, piece: Piece) -> tuple[int, Callable[[Cell], Any]]:
        template = self._template(Outline.of(self._model, piece))
        write = self._expanded if self._expand else self._factored
        self._known[piece] = template.size, cache(partial(write, piece, template))
        return self._known[piece]

    def _factored(self, piece: Piece, template: FactoredTemplate, cell: Cell) -> str:
        at_zero = [v for v, state in zip(piece.given, cell, strict=False) if not state]
        arguments = []
        for v, row in self._rows(piece, cell):
            # For a given node, the template uses the first symbol of each row and no other.
            arguments += [f"(1 - {' - '.join(row)})"] * len(row) if v in at_zero else row
        factors = []
        for form, power in template.factors(tuple(map(bool, cell[len(piece.given) :]))):
            text = form.format(*arguments)
            if " " not in form and text.startswith("(1 - "):
                text = text[1:-1]
            elif " " in form and form.count("{") <= _SYMBOLS_TO_TIDY and "(" in text:
                text = self._tidy(text)
            factors.append((text, power))
        return write_product(factors)

    def _expanded(self, piece: Piece, template: ExpandedTemplate, cell: Cell) -> Terms:
        own = tuple([cell[piece.given.index(v)] > 0 for v in piece.owners if v in piece.given])
        symbols = [symbol for _, row in self._rows(piece, cell) for symbol in row]
        return template.terms(own, tuple(map(bool, cell[len(piece.given) :]))).named(symbols)

    def _rows(self, piece: Piece, cell: Cell) -> list[tuple[int, list[str]]]:
        """The rows of the piece's CPTs that agree with the given states, each with its node.

        Templates know only states 0 and 1, so a higher state changes places with state 1.
        """
        counts, parent_lists = self._model.counts, self._model.dag.parent_lists
        orders = {
            v: [0, state, *range(2, state), 1, *range(state + 1, counts[v])]
            for v, state in zip(piece.given + piece.left + piece.right, cell, strict=True)
            if state > 1
        }
        choices = orders | {v: [state] for v, state in zip(piece.given, cell, strict=False)}
        rows = []
        for v in piece.owners:
            for parents in product(*[choices.get(p) or range(counts[p]) for p in parent_lists[v]]):
                row = self._row(v, parents)
                rows.append((v, [row[k - 1] for k in orders[v][1:]] if v in orders else row))
        return rows


def _tidy(factor: str) -> str:
    """The shorter form, such as `b0 - b1` for `(1 - b1) - (1 - b0)`."""
    return min(Polynomial(factor).expand().expression, factor, key=len)


def _join(factors: tuple[str, ...]) -> str:
    if "0" in factors:
        return "0"
    return "*".join([factor for factor in factors if factor != "1"] if "1" in factors else factors)
