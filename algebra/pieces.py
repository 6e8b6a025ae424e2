"""The factors of a statement's polynomials that can be read off the graph.

Fix the states w of the given variables. Then P(u,v,w)P(w) - P(u,w)P(v,w) is the determinant of
the 2x2 table whose rows are "u" and "anything" and whose columns are "v" and "anything". The
table is a sum of products of the CPTs of the statement's ancestors.

A hinge is a binary variable that every path from the left side to the right passes through, in the
moral graph of the ancestors less the given variables. The table is a product of 2x2 matrices, one
from each hinge to the next, so the determinant is the product of theirs. CPTs that hang on one
hinge or one side scale its two rows, and those that hang on nothing scale the whole table.

Each CPT goes into one piece, so different pieces have no symbol in common.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..graphs.paths import reachable
from .parametrisation import Nodes, Parametrisation


class Piece(NamedTuple):
    """The product T of some CPTs, summed over all but its ends and the given variables.

    With two ends it contributes a determinant, and with none T squared. With only a left end it
    contributes T(1)T(0) at a hinge, and otherwise T(u)T(anything).
    """

    owners: Nodes
    """The nodes whose CPTs these are, in topological order."""
    given: Nodes
    """The given variables that occur in them."""
    left: Nodes
    right: Nodes
    on_hinge: bool


class Splitter:
    """Cuts the statements of one graph into pieces."""

    def __init__(self, model: Parametrisation) -> None:
        self._parents, self._counts = model.dag.parent_lists, model.counts
        self._rank = {v: rank for rank, v in enumerate(model.dag.order)}

    def pieces(self, left: Nodes, right: Nodes, given: Nodes) -> list[Piece]:
        """The pieces of a statement; none if it is entailed."""
        parents, fixed = self._parents, set(given)
        ancestors = sorted(reachable(left + right + given, parents), key=self._rank.__getitem__)
        scopes = {v: [u for u in (*parents[v], v) if u not in fixed] for v in ancestors}
        users: dict[int, list[int]] = {v: [] for v in ancestors}
        for v, scope in scopes.items():
            for u in scope:
                users[u].append(v)
        path = _moral_path(scopes, users, left, right)
        if not path:
            return []
        hinges = self._hinges(scopes, users, path, left, right)
        # The stations are the left side, the hinges between the sides, and the right side.
        inner = [v for v in path[1:-1] if v in hinges]
        station = dict.fromkeys(left, 0) | dict.fromkeys(right, len(inner) + 1)
        station.update((v, place) for place, v in enumerate(inner, 1))
        merged: dict[int, tuple[list[int], set[int]]] = {}
        for owners, variables in _groups(scopes, users, hinges):
            places = {station[u] for u in variables if u in station}
            key = min(places) if len(places) == 2 else -1 - owners[0]
            merged.setdefault(key, ([], set()))
            merged[key][0].extend(owners)
            merged[key][1].update(variables)
        pieces = []
        for owners, variables in merged.values():
            owners.sort(key=self._rank.__getitem__)
            ends = sorted([u for u in variables if u in station])
            first = min([station[u] for u in ends], default=0)
            near = tuple([u for u in ends if station[u] == first])
            far = tuple([u for u in ends if station[u] != first])
            seen = sorted({u for v in owners for u in (*parents[v], v) if u in fixed})
            on_hinge = len(ends) == 1 and ends[0] in hinges
            pieces.append(Piece(tuple(owners), tuple(seen), near, far, on_hinge))
        return pieces

    def _hinges(
        self,
        scopes: Mapping[int, list[int]],
        users: Mapping[int, list[int]],
        path: list[int],
        left: Nodes,
        right: Nodes,
    ) -> set[int]:
        """The binary nodes of a path that no detour passes by."""
        hinges = {side[0] for side in (left, right) if len(side) == 1}
        if len(path) > 2:
            place = dict.fromkeys(left, 0) | dict.fromkeys(right, len(path) - 1)
            place.update((v, k) for k, v in enumerate(path))
            reach = [0] * len(path)
            for _, variables in _groups(scopes, users, set(path)):
                if places := [place[u] for u in variables if u in place]:
                    reach[min(places)] = max(reach[min(places)], *places)
            furthest = list(accumulate(reach, max))
            hinges.update(path[k] for k in range(1, len(path) - 1) if furthest[k - 1] <= k)
        return {v for v in hinges if self._counts[v] == 2}


def _moral_path(
    scopes: Mapping[int, list[int]], users: Mapping[int, list[int]], left: Nodes, right: Nodes
) -> list[int]:
    """A shortest chain of variables from side to side in which neighbours share a CPT."""
    came_from, targets = dict.fromkeys(left, -1), set(right)
    queue = list(left)
    for v in queue:
        if v in targets:
            path = [v]
            while came_from[path[-1]] >= 0:
                path.append(came_from[path[-1]])
            return path[::-1]
        for owner in users[v]:
            for u in scopes[owner]:
                if u not in came_from:
                    came_from[u] = v
                    queue.append(u)
    return []


def _groups(
    scopes: Mapping[int, list[int]], users: Mapping[int, Sequence[int]], cut: Container[int]
) -> Iterable[tuple[list[int], set[int]]]:
    """The CPTs that are linked through variables outside `cut`, with all their variables."""
    done: set[int] = set()
    for start in scopes:
        if start in done:
            continue
        done.add(start)
        owners, variables = [start], set[int]()
        for owner in owners:
            for u in scopes[owner]:
                if u not in variables and u not in cut:
                    linked = [v for v in users[u] if v not in done]
                    done.update(linked)
                    owners += linked
                variables.add(u)
        yield owners, variables
