"""`count`: DAGs, shapes and equivalence classes, by enumerating the shapes.

A shape of weight w in a class of size s accounts for w labelled DAGs and w/s classes.
"""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from ..errors import DagproofError, InputError, LimitError, whole_number
from ..graphs.batch import edge_counts
from ..graphs.class_sizes import class_sizes
from ..graphs.orderly import labelled_dag_count, shape_batches
from ..progress import Progress, silent
from .claim import shape_shards
from .workers import Workers

KINDS = ("dags", "shapes", "classes")
MAX_COUNT_NODES = 8

_Tally = Counter[tuple[int, int]]
"""Labelled DAGs by number of edges and class size."""


@dataclass(frozen=True)
class Counts:
    """The counts on n variables. The classes are None unless they were asked for."""

    n: int
    dags: int
    shapes: int
    classes: int | None = None
    classes_by_edges: dict[int, int] | None = None
    classes_by_size: dict[int, int] | None = None

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


def count(*kinds: str, n: int, jobs: int | None = None, progress: Progress = silent) -> Counts:
    """Count "dags", "shapes" and "classes" on n variables; all three if none is named.

    >>> counts = count(n=4)
    >>> counts.dags, counts.shapes, counts.classes
    (543, 31, 185)
    """
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"cannot count {unknown[0]!r}; choose from {', '.join(KINDS)}")
    n = whole_number(n, "the number of variables", least=1)
    if n > MAX_COUNT_NODES:
        raise LimitError(
            f"count enumerates, and is limited to {MAX_COUNT_NODES} variables, not {n}"
        )
    by_class = not kinds or "classes" in kinds
    shards = shape_shards(n, grain=250_000)
    shapes, tally = 0, _Tally()
    stage = f"counting, n = {n}"
    progress(stage, 0, shards)
    with Workers(jobs) as workers:
        parts = workers.in_order(partial(_count_shard, n, by_class, shards), range(shards))
        for done, (found, part) in enumerate(parts, 1):
            shapes, tally = shapes + found, tally + part
            progress(stage, done, shards)
    if tally.total() != labelled_dag_count(n) or any(w % size for (_, size), w in tally.items()):
        raise DagproofError("the enumeration does not add up; this is a fault in dagproof")
    if not by_class:
        return Counts(n, tally.total(), shapes)
    by_edges, by_size = Counter[int](), Counter[int]()
    for (edges, size), weight in tally.items():
        by_edges[edges] += weight // size
        by_size[size] += weight // size
    tables = (dict(sorted(table.items())) for table in (by_edges, by_size))
    return Counts(n, tally.total(), shapes, by_edges.total(), *tables)


def _count_shard(n: int, by_class: bool, shards: int, number: int) -> tuple[int, _Tally]:
    shapes, tally = 0, _Tally()
    for batch, weights in shape_batches(n, number, shards):
        shapes += len(weights)
        if not by_class:
            tally[0, 1] += int(weights.sum())
            continue
        keys, position = np.unique(
            class_sizes(batch) * n * n + edge_counts(batch), return_inverse=True
        )
        totals = np.zeros_like(keys)
        np.add.at(totals, position, weights)
        for key, total in zip(keys.tolist(), totals.tolist(), strict=True):
            tally[key % (n * n), key // (n * n)] += total
    return shapes, tally
