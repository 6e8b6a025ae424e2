"""Which edges keep their direction throughout an equivalence class (Chickering, 1995).

Take the nodes in topological order, and let x be the latest parent of y. Either every edge into y
is compelled, or y's compelled parents are exactly those of x.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

NodeSet = Any
"""A frozenset, a mask or an array of masks, used only through `|` and `!=`."""


def compels_all(parents: NodeSet, latest_family: NodeSet, latest_compelled: NodeSet) -> Any:
    """Whether y has a parent not adjacent to x, or x has a compelled parent that y lacks."""
    return (parents | latest_family != latest_family) | (latest_compelled | parents != parents)


def compelled_parents(
    order: Iterable[int],
    parents: Mapping[int, Collection[int]] | Sequence[Collection[int]],
    first: Collection[int] = (),
) -> dict[int, frozenset[int]]:
    """Each node's compelled parents, if also all edges out of the clique `first` are fixed."""
    position: dict[int, int] = {}
    family: dict[int, frozenset[int]] = {}
    compelled: dict[int, frozenset[int]] = {}
    for y in order:
        position[y] = len(position)
        compelled[y] = own = frozenset(parents[y])
        family[y] = own | {y}
        if own:
            x = max(own, key=position.__getitem__)
            if x not in first and not compels_all(own, family[x], compelled[x]):
                compelled[y] = compelled[x]
    return compelled
