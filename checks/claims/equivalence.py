"""The four definitions of Markov equivalence agree.

Each of them implies equal skeletons: for I(G) and the CPDAG that is checked graph by graph, and a
reversal keeps the skeleton. So it is enough to compare the DAGs that share one skeleton, for one
skeleton of each isomorphism class.
"""

from collections.abc import Hashable, Iterator, Sequence
from itertools import permutations

from ...graphs.batch import to_dags
from ...graphs.bits import pairs
from ...graphs.dag import Dag
from ...graphs.inclusion import covered_reversals
from ...graphs.labelled import acyclic_orientations, skeleton_shapes
from ...graphs.paths import reachable
from ..claim import Claim, Evidence, Finding, Options, Shard, smallest
from ..visiting import finding_on, finding_on_pair


def equivalence(options: Options) -> Claim:
    return Claim(
        id="equivalence",
        statement="Two DAGs entail the same statements exactly when they have the same skeleton "
        "and v-structures, when they have the same CPDAG, and when covered reversals join them.",
        source="Background: the theorems of Verma and Pearl, and of Chickering",
        method="the four partitions of the DAGs on each skeleton, up to relabelling",
        remains="The same for any number of variables.",
        instance=_instance,
        examine=_examine,
        limit=6,
        shards=_shards,
    )


def _shards(n: int) -> int:
    return 1 if n <= 5 else 16


def _examine(shard: Shard) -> Evidence:
    evidence = Evidence()
    for skeleton, weight in skeleton_shapes(shard.n)[shard.number :: shard.parts]:
        dags = list(to_dags(acyclic_orientations(shard.n, [skeleton])))
        evidence += Evidence(weight * len(dags), len(dags), failure=smallest(*_failures(dags)))
    return evidence


def _failures(dags: list[Dag]) -> Iterator[Finding]:
    models = [dag.independencies() for dag in dags]
    cpdags = [dag.cpdag() for dag in dags]
    for dag, model, cpdag in zip(dags, models, cpdags, strict=True):
        inseparable = {
            frozenset((dag.nodes[i], dag.nodes[j]))
            for (i, j), separators in zip(pairs(len(dag.nodes)), model.lanes, strict=True)
            if not separators
        }
        if not dag.skeleton() == inseparable == set(map(frozenset, cpdag.edges)):
            yield finding_on(dag, "has another skeleton than its I(G) or its CPDAG shows")
    definitions: dict[str, Sequence[Hashable]] = {
        "I(G)": models,
        "v-structures": [dag.v_structures() for dag in dags],
        "CPDAG": cpdags,
        "component under covered reversals": _reversal_components(dags),
    }
    for agree, differ in permutations(definitions, 2):
        first: dict[Hashable, int] = {}
        for h, key in enumerate(definitions[agree]):
            g = first.setdefault(key, h)
            if definitions[differ][g] != definitions[differ][h]:
                yield finding_on_pair(dags[g], dags[h], f"same {agree}, different {differ}")


def _reversal_components(dags: list[Dag]) -> list[int]:
    number = {dag: k for k, dag in enumerate(dags)}
    steps = [[number[other] for other in covered_reversals(dag)] for dag in dags]
    component: dict[int, int] = {}
    for k in range(len(dags)):
        if k not in component:
            component |= dict.fromkeys(reachable([k], steps), k)
    return [component[k] for k in range(len(dags))]


def _instance() -> str:
    fork = Dag.parse("A <- B -> C")
    others = " and ".join(f"[{other}]" for other in covered_reversals(fork))
    [statement] = fork.independencies()
    return (
        f"Covered reversals turn [{fork}] into {others}. "
        f"All entail just {statement}, and have the CPDAG [{fork.cpdag()}]."
    )
