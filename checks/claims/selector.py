"""The selector F (Lemmas A.21 to A.25), and the three-way partition of Theorem 5.1."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import compress, product
from random import Random

from ...graphs.accepted import Accepted, statement_at
from ...graphs.bits import set_bits, subsets
from ...graphs.class_order import ClassOrder, default_rank
from ...graphs.lattice import (
    MAX_LATTICE_VARIABLES,
    class_lattice,
    semigraphoid_types,
    semigraphoids,
)
from ...graphs.minimal import minimal_classes
from ...graphs.model import IndependenceModel
from ...graphs.packing import ModelIndex, Packed, Places, places_of, unpack_model
from ...graphs.selector import select
from ...graphs.statement import Statement
from ..claim import Claim, Evidence, Finding, Options, Shard, Status, smallest

_ORDERS = 4
_ALL_SETS_UP_TO = 3


def selector(options: Options) -> Claim:
    return Claim(
        id="selector",
        statement="F(S) is minimal to S, and does not change when S shrinks toward I(F(S)). "
        "F finds every u-minimal class. For each minimal class, some order picks it.",
        source="Lemmas A.21, A.23 and A.25",
        method=f"{_ORDERS} valid orders, on every semigraphoid, and up to {_ALL_SETS_UP_TO} "
        "variables on every set of statements",
        remains="That the same holds for every valid order, and that F on test results converges "
        "(Proposition A.27).",
        instance=_selector_instance,
        examine=_examine_selector,
        limit=MAX_LATTICE_VARIABLES,
        shards=_shards,
        cases=None,
        unit="orders × sets",
        expected=Status.TESTED,
        establishes=Status.TESTED,
    )


def partition(options: Options) -> Claim:
    return Claim(
        id="partition",
        statement="Among the Markov classes, a sole minimal one is returned under every valid "
        "order, each of several minimal ones under some orders only, and any other under none.",
        source="Theorem 5.1; Theorem 4.1, clause 3",
        method="on one semigraphoid of each type, F under the order built for each minimal "
        "class, and the Markov classes that must precede each other one; "
        f"up to {_ALL_SETS_UP_TO} variables, also every valid order",
        remains="The step from the learners F(T(data)) to all optimal learners, by Lemma 6.5.",
        instance=_selector_instance,
        examine=_examine_partition,
        limit=MAX_LATTICE_VARIABLES,
        shards=_shards,
        cases=lambda n: len(semigraphoids(n)),
        unit="semigraphoids",
    )


def _shards(n: int) -> int:
    return 1 if n <= _ALL_SETS_UP_TO else 2


def _examine_selector(shard: Shard) -> Evidence:
    sets = _every_set(shard.n) if shard.n <= _ALL_SETS_UP_TO else _every_semigraphoid(shard.n)
    orders = [_order(shard.n, seed) for seed in range(shard.number, _ORDERS, shard.parts)]
    failures = [failure for order in orders for failure in sets.failures(order)]
    # That an order exists for a class is kept by relabelling, so the types cover all.
    lattice = class_lattice(shard.n)
    for model in list(semigraphoid_types(shard.n))[shard.number :: shard.parts]:
        failures += _unpicked(shard.n, model, lattice.minimal(lattice.markov(model)))
    cases = len(orders) * len(sets.codes)
    return Evidence(cases, cases, failure=smallest(*failures))


class _Sets:
    """Sets of statements, each as an integer, beside the integer of each class's I(G)."""

    def __init__(self, n: int, accepted: dict[int, Accepted], entailed: list[int]) -> None:
        self.n, self.codes, self._accepted = n, list(accepted), list(accepted.values())
        self._entailed = entailed
        self._markov = list(map(ModelIndex(entailed).within, self.codes))
        self._index = ModelIndex(self.codes)

    def failures(self, order: ClassOrder) -> Iterator[Finding]:
        lattice, sets = class_lattice(self.n), self._index
        chosen = defaultdict(list)
        for place, accepted in enumerate(self._accepted):
            chosen[lattice.place[order.first(accepted)]].append(place)
        for c, places in chosen.items():
            fitting_yet_unchosen = sets.around(self._entailed[c]) & ~places_of(places)
            for place in places:
                code, markov = self.codes[place], self._markov[place]
                # If the sole minimal class is not chosen, this catches that too (A.23).
                if not markov >> c & 1 or markov & lattice.stronger[c]:
                    yield self._finding(place, c, "which is not minimal to it")
                if fitting_yet_unchosen & sets.within(code):
                    yield self._finding(place, c, "but another class for a subset that this fits")

    def _finding(self, place: int, chosen: int, fault: str) -> Finding:
        lattice, whole = class_lattice(self.n), self._accepted[place].whole
        held = [
            statement_at(lattice.nodes, *sides, k)
            for sides in whole
            for k in set_bits(whole[sides])
        ]
        text = (
            f"for {{{'; '.join(map(str, held))}}}, F returns [{lattice.classes[chosen]}], {fault}"
        )
        return Finding(text, {"statements": [statement.to_json() for statement in held]})


def _every_semigraphoid(n: int) -> _Sets:
    lattice = class_lattice(n)
    accepted = {s: Accepted.of_model(unpack_model(lattice.nodes, s)) for s in semigraphoids(n)}
    return _Sets(n, accepted, lattice.entailed)


def _every_set(n: int) -> _Sets:
    lattice, everything = class_lattice(n), (1 << n) - 1
    statements = [
        statement_at(lattice.nodes, left, right, given)
        for left in range(1, 1 << n)
        for right in subsets(everything - left)
        if left < right
        for given in subsets(everything - left - right)
    ]
    accepted = {}
    for flags in product((0, 1), repeat=len(statements)):
        held = set(compress(statements, flags))
        accepted[places_of(compress(range(len(flags)), flags))] = Accepted.of(
            lattice.nodes, held.__contains__
        )
    entailed = [
        places_of(k for k, s in enumerate(statements) if c.entails(s)) for c in lattice.classes
    ]
    return _Sets(n, accepted, entailed)


@cache
def _order(n: int, seed: int) -> ClassOrder:
    """The default order for seed 0, and otherwise a random valid one."""
    lattice = class_lattice(n)
    if seed == 0:
        return ClassOrder(sorted(lattice.classes, key=lambda cpdag: default_rank(cpdag, [2] * n)))
    random, order, placed = Random(seed), [], 0
    while ready := _ready(n, placed):
        placed |= 1 << (place := random.choice(ready))
        order.append(lattice.classes[place])
    return ClassOrder(order)


def _ready(n: int, placed: Places) -> list[int]:
    """The classes that may come next in a valid order."""
    stronger = class_lattice(n).stronger
    return [c for c, before in enumerate(stronger) if not (placed >> c & 1 or before & ~placed)]


@cache
def _favouring(n: int, place: int) -> ClassOrder:
    return _order(n, 0).favouring(class_lattice(n).classes[place])


def _examine_partition(shard: Shard) -> Evidence:
    types = list(semigraphoid_types(shard.n).items())[shard.number :: shard.parts]
    failures = (failure for model, _ in types for failure in _partition_failures(shard.n, model))
    return Evidence(sum(weight for _, weight in types), len(types), failure=smallest(*failures))


def _finding(n: int, packed: Packed, place: int, fault: str) -> Finding:
    lattice = class_lattice(n)
    cpdag, model = lattice.classes[place], unpack_model(lattice.nodes, packed)
    data = {"statements": model.to_json(), "cpdag": cpdag.to_json()}
    return Finding(
        f"for {{{'; '.join(map(str, model))}}}, [{cpdag}] {fault}", data, len(cpdag.edges)
    )


def _unpicked(n: int, packed: Packed, minimal: Iterable[int]) -> Iterator[Finding]:
    lattice = class_lattice(n)
    accepted = Accepted.of_model(unpack_model(lattice.nodes, packed))
    for place in minimal:
        if _favouring(n, place).first(accepted) != lattice.classes[place]:
            yield _finding(n, packed, place, "is minimal, but the order built for it picks another")


def _partition_failures(n: int, packed: Packed) -> Iterator[Finding]:
    lattice, finding = class_lattice(n), partial(_finding, n, packed)
    markov = lattice.markov(packed)
    minimal = {lattice.place[c] for c in minimal_classes(unpack_model(lattice.nodes, packed))}
    yield from _unpicked(n, packed, minimal)
    for place in set(set_bits(markov)) - minimal:
        if not (before := lattice.stronger[place] & markov):
            yield finding(place, "is not minimal, but no Markov class must precede it")
        elif len(minimal) == 1 and not before >> min(minimal) & 1:
            yield finding(place, "need not come after the sole minimal class")
    if n <= _ALL_SETS_UP_TO:
        returned = {next(c for c in order if markov >> c & 1) for order in _all_orders(n)}
        for place in returned ^ minimal:
            yield finding(place, "is either minimal or returned under some order, but not both")


@cache
def _all_orders(n: int) -> list[tuple[int, ...]]:
    orders: dict[Places, list[tuple[int, ...]]] = {0: [()]}
    for _ in class_lattice(n).classes:
        longer: dict[Places, list[tuple[int, ...]]] = defaultdict(list)
        for placed, starts in orders.items():
            for place in _ready(n, placed):
                longer[placed | 1 << place] += [(*start, place) for start in starts]
        orders = longer
    [complete] = orders.values()
    return complete


def _selector_instance() -> str:
    model = IndependenceModel.of("ABC", [Statement(a, b) for a, b in ("AB", "AC", "BC")])
    lattice = class_lattice(3)
    picks = [select(model, order=_favouring(3, lattice.place[c])) for c in minimal_classes(model)]
    return (
        f"Where each pair is independent and nothing else holds (XOR), F returns [{select(model)}] "
        f"by default. Of the {len(_all_orders(3)):,} valid orders on three variables, those built "
        f"for the minimal classes return {', '.join(f'[{pick}]' for pick in picks)}."
    )
