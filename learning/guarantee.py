"""What Proposition A.19 promises for the whole learner, with the L1 test, on one distribution.

The learner returns its limit G = F(I(P)) whenever the test accepts all of I(G) and rejects each
elementary statement that fails in P (Lemma A.21). The union of those errors bounds its own.
"""

from collections import Counter
from math import exp, prod

import numpy as np

from ..algebra.distribution import Distribution
from ..graphs.accepted import Accepted
from ..graphs.bits import Mask, members, pairs, set_bits, subsets
from ..graphs.cpdag import Cpdag
from .l1_test import L1Test, log_false_acceptance, log_false_rejection, rows_needed

_SMALLEST_L1 = 1e-70  # below this, the rows needed overflow a float
_MOST_DECADES = 280


class Guarantee:
    """A lower bound on the chance of the limit, as a function of the number of rows."""

    def __init__(self, distribution: Distribution, limit: Cpdag) -> None:
        n, test = len(distribution.nodes), L1Test(distribution.table)

        def cells(variables: Mask) -> int:
            return prod(len(distribution.state_lists[v]) for v in members(variables))

        entailed = Accepted.of_model(limit.independencies()).whole.items()
        self._holding = Counter(
            cells(left | right | given)
            for (left, right), sets in entailed
            for given in set_bits(sets)
        )
        failing = [
            (cells(1 << i | 1 << j | given), float(l1))
            for i, j in pairs(n)
            for given in subsets((1 << n) - 1 - (1 << i) - (1 << j))
            if (l1 := test.l1(1 << i, 1 << j, given))
        ]
        self._cells, self._l1 = np.array(failing).reshape(-1, 2).T

    def chance(self, rows: float) -> float:
        """0 where the paper's bounds say nothing."""
        if (self._l1 < _SMALLEST_L1).any() or (rows < rows_needed(self._l1)).any():
            return 0.0
        error = np.exp(np.minimum(log_false_acceptance(self._cells, rows, self._l1), 0)).sum()
        for cells, count in self._holding.items():
            error += count * exp(min(log_false_rejection(cells, rows), 0))
        return max(0.0, 1 - float(error))

    def rows_for(self, chance: float) -> float | None:
        """The rows that secure this chance, rounded up to two digits; None if beyond floats."""
        for power in range(_MOST_DECADES):
            if self.chance(10.0 ** (power + 1)) >= chance:
                steps = (float(f"{digits}e{power - 1}") for digits in range(10, 102))
                return next(rows for rows in steps if self.chance(rows) >= chance)
        return None
