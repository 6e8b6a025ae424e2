"""Valid orders of the equivalence classes: one that entails strictly more comes earlier."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..errors import InputError, LimitError
from .accepted import Accepted, Sides
from .bits import Lanes, members, pair_index, set_bits
from .cpdag import Cpdag
from .dimension import dimension
from .model import require_same_nodes

MAX_ORDER_VARIABLES = 5


def default_rank(cpdag: Cpdag, sizes: Sequence[int]) -> tuple[object, ...]:
    """The sort key of the default order: fewest edges, fewest parameters, then by names.

    `sizes` holds the number of states of each node. Strict inclusion adds edges, so it is valid.
    """
    dag = cpdag.member()
    skeleton = sorted(sorted((p, v)) for v, own in enumerate(dag.parent_lists) for p in own)
    return len(skeleton), dimension(dag, sizes), skeleton, cpdag.compelled.parent_lists


class ClassOrder:
    """Every class on some variables, in a given order. Refuses one that is not valid.

    >>> empty, edge = Cpdag.parse("A; B"), Cpdag.parse("A -- B")
    >>> ClassOrder([empty, edge]).first(Accepted.of("AB", lambda statement: False))
    Cpdag.parse('A -- B')
    >>> ClassOrder([edge, empty])
    Traceback (most recent call last):
    dagproof.errors.InputError: not a valid order: [A; B] entails more than [A -- B] but comes later
    """

    def __init__(self, classes: Iterable[Cpdag]) -> None:
        self.classes = _complete(classes)
        self.nodes = self.classes[0].nodes
        entailed = list(map(_entailed, self.classes))
        # Sets of classes are integers, with bit p for the class at place p.
        self._entailing: dict[tuple[int, int], int] = {}
        for place, statements in enumerate(entailed):
            for statement in statements:
                self._entailing[statement] = self._entailing.get(statement, 0) | 1 << place
        self._excluded: dict[tuple[Sides, Lanes], int] = {}  # remembered by `first`
        self._above = [self._entailing_all(statements) for statements in entailed]
        for place, above in enumerate(self._above):
            if (last := above.bit_length() - 1) > place:
                raise InputError(
                    f"not a valid order: [{self.classes[last]}] entails more than "
                    f"[{self.classes[place]}] but comes later"
                )

    def first(self, accepted: Accepted) -> Cpdag:
        """The first class that entails only accepted statements."""
        require_same_nodes(self.nodes, accepted.nodes)
        excluded = 0
        for rejected in accepted.rejected.items():
            if rejected not in self._excluded:
                self._excluded[rejected] = self._entailing_any(*rejected)
            excluded |= self._excluded[rejected]
        return self.classes[(excluded ^ excluded + 1).bit_length() - 1]  # the lowest zero

    def favouring(self, cpdag: Cpdag) -> ClassOrder:
        """The order of Lemma A.25, which picks this class from every set that it is minimal to:
        it and the classes that entail more move to the front."""
        require_same_nodes(self.nodes, cpdag.nodes)
        front = self._above[self.classes.index(cpdag)]
        places = sorted(range(len(self.classes)), key=lambda place: not front >> place & 1)
        return ClassOrder(self.classes[place] for place in places)

    def _entailing_any(self, sides: Sides, lanes: Lanes) -> int:
        pairs = [pair_index(i, j) for i in members(sides[0]) for j in members(sides[1])]
        found = 0
        for given in set_bits(lanes):
            found |= self._entailing_all([(pair, given) for pair in pairs])
        return found

    def _entailing_all(self, statements: list[tuple[int, int]]) -> int:
        found = (1 << len(self.classes)) - 1
        for statement in statements:
            found &= self._entailing[statement]
        return found


@lru_cache(maxsize=1 << 14)  # all classes that an order can list, which many orders then share
def _entailed(cpdag: Cpdag) -> list[tuple[int, int]]:
    lanes = cpdag.independencies().lanes
    return [(pair, k) for pair, sets in enumerate(lanes) for k in set_bits(sets)]


def _complete(classes: Iterable[Cpdag]) -> tuple[Cpdag, ...]:
    from .orderly import labelled_dag_count  # imports NumPy

    listed: dict[Cpdag, None] = {}
    for cpdag in classes:
        if (n := len(cpdag.nodes)) > MAX_ORDER_VARIABLES:
            raise LimitError(
                f"an order is listed for up to {MAX_ORDER_VARIABLES} variables, not {n}; "
                "use the default order"
            )
        require_same_nodes(next(iter(listed), cpdag).nodes, cpdag.nodes)
        if cpdag in listed:
            raise InputError(f"not a valid order: [{cpdag}] is listed twice")
        listed[cpdag] = None
    if not listed or sum(cpdag.size for cpdag in listed) < labelled_dag_count(n):
        raise InputError("not a valid order: it must list every class on its variables")
    return tuple(listed)
