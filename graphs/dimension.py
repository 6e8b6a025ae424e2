"""The size of a DAG's model on categorical variables."""

from collections.abc import Sequence
from math import prod

from .dag import Dag


def dimension(dag: Dag, counts: Sequence[int]) -> int:
    """The number of free parameters, which is the dimension of the model.

    >>> dimension(Dag.parse("A -> B"), (2, 3))
    5
    """
    return sum(
        (counts[v] - 1) * prod(counts[p] for p in parents)
        for v, parents in enumerate(dag.parent_lists)
    )
