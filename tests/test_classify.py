import json
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import definitions
import pytest
import strategies
from hypothesis import given

import dagproof as dp
from dagproof.algebra.figure_2 import MARKED_POINT, figure_2
from dagproof.algebra.weakest import _lower_bounds
from dagproof.analysis import local
from dagproof.graphs.bits import members
from dagproof.graphs.packing import pack_model
from dagproof.graphs.removals import families, removals
from dagproof.progress import silent

EXAMPLES = Path(__file__).parents[1] / "examples"


@cache
def all_classes(n):
    return {found: pack_model(found.independencies()) for found in dp.classes(n)}


def minimal_by_brute_force(model):
    holding, minimal = pack_model(model), {}
    for found, entailed in all_classes(len(model.nodes)).items():  # fewest edges first
        if not entailed & ~holding and all(entailed & ~more for more in minimal.values()):
            minimal[found] = entailed
    return set(minimal)


@given(strategies.distributions(3, 5))
def test_minimal_classes_agree_with_brute_force(p):
    assert set(dp.classify(p).minimal_classes) == minimal_by_brute_force(p.independencies())


@given(strategies.networks(2, 5, most_states=2))
def test_verdicts_agree_with_the_definitions(network):
    result, holding = dp.classify(network), network.independencies()
    minimal, own = minimal_by_brute_force(holding), network.graph.cpdag()
    assert result.minimal == (own in minimal)
    assert result.u_minimal == (minimal == {own}) == result.faithful
    if not result.minimal:
        assert own.independencies() < result.beaten_by.independencies() <= holding
    searched = local.classify_locally(network, silent)
    assert searched.minimal == result.minimal and searched.faithful in (None, False)
    assert set(searched.extra) <= set(result.extra)
    assert all(a in (None, b) for a, b in zip(searched.notions, result.notions, strict=True))


@given(strategies.dags(2, 6))
def test_families_are_those_of_the_members(g):
    cpdag = g.cpdag()
    expected = {pair for member in cpdag.members() for pair in enumerate(member.parent_lists)}
    assert sorted((v, tuple(sorted(p))) for v, p in families(cpdag)) == sorted(expected)
    for removal in (r for family in expected for r in removals(g.nodes, *family)):
        member = removal.member(cpdag)
        assert member in cpdag
        assert member.parents(removal.child) == {removal.parent, *removal.others}


@given(strategies.networks(2, 4, positive=True))
def test_perturb_gives_a_faithful_network_and_its_radius(network):
    moved = dp.perturb(network, within="1/1000")
    before, after = definitions.joint(network), definitions.joint(moved.network)
    assert moved.distance == sum(abs(before[c] - after[c]) for c in before) / 2 < Fraction(1, 1000)
    l1 = {
        s: sum(map(abs, definitions.minors(network.nodes, after, s).values()))
        for s in definitions.elementary_statements(network.nodes)
        if not network.graph.entails(s)
    }
    assert moved.network.graph == network.graph
    assert moved.radius == min(l1.values(), default=8) / Fraction(8) > 0


@given(strategies.networks(2, 4))
def test_fixed_point_bounds_lie_just_below_l1(network):
    table = network.distribution().table
    for (i, j, k), bound in _lower_bounds(table).items():
        assert 0 <= table.l1([i], [j], members(k)) - Fraction(bound, 2**60) < Fraction(1, 10**7)


def test_figure_2(run):
    left = run("classify", EXAMPLES / "figure_2.json", "--json").json
    assert (left["verdict"], left["entailed"], left["holding"]) == ("sacrificed", 0, 1)
    right = run("classify", EXAMPLES / "figure_2.json", "--graph", "X -> Y <- Z", "--json").json
    assert right["verdict"] == "secured"
    p1, p2, p3 = MARKED_POINT
    assert dp.read_network(EXAMPLES / "figure_2.json") == figure_2(p1, p2, p3)
    assert dp.classify(figure_2(p1 + Fraction(1, 10**30), p2, p3)).faithful is True


def test_no_graph_or_one_that_is_not_markov(run):
    alone = run("classify", EXAMPLES / "xor.json", "--json")
    assert (alone.status, alone.json["verdict"], len(alone.json["minimal_classes"])) == (0, None, 3)
    wrong = run("classify", EXAMPLES / "xor.json", "--graph", "X -> Y; Z", "--json").json
    assert (wrong["markov"], wrong["verdict"]) == (False, None)
    assert not dp.read_distribution(EXAMPLES / "xor.json").holds(dp.Statement(**wrong["violated"]))
    assert run("classify", EXAMPLES / "xor.json", "--graph", "X -> Y").refused("Z")
    assert run("classify", "X -> Y").refused("only a graph")
    assert run("perturb", EXAMPLES / "diamond.json", "--within", 0).refused("above 0")


def long_chain(n=30):
    nodes = [f"N{v}" for v in range(n)]
    cpts = {b: ([a], [["0.2", "0.8"], ["0.9", "0.1"]]) for a, b in pairwise(nodes)}
    return dp.Network(dict.fromkeys(nodes, 2), cpts | {"N0": ([], [["0.3", "0.7"]])})


def beside(network, other):
    return dp.Network(network.states | other.states, network.cpts | other.cpts)


def test_a_large_network_is_never_called_faithful(run, tmp_path):
    (path := tmp_path / "chain.json").write_text(json.dumps(long_chain().to_json()))
    result = run("classify", path, "--json")
    assert (result.status, result.json["verdict"], result.json["faithful"]) == (
        3,
        "undecided",
        None,
    )
    assert run("perturb", path, "--within", "0.1").refused("16 variables")


def test_a_search_that_runs_out_of_work_leaves_minimality_open(monkeypatch):
    monkeypatch.setattr(local, "WORK_PER_STAGE", 100_000)
    assert dp.classify(long_chain()).minimal is None


@pytest.mark.parametrize(("name", "verdict"), [("figure_2", "sacrificed"), ("diamond", "optional")])
def test_cancellations_are_found_in_a_large_network(name, verdict):
    small = dp.read_network(EXAMPLES / f"{name}.json")
    result = dp.classify(beside(long_chain(), small))
    assert (result.verdict, set(result.extra)) == (verdict, set(dp.classify(small).extra))
    assert dp.verify(dp.certify(result))


@pytest.mark.parametrize("name", ["cancer", "survey", "asia", "sachs"])
def test_published_networks_in_full(shared, name):
    expected = json.loads((shared / "reference/counts.json").read_text())["networks"][name]
    result = dp.classify(shared / f"samples/bif/{name}.bif")
    assert (result.entailed, result.holding) == (expected["entailed"], expected["holding"])
    assert result.verdict == ("optional" if name == "asia" else "secured")
    assert len(result.minimal_classes) == expected.get("minimal_classes", 1)
    assert result.rescaled_rows == expected.get("rescaled_rows", 0)


def test_edges_without_effect_in_published_networks(shared, monkeypatch):
    monkeypatch.setattr(local, "WORK_PER_STAGE", 100_000)
    insurance = dp.classify(shared / "samples/bif/insurance.bif")
    assert insurance.verdict == "sacrificed"
    idle = {("RiskAversion", "VehicleYear"), ("RiskAversion", "MakeModel")}
    assert set(insurance.edges_without_effect) == idle
    assert len(dp.classify(shared / "samples/bif/munin.bif.gz").edges_without_effect) == 9
    alarm = dp.read_network(shared / "samples/bif/alarm.bif")
    parents, rows = alarm.cpts["BP"]
    planted = {"BP": (["HISTORY", *parents], rows * 2)}
    result = dp.classify(dp.Network(alarm.states, alarm.cpts | planted))
    assert (result.verdict, result.edges_without_effect) == ("sacrificed", (("HISTORY", "BP"),))


def test_a_cancelling_triangle_planted_in_child(shared):
    """Disease -> Sick -> Age and Disease -> Age, with Age's rows tilted so that they cancel."""
    child = dp.read_network(shared / "samples/bif/child.bif")
    sick = [row[0] for row in child.cpts["Sick"].rows]
    tilts = [(1 - p if is_sick else -p) / 4 for p, is_sick in product(sick, (True, False))]
    rows = [[Fraction(1, 3) + t, Fraction(1, 3) - t, Fraction(1, 3)] for t in tilts]
    result = dp.classify(
        dp.Network(child.states, child.cpts | {"Age": (["Disease", "Sick"], rows)})
    )
    assert dp.Statement("Disease", "Age") in result.extra and result.faithful is False
