"""The selector against its definition: a scan of all classes, on all statements."""

import random
from functools import cache
from itertools import product

import pytest
import strategies
from hypothesis import given

import dagproof as dp
from dagproof.graphs import growth
from dagproof.graphs.accepted import Accepted
from dagproof.graphs.class_order import ClassOrder, default_rank
from dagproof.graphs.selector import minimal_to, select, sparsest_classes


@cache
def universe(n):
    """Every statement, and each class with the set of all those that it entails, as bits."""
    nodes = "ABCDE"[:n]
    splits = (
        [[v for v, role in zip(nodes, roles, strict=True) if role == k] for k in range(3)]
        for roles in product(range(4), repeat=n)
    )
    statements = [dp.Statement(*split) for split in splits if split[0] and split[0] < split[1]]
    elementary = [
        {dp.Statement(a, b, s.given) for a in s.left for b in s.right} for s in statements
    ]
    place = {s: k for k, s in enumerate(statements)}
    needs = [sum(1 << place[s] for s in parts) for parts in elementary]
    entailed = {}
    for cpdag in dp.classes(n):
        own = sum(1 << place[s] for s in cpdag.independencies())
        entailed[cpdag] = sum(1 << k for k, need in enumerate(needs) if need & own == need)
    return nodes, place, entailed


def random_sets(n, count):
    """Unions of a few classes' statements, with some flipped; and sets with no structure."""
    nodes, place, entailed = universe(n)
    rng, models = random.Random(n), list(entailed.values())
    for _ in range(count):
        held, noise = 0, rng.choice([0.02, 0.1, 0.3, 0.7, 0.9, 0.97])
        for model in rng.choices(models, k=rng.randrange(6) if noise < 0.5 else 0):
            held |= model
        held ^= sum(1 << k for k in place.values() if rng.random() < noise)
        accepted = Accepted.of(nodes, lambda s, held=held: bool(held >> place[s] & 1))
        yield accepted, [c for c, own in entailed.items() if own & held == own], rng


@pytest.mark.parametrize(("n", "count"), [(1, 1), (2, 10), (3, 150), (4, 150), (5, 60)])
def test_default_order_agrees_with_a_scan(n, count):
    nodes, _, entailed = universe(n)
    for trial, (accepted, fitting, rng) in enumerate(random_sets(n, count)):
        sizes = [rng.randint(2, 4) for _ in nodes]
        states = dict(zip(nodes, sizes, strict=True))
        fewest = min(len(c.edges) for c in fitting)
        tied = [c for c in fitting if len(c.edges) == fewest]
        tied.sort(key=lambda c: default_rank(c, sizes))
        assert sparsest_classes(accepted, states=states) == tied
        assert select(accepted, states=states) == tied[0]
        if trial < 25 and len(fitting) < 600:
            models = [entailed[c] for c in fitting]
            assert set(minimal_to(accepted)) == {
                c
                for c, own in zip(fitting, models, strict=True)
                if not any(own & other == own != other for other in models)
            }


@pytest.mark.parametrize("n", [3, 4])
def test_listed_orders_agree_with_a_scan(n):
    entailed, rng = universe(n)[2], random.Random(0)
    order = ClassOrder(sorted(entailed, key=lambda c: (-entailed[c].bit_count(), rng.random())))
    for trial, (accepted, fitting, _) in enumerate(random_sets(n, 40)):
        assert select(accepted, order=order) == next(c for c in order.classes if c in set(fitting))
        if trial < 5:
            assert [c for c in entailed if accepted.covers(c.independencies())] == fitting
            for minimal in minimal_to(accepted)[-2:]:
                assert select(accepted, order=order.favouring(minimal)) == minimal


def test_the_default_order_is_valid_and_has_no_ties():
    ranks = {c: default_rank(c, [2, 3, 2, 4]) for c in dp.classes(4)}
    assert len({str(rank) for rank in ranks.values()}) == 185
    assert len(ClassOrder(sorted(ranks, key=ranks.get)).classes) == 185


def test_fewer_parameters_come_before_names():
    xor = dp.IndependenceModel.of("XYZ", ["X _||_ Y", "X _||_ Z", "Y _||_ Z"])
    assert str(select(xor)) == "Y -> X; Z -> X"
    assert str(select(xor, states={"X": 3, "Y": 3})) == "X -> Z; Y -> Z"


def test_a_set_valued_rejection_counts():
    accepted = Accepted.of("ABC", lambda s: s != dp.Statement("A", ["B", "C"]))
    assert [str(c) for c in sparsest_classes(accepted)] == ["A -- B; C", "A -- C; B"]


@given(strategies.dags(most=7))
def test_a_faithful_oracle_gives_its_class(dag):
    assert sparsest_classes(dag.independencies()) == [dag.cpdag()]


def test_invalid_orders_are_refused():
    classes = list(dp.classes(3))
    for listed, message in [
        (classes[::-1], "comes later"),
        (classes[:-1], "every class"),
        ([], "every class"),
        (classes + classes[:1], "twice"),
        ([*classes, dp.Cpdag.parse("A; B; D")], "same variables"),
    ]:
        with pytest.raises(dp.InputError, match=message):
            ClassOrder(listed)


def test_limits(monkeypatch):
    with pytest.raises(dp.LimitError, match="up to 5"):
        ClassOrder(dp.classes(6))
    with pytest.raises(dp.LimitError, match="not 11"):
        Accepted.of("ABCDEFGHIJK", bool)
    monkeypatch.setattr(growth, "MAX_SEARCH_BYTES", 64)
    with pytest.raises(dp.LimitError, match="fewer variables"):
        select(dp.IndependenceModel.of("ABCD", []))
