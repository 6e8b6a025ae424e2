"""The batched proof that d-separation is exactly what a parametrisation entails.

d-separation only sorts the statements into two kinds. A split must then prove each separated
statement, and one point must violate all the others; neither is read off the sorting.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..algebra.splits import broken_splits
from ..graphs.batch import (
    Batch,
    Words,
    batch_lanes,
    edge_counts,
    lanes_omitting,
    to_dags,
    unpack,
    without,
)
from ..graphs.bits import pairs, subsets
from ..graphs.connection import connections
from ..graphs.orderly import shape_batches
from ..graphs.statement import Statement
from .claim import Evidence, Finding, Shard, smallest
from .visiting import finding_on

Point = Callable[[Batch], Words]
"""`[pair, set omitting the pair, graphs]`: the statements that one point is shown to violate."""

_LANE_BITS = 1 << 20  # per array, so that a step of the closures stays in cache


def prove_shard(points: Sequence[Point], shard: Shard) -> Evidence:
    """Prove the shapes of one shard, trying the points in turn on each graph."""
    if shard.n == 1:
        [(_, weights)] = shape_batches(1)  # one variable has no statements
        return Evidence(int(weights.sum()), len(weights))
    found = list(shape_batches(*shard))
    graphs = np.concatenate([shapes.batch for shapes in found], axis=1)
    evidence = Evidence(sum(int(shapes.weights.sum()) for shapes in found), graphs.shape[1])
    failures: list[Finding | None] = []
    for attempt, point in enumerate(points, 1):
        retry = []
        for batch in _slices(graphs):
            connected, broken = _sort_and_split(batch)
            violated = point(batch)
            unviolated = connected & ~violated
            failures += [
                _first(
                    batch, violated & ~connected, "is d-separated, but a point violates it", True
                ),
                _first_graph(batch, broken, "has a d-separated statement that no split proves"),
            ]
            if attempt == len(points):
                fault = (
                    f"is not d-separated, but none of {attempt} points violates it with the rest"
                )
                failures.append(_first(batch, unviolated, fault, False))
            retry.append(batch[:, _any_per_graph(batch, unviolated)])
        graphs = np.concatenate(retry, axis=1)
        if not graphs.size:
            break
    return evidence + Evidence(failure=smallest(*failures))


def _slices(graphs: Batch) -> Iterator[Batch]:
    n, count = graphs.shape
    parts = -(-count * (1 << n) // _LANE_BITS)
    step = -(-count // (64 * parts)) * 64
    return (graphs[:, start : start + step] for start in range(0, count, step))


def _sort_and_split(batch: Batch) -> tuple[Words, Words]:
    """The d-connected statements, shaped as a point's; and the lanes where a split is broken.

    One split separates a node from all that are d-separated from it, so it serves n - 1 pairs.
    """
    n, graph = len(batch), batch_lanes(batch)
    linked = connections(graph)
    broken = []
    for i in range(n - 1):
        half = lanes_omitting(graph, i)
        far = [half.free[j] & ~without(linked[i][j], i) for j in range(n)]
        broken.append(broken_splits(half, i, far))
    return np.stack([without(linked[i][j], i, j) for i, j in pairs(n)]), np.stack(broken)


def _any_per_graph(batch: Batch, flags: Words) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
    """The graphs with any flag set."""
    merged = np.bitwise_or.reduce(np.bitwise_or.reduce(flags, axis=0), axis=0)
    return np.flatnonzero(unpack(merged, batch.shape[1]))


def _sparsest(batch: Batch, flags: Words) -> int | None:
    flagged = _any_per_graph(batch, flags)
    return int(flagged[edge_counts(batch[:, flagged]).argmin()]) if flagged.size else None


def _first_graph(batch: Batch, flags: Words, fault: str) -> Finding | None:
    if (g := _sparsest(batch, flags)) is None:
        return None
    return finding_on(next(to_dags(batch[:, [g]])), fault, refutes=False)


def _first(batch: Batch, flags: Words, fault: str, refutes: bool) -> Finding | None:
    """The first flagged statement of the flagged graph with the fewest edges."""
    if (g := _sparsest(batch, flags)) is None:
        return None
    n, dag = len(batch), next(to_dags(batch[:, [g]]))
    pair, row = np.argwhere(unpack(flags, g + 1)[..., g])[0]
    i, j = pairs(n)[pair]
    given = list(subsets((1 << n) - 1 - (1 << i) - (1 << j)))[row]
    statement = Statement.at(dag.nodes, i, j, given)
    return finding_on(dag, fault, statement, refutes=refutes)
