"""An independence model as one integer, and a list of models as one integer per statement."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import permutations
from operator import and_, or_

from .bits import all_lanes, mask_of, members, pair_index, pairs, set_bits
from .model import IndependenceModel

Packed = int
"""Bit `(pair << n) + K` is set when that pair is independent given K."""

Places = int
"""A set of entries of a list: bit p is set for the entry at place p."""


def pack_model(model: IndependenceModel) -> Packed:
    n = len(model.nodes)
    return sum(lanes << (pair << n) for pair, lanes in enumerate(model.lanes))


def unpack_model(nodes: tuple[str, ...], packed: Packed) -> IndependenceModel:
    n = len(nodes)
    lanes = [packed >> (pair << n) & all_lanes(n) for pair in range(len(pairs(n)))]
    return IndependenceModel(nodes, tuple(lanes))


def relabellings(n: int, packed: Packed) -> dict[Packed, tuple[int, ...]]:
    """Each distinct relabelling of a model, with the first permutation that gives it.

    Variable v of the model becomes variable `permutation[v]`.
    """
    statements = list(set_bits(packed))
    found: dict[Packed, tuple[int, ...]] = {}
    for permutation, images in _images(n).items():
        found.setdefault(sum(map(images.__getitem__, statements)), permutation)
    return found


@cache
def _images(n: int) -> dict[tuple[int, ...], list[Packed]]:
    return {
        new: [
            1 << (pair_index(new[i], new[j]) << n) + mask_of(new[v] for v in members(given))
            for i, j in pairs(n)
            for given in range(1 << n)
        ]
        for new in permutations(range(n))
    }


class ModelIndex:
    """Finds, in a few operations, all the models of a list that lie within or around another."""

    def __init__(self, models: Sequence[Packed]) -> None:
        holding = defaultdict(list)
        for place, model in enumerate(models):
            for statement in set_bits(model):
                holding[statement].append(place)
        self._columns = {statement: places_of(found) for statement, found in holding.items()}
        self.everything: Places = (1 << len(models)) - 1

    def within(self, model: Packed) -> Places:
        beyond = (found for s, found in self._columns.items() if not model >> s & 1)
        return self.everything - reduce(or_, beyond, 0)

    def around(self, model: Packed) -> Places:
        return reduce(and_, (self._columns.get(s, 0) for s in set_bits(model)), self.everything)


def places_of(places: Iterable[int]) -> Places:
    """As `mask_of`, in time linear in the length of the list."""
    places = list(places)
    bits = bytearray(max(places, default=0) // 8 + 1)
    for place in places:
        bits[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(bits, "little")
