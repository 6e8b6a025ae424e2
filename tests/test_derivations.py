"""Derivations, read line by line against the textbook axioms."""

import random
from dataclasses import replace
from itertools import permutations, product

import networkx as nx
import pytest
from definitions import elementary_statements, subsets

import dagproof as dp
from dagproof.analysis.finding.refutation import ATLAS
from dagproof.graphs.derivation import Prover, Step

INTERSECTION = ["A _||_ B | C", "A _||_ C | B"]
# Studený's rule, which holds in every distribution and is no consequence of the axioms.
CYCLE = ["A _||_ B | C, D", "C _||_ D | A", "C _||_ D | B", "A _||_ B"]


def triples(statement):
    """A statement and its mirror image."""
    x, y, z = map(frozenset, (statement.left, statement.right, statement.given))
    return {(x, y, z), (y, x, z)}


def decomposition(known):
    return {(x, frozenset(part), z) for x, y, z in known for part in subsets(y) if part}


def weak_union(known):
    return {
        (x, part, z | y - part) for x, y, z in known for _, part, _ in decomposition({(x, y, z)})
    }


def both_ways(rule, known):
    """A rule applied to the right side, and then to the left."""
    for _ in range(2):
        known = {(y, x, z) for x, y, z in rule(known)}
    return known


def contraction(first, second):
    pairs = product(first, second)
    return {(x, y | w, z) for (x, y, z), (x2, w, zy) in pairs if x == x2 and zy == z | y}


def intersection(first, second):
    return {
        (x, y | w, zw - w)
        for (x, y, zw), (x2, w, zy) in product(first, second)
        if x == x2 and w <= zw and y <= zy and zw - w == zy - y
    }


def follows_in_the_atlas(premises, conclusion):
    """On four variables, with any others given throughout."""
    statements = [*premises, conclusion]
    four = sorted(
        {v for s in statements for v in s.variables}
        - set.intersection(*(set(s.given) for s in statements))
    )
    names = dict(zip(four, "ABCD", strict=False))
    assert len(four) == 4
    *holds, fails = (
        dp.Statement(names[s.left[0]], names[s.right[0]], [names[v] for v in s.given if v in names])
        for s in statements
    )
    return all(s.is_elementary for s in statements) and not dp.atlas(4).where(
        holds=holds, fails=fails
    )


def is_valid(steps, premises, graph=None, positive=False):
    for number, step in enumerate(steps, 1):
        if not all(0 < line < number for line in step.uses):
            return False
        used = [steps[line - 1].statement for line in step.uses]
        known = [triples(statement) for statement in used]
        match step.rule, len(used):
            case "premise", 0:
                gives = {t for premise in premises for t in triples(dp.Statement.parse(premise))}
            case "d-separation in the graph", 0 if graph:
                peer = graph.to_networkx()
                gives = {
                    t for t in triples(step.statement) if nx.is_d_separator(peer, *map(set, t))
                }
            case "decomposition", 1:
                gives = both_ways(decomposition, known[0])
            case "weak union", 1:
                gives = both_ways(weak_union, known[0])
            case "decomposition and weak union", 1:
                gives = both_ways(weak_union, both_ways(decomposition, known[0]))
            case "contraction", 2:
                gives = contraction(*known) | contraction(*known[::-1])
            case "intersection", 2 if positive:
                gives = intersection(*known)
            case rule, _ if rule == ATLAS and follows_in_the_atlas(used, step.statement):
                continue
            case _:
                return False
        if not gives & triples(step.statement):
            return False
    return bool(steps)


def random_statement(nodes, rng):
    left, right, *others = rng.sample(nodes, len(nodes))
    parts = [left], [right], [], []
    for node in others:
        parts[rng.choice([0, 1, 2, 2, 2, 3, 3])].append(node)
    return dp.Statement(*parts[:3])


@pytest.mark.parametrize("positive", [False, True])
def test_all_that_is_known_has_a_valid_derivation(positive):
    rng, rules = random.Random(1), set()
    for _ in range(60):
        nodes = tuple("ABCDEF"[: rng.randint(3, 6)])
        premises = [random_statement(nodes, rng) for _ in range(rng.randint(1, 4))]
        edges = [(a, b) for a, b in permutations(nodes, 2) if a < b and rng.random() < 0.7]
        graph = dp.Dag(edges, nodes) if rng.random() < 0.3 else None
        prover = Prover(nodes, premises, graph)
        while positive and prover.intersect():
            pass
        wide = [s for s in (random_statement(nodes, rng) for _ in range(30)) if s in prover.known]
        for conclusion in [*list(prover.known)[::3], *wide]:
            steps = prover.derive(conclusion)
            assert steps[-1].statement == conclusion
            assert is_valid(steps, premises, graph, positive)
            assert {line for step in steps for line in step.uses} == set(range(1, len(steps)))
            rules |= {step.rule for step in steps}
    assert len(rules) == 6 + positive


@pytest.mark.parametrize("positive", [False, True])
def test_the_prover_knows_all_that_the_axioms_give(positive):
    rng, nodes = random.Random(2), tuple("ABCD")
    for _ in range(25):
        premises = [random_statement(nodes, rng) for _ in range(3)]
        known, before = set().union(*map(triples, premises)), None
        while known != before:
            before = known
            known = known | decomposition(known) | weak_union(known) | contraction(known, known)
            known |= intersection(known, known) if positive else set()
            known |= {(y, x, z) for x, y, z in known}
        prover = Prover(nodes, premises)
        while positive and prover.intersect():
            pass
        assert set(prover.known) == {s for s in elementary_statements(nodes) if triples(s) <= known}


def test_the_atlas_gives_what_the_axioms_do_not():
    result = dp.implies(CYCLE, "C _||_ D")
    assert (result.implied, result.rests_on) == (True, "atlas")
    assert "Matúš" in result.reason
    assert is_valid(result.derivation, CYCLE)


def test_the_atlas_applies_given_further_variables():
    premises = [f"{s}, E" if "|" in s.replace("_||_", "") else f"{s} | E" for s in CYCLE]
    result = dp.implies(premises, "C _||_ D | E")
    assert result.rests_on == "atlas"
    assert is_valid(result.derivation, premises)
    assert dp.implies([*premises[:3], CYCLE[3]], "C _||_ D | E").implied is False


def test_the_weakest_rules_are_used():
    assert (
        dp.implies(["A _||_ B", *INTERSECTION], "A _||_ B, C", positive=True).rests_on
        == "semigraphoid"
    )
    assert dp.implies(INTERSECTION, "A _||_ B, C", positive=True).rests_on == "graphoid"


def test_the_checker_catches_planted_faults():
    steps = dp.implies(INTERSECTION, "A _||_ B", positive=True).derivation
    assert is_valid(steps, INTERSECTION, positive=True)
    assert not is_valid(steps, INTERSECTION)
    assert not is_valid(steps, INTERSECTION[:1], positive=True)
    for line, fault in [
        (2, {"rule": "contraction"}),
        (2, {"uses": (1, 4)}),
        (3, {"rule": "weak union"}),
        (3, {"statement": dp.Statement.parse("B _||_ C")}),
    ]:
        wrong = [*steps[:line], replace(steps[line], **fault), *steps[line + 1 :]]
        assert not is_valid(wrong, INTERSECTION, positive=True)
    *given, last = dp.implies(CYCLE, "C _||_ D").derivation
    assert not is_valid([*given, Step(last.statement, ATLAS, last.uses[1:])], CYCLE)
