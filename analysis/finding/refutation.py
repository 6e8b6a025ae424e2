"""Proofs that a request cannot be met, whatever the numbers of states."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, islice
from operator import and_

from ...graphs.bits import Mask, mask_of, members, pairs, set_bits, subsets
from ...graphs.derivation import Prover, Step
from ...graphs.model import IndependenceModel
from ...graphs.packing import Packed
from ...graphs.statement import Statement
from ..structure import catalogue
from .request import Elementary, Request

ATLAS = "the atlas"
MAX_ATLAS_VIEWS = 5_000
"""All sets of four variables, each given every set of the others, up to nine variables."""


def refute(request: Request) -> tuple[Step, ...]:
    """A derivation of a statement that has to fail, by the weakest rules that give one."""
    prover = Prover(request.nodes, request.holds, request.graph)
    while True:
        forbidden = [statement for statement in request.fails if statement in prover.known]
        if request.exactly:
            forbidden += islice(prover.known - request.needed, 20)
        if forbidden:
            return min(map(prover.derive, forbidden), key=len)
        if request.positive and prover.intersect():
            continue
        if not (lemma := next(_atlas_lemmas(prover.known), None)):
            return ()
        prover.accept(lemma[0], ATLAS, lemma[1])


def _atlas_lemmas(known: IndependenceModel) -> Iterator[tuple[Statement, list[Statement]]]:
    """New statements, each with known ones that imply it.

    At each value of some further variables, any four have a distribution, whose structure is in the
    atlas. So what the atlas implies holds at each value: it holds given those further variables.
    """
    n = len(known.nodes)
    views = (
        view(four, mask_of(given))
        for size in range(n - 3)
        for four in combinations(range(n), 4)
        for given in combinations(sorted(set(range(n)) - set(four)), size)
    )
    for statements in islice(views, MAX_ATLAS_VIEWS):
        packed = sum(1 << bit for bit, s in statements.items() if known.holds(*s))
        if packed not in catalogue(4):
            new = next(set_bits(atlas_closure(packed) - packed))
            for bit in reversed(list(set_bits(packed))):
                if atlas_closure(packed - (1 << bit)) >> new & 1:
                    packed -= 1 << bit
            lemma, *premises = (
                Statement.at(known.nodes, *statements[bit]) for bit in (new, *set_bits(packed))
            )
            yield lemma, premises


def view(four: Sequence[int], given: Mask) -> dict[int, Elementary]:
    """The statement that each bit of a packed structure stands for, on four rising positions."""
    spread = [given | mask_of(four[v] for v in members(inner)) for inner in range(16)]
    return {
        (pair << 4) + inner: (four[i], four[j], spread[inner])
        for pair, (i, j) in enumerate(pairs(4))
        for inner in subsets(15 - (1 << i) - (1 << j))
    }


@cache
def atlas_closure(packed: Packed) -> Packed:
    """What holds in every distribution of four variables in which these statements hold."""
    return reduce(and_, (structure for structure in catalogue(4) if not packed & ~structure))
