"""Helpers for claims that look at one graph at a time."""

from collections.abc import Callable

from ..graphs.batch import to_dags
from ..graphs.dag import Dag
from ..graphs.orderly import shape_batches
from ..graphs.statement import Statement
from .claim import Evidence, Finding, Shard, smallest


def visit_shapes(failure_of: Callable[[Dag], Finding | None], shard: Shard) -> Evidence:
    """Examine each shape of a shard. Right only for a claim that relabelling preserves."""
    evidence = Evidence()
    for batch, weights in shape_batches(*shard):
        failure = smallest(*map(failure_of, to_dags(batch)))
        evidence += Evidence(int(weights.sum()), len(weights), failure=failure)
    return evidence


def finding_on(
    dag: Dag, fault: str, statement: Statement | None = None, *, refutes: bool = True
) -> Finding:
    """A failure of one graph, or of one statement in it."""
    if statement is None:
        return Finding(f"{dag} {fault}", {"graph": str(dag)}, len(dag.edges), refutes)
    data = {"graph": str(dag), "statement": statement.to_json()}
    return Finding(f"in {dag}, the statement {statement} {fault}", data, len(dag.edges), refutes)


def finding_on_pair(first: Dag, second: Dag, fault: str) -> Finding:
    """A counterexample made of two graphs."""
    return Finding(
        f"G = {first} and H = {second}: {fault}",
        {"graph": str(first), "other": str(second)},
        len(first.edges) + len(second.edges),
    )
