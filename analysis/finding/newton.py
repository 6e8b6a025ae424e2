"""Solutions that no grid of small fractions holds, such as cancelling paths.

Newton's method finds a real solution with the right dependences. Its parameters are then moved to
simple fractions one at a time, while the others make up for it. Last come some in which the
equations are linear, so that those which cannot move are solved for exactly.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import lcm, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...algebra.sparse import SparseTable
from .minors import Family, Weights, margins

MAX_NEWTON_SIZE = 400_000
"""Cells times parameters times equations."""
_STARTS, _STEPS, _ROUNDED = 24, 30, 2
_DENOMINATORS = (4, 10, 20, 100, 1000)
_SOLVED, _NEAR_ZERO = 1e-13, 1e-4


class Newton:
    """A point lists every CPT entry but those of state 0. A batch is `[point, parameter]`."""

    def __init__(self, family: Family) -> None:
        self._family = family
        # All CPT entries, one node after another, are `constant + point @ slope`.
        rows = [shape[-1] for shape in family.shapes for _ in range(prod(shape[:-1]))]
        firsts = np.cumsum([0, *rows])
        self._constant = np.zeros(firsts[-1], int)
        self._constant[firsts[:-1]] = 1
        self._own = np.flatnonzero(self._constant == 0)
        self._state_zero = np.repeat(firsts[:-1], np.array(rows) - 1)
        self._slope = np.zeros((len(self._own), firsts[-1]), int)
        self._slope[np.arange(len(self._own)), self._own] = 1
        self._slope[np.arange(len(self._own)), self._state_zero] = -1
        self._starts = np.cumsum([0, *map(prod, family.shapes)])
        self._used = np.array(family.entries) + self._starts[:-1, None]
        self._node = np.searchsorted(self._starts, self._own, side="right") - 1
        self._signs = np.take_along_axis(self._slope, self._used[self._node], axis=1)
        """`[parameter, cell]`: how the cell's factor of that node moves with the parameter."""
        self._sums = margins(family.sizes, np.eye(prod(family.sizes)))[family.equations]
        """`[4, equation, cell]`: the cells that each term of a minor adds up."""

    def solutions(self, positive: bool, random: np.random.Generator) -> Iterator[SparseTable]:
        """Exact tables that are likely to meet the request."""
        entries = random.random((_STARTS, len(self._constant))) + 0.05
        same_row = np.equal.outer(self._state_zero, self._state_zero)
        totals = entries[:, self._state_zero] + entries[:, self._own] @ same_row
        # Holding some tables back keeps their edges from fading into the trivial solution.
        mobility = random.choice([1, 0.03, 0.001], (_STARTS, len(self._used)))[:, self._node]
        points, good = self._solve(entries[:, self._own] / totals, mobility, positive, _STEPS)
        for point in points[good][:_ROUNDED]:
            if table := self._rounded(point, positive, random):
                yield table

    def _factors(self, points: NDArray[Any]) -> NDArray[Any]:
        """`[point, node, cell]`, in the arithmetic of the points."""
        factors: NDArray[Any] = (self._constant + points @ self._slope)[:, self._used]
        return factors

    def _linearised(self, points: Weights) -> tuple[Weights, Weights, Weights]:
        """The joint tables, their conditional covariances, and `[point, parameter, equation]`."""
        factors = self._factors(points)
        joints = factors.prod(axis=1)
        others = np.stack(
            [np.delete(factors, v, axis=1).prod(axis=1) for v in range(len(self._used))], axis=1
        )
        terms = (self._sums @ joints.T).transpose(0, 2, 1)
        scale = 1 / (terms[1] ** 2 + 1e-12)
        partners = terms[[1, 0, 3, 2]] * np.array([1, 1, -1, -1])[:, None, None] * scale
        by_cell = np.einsum("tpe,tec->pce", partners, self._sums)
        slopes = (others[:, self._node] * self._signs) @ by_cell
        self._family.work += 60_000 + len(points) * (2 * self._signs.size + self._sums.size)
        return joints, (terms[0] * terms[1] - terms[2] * terms[3]) * scale, slopes

    def _solve(
        self, points: Weights, mobility: Weights, positive: bool, steps: int
    ) -> tuple[Weights, NDArray[np.bool_]]:
        """The points after Newton's method, and which of them seem to meet the request."""
        for step in range(steps + 1):
            _, errors, slopes = self._linearised(points)
            if (solved := abs(errors).max(axis=1) < _SOLVED).all() or step == steps:
                break
            # Entries slow down as they near 0, and no step takes one past it.
            entries = self._constant + points @ self._slope
            room = np.minimum(points, entries[:, self._state_zero])
            scaled = slopes * (mobility * room)[:, :, None]
            gram = slopes.transpose(0, 2, 1) @ scaled
            damping = 1e-11 * gram.max(axis=(1, 2), keepdims=True) + 1e-30
            gram += damping * np.eye(errors.shape[1])
            move = (scaled @ np.linalg.solve(gram, errors[:, :, None]))[:, :, 0]
            fall = (move @ self._slope / np.maximum(entries, 1e-30)).max(axis=1, keepdims=True)
            points = points - move / np.maximum(1, fall / 0.8)
        factors = self._factors(points)
        factors[factors < _NEAR_ZERO] = 0
        if positive:
            solved &= factors.all(axis=(1, 2))
        if solved.any():
            solved[solved] = ~self._family.missed(factors[solved].prod(axis=1).T).any(axis=0)
        return points, solved

    def _linear_block(self, point: Weights, random: np.random.Generator) -> list[int]:
        """Parameters that can move the equations here, and in which they are jointly linear."""
        count = len(point)
        generic = random.uniform(0.1, 0.9 / max(self._family.sizes), count)
        joints, _, slopes = self._linearised(np.vstack([point, generic, generic + np.eye(count)]))
        slopes[1:] *= ((self._sums[1] @ joints[1:].T).T ** 2 + 1e-12)[:, None]  # of the minors
        curved = abs(slopes[2:] - slopes[1]).max(axis=2) > 1e-9 * abs(slopes[1]).max()
        blocks = []
        for _ in range(12):
            block: list[int] = []
            for p in random.permutation(count).tolist():
                if abs(slopes[0, p]).max() > 1e-7 and not curved[p, [p, *block]].any():
                    block.append(p)
            blocks.append(block)
        return max(blocks, key=lambda b: np.linalg.matrix_rank(slopes[0, b], 1e-7) if b else 0)

    def _rounded(
        self, point: Weights, positive: bool, random: np.random.Generator
    ) -> SparseTable | None:
        block, mobility = self._linear_block(point, random), np.ones(len(point))
        fixed: dict[int, Fraction] = {}
        for p in [*(p for p in range(len(point)) if p not in block), *block]:
            near = [Fraction(round(point[p] * d), d) for d in _DENOMINATORS]
            tries = np.tile(point, (len(near), 1))
            tries[:, p], mobility[p] = near, 0
            inside = np.flatnonzero(self._factors(tries).min(axis=(1, 2)) >= 0)
            moved, good = self._solve(tries[inside], mobility, positive, 8)
            if good.any():
                point, fixed[p] = moved[good.argmax()], near[inside[good.argmax()]]
            else:
                mobility[p] = 1
        guess = [fixed.get(p, Fraction(x).limit_denominator(10_000)) for p, x in enumerate(point)]
        return self._exact(np.array(guess), [p for p in block if p not in fixed])

    def _exact(self, point: NDArray[Any], unknown: list[int]) -> SparseTable | None:
        """Solve the equations, which are linear in the unknown parameters, in fractions."""
        from flint import fmpq, fmpq_mat

        point = np.array([fmpq(x.numerator, x.denominator) for x in point])
        points = point + np.eye(len(point) + 1, len(point), dtype=int)[[*unknown, -1]].astype(
            object
        )
        entries = self._constant.astype(object) + points @ self._slope.astype(object)
        terms = self._sums.astype(int).astype(object) @ entries[:, self._used].prod(axis=1).T
        minors = terms[0] * terms[1] - terms[2] * terms[3]
        minors[:, :-1] -= minors[:, -1:]
        reduced, rank = fmpq_mat(minors.tolist()).rref()
        solution = entries[-1]
        for row in reduced.tolist()[:rank]:
            if (pivot := next(k for k, x in enumerate(row) if x)) == len(unknown):
                return None
            solution = solution - self._slope[unknown[pivot]].astype(object) * row[-1]
        if min(solution) < 0:
            return None
        cpts = np.split(solution, self._starts[1:-1])
        scales = [lcm(*(int(x.q) for x in cpt)) for cpt in cpts]
        numerators = zip(cpts, scales, strict=True)
        return self._family.table([[int((x * scale).p) for x in cpt] for cpt, scale in numerators])
