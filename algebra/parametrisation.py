"""The CPT parametrisation: each joint probability as a product of conditional probabilities."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod

from ..errors import whole_number
from ..graphs.dag import Dag
from ..graphs.statement import locate

States = int | Mapping[str, int]
"""One number of states for all variables, or a number for some while the others have two."""


def state_counts(nodes: Sequence[str], states: States) -> tuple[int, ...]:
    """The number of states of each node.

    >>> state_counts("ABC", {"B": 3})
    (2, 3, 2)
    """
    if not isinstance(states, Mapping):
        return (whole_number(states, "the number of states", least=2),) * len(nodes)
    locate(states, {name: v for v, name in enumerate(nodes)})
    return tuple(
        whole_number(states.get(name, 2), f"the number of states of {name}", least=2)
        for name in nodes
    )


def dimension(dag: Dag, counts: Sequence[int]) -> int:
    """The number of free parameters, which is the dimension of the model.

    >>> dimension(Dag.parse("A -> B"), (2, 3))
    5
    """
    return sum(
        (counts[v] - 1) * prod(counts[p] for p in parents)
        for v, parents in enumerate(dag.parent_lists)
    )
