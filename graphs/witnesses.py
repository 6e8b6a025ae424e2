"""Why a graph entails a statement, or why it does not."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise

from ..notation.names import quote
from .dag import Dag
from .paths import reachable
from .statement import Statement, locate


@dataclass(frozen=True)
class Split:
    """The ancestors of a statement, less its given set, in two sides that no family joins.

    A family is a node with its parents. The marginal on the ancestors is then a function of the
    near side and the given set times a function of the far side and the given set.
    """

    near: tuple[str, ...]
    far: tuple[str, ...]
    ancestors: tuple[str, ...]
    """The statement's variables and all their ancestors."""

    @classmethod
    def of(cls, dag: Dag, statement: Statement) -> "Split":
        """The split with the smallest near side. It proves the statement if that is entailed."""
        left, right, given = statement.locate(dag.index)
        parents, children = dag.parent_lists, dag.child_lists
        ancestors = reachable(left + right + given, parents)
        far, unused = ancestors.difference(left, given), set(ancestors)
        near = list(left)
        for v in near:
            for head in (v, *children[v]):
                if head in unused:
                    unused.remove(head)
                    joined = far.intersection((head, *parents[head]))
                    far -= joined
                    near += joined

        def names(positions: Iterable[int]) -> tuple[str, ...]:
            return tuple([dag.nodes[v] for v in sorted(positions)])

        return cls(names(near), names(far), names(ancestors))

    def proves(self, dag: Dag, statement: Statement) -> bool:
        """Check the split against the families, with no appeal to d-separation.

        >>> g, s = Dag.parse("X -> Y -> Z"), Statement.parse("X _||_ Z | Y")
        >>> Split.of(g, s).proves(g, s), Split(("X",), ("Y", "Z"), g.nodes).proves(g, s)
        (True, False)
        """
        near, far, ancestors = (
            set(locate(part, dag.index)) for part in (self.near, self.far, self.ancestors)
        )
        left, right, given = statement.locate(dag.index)
        parents, children = dag.parent_lists, dag.child_lists
        # A family meets the near side when its head is near, or is the child of a near node.
        heads = ancestors.intersection(chain(near, *(children[v] for v in near)))
        return (
            near.issuperset(left)
            and far.issuperset(right)
            and len(near) + len(far) + len(given) == len(ancestors)
            and near.union(far, given) == ancestors
            and ancestors.issuperset(chain.from_iterable(map(parents.__getitem__, ancestors)))
            and far.isdisjoint(chain(heads, *(parents[v] for v in heads)))
        )

    def to_json(self) -> dict[str, list[str]]:
        return {"near": list(self.near), "far": list(self.far), "ancestors": list(self.ancestors)}


def openers(dag: Dag, path: tuple[str, ...], given: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    """For each collider of an open path, a shortest directed path from it to a given node.

    >>> openers(Dag.parse("A -> C <- B; C -> D"), ("A", "C", "B"), ["D"])
    (('C', 'D'),)
    """
    parents, nodes = dag.parent_lists, locate(path, dag.index)
    triples = zip(nodes, nodes[1:], nodes[2:], strict=False)
    colliders = [v for a, v, b in triples if b in parents[v] and a in parents[v]]
    queue = locate(given, dag.index)
    towards: dict[int, int | None] = dict.fromkeys(queue)
    missing = set(colliders).difference(queue)
    for v in queue:
        if not missing:
            break
        for parent in parents[v]:
            if parent not in towards:
                towards[parent] = v
                queue.append(parent)
                missing.discard(parent)
    routes = [[collider] for collider in colliders]
    for route in routes:
        while (following := towards[route[-1]]) is not None:
            route.append(following)
    return tuple(tuple(dag.nodes[v] for v in route) for route in routes)


def write_path(dag: Dag, path: tuple[str, ...]) -> str:
    """A path with its arrows.

    >>> write_path(Dag.parse("A -> C; B -> C"), ("A", "C", "B"))
    'A -> C <- B'
    """
    steps = (f" {'->' if a in dag.parents(b) else '<-'} {quote(b)}" for a, b in pairwise(path))
    return quote(path[0]) + "".join(steps)
