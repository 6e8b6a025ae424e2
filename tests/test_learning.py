import random
from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import log

import definitions
import numpy as np
import pandas as pd
import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.formats.data import read_data
from dagproof.graphs.bits import mask_of
from dagproof.learning.g2_test import G2Test, g2_threshold
from dagproof.learning.l1_test import L1Test
from dagproof.progress import silent

XOR = [(x, y, x ^ y) for x in (0, 1) for y in (0, 1)]
CHAIN = {
    (a, b, c): (8 if a == b else 2) * (8 if b == c else 2) * 4
    for a, b, c in product(("no", "yes"), repeat=3)
}
CHAIN_ROWS = [row for row, count in CHAIN.items() for _ in range(count)]


@pytest.fixture
def write(tmp_path):
    def write(rows, header="A,B,C"):
        lines = [header] * bool(header) + [",".join(map(str, row)) for row in rows]
        (path := tmp_path / "data.csv").write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


def test_cancer(run, shared):
    path = shared / "samples/data/cancer_10000.tsv"
    assert run("learn", path).out.startswith("X1 -> X3; X2 -> X3; X3 -> X4; X3 -> X5\n")
    assert not dp.learn(path, test="l1").cpdag.edges


@pytest.mark.parametrize("name", ["lizards.csv", "coronary.csv", "college_plans.txt", "asia.csv"])
def test_the_order_of_columns_and_rows_never_matters(shared, name):
    path = shared / "samples/data" / name
    frame = pd.read_csv(path, sep="\t" if name.endswith("txt") else ",")
    learned = dp.learn(path, closest=3)
    assert learned.cpdag.edges
    for seed in range(3):
        shuffled = frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
        assert dp.learn(shuffled, closest=3) == learned


@pytest.mark.parametrize("test", ["g2", "l1"])
def test_xor_in_every_order(run, write, test):
    for order in permutations(range(3)):
        path = write(
            [[row[c] for c in order] for row in XOR] * 200, ",".join("XYZ"[c] for c in order)
        )
        learned = run("learn", path, "--test", test, "--minimal", "--json").json
        assert learned["cpdag"]["directed"] == [["Y", "X"], ["Z", "X"]]
        assert learned["minimal_classes"] == [learned["cpdag"], *learned["tied_classes"]]
        assert (len(learned["tied_classes"]), learned["rows"]) == (2, 800)


def test_ties_and_decisions_are_shown(run, write):
    out = run("learn", write(XOR * 50), "--closest", 1).out
    assert "equally few edges (2):\n  A -> B; C -> B\n  A -> C; B -> C\n" in out
    assert "rejected   277.3" in out  # 2 * 200 * ln 2


@given(st.data(), strategies.distributions(), st.sampled_from([1, 10**10]))
def test_statistics_match_their_definitions(data, distribution, scale):
    nodes, total = distribution.nodes, distribution.table.total * scale
    counts = {cell: int(p * total) for cell, p in distribution.items()}
    dataset = read_data(
        np.array([(*cell, k) for cell, k in counts.items()]), count=f"X{len(nodes) + 1}"
    )
    statement = data.draw(strategies.statements(nodes))
    parts = u, v, w = statement.locate(distribution.index)
    masks = list(map(mask_of, parts))

    l1 = sum(map(abs, definitions.minors(nodes, counts, statement).values())) / Fraction(total**2)
    assert L1Test(dataset.table).l1(*masks) == l1
    assert L1Test(dataset.table).decide(*masks)[0] == (total * l1**4 < 1)

    def margin(cell, on):
        return sum(k for other, k in counts.items() if all(other[i] == cell[i] for i in on))

    g2 = 2 * sum(
        k * log(margin(c, u + v + w) * margin(c, w) / (margin(c, u + w) * margin(c, v + w)))
        for c, k in counts.items()
    )
    assert G2Test(dataset, silent).decide(*masks)[1] == pytest.approx(g2, abs=1e-12 * total)


def test_the_threshold_grows_without_bound_but_slower_than_the_rows():
    thresholds = {rows: g2_threshold(4, rows) for rows in (10**3, 10**30, 10**300)}
    assert list(thresholds.values()) == sorted(thresholds.values())
    assert thresholds[10**300] > 1000 and thresholds[10**30] < 1e-20 * 10**30


def test_every_kind_of_input_gives_the_same(write):
    learned = dp.learn(write(CHAIN_ROWS))
    assert (str(learned.cpdag), learned.rows) == ("A -- B; B -- C", 800)
    frame = pd.DataFrame(CHAIN_ROWS, columns=list("ABC"))
    for data in (
        frame,
        frame.astype("category"),
        frame.to_dict("list"),
        frame.to_records(index=False),
        frame == "yes",
    ):
        assert dp.learn(data) == learned
    ones = (frame == "yes").to_numpy()
    for array in (CHAIN_ROWS, frame.to_numpy(), ones * 1, ones * 100 - 7, ones * 0.5):
        assert dp.learn(array, columns=["A", "B", "C"]) == learned
    assert dp.learn(ones, columns=["X3", "X1"]).cpdag == dp.Cpdag.parse("X1 -- X3")
    counted = [(*row, f"{count}.0") for row, count in CHAIN.items()] + [("odd", "no", "no", 0)]
    assert dp.learn(write(counted, "A,B,C,Freq"), count="freq") == learned
    assert dp.learn(write([(k, *row) for k, row in enumerate(CHAIN_ROWS)], ",A,B,C")) == learned
    assert dp.learn(write([*CHAIN_ROWS[:99], "ABC", *CHAIN_ROWS[99:]])) == learned


@pytest.mark.parametrize("gap", ["", "NA", "N/A", "?", "n/a", "NaN"])
def test_missing_values(run, write, gap):
    path = write([*CHAIN_ROWS[:3], ("no", gap, "no"), *CHAIN_ROWS[3:]])
    assert run("learn", path).refused("line 5, column B", "--drop-missing")
    learned = run("learn", path, "--drop-missing", "--json").json
    assert (learned["rows"], learned["dropped_rows"]) == (800, 1)
    assert run("learn", path, "--columns", "A,C", "--json").json["rows"] == 801


@pytest.mark.parametrize("gap", [None, float("nan"), pd.NA])
def test_missing_values_in_memory(gap):
    columns = {"A": [0, 1, 0], "B": [1, 1, gap]}
    with pytest.raises(dp.InputError, match="row z, column B"):
        dp.learn(pd.DataFrame(columns, index=list("xyz")))
    with pytest.raises(dp.InputError, match="row 2, column B"):
        dp.learn(columns)


def test_labels_that_are_states(run, write):
    path = write([("None", "1.0", "é"), ("some", "1", "e\u0301"), ("None", "2", "e")] * 9)
    assert dp.learn(path).states == {"A": 2, "B": 2, "C": 2}
    path = write([("NA", "AA"), ("EU", "Aa"), ("EU", "aa")] * 9, "A,blood type")
    assert run("learn", path, "--state-names", "A=NA,EU").refused("line 3", "two ways")
    names = ["--state-names", "A=na,NA,eu", "--state-names", '"blood type"=AA,Aa,aa']
    assert run("learn", path, *names, "--json").json["states"] == {"A": 3, "blood type": 3}


def test_declared_states_set_the_order(run, write):
    path = write(XOR * 50)
    assert run("learn", path, "--states", "A=3,B=3").out.startswith("A -> C; B -> C\n")
    assert run("learn", path, "--states", "1").refused("2 states in the data")
    assert run("learn", path, "--state-names", "B=0,2").refused("line 3, column B", "'1'")
    assert run("learn", path, "--states", "Q=2").refused("unknown variable Q")


def test_warnings(run, write):
    outcome = run("learn", write([(*row, "x") for row in XOR] * 50, "B,C,D,A"))
    assert outcome.out.startswith("C -> B; D -> B; A\n") and "A has one value" in outcome.err
    assert str(dp.learn({"A": [1], "B": [1]}).cpdag) == "A; B"
    assert (
        "line 802, column C: ye occurs"
        in run("learn", write([*CHAIN_ROWS, ("no", "no", "ye")])).err
    )
    counted = write([(*row, count) for row, count in CHAIN.items()], "A,B,C,n")
    assert "--count" in run("learn", counted, "--columns", "A,B").err


def test_columns_that_are_not_categorical(run, write):
    rng = random.Random(0)
    for rows, make, kind in [
        (60, lambda k: rng.random(), "continuous"),
        (2000, lambda k: rng.random(), "continuous"),
        (500, lambda k: rng.randrange(18, 80), "continuous"),
        (8, lambda k: k, "identifier"),
        (60, lambda k: f"id{k % 50}", "identifier"),
    ]:
        path = write([(k % 2, make(k)) for k in range(rows)], "A,odd one")
        assert run("learn", path).refused('"odd one"', kind)
    assert run("learn", path, "--states", '"odd one"=50').status == 0


def test_faulty_files(run, write):
    counted = [(*row, count) for row, count in CHAIN.items()]
    for rows, header, options, words in [
        ([("a", "b", "c"), ("a", "y", "c"), ("x", "b", "z")] * 3, "", [], "looks like data"),
        (XOR, "", [], "two columns are named 0"),
        (XOR, "A,,C", [], "column 2 has no name"),
        ([], "A,B,C", [], "no rows"),
        ([("cm", "kg", "s"), *XOR * 9], "A,B,C", [], "line 2 looks like a heading"),
        ([('"0 1"',), ('"1 1"',)], '"A B"', [], "only one column"),
        (counted, "A,B,C,Freq", [], "--count Freq"),
        (counted, "A,B,C,n", ["--count", "n", "--columns", "A,n"], "both"),
        *(([(0, bad)], "A,n", ["--count", "n"], "line 2, column n") for bad in (-1, 0.5, "1.000")),
        ([(0, "1e13")], "A,n", ["--count", "n"], "10^12"),
        ([range(11)], ",".join("ABCDEFGHIJK"), [], "--columns"),
        ([range(6)], ",".join("ABCDEF"), ["--minimal"], "up to 5"),
    ]:
        assert run("learn", write(rows, header), *options).refused(words), words


def test_tables_too_large_to_hold_densely():
    rng = np.random.default_rng(0)
    array = rng.integers(0, 18, (3000, 6))
    array[:, 1] = array[:, 0]
    assert dp.learn(array).cpdag.edges == (("X1", "X2"),)
    assert Counter(read_data(array).table.weights).total() == len(np.unique(array, axis=0))
    with pytest.raises(dp.LimitError, match="g2"):
        dp.learn(array, test="l1")
