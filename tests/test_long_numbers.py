"""Exact answers can be longer than the 4,300 digits that Python converts by default."""

import sys
from fractions import Fraction
from itertools import combinations, pairwise

import pytest

import dagproof as dp
from dagproof.algebra.gaussian import covariance
from dagproof.analysis import local

TINY = Fraction(1, 3**1500)
NETWORK = dp.Network(
    {"A": 2, "B": 2},
    {"A": ([], [[TINY, 1 - TINY]]), "B": (["A"], [[TINY, 1 - TINY], ["1/2", "1/2"]])},
)
LINEAR = dp.LinearModel({("A", "B"): TINY}, {"A": 1 + TINY})


@pytest.fixture(autouse=True)
def few_digits():
    """The least limit that Python allows. The command lifts it, and a library must not."""
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    yield
    sys.set_int_max_str_digits(before)


@pytest.mark.parametrize("value", [NETWORK, NETWORK.distribution(), LINEAR, LINEAR.covariance()])
def test_values_are_written_read_and_certified(value):
    assert dp.read(dp.convert(value, to="json")) == value
    assert len(dp.convert(value, to="latex")) > 700 and repr(value)
    result = dp.classify(value, graph="A -> B")
    assert result.to_json()["weakest"] and dp.verify(dp.certify(result))


@pytest.mark.parametrize("model", [NETWORK, LINEAR])
def test_perturb(model):
    assert len(dp.perturb(model, within="1/10").to_json()["radius"]) > 700


def test_substitution():
    [found] = dp.poly("X -> Y", "X _||_ Y", gaussian=True, substitute={"w_X": TINY}).polynomials
    assert found.evaluate({"a_XY": 2}) == 2 * TINY


def test_residues_prove_faithfulness_and_nothing_else(monkeypatch):
    monkeypatch.setattr(covariance, "MAX_MINOR_WORK", 0)
    chain = {("A", "B"): 2, ("B", "C"): 3}
    assert dp.LinearModel(chain).independencies() == dp.Dag(chain).independencies()
    for model in (
        dp.LinearModel(chain | {("A", "C"): -6}),
        dp.LinearModel(chain | {("A", "C"): -6}, {"A": covariance._PRIME}),
    ):
        with pytest.raises(dp.LimitError):
            model.independencies()


def test_too_many_digits_are_refused_before_the_work():
    names = [f"V{k}" for k in range(100)]
    with pytest.raises(dp.LimitError, match="digits"):
        dp.LinearModel(dict.fromkeys(combinations(names[:16], 2), TINY**8)).covariance()
    with pytest.raises(dp.LimitError, match="digits"):
        dp.Covariance(names, [[1 if a == b else TINY for a in names] for b in names])


def test_a_large_linear_model_is_certified_from_its_statement_alone(monkeypatch):
    monkeypatch.setattr(local, "WORK_PER_STAGE", 0)
    chain = dict.fromkeys(pairwise(f"V{k}" for k in range(600)), "0.12345678901234567")
    star = {(f"V{k}", "end"): k for k in range(60)}
    certificate = dp.certify(dp.classify(dp.LinearModel(chain | star)))
    assert "linear model on its 601-node graph is not minimal" in dp.verify(certificate).text
    certificate["statement"]["given"] = []
    assert "does not hold" in dp.verify(certificate).text
