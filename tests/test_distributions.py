from fractions import Fraction

import definitions
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp

XOR = dp.Distribution(
    {"x": 2, "y": 2, "z": 2}, {(x, y, x ^ y): "1/4" for x in (0, 1) for y in (0, 1)}
)


def test_sets_are_not_tested_pair_by_pair():
    for holds in (XOR.holds, XOR.independencies().__contains__):
        assert holds("x _||_ y") and holds("x _||_ z") and not holds("x _||_ y, z")


@given(strategies.networks())
def test_joint_and_holding_statements_match_the_definition(network):
    table = definitions.joint(network)
    assert dict(network.distribution().items()) == {cell: p for cell, p in table.items() if p}
    assert set(network.independencies()) == definitions.holding(network.nodes, table)
    assert network.distribution().independencies() == network.independencies()


@given(strategies.distributions(most=5))
def test_holding_statements_with_many_zeros(p):
    assert set(p.independencies()) == definitions.holding(p.nodes, dict(p.items()))


@given(st.data(), strategies.networks(least=2, most=5))
def test_marginals_and_l1_match_the_definition(data, network):
    statement = data.draw(strategies.statements(network.nodes))
    p = network.distribution()
    assert network.marginal(statement.variables) == p.marginal(statement.variables)
    minors = definitions.minors(network.nodes, definitions.joint(network), statement)
    assert network.l1(statement) == p.l1(statement) == sum(map(abs, minors.values()))


@given(strategies.distributions(3, 3), strategies.distributions(3, 3))
def test_total_variation_matches_the_definition(p, q):
    a, b = dict(p.items()), dict(q.items())
    assert p.distance(q) == sum(abs(a.get(cell, 0) - b.get(cell, 0)) for cell in a | b) / 2


def test_states_are_matched_by_name():
    p = dp.Distribution({"A": ["lo", "hi"]}, {("lo",): "1/4", ("hi",): "3/4"})
    q = dp.Distribution({"A": ["hi", "lo"]}, {("lo",): "1/4", ("hi",): "3/4"})
    assert p.distance(q) == 0


def test_an_intervention_cuts_the_parents():
    cpts = {"A": ([], [["0.7", "0.3"]]), "B": (["A"], [[1, 0], ["1/5", "4/5"]])}
    forced = dp.Network({"A": 2, "B": 2}, cpts).intervene({"B": 1})
    assert forced.graph == dp.Dag.parse("A; B")
    assert forced.distribution().probability({"A": 1, "B": 1}) == Fraction(3, 10)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([[0.5, 0.5]], "float"),
        ([["1.25", "-0.25"]], "negative"),
        ([["1/2", "1/3"]], "adds up to 5/6"),
        ([["1"]], "1 numbers for 2 states"),
        ([], "0 rows"),
        ([["1/0", "1"]], "not a number"),
        ([["1e999999999", "1"]], "not a number"),
    ],
)
def test_bad_tables_are_refused(rows, reason):
    with pytest.raises(dp.InputError, match=reason):
        dp.Network({"A": 2}, {"A": ([], rows)})
