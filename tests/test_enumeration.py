"""Enumeration, against published counts and against brute force."""

import json
from collections import Counter, defaultdict
from itertools import islice, permutations

import pytest

import dagproof as dp
from dagproof.graphs.batch import to_dags
from dagproof.graphs.orderly import labelled_dag_count, shape_batches

DAGS = [1, 3, 25, 543, 29281, 3781503, 1138779265]  # OEIS A003024
SHAPES = [1, 2, 6, 31, 302, 5984, 243668]  # OEIS A003087
CLASSES = [1, 2, 11, 185, 8782, 1067825, 312510571]  # OEIS A007984
SINGLETON_CLASSES = [1, 1, 4, 59, 2616, 306117, 87716644]  # Steinsky, 2003


@pytest.mark.parametrize("n", range(1, 8))
def test_count(n):
    counts = dp.count(n=n)
    assert (counts.dags, counts.shapes, counts.classes) == (
        DAGS[n - 1],
        SHAPES[n - 1],
        CLASSES[n - 1],
    )
    assert counts.classes_by_size[1] == SINGLETON_CLASSES[n - 1]
    assert labelled_dag_count(n) == DAGS[n - 1]


def test_classes_by_edges():  # OEIS A368569
    expected = [1, 10, 75, 350, 1120, 2130, 2595, 1730, 690, 80, 1]
    assert dp.count(n=5).classes_by_edges == dict(enumerate(expected))


@pytest.mark.parametrize("n", range(1, 6))
def test_dags_and_classes_are_distinct_and_come_fewest_edges_first(n):
    for listed, expected in ((list(dp.dags(n)), DAGS), (list(dp.classes(n)), CLASSES)):
        assert len(listed) == len(set(listed)) == expected[n - 1]
        edges = [len(graph.edges) for graph in listed]
        assert edges == sorted(edges)


def test_each_shape_weighs_as_much_as_its_relabellings():
    [(batch, weights)] = shape_batches(4)
    seen = Counter()
    for g, weight in zip(to_dags(batch), weights, strict=True):
        renamings = (dict(zip(g.nodes, new, strict=True)) for new in permutations(g.nodes))
        orbit = {dp.Dag([(new[a], new[b]) for a, b in g.edges], g.nodes) for new in renamings}
        assert len(orbit) == weight
        seen.update(orbit)
    assert seen == Counter(dp.dags(4))


def test_shards_partition_the_shapes():
    parts = [g for k in range(7) for found in shape_batches(6, k, 7) for g in to_dags(found.batch)]
    assert Counter(parts) == Counter(dp.shapes(6))


def test_cpdags_members_and_sizes_match_the_definition():
    members = defaultdict(set)
    for g in dp.dags(5):
        members[g.independencies()].add(g)
    for equivalent in islice(members.values(), 0, None, 3):
        found = next(iter(equivalent)).cpdag()
        assert set(found.directed) == set.intersection(*(set(g.edges) for g in equivalent))
        assert Counter(found.members()) == Counter(equivalent)
        assert found.size == len(equivalent)


def test_the_inclusion_order_matches_the_definition():
    models = {found: found.independencies() for found in dp.classes(4)}
    below = {g: {h for h in models if models[h] < models[g]} for g in models}
    covers = {(g, h) for g in models for h in below[g].difference(*(below[k] for k in below[g]))}
    assert Counter(dp.inclusion_order(4)) == Counter(covers)
    assert len(covers) == 756


@pytest.mark.parametrize("enumerate_", [dp.dags, dp.shapes, dp.classes])
def test_enumeration_is_lazy_and_checks_its_size_at_once(enumerate_):
    assert len(next(iter(enumerate_(8))).nodes) == 8
    for n in (0, 30, 2.5):
        with pytest.raises(dp.DagproofError):
            enumerate_(n)


def test_the_commands(run):
    assert run("count", "-n", 4, "--json").json.items() >= {"dags": 543, "classes": 185}.items()
    assert "29,281" in run("count", "dags", "-n", 5).out
    assert run("list", "classes", "-n", 2).out == "A; B\nA -- B\n"
    lines = run("list", "dags", "-n", 3, "--json").out.splitlines()
    assert {dp.Dag(g["directed"], g["nodes"]) for g in map(json.loads, lines)} == set(dp.dags(3))
    assert run("count", "-n", 30).refused("limited")
    assert run("list", "dags", "-n", 0).refused("at least 1")


def test_a_batch_with_many_ties_is_split_without_changing_it(monkeypatch):
    def listed():
        return [(batch.tolist(), weights.tolist()) for batch, weights in shape_batches(5)]

    whole = listed()
    monkeypatch.setattr("dagproof.graphs.orderly._TIES_AT_ONCE", 100)
    assert listed() == whole
