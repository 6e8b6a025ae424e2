"""The atlas, the notions over it, and audits."""

import json
from itertools import permutations
from pathlib import Path
from statistics import median

import networkx as nx
import pytest

import dagproof as dp
from dagproof.graphs.lattice import semigraphoid_types, semigraphoids
from dagproof.graphs.notions import Notions, notions
from dagproof.graphs.selector import select

LEARNERS = Path(__file__).parents[1] / "examples/learners.py"


def test_published_counts(run):  # Boege, Bolt and Studený, arXiv 2402.14053
    assert (len(semigraphoids(3)), len(semigraphoids(4))) == (22, 26_424)
    assert len(semigraphoid_types(4)) == 1512
    assert run("atlas", "-n", 3, "--json").json["structures"] == 22
    counts = run("atlas", "-n", 4, "--json").json
    assert "literature" in counts.pop("caveat") and "literature" in repr(dp.atlas(3))
    assert counts == {
        "n": 4,
        "structures": 18_478,
        "types": 1098,
        "with_faithful_dag": 185,
        "secured": 543,
        "optional": 181_842,
        "sacrificed": 977_678,
    }
    assert run("atlas", "-n", 5).refused("up to 4")


def test_each_witness_has_its_structure():
    types = dp.atlas(4).representatives()
    for entry in [*types, *list(dp.structures(4))[::97], *dp.structures(3), *dp.structures(2)]:
        assert entry.witness.independencies() == entry.statements
    cells = [len(entry.witness) for entry in types]
    assert median(cells) <= 128 and max(cells) <= 18_432


def test_verdicts_agree_with_classify():
    for entry in dp.structures(3):
        verdicts = {g: dp.classify(entry.witness, graph=g).verdict for g in dp.dags(3)}
        assert entry.verdicts == {g: verdict for g, verdict in verdicts.items() if verdict}


def test_filters(run):
    kept = dp.atlas(3).where(holds="A _||_ B", fails=["A _||_ B, C"], faithful=False)
    expected = [
        e
        for e in dp.structures(3)
        if "A _||_ B" in e and "A _||_ B, C" not in e and "secured" not in e.verdicts.values()
    ]
    assert list(kept) == expected != []
    lines = run("atlas", "-n", 3, "--graph", "A -> B; C", "--list", "structures", "--json").out
    assert sorted(len(json.loads(line)["statements"]) for line in lines.splitlines()) == [4, 6]
    assert run("atlas", "--holds", "X _||_ Y").refused("unknown variable X")


def test_forall_ranges_over_structures():
    @dp.forall(dp.structures, up_to=3)
    def one_minimal_class(structure):
        assert len(structure.minimal_classes) == 1

    with pytest.raises(AssertionError) as failure:
        one_minimal_class()
    assert "dp.Structure.of(3, [" in "".join([str(failure.value), *failure.value.__notes__])


def test_the_implications_between_the_notions_are_exactly_these():
    arrows = nx.DiGraph()
    nx.add_path(
        arrows,
        [
            "faithful",
            "u_minimal",
            "faithful",
            "restricted_faithful",
            "u_frugal",
            "frugal",
            "minimal",
            "sgs_minimal",
        ],
    )
    nx.add_path(arrows, ["restricted_faithful", "adjacency_faithful", "frugal"])
    arrows.add_edge("restricted_faithful", "orientation_faithful")
    seen = set()
    for entry in dp.atlas(4).representatives():
        minimal = entry.minimal_classes
        for g, verdict in entry.verdicts.items():
            values = notions(g, entry.statements, minimal)._asdict() | {
                "faithful": g.independencies() == entry.statements,
                "u_minimal": verdict == "secured",
                "minimal": verdict != "sacrificed",
            }
            seen.add(frozenset(name for name, true in values.items() if true))
    assert set(arrows) == {*Notions._fields, "faithful", "u_minimal", "minimal"}
    for premise, conclusion in permutations(arrows, 2):
        counterexample = any(premise in true and conclusion not in true for true in seen)
        assert counterexample != nx.has_path(arrows, premise, conclusion), (premise, conclusion)


def test_our_learner_passes(run):
    result = run("audit", "--json")
    assert (result.status, result.json["structures"]) == (0, 1 + 2 + 22 + 18_478)
    assert result.json["stable"] and not result.json["faults"]


def test_each_kind_of_fault_is_reported_with_its_smallest_witness():
    def complete(oracle):
        return nx.complete_graph(oracle.nodes)

    def erratic(oracle):
        if len(oracle) == 3:
            raise RuntimeError("no idea")
        return "A -> B; B -- C" if len(oracle) == 2 else select(oracle)

    faults = dp.audit(complete, n=3).faults
    assert faults.keys() == {"missed", "not_minimal"} and faults["missed"].structure.n == 2
    result = dp.audit(erratic, n=3)
    assert result.faults.keys() == {"raised", "invalid"} and not result
    assert result.faults["raised"].answer == "RuntimeError: no idea"
    assert dp.audit(lambda oracle: None, n=2).stable is None  # no answer, so nothing to compare


def test_an_unstable_learner_is_reported():
    def fickle(oracle):
        return dp.minimal_classes(oracle)[-(len(oracle) % 2)]

    result = dp.audit(fickle, n=3)
    assert result.passed and not result.stable


def test_the_example_learners(run):
    pairwise = run("audit", f"{LEARNERS}::sparsest_permutation", "-n", 3, "--json")
    assert (pairwise.status, list(pairwise.json["faults"])) == (1, ["not_markov"])
    assert run("audit", f"{LEARNERS}::sparsest_with_zeros", "-n", 3).status == 0
    assert run("audit", f"{LEARNERS}::absent").refused("no function absent")
