"""The exports are run by the programs that they are for, where those are installed."""

import json
import re
import shutil
import subprocess

import pytest
import sympy

import dagproof as dp
from dagproof.algebra.polynomial import Polynomial
from dagproof.notation.latex import GREEK_NAMES, latex_document, latex_name, latex_text

AWKWARD = r'G_Na -> "blood type" -> "50%"; I -> E -> Größe; G_Na -> "a\\b{ \" $#;"; E -> "50%"'
OWN_SYMBOLS = {"a": "I", "b0": "E", "b1": "G_Na", "c": "1/3"}
SIX_STATES = [f"b{state}{parent}" for state in range(1, 6) for parent in range(6)]
GREEK = sorted(name for name in GREEK_NAMES - {"lambda"} if name.islower())


@pytest.fixture(scope="module")
def results():
    return [
        dp.poly(AWKWARD, 'G_Na, Größe _||_ "50%" | "a\\\\b{ \\" $#;", I'),
        dp.poly("A -> B -> D <- C", "A _||_ D", substitute=OWN_SYMBOLS),
        dp.poly("A -> B", "A _||_ B", substitute={"a": "1/2", "b0": 0, "b1": 1}),
        dp.poly("A; B", "A _||_ B"),
        dp.poly("A -> B -> C -> D -> E -> F", "A _||_ F", expand=True),
        dp.poly(
            "A -> B", "A _||_ B", states=6, substitute=dict(zip(SIX_STATES, GREEK, strict=False))
        ),
        dp.poly(AWKWARD, 'G_Na, Größe _||_ "50%" | I', gaussian=True),
        dp.ideal("I -> E -> n -> d; X1 -> d", gaussian=True),
        dp.ideal('I -> E -> "50%"', states={"E": 3}),
    ]


def expressions(result):
    return [text for block in result.system().blocks for _, text in block.polynomials]


def term_counts(result):
    return [
        Polynomial(text).expand().expression.count(" ") // 2 + 1 for text in expressions(result)
    ]


def execute(folder, script, *command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    (folder / "script").write_text(script, encoding="utf-8")
    done = subprocess.run(
        [*command, "script"], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
    )
    output = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, output
    return output


def test_latex_compiles_and_fits_the_page(results, tmp_path):
    characters = "".join(map(chr, [*range(32, 127), *range(160, 0x220), *range(0x390, 0x3D0)]))
    names = "\n\n".join(f"${latex_name(c + c)}$ {latex_text(c + c)}" for c in characters + "中≤₁₁")
    document = latex_document("".join(result.latex() for result in results) + names)
    log = execute(tmp_path, document, "pdflatex", "-halt-on-error", "-interaction=nonstopmode")
    assert "Overfull" not in log


def test_singular_reads_the_same_polynomials(results, tmp_path):
    report = 'for (k = 1; k <= size(I); k++) { print("terms " + string(size(I[k]))); }\n'
    script = "int k;\n" + "kill R;\n".join(r.export("singular") + report for r in results)
    output = execute(tmp_path, script + "setring S; phi(I); quit;", "Singular", "-q")
    assert "?" not in output
    assert [int(n) for n in re.findall(r"terms (\d+)", output)] == [
        count for result in results for count in term_counts(result)
    ]
    assert re.findall(r"_\[\d+\]=(.*)", output) == ["0"] * 3


def test_macaulay2_reads_the_same_polynomials(results, tmp_path):
    report = 'scan(I_*, F -> if F != 0 then print("terms " | toString(#terms F)))\n'
    script = "".join(result.export("macaulay2") + report for result in results)
    output = execute(tmp_path, script + "assert(phi I == 0)\n", "M2", "--script")
    assert [int(n) for n in re.findall(r"terms (\d+)", output)] == [
        count for result in results for count in term_counts(result)
    ]


def test_sympy_scripts_define_the_same_polynomials(results):
    for result in results[1:]:
        scope = {}
        exec(result.export("sympy"), scope)
        ours = result.generators if hasattr(result, "generators") else result.polynomials
        assert len(ours) == len(scope["polynomials"])
        for theirs, polynomial in zip(scope["polynomials"], ours, strict=True):
            assert not theirs.atoms(sympy.Float)
            assert sympy.expand(theirs - polynomial.sympy()) == 0


def test_z3_decides_the_exports(results):
    z3 = pytest.importorskip("z3")

    def satisfiable(script):
        solver = z3.SolverFor("QF_NRA")
        solver.from_string(script)
        return solver.check() == z3.sat

    verdicts = [satisfiable(result.export("smtlib")) for result in results]
    assert verdicts == [True, True, False] + [True] * 6
    chain = dp.poly("X -> Y -> Z", "X _||_ Z").export("smtlib") + "(assert (< 0 x y0 y1 1))"
    assert satisfiable(chain)
    assert not satisfiable(chain + "(assert (distinct z0 z1))")


def test_the_published_macaulay2_cases(shared, tmp_path):
    cases = json.loads((shared / "reference" / "macaulay2_examples.json").read_text())

    def graph(case):
        return case["dag"].replace(" ", "; ").replace(">", " -> ")

    statements = dp.ideal(graph(cases["global_markov"]), kind="global").statements
    written = {"".join(s.left + s.right) + "|" + "".join(s.given) for s in statements}
    assert written == set(cases["global_markov"]["ci"])
    case = cases["discrete"]
    states = {str(v): count for v, count in enumerate(case["cardinalities"], 1)}
    for kind in ("local", "global"):
        ideal = dp.ideal(graph(case), kind=kind, states=states)
        script = ideal.export("singular") + "degBound = 2; size(minbase(I)); quit;"
        assert int(execute(tmp_path, script, "Singular", "-q")) == case["minimal_quadrics"]
    script = ideal.export("macaulay2") + "print numcols mingens I"
    assert int(execute(tmp_path, script, "M2", "--script")) == case["minimal_quadrics"]


def test_a_document_goes_to_a_file(run, tmp_path):
    assert run("poly", "X -> Y", "--to", "latex-document", "-o", tmp_path / "a.tex").out == ""
    assert (tmp_path / "a.tex").read_text().startswith(r"\documentclass")


def test_a_notebook_shows_the_start_of_a_long_system():
    assert dp.polynomials("X -> Y")[0]._repr_latex_() == "$x (1 - x) (y_{1} - y_{0})$"
    shown = dp.poly("A -> B -> C -> D -> E")._repr_latex_()
    assert r"\vdots" in shown
    assert len(shown.splitlines()) < 70
