"""A picture as plain geometry, which each format then writes down.

Lengths are points at a font size of 10, and y runs down the page.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

Point = complex

FONT_SIZE = 10
MARGIN = 4
LINE_WIDTH = 0.6
FAINT_WIDTH = 0.3
DOT_GAP = 2  # arrowheads that touch a dot merge with it

_NARROW, _WIDE = " !'(),./:;I[]fijlrt|", "%&@MWmw"


class Node(NamedTuple):
    """A `frame` is a faint box around a small graph, a `dot` is filled, a `caption` has no edge."""

    centre: Point
    width: float
    height: float
    shape: Literal["circle", "box", "frame", "dot", "caption"]
    label: str = ""

    @property
    def is_round(self) -> bool:
        return self.shape in ("circle", "dot")

    @property
    def radius(self) -> float:
        """Of its corners."""
        return self.width / 2 if self.is_round else 3

    @property
    def corner(self) -> Point:
        """The top left one."""
        return self.centre - complex(self.width, self.height) / 2

    @property
    def baseline(self) -> float:
        """Of its label."""
        return self.centre.imag + 0.32 * FONT_SIZE

    @property
    def is_italic(self) -> bool:
        """Whether the label reads as a mathematical variable."""
        return bool(re.fullmatch("[A-Za-z][0-9]*", self.label))

    def border(self, towards: Point) -> Point:
        """Where the line from the centre to another point leaves the node."""
        step = towards - self.centre
        if self.is_round:
            return self.centre + step * (self.radius + DOT_GAP * (self.shape == "dot")) / abs(step)
        return self.centre + step / max(
            2 * abs(step.real) / self.width, 2 * abs(step.imag) / self.height
        )


class Line(NamedTuple):
    """A `cover` runs faintly from the bottom of one frame to the top of another."""

    tail: int
    head: int
    style: Literal["arrow", "plain", "cover"]
    controls: tuple[Point, ...] = ()
    """Those of a quadratic B-spline. A straight line has none."""


class Picture(NamedTuple):
    """Nodes, and lines between them by position. The top left corner is the origin."""

    nodes: list[Node]
    lines: list[Line]

    @property
    def size(self) -> tuple[float, float]:
        """The width and height, with a margin at the right and the bottom."""
        points = [node.centre + complex(node.width, node.height) / 2 for node in self.nodes]
        points += [point for line in self.lines for point in line.controls]
        return max(p.real for p in points) + MARGIN, max(p.imag for p in points) + MARGIN

    def course(self, line: Line) -> tuple[list[Point], list[Point]]:
        """The line from border to border as `spline` gives it, and its arrowhead's corners."""
        tail, head = self.nodes[line.tail], self.nodes[line.head]
        if line.style == "cover":
            return spline(
                tail.centre + 0.5j * tail.height, (), head.centre - 0.5j * head.height
            ), []
        aims = (tail.centre, *line.controls, head.centre)
        start, tip = tail.border(aims[1]), head.border(aims[-2])
        if line.style == "plain":
            return spline(start, line.controls, tip), []
        back = (aims[-2] - tip) / abs(aims[-2] - tip) * (4 if head.shape == "dot" else 5.5)
        arrowhead = [tip, tip + back * (1 + 0.36j), tip + back * (1 - 0.36j)]
        return spline(start, line.controls, tip + 0.8 * back), arrowhead


def spline(start: Point, controls: tuple[Point, ...], end: Point) -> list[Point]:
    """The start, then the control point and the end of each quadratic piece.

    >>> spline(0j, (2j, 2 + 2j), 2 + 0j)
    [0j, 2j, (1+2j), (2+2j), (2+0j)]
    """
    controls = controls or ((start + end) / 2,)
    joints = [(a + b) / 2 for a, b in pairwise(controls)] + [end]
    return [start, *(point for piece in zip(controls, joints, strict=True) for point in piece)]


def pieces(points: list[Point]) -> Iterator[tuple[Point, Point, Point]]:
    """The start, control point and end of each piece of a `spline`."""
    return zip(points[::2], points[1::2], points[2::2], strict=False)


def text_width(text: str) -> float:
    """About the width of some text in a serif font, erring on the wide side."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if character in _WIDE or unicodedata.east_asian_width(character) in "WF":
        return 10
    if character in _NARROW:
        return 3.7
    return 5.3 if character.islower() or character.isdigit() or character in "_-" else 7.5


def number(length: float) -> str:
    """A length as the formats write it."""
    return f"{round(length, 1) + 0:.1f}".removesuffix(".0")
