"""The local Markov statements generate all that a DAG entails."""

from functools import partial

from ...graphs.dag import Dag
from ...graphs.model import IndependenceModel
from ..claim import Claim, Finding, Options, shape_shards
from ..visiting import finding_on, visit_shapes


def markov_condition(options: Options) -> Claim:
    return Claim(
        id="markov-condition",
        statement="The semigraphoid closure of a DAG's local Markov statements is I(G).",
        source="Background: the local and global Markov properties agree",
        method="the closure of each shape's local statements, against its d-separations",
        remains="The same for any number of variables.",
        instance=_instance,
        examine=partial(visit_shapes, _closure_differs),
        limit=6,
        shards=partial(shape_shards, grain=400),
    )


def _closure_differs(dag: Dag) -> Finding | None:
    derived = IndependenceModel.of(dag.nodes, dag.local_statements()).closure()
    separated = dag.independencies()
    for statement in derived - separated:
        return finding_on(
            dag, "follows from the local statements, but is not d-separated", statement
        )
    for statement in separated - derived:
        return finding_on(dag, "is d-separated, but does not follow from the local ones", statement)
    return None


def _instance() -> str:
    chain = Dag.parse("A -> B -> C -> D")
    local = list(chain.local_statements())
    parts = IndependenceModel.of(chain.nodes, local)
    return (
        f"The local statements of [{chain}] are {' and '.join(map(str, local))}. "
        f"The axioms add {' and '.join(map(str, parts.closure() - parts))}."
    )
