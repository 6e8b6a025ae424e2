"""The polynomial constraints that a statement puts on a linear Gaussian model.

`U _||_ V | W` holds exactly when, for each u in U and v in V, the minor of the covariance with rows
uW and columns vW vanishes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product
from math import factorial
from typing import Any

from ...errors import InputError
from ...graphs.paths import reachable
from ...graphs.statement import Statement
from ...notation.expressions import write_product
from ...notation.latex import latex_name
from ...notation.names import join_names
from ...notation.system import Caption
from ...progress import Progress
from ..constraints import Constraint, Constraints, Form, planned, sum_of_squares
from ..cpt_minors import Sides
from ..factoring import Flint, irreducibles, write_factors, write_sum
from ..polynomial import Polynomial
from ..substitution import checked_substitutions, numbers_among
from .symbols import LinearSymbols, gaussian_legend
from .treks import TrekSystems

MAX_FACTORED_TERMS = 5_000
"""By default a minor with more terms is left as a sum."""


@dataclass(frozen=True, repr=False)
class Minor(Constraint):
    """The determinant of these rows and columns of the covariance."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]

    @property
    def label(self) -> Caption:
        sides = (self.rows, self.columns)
        text, latex = map(join_names, sides), (", ".join(map(latex_name, side)) for side in sides)
        return Caption(f"det Cov[{'; '.join(text)}]", rf"\det \Sigma[{'; '.join(latex)}]")

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"rows": list(self.rows), "columns": list(self.columns)}


def gaussian_constraints(
    model: LinearSymbols,
    asked: Statement | None,
    form: Form,
    substitute: Mapping[str, object],
    progress: Progress,
) -> Constraints:
    """The minors of a statement, or of every elementary one."""
    dag, names = model.dag, model.dag.nodes
    # A single minor, which may be large, is traced once for both its size and its terms.
    treks = lru_cache(maxsize=1)(partial(TrekSystems, model))

    def open_pairs(sides: Sides) -> Iterator[tuple[int, int]]:
        given = [names[v] for v in sides[2]]
        for u, v in product(*sides[:2]):
            if form.joint or not dag.entails(Statement(names[u], names[v], given)):
                yield u, v

    def size(sides: Sides) -> tuple[int, int]:
        terms = [
            factorial(len(sides[2]) + 1) if form.joint else treks(u, v, sides[2]).count
            for u, v in open_pairs(sides)
        ]
        return len(terms), max(terms, default=0)

    plan = planned(dag, asked, size, form, weights=[(1, 1)] * len(names))
    variables = {v for sides in plan for part in sides for v in part}
    ancestors = () if form.joint else sorted(reachable(variables, dag.parent_lists))
    parameters, entries = (
        model.parameters(ancestors),
        model.entries(variables if form.joint else ()),
    )
    known = entries if form.joint else model.parameters(range(len(names)) if substitute else ())
    substitutions = checked_substitutions(substitute, known)
    for symbol, number in numbers_among(substitutions).items():
        if len(set(known[symbol].values())) == 1 and number <= 0:
            raise InputError(f"{symbol} is a variance, so it cannot be {substitute[symbol]}")
    found: list[Constraint] = []
    for done, sides in enumerate(plan):
        progress("statements", done, len(plan))
        statement = Statement.from_sorted(*[tuple([names[v] for v in part]) for part in sides])
        minors = []
        for u, v in open_pairs(sides):
            if form.joint:
                text = model.determinant((u, *sides[2]), (v, *sides[2]))
            else:
                text = _written(treks(u, v, sides[2]).polynomial(), form)
            if substitutions or (form.joint and form.factor):
                text = form.rewritten(Polynomial(text).substitute(substitutions)).expression
            rows, columns = ((names[end], *statement.given) for end in (u, v))
            minors += [Minor(text, statement, {}, rows, columns)] * (text != "0")
        if form.squares and minors:
            total = sum_of_squares([minor.expression for minor in minors], 1, form)
            found.append(Constraint(total, statement, {}))
        else:
            found += minors
    return Constraints(tuple(found), asked, parameters, entries, substitutions, gaussian_legend)


def _written(minor: Flint, form: Form) -> str:
    if form.expand or (len(minor) > MAX_FACTORED_TERMS and not form.factor):
        return write_sum(minor)
    factors = write_factors(*irreducibles(minor))
    return factors[0][0] if [power for _, power in factors] == [1] else write_product(factors)
