"""Every DAG, shape or equivalence class on n variables, named A, B, ..., one at a time."""

from collections.abc import Iterator

from ..errors import LimitError, whole_number
from .batch import to_dags
from .cpdag import Cpdag
from .dag import Dag
from .labelled import dag_batches, one_per_class
from .orderly import MAX_SHAPE_NODES, shape_batches


def dags(n: int) -> Iterator[Dag]:
    """Every labelled DAG on n variables, fewest edges first.

    >>> [str(g) for g in dags(2)]
    ['A; B', 'A -> B', 'B -> A']
    """
    return (dag for batch in dag_batches(_size(n)) for dag in to_dags(batch))


def shapes(n: int) -> Iterator[Dag]:
    """One DAG of each isomorphism class, with A, B, ... in topological order.

    >>> [str(g) for g in shapes(2)]
    ['A; B', 'A -> B']
    """
    return (dag for found in shape_batches(_size(n)) for dag in to_dags(found.batch))


def classes(n: int) -> Iterator[Cpdag]:
    """Every labelled Markov equivalence class on n variables, fewest edges first.

    >>> [str(c) for c in classes(2)]
    ['A; B', 'A -- B']
    """
    return (g.cpdag() for batch in dag_batches(_size(n)) for g in to_dags(one_per_class(batch)))


def _size(n: int) -> int:
    n = whole_number(n, "the number of variables", least=1)
    if n > MAX_SHAPE_NODES:
        raise LimitError(f"graphs are enumerated on up to {MAX_SHAPE_NODES} variables, not {n}")
    return n
