"""Pictures and notebook display."""

import shutil
import subprocess
import sys
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
import strategies
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.graphs.layout import lay_out
from dagproof.graphs.picture import pieces
from dagproof.notation.latex import latex_document

NAMES = ["G_Na", "blood type", "50%", "I", "Größe", "<b>&amp;", "$x^2$ \\input{y}", "a.b", "0"]
ODD = dp.Dag([*pairwise(NAMES[:-1]), (NAMES[0], NAMES[4])], NAMES)
SVG = "{http://www.w3.org/2000/svg}"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def covers(node, point):
    step = point - node.centre
    if node.is_round:
        return abs(step) < node.radius
    return 2 * abs(step.real) < node.width and 2 * abs(step.imag) < node.height


@given(
    st.lists(st.text("aW", min_size=1, max_size=12), min_size=1, max_size=9, unique=True), st.data()
)
def test_a_picture_is_the_graph_and_nothing_hides_a_node(names, data):
    dag = data.draw(strategies.dags(nodes=names))
    graph = data.draw(st.sampled_from([dag, dag.cpdag()]))
    picture = lay_out(graph)
    nodes, (width, height) = picture.nodes, picture.size
    drawn = {"arrow": [], "plain": []}
    for line in picture.lines:
        drawn[line.style].append((nodes[line.tail].label, nodes[line.head].label))
        others = [node for k, node in enumerate(nodes) if k not in line[:2]]
        for a, b, c in pieces(picture.course(line)[0]):
            for t in (k / 12 for k in range(13)):
                point = (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t * t * c
                assert 0 < point.real < width and 0 < point.imag < height
                assert not any(covers(node, point) for node in others)
    value = dp.Cpdag(*drawn.values(), names) if drawn["plain"] else dp.Dag(drawn["arrow"], names)
    assert value.to_json() == graph.to_json() and len(nodes) == len(names)
    for a, b in combinations(nodes, 2):
        step = a.centre - b.centre
        assert 2 * abs(step.real) > a.width + b.width or abs(step.imag) > a.height


def test_svg_keeps_names_as_text():
    root = ElementTree.fromstring(dp.draw(ODD).svg())
    assert sorted(text.text for text in root.iter(f"{SVG}text")) == sorted(NAMES)
    assert len(list(root.iter(f"{SVG}polygon"))) == len(ODD.edges)


def test_a_cpdag_keeps_its_dags_layout(run):
    graph = "C -> B -> A -> D <- E"
    plain, completed = (run("draw", graph, *more).out.splitlines() for more in ([], ["--cpdag"]))
    assert [s for s in plain if "\\node" in s] == [s for s in completed if "\\node" in s]
    assert sum("\\draw[undirected]" in s for s in completed) == 2


@pytest.mark.parametrize(("n", "shapes", "count"), [(3, False, 11), (4, False, 185), (4, True, 20)])
def test_the_inclusion_order(n, shapes, count):
    order = dp.draw(n=n, shapes=shapes).subject
    picture = order.picture()
    assert sum(node.shape == "frame" for node in picture.nodes) == count
    assert sum(line.style == "cover" for line in picture.lines) == len(order.covers)
    if not shapes:
        models = [c.independencies() for c in order.classes]
        below = [{b for b, less in enumerate(models) if less < more} for more in models]
        just_below = [own.difference(*(below[b] for b in own)) for own in below]
        assert set(order.covers) == {(a, b) for a, own in enumerate(just_below) for b in own}


@needs("pdflatex")
def test_latex_compiles(tmp_path):
    statements = dp.independencies(ODD, kind="local")
    maths = [next(iter(statements)), statements, dp.Dag.parse("A -> B").independencies()]
    body = [ODD.latex(), ODD.cpdag().latex(), *(f"\\[{value.latex()}\\]" for value in maths)]
    for text in (latex_document("\n".join(body), ["tikz"]), dp.draw(n=3).render("latex-document")):
        (tmp_path / "figure.tex").write_text(text, encoding="utf-8")
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "figure.tex"]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        assert b"Output written" in log


@needs("dot")
@pytest.mark.parametrize(("arguments", "nodes", "edges"), [([ODD], 9, 8), (["-n", 3], 11, 21)])
def test_graphviz_reads_the_dot(run, arguments, nodes, edges):
    text = run("draw", *arguments, "--to", "dot").out
    out = subprocess.run(["dot", "-Tplain"], input=text.encode(), capture_output=True, check=True)
    assert (out.stdout.count(b"\nnode "), out.stdout.count(b"\nedge ")) == (nodes, edges)


def test_the_file_name_gives_the_format(run, tmp_path):
    starts = {"g.SVG": b"<svg", "g.tex": b"\\begin{tikzpicture}", "g.png": b"\x89PNG"}
    for name, start in starts.items():
        assert run("draw", ODD, "-o", tmp_path / name).status == 0
        assert (tmp_path / name).read_bytes().startswith(start)


def test_refusals(run, tmp_path):
    assert run("draw").refused("either a graph")
    assert run("draw", "A", "-n", 3).refused("either a graph")
    assert run("draw", "-n", 5).refused("up to 4")
    assert run("draw", "A", "-o", tmp_path / "g.pdf").refused("g.pdf", ".svg")
    assert run("draw", "中 -> 文", "-o", tmp_path / "g.png").refused("中", "SVG")
    assert not list(tmp_path.iterdir())
    (source := tmp_path / "g.txt").write_text("A -> B")
    assert run("draw", source, "--to", "svg", "-o", source).refused("replace")
    with pytest.raises(dp.LimitError, match="--to dot"):
        dp.draw(dp.Dag(combinations(map(str, range(80)), 2))).svg()
    with pytest.raises(dp.LimitError, match="SVG"):
        dp.Dag(pairwise(map(str, range(400)))).latex()


def test_only_png_needs_the_extra(run, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert run("draw", "A -> B", "--to", "svg").status == 0
    assert run("draw", "A -> B", "-o", tmp_path / "g.png").refused("plot")


def test_notebook_display():
    assert ODD._repr_svg_() == dp.draw(ODD)._repr_svg_()
    assert ODD.cpdag()._repr_svg_().startswith("<svg")
    assert dp.Dag(nodes=map(str, range(1000)))._repr_svg_() is None
    model = dp.Dag(nodes="ABCDEF").independencies()
    assert model.latex().count("mathrel") == 240 and "and 180 more" in model._repr_latex_()
    assert "240 elementary" in dp.independencies("A; B; C; D; E; F")._repr_latex_()
    for result in (dp.entails(ODD, 'G_Na _||_ "<b>&amp;"'), dp.equivalence(ODD)):
        assert "&lt;b&gt;&amp;amp;" in result._repr_html_()
