"""Damaged files through every reader, and the odd files that trying such things turned up."""

import random
import re

import numpy as np
import pytest
from test_network_formats import AWKWARD, JOINT, TEXTS

import dagproof as dp
from dagproof.formats.data import read_data
from dagproof.formats.reading import read

PIECES = [
    *'"\\{}[]();,|<-\n\t0²%#=:*é\x0c\xa0',
    *("->", "--", "<->", '""', "/*", "1/0", "1e999999999", "null", "default", "&x;", "\\ud800"),
]
TARGETS = {
    dp.Dag: ("arrows", "dot", "tetrad", "modelstring", "json"),
    dp.Cpdag: ("arrows", "dot", "tetrad", "json"),
    dp.Network: ("bif", "json"),
    dp.Distribution: ("joint", "json"),
}
ROWS = [(a, b, c) for a in "01" for b in ("no", "yes") for c in "xy"] * 3
LINES = "".join(",".join(row) + "\n" for row in ROWS)


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (path := tmp_path / "file.txt").write_text(text, encoding="utf-8")
        return path

    return saved


def mangled(text, rng):
    """The text with a few of its words and signs dropped, repeated, moved or replaced."""
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        start, other = rng.randint(0, len(tokens)), rng.randint(0, len(tokens))
        new = rng.choice([[], tokens[other : other + rng.randint(1, 6)], [rng.choice(PIECES)]])
        tokens[start : start + rng.randint(0, 2)] = new
    return "".join(tokens) + "\n"


def seeds():
    graph = dp.Dag.parse('a -> "b c" <- d; e; f -> g').cpdag()
    formats = ("arrows", "dagitty", "dot", "tetrad", "adjacency", "json")
    return [
        *TEXTS,
        JOINT,
        "[A][B|A][C|A:B]",
        'digraph { edge [dir=back] a:p -> subgraph s { b, "c" + "d" } [label=<x>] }',
        dp.convert(AWKWARD, to="bif"),
        dp.convert(JOINT, to="json"),
        *(dp.convert(graph, to=to) for to in formats),
    ]


def test_a_mangled_file_is_refused_in_one_line_or_survives_a_round_trip():
    rng, messages, survivors = random.Random(5), [], 0
    for text in seeds() * 120:
        try:
            value = read(mangled(text, rng))
        except dp.DagproofError as error:
            messages.append(str(error))
            continue
        assert read(dp.convert(value, to=rng.choice(TARGETS[type(value)]))) == value
        survivors += 1
    assert not [message for message in messages if "\n" in message]
    assert len(messages) > 1000
    assert survivors > 100


def test_mangled_data_are_refused_in_one_line_or_counted(saved):
    rng, messages, counted = random.Random(6), [], 0
    for _ in range(500):
        text = mangled("A,B,C\n" + LINES, rng)
        try:
            data = read_data(saved(text), drop_missing=True)
        except dp.DagproofError as error:
            messages.append(str(error))
            continue
        assert 0 < data.rows + data.dropped_rows < text.count("\n")
        counted += 1
    assert not [message for message in messages if "\n" in message]
    assert min(len(messages), counted) > 30


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Graph Nodes:\nA B C \n\nGraph Edges: \n1. A --> B\n", "A -> B; C"),
        ('Graph Nodes:\n"A B"\n\nGraph Edges:\n', '"A B"'),
        ("digraph { <a> -> b; a -> c }", "a -> b; a -> c"),
        ("A --> B <-- C", "A -> B <- C"),
        ("A --- B", "A -- B"),
    ],
)
def test_odd_graphs(text, expected):
    assert read(text) == read(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A <--> B", "bidirected"),
        ("Graph Nodes:\nA;B\nGraph Edges:\nMore:\n1. A->B\n", "line 5: an edge looks like"),
        ("<BIF><NETWORK>\n<PROBABILITY/></NETWORK></BIF>", "line 2: .* not XMLBIF 0.3"),
        ("A,B,p\n0,0,.25\n0,1,.25\n1,0,.25\n1.0,1,.25\n", "A has the states 1 and 1.0"),
        ('A,p\nx,.5\n"y\nz",.5\n', "line 3: .* control characters"),
    ],
)
def test_odd_files_that_are_refused(text, message):
    with pytest.raises(dp.InputError, match=message):
        read(text)


@pytest.mark.parametrize("gap", [".", "*", "NULL", "#DIV/0!"])
def test_the_missing_values_of_other_programs(saved, gap):
    path = saved(f"A,B,C\n{LINES}1,{gap},x\n")
    with pytest.raises(dp.InputError, match="line 26, column B: a missing value"):
        read_data(path)
    assert read_data(path, drop_missing=True).dropped_rows == 1
    assert read_data(path, states={"B": ["no", "yes", gap]}).rows == 25


@pytest.mark.parametrize("one", ["01", "1.000", "+1", "1e+00"])
def test_one_number_in_two_spellings_is_never_two_states_unasked(saved, one):
    path = saved(f"A,B,C\n{LINES}{one},no,x\n")
    with pytest.raises(dp.InputError, match=r"line 26, column A: .* look like one state"):
        read_data(path)
    assert len(read_data(path, states={"A": ["0", "1"]}).table.weights) == 8
    assert len(read_data(path, states={"A": ["0", "1", one]}).table.weights) == 9


def test_headers_and_data_are_not_taken_for_each_other(saved):
    with pytest.raises(dp.InputError, match="line 1: this row looks like data"):
        read_data(saved("0,yes,NA\n" + LINES))
    with pytest.raises(dp.InputError, match="row 0 looks like a header"):
        read_data([("A", "B", "C"), *ROWS])
    assert read_data(ROWS, columns=["A", "B", "C"]).rows == 24
    assert read_data(saved('Na,"blood\ntype",C\n' + LINES)).nodes == ("C", "Na", "blood type")


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_a_numpy_matrix():
    assert read_data(np.matrix([[0, 1], [1, 0], [1, 1]])).sizes == (2, 2)


def test_a_sample_holds_no_formula_and_reads_back(run, saved):
    states = {"=A": ["=1+1", "a;b"], "B": ['x"y', "7"]}
    network = dp.Network(states, {node: ([], [["1/2", "1/2"]]) for node in states})
    text = run("simulate", saved(dp.convert(network, to="json")), "--sample", 40).out
    assert not re.search(r'(?m)(^|,)"?=', text)
    data = read_data(saved(text), states=states)
    assert (data.nodes, data.rows, len(data.table.weights)) == (("=A", "B"), 40, 4)
