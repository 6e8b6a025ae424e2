"""Layered drawing: the row of each node, the order within each row, and the positions along it."""

from bisect import bisect_right, insort
from collections.abc import Iterable, Sequence
from itertools import accumulate
from random import Random
from statistics import fmean

from .dag import Dag
from .paths import components

Rows = list[list[int]]
Links = Sequence[Sequence[int]]
"""For each item, its neighbours in one adjacent row."""

_ROUNDS = 4
_SNAP = 4
_EFFORT = 20_000  # links times fresh starts: a small graph is tried from many orders


def levels(dag: Dag) -> list[int]:
    """A row for each node, so that edges point down and are short.

    >>> levels(Dag.parse("A -> B -> C <- D"))
    [0, 1, 2, 1]
    """
    level = [0] * len(dag.nodes)
    for v in dag.order:
        level[v] = max((level[p] + 1 for p in dag.parent_lists[v]), default=0)
    for v in reversed(dag.order):
        if len(dag.child_lists[v]) >= len(dag.parent_lists[v]) and dag.child_lists[v]:
            level[v] = min(level[c] for c in dag.child_lists[v]) - 1
    for _ in range(_ROUNDS):
        _shift_blocks(dag, level)
    top = min(level)
    return [k - top for k in level]


def _shift_blocks(dag: Dag, level: list[int]) -> None:
    """Move each block that short edges hold together the way that most of its long edges pull."""
    around = [p + c for p, c in zip(dag.parent_lists, dag.child_lists, strict=True)]
    short = [[w for w in own if abs(level[w] - level[v]) == 1] for v, own in enumerate(around)]
    for block in components(short):
        spans = [level[w] - level[v] for v in block for w in around[v] if w not in block]
        down, up = [s - 1 for s in spans if s > 0], [s + 1 for s in spans if s < 0]
        shift = min(down, default=0) if len(down) >= len(up) else max(up)
        for v in block:
            level[v] += shift


def untangled(rows: Rows, above: Links, below: Links) -> Rows:
    """The rows reordered so that few links cross, by sweeps towards the neighbours' mean."""
    rows = [list(row) for row in rows]
    place = {v: k for row in rows for k, v in enumerate(row)}
    shuffler = Random(0)
    best, fewest = [list(row) for row in rows], _crossings(rows, below, place)
    for _ in range(min(40, 1 + _EFFORT // (1 + sum(len(below[v]) for v in place)))):
        for sweep, links in [(rows, above), (rows[::-1], below)] * 4:
            if not fewest:
                return best
            for row in sweep:
                mean = {v: fmean([place[w] for w in links[v] or [v]]) for v in row}
                row.sort(key=mean.__getitem__)
                place.update((v, k) for k, v in enumerate(row))
            for row in sweep:
                _swap_neighbours(row, (above, below), place)
            if (crossings := _crossings(rows, below, place)) < fewest:
                best, fewest = [list(row) for row in rows], crossings
        for row in rows:
            shuffler.shuffle(row)
            place.update((v, k) for k, v in enumerate(row))
    return best


def _swap_neighbours(row: list[int], sides: Iterable[Links], place: dict[int, int]) -> None:
    for k in range(len(row) - 1):
        a, b = row[k : k + 2]
        gaps = [place[x] - place[y] for links in sides for x in links[a] for y in links[b]]
        if sum((gap > 0) - (gap < 0) for gap in gaps) > 0:  # more cross now than would after
            row[k : k + 2] = b, a
            place[b], place[a] = k, k + 1


def _crossings(rows: Rows, below: Links, place: dict[int, int]) -> int:
    count = 0
    for row in rows:
        ends: list[int] = []
        for v in row:
            for end in sorted(place[w] for w in below[v]):
                count += len(ends) - bisect_right(ends, end)
                insort(ends, end)
    return count


def centres(rows: Rows, neighbours: Links, room: Sequence[float]) -> dict[int, float]:
    """Each item's position along its row: near its neighbours, with the `room` that it needs."""
    packed = [
        [end - room[v] / 2 for v, end in zip(row, accumulate(room[v] for v in row), strict=True)]
        for row in rows
    ]
    x = {
        v: offset - offsets[-1] / 2
        for row, offsets in zip(rows, packed, strict=True)
        for v, offset in zip(row, offsets, strict=True)
    }
    turns = list(zip(rows, packed, strict=True))
    for row, offsets in (turns + turns[::-1]) * min(100, 5 + 3 * _EFFORT // len(x)):
        # Least squares under the spacing: pool items that would overlap, and move them as one.
        pools: list[tuple[float, int, int]] = []  # the sum of wanted shifts, its terms, the items
        for v, offset in zip(row, offsets, strict=True):
            wanted = [x[w] - offset for w in neighbours[v] or [v]]
            total, terms, items = sum(wanted), len(wanted), 1
            while pools and pools[-1][0] / pools[-1][1] > total / terms:
                last = pools.pop()
                total, terms, items = total + last[0], terms + last[1], items + last[2]
            pools.append((total, terms, items))
        shifts = [total / terms for total, terms, items in pools for _ in range(items)]
        x.update((v, a + b) for v, a, b in zip(row, offsets, shifts, strict=True))
    for row in rows:  # a line that is almost upright looks like a mistake
        for v in row:
            near = (x[w] for w in neighbours[v] if abs(x[w] - x[v]) < _SNAP)
            x[v] = next(near, x[v])
    return x
