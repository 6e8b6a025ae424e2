"""What a newcomer meets: help, missing extras, files for a paper, and notebooks."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dagproof as dp
from dagproof.errors import import_extra
from dagproof.notation.latex import latex_document

FIGURE = Path(__file__).parents[1] / "examples" / "figure_2.json"


def test_help_cuts_no_summary(run):
    commands = run("--help").out.partition("Commands:")[2]
    assert "whether it can be learned." in " ".join(commands.split()) and "..." not in commands


@pytest.mark.parametrize(("module", "package"), [("z3", "z3-solver"), ("distributed",) * 2])
def test_a_missing_extra_can_be_installed_without_a_checkout(monkeypatch, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(dp.DagproofError, match=f"run pip install {package}$"):
        import_extra(module, extra="any")


@pytest.mark.parametrize(
    "command",
    [
        ("poly", "X -> Y", "X _||_ Y"),
        ("ideal", "X -> Y -> Z"),
        ("find", "--fails", "A _||_ B"),
        ("implies", "A _||_ B", "A _||_ C"),
    ],
)
def test_a_tex_file_gets_latex_unless_told_otherwise(run, tmp_path, command):
    file = tmp_path / "out.tex"
    for options, same_as in [((), ("--to", "latex")), (("--json",), ("--json",))]:
        assert run(*command, *options, "-o", file).status == 0
        assert file.read_text(encoding="utf-8") == run(*command, *same_as).out


@pytest.mark.parametrize(("suffix", "to"), [("bif", "bif"), ("tex", "latex"), ("json", "json")])
def test_perturb_writes_the_format_that_the_name_gives(run, tmp_path, suffix, to):
    file = tmp_path / f"moved.{suffix}"
    assert run("perturb", FIGURE, "--within", "0.01", "-o", file).status == 0
    moved = dp.perturb(FIGURE, within="0.01").network
    assert file.read_text(encoding="utf-8") == dp.convert(moved, to=to)


@pytest.mark.parametrize("arguments", [(["entailment"],), ("entailment", 5)])
def test_check_names_an_argument_that_is_no_claim(arguments):
    with pytest.raises(dp.InputError, match="a claim is a name"):
        dp.check(*arguments)


def test_swapped_arguments_of_a_dag_are_explained():
    with pytest.raises(dp.InputError, match=r"Dag\(edges, nodes\)"):
        dp.Dag(["A", "B"], [("A", "B")])


@pytest.fixture(scope="module")
def refuted():
    @dp.forall(dp.dags, up_to=2)
    def no_graph_of_any_size_at_all_has_even_a_single_edge(g):
        """Graphs are empty"""
        if g.edges:
            raise AssertionError(r"50% of \edges & {more}")

    return dp.check(no_graph_of_any_size_at_all_has_even_a_single_edge, jobs=1)


def test_a_report_keeps_a_counterexample_as_code(refuted):
    call = refuted.claims[0].finding.data["python"]
    assert f"\n\n    {call}\n" in refuted.markdown()
    assert "edge.** Graphs are empty. Computed:" in refuted.markdown()
    assert r"\textquotesingle{}A -{}\symbol{62} B\textquotesingle{})" in refuted.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_a_report_of_a_users_claim_fits_the_page(refuted, tmp_path):
    (tmp_path / "r.tex").write_text(latex_document(refuted.latex()), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "r.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull" not in done.stdout


def test_a_notebook_shows_probabilities_as_tables():
    network = dp.Network({"<b>": ["<i>", "no"]}, {"<b>": ([], [["1/3", "2/3"]])})
    assert "<svg" in network._repr_html_()
    for html in (network._repr_html_(), network.distribution()._repr_html_()):
        assert "<td>2/3</td>" in html and "<b>" not in html and "<i>" not in html
    long = dp.Distribution({"A": 200}, {(k,): "1/200" for k in range(200)})
    assert "72 more rows" in long._repr_html_()
    wide = dp.Network({"A": 2001}, {"A": ([], [["1/2001"] * 2001])})
    assert "<table" not in wide._repr_html_()


def test_a_notebook_draws_a_learned_class():
    learned = dp.learn({"A": [0, 1] * 40, "B": [0, 1] * 40})
    assert learned.cpdag._repr_svg_() in learned._repr_html_()


@pytest.mark.parametrize(
    "command",
    [
        ["convert", "--to", "dot", "-o"],
        ["poly", "-o"],
        ["draw", "--to", "svg", "-o"],
        ["perturb", "--within", "0.1", "-o"],
        ["classify", "--certificate"],
        ["simulate", "--sample", "5", "-o"],
    ],
)
def test_no_command_writes_over_its_input(run, tmp_path, command):
    path = Path(shutil.copy(FIGURE, tmp_path))
    assert run(*command, f"{tmp_path}/./{path.name}", path).refused("replace the input")
    assert path.read_text() == FIGURE.read_text()


def test_the_name_of_a_file_gives_its_format(run, tmp_path):
    for name in ("chain.m2", "chain.json", "chain.csv"):
        assert run("ideal", "X -> Y -> Z", "-o", tmp_path / name).status == 0
    assert "QQ[" in (tmp_path / "chain.m2").read_text()
    assert (tmp_path / "chain.json").read_text() == run("ideal", "X -> Y -> Z", "--json").out
    run("find", "--fails", "A _||_ B", "-o", tmp_path / "found.json")
    assert not dp.read(tmp_path / "found.json").holds("A _||_ B")


def test_an_undecided_answer_keeps_its_status_on_a_closed_pipe(run, tmp_path, monkeypatch):
    def closed(*arguments, **options):
        raise BrokenPipeError

    chain = dp.LinearModel({(f"V{k}", f"V{k + 1}"): 1 for k in range(17)})
    (path := tmp_path / "chain.json").write_text(dp.convert(chain, to="json"))
    monkeypatch.setattr("dagproof.analysis.finding.hunt.Hunt._first", lambda *arguments: None)
    monkeypatch.setattr("builtins.print", closed)
    assert run("classify", path).status == run("find", "--fails", "A _||_ B").status == 3
