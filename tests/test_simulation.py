import csv
from collections import Counter
from fractions import Fraction
from math import exp
from pathlib import Path

import pytest

import dagproof as dp
from dagproof.algebra.figure_2 import MARKED_POINT, figure_2
from dagproof.learning.sampling import sample_csv
from dagproof.learning.simulation import simulate_sacrifice, wilson_interval
from dagproof.plots.cube import unfaithful_polygon

DIAMOND = Path(__file__).parents[1] / "examples" / "diamond.json"


def test_samples_follow_the_network():
    rows = [["1/10", "9/10"], [1, 0], ["1/2", "1/2"], [0, 1], ["4/5", "1/5"], ["1/3", "2/3"]]
    cpts = {
        "A": (["C", "B"], rows),
        "B": ([], [["1/6", "1/3", "1/2"]]),
        "C": (["B"], rows[::2]),
    }
    network = dp.Network({"A": ["x,y", 'a "b"'], "B": 3, "C": 2}, cpts)
    header, *drawn = csv.reader(sample_csv(network, 40_000).splitlines())
    counts, chances = Counter(map(tuple, drawn)), dict(network.distribution().items())
    assert header == ["A", "B", "C"] and counts.keys() == chances.keys()
    assert all(abs(counts[cell] / 40_000 - p) < 0.01 for cell, p in chances.items())


def test_a_sample_is_seeded_and_can_be_learned(run, tmp_path):
    run("simulate", DIAMOND, "--sample", "1e4", "-o", path := tmp_path / "data.csv")
    assert dp.learn(path).cpdag == dp.read_network(DIAMOND).graph.cpdag()
    assert path.read_text() == run("simulate", DIAMOND, "--sample", 10_000).out
    assert path.read_text() != run("simulate", DIAMOND, "--sample", 10_000, "--seed", 1).out


def test_a_point_does_not_depend_on_the_other_sizes(run):
    both = run("simulate", DIAMOND, "--rows", "300,100", "--trials", 30, "--json").json
    [alone] = dp.simulate(DIAMOND, rows=300, trials=30).points
    assert 0 < both["points"][1]["successes"] == alone.successes < 30


@pytest.mark.parametrize("test", ["g2", "l1"])
def test_the_nearer_the_plane_the_more_rows(test):
    runs = simulate_sacrifice(rows=[10**k for k in range(3, 13)], trials=5, test=test).values()
    far, near, nearer, on = (sum(point.rate < 1 for point in run.points) for run in runs)
    assert far < near < nearer <= on == 10
    assert all(p.at_limit == 5 for run in runs for p in run.points if p.bound > 0.99)
    assert [run.limit == run.cpdag for run in runs] == [True, True, True, False]


def test_the_bound_is_the_union_of_the_papers():
    coins = dp.Network({"A": 2, "B": 2}, dict.fromkeys("AB", ([], [["1/2", "1/2"]])))
    [point] = dp.simulate(coins, rows=40_000, trials=1).points
    assert point.bound == pytest.approx(1 - 16 * exp(-200 / 32))
    copy = dp.Network(coins.states, coins.cpts | {"B": (["A"], [[1, 0], [0, 1]])})  # L1 is 1
    run = dp.simulate(copy, rows=[255, 1280], trials=1)
    assert [point.bound for point in run.points] == [0, pytest.approx(1 - 16 * exp(-10))]
    assert run.guaranteed_rows == 740  # 128 ln(16 / 0.05) = 738.3


def test_a_state_too_near_the_plane_for_floats():
    p1, p2, p3 = MARKED_POINT
    run = dp.simulate(figure_2(p1, p2, p3 + Fraction(1, 10**400)), rows=1000, trials=1)
    assert run.limit == run.cpdag and run.guaranteed_rows is None


def test_wilson_intervals_cover_the_rate():
    for successes in range(1, 20):
        for end in wilson_interval(successes, 20):  # the ends solve the score equation
            assert (successes / 20 - end) ** 2 == pytest.approx(1.959964**2 * end * (1 - end) / 20)


def test_the_planes_of_the_cube():
    for node, slope in (("X", Fraction(1, 4)), ("Y", Fraction(-1, 4))):
        corners = unfaithful_polygon(node)
        assert len(corners) == 4 and all(p3 == p2 + slope * p1 for p1, p2, p3 in corners)
        assert all(figure_2(*corner).holds(f"{node} _||_ Z") for corner in corners)


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["--cube"], "cube.svg", b"<?xml"),
        (["--sacrifice", "--trials", 2, "--rows", "10,100"], "near.pdf", b"%PDF"),
        ([DIAMOND, "--trials", 2], "rates.PNG", b"\x89PNG"),
    ],
)
def test_plots(run, tmp_path, arguments, name, start):
    assert run("simulate", *arguments, "--plot", tmp_path / name).status == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_refusals(run):
    for arguments, words in [
        ([], "NETWORK"),
        (["--cube"], "--plot"),
        ([DIAMOND, "--sacrifice"], "NETWORK does not go with --sacrifice"),
        ([DIAMOND, "--sample", 5, "--trials", 3], "--trials does not go"),
        ([DIAMOND, "--plot", "rates.txt"], ".png"),
        ([DIAMOND, "--rows", "1,000"], "'000'"),
        ([DIAMOND, "--rows", "1e13"], "10^12"),
        ([DIAMOND, "--trials", 0], "at least 1"),
        ([DIAMOND, "--trials", 10**6], "--trials"),
        ([DIAMOND, "--sample", "1e9"], "other seeds"),
    ]:
        assert run("simulate", *arguments).refused(words), words
    wide = dp.Network(dict.fromkeys("ABCDEFGHIJK", 2), dict.fromkeys("ABCDEFGHIJK", ([], [[1, 0]])))
    with pytest.raises(dp.LimitError, match="--sample"):
        dp.simulate(wide)
