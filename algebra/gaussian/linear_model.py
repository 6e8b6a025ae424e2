"""Exact linear models: each node is a combination of its parents, plus its own Gaussian noise."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from random import Random
from typing import Any, NamedTuple

from ...errors import InputError, LimitError
from ...graphs.dag import Dag
from ...graphs.model import IndependenceModel, require_same_nodes
from ...graphs.paths import reachable
from ...graphs.statement import Names, Statement, as_names, locate
from ...notation.arrows import Edge
from ...notation.latex import latex_name
from ...notation.names import quote
from ...notation.numbers import in_full, roughly
from ..exact import Number, fraction
from ..generic import attempts
from ..holding import complement, require_few_variables
from .covariance import Covariance, require_covariance_size
from .matrices import covariance_rows, loadings

FORMAT = "dagproof-linear-model/1"

MAX_MARGINAL_WORK = 400_000_000
"""See `LinearModel.work`."""


class Work(NamedTuple):
    visits: int
    """Of nodes and edges, for this estimate."""
    products: int
    """In products of small integers."""
    bits: int
    """About the length of a loading."""


@dataclass(frozen=True, init=False, repr=False)
class LinearModel:
    """A DAG with a fraction on each edge, and a positive variance for each node's noise.

    >>> triangle = LinearModel({("X", "Y"): 2, ("Y", "Z"): "1/2", ("X", "Z"): -1}, {"Y": 3})
    >>> triangle.holds("X _||_ Z"), triangle.marginal(["X", "Y"])
    (True, Covariance(['X', 'Y'], [['1', '2'], ['2', '7']]))
    """

    graph: Dag
    coefficient_lists: tuple[tuple[Fraction, ...], ...]
    """For each node, in the order of its `parent_lists`."""
    variance_list: tuple[Fraction, ...]

    def __init__(
        self, coefficients: Mapping[Edge, Number], variances: Mapping[str, Number] | None = None
    ) -> None:
        """A variance that is not given is 1. An edge with the coefficient 0 is still an edge."""
        given = {node: fraction(variance) for node, variance in (variances or {}).items()}
        for node, variance in given.items():
            if variance <= 0:
                found = roughly(variance)
                raise InputError(f"the variance of {quote(node)} must be above 0, not {found}")
        graph = Dag(coefficients, given)
        nodes = graph.nodes
        self.__dict__.update(
            graph=graph,
            coefficient_lists=tuple(
                tuple(fraction(coefficients[nodes[p], node]) for p in parents)
                for node, parents in zip(nodes, graph.parent_lists, strict=True)
            ),
            variance_list=tuple(given.get(node, Fraction(1)) for node in nodes),
        )

    @classmethod
    def along(cls, graph: Dag, covariance: Covariance) -> LinearModel:
        """The regression of each node on its parents.

        This has the same covariance exactly when the graph is Markov to it.
        """
        require_same_nodes(graph.nodes, covariance.nodes)
        coefficients, variances = {}, {}
        for v, (node, parents) in enumerate(zip(graph.nodes, graph.parent_lists, strict=True)):
            rows = [[covariance.rows[i][j] for j in (*parents, v)] for i in (*parents, v)]
            for k in range(len(parents)):  # Gauss-Jordan, on all but the node's own row
                pivot = [x / rows[k][k] for x in rows[k]]
                rows = [[x - row[k] * y for x, y in zip(row, pivot, strict=True)] for row in rows]
                rows[k] = pivot
            for p, row in zip(parents, rows, strict=False):
                coefficients[graph.nodes[p], node] = row[-1]
            variances[node] = rows[-1][-1]
        return cls(coefficients, variances)

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.graph.nodes

    @cached_property
    def equations(self) -> list[dict[int, Fraction]]:
        """For each node, the coefficient of each parent, by position."""
        both = zip(self.graph.parent_lists, self.coefficient_lists, strict=True)
        return [dict(zip(parents, own, strict=True)) for parents, own in both]

    @property
    def coefficients(self) -> dict[Edge, Fraction]:
        index = self.graph.index
        return {(a, b): self.equations[index[b]][index[a]] for a, b in self.graph.edges}

    @property
    def variances(self) -> dict[str, Fraction]:
        return dict(zip(self.nodes, self.variance_list, strict=True))

    def covariance(self) -> Covariance:
        """The covariance of all nodes."""
        return self._covariance

    @cached_property
    def _covariance(self) -> Covariance:
        return self.marginal(self.nodes)

    def marginal(self, variables: Names) -> Covariance:
        """The covariance of a few variables. Only their ancestors cost anything."""
        names = as_names(variables)
        require_covariance_size(len(names))
        if not (kept := locate(names, self.graph.index)):
            raise InputError("a marginal needs at least one variable")
        if self.work(kept).products > MAX_MARGINAL_WORK:
            raise LimitError(
                "with this many ancestors and digits, the covariance is too much work; "
                "ask about fewer variables"
            )
        nodes = [loadings(self.equations, reversed(self.graph.order), v) for v in kept]
        return Covariance.from_rows(names, covariance_rows(nodes, self.variance_list))

    def work(self, kept: Sequence[int]) -> Work:
        """An estimate of what the marginal on some positions takes."""
        ancestors = reachable(kept, self.graph.parent_lists)
        edges = sum(len(self.equations[v]) for v in ancestors)
        bits = sum(self._bits[v] for v in ancestors)
        operations = len(kept) * (edges + len(kept) * len(ancestors))
        each = 25 + bits // 64 + bits**2 // 200_000  # a sum of fractions takes a quadratic gcd
        return Work(len(ancestors) + edges, len(kept) * len(self.nodes) + operations * each, bits)

    @cached_property
    def _bits(self) -> list[int]:
        """The length of each node's numbers, over their common denominator."""
        own = zip(self.coefficient_lists, self.variance_list, strict=True)
        return [
            max(lcm(*(x.denominator for x in row)), *(abs(x.numerator) for x in row)).bit_length()
            for row in ((*coefficients, variance) for coefficients, variance in own)
        ]

    def holds(self, statement: Statement | str) -> bool:
        statement = Statement.parse(statement)
        return self.graph.entails(statement) or self.marginal(statement.variables).holds(statement)

    def independencies(self) -> IndependenceModel:
        """I(P): every statement that holds, whether or not the graph entails it."""
        require_few_variables(len(self.nodes))
        covariance = self.covariance()
        try:
            return covariance.independencies()
        except LimitError:  # too many digits for exact minors, which a faithful model does not need
            if covariance.surely_violates(complement(entailed := self.graph.independencies())):
                return entailed
            raise

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "variances": {node: in_full(variance) for node, variance in self.variances.items()},
            "edges": [[*edge, in_full(number)] for edge, number in self.coefficients.items()],
        }

    def latex(self) -> str:
        """The equations, for maths mode."""
        names, rows = list(map(latex_name, self.nodes)), []
        for v in self.graph.order:
            noise = rf"\varepsilon_{{{names[v]}}}"
            terms = [rf"{_latex_number(a)}\, {names[p]}" for p, a in self.equations[v].items()]
            total = " + ".join([*terms, noise]).replace(" + -", " - ")
            variance = _latex_number(self.variance_list[v])
            rows.append(rf"{names[v]} &= {total}, & {noise} &\sim N(0, {variance})")
        return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"

    def _repr_latex_(self) -> str | None:
        return f"$${self.latex()}$$" if len(self.nodes) <= 30 else None

    def __repr__(self) -> str:
        return f"<LinearModel: {len(self.nodes):,} nodes, {len(self.graph.edges):,} edges>"


def faithful_linear_model(graph: Dag) -> LinearModel:
    """A model with unit variances that violates every statement that the graph does not entail.

    >>> len(faithful_linear_model(Dag.parse("X -> Y -> Z; X -> Z")).independencies())
    0
    """
    zero = LinearModel(dict.fromkeys(graph.edges, 0), dict.fromkeys(graph.nodes, 1))
    points = (jittered(zero, Fraction(1), seed) for seed in attempts())
    return next(point for point in points if point.independencies() == graph.independencies())


def jittered(model: LinearModel, step: Fraction, seed: int) -> LinearModel:
    """Each coefficient moved by less than `step`. A higher seed uses more digits."""
    random, whole = Random(seed), 10 ** (seed + 1)
    moved = {
        edge: number + step * Fraction(random.randrange(1, whole), whole)
        for edge, number in model.coefficients.items()
    }
    return LinearModel(moved, model.variances)


def _latex_number(number: Fraction) -> str:
    if number.denominator == 1:
        return in_full(number)
    top, bottom = in_full(abs(number)).split("/")
    return "-" * (number < 0) + rf"\tfrac{{{top}}}{{{bottom}}}"
