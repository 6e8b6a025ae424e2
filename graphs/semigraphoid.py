"""Closure under the semigraphoid axioms.

On elementary statements they are one rule (Matúš, 1992): `i _||_ j | K` and `i _||_ k | K, j`
give `i _||_ k | K` and `i _||_ j | K, k`. It is applied here to all sets K at once.
"""

from collections.abc import Sequence
from functools import cache
from itertools import permutations

from .bits import Lanes, lanes_without, pair_index


def close(n: int, statements: Sequence[Lanes]) -> tuple[Lanes, ...]:
    """The least semigraphoid that holds the statements, given and returned as lanes by pair."""
    lanes, before = list(statements), None
    while lanes != before:
        before = lanes.copy()
        for ij, ik, add_j, add_k, without_k, without_j in rules(n):
            if premises := lanes[ij] & (lanes[ik] >> add_j) & without_k & without_j:
                lanes[ik] |= premises
                lanes[ij] |= premises << add_k
    return tuple(lanes)


@cache
def rules(n: int) -> list[tuple[int, int, int, int, Lanes, Lanes]]:
    """For each i, j, k: the pairs ij and ik, the masks of j and k, and the sets without each."""
    without = lanes_without(n)
    return [
        (pair_index(i, j), pair_index(i, k), 1 << j, 1 << k, without[k], without[j])
        for i, j, k in permutations(range(n), 3)
    ]
