"""All classes and all semigraphoids on a few variables, compared straight from the definitions."""

from functools import cache

import numpy as np

from ..notation.names import letters
from .bits import lanes_without, pairs, set_bits, subsets
from .enumeration import classes
from .packing import ModelIndex, Packed, Places, pack_model, relabellings
from .semigraphoid import rules

MAX_LATTICE_VARIABLES = 4


class ClassLattice:
    """The classes on A, B, ..., fewest edges first. Sets of them are `Places` in that list."""

    def __init__(self, n: int) -> None:
        self.nodes = letters(n)
        self.classes = list(classes(n))
        self.place = {cpdag: place for place, cpdag in enumerate(self.classes)}
        self.entailed = [pack_model(cpdag.independencies()) for cpdag in self.classes]
        self._index = ModelIndex(self.entailed)
        self.stronger = [self._index.around(e) - (1 << p) for p, e in enumerate(self.entailed)]
        """For each class, those that entail strictly more."""

    def markov(self, model: Packed) -> Places:
        return self._index.within(model)

    def minimal(self, markov: Places) -> list[int]:
        """The places of the Markov classes than which no other entails more."""
        return [place for place in set_bits(markov) if not self.stronger[place] & markov]


@cache
def class_lattice(n: int) -> ClassLattice:
    return ClassLattice(n)


@cache
def semigraphoids(n: int) -> list[Packed]:
    """Choose the statements of each pair in turn, and keep the choices that break no rule."""
    free = lanes_without(n)
    lanes = np.zeros((0, 1), np.int64)
    for pair, (i, j) in enumerate(pairs(n)):
        choices = np.array(list(subsets(free[i] & free[j])))
        lanes = np.vstack([lanes.repeat(len(choices), axis=1), np.tile(choices, lanes.shape[1])])
        for ij, ik, add_j, add_k, without_k, without_j in rules(n):
            if max(ij, ik) == pair:
                premises = lanes[ij] & (lanes[ik] >> add_j) & without_k & without_j
                lanes = lanes[:, premises & ~lanes[ik] | premises << add_k & ~lanes[ij] == 0]
    return [sum(own << (p << n) for p, own in enumerate(model)) for model in lanes.T.tolist()]


@cache
def semigraphoid_types(n: int) -> dict[Packed, int]:
    """One semigraphoid of each isomorphism class, with the size of that class."""
    seen: set[Packed] = set()
    types = {}
    for model in semigraphoids(n):
        if model not in seen:
            seen.update(orbit := relabellings(n, model))
            types[model] = len(orbit)
    return types
