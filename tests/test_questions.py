"""`entails`, `independencies` and `equivalence`, against the plain definitions."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, islice, pairwise, permutations, product
from math import factorial

import networkx as nx
import pytest
import strategies
from definitions import is_open
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.graphs import chain, clique_picking
from dagproof.graphs.inclusion import covered_reversals, edge_additions
from dagproof.graphs.witnesses import Split


def numbered(edges):
    return dp.Dag([(f"V{a}", f"V{b}") for a, b in edges])


def path(n):
    return numbered(pairwise(range(n)))


@given(strategies.dags(2, 8), st.booleans(), st.data())
def test_an_answer_agrees_with_networkx_and_has_its_witness(dag, as_class, data):
    s = data.draw(strategies.statements(dag.nodes))
    result = dp.entails(dag.cpdag() if as_class else dag, s)
    parts = map(set, (s.left, s.right, s.given))
    assert bool(result) == result.entailed == nx.is_d_separator(dag.to_networkx(), *parts)
    assert result.graph.entails(s) == result.entailed
    g = result.dag
    assert g in dag.cpdag()
    if result:
        near, far = set(result.split.near), set(result.split.far)
        ancestors = set(s.variables).union(*map(g.ancestors, s.variables))
        assert ancestors == set(result.split.ancestors) == near | far | set(s.given)
        assert near >= set(s.left) and far >= set(s.right) and not near & far
        assert not any(near & (f := g.parents(v) | {v}) and far & f for v in ancestors)
    else:
        walk = result.path
        assert walk[0] in s.left and walk[-1] in s.right and is_open(g, walk, s.given)
        triples = zip(walk, walk[1:], walk[2:], strict=False)
        assert [r[0] for r in result.openers] == [
            v for a, v, b in triples if {a, b} <= g.parents(v)
        ]
        assert all(r[-1] in s.given and set(pairwise(r)) <= set(g.edges) for r in result.openers)
        assert not Split.of(g, s).proves(g, s)


def test_a_false_split_is_rejected():
    g, s = dp.Dag.parse("U -> X -> Y -> Z"), dp.Statement.parse("X _||_ Z | Y")
    split = dp.entails(g, s).split
    assert split.proves(g, s)
    for fault in (
        {"near": ("X",), "far": ("U", "Z")},
        {"near": ("X",), "ancestors": ("X", "Y", "Z")},
        {"near": ("X",)},
        {"near": ("U", "X", "Z"), "far": ()},
    ):
        assert not replace(split, **fault).proves(g, s)


def test_the_command_says_why(run):
    out = run("entails", "a -> c <- b; c -> d -> e", "a _||_ b | e").out
    assert "Not entailed" in out and "a -> c <- b" in out and "c -> d -> e" in out
    answer = run("entails", "X -- Y -- Z", "X _||_ Z | Y", "--json").json
    assert (answer["entailed"], answer["path"]) == (True, None)
    assert answer["split"] == {"near": ["X"], "far": ["Z"], "ancestors": ["X", "Y", "Z"]}
    assert answer["dag"]["directed"] == [["X", "Y"], ["Y", "Z"]]


def test_a_small_question_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "dagproof", "entails", "X; Y", "X _||_ Y"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "analysis.questions" in log
    assert not [name for name in ("numpy", "sympy", "networkx", "rich", "lark") if name in log]


@given(strategies.dags(1, 5))
def test_the_list_of_all_statements(dag):
    expected = set()
    for roles in product(range(4), repeat=len(dag.nodes)):
        parts = [[v for v, r in zip(dag.nodes, roles, strict=True) if r == k] for k in range(3)]
        if parts[0] > parts[1] > [] and dag.entails(s := dp.Statement(*parts)):
            expected.add(s)
    result = dp.independencies(dag, kind="all")
    assert result.count == len(list(result)) == len(expected)
    assert set(result.statements) == expected


def test_local_statements_are_counted_and_distinct():
    for dag in [*dp.dags(2), *dp.dags(4), *dp.shapes(5)]:
        expected = {
            dp.Statement(v, rest, dag.parents(v))
            for v in dag.nodes
            if (rest := set(dag.nodes) - dag.descendants(v) - dag.parents(v) - {v})
        }
        result = dp.independencies(dag, kind="local")
        assert result.count == len(list(result)) == len(expected) and set(result) == expected


@pytest.mark.parametrize("kind", ["elementary", "all", "local"])
@pytest.mark.parametrize("graph", ["a -> b", 'a -- "b c" -- Größe -- d'])
def test_the_streamed_json_is_that_of_the_result(run, graph, kind):
    result = dp.independencies(graph, kind=kind)
    assert run("independencies", graph, "--kind", kind, "--json").json == result.to_json()
    title, *lines = run("independencies", graph, "--kind", kind).out.splitlines()
    assert kind in title and title.startswith(str(result.count))
    assert list(map(dp.Statement.parse, lines)) == list(result)


def test_lists_past_their_limits_point_to_the_local_one(run):
    assert run("independencies", path(23)).refused("22", "--kind local")
    assert run("independencies", path(16), "--kind", "all").refused("15", "--kind local")
    with pytest.raises(dp.InputError, match="global"):
        dp.independencies("A", kind="global")


def replay(result):
    """Carry out a chain's moves, each checked to be legal."""
    g = result.chain.start
    for action, (a, b) in result.chain.moves:
        if action == "reverse":
            assert g.parents(b) == g.parents(a) | {a}
            g = dp.Dag({*g.edges, (b, a)} - {(a, b)}, g.nodes)
        else:
            assert not g.adjacent(a, b)
            g = dp.Dag([*g.edges, (a, b)], g.nodes)
    assert g == result.chain.end


def check_comparison(g, h):
    result, first, second = dp.equivalence(g, h), g.independencies(), h.independencies()
    relations = {(1, 1): "same", (1, 0): "more", (0, 1): "fewer", (0, 0): "incomparable"}
    assert result.relation == relations[second <= first, first <= second]
    assert bool(result) == (first == second)
    assert result.only_first in first - second if first - second else not result.only_first
    assert result.only_second in second - first if second - first else not result.only_second
    if result.relation != "incomparable":
        ends = (h, g) if result.relation == "fewer" else (g, h)
        assert (result.chain.start, result.chain.end) == ends
        replay(result)


def test_comparisons_of_small_graphs():
    for g, h in [
        *product(dp.dags(3), repeat=2),
        *islice(product(dp.shapes(4), dp.dags(4)), 0, None, 11),
    ]:
        check_comparison(g, h)


@given(strategies.dags(3, 8), st.randoms())
def test_a_chain_is_found_after_any_moves(g, rng):
    h = g
    for _ in range(rng.randrange(20)):
        h = rng.choice(list(rng.choice([covered_reversals, edge_additions])(h)) or [h])
    check_comparison(g, h)


@given(st.integers(2, 8), st.randoms())
def test_sizes_of_chordal_classes_match_their_members(n, rng):
    families, edges = [[0]], []
    for v in range(1, n):
        family = rng.choice(families)
        parents = rng.sample(family, rng.randint(1, min(4, len(family))))
        families.append([*parents, v])
        edges += [(p, v) for p in parents]
    result = dp.equivalence(numbered(edges))
    assert result.size == len(set(result.members()))


def test_sizes_of_nested_cliques_match_the_definition():
    g = numbered([*combinations(range(4), 2), (0, 4), (1, 4), (2, 4), (0, 5), (1, 5), (0, 6)])
    edges = g.skeleton()
    members = {
        frozenset(e for e in combinations(p, 2) if {*e} in edges) for p in permutations(g.nodes)
    }
    assert g.cpdag().size == sum(not dp.Dag(edges).v_structures() for edges in members)


def test_ten_thousand_nodes():
    g = path(10_000)
    assert len(dp.entails(g, "V0 _||_ V9999").path) == 10_000
    assert len(dp.entails(g.cpdag(), "V0 _||_ V9999 | V5000").split.near) == 5000
    local = dp.independencies(g, kind="local")
    assert local.count == 9998 and str(next(iter(local))) == "V2 _||_ V0 | V1"
    result = dp.equivalence(g, dp.Dag([(b, a) for a, b in g.edges] + [("V9999", "V0")]))
    assert (result.relation, result.size, len(result.chain.moves)) == ("more", 10_000, 10_000)


def test_large_chordal_classes():
    assert numbered(combinations(range(100), 2)).cpdag().size == factorial(100)
    # In a windmill the source is the hub, or one of the two other corners of a triangle.
    blades = [e for k in range(1, 4000, 2) for e in [(0, k), (0, k + 1), (k, k + 1)]]
    assert numbered(blades).cpdag().size == 2**2000 + 2000 * 4 * 2**1999


def test_work_past_a_limit_is_never_guessed(run, monkeypatch):
    monkeypatch.setattr(clique_picking, "MAX_COUNTING_STEPS", 0)
    monkeypatch.setattr(chain, "MAX_CHAIN_STEPS", 0)
    g, h = "A -> B -> C -> D; A -> C", "B -> A -> C -> D; B -> C"
    answer = run("equivalence", g, h, "--json").json
    assert (answer["relation"], answer["size"], answer["chain"]) == ("same", None, None)
    assert "not counted" in run("equivalence", g).out
    assert run("equivalence", g, f"{h}; A -> D").refused("limit")


def test_the_command_compares(run):
    out = run("equivalence", "X <- Y <- Z", "X -> Y; Z").out
    assert "fewer" in out and "Only the second entails" in out and "reverse X -> Y" in out
    assert run("equivalence", "A -> B", "A -> C").refused("same variables", "B, C")


def test_other_tools_cases(shared):
    for case in json.loads((shared / "reference/graph_cases.json").read_text())["d_separation"]:
        g, s = dp.Dag(case["edges"], case["nodes"]), dp.Statement(case["x"], case["y"], case["z"])
        assert dp.entails(g, s).entailed == case["separated"]
