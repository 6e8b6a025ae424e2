"""A walk among the networks of one DAG that satisfy every required equation.

It starts from uniform tables, where everything holds. Each move fixes all CPTs but one, tries
hundreds of replacements with one small denominator, keeps those that solve the equations, and takes
the one that leaves the fewest unwanted independences.
"""

from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from ...algebra.sparse import SparseTable
from .minors import Family, Weights, margin_count, margins, nonzero
from .request import Sizes

_TRIED, _SCORED = 256, 12
_PATIENCE = 4
"""A walk ends after this many rounds of all nodes that bring no gain."""
_MOVE_OVERHEAD = 40_000


def walk(
    family: Family, denominator: int, positive: bool, urgency: Weights, random: np.random.Generator
) -> tuple[SparseTable, NDArray[np.bool_]]:
    """A joint table that solves the equations, and the goals that it still misses.

    `urgency` is the cost of missing each goal.
    """
    pools = [_proposals(shape, denominator, positive) for shape in family.shapes]
    cpts = [
        np.tile(values[random.integers(len(values)), : shape[-1]], prod(shape[:-1]))
        for shape, (_, values) in zip(family.shapes, pools, strict=True)
    ]
    factors = np.array([cpt[entries] for cpt, entries in zip(cpts, family.entries, strict=True)])
    urgency = urgency[: len(family.goals)]
    missed, best, idle = np.ones(len(urgency), bool), urgency.sum(), 0
    while idle < _PATIENCE and missed.any():
        idle += 1
        for v in random.permutation(len(cpts)).tolist():
            start = int(random.integers(len(pools[v][0]) - _TRIED))
            changed, values = (part[start : start + _TRIED] for part in pools[v])
            factors[v] = 1
            rest = factors.prod(axis=0)
            tried = np.where(changed, values, cpts[v])
            tried = tried[_solving(family, v, rest, tried) & (tried != cpts[v]).any(axis=1)]
            if len(tried):
                misses = family.missed(tried[:_SCORED].T[family.entries[v]] * rest[:, None])
                scores = urgency @ misses
                if scores[pick := scores.argmin()] <= best:
                    idle *= scores[pick] == best
                    cpts[v], missed, best = tried[pick], misses[:, pick], scores[pick]
            factors[v] = cpts[v][family.entries[v]]
    return family.table([cpt.astype(int).tolist() for cpt in cpts]), missed


def _solving(family: Family, v: int, rest: Weights, tried: Weights) -> NDArray[np.bool_]:
    """Which CPTs of a node solve the equations. With the rest fixed, margins are linear in it."""
    basis = np.zeros((len(rest), tried.shape[1]))
    basis[np.arange(len(rest)), family.entries[v]] = rest
    linear = margins(family.sizes, basis)[family.equations]
    family.work += _MOVE_OVERHEAD + tried.size + family.equations.size * len(tried)
    family.work += margin_count(family.sizes) * tried.shape[1]
    return np.asarray(~nonzero(linear @ tried.T).any(axis=0))


@lru_cache(maxsize=256)
def _proposals(shape: Sizes, denominator: int, positive: bool) -> tuple[NDArray[np.bool_], Weights]:
    """`[proposal, entry]`: which entries of a CPT to change, and to what."""
    random = np.random.default_rng([denominator, *shape])
    *parents, states = shape
    rows = prod(parents)
    count = _TRIED * (8 if rows * states <= 32 else 4)
    spare = max(denominator - states, 1) if positive else denominator
    cuts = np.sort(random.integers(spare + 1, size=(count, rows, states - 1)))
    values = np.diff(cuts, prepend=0, append=spare) + positive
    # Equations are solved far more often by rows that repeat: by a table that ignores some
    # parents, or has only two distinct rows, or changes only at some states of the parents.
    source = np.zeros((count, rows), int)
    changed = np.ones((count, rows), bool)
    for size, column in zip(parents, np.indices(parents).reshape(-1, rows), strict=True):
        source = source * size + column * (random.random((count, 1)) < 0.75)
        chosen = random.integers(size, size=(count, 1))
        changed &= (column == chosen) | (random.random((count, 1)) < 0.65)
    two_rows = random.integers(min(2, rows), size=(count, rows))
    source = np.where(random.random((count, 1)) < 0.3, two_rows, source)
    scattered = random.random((count, rows)) < 2.5 / rows
    changed = np.where(random.random((count, 1)) < 0.3, scattered, changed)
    values = np.take_along_axis(values, source[:, :, None], axis=1)
    return changed.repeat(states, axis=1), values.reshape(count, -1).astype(float)
