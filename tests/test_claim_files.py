"""Users' claims through `check`: on several cores, on a cluster and under a checkpoint."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import dagproof as dp
from dagproof.checks.claim import Shard

EXAMPLES = Path(__file__).parents[1] / "examples" / "test_claims.py"
HEADER = "import dataclasses, functools, sys, pytest\nimport dagproof as dp\n"
WITH_HELPERS = """
import edge_helper
NAMES, CHAIN = {"A", "B", "C", "D"}, dp.Dag.parse("A -> B -> C")

@dataclasses.dataclass
class Bound:
    most: int

@functools.cache
def pairs(n):
    return n and pairs(n - 1) + n - 1

def some(n):
    return [g for g in dp.dags(n) if len(g.edges) != 1]

@dp.forall(some)
def true(g):
    print("noise")
    assert set(g.nodes) <= NAMES and CHAIN.edges
    assert edge_helper.edges(g) <= Bound(pairs(len(g.nodes))).most

@dp.forall(dp.dags, expected="refuted")
def false(g):
    assert edge_helper.edges(g) < 4
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "edge_helper.py").write_text("SEEN = []\ndef edges(g): return len(g.edges)")

    def write(source, name="claims.py"):
        (tmp_path / name).write_text(HEADER + source)
        return tmp_path / name

    yield write
    sys.modules.pop("edge_helper", None)


def rows(outcome):
    return [(c["id"], c["n"], c["status"]) for c in outcome.json["claims"]]


def test_the_examples_come_out_alike_on_any_number_of_cores(run):
    one, two = (run("check", EXAMPLES, "-n", 3, "--json", "-j", jobs) for jobs in (1, 2))
    assert one == two and one.status == 0
    assert [status for *_, status in rows(one)] == ["proved"] * 8 + ["refuted"] * 4


def test_a_decorated_function_beside_a_claim_of_the_paper():
    report = dp.check("entailment", dp.forall(dp.shapes)(lambda g: True), n=5)
    assert [(r.status, r.covered) for r in report.claims] == [("proved", 29_281)] * 2


def test_a_counterexample_names_its_line(run, write):
    outcome = run("check", write("@dp.forall(dp.dags)\ndef f(g):\n    assert not g.edges, 'oh'"))
    assert outcome.status == 1
    assert "f(g=dp.Dag.parse('A -> B'))\n  claims.py:5: AssertionError: oh" in outcome.out


@pytest.mark.parametrize("domain", [dp.dags, dp.shapes])
def test_after_a_counterexample_only_sparser_cases_are_tried(domain, tmp_path):
    smallest = [g for g in dp.shapes(5) if len(g.edges) == 3][-1]

    @dp.forall(domain, up_to=5)
    def claim(g):
        return len(g.nodes) < 5 or (len(g.edges) < 4 and g != smallest)

    def interrupt(stage, done, total):
        if stage.endswith("5") and done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        dp.check(claim, jobs=1, checkpoint=tmp_path / "saved", progress=interrupt)
    [result] = dp.check(claim, jobs=1).claims
    for options in ({"jobs": 2}, {"checkpoint": tmp_path / "saved"}):
        assert dp.check(claim, **options).claims == (result,)
    assert result.finding.data["case"] == {"g": f"dp.{smallest!r}"}
    parts = result.claim.shards(5)
    unaided = [result.claim.examine(Shard(5, k, parts)) for k in range(parts)]
    assert result.examined < sum(evidence.examined for evidence in unaided)


def test_parameters_methods_and_selection(run, write):
    file = write("""
@pytest.mark.parametrize("k", [1, pytest.param(6), 6])
class TestEdges:
    @pytest.mark.parametrize("a, b", [(0, [])])
    @dp.forall(dp.dags)
    def test_few(self, g, k, a, b):
        return len(g.edges) <= k

@dp.forall(dp.dags)
def test_fixture(g, tmp_path): ...
""")
    assert run("check", file).refused("test_fixture", "tmp_path", "FILE::NAME")
    assert rows(run("check", f"{file}::TestEdges", "--json")) == [
        ("TestEdges::test_few[1-0-b0]", 3, "refuted"),
        ("TestEdges::test_few[6-0-b0]", 4, "proved"),
        ("TestEdges::test_few[6-0-b0] #2", 4, "proved"),
    ]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("expected", ["proved", "refuted"])
def test_accidents_are_undecided(run, write, expected, jobs):
    bodies = ["1 / 0", "pytest.skip()", "pytest.xfail()", "sys.exit(0)", "return 1", "dp.assume(0)"]
    bodies += [f"{shared}.append(g)" for shared in ("SEEN", "edge_helper.SEEN", "Box.seen")]
    source = "import edge_helper\nSEEN = []\nclass Box: seen = []\n" + "".join(
        f"@dp.forall(dp.dags, expected={expected!r})\ndef f{k}(g):\n"
        f"    dp.assume(len(g.nodes) == 4)\n    {body}\n"
        for k, body in enumerate(bodies)
    )
    outcome = run("check", write(source), "--json", "-j", jobs)
    assert outcome.status == 3
    assert [status for *_, status in rows(outcome)] == ["undecided"] * len(bodies)


CLAIM = "@dp.forall(dp.dags)\ndef f(g): ...\n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def test_plain(): ...", "no function under @dp.forall"),
        (CLAIM + "@dp.forall\ndef test_bare(g): ...", "needs domains"),
        ("def broken(:", "line 3: SyntaxError"),
        ("\nimport no_such_module", "line 4: ModuleNotFoundError"),
        ("sys.exit(0)", "line 3: SystemExit"),
        ("@functools.cache\n" + CLAIM, "decorator above"),
        ("@pytest.mark.usefixtures('x')\n" + CLAIM, "fixture"),
        ("@pytest.fixture(autouse=True)\ndef x(): ...\n" + CLAIM, "fixture"),
        ("@pytest.mark.parametrize('k', [])\n" + CLAIM, "zero cases"),
        ("G = dp.dags(3)\n@dp.forall(dp.dags)\ndef f(g): next(G)", "cannot be sent"),
        ("@dp.forall(dp.dags, up_to=8)\ndef f(g): ...", "783,702,329,343"),
        (
            "import random\n@dp.forall(lambda n: random.SystemRandom().sample(range(200), 200))\n"
            "def f(k): ...",
            "same order",
        ),
    ],
)
def test_refusals(run, write, source, words):
    assert run("check", write(source)).refused(words)


def test_a_missing_file(run):
    assert run("check", "absent.py").refused("absent.py", "No such file")


def test_a_checkpoint_serves_only_the_same_code(run, write, tmp_path):
    file = write(WITH_HELPERS)
    command = ["check", str(file), "--json", "--checkpoint", str(tmp_path / "saved.json")]
    first = run(*command)
    again = subprocess.run(
        [sys.executable, "-m", "dagproof", *command],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONHASHSEED": "1"},
    )
    assert (first.status, again.stdout, again.stderr) == (0, first.out, "")  # and no case ran
    write(WITH_HELPERS.replace("< 4", "< 5"))
    assert run(*command).refused("checkpoint of other")
    write(WITH_HELPERS)
    write("def edges(g): return 0", "edge_helper.py")
    del sys.modules["edge_helper"]
    assert run(*command).refused("checkpoint of other")


def test_a_worker_that_cannot_see_the_file(run, write, tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        file = write(WITH_HELPERS)
        local = run("check", file, "--json")
        write(WITH_HELPERS + "import os; os.remove(__file__); os.remove(edge_helper.__file__)")
        remote = run("check", file, "--json", "--scheduler", cluster.scheduler_address)
    assert not file.exists()
    assert remote.status == 0 and remote.json["claims"] == [
        claim | {"method": other["method"]}
        for claim, other in zip(local.json["claims"], remote.json["claims"], strict=True)
    ]
