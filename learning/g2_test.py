"""The default test: G² against a threshold that grows like ln N.

G² is 2N times the conditional mutual information of the empirical distribution, which is a sum of
four entropies. So 2^n entropies serve all 4^n / 2 statements.
"""

from functools import cache, partial
from math import log, prod, sqrt

import numpy as np
from numpy.typing import NDArray

from ..formats.data import Dataset
from ..graphs.bits import Mask, members
from ..progress import Progress

# Tuned by benchmarks/tune_threshold.py; see docs/learning.md.
PER_FREEDOM, PER_SPREAD = 1.4, 0.8


def g2_threshold(freedom: int, rows: int) -> float:
    """The G² from which a statement with so many degrees of freedom is rejected.

    If it holds, G² has a mean near d and a spread near sqrt(2d). Only the margin needs to grow.

    >>> round(g2_threshold(1, 10_000), 1)
    8.8
    """
    return PER_FREEDOM * freedom + PER_SPREAD * sqrt(freedom) * log(rows)


class G2Test:
    def __init__(self, data: Dataset, progress: Progress) -> None:
        self._threshold = cache(partial(g2_threshold, rows=data.rows))
        self._sums = _log_sums(data, progress)
        # A state that never occurs adds nothing to G², so it adds no degree of freedom.
        seen = [int(np.count_nonzero(np.bincount(values))) for values in data.table.cells]
        self._cells = [prod(seen[v] for v in members(s)) for s in range(len(self._sums))]

    def decide(self, left: Mask, right: Mask, given: Mask) -> tuple[bool, float, float]:
        """Whether the statement is accepted; its statistic; and the threshold."""
        sums, cells = self._sums, self._cells
        half = sums[left | right | given] + sums[given] - sums[left | given] - sums[right | given]
        threshold = self._threshold((cells[left] - 1) * (cells[right] - 1) * cells[given])
        return 2 * half < threshold, max(2 * half, 0.0), threshold


def _log_sums(data: Dataset, progress: Progress) -> list[float]:
    """For each set of variables, the sum of c ln c over the counts c of its marginal table."""
    n, weights = len(data.nodes), data.table.weights.astype(float)
    sums, done = [0.0] * (1 << n), 0

    def visit(variables: Mask, keys: NDArray[np.intp], bound: int) -> None:
        nonlocal done
        if bound > 8 * len(keys):  # most cells are empty, so number the others
            distinct, keys = np.unique(keys, return_inverse=True)
            bound = len(distinct)
        counts = np.bincount(keys, weights)
        counts = counts[counts > 1]
        sums[variables] = float((counts * np.log(counts)).sum())
        progress("counting", done := done + 1, 1 << n)
        for v in range(variables.bit_length(), n):
            size = data.sizes[v]
            visit(variables | 1 << v, keys * size + data.table.cells[v], bound * size)

    visit(0, np.zeros(len(weights), np.intp), 1)
    return sums
