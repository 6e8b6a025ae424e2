"""The network of the paper's Figure 2, whose free entries fill a cube."""

from fractions import Fraction
from typing import Any

from .exact import Number, fraction
from .network import Network

MARKED_POINT = (Fraction(1, 2), Fraction(3, 4), Fraction(7, 8))


def figure_2(p1: Number, p2: Number, p3: Number) -> Network:
    """The left graph, with P(Z=1 | x, y) = p1, p2, p3, 0 for xy = 11, 10, 01, 00.

    >>> figure_2(*MARKED_POINT).holds("X _||_ Z")
    True
    """
    entries = figure_2_entries(fraction(p1), fraction(p2), fraction(p3))
    cpts = {
        node: (parents, [[1 - p, p] for p in ones]) for node, (parents, ones) in entries.items()
    }
    return Network(dict.fromkeys(cpts, 2), cpts)


def figure_2_entries(p1: Any, p2: Any, p3: Any) -> dict[str, tuple[list[str], list[Any]]]:
    """Each node's parents, and P(node = 1) in each row. The arguments may be symbols."""
    return {
        "X": ([], [Fraction(1, 2)]),
        "Y": (["X"], [Fraction(4, 5), Fraction(1, 5)]),
        "Z": (["X", "Y"], [Fraction(0), p3, p2, p1]),
    }
