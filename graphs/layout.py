"""From a graph to its picture: each component in layers, with edges pointing down."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, pairwise
from math import ceil, sqrt

from ..errors import LimitError
from .cpdag import Cpdag, as_dag
from .dag import Dag
from .layers import Links, Rows, centres, levels, untangled
from .paths import components
from .picture import MARGIN, Line, Node, Picture, text_width
from .routing import CLEARANCE, Obstacles

MAX_DRAWN_ITEMS = 30_000
"""Nodes, and for each edge the rows that it spans."""

_DIAMETER, _BOX_HEIGHT, _PADDING = 22, 18, 5
_NODE_GAP, _EDGE_GAP, _COMPONENT_GAP = 16, 16, 20
_LEAST_PITCH, _MOST_PITCH = 42, 130
_MOST_CLEARING_PITCH = 72


def lay_out(
    graph: Dag | Cpdag, *, like: Dag | None = None, measure: Callable[[str], float] = text_width
) -> Picture:
    """The picture of a graph, with room for each name as `measure` gives its width.

    A CPDAG is laid out `like` one of its members, so that the two can stand side by side.

    >>> [node.centre for node in lay_out(Dag.parse("A -> B")).nodes]
    [(15+15j), (15+57j)]
    """
    dag = like or as_dag(graph)
    compelled = graph.compelled if isinstance(graph, Cpdag) else graph
    level = levels(dag)
    edges = [(p, v) for v, parents in enumerate(dag.parent_lists) for p in parents]
    if (items := len(level) + sum(level[v] - level[p] for p, v in edges)) > MAX_DRAWN_ITEMS:
        raise LimitError(
            f"this graph takes {items:,} nodes and edge segments to draw, and the limit is "
            f"{MAX_DRAWN_ITEMS:,}; write it as DOT (--to dot) and lay it out with Graphviz"
        )
    widths = list(map(measure, dag.nodes))
    if max(widths) <= _DIAMETER - 3:
        nodes = [Node(0, _DIAMETER, _DIAMETER, "circle", name) for name in dag.nodes]
    else:
        nodes = [
            Node(0, max(round(width) + 2 * _PADDING, _BOX_HEIGHT), _BOX_HEIGHT, "box", name)
            for name, width in zip(dag.nodes, widths, strict=True)
        ]
    around = [p + c for p, c in zip(dag.parent_lists, dag.child_lists, strict=True)]
    parts = []
    for component in components(around):
        own = {v: k for k, v in enumerate(sorted(component))}
        lines = [
            Line(own[p], own[v], "arrow" if p in compelled.parent_lists[v] else "plain")
            for v in own
            for p in dag.parent_lists[v]
        ]
        parts.append(_in_layers([nodes[v] for v in own], [level[v] for v in own], lines))
    return _side_by_side(parts)


def _in_layers(nodes: list[Node], level: list[int], lines: list[Line]) -> Picture:
    """One component. A long edge keeps a gap free in each row that it crosses."""
    above: list[list[int]] = [[] for _ in nodes]
    below: list[list[int]] = [[] for _ in nodes]
    gaps = []
    for line in lines:
        crossed = range(level[line.tail] + 1, level[line.head])
        gaps.append(range(len(level), len(level) + len(crossed)))
        level += crossed
        above += [[] for _ in crossed]
        below += [[] for _ in crossed]
        for upper, lower in pairwise([line.tail, *gaps[-1], line.head]):
            above[lower].append(upper)
            below[upper].append(lower)
    rows: list[list[int]] = [[] for _ in range(max(level) + 1)]
    for v, k in enumerate(level):
        rows[k].append(v)
    rows = untangled(list(filter(None, rows)), above, below)
    room = [node.width + _NODE_GAP for node in nodes] + [_EDGE_GAP] * (len(level) - len(nodes))
    x = centres(rows, [a + b for a, b in zip(above, below, strict=True)], room)
    heights = accumulate(_pitches(nodes, rows, x, above, below), initial=0)
    at = {v: complex(x[v], y) for row, y in zip(rows, heights, strict=False) for v in row}
    nodes = [node._replace(centre=at[v]) for v, node in enumerate(nodes)]
    route = Obstacles(nodes).route
    lines = [
        line._replace(controls=route(nodes[line.tail], nodes[line.head], [at[v] for v in own]))
        for line, own in zip(lines, gaps, strict=True)
    ]
    points = [node.corner for node in nodes] + [p for line in lines for p in line.controls]
    corner = complex(min(p.real for p in points), min(p.imag for p in points))
    return _moved(Picture(nodes, lines), -corner, 0)


def _pitches(
    nodes: list[Node], rows: Rows, x: dict[int, float], above: Links, below: Links
) -> list[int]:
    """The distance from each row to the next, so that no line is too flat to read."""
    needs = [_LEAST_PITCH] * len(rows)
    for k, row in enumerate(rows):
        for v in row:
            for w in below[v]:
                needs[k] = max(needs[k], min(round(16 + abs(x[v] - x[w]) / 4), _MOST_PITCH))
        for v, beside in [*pairwise(row), *pairwise(row[::-1])]:
            if beside < len(nodes):  # a steeper line passes this node without bending
                free = abs(x[beside] - x[v]) - nodes[beside].width / 2 - CLEARANCE
                for gap, others in ((k - 1, above[v]), (k, below[v])):
                    run = max(
                        ((x[w] - x[v]) * (1 if x[beside] > x[v] else -1) for w in others), default=0
                    )
                    pitch = ceil((nodes[beside].height / 2 + CLEARANCE + 1) * run / max(free, 1))
                    if v < len(nodes) and pitch <= _MOST_CLEARING_PITCH:
                        needs[gap] = max(needs[gap], pitch)
    return needs


def _side_by_side(parts: list[Picture]) -> Picture:
    """The components on shelves, tallest first."""
    parts = sorted(parts, key=lambda part: -part.size[1])
    sizes = [(w + _COMPONENT_GAP, h + _COMPONENT_GAP) for w, h in (part.size for part in parts)]
    shelf = max(350, sqrt(1.5 * sum(w * h for w, h in sizes)), *(w for w, _ in sizes))
    whole = Picture([], [])
    x = y = bottom = 0.0
    for part, (width, height) in zip(parts, sizes, strict=True):
        if x + width > shelf:
            x, y = 0, bottom
        nodes, lines = _moved(part, complex(x + MARGIN, y + MARGIN), len(whole.nodes))
        whole.nodes.extend(nodes)
        whole.lines.extend(lines)
        x, bottom = x + width, max(bottom, y + height)
    return whole


def _moved(picture: Picture, shift: complex, first: int) -> Picture:
    """The picture shifted, with its nodes numbered from `first`."""
    return Picture(
        [node._replace(centre=node.centre + shift) for node in picture.nodes],
        [
            Line(tail + first, head + first, style, tuple(p + shift for p in controls))
            for tail, head, style, controls in picture.lines
        ],
    )
