"""Which kinds of state exist (Theorem 4.1, clause 1, and section 5)."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import comb

from ...algebra.distribution import Distribution
from ...algebra.holding import complement
from ...analysis.structure import structures
from ...graphs.dag import Dag
from ...graphs.enumeration import dags
from ...graphs.lattice import MAX_LATTICE_VARIABLES, class_lattice, semigraphoid_types
from ...graphs.minimal import minimal_classes
from ...graphs.model import IndependenceModel
from ...graphs.orderly import MAX_SHAPE_NODES
from ...graphs.packing import unpack_model
from ...graphs.statement import Statement
from ...notation.names import letters
from ..claim import Claim, Evidence, Finding, Options, Shard, Status, smallest
from ..visiting import finding_on


def nonidentifiable(options: Options) -> Claim:
    return Claim(
        id="nonidentifiable",
        statement="One distribution is a state with each of two inequivalent graphs.",
        source="Theorem 4.1, clause 1",
        method="I(P) of fair independent coins, against the DAGs in order of their edges",
        remains="That a learner sees only the distribution, so it cannot converge to both.",
        instance=partial(_witness_on_three, _two_graphs),
        examine=_two_graphs,
        least=2,
        limit=MAX_SHAPE_NODES,
        cases=None,
        unit="witness",
    )


def minimal_strict(options: Options) -> Claim:
    return Claim(
        id="minimal-strict",
        statement="Some minimal state is not u-minimal.",
        source="Section 5",
        method="the minimal classes of the atlas's witnesses, sparsest first, from I(P) recomputed",
        remains="Nothing: one witness settles it.",
        instance=partial(_witness_on_three, _two_minimal_classes),
        examine=_two_minimal_classes,
        least=3,
        limit=MAX_LATTICE_VARIABLES,
        cases=None,
        unit="witness",
    )


def u_minimal_strict(options: Options) -> Claim:
    return Claim(
        id="u-minimal-strict",
        statement="Some u-minimal state is unfaithful.",
        source="Section 5",
        method="for each elementary statement, a DAG that entails it alone; up to "
        f"{MAX_LATTICE_VARIABLES} variables, also the minimal classes of every semigraphoid",
        remains="Nothing. The remark is false, and Theorem 5.1 stands without it.",
        instance=partial(_witness_on_three, _sole_statements),
        examine=_sole_statements,
        least=2,
        limit=MAX_SHAPE_NODES,
        cases=lambda n: comb(n, 2) << n - 2,
        unit="statements",
        expected=Status.REFUTED,
        establishes=Status.REFUTED,
        can_refute=False,
    )


def _witness_on_three(examine: Callable[[Shard], Evidence]) -> str:
    evidence = examine(Shard(3))
    found = evidence.failure or evidence.witness
    return f"On three variables, {found and found.text}."


def _first_witness(witnesses: Iterator[Finding]) -> Evidence:
    if witness := next(witnesses, None):
        return Evidence(1, 1, witness=witness)
    return Evidence(failure=Finding("no witness was found", refutes=False))


def _two_graphs(shard: Shard) -> Evidence:
    cells = dict.fromkeys(product((0, 1), repeat=shard.n), Fraction(1, 1 << shard.n))
    coins = Distribution(dict.fromkeys(letters(shard.n), 2), cells)
    markov = (g for g in dags(shard.n) if g.independencies() <= coins.independencies())
    first = next(markov, None)
    return _first_witness(
        Finding(
            f"fair independent coins are Markov to both [{first}] and [{other}]",
            {"graph": str(first), "other": str(other), "distribution": coins.to_json()},
        )
        for other in markov
        if first and other.independencies() != first.independencies()
    )


def _two_minimal_classes(shard: Shard) -> Evidence:
    def witnesses() -> Iterator[Finding]:
        for structure in structures(shard.n):
            p = structure.witness
            if len(minimal := minimal_classes(p.independencies())) > 1:
                text = f"[{minimal[0]}] and [{minimal[1]}] are both minimal to {p.listing()}"
                classes = [cpdag.to_json() for cpdag in minimal]
                yield Finding(text, {"distribution": p.to_json(), "minimal_classes": classes})

    return _first_witness(witnesses())


def _sole_statements(shard: Shard) -> Evidence:
    statements = list(complement(IndependenceModel.of(letters(shard.n), [])))
    graphs = [_entailing_only(letters(shard.n), statement) for statement in statements]
    failures = [
        finding_on(graph, "is not the only one entailed", statement)
        for graph, statement in zip(graphs, statements, strict=True)
        if list(graph.independencies()) != [statement]
    ]
    if shard.n <= MAX_LATTICE_VARIABLES:
        failures += _unfaithful_yet_u_minimal(shard.n)
    argument = Finding(
        f"each elementary statement is the only one that some DAG entails, as {statements[0]} is "
        f"for [{graphs[0]}]. So each one that holds is entailed by some minimal class, and a sole "
        "minimal class entails them all: u-minimal is the same as faithful"
    )
    return Evidence(len(graphs), len(graphs), failure=smallest(*failures), witness=argument)


def _entailing_only(nodes: tuple[str, ...], statement: Statement) -> Dag:
    """Order the given set, then the two variables, then the rest; join all but those two."""
    pair = (*statement.left, *statement.right)
    order = dict.fromkeys((*statement.given, *pair, *nodes))
    return Dag([edge for edge in combinations(order, 2) if edge != pair], nodes)


def _unfaithful_yet_u_minimal(n: int) -> Iterator[Finding]:
    lattice = class_lattice(n)
    for model in semigraphoid_types(n):
        first, *others = lattice.minimal(lattice.markov(model))
        if not others and lattice.entailed[first] != model:
            found = unpack_model(lattice.nodes, model)
            yield Finding(f"{lattice.classes[first]} is u-minimal and unfaithful to {found}")
