"""The course of an edge past the nodes that lie between its ends."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from .picture import Node, Point, pieces, spline

CLEARANCE = 3


class Obstacles:
    """Nodes of one height, standing in rows."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._reach = nodes[0].height / 2 + CLEARANCE
        rows: dict[float, list[Node]] = {}
        for node in sorted(nodes, key=lambda node: (node.centre.imag, node.centre.real)):
            rows.setdefault(node.centre.imag, []).append(node)
        self._heights, self._rows = list(rows), list(rows.values())
        self._rights = [[n.centre.real + n.width / 2 for n in row] for row in self._rows]

    def route(self, tail: Node, head: Node, gaps: Sequence[Point]) -> tuple[Point, ...]:
        """The control points of the plainest clear curve. `gaps` are free in the rows between."""
        for controls in self._candidates(tail, head, gaps):
            samples = [
                (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c
                for a, b, c in pieces(spline(tail.centre, controls, head.centre))
                for t in (0, 0.2, 0.4, 0.6, 0.8, 1)
            ]
            if all(self._is_clear(a, b, (tail, head)) for a, b in pairwise(samples)):
                break
        return controls

    def _candidates(
        self, tail: Node, head: Node, gaps: Sequence[Point]
    ) -> Iterator[tuple[Point, ...]]:
        yield ()
        start, end = tail.centre, head.centre
        # A spline falls short of its control points, so try them further and further out.
        chord = [start + (end - start) * (g - start).imag / (end - start).imag for g in gaps]
        for pull in (1, 1.15, 1.3) if gaps else ():
            yield tuple(on + pull * (gap - on) for on, gap in zip(chord, gaps, strict=True))
        for rise in (self._reach * 1j, self._reach * 1.6j) if gaps else ():
            yield tuple(gap + step for gap in gaps for step in (-rise, rise))
        # Straight down through each gap is always clear. Cut what corners can be cut, then round.
        down = (self._reach + 5) * 1j
        stops = [start + down, *(gap + step for gap in gaps for step in (-down, down)), end - down]
        corners = [start]
        for stop, following in pairwise([*stops, end]):
            if not self._is_clear(corners[-1], following, (tail, head), spare=2):
                corners.append(stop)
        yield tuple(corners[1:])
        for radius in (60, 30, 15, 6):
            controls = []
            for a, b in pairwise([*corners, end]):
                step = (b - a) * min(1 / 3, radius / abs(b - a))
                controls += [a, a + step] * (a != start) + [b - step] * (b != end)
            yield tuple(
                p for p in controls if start.imag + self._reach < p.imag < end.imag - self._reach
            )

    def _is_clear(self, a: Point, b: Point, ends: tuple[Node, Node], spare: float = 0) -> bool:
        if a.imag > b.imag:
            a, b = b, a
        reach, side = self._reach + spare, CLEARANCE + spare
        slope = (b.real - a.real) / max(b.imag - a.imag, 1e-9)
        first = bisect_right(self._heights, a.imag - reach)
        for k in range(first, bisect_left(self._heights, b.imag + reach)):
            top, bottom = (
                max(a.imag, self._heights[k] - reach),
                min(b.imag, self._heights[k] + reach),
            )
            left, right = sorted(a.real + slope * (y - a.imag) for y in (top, bottom))
            near = bisect_right(self._rights[k], left - side)
            for node in self._rows[k][near : near + 2]:  # a row holds at most one of the ends
                if node not in ends and node.corner.real < right + side:
                    return False
        return True
