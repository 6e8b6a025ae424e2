"""Every command and its Python function, on a small, a usual and a much larger input.

Both are timed once, as whole processes, with the peak memory of the largest process. The command
writes its default output to nowhere; the function only returns. Inputs are seeded and random, or
public. Arguments on the command line choose the commands to time.
"""

import json
import os
import random
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

from bench_questions import sparse
from harness import DAGPROOF, SAMPLES, duration, process, random_dag, table
from random_networks import random_network

import dagproof as dp
from dagproof.learning.sampling import sample_csv

CLAIM = """import dagproof as dp
@dp.forall(dp.dags)
def test_claim(g):
    assert len(g.cpdag().edges) == len(g.edges)
"""


def saved(name, value):
    Path(name).write_text(value if isinstance(value, str) else json.dumps(value.to_json()))
    return name


def linear_model(graph, rng):
    return dp.LinearModel(
        {edge: Fraction(rng.randrange(1, 1000), 1000) for edge in graph.edges},
        dict.fromkeys(graph.nodes, 1),
    )


def all_dags():
    for n in (4, 6, 7):
        yield f"every claim, n = {n}", ["check", "-n", n], f"dp.check(n={n})"
    for n in (4, 7):
        call = f"dp.check('gaussian-entailment', n={n})"
        yield f"Gaussian, n = {n}", ["check", "gaussian-entailment", "-n", n], call
    for n, states in ((4, 3), (5, 2), (6, 2)):
        arguments = ["check", "entailment", "--expand", "-n", n, "--states", states]
        call = f"dp.check('entailment', n={n}, expand=True, states={states})"
        yield f"`--expand`, n = {n}, {states} states", arguments, call
    for n in (4, 5, 6):
        arguments = ["check", saved("claim.py", CLAIM), "-n", n]
        yield f"a user's claim, n = {n}", arguments, f"dp.check('claim.py', n={n})"
    for n in (4, 7, 8):
        yield f"n = {n}", ["count", "-n", n], f"dp.count(n={n})"
    for kind, n in (("dags", 4), ("classes", 5), ("shapes", 7), ("dags", 6)):
        yield f"{kind}, n = {n}", ["list", kind, "-n", n], f"sum(1 for _ in dp.{kind}({n}))"
    for n in (3, 4):
        yield f"n = {n}", ["atlas", "-n", n], f"dp.atlas({n}).secured"
        yield f"our learner, n = {n}", ["audit", "-n", n], f"dp.audit(n={n})"


def one_graph(rng):
    for n in (10, 1000, 10_000):
        g, size, s = saved(f"g{n}.json", sparse(n, rng)), f"{n:,} nodes", f"V1 _||_ V{n - 1} | V5"
        yield size, ["entails", g, s], f"dp.entails({g!r}, {s!r})"
        yield size, ["equivalence", g], f"dp.equivalence({g!r})"
        yield size, ["convert", g, "--to", "dot"], f"dp.convert({g!r}, to='dot')"
    for n in (5, 12, 15):
        g = saved(f"i{n}.json", random_dag(n, rng, 3 / n))
        yield f"{n} nodes", ["independencies", g], f"sum(1 for _ in dp.independencies({g!r}))"
    for n in (8, 40, 400):
        g = saved(f"d{n}.json", random_dag(n, rng, 3 / n))
        yield f"{n} nodes", ["draw", g, "-o", "g.svg"], f"dp.draw({g!r}).save('g.svg')"
    for n in (4, 6, 7):
        g = str(random_dag(n, rng))
        yield f"every statement, {n} nodes", ["poly", g], f"dp.poly({g!r})"
        yield f"Gaussian, {n} nodes", ["poly", g, "--gaussian"], f"dp.poly({g!r}, gaussian=True)"
    for n in (4, 6, 8):
        g = str(random_dag(n, rng))
        yield f"{n} nodes", ["ideal", g], f"dp.ideal({g!r})"
        yield f"Gaussian, {n} nodes", ["ideal", g, "--gaussian"], f"dp.ideal({g!r}, gaussian=True)"


def networks(rng):
    files = {}
    for n in (4, 8, 12):
        files[f"{n} binary nodes"] = saved(f"n{n}.json", random_network(n, rng, 3 / n))
        files[f"linear, {n} nodes"] = saved(f"l{n}.json", linear_model(random_dag(n, rng), rng))
    for size, path in files.items():
        yield size, ["perturb", path, "--within", "1e-6"], f"dp.perturb({path!r}, within='1e-6')"
        dp.certify(dp.classify(path), to_file=f"c{path}")
        yield size, ["verify", f"c{path}"], f"dp.verify('c{path}')"
    files["linear, 100 nodes"] = saved("l100.json", linear_model(random_dag(100, rng, 0.03), rng))
    for name in ("asia", "sachs", "child", "alarm", "insurance", "munin"):
        for path in SAMPLES.glob(f"bif/{name}.bif*"):
            files[name] = str(path)
    for size, path in files.items():
        yield size, ["classify", path], f"dp.classify({path!r})"
    for n, rows in ((5, 10_000), (8, 100_000), (8, 1_000_000)):
        path = saved(f"data{rows}.csv", sample_csv(random_network(n, rng), rows))
        yield f"{n} variables, {rows:,} rows", ["learn", path], f"dp.learn({path!r})"
    for n in (3, 5, 8):
        path = saved(f"s{n}.json", random_network(n, rng))
        yield f"{n} binary nodes", ["simulate", path], f"dp.simulate({path!r})"


def examples(rng):
    for n in (3, 4, 6):
        chain = [chr(65 + v) for v in range(n)]
        g, s = " -> ".join(chain), f"A _||_ {chain[-1]}"
        arguments = ["find", "--graph", g, "--holds", s, "--exactly"]
        yield f"a chain of {n}", arguments, f"dp.find({g!r}, holds={s!r}, exactly=True)"
    for n in (4, 6, 10):
        picks = [rng.sample([chr(65 + v) for v in range(n)], n // 2 + 1) for _ in range(n)]
        *premises, last = (str(dp.Statement(a, b, rest)) for a, b, *rest in picks)
        yield f"{n} variables", ["implies", *premises, last], f"dp.implies({premises}, {last!r})"


def measured(size, arguments, call):
    command = process(DAGPROOF, *arguments, repeat=1, statuses=(0, 3))
    function = process(sys.executable, "-c", f"import dagproof as dp; {call}", repeat=1)
    cells = (f"{duration(taken)}, {peak:.0f} MB" for taken, peak in (command, function))
    return f"`{arguments[0]}`", size, *cells


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        seeded = (family(random.Random(11)) for family in (one_graph, networks, examples))
        cases = [*all_dags(), *(case for family in seeded for case in family)]
        names = sys.argv[1:] or dict.fromkeys(arguments[0] for _, arguments, _ in cases)
        rows = (measured(*case) for name in names for case in cases if case[1][0] == name)
        table("Every command", ["command", "input", "the command", "the function"], rows)
