"""d-separation, one question at a time and all at once."""

import json
from itertools import pairwise

import definitions
import networkx as nx
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.graphs.batch import batch_lanes, to_dags, unpack
from dagproof.graphs.bits import pairs, subsets
from dagproof.graphs.connection import connections
from dagproof.graphs.orderly import shape_batches


@pytest.mark.parametrize("n", range(1, 6))
def test_every_shape_agrees_with_networkx(n):
    for g in dp.shapes(n):
        model, peer = g.independencies(), g.to_networkx()
        for s in definitions.elementary_statements(g.nodes):
            expected = nx.is_d_separator(peer, set(s.left), set(s.right), set(s.given))
            assert (s in model) == g.entails(s) == expected, (g, s)


def test_a_batch_agrees_with_its_graphs():
    [(batch, _)] = shape_batches(5)
    linked = connections(batch_lanes(batch))
    models = [g.independencies() for g in to_dags(batch)]
    for i, j in pairs(5):
        connected = unpack(linked[i][j], len(models))
        for k in subsets(31 - (1 << i) - (1 << j)):
            assert connected[k].tolist() == [not model.holds(i, j, k) for model in models]


@given(st.data(), strategies.dags(2, 9))
def test_set_valued_statements_and_their_open_paths(data, g):
    s = data.draw(strategies.statements(g.nodes))
    separated = nx.is_d_separator(g.to_networkx(), set(s.left), set(s.right), set(s.given))
    path = g.open_path(s)
    assert (path is None) == (s in g.independencies()) == separated
    if path:
        assert path[0] in s.left and path[-1] in s.right
        assert definitions.is_open(g, path, s.given)


def test_reference_cases(shared):
    cases = json.loads((shared / "reference/graph_cases.json").read_text())
    assert cases["d_separation"] and cases["cpdag"]
    for case in cases["d_separation"]:
        g, s = dp.Dag(case["edges"], case["nodes"]), dp.Statement(case["x"], case["y"], case["z"])
        assert g.entails(s) == case["separated"], case
        assert len(g.nodes) > 16 or (s in g.independencies()) == case["separated"], case
    for case in cases["cpdag"]:
        found = dp.Dag(case["edges"], case["nodes"]).cpdag()
        assert found == dp.Cpdag(case["directed"], case["undirected"], case["nodes"]), case
        assert found.size == case["class_size"]


def test_a_long_chain_meets_no_recursion_limit():
    chain = dp.Dag(pairwise(map(str, range(5000))))
    assert len(chain.open_path("0 _||_ 4999")) == 5000
    assert chain.entails("0 _||_ 4999 | 77")


def test_unsound_inference_is_not_made():
    closed = dp.IndependenceModel.of("abcd", ["a _||_ b | c", "b _||_ d"]).closure()
    assert len(closed) == 2


def test_closure_applies_contraction():
    closed = dp.IndependenceModel.of("abc", ["a _||_ b", "a _||_ c | b"]).closure()
    assert closed == dp.IndependenceModel.of("abc", ["a _||_ b, c"])


@given(st.lists(strategies.names, min_size=2, max_size=4, unique=True), st.data())
def test_whatever_is_printed_parses_back(nodes, data):
    g, s = data.draw(strategies.dags(nodes=nodes)), data.draw(strategies.statements(nodes))
    assert dp.Dag.parse(str(g)) == g == dp.Dag.from_networkx(g.to_networkx())
    assert dp.Cpdag.parse(str(g.cpdag())) == g.cpdag()
    assert dp.Statement.parse(str(s)) == s


@pytest.mark.parametrize(
    "text", ["A _||_ B|C", "A_||_B | C", "B ⊥ A | C", "A ⫫ B | C", ' "A" _||_ B | C\n']
)
def test_spellings_of_one_statement(text):
    assert dp.Statement.parse(text) == dp.Statement("A", "B", "C")


@pytest.mark.parametrize(
    "text",
    ["", "A", "A _||_", "_||_ B", "A _||_ B,", "A B _||_ C", "A | B _||_ C", "A _||_ B | C | D"],
)
def test_malformed_statements(text):
    with pytest.raises(dp.InputError):
        dp.Statement.parse(text)


@pytest.mark.parametrize("text", ["", "A ->", "-> A", "A B", "A <-> B", "A -> -> B", '"A', '""'])
def test_malformed_graphs(text):
    with pytest.raises(dp.InputError):
        dp.Dag.parse(text)
