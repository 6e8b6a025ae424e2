"""Sets of variables as bit masks, and sets of such sets as bit lanes."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

Mask = int
"""A set of variables: bit v is set when variable v belongs to it."""

Lanes = int
"""A set of conditioning sets: bit K is set when the set with mask K belongs to it."""


@lru_cache(maxsize=4096)
def members(mask: Mask) -> tuple[int, ...]:
    """The variables in a mask, in rising order.

    >>> members(0b1010)
    (1, 3)
    """
    return tuple(set_bits(mask))


def set_bits(bits: int) -> Iterator[int]:
    """The positions of the ones of an integer, in time linear in its length."""
    digits = bin(bits)[:1:-1]
    position = digits.find("1")
    while position >= 0:
        yield position
        position = digits.find("1", position + 1)


def mask_of(variables: Iterable[int]) -> Mask:
    """The mask of some distinct variables."""
    return sum(1 << v for v in variables)


def subsets(mask: Mask) -> Iterator[Mask]:
    """Every subset of a mask, in rising order, the empty one first."""
    subset = 0
    yield subset
    while subset := (subset - mask) & mask:  # add one, carrying over the bits outside the mask
        yield subset


def all_lanes(n: int) -> Lanes:
    """Every conditioning set on n variables."""
    return (1 << (1 << n)) - 1


def subset_lanes(mask: Mask) -> Lanes:
    """The conditioning sets that lie inside a mask."""
    lanes = 1
    for v in members(mask):
        lanes |= lanes << (1 << v)  # each set so far, with v added
    return lanes


@cache
def lanes_without(n: int) -> tuple[Lanes, ...]:
    """For each of n variables, the conditioning sets that omit it."""
    return tuple(subset_lanes((1 << n) - 1 - (1 << v)) for v in range(n))


@cache
def pairs(n: int) -> tuple[tuple[int, int], ...]:
    """All i < j below n, ordered so that those below n - 1 come first."""
    return tuple((i, j) for j in range(n) for i in range(j))


def pair_index(i: int, j: int) -> int:
    """Where the pair of two distinct variables stands in `pairs`."""
    return j * (j - 1) // 2 + i if i < j else i * (i - 1) // 2 + j
