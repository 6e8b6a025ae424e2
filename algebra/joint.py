"""The joint probabilities as symbols, and marginals as sums of them."""

from collections.abc import Iterable, Mapping
from math import prod
from typing import Any

from ..notation.expressions import enclosed, grouped
from ..notation.system import Caption, Legend
from .parametrisation import Cell, Nodes, Parametrisation, domain, legend
from .polynomial import too_large

MAX_JOINT_SYMBOLS = 65_536


class JointSymbols:
    """`p010` is the probability that the nodes, in order, have the states 0, 1 and 0.

    >>> from dagproof import Dag
    >>> JointSymbols(Parametrisation(Dag.parse("X -> Y"))).marginal((1,))
    {(0,): '(p00 + p10)', (1,): '(p01 + p11)'}
    """

    def __init__(self, model: Parametrisation, *, multiplied_out: bool = False) -> None:
        if (size := prod(model.counts)) > MAX_JOINT_SYMBOLS:
            advice = "use fewer variables or states, or `dagproof poly` in the CPT parameters"
            raise too_large("the joint table", size, "cells", MAX_JOINT_SYMBOLS, advice)
        self._multiplied_out = multiplied_out
        self._model, self._nodes = model, range(len(model.counts))
        self._names = {c: "p" + model.digits(self._nodes, c) for c in model.cells(self._nodes)}

    def meanings(self) -> dict[str, dict[str, str]]:
        """The states that each symbol is the probability of."""
        return {name: self._model.values(self._nodes, cell) for cell, name in self._names.items()}

    def marginal(self, nodes: Nodes) -> dict[Cell, str]:
        """The probability of each joint state of some nodes, ready to stand in a product."""
        terms: dict[Cell, list[str]] = {}
        for cell, name in self._names.items():
            terms.setdefault(tuple([cell[v] for v in nodes]), []).append(name)
        return {cell: enclosed(grouped(" + ".join(s), len(s))) for cell, s in terms.items()}

    def terms(self, sides: tuple[Nodes, Nodes, Nodes]) -> int:
        """How many terms each of `expressions` has, as it stands or once multiplied out."""
        u, v, w = (prod(self._model.counts[node] for node in part) for part in sides)
        summed = len(self._names) // (u * v * w)
        return 2 * summed**2 * u * v if self._multiplied_out else summed * (u + 1) * (v + 1)

    def expressions(self, sides: tuple[Nodes, Nodes, Nodes], cells: Iterable[Cell]) -> list[str]:
        """P(u,v,w)P(w) - P(u,w)P(v,w) at each cell of the left, right and given variables."""
        u, v, w = sides
        uvw, uw, vw, given = map(self.marginal, (u + v + w, u + w, v + w, w))
        i, j = len(u), len(u + v)
        return [f"{uvw[c]}*{given[c[j:]]} - {uw[c[:i] + c[j:]]}*{vw[c[i:]]}" for c in cells]


def categorical_legend(
    parameters: Mapping[str, Mapping[str, Any]], symbols: Mapping[str, Mapping[str, str]]
) -> Legend:
    """Each CPT parameter and each joint symbol as the probability that it is."""
    joint = {symbol: Caption.of_probability(values, {}) for symbol, values in symbols.items()}
    names = list(symbols)
    simplex = [*names, " - ".join(["1", *names]), " + ".join(names) + " - 1"] if names else []
    return Legend(legend(parameters) | joint, domain(parameters) + simplex)
