"""The polynomial constraints that a statement puts on the parameters of a graph.

`U _||_ V | W` holds exactly when P(u,v,w)P(w) - P(u,w)P(v,w) vanishes at all values. These add up
to zero over u and over v, so the values at which u or v is all 0 may be left out.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, groupby, islice, product
from math import prod
from operator import getitem
from typing import Any, NamedTuple

from ..graphs.dag import Dag
from ..graphs.paths import reachable
from ..graphs.statement import Statement
from ..notation.expressions import TERMS_IN_A_GROUP, enclosed, replace_symbols
from ..notation.system import Block, Caption, System
from ..progress import Progress
from .cpt_minors import CptMinors, Sides
from .exportable import Explain, Exportable, heading
from .joint import JointSymbols, categorical_legend
from .parametrisation import Cell, Parametrisation, symbol_rows
from .polynomial import MAX_POLYNOMIALS, MAX_TERMS_IN_ALL, Polynomial, too_large
from .substitution import checked_substitutions, require_probabilities, substituted_legend


@dataclass(frozen=True, repr=False)
class Constraint(Polynomial):
    """The polynomial of a statement at some values, or with none, its sum of squares."""

    statement: Statement
    values: dict[str, str] = field(hash=False)

    @property
    def label(self) -> Caption | None:
        return Caption.of_values(self.values) if self.values else None

    def to_json(self) -> dict[str, Any]:
        statement = self.statement.to_json()
        return {"statement": statement, "values": self.values, "expression": self.expression}

    def __repr__(self) -> str:
        at = f" at {self.label.text}" if self.label else ""
        return f"<Constraint {self.statement}{at}: {self.expression}>"


@dataclass(frozen=True, repr=False)
class Constraints(Exportable):
    """What `poly` returns."""

    polynomials: tuple[Constraint, ...]
    statement: Statement | None
    parameters: dict[str, dict[str, Any]] = field(hash=False)
    """The symbols of the CPTs, or of the equations, of the statement's ancestors."""
    symbols: dict[str, dict[str, str]] = field(hash=False)
    """The joint probabilities or the covariances, if the polynomials are in those."""
    substitutions: dict[str, str] = field(hash=False)
    _explain: Explain = categorical_legend

    def to_json(self) -> dict[str, Any]:
        return {
            "parameters": self.parameters,
            "symbols": self.symbols,
            "substitutions": self.substitutions,
            "polynomials": [constraint.to_json() for constraint in self.polynomials],
        }

    def system(self) -> System:
        blocks = [
            Block(
                heading(statement, "holds exactly when these vanish"),
                [(c.label, c.expression) for c in found],
            )
            for statement, found in groupby(self.polynomials, lambda c: c.statement)
        ]
        if not blocks and self.statement:
            words = "holds at these values" if self.substitutions else "is entailed"
            blocks = [Block(heading(self.statement, f"{words}: every polynomial is zero"), [])]
        elif not blocks:
            blocks = [Block(Caption.of_words("Every polynomial of every statement is zero."), [])]
        meanings, nonnegative, positive = self._explain(self.parameters, self.symbols)
        replacements = {old: enclosed(new) for old, new in self.substitutions.items()}

        def replaced(bounds: Iterable[str]) -> list[str]:
            return [replace_symbols(bound, replacements) for bound in bounds]

        symbols, notes = substituted_legend(meanings, self.substitutions)
        return System(blocks, symbols, notes, replaced(nonnegative), lambda: replaced(positive()))

    def __repr__(self) -> str:
        about = self.statement or "every elementary statement"
        return f"<Constraints: {len(self.polynomials):,} for {about}>"


class Form(NamedTuple):
    """How the polynomials are to be written, as `poly` describes."""

    expand: bool
    factor: bool
    squares: bool
    joint: bool

    @property
    def multiplies_squares(self) -> bool:
        return self.squares and (self.expand or self.factor)

    def rewritten(self, polynomial: Polynomial) -> Polynomial:
        return polynomial.expand() if self.expand else polynomial.factor()


def cpt_constraints(
    model: Parametrisation,
    asked: Statement | None,
    form: Form,
    substitute: Mapping[str, object],
    progress: Progress,
) -> Constraints:
    """The polynomials of a statement, or of every elementary one."""
    expand, factor, squares, joint = form
    source = (
        JointSymbols(model, multiplied_out=expand or factor or bool(substitute))
        if joint
        else CptMinors(
            model, expand=(expand or form.multiplies_squares) and not substitute, factor=factor
        )
    )

    def size(sides: Sides) -> tuple[int, int]:
        u, v, w = (prod([model.counts[node] for node in part]) for part in sides)
        count = (u - 1) * (v - 1) * w
        return count, count and source.terms(sides)

    plan = planned(model.dag, asked, size, form, weights=[(k, k - 1) for k in model.counts])
    variables = {v for sides in plan for part in sides for v in part}
    ancestors = () if joint else sorted(reachable(variables, model.dag.parent_lists))
    parameters = model.parameters(ancestors)
    symbols = source.meanings() if isinstance(source, JointSymbols) else {}
    substitutions = checked_substitutions(substitute, symbols if joint else model)
    require_probabilities(substitutions, [*symbol_rows(parameters), list(symbols)])
    replacements = {old: Polynomial(new) for old, new in substitutions.items()}
    found: list[Constraint] = []
    for done, sides in enumerate(plan):
        progress("statements", done, len(plan))
        cells = _cells(model, sides, squares)
        texts = source.expressions(sides, cells)
        if replacements or (joint and (expand or factor)):
            texts = [
                form.rewritten(Polynomial(t).substitute(replacements)).expression for t in texts
            ]
        if squares:
            repeats = _cell_count(model, sides) // len(cells)
            texts, cells = [sum_of_squares(texts, repeats, form)], [()]
        found += _constraints(model, sides, cells, texts)
    return Constraints(tuple(found), asked, parameters, symbols, substitutions)


def planned(
    dag: Dag,
    asked: Statement | None,
    size: Callable[[Sides], tuple[int, int]],
    form: Form,
    weights: Sequence[tuple[int, int]],
) -> list[Sides]:
    """The statements that have polynomials, once it is clear that these are not too large.

    `size` gives a statement's number of polynomials, and the terms in each. A variable multiplies
    that number by the first of its `weights` if it is given, and by the second if it is a side.
    """
    if asked:
        left, right, given = map(tuple, asked.locate(dag.index))
        candidates: Iterator[Sides] = iter([(left, right, given)])
        advice = "use fewer variables or states in the statement"
    else:
        advice = "name one statement"
        candidates = _elementary(weights, advice)
    plan, terms = [], 0
    for sides in candidates:
        count, each = size(sides)
        if not count or not each:
            continue
        if count > MAX_POLYNOMIALS:
            raise too_large("the answer", count, "polynomials", MAX_POLYNOMIALS, advice)
        if (terms := terms + count * each ** (1 + form.multiplies_squares)) > MAX_TERMS_IN_ALL:
            raise too_large("the answer", terms, "terms or more", MAX_TERMS_IN_ALL, advice)
        plan.append(sides)
    return plan


def _elementary(weights: Sequence[tuple[int, int]], advice: str) -> Iterator[Sides]:
    # The coefficients of 1, t and t^2 in the product of 1 + given + side * t over the variables.
    none, one, two = 1, 0, 0
    for as_given, as_side in weights:
        rest = 1 + as_given
        none, one, two = rest * none, rest * one + as_side * none, rest * two + as_side * one
    if two > MAX_POLYNOMIALS:
        raise too_large("the answer", two, "polynomials", MAX_POLYNOMIALS, advice)
    for i, j in combinations([v for v, (_, as_side) in enumerate(weights) if as_side], 2):
        others = [v for v in range(len(weights)) if v not in (i, j)]
        for size in range(len(others) + 1):
            yield from (((i,), (j,), given) for given in combinations(others, size))


def _cell_count(model: Parametrisation, sides: Sides) -> int:
    return prod([model.counts[v] for part in sides for v in part])


def _cells(model: Parametrisation, sides: Sides, squares: bool) -> list[Cell]:
    """The values to cover. A sum of squares runs over state 0 too, but on a binary side that
    only repeats the squares of state 1."""
    left, right = (
        islice(model.cells(side), not squares or [model.counts[v] for v in side] == [2], None)
        for side in sides[:2]
    )
    return [u + v + w for w, u, v in product(model.cells(sides[2]), left, right)]


def sum_of_squares(texts: list[str], repeats: int, form: Form) -> str:
    times = Counter(text for text in texts * repeats if text != "0")
    terms = [f"{n}*({text})**2" if n > 1 else f"({text})**2" for text, n in times.items()]
    runs = [
        " + ".join(terms[k : k + TERMS_IN_A_GROUP]) for k in range(0, len(terms), TERMS_IN_A_GROUP)
    ]
    total = Polynomial(" + ".join(map(enclosed, runs) if len(runs) > 1 else runs) or "0")
    return (form.rewritten(total) if form.multiplies_squares else total).expression


def _constraints(
    model: Parametrisation, sides: Sides, cells: list[Cell], texts: list[str]
) -> list[Constraint]:
    names = model.dag.nodes
    statement = Statement.from_sorted(*[tuple([names[v] for v in part]) for part in sides])
    keys, states = statement.variables, [model.states[v] for part in sides for v in part]
    return [
        Constraint(text, statement, dict(zip(keys, map(getitem, states, cell), strict=False)))
        for cell, text in zip(cells, texts, strict=True)
        if text != "0"
    ]
