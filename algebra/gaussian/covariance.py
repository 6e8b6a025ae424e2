"""Exact covariance matrices, each standing for the Gaussian distribution that has it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, LimitError
from ...graphs.bits import pairs, set_bits
from ...graphs.model import IndependenceModel
from ...graphs.packing import places_of
from ...graphs.statement import Names, Statement, as_names, locate
from ...notation.latex import latex_name
from ...notation.names import join_names, quote, sorted_names
from ...notation.numbers import in_full, roughly
from ..exact import Number, fraction
from ..holding import complement, require_few_variables
from .matrices import eliminate, principal_minors

FORMAT = "dagproof-covariance/1"

MAX_COVARIANCE_VARIABLES = 100
MAX_MINOR_WORK = 3_000_000_000
"""The elementary statements times the square of the words in the determinant."""
MAX_DEFINITENESS_WORK = 40_000_000_000
"""The cube of the variables times that square."""
_PRIME = 2**61 - 1


class Correlation(NamedTuple):
    """An elementary statement, and the square of its partial correlation."""

    statement: Statement
    squared: Fraction

    @property
    def measure(self) -> str:
        return f"a squared partial correlation of {roughly(self.squared)}"

    def to_json(self) -> dict[str, Any]:
        return {"statement": self.statement.to_json(), "squared_correlation": in_full(self.squared)}


@dataclass(frozen=True, init=False, repr=False)
class Covariance:
    """A symmetric, positive definite matrix of fractions. Variables are kept sorted.

    >>> chain = Covariance(["X", "Y", "Z"], [[1, 1, 1], [1, 2, 2], [1, 2, 3]])
    >>> list(chain.independencies()), chain.squared_correlation("X _||_ Z")
    ([Statement.parse('X _||_ Z | Y')], Fraction(1, 3))
    """

    nodes: tuple[str, ...]
    rows: tuple[tuple[Fraction, ...], ...]

    def __init__(self, variables: Sequence[str], matrix: Iterable[Iterable[Number]]) -> None:
        """Rows and columns are in the order of `variables`."""
        names = list(variables)
        require_covariance_size(len(names))
        nodes, rows = sorted_names(names), [list(map(fraction, row)) for row in matrix]
        if not names or len(nodes) < len(names):
            raise InputError("a covariance matrix needs variables, each with a name of its own")
        if {len(rows), *map(len, rows)} != {len(names)}:
            raise InputError(f"a matrix on {len(names)} variables needs as many rows and columns")
        for i, j in combinations(range(len(names)), 2):
            if gap := abs(rows[i][j] - rows[j][i]):
                raise InputError(
                    f"the matrix is not symmetric: its two entries for {quote(names[i])} and "
                    f"{quote(names[j])} differ by {roughly(gap)}"
                )
        order = list(map(names.index, nodes))
        entries = tuple(tuple(rows[i][j] for j in order) for i in order)
        self.__dict__.update(nodes=nodes, rows=entries)
        self._require_positive_definite()

    @classmethod
    def from_rows(cls, nodes: tuple[str, ...], rows: Iterable[Iterable[Fraction]]) -> Covariance:
        """Skip all checks, for sorted nodes."""
        covariance = object.__new__(cls)
        covariance.__dict__.update(nodes=nodes, rows=tuple(tuple(map(Fraction, r)) for r in rows))
        return covariance

    def _require_positive_definite(self) -> None:
        """Sylvester's criterion."""
        from flint import fmpz_mat

        if len(self.nodes) ** 3 * self._words**2 > MAX_DEFINITENESS_WORK:
            raise LimitError(
                "with this many digits, it is too much work to check that the matrix is positive "
                "definite; take a marginal"
            )
        # Fraction-free elimination: the pivots are the leading minors, until one of those is zero.
        swaps, _, _, upper = fmpz_mat(self._whole.tolist()).fflu()
        for v, node in enumerate(self.nodes):
            value: Any = upper[v, v] * swaps[v, v]
            if value <= 0:
                what = f"its determinant on {join_names(self.nodes[: v + 1])}"
                if self.rows[v][v] <= 0:
                    what, value = f"the variance of {quote(node)}", self.rows[v][v]
                sign = "negative" if value else "zero"
                raise InputError(f"the matrix is not positive definite: {what} is {sign}")

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: v for v, name in enumerate(self.nodes)}

    def marginal(self, variables: Names) -> Covariance:
        names = as_names(variables)
        if not (kept := locate(names, self.index)):
            raise InputError("a marginal needs at least one variable")
        return self.from_rows(names, ([self.rows[i][j] for j in kept] for i in kept))

    def relabelled(self, labels: Sequence[int]) -> Covariance:
        """The same nodes, with the one at position `labels[v]` in the part of that at v."""
        old = np.argsort(labels).tolist()
        return self.from_rows(self.nodes, ([self.rows[i][j] for j in old] for i in old))

    def holds(self, statement: Statement | str) -> bool:
        """Whether every partial correlation between the two sides is zero."""
        left, right, given = Statement.parse(statement).locate(self.index)
        return not self._bordering(given, left + right)[: len(left), len(left) :].any()

    def squared_correlation(self, statement: Statement | str) -> Fraction:
        """The square of the partial correlation of an elementary statement."""
        left, right, given = Statement.parse(statement).locate(self.index)
        if len(left + right) > 2:
            raise InputError("a partial correlation is between two single variables")
        (a, b), (c, d) = self._bordering(given, left + right)
        return Fraction(b * c, a * d)

    def independencies(self) -> IndependenceModel:
        """I(P): every statement that holds."""
        return self._independencies

    def surely_violates(self, statements: IndependenceModel) -> bool:
        """Whether residues modulo a prime show that all of these fail. False proves nothing."""
        require_few_variables(len(self.nodes))
        inverse = np.frompyfunc(lambda x: pow(x, -1, _PRIME) if x else 0, 1, 1)
        minors = principal_minors(self._whole % _PRIME, lambda a, b: a * inverse(b) % _PRIME)
        gaps = (gap % _PRIME for *_, gap in _gaps(minors, statements))
        return bool(minors.all()) and all(gap.all() for gap in gaps)

    def weakest_dependence(self) -> Correlation | None:
        """The elementary statement with the least partial correlation that is not zero."""
        best: tuple[Fraction, int, int, int] | None = None
        for i, j, sets, product, gap in _gaps(self._minors, complement(self.independencies())):
            # Only those that tie when rounded down can be the least.
            rounded = (gap << 128) // product
            for k in np.flatnonzero(rounded == min(rounded, default=0)):
                found = Fraction(gap[k], product[k]), i, j, int(sets[k])
                best = min(found, best or found)
        return best and Correlation(Statement.at(self.nodes, *best[1:]), best[0])

    @cached_property
    def _whole(self) -> NDArray[np.object_]:
        """Each row with its denominators cleared. That changes no sign and no correlation."""
        scales = (lcm(*(x.denominator for x in row)) for row in self.rows)
        cleared = zip(self.rows, scales, strict=True)
        return np.array([[int(x * scale) for x in row] for row, scale in cleared], object)

    @cached_property
    def _words(self) -> int:
        """About the length of the determinant, or more."""
        return sum(max(map(int.bit_length, row)) for row in self._whole) // 64 + 1

    def _bordering(self, given: list[int], others: list[int]) -> NDArray[np.object_]:
        block, minor = self._whole[np.ix_(given + others, given + others)], 1
        for _ in given:
            block, minor = eliminate(block, minor), block[0, 0]
        return block

    @cached_property
    def _minors(self) -> NDArray[np.object_]:
        n = len(self.nodes)
        require_few_variables(n)
        if (len(pairs(n)) << n >> 2) * self._words**2 > MAX_MINOR_WORK:
            raise LimitError(
                f"with this many digits, all statements on {n} variables are too much work; "
                "take a marginal, or ask about single statements"
            )
        return principal_minors(self._whole)

    @cached_property
    def _independencies(self) -> IndependenceModel:
        gaps = _gaps(self._minors, complement(IndependenceModel.of(self.nodes, [])))
        lanes = (places_of(sets[gap == 0].tolist()) for *_, sets, _, gap in gaps)
        return IndependenceModel(self.nodes, tuple(lanes))

    def to_json(self) -> dict[str, Any]:
        matrix = [list(map(in_full, row)) for row in self.rows]
        return {"format": FORMAT, "variables": list(self.nodes), "matrix": matrix}

    def latex(self) -> str:
        """The matrix with its variables, for maths mode."""
        names = list(map(latex_name, self.nodes))
        rows = [
            " & ".join((name, *map(in_full, row)))
            for name, row in zip(names, self.rows, strict=True)
        ]
        head = f"\\begin{{array}}{{l|{'r' * len(names)}}}\n & {' & '.join(names)} \\\\ \\hline\n"
        return head + " \\\\\n".join(rows) + "\n\\end{array}"

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"

    def __repr__(self) -> str:
        if len(self.nodes) > 6:
            return f"<Covariance on {join_names(self.nodes)}>"
        return f"Covariance({list(self.nodes)}, {self.to_json()['matrix']})"


def _gaps(
    minors: NDArray[np.object_], statements: IndependenceModel
) -> Iterator[tuple[int, int, Any, Any, Any]]:
    """For each pair: its sets K, D[Ki] * D[Kj], and by how much that exceeds D[Kij] * D[K].

    The ratio of the last two is the squared partial correlation.
    """
    for (i, j), lanes in zip(pairs(len(statements.nodes)), statements.lanes, strict=True):
        sets, a, b = np.fromiter(set_bits(lanes), int), 1 << i, 1 << j
        product = minors[sets | a] * minors[sets | b]
        yield i, j, sets, product, product - minors[sets | a | b] * minors[sets]


def require_covariance_size(n: int) -> None:
    if n > MAX_COVARIANCE_VARIABLES:
        raise LimitError(
            f"a covariance matrix is limited to {MAX_COVARIANCE_VARIABLES} variables, not {n:,}; "
            "take a marginal"
        )
