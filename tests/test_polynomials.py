import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import pytest
import sympy
from definitions import elementary_statements, joint, minors
from flint import fmpq_mpoly, fmpq_mpoly_ctx, fmpz_mpoly_ctx
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import networks, statements

import dagproof as dp
from dagproof.algebra import templates
from dagproof.algebra.factoring import irreducibles
from dagproof.algebra.polynomial import Polynomial
from dagproof.notation.expressions import split_product

CHAIN = "X -> Y -> Z"


def point(network, parameters):
    """The network's own numbers for the symbols of a legend."""
    values = {}
    for symbol, meaning in parameters.items():
        node = meaning["node"]
        parents = tuple(meaning["parents"][p] for p in network.cpts[node].parents)
        row = dict(network.labelled_rows(node))[parents]
        values[symbol] = row[network.states[node].index(meaning["state"])]
    return values


def by_cell(result, values):
    s = result.statement
    return {
        tuple(tuple(c.values[v] for v in part) for part in (s.left, s.right, s.given)): eval(
            c.expression, dict(values)
        )
        for c in result.polynomials
    }


@st.composite
def questions(draw, most=5):
    network = draw(networks(2, most, positive=draw(st.booleans())))
    return network, draw(statements(network.nodes))


@given(questions(), st.sampled_from([{}, {"expand": True}, {"factor": True}]))
@settings(max_examples=70)
def test_polynomials_match_the_joint_table(question, form):
    network, statement = question
    try:
        result = dp.poly(network, statement, **form)
    except dp.LimitError:
        assert form == {"expand": True}
        return
    expected = minors(network.nodes, joint(network), statement)
    expected = {c: m for c, m in expected.items() if set(c[0]) != {"0"} != set(c[1])}
    found = by_cell(result, point(network, result.parameters))
    assert found.keys() <= expected.keys()
    assert dict.fromkeys(expected, 0) | found == expected
    assert network.graph.entails(statement) == (not found)


@given(questions(most=4))
@settings(max_examples=30)
def test_squares_and_joint_form_match_the_joint_table(question):
    network, statement = question
    table = joint(network)
    expected = minors(network.nodes, table, statement)
    result = dp.poly(network, statement, squares=True)
    total = sum(f.evaluate(point(network, result.parameters)) for f in result.polynomials)
    assert total == sum(m * m for m in expected.values())
    result = dp.poly(network, statement, joint=True)
    cells = {symbol: table[tuple(cell.values())] for symbol, cell in result.symbols.items()}
    found = by_cell(result, cells)
    assert found
    assert found.items() <= expected.items()


def monic(factors):
    powers = Counter()
    for factor, power in factors:
        if not factor.is_constant():
            powers[str(factor / factor.leading_coefficient())] += power
    return powers


@pytest.mark.parametrize(
    ("n", "states", "seed"), [(5, 2, 1), (5, 2, 2), (4, {"B": 3}, 3), (3, 3, 4)]
)
def test_factors_are_flints_and_expansion_agrees(n, states, seed):
    rng = random.Random(seed)
    order = rng.sample("ABCDE"[:n], n)
    graph = dp.Dag([e for e in combinations(order, 2) if rng.random() < 0.6], order)
    result = dp.poly(graph, states=states, factor=True)
    ring = fmpq_mpoly_ctx.get(tuple(result.parameters), "lex")

    def parse(text):
        return fmpq_mpoly(text.replace("**", "^"), ring)

    expanded = dp.polynomials(graph, states=states, expand=True)
    for ours, flat in zip(result.polynomials, expanded, strict=True):
        whole = parse(ours.expression)
        assert whole == parse(flat.expression)
        assert len(whole) == flat.expression.count(" ") // 2 + 1
        written = [(parse(text), power) for text, power in split_product(ours.expression)]
        assert monic(written) == monic(whole.factor()[1])
    covered = {c.statement for c in result.polynomials}
    assert covered == {s for s in elementary_statements(graph.nodes) if not graph.entails(s)}


def test_factoring_without_a_linear_symbol():
    x, y = fmpz_mpoly_ctx.get(("x", "y"), "lex").gens()
    constant, factors = irreducibles(-6 * (2**40 * x + 1) ** 2 * (x * x + y * y))
    assert constant == -6
    assert sorted((str(f), k) for f, k in factors) == [(f"{2**40}*x + 1", 2), ("x^2 + y^2", 1)]


def test_only_the_default_leaves_a_large_factor_whole(monkeypatch):
    monkeypatch.setattr(templates, "MAX_TERMS_SPLIT_BY_DEFAULT", 1)
    ask = {"graph": "X -> Y", "statement": "X _||_ Y", "states": {"X": 3}}
    whole, split = dp.polynomials(**ask)[0], dp.polynomials(**ask, factor=True)[0]
    assert [len(split_product(f.expression)) for f in (whole, split)] == [1, 2]
    assert whole.expand() == split.expand()


def test_the_chain(run):
    answer = run("poly", CHAIN, "X _||_ Z", "--json").json
    assert answer["polynomials"] == [
        {
            "statement": {"left": ["X"], "right": ["Z"], "given": []},
            "values": {"X": "1", "Z": "1"},
            "expression": "x*(1 - x)*(y1 - y0)*(z1 - z0)",
        }
    ]
    assert answer["parameters"]["z0"] == {"node": "Z", "state": "1", "parents": {"Y": "0"}}
    latex = run("poly", CHAIN, "X _||_ Z", "--to", "latex").out
    assert "x (1 - x) (y_{1} - y_{0}) (z_{1} - z_{0})" in latex
    assert r"z_{0} &= P(Z=1 \mid Y=0)" in latex
    assert "is entailed" in run("poly", CHAIN, "X _||_ Z | Y").out


def test_substitution_gives_the_plane_of_figure_2():
    numbers = {"x": "1/2", "y1": "0.2", "y0": Fraction(4, 5), "z00": 0}
    names = {"z11": "p1", "z10": "p2", "z01": "p3"}
    result = dp.poly(f"{CHAIN}; X -> Z", "X _||_ Z", substitute=numbers | names)
    p1, p2, p3 = sympy.symbols("p1:4")
    assert sympy.solve(result.polynomials[0].sympy(), p3) == [p1 / 4 + p2]
    assert not dp.poly(CHAIN, "X _||_ Z", substitute={"y1": "y0"}).polynomials
    assert dp.poly(CHAIN, "X _||_ Y", substitute={"z0": 1}).polynomials


def test_only_ancestors_cost_anything():
    chain = dp.Dag([(f"V{k}", f"V{k + 1}") for k in range(1, 1200)])
    assert len(dp.poly(chain, "V1 _||_ V3").parameters) == 5
    assert dp.polynomials(chain, "V15 _||_ V16")
    [far] = dp.polynomials(chain, "V1 _||_ V1200")
    assert len(split_product(far.expression)) == 1201


def test_a_long_expansion_is_still_python():
    chain = dp.Dag([(f"V{k}", f"V{k + 1}") for k in range(1, 13)])
    [short], [long] = (dp.polynomials(chain, "V1 _||_ V13", expand=e) for e in (False, True))
    values = {symbol: k * k + 2 for k, symbol in enumerate(short.symbols)}
    assert eval(long.expression, dict(values)) == short.evaluate(values) != 0


def test_symbols_are_distinct_with_many_states():
    result = dp.poly("A -> C <- B", "A _||_ C | B", states={"A": 12, "B": 12, "C": 3})
    assert len(result.parameters) == 11 + 11 + 2 * 144


def test_a_network_brings_its_states():
    states = {"A": ["lo", "<5"], "B": ["no", "yes"], "C": ["only"]}
    cpts = {"A": ([], [[1, 0]]), "C": (["A"], [[1], [1]]), "B": (["A", "C"], [[1, 0], [0, 1]])}
    network = dp.Network(states, cpts)
    assert [(f.values, f.expression) for f in dp.polynomials(network)] == [
        ({"A": "<5", "B": "yes"}, "a*(1 - a)*(b10 - b00)"),
        ({"A": "<5", "B": "yes", "C": "only"}, "a*(1 - a)*(b10 - b00)"),
    ]
    with pytest.raises(dp.InputError, match="own states"):
        dp.poly(network, states=3)


def test_polynomials_are_values():
    [f] = dp.polynomials(CHAIN, "X _||_ Z")
    assert len({f, pickle.loads(pickle.dumps(f))}) == 1
    assert f.expand().factor().expand() == f.expand()
    assert Polynomial("(a - a)*b").factor() == Polynomial("0")
    assert Polynomial("-(2*a - 2)**2*(a - 1)").factor() == Polynomial("4*(1 - a)**3")


COMPLETE = "; ".join(f"{a} -> {b}" for a, b in combinations("ABCDEFGHIJKLMN", 2))
LONG = " -> ".join(f"V{k}" for k in range(60))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([COMPLETE, "M _||_ N"], ["estimated", "terms", "dagproof entails"]),
        ([LONG, "V0 _||_ V59", "--expand"], ["estimated 1.2e+18 terms", "leave out --expand"]),
        ([LONG], ["polynomials", "name one statement"]),
        ([LONG, "V0 _||_ V1", "--joint"], ["joint table"]),
        ([CHAIN, "--states", "9999999999"], ["limit"]),
        ([CHAIN, "X _||_ W"], ["unknown variable W"]),
        ([CHAIN, "--expand", "--factor"], ["choose one"]),
        ([CHAIN, "--substitute", "q=1"], ["no symbol 'q'"]),
        ([CHAIN, "--substitute", "x=2"], ["probability"]),
        ([CHAIN, "--substitute", "x=exit()"], ["cannot be a symbol"]),
        ([CHAIN, "--states", "3", "--substitute", "x1=0.7,x2=0.7"], ["x1 + x2", "7/5"]),
        (["X -- Y"], ["undirected"]),
    ],
)
def test_refusals(run, arguments, words):
    assert run("poly", *arguments).refused(*words)


@pytest.mark.parametrize(("states", "count"), [("Y=3", 3), ("X=3", 6), ("2", 2)])
def test_states_are_matched_by_name(run, states, count):
    assert len(run("ideal", CHAIN, "--states", states, "--json").json["generators"]) == count


@given(networks(1, 4), st.sampled_from(["local", "global"]))
@settings(max_examples=25)
def test_an_ideal_vanishes_on_its_parametrisation(network, kind):
    ideal, table = dp.ideal(network, kind=kind), joint(network)
    values = point(network, ideal.parameters)
    cells = {symbol: image.evaluate(values) for symbol, image in ideal.parametrisation.items()}
    assert cells == {symbol: table[tuple(at.values())] for symbol, at in ideal.symbols.items()}
    assert not any(eval(generator.expression, cells) for generator in ideal.generators)
    assert ideal.dimension == len(ideal.parameters)


def test_global_statements_are_the_maximal_ones():
    for graph in dp.shapes(4):
        entailed = set()
        for roles in product(range(4), repeat=4):
            parts = [
                [v for v, r in zip(graph.nodes, roles, strict=True) if r == k] for k in range(3)
            ]
            if parts[0] and parts[1] and graph.entails(dp.Statement(*parts)):
                entailed.add(tuple(map(frozenset, parts)))
        maximal = {
            dp.Statement(u, v, w)
            for u, v, w in entailed
            if not any(
                u <= a and v <= b and c <= w <= a | b | c and (a, b, c) != (u, v, w)
                for a, b, c in entailed
            )
        }
        assert set(dp.ideal(graph, kind="global").statements) == maximal


def test_a_large_ideal_is_refused(run):
    assert run("ideal", "; ".join("ABCDEFGHIJKL")).refused("estimated", "generators", "fewer")


def test_the_functions_read_files_as_the_commands_do(tmp_path):
    (path := tmp_path / "chain.dot").write_text("digraph { X -> Y -> Z }")
    assert dp.ideal(str(path)) == dp.ideal("X -> Y -> Z")
    assert dp.polynomials(path, "X _||_ Z") == dp.polynomials("X -> Y -> Z", "X _||_ Z")
    with pytest.raises(dp.InputError, match=r"missing\.bif"):
        dp.ideal("missing.bif")
