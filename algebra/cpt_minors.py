"""The polynomials of statements in the CPT parameters: sized first, then put together."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from math import prod
from operator import itemgetter
from typing import Any

from .parametrisation import Parametrisation
from .pieces import Nodes, Piece, Splitter
from .polynomial import require_terms
from .templates import Cell, Template
from .terms import term_count, write_expanded

_TERMS_TO_COUNT = 500

Sides = tuple[Nodes, Nodes, Nodes]
"""The positions of a statement's left, right and given variables."""


class CptMinors:
    """Writes P(u,v,w)P(w) - P(u,w)P(v,w). Statements of one graph share their pieces."""

    def __init__(self, model: Parametrisation, *, expand: bool, factor: bool) -> None:
        self._model, self._expand, self._factor = model, expand, factor
        self._splitter, self._row = Splitter(model), cache(model.row)
        self._pieces: dict[Sides, list[Piece]] = {}
        self._known: dict[Piece, tuple[int, Nodes, Callable[[Cell], Any]]] = {}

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
            _, variables, write = self._known[piece]
            select = itemgetter(*[place.get(v, -1) for v in variables])
            keys = map(select, cells)
            columns.append(map(write, keys if len(variables) > 1 else zip(keys)))
        return list(map(write_expanded if self._expand else _join, zip(*columns, strict=True)))

    def _learn(self, piece: Piece) -> tuple[int, Nodes, Callable[[Cell], Any]]:
        template = Template(self._model, piece, self._row)
        terms = self._splitter.terms(piece, expanded=self._expand)
        advice = (
            "condition on parents of the two sides, use fewer states, "
            "or ask `dagproof entails` whether it is zero"
        )
        require_terms(terms, template.symbol_count, "a polynomial", advice)
        if self._expand and terms <= _TERMS_TO_COUNT:  # or errors in the estimates would multiply
            longest = (0,) * len(piece.given) + (1,) * len(piece.left + piece.right)
            terms = term_count(template.terms(longest)) or 1
        write = template.expanded if self._expand else partial(template.factored, self._factor)
        self._known[piece] = terms, template.variables, cache(write)
        return self._known[piece]


def _join(factors: tuple[str, ...]) -> str:
    if "0" in factors:
        return "0"
    return "*".join([factor for factor in factors if factor != "1"] if "1" in factors else factors)
