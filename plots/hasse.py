"""The inclusion order as a Hasse diagram: each class in a frame, above those that entail less."""

from cmath import exp, pi
from dataclasses import dataclass
from itertools import permutations

from ..errors import LimitError, whole_number
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..graphs.enumeration import classes
from ..graphs.inclusion import inclusion_order
from ..graphs.layers import untangled
from ..graphs.picture import MARGIN, Line, Node, Picture
from ..notation.dot import dot_name

MAX_ORDER_VARIABLES = 4

_CAPTION_WIDTH = 44


@dataclass(frozen=True)
class Hasse:
    """Classes, and by position the pairs where the first entails just more than the second."""

    classes: list[Cpdag]
    covers: list[tuple[int, int]]
    labelled: bool

    @classmethod
    def of(cls, n: int, *, labelled: bool) -> "Hasse":
        """All classes on n variables, or one for each way to relabel the others.

        >>> [len(Hasse.of(3, labelled=labelled).classes) for labelled in (True, False)]
        [11, 5]
        """
        if whole_number(n, "the number of variables", least=1) > MAX_ORDER_VARIABLES:
            raise LimitError(
                f"the inclusion order is drawn on up to {MAX_ORDER_VARIABLES} variables, not {n}; "
                "dagproof.inclusion_order(n) lists it"
            )
        stands_for = {c: c if labelled else min(_relabellings(c), key=str) for c in classes(n)}
        number = {c: k for k, c in enumerate(dict.fromkeys(stands_for.values()))}
        covers = {(number[stands_for[a]], number[stands_for[b]]) for a, b in inclusion_order(n)}
        return cls(list(number), sorted(covers), labelled)

    def dot(self) -> str:
        """For Graphviz, with each class as its list of edges."""
        labels = (dot_name(str(c)).replace("; ", "\\n") for c in self.classes)
        lines = ["node [shape=box, style=rounded]", "edge [dir=none]"]
        lines += [f"{k} [label={label}]" for k, label in enumerate(labels)]
        lines += [f"{a} -> {b}" for a, b in self.covers]
        return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"

    def picture(self) -> Picture:
        """One row for each number of edges."""
        rows = self._rows()
        longest = max(map(len, rows))
        # Letters fit where the classes are few; elsewhere nodes are dots, and a key names them.
        lettered = self.labelled and longest < 10
        side = 54 if lettered else 38
        width = longest * (side + (8 if longest > 10 else 12))
        pitch = side + max(32, width / 14)
        picture = Picture([], [])
        frames = {}
        for edges, row in enumerate(rows):
            y = MARGIN + side / 2 + edges * pitch
            caption = f"{edges} edge" + "s" * (edges != 1)
            picture.nodes.append(Node(complex(_CAPTION_WIDTH / 2, y), 36, 10, "caption", caption))
            for k, c in enumerate(row):
                centre = complex(_CAPTION_WIDTH + (k + 0.5) * width / len(row), y)
                frames[c] = len(picture.nodes)
                picture.nodes.append(Node(centre, side, side, "frame"))
                _add_class(picture, self.classes[c], centre, lettered)
        picture.lines.extend(Line(frames[a], frames[b], "cover") for a, b in self.covers)
        if self.labelled and not lettered:
            empty, centre = self.classes[0], picture.nodes[frames[0]].centre
            for name, spot in zip(empty.nodes, _spots(len(empty.nodes)), strict=True):
                beside = centre + complex(38 * spot.real, 18 * spot.imag)
                picture.nodes.append(Node(beside, 10, 10, "caption", name))
        return picture

    def _rows(self) -> list[list[int]]:
        rows: list[list[int]] = [[] for _ in range(len(self.classes[-1].edges) + 1)]
        for k, c in enumerate(self.classes):
            rows[len(c.edges)].append(k)
        above = [[a for a, b in self.covers if b == k] for k in range(len(self.classes))]
        below = [[b for a, b in self.covers if a == k] for k in range(len(self.classes))]
        return untangled(rows, above, below)


def _add_class(picture: Picture, cpdag: Cpdag, centre: complex, lettered: bool) -> None:
    number = {name: len(picture.nodes) + v for v, name in enumerate(cpdag.nodes)}
    for name, spot in zip(cpdag.nodes, _spots(len(number)), strict=True):
        if lettered:
            picture.nodes.append(Node(centre + 19 * spot, 12, 12, "caption", name))
        else:
            picture.nodes.append(Node(centre + 18 * spot, 3, 3, "dot"))
    picture.lines.extend(Line(number[a], number[b], "arrow") for a, b in cpdag.directed)
    picture.lines.extend(Line(number[a], number[b], "plain") for a, b in cpdag.undirected)


def _spots(n: int) -> list[complex]:
    """The corners of a regular polygon with a flat base, clockwise, centred in its frame."""
    corners = [exp(1j * pi * (0.5 + (2 * v + 1 + 2 * (n > 3)) / n)) for v in range(n)]
    heights = [corner.imag for corner in corners]
    return [corner - 0.5j * (min(heights) + max(heights)) for corner in corners]


def _relabellings(cpdag: Cpdag) -> list[Cpdag]:
    renamings = (dict(zip(cpdag.nodes, p, strict=True)) for p in permutations(cpdag.nodes))
    edges = cpdag.member().edges
    return [Dag([(to[a], to[b]) for a, b in edges], cpdag.nodes).cpdag() for to in renamings]
