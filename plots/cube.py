"""The cube of Figure 2's free entries, with the planes on which a statement holds by accident."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations, product
from math import atan2
from typing import TYPE_CHECKING, Any

import numpy as np

from ..algebra.figure_2 import MARKED_POINT, figure_2
from .simulation_files import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Corner = tuple[Fraction, ...]

_CORNERS = list(product((Fraction(0), Fraction(1)), repeat=3))
_EDGES = [(a, b) for a, b in combinations(_CORNERS, 2) if sum(map(Fraction.__ne__, a, b)) == 1]
_PLANES = (
    ("X", "#0072b2", r"$X \perp Z$:  $p_3 = p_1/4 + p_2$"),
    ("Y", "#e69f00", r"$Y \perp Z$:  $p_3 = p_2 - p_1/4$"),
)


def plot_cube() -> Figure:
    """The cube, its two unfaithful planes and the paper's marked point.

    >>> len(plot_cube().legends[0].texts)
    3
    """
    figure = new_figure(6.4, 5.8)
    axes: Any = figure.add_subplot(projection="3d", computed_zorder=False)
    from mpl_toolkits.mplot3d.art3d import Line3DCollection, Poly3DCollection  # type: ignore[import-untyped]

    axes.add_collection3d(Line3DCollection(np.array(_EDGES, float), colors="0.55", linewidths=0.8))
    for node, colour, label in reversed(_PLANES):
        outline = np.array([unfaithful_polygon(node)], float)
        axes.add_collection3d(
            Poly3DCollection(outline, facecolor=colour, edgecolor=colour, alpha=0.4, label=label)
        )
    p1, p2, p3 = map(float, MARKED_POINT)
    axes.plot([p1, p1], [p2, p2], [0, p3], ":", color="black", linewidth=1)
    axes.plot(p1, p2, p3, "o", color="black", label=f"({', '.join(map(str, MARKED_POINT))})")
    for axis, name, parents in zip("xyz", "123", ("1, Y=1", "1, Y=0", "0, Y=1"), strict=True):
        label = rf"$p_{name} = P(Z=1 \mid X={parents})$"
        axes.set(**{f"{axis}label": label, f"{axis}lim": (0, 1), f"{axis}ticks": (0.5, 1)})
        getattr(axes, f"{axis}axis").pane.set_visible(False)
    axes.set_xticks((0, 0.5, 1))
    axes.xaxis.labelpad = 14
    axes.grid(False)
    axes.set_box_aspect((1, 1, 1), zoom=0.88)
    axes.view_init(elev=16, azim=-17)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.suptitle("Figure 2: the unfaithful states inside the cube")
    return figure


def unfaithful_polygon(node: str) -> list[Corner]:
    """The corners, in turn, of the part of the cube where X or Y is independent of Z.

    The covariance is linear in (p1, p2, p3), so its values at the cube's corners locate its zeros.

    >>> sorted(" ".join(map(str, corner)) for corner in unfaithful_polygon("X"))
    ['0 0 0', '0 1 1', '1 0 1/4', '1 3/4 1']
    """
    covariance = {}
    for corner in _CORNERS:
        chance = figure_2(*corner).distribution().probability
        covariance[corner] = chance({node: 1, "Z": 1}) - chance({node: 1}) * chance({"Z": 1})
    zeros = {corner for corner in _CORNERS if not covariance[corner]}
    for a, b in _EDGES:
        if covariance[a] * covariance[b] < 0:
            share = covariance[a] / (covariance[a] - covariance[b])
            zeros.add(tuple(s + share * (t - s) for s, t in zip(a, b, strict=True)))
    x, y, _ = np.array(list(zeros), float).mean(axis=0)
    return sorted(zeros, key=lambda corner: atan2(corner[1] - y, corner[0] - x))
