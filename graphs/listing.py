"""A graph's lists of statements, each counted before any statement is built."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..errors import LimitError
from ..progress import Progress, silent
from .bits import Mask, members, pairs, set_bits, subsets
from .dag import Dag
from .model import MAX_MODEL_VARIABLES
from .statement import Statement

MAX_SET_VALUED_VARIABLES = 15


@dataclass(frozen=True, repr=False)
class Listing:
    """Statements that are built as they are read, afresh on each pass."""

    count: int
    stream: Callable[[], Iterator[Statement]]

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Statement]:
        return self.stream()

    def __repr__(self) -> str:
        return f"<{self.count:,} statements, built as they are read>"


def elementary(dag: Dag) -> Listing:
    """The entailed statements with one variable on each side.

    >>> len(elementary(Dag.parse("a -> b -> c -> d")))
    7
    """
    if len(dag.nodes) > MAX_MODEL_VARIABLES:
        raise LimitError(
            f"elementary statements are listed on up to {MAX_MODEL_VARIABLES} variables, not "
            f"{len(dag.nodes):,}; the local statements (--kind local) determine them all"
        )
    model = dag.independencies()
    return Listing(len(model), model.__iter__)


def local(dag: Dag) -> Listing:
    """The distinct local Markov statements, counted without finding each node's descendants.

    >>> [str(s) for s in local(Dag.parse("A -> C <- B; C -> D"))]
    ['A _||_ B', 'D _||_ A, B | C']
    """
    order, parents = dag.order, dag.parent_lists
    position = {v: k for k, v in enumerate(order)}
    speaking = set(order)
    reach = len(order)  # every node after this one has a parent at this position or later
    for k, v in reversed(list(enumerate(order))):
        if len(parents[v]) == k <= reach:  # the earlier nodes are parents, the later descendants
            speaking.remove(v)
        elif (
            len(parents[v]) == k - 1
            and parents[v] == parents[twin := order[k - 1]]
            and dag.local_statement(dag.nodes[v]) == dag.local_statement(dag.nodes[twin])
        ):
            speaking.remove(max(v, twin))  # each says only that it is independent of the other
        reach = min(reach, max((position[p] for p in parents[v]), default=-1))
    nodes = [dag.nodes[v] for v in sorted(speaking)]
    return Listing(len(nodes), lambda: filter(None, map(dag.local_statement, nodes)))


def set_valued(dag: Dag, progress: Progress = silent) -> Listing:
    """Every entailed statement. In a graph, sets are separated exactly when all their pairs are.

    >>> len(set_valued(Dag.parse("A; B; C")))
    9
    """
    n = len(dag.nodes)
    if n > MAX_SET_VALUED_VARIABLES:
        raise LimitError(
            f"set-valued statements are listed on up to {MAX_SET_VALUED_VARIABLES} variables, "
            f"not {n:,}; the local statements (--kind local) determine them all"
        )
    apart = [[0] * n for _ in range(1 << n)]  # apart[given][v]: the nodes separated from v
    for (i, j), lanes in zip(pairs(n), dag.independencies().lanes, strict=True):
        for given in set_bits(lanes):
            apart[given][i] |= 1 << j
            apart[given][j] |= 1 << i
    count = 0
    for given, separated in enumerate(apart):
        progress("counting", given, len(apart))
        count += _count_sides(separated)

    def stream() -> Iterator[Statement]:
        names = [tuple([dag.nodes[v] for v in members(mask)]) for mask in range(1 << n)]
        for given in sorted(range(1 << n), key=int.bit_count):
            for left, right in _sides(apart[given]):
                yield Statement.from_sorted(names[left], names[right], names[given])

    return Listing(count, stream)


def _count_sides(separated: list[Mask]) -> int:
    lefts = Counter[Mask]()  # how many left sides are separated from exactly these nodes
    for own in filter(None, separated):
        for common, ways in list(lefts.items()):
            if common & own:
                lefts[common & own] += ways
        lefts[own] += 1
    return sum(ways * ((1 << common.bit_count()) - 1) for common, ways in lefts.items()) // 2


def _sides(separated: list[Mask]) -> Iterator[tuple[Mask, Mask]]:
    """Each pair of separated sets once: the first of all their nodes is on the left."""
    lefts: list[tuple[Mask, Mask]] = []
    for v, own in enumerate(separated):
        lefts += [(left | 1 << v, common & own) for left, common in lefts if common & own]
        lefts.append((1 << v, own >> v << v))  # the separated nodes after v
    return ((left, right) for left, common in lefts for right in subsets(common) if right)
