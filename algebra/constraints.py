"""The polynomial constraints that a statement puts on the parameters of a graph.

`U _||_ V | W` holds exactly when P(u,v,w)P(w) - P(u,w)P(v,w) vanishes at all values. These add up
to zero over u and over v, so the values at which u or v is all 0 may be left out.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, groupby, islice, product
from math import prod
from operator import getitem
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..graphs.dag import Dag
from ..graphs.paths import reachable
from ..graphs.statement import Statement
from ..notation.expressions import TERMS_IN_A_GROUP, enclosed, replace_symbols
from ..notation.system import Block, Caption, System
from ..progress import Progress, silent
from .cpt_minors import CptMinors, Sides
from .exportable import Exportable, heading
from .joint import JointSymbols, joint_legend, simplex
from .parametrisation import Cell, Parametrisation, States, domain, legend, symbol_rows
from .polynomial import MAX_POLYNOMIALS, MAX_TERMS_IN_ALL, Polynomial, too_large
from .substitution import checked_substitutions, substituted_legend

if TYPE_CHECKING:
    from .network import Network


@dataclass(frozen=True, repr=False)
class Constraint(Polynomial):
    """The polynomial of a statement at some values, or with none, its sum of squares."""

    statement: Statement
    values: dict[str, str] = field(hash=False)

    def to_json(self) -> dict[str, Any]:
        statement = self.statement.to_json()
        return {"statement": statement, "values": self.values, "expression": self.expression}

    def __repr__(self) -> str:
        at = f" at {Caption.of_values(self.values).text}" if self.values else ""
        return f"<Constraint {self.statement}{at}: {self.expression}>"


@dataclass(frozen=True, repr=False)
class Constraints(Exportable):
    """What `poly` returns."""

    polynomials: tuple[Constraint, ...]
    statement: Statement | None
    parameters: dict[str, dict[str, Any]] = field(hash=False)
    """The symbols of the CPTs of the statement's ancestors."""
    symbols: dict[str, dict[str, str]] = field(hash=False)
    """The joint probabilities, if the polynomials are in those."""
    substitutions: dict[str, str] = field(hash=False)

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
                [(Caption.of_values(c.values) if c.values else None, c.expression) for c in found],
            )
            for statement, found in groupby(self.polynomials, lambda c: c.statement)
        ]
        if not blocks and self.statement:
            words = "holds at these values" if self.substitutions else "is entailed"
            blocks = [Block(heading(self.statement, f"{words}: every polynomial is zero"), [])]
        elif not blocks:
            blocks = [Block(Caption.of_words("Every polynomial of every statement is zero."), [])]
        meanings = legend(self.parameters) | joint_legend(self.symbols)
        bounds = domain(self.parameters) + simplex(self.symbols)
        replacements = {old: enclosed(new) for old, new in self.substitutions.items()}
        bounds = [replace_symbols(bound, replacements) for bound in bounds]
        symbols, notes = substituted_legend(meanings, self.substitutions)
        return System(blocks, symbols, notes, bounds)

    def __repr__(self) -> str:
        about = self.statement or "every elementary statement"
        return f"<Constraints: {len(self.polynomials):,} for {about}>"


def poly(
    graph: Dag | Network | str,
    statement: Statement | str | None = None,
    *,
    states: States | None = None,
    expand: bool = False,
    factor: bool = False,
    squares: bool = False,
    joint: bool = False,
    substitute: Mapping[str, object] | None = None,
    progress: Progress = silent,
) -> Constraints:
    """The non-zero polynomials of a statement, or of every elementary one, with their legend.

    `expand` multiplies them out, and `factor` splits even the largest into irreducibles.
    `squares` gives each statement's single sum of squares. `joint` writes them in the joint
    probabilities. `substitute` puts exact numbers or symbols of your own for symbols.

    >>> print(poly("X -> Y", "X _||_ Y"))
    X _||_ Y  holds exactly when these vanish
      X=1, Y=1:  x*(1 - x)*(y1 - y0)
    <BLANKLINE>
    where
      x  = P(X=1)
      y0 = P(Y=1 | X=0)
      y1 = P(Y=1 | X=1)
    """
    if expand and factor:
        raise InputError("choose one of --expand and --factor")
    model = Parametrisation(graph, states)
    asked = None if statement is None else Statement.parse(statement)
    whole_square = squares and (expand or factor)
    source = (
        JointSymbols(model, multiplied_out=expand or factor or bool(substitute))
        if joint
        else CptMinors(model, expand=(expand or whole_square) and not substitute, factor=factor)
    )
    plan = _plan(model, source, asked, power=2 if whole_square else 1)
    variables = {v for sides in plan for part in sides for v in part}
    ancestors = () if joint else sorted(reachable(variables, model.dag.parent_lists))
    parameters = model.parameters(ancestors)
    symbols = source.meanings() if isinstance(source, JointSymbols) else {}
    rows = [*symbol_rows(parameters), list(symbols)]
    substitutions = checked_substitutions(substitute or {}, symbols if joint else model, rows)
    replacements = {old: Polynomial(new) for old, new in substitutions.items()}
    rewrite = Polynomial.expand if expand else Polynomial.factor
    found: list[Constraint] = []
    for done, sides in enumerate(plan):
        progress("statements", done, len(plan))
        cells = _cells(model, sides, squares)
        texts = source.expressions(sides, cells)
        if replacements or (joint and (expand or factor)):
            texts = [
                rewrite(Polynomial(text).substitute(replacements)).expression for text in texts
            ]
        if squares:
            total = _sum_of_squares(texts, _cell_count(model, sides) // len(cells))
            texts, cells = [(rewrite(total) if whole_square else total).expression], [()]
        found += _constraints(model, sides, cells, texts)
    return Constraints(tuple(found), asked, parameters, symbols, substitutions)


def polynomials(
    graph: Dag | Network | str,
    statement: Statement | str | None = None,
    *,
    states: States | None = None,
    expand: bool = False,
    factor: bool = False,
) -> list[Constraint]:
    """The polynomials of `poly`, without the legend. An entailed statement has none.

    >>> [f.sympy() for f in polynomials("X -> Y -> Z", "X _||_ Z")]
    [x*(1 - x)*(-y0 + y1)*(-z0 + z1)]
    """
    return list(poly(graph, statement, states=states, expand=expand, factor=factor).polynomials)


def _plan(
    model: Parametrisation, source: CptMinors | JointSymbols, asked: Statement | None, power: int
) -> list[Sides]:
    """The statements that have polynomials, once it is clear that these are not too large."""
    if asked:
        left, right, given = map(tuple, asked.locate(model.dag.index))
        candidates: Iterator[Sides] = iter([(left, right, given)])
        advice = "use fewer variables or states in the statement"
    else:
        advice = "name one statement"
        candidates = _elementary(model.counts, advice)
    plan, terms = [], 0
    for sides in candidates:
        u, v, w = (prod([model.counts[node] for node in part]) for part in sides)
        if not (count := (u - 1) * (v - 1) * w) or not (each := source.terms(sides)):
            continue
        if count > MAX_POLYNOMIALS:
            raise too_large("the answer", count, "polynomials", MAX_POLYNOMIALS, advice)
        if (terms := terms + count * each**power) > MAX_TERMS_IN_ALL:
            raise too_large("the answer", terms, "terms or more", MAX_TERMS_IN_ALL, advice)
        plan.append(sides)
    return plan


def _elementary(counts: tuple[int, ...], advice: str) -> Iterator[Sides]:
    # The coefficients of 1, t and t^2 in the product of (k + 1) + (k - 1)t: a variable is absent,
    # is given in one of k states, or is a side in one of k - 1.
    none, one, two = 1, 0, 0
    for k in counts:
        none, one, two = (
            (k + 1) * none,
            (k + 1) * one + (k - 1) * none,
            (k + 1) * two + (k - 1) * one,
        )
    if two > MAX_POLYNOMIALS:
        raise too_large("the answer", two, "polynomials", MAX_POLYNOMIALS, advice)
    nodes = [v for v, k in enumerate(counts) if k > 1]
    for i, j in combinations(nodes, 2):
        others = [v for v in range(len(counts)) if v not in (i, j)]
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


def _sum_of_squares(texts: list[str], repeats: int) -> Polynomial:
    times = Counter(text for text in texts * repeats if text != "0")
    terms = [f"{n}*({text})**2" if n > 1 else f"({text})**2" for text, n in times.items()]
    runs = [
        " + ".join(terms[k : k + TERMS_IN_A_GROUP]) for k in range(0, len(terms), TERMS_IN_A_GROUP)
    ]
    return Polynomial(" + ".join(map(enclosed, runs) if len(runs) > 1 else runs) or "0")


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
