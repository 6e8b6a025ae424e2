"""`find` and `implies`. Every example is rechecked from the plain definition of independence."""

import random
import shutil
import subprocess
import sys
from itertools import product
from math import prod
from statistics import median

import numpy as np
import pytest
from definitions import holding, joint, minors
from test_derivations import CYCLE, INTERSECTION, is_valid, random_statement

import dagproof as dp
from dagproof.algebra.sparse import SparseTable
from dagproof.analysis.finding import hunt, solver
from dagproof.analysis.finding.request import Request
from dagproof.analysis.structure import catalogue
from dagproof.graphs.lattice import semigraphoid_types
from dagproof.graphs.packing import unpack_model
from dagproof.notation.latex import latex_document
from dagproof.progress import silent

CHAIN = ("--graph", "X -> Y -> Z", "--holds", "X _||_ Z", "--exactly")
DIAMOND = ("--graph", "W -> X -> Z; W -> Y -> Z", "--holds", "W _||_ Z", "--exactly")


def plain_structure(distribution):
    table = dict(distribution.items())
    assert sum(table.values()) == 1
    assert min(table.values()) > 0
    return holding(distribution.nodes, table)


def sizes(distribution):
    return tuple(map(len, distribution.state_lists))


@pytest.fixture
def z3():
    return pytest.importorskip("z3")


@pytest.fixture
def little_work(monkeypatch):
    monkeypatch.setattr(hunt, "MAX_ROUNDS", 2)


@pytest.mark.parametrize(("n", "stride"), [(2, 1), (3, 1), (4, 47)])
def test_a_semigraphoid_is_found_just_when_the_atlas_has_it(n, stride):
    nodes, cells = tuple("ABCD"[:n]), []
    for packed in list(semigraphoid_types(n))[::stride]:
        model = unpack_model(nodes, packed)
        result = dp.find(variables=nodes, holds=model, exactly=True)
        if packed in catalogue(n):
            assert plain_structure(result.distribution) == set(model)
            cells.append(len(result.distribution))
        else:
            assert (result.outcome, result.rests_on) == ("impossible", "atlas")
            assert result.derivation[-1].statement not in model
            assert is_valid(result.derivation, list(model))
    assert median(cells) <= 16


def test_implies_agrees_with_the_atlas():
    rng, answers = random.Random(3), set()
    for _ in range(25):
        *premises, conclusion = (random_statement("ABCD", rng) for _ in range(4))
        result = dp.implies(premises, conclusion)
        assert (
            result.implied
            == bool(result)
            == (not dp.atlas(4).where(holds=premises, fails=conclusion))
        )
        answers.add(result.implied)
        if result.implied:
            assert is_valid(result.derivation, premises)
        else:
            nodes, table = result.distribution.nodes, dict(result.distribution.items())
            assert not any(any(minors(nodes, table, s).values()) for s in premises)
            assert any(minors(nodes, table, conclusion).values())
    assert answers == {True, False}


def test_intersection_needs_positivity(run):
    answer = run("implies", *INTERSECTION, "A _||_ B, C", "--json")
    assert (answer.status, answer.json["implied"]) == (0, False)
    assert len(answer.json["distribution"]["probabilities"]) == 2
    answer = run("implies", *INTERSECTION, "A _||_ B, C", "--positive", "--json").json
    assert (answer["implied"], answer["distribution"]) == (True, None)
    assert answer["derivation"][-1]["rule"] == "intersection"


def test_an_unsound_inference_is_refuted():
    assert dp.implies(["a _||_ b | c", "b _||_ d"], "a _||_ b").implied is False


def test_a_chain_cancels_only_with_three_states_in_the_middle(run, z3):
    binary = run("find", *CHAIN, "--states", 2, "--json")
    assert (binary.status, binary.json["outcome"]) == (0, "impossible")
    assert binary.json["rests_on"] == "solver"
    assert "X=2, Y=2, Z=2" in binary.json["reason"]
    network = dp.read_network(run("find", *CHAIN, "--states", "Y=3", "--to", "json").out)
    assert sizes(network) == (2, 3, 2)
    assert set(map(str, holding(network.nodes, joint(network)))) == {"X _||_ Z", "X _||_ Z | Y"}


def test_a_positive_diamond_cancels_with_small_fractions(run):
    network = dp.read_network(
        run("find", *DIAMOND, "--states", 2, "--positive", "--to", "json").out
    )
    entries = [p for cpt in network.cpt_list for row in cpt.rows for p in row]
    assert all(p > 0 and p.denominator <= 20 for p in entries)
    expected = {*network.graph.independencies(), dp.Statement.parse("W _||_ Z")}
    assert holding(network.nodes, joint(network)) == expected


@pytest.mark.parametrize("states", [None, 2, 5, {"B": 3}])
@pytest.mark.parametrize("positive", [False, True])
def test_states_and_positivity_are_as_asked(states, positive):
    asked = {"holds": "A _||_ B", "fails": "A _||_ B | C", "variables": "D"}
    found = dp.find(**asked, states=states, positive=positive).distribution
    expected = (2, 3, 2, 2) if isinstance(states, dict) else (states or 2,) * 4
    assert sizes(found) == expected
    assert not positive or len(found) == prod(expected)
    structure = set(map(str, plain_structure(found)))
    assert "A _||_ B" in structure
    assert "A _||_ B | C" not in structure


def test_the_tables_along_the_graph_give_the_distribution():
    result = dp.find("A -> B -> D; A -> C -> D -> E", holds="A _||_ D", exactly=True, states=2)
    assert {c: p for c, p in joint(result.network).items() if p} == dict(
        result.distribution.items()
    )
    assert plain_structure(result.distribution) == set(result.request.needed)


def solved(z3, model, positive=False, graph=None):
    """The solver alone, on binary variables."""
    binary = (2,) * len(model.nodes)
    request = Request(model.nodes, graph, tuple(model), (), True, binary, positive)
    return solver.solve(z3, request, binary, [], silent)


@pytest.mark.parametrize("positive", [False, True])
def test_the_solver_refutes_just_what_no_small_binary_table_has(z3, positive):
    nodes, cells = tuple("ABC"), np.indices((2, 2, 2)).reshape(3, -1)
    weights = np.array(list(product((1, 2, 3, 4) if positive else (0, 1, 2, 3), repeat=8)))[1:]
    tables, codes = weights.reshape(-1, 2, 2, 2), np.zeros(len(weights), int)
    for axis in (1, 2, 3):
        given = np.moveaxis(tables, axis, 3)
        for part in (given, given.sum(axis=3, keepdims=True)):
            holds = (part[:, 0, 0] * part[:, 1, 1] == part[:, 0, 1] * part[:, 1, 0]).all(axis=1)
            codes = 2 * codes + holds
    examples = (
        SparseTable.of(cells, weights[t].tolist()) for t in np.unique(codes, return_index=True)[1]
    )
    seen = {dp.Distribution.numbered(table).independencies() for table in examples}
    refuted = 0
    for packed in semigraphoid_types(3):
        model = unpack_model(nodes, packed)
        verdict = solved(z3, model, positive)
        assert isinstance(verdict, solver.Refutation) == (model not in seen)
        refuted += model not in seen
    assert refuted


def test_the_solver_never_refutes_a_binary_distribution(z3, monkeypatch):
    monkeypatch.setattr(solver, "MAX_SOLVER_CALLS", 12)
    rng = random.Random(4)
    for _ in range(6):
        points = np.array([[rng.randrange(2) for _ in range(6)] for _ in range(4)])
        model = dp.Distribution.numbered(SparseTable.of(points, [1] * 6)).independencies()
        assert not isinstance(solved(z3, model), solver.Refutation)


def test_the_solver_refutes_by_a_part_and_states_only_that(z3):
    graph = "V -> X -> Y -> Z -> W; V -> W"
    result = dp.find(graph, holds="X _||_ Z", fails=["X _||_ Y", "Y _||_ Z"], states={"V": 4})
    assert result.rests_on == "solver"
    assert "states: X=2, Y=2, Z=2." in result.reason


def test_an_irrational_model_is_no_answer(z3, monkeypatch):
    monkeypatch.setattr(z3, "is_rational_value", lambda value: False)
    assert solved(z3, dp.IndependenceModel.of("ABC", ["A _||_ B"])) is None


def test_a_faulty_search_gives_no_wrong_example(monkeypatch, little_work):
    """Walks that take every equation for solved propose wrong tables, which must be dropped."""
    monkeypatch.setattr(
        "dagproof.analysis.finding.walk.nonzero", lambda t: np.zeros(t.shape[1:], bool)
    )
    verdicts, check = [], Request.is_met_by
    monkeypatch.setattr(Request, "is_met_by", lambda *a: verdicts.append(check(*a)) or verdicts[-1])
    result = dp.find("X -> Y -> Z", holds="X _||_ Z", exactly=True)
    assert False in verdicts
    assert set(map(str, plain_structure(result.distribution))) == {"X _||_ Z", "X _||_ Z | Y"}


def test_the_final_check_has_no_tolerance():
    request = dp.find(holds="A _||_ B", positive=True, states=2).request
    cells, big = np.indices((2, 2)).reshape(2, -1), 10**30

    def meets(*weights):
        return request.is_met_by(dp.Distribution.numbered(SparseTable.of(cells, weights)))

    assert meets(big, big, big, big)
    assert not meets(big, big, big, big + 1)
    assert not meets(1, 1, 0, 0)
    assert not meets(2, 2, -1, -1)


def test_without_z3_the_outcome_is_undecided(run, monkeypatch, little_work):
    monkeypatch.setitem(sys.modules, "z3", None)
    answer = run("find", *CHAIN, "--states", 2, "--json")
    assert (answer.status, answer.json["outcome"], answer.err) == (3, "undecided", "")
    assert "`solve` extra" in answer.json["reason"]
    assert run("find", *CHAIN, "--states", "Y=3").out.startswith("Found.")


def test_an_exhausted_solver_proves_nothing(run, z3, monkeypatch, little_work, tmp_path):
    monkeypatch.setattr(solver, "MAX_SOLVER_WORK", 1)
    answer = run("find", *CHAIN, "--states", 2, "--to", "json", "-o", tmp_path / "net.json")
    assert (answer.status, answer.out, list(tmp_path.iterdir())) == (3, "", [])


def test_an_undecided_implication_is_neither_true_nor_false(run, monkeypatch):
    monkeypatch.setattr(hunt, "MAX_ROUNDS", 0)
    answer = run("implies", "A _||_ B", "A _||_ B | C", "A _||_ C", "--positive", "--json")
    assert (answer.status, answer.json["implied"]) == (3, None)
    with pytest.raises(dp.DagproofError, match="undecided"):
        bool(dp.implies(["A _||_ B", "A _||_ B | C"], "A _||_ C", positive=True))


def test_the_answer_is_the_same_in_another_process(run):
    arguments = ["find", *DIAMOND, "--states", "2", "--positive", "--json"]
    dp.find("A -> B -> C", holds="A _||_ C", exactly=True)
    other = subprocess.run([sys.executable, "-m", "dagproof", *arguments], capture_output=True)
    assert other.stdout.decode() == run(*arguments).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["find"], "no variables"),
        (["find", "--holds", "A _||_ B | A"], "disjoint"),
        (["find", "--graph", "A -> B", "--fails", "A _||_ Q"], "unknown variable Q"),
        (["find", "--graph", "A -> B -> A"], "cycle"),
        (["find", "--graph", "missing.dot"], "missing.dot"),
        (["find", "--variables", ",".join("ABCDEFGHIJKLM")], "limited to 12"),
        (["find", "--holds", "A _||_ B", "--states", "1"], "at least 2"),
        (["find", "--holds", "A _||_ B", "--states", "C=3"], "unknown variable C"),
        (["find", "--holds", "A _||_ B", "--states", "1000"], "100,000 cells"),
        (["find", "--holds", "A _||_ B", "--json", "--to", "latex"], "one of"),
        (["implies"], "CONCLUSION"),
        (["implies", "A _||_ B", "A and B"], "_||_"),
    ],
)
def test_bad_input_is_refused(run, arguments, words):
    assert run(*arguments).refused(words)


def test_a_contradiction_is_impossible(run):
    answer = run("find", "--graph", "A -> B -> C", "--fails", "C _||_ A | B", "--json").json
    assert answer["outcome"] == "impossible"
    assert [step["rule"] for step in answer["derivation"]] == ["d-separation in the graph"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_odd_names_stay_text_in_latex(z3, tmp_path):
    x, y, z = '"50% & #1"', '"a_b^{$"', '"Größe ~<b>"'
    chain = {"graph": f"{x} -> {y} -> {z}", "holds": f"{x} _||_ {z}", "exactly": True}
    intersection = [f"{x} _||_ {y} | {z}", f"{x} _||_ {z} | {y}"], f"{x} _||_ {y}"
    results = [
        dp.find(**chain),
        dp.find(**chain, states=2),
        dp.implies(*intersection),
        dp.implies(*intersection, positive=True),
        dp.implies(CYCLE, "C _||_ D"),
    ]
    (tmp_path / "t.tex").write_text(latex_document("\n".join(r.latex() for r in results)), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert all(r"50\%" in result.latex() for result in results[:4])
    assert not any("<b>" in result._repr_markdown_() for result in results)
