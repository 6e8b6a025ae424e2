import json
import shutil
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import dags, names

import dagproof as dp
from dagproof.formats.reading import read

FORMATS = ["arrows", "dagitty", "dot", "modelstring", "tetrad", "adjacency", "pcalg", "json"]
AWKWARD = [
    *("blood type", "x-ray", "Größe", "G_Na", "50%", "<5", "None", "Asy/Patch", "node", "graph"),
    *("edge", "strict", "dag", "a;b", "a,b", "a|b", "a:b", "[a]", "(a)", 'a"b', "a\\nb", "#a"),
    *("&lt;", "=A1", "'=A1", "a --> b", "1.", "0", "-1", "p", "//", "Graph Edges:", "dd"),
]
TETRAD = "Graph Nodes:\na;b;c\n\nGraph Edges:\n"


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="graph.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return saved


@pytest.mark.parametrize("to", FORMATS)
def test_awkward_names_and_isolated_nodes_survive(to, saved):
    chain = dp.Dag(pairwise(AWKWARD[:-1]), AWKWARD)
    singles = [dp.Dag([], [name]) for name in AWKWARD]
    pairs = [dp.Dag([(name, "z")]) for name in AWKWARD]
    for graph in (chain, dp.Dag([], AWKWARD), *singles, *pairs):
        assert read(saved(dp.convert(graph, to=to))) == graph


@given(st.lists(names, min_size=1, max_size=5, unique=True).flatmap(lambda n: dags(nodes=n)))
def test_what_is_written_reads_back(graph):
    for to in FORMATS:
        for value in (graph, graph.cpdag()):
            try:
                text = dp.convert(value, to=to)
            except dp.InputError as error:
                assert any(word in str(error) for word in ("spaces", "backslash", "one DAG"))
            else:
                assert read(text, format=to).to_json() == value.to_json()


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_dot_agrees_with_what_graphviz_writes_back():
    graph = dp.Dag(pairwise(AWKWARD[:-1]), AWKWARD)
    tricky = "digraph { a -> {b c} -> d; edge [dir=back]; subgraph s { e -> f:p:n } g, h -> e }"
    for text in (dp.convert(graph, to="dot"), tricky):
        laid_out = subprocess.check_output(["dot", "-Tdot"], input=text, encoding="utf-8")
        assert read(laid_out) == read(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("digraph { rankdir=LR; node [shape=box]; graph [a=b] a -> b }", "a -> b"),
        ("digraph { a -> b [dir=back] }", "b -> a"),
        ("digraph { a -> b [dir=none] }", "a -- b"),
        ("graph { a -- b [dir=forward] }", "a -> b"),
        ("digraph { a -> b [arrowhead=none] }", "a -- b"),
        ("digraph { a -> b [dir=both arrowhead=none] }", "b -> a"),
        ("digraph { a -> b; { edge [dir=back] c -> d } e -> f }", "a -> b; d -> c; e -> f"),
        ("digraph { edge [dir=back]; { a -> b }; c -> d [dir=forward] }", "b -> a; c -> d"),
        ("digraph { a -> subgraph s { b -> c } }", "a -> b; a -> c; b -> c"),
        ("digraph { subgraph s { b } a -> subgraph s { c } }", "a -> b; a -> c"),
        ("digraph { a:p:n -> b:s [label=<<b>x -- y</b>>] }", "a -> b"),
        ("digraph { a -> b [style=invis]; x [style=invis]; {rank=same a x} }", "a; b"),
        ('/* x -> y */ STRICT DiGraph "g h" { "a" + "b" -> c // d\n# e\n}', "ab -> c"),
        ('digraph { a [label="Age"]; a -> b }', "a -> b"),
        ("digraph { 0 [label=1]; 1 [label=x]; 0 -> 1 [dir=both, arrowtail=none] }", "1 -> x"),
        ('dag { bb="0,0,1,1" x [exposure,pos="0,1"] y <- {x z} edge }', "x -> y; z -> y; edge"),
        ("x [outcome]\ny -> x", "y -> x"),
        ("pdag { a -- b }", "a -- b"),
        ("[A][B|A][C]", "A -> B; C"),
        ('[1] "[A][blood type|A]"\n', 'A -> "blood type"'),
        (TETRAD + "1. a --> b dd nl\n2. b <-- c [a --> b]:0.9;", "a -> b; c -> b"),
        (TETRAD + "1. a --- b\n\nGraph Attributes:\nBIC: -1.5", "a -- b; c"),
        (",a,b\nb,0,0\na,0,-0.5", "a -> b"),
        ("a,b\n0,1\n0,0", "a -> b"),
        ('"","a","b"\n"1",0,1\n"2",0,0', "a -> b"),
        ("a b\na FALSE TRUE\nb FALSE FALSE", "a -> b"),
        (";a;b\na;0,0;0,5\nb;;0", "a -> b"),
        ("0 1 0\n0 0 1\n0 0 0", "X1 -> X2; X2 -> X3"),
        (",a,b\na,0,1\nb,1,0", "a -- b"),
        ("dag -> graph; net\nnetwork", "dag -> graph; net; network"),
        ("a\nb\nc", "a; b; c"),
        ("a; b\nc; d", "a; b; c; d"),
    ],
)
def test_forms(text, expected, saved):
    assert read(saved(text)) == read(expected, format="arrows")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("digraph {\na -> b [dir=both] }", ("line 2", "bidirected")),
        ("digraph { a -> b [arrowhead=odot] }", ("circle",)),
        ("digraph { a -> b [dir=reverse] }", ("reverse",)),
        ("digraph { x-ray -> b }", ("double quotes",)),
        ("digraph { x-1 -> b }", ("double quotes",)),
        ("digraph { a -> b\n", ("line 1", "'}'")),
        ("digraph { a } digraph { b }", ("one graph",)),
        ('digraph { a -> "b }', ("not closed",)),
        ("digraph { a [label=b]; b [label=a]; a -> b }", ("labelled",)),
        ("digraph " + "{" * 5000, ("nested",)),
        ("dag { U [latent] U -> a }", ("U", "latent")),
        ("dag { S [selected] a -> S }", ("S", "selection")),
        ("A -> X[1]; A -> X[2]", ("double quotes",)),
        ("dag { a @-> b }", ("circle",)),
        ("mag { a -> b }", ("MAG",)),
        ("dag { a -> b -> a }", ("cycle", "a -> b")),
        ("a -- b -- c -- d -- a", ("CPDAG",)),
        ("[A][B|C]", ("C", "no bracket")),
        ("[A][A|B][B]", ("A", "two brackets")),
        (TETRAD + "1. a o-> b", ("line 5", "circle")),
        (TETRAD + "1. a <-> b", ("bidirected",)),
        (TETRAD + "1. a --> z", ("z", "not among")),
        (TETRAD + "1. a --", ("line 5",)),
        ("Graph Nodes:\na;(L)\n\nGraph Edges:\n", ("latent",)),
        (",a,b\na,0,-1\nb,1,0", ("causal-learn",)),
        (",a,b\na,0,2\nb,3,0", ("amat.pag",)),
        (",a,b\na,1,1\nb,0,0", ("line 2", "loop")),
        (",a,b\na,0,NA\nb,0,0", ("line 2", "NA")),
        (",a,b\na,0,1\nc,0,0", ("line 3", "no column")),
        ("0,1,2\n0,1,0\n0,0,1", ("line 2", "no column")),
        ("A;B\nyes;no\nyes;no\nno;no", ("square", "joint table")),
        ('{"nodes": ["a"],\n"directed": [\n["a", "b"]]}', ("line 3", "b")),
        ('{"nodes": ["a", "b"], "bidirected": [["a", "b"]]}', ("bidirected",)),
        ('{"nodes": ["a"], "nodes": ["b"]}', ("twice",)),
        ('{"format": "dagproof-network/2"}', ("dagproof-network/2",)),
        (",a,p\na,0,1\np,1,0", ("a graph or a joint table",)),
        (',a,b\na,0,0\n"b\nc",0,0', ("line 3", "no column")),
        ("\n", ("empty",)),
    ],
)
def test_refusals_name_the_file_and_the_cause(text, words, saved, run):
    assert run("convert", saved(text), "--to", "json").refused("graph.txt", *words)


def test_an_undirected_edge_is_no_dag():
    with pytest.raises(dp.InputError, match="one DAG is needed, but a -- b"):
        dp.read_dag("digraph { a -> b [dir=none] }")


def test_the_direction_of_an_adjacency_table(saved, caplog):
    path = saved(",a,b\na,0,1\nb,0,0", "m.csv")
    assert dp.read_dag(path, format="pcalg").edges == (("b", "a"),)
    assert not caplog.text
    assert dp.read_dag(path).edges == (("a", "b"),)
    assert "row to column" in caplog.text
    assert dp.convert("a -> b", to="adjacency") == '"from\\to","a","b"\n"a",0,1\n"b",0,0\n'
    assert dp.convert("a -> b", to="pcalg") == '"to\\from","a","b"\n"a",0,0\n"b",1,0\n'


@pytest.mark.parametrize("name", ["asia.bif", "graphs/one", "my-graph", "run--2.dot", "a b.txt"])
def test_a_missing_file_is_never_a_graph(name, run):
    assert run("convert", name, "--to", "json").refused(name, "No such file")


def test_the_command(run, tmp_path):
    assert run("convert", "a -> b; c", "--json").json["nodes"] == ["a", "b", "c"]
    assert run("convert", "a -> b").refused("--to")
    assert run("convert", "a -> b", "--to", "bif").refused("only a graph")
    assert run("convert", "a -> b", "--to", "dot", "--from", "word").refused("--from", "word")
    assert run("convert", "a -> b", "--to", "json", "-o", tmp_path / "g.json").out == ""
    assert json.loads((tmp_path / "g.json").read_text())["directed"] == [["a", "b"]]


def test_a_small_graph_loads_no_heavy_library():
    script = (
        "import sys, dagproof; dagproof.convert('dag { a -> b }', to='json'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "lark", "networkx", "sympy", "flint"}.intersection(loaded)


@pytest.mark.parametrize(
    ("name", "nodes", "edges"),
    [
        ("adjacency/weighted_dag_20.csv", 20, 19),
        ("dagitty/confounding.txt", 5, 7),
        ("dot/lr91.dot", 12, 23),
        ("dot/poisson-line-process.dot", 7, 12),
        ("modelstring/asia.txt", 8, 8),
        ("tetrad/asia.graph.txt", 8, 8),
    ],
)
def test_samples(shared, name, nodes, edges):
    graph = dp.read_dag(shared / "samples" / name)
    assert (len(graph.nodes), len(graph.edges)) == (nodes, edges)


def test_samples_that_are_no_dag(shared):
    with pytest.raises(dp.InputError, match="bidirected"):
        read(shared / "samples/dagitty/m_bias.txt")
    with pytest.raises(dp.InputError, match="one DAG is needed"):
        dp.read_dag(shared / "samples/tetrad/pattern_20.txt")


def test_an_ambiguous_pattern_is_copied_but_is_no_class(caplog):
    text = TETRAD + "1. a --> b\n2. b --- c\n\nAmbiguous triples (...):\n<a, b, c>"
    assert dp.convert(text, to="arrows") == "a -> b; b -- c\n"
    assert "only its edges" in caplog.text
    with pytest.raises(dp.InputError, match="ambiguous triples"):
        dp.read_graph(text)
