"""The rest of the paper's claims, and that each can fail."""

import shutil
import subprocess
from fractions import Fraction

import pytest

import dagproof as dp
from dagproof.algebra import figure_2
from dagproof.checks.claims import concentration, figure, identifiability, sacrifice, selector
from dagproof.checks.registry import CLAIMS
from dagproof.graphs import connection
from dagproof.graphs.class_order import ClassOrder
from dagproof.notation.latex import latex_document

TESTED = {"sacrifice", "selector", "hoeffding", "l1-test"}
REFUTED = {"u-minimal-strict", "trapezoid"}
FIXED = {"hoeffding", "l1-test", "figure-2", "trapezoid"}


def status(claim, n=3):
    return dp.check(claim, n=n, jobs=1)[claim].status


@pytest.fixture(scope="module")
def report():
    return dp.check(n=3)


def test_every_claim_comes_out_as_expected(run):
    result = run("check", "--json")
    assert result.status == 0 and [row["id"] for row in result.json["claims"]] == list(CLAIMS)
    for row in result.json["claims"]:
        expected = (
            "tested" if row["id"] in TESTED else "refuted" if row["id"] in REFUTED else "proved"
        )
        assert (row["status"], row["n"]) == (expected, 3 if row["id"] in FIXED else 4)
        assert row["covered"] > 0 and (expected != "refuted" or row["finding"])


def test_claims_without_content_are_not_applicable(run):
    for n, claims in ((1, ["nonidentifiable", "sacrifice"]), (2, ["minimal-strict"])):
        result = run("check", *claims, "-n", n, "--json")
        assert result.status == 0
        assert {row["status"] for row in result.json["claims"]} == {"not-applicable"}


def test_sizes():
    report = dp.check("nonidentifiable", "u-minimal-strict", "figure-2", n=8)
    assert [(r.n, r.covered, r.ok) for r in report.claims][:2] == [(8, 1, True), (8, 1792, True)]
    assert report["figure-2"].n == 3


def test_the_counterexample_to_the_trapezoid_is_one(report):
    data = report["trapezoid"].finding.data
    cpts = {v: (cpt["parents"], cpt["rows"]) for v, cpt in data["network"]["cpts"].items()}
    network = dp.Network(data["network"]["states"], cpts)
    assert network.holds(dp.Statement(**data["statement"])) and not network.holds("X _||_ Z")


def test_planted_nonidentifiable(monkeypatch):
    nothing_holds = lambda p: dp.IndependenceModel.of(p.nodes, [])  # noqa: E731
    monkeypatch.setattr(dp.Distribution, "independencies", nothing_holds)
    assert status("nonidentifiable") == "undecided"


def test_planted_minimal_strict(monkeypatch):
    monkeypatch.setattr(identifiability, "minimal_classes", lambda m: dp.minimal_classes(m)[:1])
    assert status("minimal-strict") == "undecided"


def test_planted_u_minimal_strict(monkeypatch, report):
    monkeypatch.setattr(connection, "opens", lambda graph, collider: graph.nowhere)
    assert status("u-minimal-strict") == "undecided"


def test_planted_sacrifice(monkeypatch):
    monkeypatch.setattr(sacrifice, "_moved", sacrifice._moved.__wrapped__)
    monkeypatch.setattr(sacrifice, "nearby_faithful", lambda net, _: (net, net.independencies()))
    assert status("sacrifice") == "undecided"


def test_planted_selector(monkeypatch):
    monkeypatch.setattr(ClassOrder, "first", lambda order, accepted: order.classes[-1])
    assert status("selector") == status("partition") == "refuted"


def test_planted_unstable_selector(monkeypatch):
    """One that returns a minimal class, but whose order depends on the set."""
    first = ClassOrder.first

    def fickle(order, accepted):
        n, size = len(order.nodes), sum(map(int.bit_count, accepted.whole.values()))
        return first(
            selector._order(n, size % 2) if order is selector._order(n, 0) else order, accepted
        )

    monkeypatch.setattr(ClassOrder, "first", fickle)
    assert "another class for a subset" in dp.check("selector", n=3)["selector"].finding.text


def test_planted_partition(monkeypatch):
    monkeypatch.setattr(selector, "minimal_classes", lambda model: dp.minimal_classes(model)[:1])
    assert status("partition") == "refuted"


def test_planted_hoeffding(monkeypatch):
    monkeypatch.setattr(
        concentration, "log_tail_bound", lambda k, n, e, ln2: k * ln2 - 3 * n * e**2
    )
    assert status("hoeffding") == "refuted"


def test_planted_l1_test(monkeypatch):
    monkeypatch.setattr(concentration.bounds, "rows_needed", lambda l1: (2 / l1) ** 4)
    assert "false acceptances" in dp.check("l1-test")["l1-test"].finding.text
    monkeypatch.undo()
    distance = dp.Distribution.distance
    monkeypatch.setattr(dp.Distribution, "distance", lambda p, q: distance(p, q) / 4)
    assert "the constant 8" in dp.check("l1-test")["l1-test"].finding.text


def test_planted_figure(monkeypatch):
    entries = figure_2.figure_2_entries
    changed = {"Y": (["X"], [Fraction(29, 97), Fraction(1, 89)])}
    for module in (figure_2, figure):
        monkeypatch.setattr(module, "figure_2_entries", lambda *p: entries(*p) | changed)
    assert (status("figure-2"), status("trapezoid")) == ("refuted", "tested")


@pytest.mark.parametrize("claim", CLAIMS)
def test_each_claim_is_explained(run, claim):
    [explained] = run("check", "--explain", claim, "--json").json["claims"]
    assert all(explained[key] for key in ("statement", "source", "method", "instance", "remains"))


def test_the_markdown_report(report):
    rows = [line for line in report.markdown().splitlines() if line.startswith("|")]
    assert len(rows) == len(CLAIMS) + 2 and {row.count("|") for row in rows} == {6}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_report_compiles(report, tmp_path):
    assert "U+" not in report.latex()
    (tmp_path / "report.tex").write_text(latex_document(report.latex()), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "report.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
