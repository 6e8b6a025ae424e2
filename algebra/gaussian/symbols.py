"""The symbols of a linear model on a DAG: coefficients, variances and covariances."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

from flint import fmpz_mpoly_ctx

from ...errors import LimitError
from ...graphs.dag import Dag
from ...notation.latex import latex_name
from ...notation.names import quote
from ...notation.system import Caption, Legend
from ..factoring import Flint, write_sum

MAX_DETERMINANT_ROWS = 9


class LinearSymbols:
    """`a_XY` is the coefficient on X -> Y, `w_X` the variance of X's noise and `s_XY` a covariance.

    Unless every name is a letter, perhaps with a number, nodes are counted from 1, as in `a1x2`.

    >>> list(LinearSymbols(Dag.parse("X -> Y")).parameters([0, 1]))
    ['w_X', 'a_XY', 'w_Y']
    >>> LinearSymbols(Dag.parse("rain -> wet")).edge(0, 1)
    'a1x2'
    """

    def __init__(self, dag: Dag, unit_variances: bool = False) -> None:
        self.dag, self.unit_variances = dag, unit_variances
        self._by_name = all(re.fullmatch("[A-Za-z][0-9]*", name) for name in dag.nodes)

    def _symbol(self, stem: str, *nodes: int) -> str:
        if self._by_name:
            return f"{stem}_{''.join(self.dag.nodes[v] for v in nodes)}"
        return stem + "x".join(str(v + 1) for v in nodes)

    def edge(self, parent: int, child: int) -> str:
        return self._symbol("a", parent, child)

    def variance(self, node: int) -> str | None:
        return None if self.unit_variances else self._symbol("w", node)

    def entry(self, i: int, j: int) -> str:
        return self._symbol("s", *sorted((i, j)))

    def parameters(self, nodes: Iterable[int]) -> dict[str, dict[str, Any]]:
        """What the symbols in the equations of these nodes stand for."""
        names, found = self.dag.nodes, {}
        for v in nodes:
            for p in self.dag.parent_lists[v]:
                found[self.edge(p, v)] = {"parent": names[p], "child": names[v]}
            if symbol := self.variance(v):
                found[symbol] = {"node": names[v]}
        return found

    def entries(self, nodes: Iterable[int]) -> dict[str, dict[str, str]]:
        """What the symbols in the upper half of the covariance of these nodes stand for."""
        names, cells = self.dag.nodes, combinations_with_replacement(sorted(nodes), 2)
        return {self.entry(i, j): {"row": names[i], "column": names[j]} for i, j in cells}

    def determinant(self, rows: Sequence[int], columns: Sequence[int]) -> str:
        """A minor of the covariance, in its entries."""
        return determinant([[self.entry(i, j) for j in columns] for i in rows])


def determinant(matrix: Sequence[Sequence[str]]) -> str:
    """The determinant of a matrix of symbols, multiplied out.

    >>> determinant([["a", "b"], ["b", "c"]])
    'a*c - b**2'
    """
    symbols = sorted({symbol for row in matrix for symbol in row})
    if len(matrix) > MAX_DETERMINANT_ROWS:
        raise LimitError(
            f"a minor in the covariances is limited to {MAX_DETERMINANT_ROWS} rows, not "
            f"{len(matrix)}; condition on fewer variables"
        )
    ring = fmpz_mpoly_ctx.get(tuple(symbols), "lex")
    atom = dict(zip(symbols, ring.gens(), strict=True))

    @cache
    def of_last_rows(columns: tuple[int, ...]) -> Flint:
        row = matrix[-len(columns)]
        terms = (
            (-1) ** k * atom[row[c]] * of_last_rows(columns[:k] + columns[k + 1 :])
            for k, c in enumerate(columns)
        )
        return sum(terms) if columns else 1

    return write_sum(of_last_rows(tuple(range(len(matrix)))))


def gaussian_legend(
    parameters: Mapping[str, Mapping[str, str]], entries: Mapping[str, Mapping[str, str]]
) -> Legend:
    """What the symbols stand for. Variances are positive, and the covariance positive definite."""
    meanings = {
        symbol: _caption(**meaning) for symbol, meaning in {**parameters, **entries}.items()
    }

    def positive() -> Iterator[str]:
        yield from (symbol for symbol, meaning in parameters.items() if "node" in meaning)
        at = {frozenset(meaning.values()): symbol for symbol, meaning in entries.items()}
        names = list(dict.fromkeys(meaning["row"] for meaning in entries.values()))
        if len(names) > MAX_DETERMINANT_ROWS:
            raise LimitError(
                "in SMT-LIB, determinants say that the covariance is positive definite; that is "
                f"limited to {MAX_DETERMINANT_ROWS} variables, not {len(names)}"
            )
        for size in range(len(names), 0, -1):
            yield determinant([[at[frozenset((a, b))] for b in names[:size]] for a in names[:size]])

    return Legend(meanings, positive=positive)


def _caption(**names: str) -> Caption:
    if "parent" in names:
        text, latex = "the coefficient on {} -> {}", r"\text{{the coefficient on }} {} \to {}"
    elif "node" in names:
        text, latex = (
            "the variance of the noise of {}",
            r"\text{{the variance of the noise of }} {}",
        )
    else:
        text, latex = "Cov({}, {})", r"\operatorname{{Cov}}({}, {})"
    values = names.values()
    return Caption(text.format(*map(quote, values)), latex.format(*map(latex_name, values)))
