"""d-separation for one question, in time linear in the graph, with the open path as witness."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from operator import or_

Adjacency = Sequence[Collection[int]] | Mapping[int, Collection[int]]


def reachable(start: Iterable[int], steps: Adjacency) -> set[int]:
    """The start nodes, and all that repeated steps lead to."""
    found = set(start)
    queue = list(found)
    for v in queue:
        for w in steps[v]:
            if w not in found:
                found.add(w)
                queue.append(w)
    return found


def components(around: Adjacency) -> Iterator[set[int]]:
    """The connected components of an undirected graph, by their least nodes."""
    placed: set[int] = set()
    for v in sorted(around) if isinstance(around, Mapping) else range(len(around)):
        if v not in placed:
            placed |= (component := reachable([v], around))
            yield component


def is_connected(
    parents: Adjacency, children: Adjacency, left: list[int], right: list[int], given: list[int]
) -> bool:
    """Whether `open_path` would find a path. This is quicker, as it need not find a shortest one.

    Walks that turn head to head at given nodes, and only there, grow from both sides in turn,
    until they meet or one side has nowhere left to go.
    """
    blocked = set(given)
    # For each side: its start and the nodes entered from a child; those entered from a parent.
    sides = [(set(start), set[int]()) for start in (left, right)]

    def meetings(side: int) -> Iterator[bool]:
        (up, down), (their_up, their_down) = sides[side], sides[1 - side]
        queue = [(v, True) for v in up]
        for v, rising in queue:
            turns = rising or v in blocked  # a rising walk is never at a given node
            yield v in their_up or (turns and v in their_down)
            if turns:
                for parent in parents[v]:
                    if parent not in up and parent not in blocked:
                        up.add(parent)
                        queue.append((parent, True))
            if v not in blocked:
                for child in children[v]:
                    if child not in down:
                        down.add(child)
                        queue.append((child, False))

    return any(map(or_, meetings(0), meetings(1)))


def open_path(
    parents: Adjacency, children: Adjacency, left: list[int], right: list[int], given: list[int]
) -> list[int] | None:
    """A shortest path from left to right that is open given `given`, or None.

    The search is over states: 2v is node v entered from a child, 2v + 1 from a parent. A
    collider lets it pass when it has a descendant among the given nodes. Cutting a loop out of
    such a walk leaves it open, so a shortest one is a path.
    """
    blocked, targets = set(given), set(right)
    opened = reachable(given, parents)
    # An open path lies within the ancestors of its ends and of the given nodes.
    relevant = opened | reachable(left + right, parents)
    came_from = {2 * v: -1 for v in left}
    queue = list(came_from)
    for state in queue:
        v = state >> 1
        if v in targets:
            path = []
            while state >= 0:
                path.append(state >> 1)
                state = came_from[state]
            return path[::-1]
        if v in opened if state & 1 else v not in blocked:
            for parent in parents[v]:
                if 2 * parent not in came_from:
                    came_from[2 * parent] = state
                    queue.append(2 * parent)
        if v not in blocked:
            for child in children[v]:
                if child in relevant and 2 * child + 1 not in came_from:
                    came_from[2 * child + 1] = state
                    queue.append(2 * child + 1)
    return None
