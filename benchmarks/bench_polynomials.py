"""All non-zero polynomials of all elementary statements of random DAGs, beside flint and Singular.

The DAGs have binary variables and each edge with probability 1/2. The peers build the joint table
in the CPT parameters, memoise its marginals, and are told which statements are entailed, so they
compute only the polynomials that dagproof prints. dagproof's time includes its text and legend.
Factoring in flint is timed without text; expansion is timed both ways. Singular's time is that of
its process, less the time that it takes to start. Times are the best of three, except for flint's
factoring and text, which run once.
"""

import random
import shutil
import tempfile
from itertools import product
from pathlib import Path

from harness import DAGPROOF, SAMPLES, duration, process, random_dag, seconds, table

import dagproof as dp
from dagproof.algebra.expansion import JointPolynomials
from dagproof.algebra.parametrisation import Parametrisation
from dagproof.graphs.bits import members, pairs, subsets


def open_statements(dag):
    n, model = len(dag.nodes), dag.independencies()
    return [
        (1 << i, 1 << j, given)
        for i, j in pairs(n)
        for given in subsets((1 << n) - 1 - (1 << i) - (1 << j))
        if not model.holds(i, j, given)
    ]


def cells(i, j, given):
    """Each cell as the mask of the variables that are 1."""
    return [i | j | ones for ones in subsets(given)]


def with_flint(dag, statements, finish):
    n = len(dag.nodes)
    joint = JointPolynomials(dag, [2] * n)
    index = [tuple(ones >> v & 1 for v in range(n)) for ones in range(1 << n)]
    for i, j, given in statements:
        a, b, c, d = (joint.marginal(given | part) for part in (i | j, 0, i, j))
        for ones in cells(i, j, given):
            finish(
                a[index[ones]] * b[index[ones ^ i ^ j]] - c[index[ones ^ j]] * d[index[ones ^ i]]
            )


def singular_script(dag, statements, finish):
    n, model = len(dag.nodes), Parametrisation(dag)
    everything = (1 << n) - 1
    lines = [f"ring R = 0, ({', '.join(model.parameters(range(n)))}), lp; poly F; string T;"]
    for cell, image in zip(product((0, 1), repeat=n), model.joint(), strict=True):
        lines.append(f"poly M{everything}_{sum(s << v for v, s in enumerate(cell))} = {image};")
    for kept in reversed(range(everything)):
        bit = 1 << members(everything ^ kept)[-1]
        lines += (
            f"poly M{kept}_{ones} = M{kept | bit}_{ones} + M{kept | bit}_{ones | bit};"
            for ones in subsets(kept)
        )
    for i, j, given in statements:
        for ones in cells(i, j, given):
            a, b, c, d = (f"M{given | p}_{ones & (given | p)}" for p in (i | j, 0, i, j))
            lines.append(f"F = {a}*{b} - {c}*{d}; {finish}")
    return "\n".join([*lines, "kill R;\n"])


def singular_seconds(script):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "script"
        path.write_text(script + "quit;")
        return process("Singular", "-q", path)[0]


def compare(n, count):
    rng = random.Random(n)
    dags = [random_dag(n, rng) for _ in range(count)]
    work = [(dag, open_statements(dag)) for dag in dags]

    def ours(**form):
        return seconds(lambda: [len(dp.poly(dag, **form).polynomials) for dag in dags])

    def flint(finish, repeat=3):
        return seconds(lambda: [with_flint(*job, finish) for job in work], repeat)

    def row(form, time_taken, peer, peer_time):
        each = (duration(t / count) for t in (time_taken, peer_time))
        return [n, form, next(each), peer, next(each), f"{peer_time / time_taken:.1f}"]

    factoring, expanded = flint(lambda f: f.factor(), 1), ours(expand=True)
    yield row("`--factor`", ours(factor=True), "python-flint, expand and factor", factoring)
    yield row("default", ours(), "python-flint, expand and factor", factoring)
    yield row("`--expand`", expanded, "python-flint, with text", flint(str, 1))
    yield row("`--expand`", expanded, "python-flint, no text", flint(len))
    if shutil.which("Singular"):
        start = singular_seconds("")
        for peer, finish in (("Singular, with text", "T = string(F);"), ("Singular, no text", "")):
            script = "".join(singular_script(*job, finish) for job in work)
            yield row("`--expand`", expanded, peer, singular_seconds(script) - start)


def commands():
    def chain(n):
        return " -> ".join(f"V{v}" for v in range(1, n + 1))

    yield "a chain of 3", ["poly", chain(3), "V1 _||_ V3", "--to", "latex"]
    for n in (1000, 10_000):
        yield f"the ends of a chain of {n:,}", ["poly", chain(n), f"V1 _||_ V{n}"]
    yield "every statement of a random DAG on 7", ["poly", random_dag(7, random.Random(0))]
    yield "the global ideal of a chain of 7", ["ideal", chain(7), "--kind", "global"]
    if (alarm := SAMPLES / "bif" / "alarm.bif").exists():
        yield "alarm, one edge", ["poly", alarm, "INTUBATION _||_ SHUNT"]


if __name__ == "__main__":
    measured = ((name, *process(DAGPROOF, *arguments, repeat=1)) for name, arguments in commands())
    table(
        "`poly` and `ideal` as whole processes",
        ["input", "time", "memory"],
        ([name, duration(taken), f"{peak:.0f} MB"] for name, taken, peak in measured),
    )
    table(
        "All polynomials of a DAG",
        ["n", "form", "dagproof", "peer", "its time", "ratio"],
        (row for n, count in ((5, 12), (6, 6)) for row in compare(n, count)),
    )
