"""Covariances and their principal minors, in any ring: fractions, polynomials or machine words.

Write D[S] for the determinant of the covariance on S. By the Desnanot-Jacobi identity,
D[Ki] * D[Kj] - D[Kij] * D[K] is the square of the minor with rows iK and columns jK. So in a
Gaussian distribution `i _||_ j | K` holds exactly when the two products are equal.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import floordiv
from typing import Any

import numpy as np
from numpy.typing import NDArray

Equations = Sequence[Mapping[int, Any]]
"""For each node, the coefficient of each of its parents."""

Divide = Callable[[Any, Any], Any]
"""Division that is known to leave no remainder."""


def loadings(equations: Equations, order: Iterable[int], node: int, one: Any = 1) -> dict[int, Any]:
    """A node as a combination of the noises of its ancestors. `order` lists children first."""
    found = {node: one}
    for v in order:
        if v in found:
            for parent, coefficient in equations[v].items():
                path = found[v] * coefficient
                found[parent] = found[parent] + path if parent in found else path
    return found


def covariance_rows(
    nodes: Sequence[Mapping[int, Any]], variances: Sequence[Any]
) -> list[list[Any]]:
    """The covariance of some nodes, from their `loadings` and the variances of the noises."""
    rows: list[list[Any]] = []
    for own in nodes:
        weighted = {top: variances[top] * loading for top, loading in own.items()}
        row = [
            sum(weighted[top] * other[top] for top in other if top in weighted)
            for other in nodes[: len(rows) + 1]
        ]
        for earlier, entry in zip(rows, row, strict=False):
            earlier.append(entry)
        rows.append(row)
    return rows


def eliminate(block: NDArray[Any], last_pivot: Any, divide: Divide = floordiv) -> NDArray[Any]:
    """A step of Bareiss's method. If each entry is a minor that borders a set, each entry of the
    result is one that borders the set with the first variable added."""
    crossed = block[1:, 1:] * block[0, 0] - block[1:, :1] * block[:1, 1:]
    bordered: NDArray[Any] = divide(crossed, last_pivot)
    return bordered


def principal_minors(matrix: NDArray[Any], divide: Divide = floordiv) -> NDArray[Any]:
    """`[S, ...]`: D[S] for each mask S, of the matrices `[row, column, ...]`.

    >>> principal_minors(np.array([[2, 1], [1, 3]])).tolist()
    [1, 2, 3, 5]
    """
    block = matrix[:, :, None]  # the variables to come, for each set of those that have passed
    minors: NDArray[Any] = np.ones_like(block[0, 0])
    while len(block):
        bordered = eliminate(block, minors, divide)
        minors = np.concatenate([minors, block[0, 0]])
        block = np.concatenate([block[1:, 1:], bordered], axis=2)
    return minors
