"""An independence model as one integer, so that inclusion and intersection are single steps."""

from .bits import all_lanes, pairs
from .model import IndependenceModel

Packed = int
"""Bit `(pair << n) + K` is set when that pair is independent given K."""


def pack_model(model: IndependenceModel) -> Packed:
    n = len(model.nodes)
    return sum(lanes << (pair << n) for pair, lanes in enumerate(model.lanes))


def unpack_model(nodes: tuple[str, ...], packed: Packed) -> IndependenceModel:
    n = len(nodes)
    lanes = [packed >> (pair << n) & all_lanes(n) for pair in range(len(pairs(n)))]
    return IndependenceModel(nodes, tuple(lanes))
