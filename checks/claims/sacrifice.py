"""Lemma 6.5: next to a non-minimal state lies one in which the learner converges wrongly.

A witness P of the atlas is a product of small distributions, and a graph that is Markov to P is
Markov to each of them. So it is enough to move a head of the product, one that varies wherever P
does. That leaves the states as they are, moves P just as far as the head, and gives the
intersection of the structures.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, reduce
from operator import and_

from ...algebra.distribution import Distribution
from ...algebra.network import Network
from ...analysis.perturbation import nearby_faithful
from ...analysis.products import Generator, least_products, product
from ...analysis.structure import Structure
from ...graphs.bits import set_bits
from ...graphs.cpdag import Cpdag
from ...graphs.dag import Dag
from ...graphs.lattice import MAX_LATTICE_VARIABLES, class_lattice
from ...graphs.packing import Packed, pack_model, unpack_model
from ...graphs.selector import select
from ...notation.numbers import roughly
from ..claim import Claim, Evidence, Finding, Options, Shard, Status, smallest

_EPSILONS = (Fraction(1, 10), Fraction(1, 10**6))


def sacrifice(options: Options) -> Claim:
    return Claim(
        id="sacrifice",
        statement="Arbitrarily near a non-minimal state (G, P) lies a state (G, P') in which "
        "the learner converges to a class that entails more than G.",
        source="Lemma 6.5",
        method="from the witness P of each type in the atlas, for each non-minimal G and each "
        f"minimal G' above it, a P' faithful to G' within {' and '.join(map(str, _EPSILONS))}",
        remains="The limit as the distance falls to zero, and that an optimal learner's domain of "
        "convergence is open (Lemma 6.3), so that it cannot contain (G, P).",
        instance=_instance,
        examine=_examine,
        least=2,
        limit=MAX_LATTICE_VARIABLES,
        shards=lambda n: len(_EPSILONS) if n == MAX_LATTICE_VARIABLES else 1,
        cases=None,
        unit="constructions",
        expected=Status.TESTED,
        establishes=Status.TESTED,
    )


def _examine(shard: Shard) -> Evidence:
    outcomes = [
        outcome
        for epsilon in _EPSILONS[shard.number :: shard.parts]
        for generators in least_products(shard.n).values()
        for outcome in _constructions(shard.n, generators, epsilon)
    ]
    return Evidence(len(outcomes), len(outcomes), failure=smallest(*outcomes))


def _constructions(
    n: int, generators: tuple[Generator, ...], epsilon: Fraction
) -> Iterator[Finding | None]:
    lattice = class_lattice(n)
    head, rest = _split(generators)
    structure = reduce(and_, map(_structure, (*head, *rest)), lattice.entailed[0])
    markov = lattice.markov(structure)
    for better in lattice.minimal(markov):
        if not (beaten := [g for g in set_bits(markov) if lattice.stronger[g] >> better & 1]):
            continue
        distance, holding = _moved(n, head, lattice.classes[better], epsilon)
        holding = reduce(and_, map(_structure, rest), holding)
        for g in beaten:
            conditions = {
                "P' is not near enough": distance < epsilon,
                "P' is P, which is unfaithful": distance > 0 or structure == holding,
                "(G, P') is no state": not lattice.entailed[g] & ~holding,
                "the learner does not return G'": _learned(n, holding) == lattice.classes[better],
            }
            fault = next((fault for fault, met in conditions.items() if not met), None)
            graphs = fault and f"G = [{lattice.classes[g]}] and G' = [{lattice.classes[better]}]"
            yield Finding(f"for {graphs}, {fault}", refutes=False) if fault else None


def _split(generators: tuple[Generator, ...]) -> tuple[tuple[Generator, ...], list[Generator]]:
    """A short head that varies wherever the product does, and the rest."""
    head, rest, covered = [], [], set[int]()
    ranked = sorted(generators, key=lambda g: -len(_varying(g)))
    for base, labels in ranked:
        # Relabelled so that the first stands as it is: then many types share their head.
        generator = Generator(base, tuple(map(ranked[0].labels.index, labels)))
        if _varying(generator) <= covered:
            rest.append(generator)
        else:
            head.append(generator)
            covered |= _varying(generator)
    return tuple(head), rest


@cache
def _varying(generator: Generator) -> set[int]:
    return {v for v, values in enumerate(generator.table().cells) if values.min() < values.max()}


@cache
def _structure(generator: Generator) -> Packed:
    return pack_model(Distribution.numbered(generator.table()).independencies())


@cache
def _moved(
    n: int, head: tuple[Generator, ...], better: Cpdag, epsilon: Fraction
) -> tuple[Fraction, Packed]:
    """How far the head moves to become faithful to a class, and what then holds."""
    p = product(n, head)
    moved, holding = nearby_faithful(Network.along(better.member(), p), epsilon)
    return moved.distance(p), pack_model(holding)


@cache
def _learned(n: int, holding: Packed) -> Cpdag:
    return select(unpack_model(class_lattice(n).nodes, holding))


def _instance() -> str:
    xor, dense = (
        Structure.of(3, ["A _||_ B", "A _||_ C", "B _||_ C"]),
        Dag.parse("A -> B -> C; A -> C"),
    )
    better, p = xor.minimal_classes[0], xor.witness
    moved, holding = nearby_faithful(Network.along(better.member(), p), _EPSILONS[0])
    return (
        f"G = [{dense}] is not minimal to XOR, since G' = [{better}] is Markov too. At a distance "
        f"of {roughly(moved.distance(p))} lies a P' faithful to G'. G is Markov to it, yet the "
        f"learner returns [{select(holding)}]."
    )
