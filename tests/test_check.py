"""The claims about all DAGs, and that each can fail."""

from fractions import Fraction

import definitions
import numpy as np
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.algebra import points
from dagproof.checks import proofs
from dagproof.checks.claims import equivalence, inclusion
from dagproof.graphs import connection, model, orderly
from dagproof.graphs.batch import to_dags, unpack
from dagproof.graphs.bits import mask_of, pairs, subsets

CORE = ["entailment", "open-dense", "equivalence", "inclusion", "markov-condition"]


def outcome(claim, **options):
    [result] = dp.check(claim, jobs=1, **options).claims
    return result


@pytest.mark.parametrize(("n", "dags"), [(1, 1), (2, 3), (4, 543)])
def test_the_core_claims_are_proved(run, n, dags):
    result = run("check", *CORE, "-n", n, "--json")
    rows = [(c["id"], c["n"], c["status"], c["covered"]) for c in result.json["claims"]]
    assert (result.status, rows) == (0, [(claim, n, "proved", dags) for claim in CORE])


def test_the_main_job():
    report = dp.check("entailment", "open-dense", n=7)
    assert [(r.status, r.covered, r.examined) for r in report.claims] == [
        ("proved", 1_138_779_265, 243_668)
    ] * 2


@pytest.mark.parametrize(("n", "states"), [(5, 2), (4, 3)])
def test_literal_expansion(n, states):
    assert outcome("entailment", n=n, states=states, expand=True).status == "proved"


@pytest.mark.parametrize("word", [np.uint32, np.uint64])
def test_the_batched_point_is_the_network_it_claims_to_be(word):
    [(batch, _)] = orderly.shape_batches(4)
    violated = unpack(points.violated(batch, 3, word), batch.shape[1])
    for g, dag in enumerate(to_dags(batch)):
        cpts = {}
        for v, parents in enumerate(dag.parent_lists):
            ones = points.numerators(3, v)[list(subsets(mask_of(parents)))].tolist()
            rows = [[1 - (p := Fraction(a, points.DENOMINATOR)), p] for a in ones]
            assert all(0 < p < 1 for _, p in rows)
            cpts[dag.nodes[v]] = ([dag.nodes[p] for p in reversed(parents)], rows)
        table = definitions.joint(dp.Network(dict.fromkeys(dag.nodes, 2), cpts))
        for pair, (i, j) in enumerate(pairs(4)):
            for row, k in enumerate(subsets(15 - (1 << i) - (1 << j))):
                minors = definitions.minors(dag.nodes, table, dp.Statement.at(dag.nodes, i, j, k))
                assert violated[pair, row, g] == bool(
                    minors[("1",), ("1",), ("1",) * k.bit_count()]
                )


@given(strategies.dags(1, 4), st.integers(2, 3))
def test_a_lifted_point_is_positive_and_faithful(g, states):
    table = definitions.joint(dp.faithful_network(g, states=states))
    assert len(table) == states ** len(g.nodes) and all(table.values())
    assert definitions.holding(g.nodes, table) == set(g.independencies())


def test_a_collider_that_never_opens_is_refuted(monkeypatch, run):
    monkeypatch.setattr(connection, "opens", lambda graph, collider: graph.nowhere)
    result = outcome("entailment", n=5)
    assert (result.status, result.n) == ("refuted", 3)
    assert result.finding.data == {
        "graph": "A -> C; B -> C",
        "statement": {"left": ["A"], "right": ["B"], "given": ["C"]},
    }
    shown = run("check", *CORE)
    assert (
        shown.status == 1
        and "A -> C; B -> C" in shown.out
        and " proved     proved" not in shown.out
    )


def test_a_collider_that_is_always_open_is_caught(monkeypatch):
    monkeypatch.setattr(connection, "opens", lambda graph, collider: graph.everywhere)
    assert outcome("entailment").status == "undecided"  # a zero residue refutes nothing
    assert outcome("open-dense").status == "undecided"
    assert outcome("entailment", expand=True).status == "refuted"
    assert outcome("markov-condition").status == "refuted"


def test_a_dropped_shape_is_caught(monkeypatch, run):
    def all_but_one(n, *shard):
        for batch, weights in orderly.shape_batches(n, *shard):
            yield orderly.Shapes(batch[:, n == 4 :], weights[n == 4 :])

    monkeypatch.setattr(proofs, "shape_batches", all_but_one)
    shown = run("check", "entailment", "-n", 5)
    assert shown.status == 3 and "add up to 542, but there are 543" in shown.out


def test_a_bad_split_is_caught(monkeypatch, run):
    check_split = proofs.broken_splits

    def with_last_node_far(graph, node, far):
        return check_split(graph, node, [*far[:-1], graph.free[-1]])

    monkeypatch.setattr(proofs, "broken_splits", with_last_node_far)
    shown = run("check", "entailment")
    assert shown.status == 3 and "A -> B has a d-separated statement that no split" in shown.out


def test_splits_alone_catch_a_wrong_separation(monkeypatch):
    """Even with a point that sides with the faulty rule."""
    monkeypatch.setattr(connection, "opens", lambda graph, collider: graph.nowhere)
    agreeing = [lambda batch: proofs._sort_and_split(batch)[0]]
    failure = proofs.prove_shard(agreeing, proofs.Shard(3)).failure
    assert failure.data == {"graph": "A -> C; B -> C"}


def test_faults_in_the_graph_claims_are_refuted(monkeypatch):
    monkeypatch.setattr(equivalence, "covered_reversals", lambda dag: [])
    monkeypatch.setattr(inclusion, "covered_reversals", lambda dag: [])
    monkeypatch.setattr(model, "close", lambda n, lanes: tuple(lanes))
    report = dp.check("equivalence", "inclusion", "markov-condition", n=5, jobs=1)
    assert [result.status for result in report.claims] == ["refuted"] * 3 and not report
    assert report["equivalence"].finding.data == {"graph": "A -> B", "other": "B -> A"}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["-n", 0], "at least 1"),
        (["-n", 30], "limit"),
        (["-n", "x"], "integer"),
        (["--states", 1], "at least 2"),
        (["entailmnet"], "did you mean entailment"),
        (["inclusion", "-n", 7], "limited to 5"),
        (["entailment", "-n", 9], "--checkpoint"),
        (["entailment", "--expand", "-n", 7], "limited to 6"),
        (["entailment", "--expand", "--states", 1000], "limited"),
        (["--jobs", 0], "at least 1"),
    ],
)
def test_bad_requests_are_refused(run, arguments, reason):
    assert run("check", *arguments).refused(reason)
