"""The chain of covered reversals and additions from a DAG to one that entails no more.

This follows the proof of Meek's conjecture (Chickering, JMLR 2002). Take a sink of the target.
Turn its outgoing edges round one by one, first adding what it takes to cover each. Give it the
target's parents, set it aside, and go on to the next. No edge is added or reversed twice.

Every move is legal whatever the two graphs are, so a chain that arrives proves inclusion.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import LimitError
from ..progress import Progress, silent
from .dag import Dag
from .paths import reachable

MAX_CHAIN_STEPS = 100_000_000
_SEARCH_COST = 10  # visiting a node in a search, against comparing one parent


class Step(NamedTuple):
    """By position, the edge `parent -> child` that is added, or that is reversed."""

    reverses: bool
    parent: int
    child: int


def steps_towards(dag: Dag, target: Dag, progress: Progress = silent) -> Iterator[Step]:
    """Moves that lead to `target` if I(target) lies within I(dag).

    Otherwise one of them adds an edge between nodes that `target` does not join, and those after
    it mean nothing. Nodes that are adjacent in `dag` must be adjacent in `target`.
    """
    parents = [set(own) for own in dag.parent_lists]
    children = [set(own) for own in dag.child_lists]
    position = {v: k for k, v in enumerate(target.order)}
    work = 0

    def add(sources: set[int], child: int) -> Iterator[Step]:
        for parent in sorted(sources - parents[child]):
            yield Step(False, parent, child)
            parents[child].add(parent)
            children[parent].add(child)

    for done, sink in enumerate(reversed(target.order)):
        progress("moves", done, len(position))
        while children[sink]:
            family = parents[sink] | {sink}
            work += len(family) + len(children[sink])
            child = next((c for c in children[sink] if parents[c] == family), None)
            if child is None:
                # Head for the descendant that comes first in the target, by a child that no
                # other child leads to.
                below = reachable(children[sink], children)
                work += _SEARCH_COST * len(below)
                child = min(below, key=position.__getitem__)
                while higher := parents[child] & below:
                    child = min(higher)
                yield from add(parents[sink], child)
                yield from add(parents[child] - {sink}, sink)
            if work > MAX_CHAIN_STEPS:
                raise LimitError(
                    f"comparing these graphs takes more than the limit of {MAX_CHAIN_STEPS:,} "
                    "steps; compare their CPDAGs, or ask about single statements"
                )
            yield Step(True, sink, child)
            parents[child].remove(sink)
            children[sink].remove(child)
            parents[sink].add(child)
        yield from add(set(target.parent_lists[sink]), sink)
        for parent in parents[sink]:
            children[parent].discard(sink)
