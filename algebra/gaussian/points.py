"""Points: proofs that a statement's covariance minor is not the zero polynomial.

A point is a linear model with whole coefficients and positive whole variances. Its principal minors
are computed modulo 2^64. Coefficients are even and variances odd, so every principal minor is odd
and can be divided by. As in `algebra.points`, only unequal residues prove anything.
"""

from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from ...graphs.batch import Batch, Words
from ..points import unequal_products
from .matrices import covariance_rows, loadings, principal_minors

_Residues = NDArray[np.uint64]


def parameters(seed: int, node: int) -> tuple[list[int], int]:
    """The coefficient of each earlier node, where it is a parent; and the variance."""
    noise = shake_128(f"gaussian:{seed}:{node}".encode()).digest(2 * node + 2)
    *slopes, variance = (2 * k + 1 for k in np.frombuffer(noise, "<u2").tolist())
    return [2 * slope for slope in slopes], variance


def violated(batch: Batch, seed: int) -> Words:
    """`[pair, set omitting the pair, graphs]`: the statements shown to fail at one point."""
    return unequal_products(batch, lambda part: _minors(part, seed), itemsize=8)


def _minors(batch: Batch, seed: int) -> _Residues:
    n, count = batch.shape
    equations, variances = [], []
    for v, parents in enumerate(batch.astype(np.uint64)):
        slopes, variance = parameters(seed, v)
        equations.append({p: (parents >> p & 1) * slope for p, slope in enumerate(slopes)})
        variances.append(variance)
    one = np.ones(count, np.uint64)
    nodes = [loadings(equations, range(v, -1, -1), v, one) for v in range(n)]
    return principal_minors(np.array(covariance_rows(nodes, variances)), _divide)


def _divide(numbers: _Residues, odd: _Residues) -> _Residues:
    if not numbers.size:
        return numbers
    inverse = 3 * odd ^ 2  # right in five bits, and each of Newton's steps doubles that
    for _ in range(4):
        inverse *= 2 - odd * inverse
    return numbers * inverse
