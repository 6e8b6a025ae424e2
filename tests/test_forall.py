"""`forall` as a plain call and under pytest."""

import subprocess
import sys
from itertools import permutations, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import dagproof as dp
from dagproof.checks.claim import Shard
from dagproof.checks.domains import Domain

EXAMPLES = Path(__file__).parents[1] / "examples" / "test_claims.py"
HEADER = "import sys, unittest, pytest\nimport dagproof as dp\n"


@pytest.fixture
def run_pytest(pytester, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")  # other plugins only cost time

    def run_pytest(source, *options):
        pytester.makepyfile(HEADER + source)
        return pytester.runpytest_inprocess("-p", "dagproof.checks.pytest_plugin", *options)

    return run_pytest


def nodes(n):
    return "ABCDEFGHI"[:n]


@given(
    st.lists(st.sampled_from([dp.dags, dp.classes, dp.statements, nodes]), min_size=1, max_size=2),
    st.integers(1, 3),
    st.integers(1, 7),
)
def test_shards_hold_every_case_once(sources, n, parts):
    domain = Domain.of(*sources)
    domain.shards(n)
    found = [repr(case) for k in range(parts) for case, _ in domain.cases(Shard(n, k, parts))]
    assert sorted(found) == sorted(map(repr, product(*(source(n) for source in sources))))
    assert domain.visits(n) <= len(found)


@pytest.mark.parametrize("sources", [[dp.pairs(dp.shapes)], [dp.shapes, dp.shapes]])
def test_pairs_of_shapes_reach_every_pair_by_relabelling(sources):
    def renamed(g, new):
        return dp.Dag([(new[a], new[b]) for a, b in g.edges], "ABC")

    cases = list(Domain.of(*sources).cases(Shard(3)))
    names = [dict(zip("ABC", order, strict=True)) for order in permutations("ABC")]
    reached = {(renamed(g, new), renamed(h, new)) for (g, h), _ in cases for new in names}
    assert len(reached) == sum(weight for _, weight in cases) == 25 * 25


@pytest.mark.parametrize("domain", [dp.dags, dp.shapes])
def test_the_pasted_counterexample_is_smallest_and_fails_again(domain):
    @dp.forall(dp.pairs(domain), up_to=4)
    def claim(g, h):
        dp.assume(g.skeleton() == h.skeleton())
        assert g.independencies() == h.independencies()

    with pytest.raises(AssertionError) as failure:
        claim()
    python = failure.value.__notes__[0].splitlines()[1].strip()
    graphs = eval(python, {"dp": dp, "claim": dict}).values()
    assert [(len(g.nodes), len(g.edges)) for g in graphs] == [(3, 2), (3, 2)]
    with pytest.raises(AssertionError):
        eval(python, {"dp": dp, "claim": claim})
    claim(g=dp.Dag.parse("A -> B"), h=dp.Dag.parse("B -> A"))


def test_the_fewest_edges_win_where_shapes_do_not_come_in_that_order():
    sizes = [len(g.edges) for g in dp.shapes(4)]
    late = next(g for k, g in enumerate(dp.shapes(4)) if len(g.edges) < max(sizes[:k], default=0))
    claim = dp.forall(dp.shapes)(
        lambda g: len(g.nodes) < 4 or (g != late and len(g.edges) <= len(late.edges))
    )
    with pytest.raises(AssertionError, match=str(late)):
        claim()


def test_a_failure_keeps_the_assertion_detail(run_pytest):
    result = run_pytest("@dp.forall(dp.dags)\ndef test_it(g):\n    assert len(g.edges) < 1")
    result.stdout.fnmatch_lines(["E*assert 1 < 1", "E*test_it(g=dp.Dag.parse('A -> B'))"])


def test_unequal_models_are_shown_as_statements(run_pytest):
    result = run_pytest(
        "@dp.forall(dp.pairs(dp.dags))\ndef test_it(g, h):\n"
        "    assert g.independencies() == h.independencies()"
    )
    result.stdout.fnmatch_lines(["E*only on the left: A _||_ B"])


@pytest.mark.parametrize("expected", ["proved", "refuted"])
def test_no_accident_passes(run_pytest, expected):
    accidents = [
        *(f"return {value}" for value in ("0", "1", "[]", "'ok'", "(False for _ in 'a')")),
        *(f"pytest.{outcome}('no')" for outcome in ("skip", "xfail", "exit")),
        "pytest.importorskip('no_such_module')",
        "raise unittest.SkipTest",
        "raise StopIteration",
        "sys.exit(0)",
        "g.no_such_method()",
    ]
    bodies = [f"if g.edges: {line}" for line in accidents] + ["dp.assume(False)"]
    source = "".join(
        f"@dp.forall(dp.dags, expected={expected!r})\ndef test_{k}(g):\n    {body}\n"
        for k, body in enumerate(bodies)
    )
    run_pytest(source, "--tb=line").assert_outcomes(failed=len(bodies))


def test_fixtures_parameters_methods_and_the_size_option(run_pytest):
    result = run_pytest(
        """
SET_UP = []
@pytest.fixture
def seen():
    SET_UP.append([])
    return SET_UP[-1]

@pytest.mark.parametrize("k", [3, 4])
@dp.forall(dp.dags, up_to=5)
def test_both(g, seen, k):
    seen.append(g)
    assert len(g.edges) <= k

def test_each_was_set_up_once():
    assert [len(seen) for seen in SET_UP] == [29, 29]

class TestMethods:
    @dp.forall(dp.classes)
    def test_method(self, c, tmp_path):
        assert isinstance(self, TestMethods) and c.size and tmp_path.is_dir()

    @staticmethod
    @dp.forall(dp.dags, expected="refuted")
    def test_false_only_on_four(g):
        return len(g.nodes) < 4

class TestUnit(unittest.TestCase):
    @dp.forall(dp.dags, expected="refuted")
    def test_method(self, g):
        self.assertFalse(g.edges)
""",
        "--dagproof-up-to=3",
    )
    result.assert_outcomes(passed=6)
    result.stdout.fnmatch_lines(["*test_method: proved up to n = 3, with 11 classes*"])


def test_parameters_in_the_wrong_order_do_not_pass(run_pytest):
    result = run_pytest("@dp.forall(dp.dags)\ndef test_it(tmp_path, g): pass")
    result.assert_outcomes(errors=1)


def test_a_claim_stated_to_be_false_fails_if_it_is_true():
    with pytest.raises(AssertionError, match=r"stated to be false.*543 labelled DAGs"):
        dp.forall(dp.dags, expected="refuted")(lambda g: True)()


def generator(g):
    yield


async def coroutine(g): ...


def swapped(s: dp.Statement, g: dp.Dag): ...


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: dp.forall(dp.dags)(generator), "yield or async"),
        (lambda: dp.forall(dp.dags)(coroutine), "yield or async"),
        (lambda: dp.forall(dp.dags, dp.statements)(swapped), "order of the domains"),
        (lambda: dp.forall(dp.pairs(dp.dags))(lambda g: True), "2 leading"),
        (lambda: dp.forall(dp.dags)(dp.forall(dp.dags)(lambda g, h: True)), "one forall"),
        (lambda: dp.forall(dp.dags(3)), r"not dp.dags\(4\)"),
        (lambda: dp.forall(dp.shapes, nodes), "can miss cases"),
        (lambda: dp.forall(dp.dags, up_to=0), "up_to"),
        (lambda: dp.forall(dp.dags, expected="false"), "'refuted'"),
        (lambda: dp.forall(), "range over"),
        (lambda: dp.forall(dp.dags, up_to=7)(lambda g: 0)(), "1,138,779,265.*shapes.*f check"),
        (lambda: dp.forall(dp.shapes, up_to=10**6)(lambda g: 0)(), "at least"),
        (lambda: dp.forall(lambda n: range(10**12))(lambda k: 0)(), "more than 500,000"),
    ],
)
def test_refusals(attempt, words):
    with pytest.raises(dp.DagproofError, match=words):
        attempt()


def test_a_domain_that_runs_dry_does_not_pass():
    once = {n: dp.dags(n) for n in (1, 2)}
    with pytest.raises(dp.DagproofError, match="weights add up"):
        dp.forall(once.get, up_to=2)(lambda g: True)()


def test_stripped_assertions_are_refused():
    source = "import dagproof as dp\n@dp.forall(dp.dags)\ndef f(g): assert False\nf()"
    done = subprocess.run([sys.executable, "-O", "-c", source], capture_output=True, text=True)
    assert done.returncode and "remove asserts" in done.stderr


def test_the_installed_plugin_loads_nothing_heavy(pytester):
    pytester.makepyfile(
        "import sys\ndef test_it():\n"
        "    assert not {'numpy', 'dagproof.graphs', 'dagproof.checks.plan'} & set(sys.modules)"
    )
    pytester.runpytest_subprocess("--dagproof-up-to=3").assert_outcomes(passed=1)


def test_the_examples(run_pytest):
    run_pytest(EXAMPLES.read_text(), "--dagproof-up-to=3").assert_outcomes(passed=12)
