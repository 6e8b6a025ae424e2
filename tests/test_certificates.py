import ast
import copy
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import definitions
import pytest
import strategies
from hypothesis import assume, given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.algebra.figure_2 import MARKED_POINT, figure_2
from dagproof.analysis import verifier
from dagproof.analysis.certificates import certify_sweep

EXAMPLES = Path(__file__).parents[1] / "examples"


def network_in(data):
    return dp.Network(
        data["states"], {v: (c["parents"], c["rows"]) for v, c in data["cpts"].items()}
    )


def is_true(certificate):
    """Whether what a certificate claims is so, worked out without its hints."""
    claim = certificate["claim"]
    if "graph" in certificate:
        graph = dp.Dag(certificate["graph"]["directed"], certificate["graph"]["nodes"])
        return graph.entails(dp.Statement(**certificate["statement"])) == (claim == "entailed")
    network = network_in(certificate["network"])
    holding = definitions.holding(network.nodes, definitions.joint(network))
    extra = holding - set(network.graph.independencies())
    if claim == "faithful":
        return not extra
    named = dp.Statement(**certificate["statement"]) in extra
    return named and (claim == "unfaithful" or not dp.classify(network).minimal)


@st.composite
def certificates(draw):
    if draw(st.booleans()):
        return dp.certify(dp.classify(draw(strategies.networks(2, 4, most_states=2))))
    graph = draw(strategies.dags(2, 7))
    return dp.certify(dp.entails(graph, draw(strategies.statements(graph.nodes))))


@given(certificates())
def test_certificates_verify_and_are_true(certificate):
    assert dp.verify(certificate) and is_true(certificate)


def corruptions(certificate):
    """Every change of the claim, the statement, one edge or one row."""
    for claim in (
        ("entailed", "not-entailed")
        if "graph" in certificate
        else ("faithful", "unfaithful", "non-minimal")
    ):
        yield certificate | {"claim": claim}
    nodes = (
        certificate["graph"]["nodes"]
        if "graph" in certificate
        else certificate["network"]["states"]
    )
    for statement in definitions.elementary_statements(list(nodes)[:4]):
        yield certificate | {"statement": statement.to_json()}
    if graph := certificate.get("graph"):
        for edge in ([a, b] for a in nodes for b in nodes):
            edges = [e for e in graph["directed"] if e != edge] + [edge] * (
                edge not in graph["directed"]
            )
            yield certificate | {"graph": graph | {"directed": edges}}
        return
    for node, cpt in certificate["network"]["cpts"].items():
        for k in range(len(cpt["rows"])):
            for row in (cpt["rows"][0], ["1/7", "6/7"], ["1", "0"], ["1", "1"], ["-1", "2"]):
                changed = copy.deepcopy(certificate)
                changed["network"]["cpts"][node]["rows"][k] = row
                yield changed


@given(certificates())
def test_a_corrupted_certificate_passes_only_if_still_true(certificate):
    accepted = [bool(dp.verify(changed)) and changed for changed in corruptions(certificate)]
    assert not all(accepted)
    assert all(is_true(changed) for changed in accepted if changed and changed != certificate)


@given(st.data(), strategies.networks(2, 4, positive=True))
def test_a_missing_case_is_rejected(data, network):
    certificate = dp.certify(dp.classify(network))
    assume(certificate["claim"] == "faithful")
    del certificate["proofs"][data.draw(st.integers(0, len(certificate["proofs"]) - 1))]
    assert not dp.verify(certificate)


def test_the_distribution_must_be_that_of_the_network():
    certificate = dp.certify(dp.classify(figure_2(*MARKED_POINT), graph="X -> Y <- Z"))
    certificate["distribution"] = figure_2(Fraction(1, 3), 1, 1).distribution().to_json()
    assert "does not give the distribution" in dp.verify(certificate).text


@pytest.mark.parametrize("states", [2, 3])
def test_a_sweep_needs_every_shape(states):
    certificate = certify_sweep("open-dense", 3, states, None)
    assert "25 DAGs" in dp.verify(certificate).text
    graphs = certificate["graphs"]
    for k in range(len(graphs)):
        assert not dp.verify(
            certificate | {"graphs": [*graphs[:k], graphs[k - 1], *graphs[k + 1 :]]}
        )
    assert not dp.verify(certificate | {"graphs": []})
    assert not dp.verify(certificate | {"n": 4})


@pytest.mark.parametrize("text", ["", "{}", "[]", "null", "[" * 9999, '{"format": 1}', "\udcff"])
def test_a_malformed_file_has_status_1(run, tmp_path, text):
    (path := tmp_path / "bad.json").write_bytes(text.encode(errors="surrogateescape"))
    result = run("verify", path, "--json")
    assert (result.status, result.json["valid"]) == (1, False)


def test_the_verifier_runs_alone(run, tmp_path):
    imported = {
        name.split(".")[0]
        for node in ast.walk(ast.parse(Path(verifier.__file__).read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in (
            [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
        )
    }
    assert imported <= sys.stdlib_module_names
    (tmp_path / "alone.py").write_text(run("verify", "--source").out)
    run("classify", EXAMPLES / "figure_2.json", "--certificate", tmp_path / "good.json")
    run("entails", "A -> C <- B; C -> D", "A _||_ B | D", "--certificate", tmp_path / "path.json")
    run("check", "entailment", "open-dense", "-n", 3, "--certificates", tmp_path)
    good = json.loads((tmp_path / "good.json").read_text())
    (tmp_path / "bad.json").write_text(json.dumps(good | {"claim": "faithful"}))

    def alone(*files):
        command = [sys.executable, "-I", "-S", "alone.py", *files]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    passed = alone("good.json", "path.json", "entailment.json", "open-dense.json")
    assert passed.returncode == 0 and passed.stdout.count(": proved: ") == 4
    assert alone("good.json", "bad.json").returncode == 1


def test_a_name_cannot_pass_for_part_of_the_claim():
    certificate = dp.certify(dp.entails('X; "Y, Z"; "X -> Y"', 'X _||_ "Y, Z"'))
    assert dp.verify(certificate).text == '{"X -> Y"; "Y, Z"; X} entails X _||_ "Y, Z"'


def test_a_network_is_read_by_its_format():
    """A faithful linear model hidden in an unfaithful network proves nothing about it."""
    network = figure_2(*MARKED_POINT)
    certificate = dp.certify(dp.classify(dp.faithful_linear_model(network.graph)))
    certificate["network"] |= network.to_json()
    assert not dp.verify(certificate)
