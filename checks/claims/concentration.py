"""The inequalities behind the paper's test (Lemma A.17 and Proposition A.19)."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise, product
from math import factorial, prod
from random import Random
from typing import Any

from flint import arb, fmpq

from ...algebra.distribution import Distribution
from ...graphs.statement import Statement
from ...learning import l1_test as bounds
from ...notation.numbers import roughly
from ..claim import FIXED_EXAMPLES, Claim, Evidence, Finding, Options, Shard, Status

LIPSCHITZ = 8
"""|L1(P) - L1(Q)| is at most this many times TV(P, Q)."""

_SAMPLE_SIZES = {2: (10, 30, 100, 300), 3: (10, 25, 50), 4: (12, 24)}  # by number of cells
_EPSILONS = [Fraction(1, d) for d in (2, 3, 4, 6, 10)]
_PAIRS = 200


def hoeffding(options: Options) -> Claim:
    return Claim(
        id="hoeffding",
        statement="With k cells and N observations, Pr[TV(empirical, P) ≥ ε] ≤ 2^k exp(-2Nε²).",
        source="Lemma A.17",
        method="exact multinomial tails on a grid of P, N and ε, against rigorous intervals "
        "around the bound, wherever that is below 1",
        remains="The inequality for all k, N, P and ε, from Hoeffding's.",
        instance=_tail_instance,
        examine=_examine_tails,
        unit="tails",
        expected=Status.TESTED,
        establishes=Status.TESTED,
        **FIXED_EXAMPLES,
    )


def l1_test(options: Options) -> Claim:
    return Claim(
        id="l1-test",
        statement=f"L1 moves by at most {LIPSCHITZ} TV, so a dependence persists within "
        f"L1/{LIPSCHITZ}, and the test's errors have the stated bounds.",
        source="Lemmas A.1 and A.13; Proposition A.19",
        method="exact L1 and TV on seeded pairs of distributions; the error bounds derived "
        "symbolically from these and Lemma A.17",
        remains="The inequality for all pairs. The error bounds exceed 1 at every N that can be "
        "enumerated, so they are derived and not observed.",
        instance=_pair_instance,
        examine=_examine_l1,
        unit="inequalities",
        expected=Status.TESTED,
        establishes=Status.TESTED,
        **FIXED_EXAMPLES,
    )


def log_tail_bound(cells: Any, rows: Any, epsilon: Any, ln2: Any) -> Any:
    """The logarithm of Lemma A.17's bound, for intervals or for symbols."""
    return cells * ln2 - 2 * rows * epsilon**2


def _bound(cells: int, rows: int, epsilon: Fraction) -> arb:
    exponent: arb = log_tail_bound(cells, rows, _interval(epsilon), arb(2).log())
    return exponent.exp()


def _interval(number: Fraction) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def _tails(weights: tuple[int, ...], rows: int) -> dict[Fraction, Fraction]:
    """Pr[TV(empirical, P) ≥ ε] for each ε, where P is proportional to the weights."""
    total, mass = sum(weights), dict[int, int]()
    for bars in combinations(range(rows + len(weights) - 1), len(weights) - 1):
        counts = [b - a - 1 for a, b in pairwise((-1, *bars, rows + len(weights) - 1))]
        gap = sum(abs(c * total - w * rows) for c, w in zip(counts, weights, strict=True))
        ways = factorial(rows) // prod(map(factorial, counts))
        mass[gap] = mass.get(gap, 0) + ways * prod(map(pow, weights, counts))
    return {
        e: Fraction(sum(m for gap, m in mass.items() if gap >= 2 * e * rows * total), total**rows)
        for e in _EPSILONS
    }


def _examine_tails(shard: Shard) -> Evidence:
    evidence = Evidence()
    for cells, sizes in _SAMPLE_SIZES.items():
        for weights, rows in product(combinations_with_replacement((1, 2, 7), cells), sizes):
            for epsilon, tail in _tails(weights, rows).items():
                # A comparison of intervals is true only if it is true of all their points.
                if (bound := _bound(cells, rows, epsilon)) < 1:
                    text = f"P ∝ {weights}, N = {rows}, ε = {epsilon}: the tail is {roughly(tail)}"
                    failure = Finding(f"{text} against {bound}", refutes=_interval(tail) > bound)
                    evidence += Evidence(
                        1, 1, failure=None if _interval(tail) <= bound else failure
                    )
    return evidence


def _tail_instance() -> str:
    epsilon, rows = Fraction(1, 10), 100
    tail, bound = roughly(_tails((1, 1), rows)[epsilon]), _bound(2, rows, epsilon).str(3)
    return f"For a fair coin, N = {rows} and ε = {epsilon}, the tail is {tail}; the bound, {bound}."


def _pairs() -> Iterator[tuple[Distribution, Distribution, Statement]]:
    """Near and far pairs, with zeros, since L1 is steepest at the boundary."""
    random = Random(0)
    for _ in range(_PAIRS):
        states = {node: random.choice((2, 3)) for node in "ABC"}
        cells = list(product(*map(range, states.values())))
        first = {
            cell: random.choice((1, 30, 100)) for cell in random.sample(cells, random.randint(1, 8))
        }
        second = first | {cell: random.choice((1, 5, 200)) for cell in random.sample(cells, 2)}
        p, q = (
            Distribution(states, {c: Fraction(w, sum(table.values())) for c, w in table.items()})
            for table in (first, second)
        )
        for statement in ("A _||_ B", "A _||_ B | C", "A _||_ B, C"):
            yield p, q, Statement.parse(statement)


def _examine_l1(shard: Shard) -> Evidence:
    met = _derivations()
    for number, (p, q, statement) in enumerate(_pairs()):
        before, after, distance = p.l1(statement), q.l1(statement), p.distance(q)
        case = (
            f"pair {number}, where L1 of {statement} goes from {before} to {after} over {distance}"
        )
        met[f"the constant {LIPSCHITZ} on {case}"] = abs(before - after) <= LIPSCHITZ * distance
        if distance < before / LIPSCHITZ:
            met[f"the radius on {case}"] = after > 0
    failure = next((Finding(f"{what} fails") for what, true in met.items() if not true), None)
    return Evidence(len(met), len(met), failure=failure)


def _derivations() -> dict[str, bool]:
    from sympy import Rational, expand, log, symbols

    k, n, l1 = symbols("k N L", positive=True)
    threshold, ln2 = n ** Rational(-1, 4), log(2)
    # If the statement holds, a rejection needs TV(empirical, P) ≥ threshold / 8.
    rejection = log_tail_bound(k, n, threshold / LIPSCHITZ, ln2)
    # If not, then with enough rows the threshold is at most this, and an acceptance needs the
    # sample to make up what is left of L1 after moving L / 32 to the true distribution.
    low_threshold = threshold.subs(n, bounds.rows_needed(l1))
    acceptance = log_tail_bound(
        k, n, (l1 - LIPSCHITZ * l1 / 32 - low_threshold) * Rational(1, LIPSCHITZ), ln2
    )
    return {
        "the bound on false rejections": expand(
            rejection - bounds.log_false_rejection(k, n, ln2=ln2)
        )
        == 0,
        "the bound on false acceptances": expand(
            acceptance - bounds.log_false_acceptance(k, n, l1, ln2=ln2)
        )
        == 0,
    }


def _pair_instance() -> str:
    p, q, statement = next(pair for pair in _pairs() if pair[0].l1(pair[2]))
    before, after, distance = map(roughly, (p.l1(statement), q.l1(statement), p.distance(q)))
    return (
        f"In one pair at a distance of {distance}, L1 of {statement} goes from {before} to {after}."
    )
