import gzip
import shutil
import subprocess
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import distributions, names, networks

import dagproof as dp
from dagproof.formats.reading import read
from dagproof.notation.latex import latex_document

# One network in every format. No two rows are alike, so any transposition shows.
NETWORK = dp.Network(
    {"A": ["lo", "hi"], "B": ["a", "b", "c"], "C": ["y", "n"]},
    {
        "A": ([], [[".4", ".6"]]),
        "B": ([], [[".7", ".2", ".1"]]),
        "C": (["A", "B"], [[Fraction(k, 10), Fraction(10 - k, 10)] for k in (1, 2, 3, 4, 5, 7)]),
    },
)
VARIABLES = """network "a net" { property "url = http://example.org; x" ; }
variable A { type discrete [ 2 ] { lo, hi }; property position = (1, 2); }
variable "B" { type discrete[3] { "a" "b" "c" }; } // a comment
variable C { type discrete [ 2 ] { y, n }; }
"""
ROOTS = VARIABLES + "probability ( A ) { table .4 .6; }\nprobability (B) { default .7, .2, .1; }\n"
BIF_TABLE = ROOTS + "probability ( C A B ) { table .1 .2 .3 .4 .5 .7 .9 .8 .7 .6 .5 .3; }"
BIF_ROWS = f"""{ROOTS}probability ( C | A, B ) {{
  (hi, c) .7, .3; (lo, c) .3, .7; default .5 .5;
  (lo, a) 1e-1, .9; (hi, a) .4, .6; (lo, b) .2, .8;
}}"""
XMLBIF = """
<?xml version="1.0" encoding="US-ASCII"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK><NAME>n</NAME>
<VARIABLE TYPE="nature"><NAME>A</NAME><OUTCOME>lo</OUTCOME><OUTCOME>hi</OUTCOME></VARIABLE>
<VARIABLE><NAME>B</NAME><OUTCOME>a</OUTCOME><OUTCOME>b</OUTCOME><OUTCOME>c</OUTCOME></VARIABLE>
<VARIABLE><NAME>C</NAME><OUTCOME>y</OUTCOME><OUTCOME>n</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>.4 .6</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>.7 .2 .1</TABLE></DEFINITION>
<DEFINITION><FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN><TABLE>
.1 .9 .2 .8 .3 .7
.4 .6 .5 .5 .7 .3</TABLE></DEFINITION>
</NETWORK></BIF>"""
NET = """net { node_size = (80 40); }
node A { label = "50%; x"; states = ("lo" "hi"); }
discrete node B { states = ("a" "b" "c"); } % a comment
node C { states = ("y" "n"); }
potential (A) { data = (40 60); }
potential (B |) { data = (.7 .2 .1); }
potential (C | A B) { data = (((.1 .9)(.2 .8)(.3 .7))
  ((.4 .6)(.5 .5)(.7 .3))); }"""
JSON = """{"format": "dagproof-network/1",
"states": {"A": ["lo", "hi"], "B": ["a", "b", "c"], "C": ["y", "n"]},
"cpts": {"A": {"parents": [], "rows": [["2/5", 0.6]]},
"B": {"parents": [], "rows": [[0.7, 0.2, 1e-1]]},
"C": {"parents": ["A", "B"], "rows": [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7],
[0.4, 0.6], [0.5, 0.5], [0.7, 0.3]]}}}"""
JOINT = "A,B,p\n0,y,0.25\n1,n,3/4\n"
TEXTS = [BIF_TABLE, BIF_ROWS, XMLBIF, NET, JSON]


def one_row(numbers):
    states = ", ".join(map(str, range(len(numbers.split()))))
    kind = f"type discrete [{len(numbers.split())}] {{ {states} }};"
    return f"variable X {{ {kind} }}\nprobability (X) {{\ntable {numbers}; }}"


@pytest.mark.parametrize("text", TEXTS, ids=["table", "rows", "xmlbif", "net", "json"])
def test_each_format_gives_the_same_network(text, tmp_path):
    path = tmp_path / "network.gz"
    path.write_bytes(gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig")))
    network = dp.read_network(path)
    assert network == NETWORK
    assert network.rescaled_rows == (text is NET)
    assert dp.read_dag(path) == NETWORK.graph
    assert dp.read_distribution(path) == NETWORK.distribution()


def test_a_rounded_row_is_rescaled_and_reported(caplog):
    network = dp.read_network(one_row(".142857 " * 7))
    assert (network.cpts["X"].rows, network.rescaled_rows) == (((Fraction(1, 7),) * 7,), 1)
    dp.convert(network, to="json")
    assert "rescaled to add up to 1: 1" in caplog.text
    assert dp.read_network(one_row(".5 .5001")).rescaled_rows == 1


def test_bare_states_may_hold_spaces_between_commas():
    text = BIF_ROWS.replace("lo,", "very low,")
    assert dp.read_network(text).states["A"] == ("very low", "hi")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (one_row("1.25 -0.25"), ("line 3", "X", "-0.25", "negative")),
        (one_row(".5 .50010001"), ("line 3", "X", "1.00010001")),
        (one_row("nan 1"), ("line 3", "nan")),
        (one_row("1e999999999 1"), ("line 3", "not a number")),
        (BIF_TABLE.replace(" .5 .3;", ";"), ("line 7", "10 numbers where 12")),
        (BIF_ROWS.replace("default .5 .5;", ""), ("line 7", "no row for (hi, b)")),
        (BIF_ROWS.replace("(lo, b)", "(lo, c)"), ("line 9", "twice")),
        (BIF_ROWS.replace("(lo, b)", "(b, lo)"), ("line 9", "A has no state b")),
        (BIF_ROWS.replace(".7, .3;", ".7, .3"), ("line 8", "';'")),
        (BIF_ROWS.replace("| A, B", "| A, Z"), ("line 7", "Z")),
        (BIF_ROWS.replace("[3]", "[4]"), ("line 3", "4 states")),
        (BIF_ROWS + "probability (A) { table .5 .5; }", ("second table",)),
        (ROOTS, ("line 4", "C has no table")),
        (XMLBIF.replace(".5 .5", ".5 .6"), ("line 12", "C", "1.1")),
        (XMLBIF.replace("nature", "decision"), ("line 5", "decision")),
        (XMLBIF.replace("<!ELEMENT BIF ( NETWORK )*>", '<!ENTITY a "b">'), ("entities",)),
        (XMLBIF[:-20], ("line 12", "XML")),
        (NET.replace("40 60", "0 0"), ("line 5", "A", "add up to 0")),
        (NET.replace("(.1 .9)(.2 .8)", "(.1 .9 .2)(.8)"), ("line 7", "2 numbers")),
        (NET.replace("discrete node", "continuous node"), ("line 3", "continuous")),
        (NET.replace("data = (40 60);", ""), ("line 5", "no data")),
        (JSON.replace("[0.5, 0.5]", "[0.5, 0.6]"), ("line 6", "C", "1.1")),
        (JSON.replace("[0.5, 0.5]", "[true, 0]"), ("line 6",)),
        (JSON.replace('"parents": ["A", "B"], ', ""), ("line 5", "parents")),
        (JOINT + "1,n,0", ("line 4", "twice")),
        (JOINT.replace("0.25", "-0.25"), ("line 2", "negative")),
        (JOINT.replace("0.25", "0.2"), ("0.95",)),
        (JOINT.replace(",n,", ",Y,"), ("y and Y", "--from joint")),
        (JOINT.replace(",y,", ",,"), ("line 2", "B")),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, tuple) else "",
)
def test_refusals_name_the_file_the_line_and_the_cause(text, words, run, tmp_path):
    (tmp_path / "input").write_text(text)
    assert run("convert", tmp_path / "input", "--to", "json").refused("input: ", *words)


def test_a_default_row_cannot_fill_the_memory():
    parents = [f"P{k}" for k in range(40)]
    text = "".join(f"variable {n} {{ type discrete [2] {{ 0, 1 }}; }}" for n in ["X", *parents])
    with pytest.raises(dp.LimitError, match="5,000,000"):
        read(f"{text} probability (X | {', '.join(parents)}) {{ default .5 .5; }}")


@pytest.mark.parametrize(
    "text",
    [
        JOINT,
        "Table 1\n\nB;A;Probability\ny;1;0\nn;1;0,75\ny;0;25%\n",
        '"","prob","A","B"\n"1",0.25,0,"y"\n"2",0.75,1,"n"',
        "p,A,B\n0.25,0,y\n0.75,1,n",
        "A B Freq\n0 y .249999\n1 n .749997",
        """{"format": "dagproof-distribution/1", "states": {"B": ["y", "n"], "A": [0, 1]},
        "probabilities": [[["y", "0"], 0.25], [["n", 1], "3/4"]]}""",
    ],
)
def test_joint_tables(text):
    cells = {(0, "y"): "1/4", (1, "n"): "3/4"}
    assert dp.read_distribution(text) == dp.Distribution({"A": 2, "B": ["y", "n"]}, cells)


def test_states_that_differ_only_in_case():
    assert read("G,p\nAa,.5\naa,.5").states == {"G": ("Aa", "aa")}
    assert read(JOINT.replace(",n,", ",Y,"), format="joint").states["B"] == ("y", "Y")


@given(networks())
def test_networks_read_back_exactly(network):
    for to in ("json", "bif"):
        again = read(dp.convert(network, to=to))
        assert (again, again.rescaled_rows) == (network, 0)


@given(distributions())
def test_distributions_read_back_exactly(distribution):
    for to in ("json", "joint"):
        assert read(dp.convert(distribution, to=to), format=to) == distribution


def named(states):
    row = [Fraction(1, len(states))] * len(states)
    cpts = {states[0]: ([], [row]), states[1]: ([states[0]], [row] * len(states))}
    return dp.Network(dict.fromkeys(states[:2], states), cpts)


AWKWARD = named(["blood type", "Größe", "<5", "None", "Asy/Patch", "property", "*", "[a]", "50%"])


@given(st.just(AWKWARD) | st.lists(names, min_size=2, max_size=3, unique=True).map(named))
def test_names_survive(network):
    assert read(dp.convert(network, to="bif")) == network
    if all(state == state.strip() for state in network.state_lists[0]):
        assert read(dp.convert(network, to="joint"), format="joint") == network.distribution()


def test_an_edited_bif_row_overrides_its_stale_fractions():
    text = dp.convert(dp.Network({"A": 2}, {"A": ([], [["1/3", "2/3"]])}), to="bif")
    edited = text.replace("0.33333333333333333, 0.66666666666666667", "0.25, 0.75")
    assert read(edited).cpts["A"].rows == ((Fraction(1, 4), Fraction(3, 4)),)


def test_latex_tables():
    assert "hi & c & $0.7$ & $0.3$ \\\\" in dp.convert(NETWORK, to="latex")
    assert "1 & n & $3/4$ \\\\" in dp.convert(JOINT, to="latex")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    body = dp.convert(AWKWARD, to="latex") + dp.convert(AWKWARD.distribution(), to="latex")
    (tmp_path / "t.tex").write_text(latex_document(body), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize("text", TEXTS, ids=["table", "rows", "xmlbif", "net", "json"])
def test_a_truncated_network_is_refused(text):
    for length in range(60, len(text), 3):
        with pytest.raises(dp.InputError, match=r"line \d|no variables"):
            dp.read_network(text[:length] + "\n")


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "is_rescaled"),
    [
        ("bif/alarm.bif", 37, 46, True),
        ("bif/asia.bif", 8, 8, False),
        ("bif/asia_table_agrum.bif", 8, 8, False),
        ("bif/cancer.bif", 5, 4, False),
        ("bif/child.bif", 20, 25, False),
        ("bif/insurance.bif", 27, 52, True),
        ("bif/munin.bif.gz", 1041, 1397, True),
        ("bif/sachs.bif", 11, 17, True),
        ("bif/sprinkler_default.bif", 4, 4, False),
        ("bif/survey.bif", 6, 6, False),
        ("net/hugin_unnormalised.net", 4, 4, True),
    ],
)
def test_samples(shared, name, nodes, edges, is_rescaled):
    network = dp.read_network(shared / "samples" / name)
    assert (len(network.nodes), len(network.graph.edges)) == (nodes, edges)
    assert bool(network.rescaled_rows) == is_rescaled


def test_samples_agree_across_formats(shared):
    samples = shared / "samples"
    assert read(samples / "bif/dog_javabayes.bif") == read(samples / "xmlbif/dog.bifxml")
    bif, net = read(samples / "bif/alarm.bif"), read(samples / "net/alarm.net")
    for node in bif.nodes:
        rows = zip(bif.cpts[node].rows, net.cpts[node].rows, strict=True)
        assert all(abs(p - q) <= Fraction(1, 10**5) for r in rows for p, q in zip(*r, strict=True))


def test_samples_to_refuse(shared):
    with pytest.raises(dp.InputError, match="10 numbers where 12"):
        read(shared / "samples/bif/short_table_invalid.bif")
    with pytest.raises(dp.InputError, match="decision"):
        read(shared / "samples/xmlbif/influence_diagram_oil.xml")


def test_a_rescaled_joint_table_counts_as_one_row():
    table = "A,p\nx,0.33333\ny,0.66666\n"
    assert dp.classify(table).rescaled_rows == 1
    assert dp.classify(dp.convert(table, to="json")).rescaled_rows == 0
