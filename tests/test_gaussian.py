"""Linear Gaussian models, against SymPy's matrices."""

import json
from fractions import Fraction
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
import strategies
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import dagproof as dp
from dagproof.algebra.gaussian import points
from dagproof.algebra.polynomial import Polynomial
from dagproof.graphs import connection
from dagproof.graphs.orderly import shape_batches

EXAMPLES = Path(__file__).parents[1] / "examples"
TRIANGLE, DIAMOND = EXAMPLES / "linear_triangle.json", EXAMPLES / "linear_diamond.json"
SMALL = st.sampled_from([-2, -1, 0, 1, 2, Fraction(1, 2)])


@st.composite
def models(draw, least=2, most=5):
    graph = draw(strategies.dags(least, most))
    variances = {node: draw(st.sampled_from([1, 2, Fraction(1, 3)])) for node in graph.nodes}
    return dp.LinearModel({edge: draw(SMALL) for edge in graph.edges}, variances)


def covariance(model):
    """(I - A)^-T W (I - A)^-1"""
    n, index = len(model.nodes), model.graph.index
    system = sympy.eye(n)
    for (a, b), number in model.coefficients.items():
        system[index[a], index[b]] = -number
    return system.inv().T * sympy.diag(*model.variance_list) * system.inv()


def minor(model, matrix, rows, columns):
    return matrix.extract(*([model.graph.index[v] for v in side] for side in (rows, columns))).det()


def point(model):
    slopes = {f"a_{a}{b}": number for (a, b), number in model.coefficients.items()}
    return slopes | {f"w_{node}": number for node, number in model.variances.items()}


@given(models(most=4))
@settings(max_examples=25)
def test_independencies_and_weakest_dependence(model):
    matrix, squares = covariance(model), {}
    assert sympy.Matrix(model.covariance().rows) == matrix
    for s in dp.Dag(nodes=model.nodes).independencies():
        i, j = s.left + s.given, s.right + s.given
        squares[s] = minor(model, matrix, i, j) ** 2
        squares[s] /= minor(model, matrix, i, i) * minor(model, matrix, j, j)
        assert model.covariance().squared_correlation(s) == squares[s]
        assert model.holds(s) == (s in model.independencies()) == (not squares[s])
    weakest = model.covariance().weakest_dependence()
    assert (weakest and weakest.squared) == min(filter(None, squares.values()), default=None)
    assert dp.LinearModel.along(model.graph, model.covariance()) == model


@given(models(most=6), st.data(), st.sampled_from([{}, {"expand": True}, {"joint": True}]))
def test_polynomials_are_the_minors(model, data, form):
    statement, matrix = data.draw(strategies.statements(model.nodes)), covariance(model)
    result = dp.poly(model.graph, statement, gaussian=True, **form)
    index = model.graph.index
    values = point(model) | {
        symbol: Fraction(matrix[index[entry["row"]], index[entry["column"]]])
        for symbol, entry in result.symbols.items()
    }
    found = [f.evaluate(values) for f in result.polynomials]
    assert found == [minor(model, matrix, f.rows, f.columns) for f in result.polynomials]
    assert any(found) != model.holds(statement)
    assert "joint" in form or bool(found) != model.graph.entails(statement)


def test_the_cancelling_paths(run):
    arguments = "poly", "X -> Y -> Z; X -> Z", "X _||_ Z", "--gaussian"
    [found] = run(*arguments, "--unit-variances", "--json").json["polynomials"]
    assert sympy.sympify(found["expression"]) == sympy.sympify("a_XZ + a_XY*a_YZ")
    assert "(assert (> wX 0))" in run(*arguments, "--to", "smtlib").out
    assert run(*arguments, "--substitute", "w_X=-1").refused("variance")
    assert run(*arguments, "--states", "3").refused("no states")
    assert run("poly", TRIANGLE, "X _||_ Z").out == run(*arguments).out


def test_the_ideal_has_the_generators_of_macaulay2():
    """From the tests of Macaulay2's package GraphicalModels."""
    ideal = dp.ideal("A -> B -> C <- A; B -> D", gaussian=True, kind="global")
    theirs = ["s_AB*s_BD - s_AD*s_BB", "s_BB*s_CD - s_BC*s_BD", "s_AB*s_CD - s_AD*s_BC"]
    assert sorted(map(str, ideal.generators)) == sorted(theirs) and ideal.dimension == 8


@given(strategies.dags(2, 5), st.sampled_from(["local", "global"]))
@settings(max_examples=25)
def test_the_ideal_vanishes_on_the_model(graph, kind):
    ideal = dp.ideal(graph, gaussian=True, kind=kind)
    assert bool(ideal.generators) == bool(len(graph.independencies()))
    for generator in ideal.generators:
        assert generator.substitute(ideal.parametrisation).expand() == Polynomial("0")


def test_residues_are_those_of_the_exact_minors():
    for batch, _ in shape_batches(4):
        residues = points._minors(batch, seed=0)
        for g, masks in enumerate(batch.T.tolist()):
            drawn = [points.parameters(0, v) for v in range(4)]
            edges = [(p, v) for p, v in combinations(range(4), 2) if masks[v] >> p & 1]
            model = dp.LinearModel(
                {("ABCD"[p], "ABCD"[v]): drawn[v][0][p] for p, v in edges},
                {node: variance for node, (_, variance) in zip("ABCD", drawn, strict=True)},
            )
            assert (model.covariance()._minors % 2**64).tolist() == residues[:, g].tolist()


def test_the_claim_and_its_certificate(run, tmp_path):
    result = run("check", "gaussian-entailment", "--certificates", tmp_path, "--json")
    assert [(c["status"], c["covered"]) for c in result.json["claims"]] == [("proved", 543)]
    certificate = json.loads((tmp_path / "gaussian-entailment.json").read_text())
    assert dp.verify(certificate)
    certificate["graphs"][-1]["network"]["edges"][0][2] = "0"
    assert not dp.verify(certificate)


def test_planted_faults_are_caught(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(points, "parameters", lambda seed, node: ([0] * node, 1))
        assert dp.check("gaussian-entailment", jobs=1).claims[0].status == "undecided"
    monkeypatch.setattr(connection, "opens", lambda graph, collider: graph.nowhere)
    assert dp.check("gaussian-entailment", jobs=1).claims[0].status == "refuted"


def test_the_atlas(run):
    counts = run("atlas", "--gaussian", "--json").json
    assert (counts["structures"], counts["types"], counts["with_faithful_dag"]) == (629, 53, 185)
    assert [len(dp.atlas(n, gaussian=True)) for n in (1, 2, 3)] == [1, 2, 11]
    assert all(s.witness.independencies() == s.statements for s in dp.atlas(4, gaussian=True))


def test_verdicts(run):
    assert run("classify", TRIANGLE, "--json").json["verdict"] == "sacrificed"
    assert run("classify", DIAMOND, "--json").json["verdict"] == "optional"
    assert dp.classify(TRIANGLE, graph="X -> Y <- Z").verdict == "secured"
    assert dp.classify(EXAMPLES / "covariance.csv", graph="X -> Y <- Z").markov is False


def test_a_large_model_is_searched_locally():
    chain = dict.fromkeys(pairwise(f"V{k}" for k in range(24)), "0.3")
    plain = dp.classify(dp.LinearModel(chain))
    assert (plain.verdict, plain.faithful) == ("undecided", None)
    for planted in ("-0.09", 0):
        result = dp.classify(dp.LinearModel(chain | {("V7", "V9"): planted}))
        assert result.verdict == "sacrificed" and dp.verify(dp.certify(result))


@given(models(most=4), st.booleans(), st.data())
@settings(max_examples=40)
def test_certificates_verify_only_while_they_are_true(model, as_matrix, data):
    result = dp.classify(model.covariance() if as_matrix else model, graph=model.graph)
    certificate = dp.certify(result)
    assert (certificate["claim"] == "faithful") == result.faithful
    if edges := certificate["network"]["edges"]:
        data.draw(st.sampled_from(edges))[2] = str(data.draw(SMALL))
        changed = dp.read(json.dumps(certificate["network"]))
        if result.faithful:
            true = changed.independencies() == model.independencies()
        else:
            true = changed.holds(dp.Statement(**certificate["statement"]))
        assert dp.verify(certificate).valid == (true and (not as_matrix or changed == model))


@pytest.mark.parametrize("within", ["1/2", "1e-3", "1e-30"])
def test_perturb(within):
    result = dp.perturb(TRIANGLE, within=within)
    assert dp.classify(result.network).faithful
    # The unfaithful original lies outside the radius.
    assert 0 < result.radius <= result.distance < Fraction(within)
    assert dp.perturb(result.network, within=within).distance == 0


def test_the_distance_bounds_an_estimate_of_total_variation():
    original, result = dp.read(TRIANGLE), dp.perturb(TRIANGLE, within="1/2")
    p, q = (np.array(model.covariance().rows, float) for model in (original, result.network))
    x = np.random.default_rng(0).multivariate_normal(np.zeros(3), p, 50_000)
    ratio = np.exp((x @ (np.linalg.inv(p) - np.linalg.inv(q)) * x).sum(axis=1) / 2)
    assert result.distance / 2 < np.maximum(1 - ratio, 0).mean() < result.distance


@pytest.mark.parametrize(
    "text",
    [
        "A,B\n1,0.5\n0.5,2\n",
        '"","A","B"\n"B",0.5,2\n"A",1,1/2\n',
        "\ufeffCovariances\n\n;A;B\nA;1;0,5\nB;0,5;2\n",
        '{"format": "dagproof-covariance/1", "variables": ["B", "A"], "matrix": [[2,0.5],[0.5,1]]}',
    ],
)
def test_covariance_files(tmp_path, text):
    (path := tmp_path / "matrix.txt").write_text(text, encoding="utf-8")
    assert dp.read(path) == dp.Covariance("AB", [[1, "1/2"], ["1/2", 2]])
    assert dp.read(dp.convert(path, to="json")) == dp.read(path)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("A,B\n1,0.5\n0.4,2\n", "not symmetric"),
        ("A,B\n1,2\n2,1\n", "determinant on A, B is negative"),
        ("A,B\n1,2\n2,4\n", "determinant on A, B is zero"),
        ("A,B\n1,0\n0,-4\n", "variance of B is negative"),
        ("A;B\n2;1,250\n1,250;2\n", "line 2"),
        (TRIANGLE.read_text().replace('"Y": "1"', '"Y": "0"'), "variance of Y"),
        (TRIANGLE.read_text().replace('["X", "Z"', '["X", "Q"'), "line 4: Q has no variance"),
        (TRIANGLE.read_text().replace('["X", "Z"', '["X", "Y"'), "twice"),
        (TRIANGLE.read_text().replace('["X", "Z"', '["Z", "X"'), "cycle"),
    ],
)
def test_bad_files_are_refused(run, tmp_path, text, reason):
    (path := tmp_path / "bad.txt").write_text(text)
    assert run("classify", path).refused(reason)


@given(st.lists(st.integers(-1, 2), min_size=16, max_size=16), st.integers(1, 4))
@settings(max_examples=150)
def test_just_the_positive_definite_matrices_are_accepted(entries, n):
    rows = [[entries[4 * min(i, j) + max(i, j)] + (i == j) for j in range(n)] for i in range(n)]
    if sympy.Matrix(rows).is_positive_definite:
        assert sympy.Matrix(dp.Covariance("ABCD"[:n], rows).rows) == sympy.Matrix(rows)
    else:
        with pytest.raises(dp.InputError, match="not positive definite"):
            dp.Covariance("ABCD"[:n], rows)


def test_tables_that_are_nearly_graphs():
    assert dp.read(",A,B\nA,1,0\nB,0,1") == dp.Covariance("AB", [[1, 0], [0, 1]])
    assert dp.read("A,p\n1,0\n0,1").probability({"A": 0}) == 1
    for cell, reason in (("0", "variance of C is zero"), ("", "line 4: a cell is empty")):
        with pytest.raises(dp.InputError, match=reason):
            dp.read(f",A,B,C\nA,2,0,0\nB,0,2,0\nC,0,0,{cell}")


def test_limits_of_polynomials():
    names = [f"V{k}" for k in range(12_001)]
    [found] = dp.poly(dp.Dag(pairwise(names[:1500])), "V0 _||_ V1499", gaussian=True).polynomials
    assert len(found.symbols) == 1500
    with pytest.raises(dp.LimitError, match="ancestors"):
        dp.poly(dp.Dag(pairwise(names)), "V0 _||_ V12000", gaussian=True)
    with pytest.raises(dp.LimitError, match="ring map"):
        dp.ideal(dp.Dag(combinations(names[:100], 2)), gaussian=True)
    with pytest.raises(dp.LimitError, match="SMT-LIB"):
        dp.ideal(dp.Dag(pairwise(names[:10])), gaussian=True).export("smtlib")
