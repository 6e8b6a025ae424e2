"""Minimality, decided at the edges.

If a Markov graph entails strictly more than G, then covered reversals and edge additions lead from
it to G (Chickering, 2002). The last addition shows that G is not minimal exactly when some member
of its class stays Markov without one edge x -> y, which is when x _||_ y given y's other parents.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .cpdag import Cpdag
from .dag import Dag
from .statement import Statement


class Removal(NamedTuple):
    """The edge `parent -> child`, in a member where the child's other parents are `others`."""

    parent: str
    child: str
    others: tuple[str, ...]

    @property
    def statement(self) -> Statement:
        """What must hold for the edge to be dispensable."""
        return Statement(self.parent, self.child, self.others)

    def member(self, cpdag: Cpdag) -> Dag:
        """A member of the class in which the child has just these parents."""
        index = cpdag.compelled.index
        y = index[self.child]
        clique = {index[p] for p in (self.parent, *self.others)} & set(cpdag.neighbour_lists[y])
        return cpdag.member_starting_with([*sorted(clique), y])

    def apply(self, cpdag: Cpdag) -> Dag:
        """That member without the edge."""
        member = self.member(cpdag)
        return Dag(set(member.edges) - {(self.parent, self.child)}, member.nodes)


def families(cpdag: Cpdag) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each node with each set of parents that it has in some member, by position.

    Those are its directed parents together with any clique of its undirected neighbours.
    """
    for y, directed in enumerate(cpdag.compelled.parent_lists):
        stack = [(directed, cpdag.neighbour_lists[y])]
        while stack:
            parents, joinable = stack.pop()
            yield y, parents
            for k, v in enumerate(joinable):
                common = tuple(w for w in joinable[:k] if w in cpdag.neighbour_lists[v])
                stack.append(((*parents, v), common))


def removals(nodes: tuple[str, ...], child: int, parents: tuple[int, ...]) -> Iterator[Removal]:
    """Each edge of one family."""
    for x in parents:
        yield Removal(nodes[x], nodes[child], tuple(nodes[p] for p in sorted(parents) if p != x))
