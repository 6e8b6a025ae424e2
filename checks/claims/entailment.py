"""d-separation against the CPT polynomials (Lemmas A.1 to A.15)."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...algebra import points
from ...errors import LimitError
from ...formats.files import PathLike
from ...graphs.bits import pairs, subsets
from ...graphs.dag import Dag
from ...graphs.orderly import MAX_SHAPE_NODES
from ...graphs.statement import Statement
from ..claim import Claim, Evidence, Finding, Options, Shard, shape_shards
from ..proofs import prove_shard
from ..visiting import finding_on, visit_shapes

MAX_EXPANDED_CELLS = 100
# Sixty-four bits are slower, but they leave far fewer residues that are zero by chance.
_POINTS = [partial(points.violated, seed=0, word=np.uint32)] + [
    partial(points.violated, seed=seed, word=np.uint64) for seed in range(1, 12)
]


def entailment(options: Options) -> Claim:
    claim = Claim(
        id="entailment",
        statement="A statement is d-separated exactly when all its CPT polynomials are zero, "
        "for any numbers of states.",
        source="Lemma A.3",
        method="a split for each d-separated statement, and a point that violates all the others",
        remains="The same for any number of variables.",
        instance=_instance,
        certify=partial(_certify, "entailment", 2),
        examine=_by_splits_and_points,
        limit=MAX_SHAPE_NODES,
        shards=partial(shape_shards, grain=16_000),
    )
    if not options.expand:
        return claim
    if options.states**2 > MAX_EXPANDED_CELLS:
        raise LimitError(
            f"--expand is limited to joint tables of {MAX_EXPANDED_CELLS} cells; "
            "without it, the proof covers any number of states"
        )
    return replace(
        claim,
        method=f"{claim.method}; again by literal expansion with {options.states} states",
        examine=partial(_again_by_expansion, options.states),
        limit=max(n for n in range(1, 9) if options.states**n <= MAX_EXPANDED_CELLS),
        shards=partial(shape_shards, grain=16),
    )


def open_dense(options: Options) -> Claim:
    """The point of `entailment` is one point for the whole graph, so it settles this too."""
    return replace(
        entailment(Options()),
        id="open-dense",
        statement=f"Each DAG has one strictly positive rational point, with {options.states} "
        "states, that violates every statement that the DAG does not entail.",
        source="Lemmas A.1 to A.15",
        remains="That a polynomial which is not zero vanishes on no open set, so that the faithful "
        "distributions of a graph are open and dense among its distributions.",
        certify=partial(_certify, "open-dense", options.states),
        can_refute=False,
    )


def _by_splits_and_points(shard: Shard) -> Evidence:
    return prove_shard(_POINTS, shard)


def _again_by_expansion(states: int, shard: Shard) -> Evidence:
    expanded = visit_shapes(partial(_expand, states), shard)
    proved = _by_splits_and_points(shard)
    return expanded + Evidence(failure=proved.failure)


def _expand(states: int, dag: Dag) -> Finding | None:
    from ...algebra.expansion import JointPolynomials  # flint is slow to import

    n, model = len(dag.nodes), dag.independencies()
    joint = JointPolynomials(dag, [states] * n)
    for i, j in pairs(n):
        for given in subsets((1 << n) - 1 - (1 << i) - (1 << j)):
            if (separated := model.holds(i, j, given)) != joint.vanishes(i, j, given):
                statement = Statement.at(dag.nodes, i, j, given)
                fault = (
                    "is d-separated, but has a polynomial that is not zero"
                    if separated
                    else "is not d-separated, but all its polynomials are zero"
                )
                return finding_on(dag, fault, statement)
    return None


def _certify(claim: str, states: int, n: int, path: PathLike) -> None:
    from ...analysis.certificates import certify_sweep

    certify_sweep(claim, n, states, path)


def _instance() -> str:
    from ...algebra.generic import faithful_network
    from ...graphs.witnesses import Split

    graph, separated = Dag.parse("A -> B -> C"), Statement("A", "C", "B")
    split, point = Split.of(graph, separated), faithful_network(graph)
    ones = "; ".join(
        f"{v}: {', '.join(str(r[1]) for r in rows)}" for v, (_, rows) in point.cpts.items()
    )
    return (
        f"In [{graph}], no family meets both {split.near[0]} and {split.far[0]}, which proves "
        f"{separated}. With these chances of state 1 in each row ({ones}), A _||_ C fails, with "
        f"L1 = {point.l1('A _||_ C')}, and the number of statements that hold is "
        f"{len(point.independencies())}."
    )
