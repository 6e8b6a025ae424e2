"""One entry of the atlas: an independence structure, a witness, and the verdict on each DAG."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

from ..errors import InputError, LimitError, whole_number
from ..graphs.bits import set_bits
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..graphs.lattice import MAX_LATTICE_VARIABLES, class_lattice
from ..graphs.model import IndependenceModel
from ..graphs.packing import Packed, pack_model, relabellings, unpack_model
from ..graphs.statement import Statement
from ..notation.names import letters
from .gaussian_types import gaussian_types
from .products import least_products, product
from .verdicts import Verdict, verdict_of


@dataclass(frozen=True, repr=False)
class Structure:
    """I(P) for some distribution P on the variables A, B, ...

    >>> xor = Structure.of(3, ["A _||_ B", "A _||_ C", "B _||_ C"])
    >>> len(xor.witness), len(xor.minimal_classes), str(xor.verdicts[Dag.parse("A -> C <- B")])
    (4, 3, 'optional')
    """

    n: int
    packed: Packed
    type: Packed = field(compare=False)
    """The same number for structures that differ only by a relabelling."""
    _type_witness: Callable[[], Any] = field(compare=False)
    _labels: tuple[int, ...] = field(compare=False)
    gaussian: bool = False

    @classmethod
    def of(
        cls, n: int, statements: Iterable[Statement | str], *, gaussian: bool = False
    ) -> Structure:
        """The structure with exactly these elementary statements."""
        known = catalogue(n, gaussian)
        if not (found := known.get(pack_model(IndependenceModel.of(letters(n), statements)))):
            raise InputError("no distribution of the atlas has exactly these statements")
        return found

    @property
    def nodes(self) -> tuple[str, ...]:
        return letters(self.n)

    @cached_property
    def statements(self) -> IndependenceModel:
        return unpack_model(self.nodes, self.packed)

    @property
    def witness(self) -> Any:
        """An exact distribution, or covariance, with just these independences."""
        return self._type_witness().relabelled(self._labels)

    @cached_property
    def class_verdicts(self) -> dict[Cpdag, Verdict]:
        """Theorem 5.1's verdict on each Markov class, fewest edges first."""
        lattice = class_lattice(self.n)
        markov = lattice.markov(self.packed)
        minimal = lattice.minimal(markov)
        return {
            lattice.classes[p]: verdict_of(minimal=p in minimal, u_minimal=minimal == [p])
            for p in set_bits(markov)
        }

    @property
    def verdicts(self) -> dict[Dag, Verdict]:
        """The verdict on each Markov DAG."""
        return {g: v for cpdag, v in self.class_verdicts.items() for g in cpdag.members()}

    @property
    def minimal_classes(self) -> tuple[Cpdag, ...]:
        return tuple(c for c, v in self.class_verdicts.items() if v != Verdict.SACRIFICED)

    @property
    def faithful_class(self) -> Cpdag | None:
        """The class that entails exactly these statements, if there is one."""
        lattice = class_lattice(self.n)
        if self.packed not in lattice.entailed:
            return None
        return lattice.classes[lattice.entailed.index(self.packed)]

    def __contains__(self, statement: Statement | str) -> bool:
        return statement in self.statements

    def to_json(self) -> dict[str, Any]:
        return {
            "statements": self.statements.to_json(),
            "witness": self.witness.to_json(),
            "classes": [
                {"cpdag": cpdag.to_json(), "size": cpdag.size, "verdict": verdict}
                for cpdag, verdict in self.class_verdicts.items()
            ],
            "minimal_classes": [cpdag.to_json() for cpdag in self.minimal_classes],
        }

    def _repr_latex_(self) -> str:
        return self.statements._repr_latex_()

    def __str__(self) -> str:
        return "{" + "; ".join(map(str, self.statements)) + "}"

    def __repr__(self) -> str:
        statements = [str(statement) for statement in self.statements]
        return f"Structure.of({self.n}, {statements}{', gaussian=True' * self.gaussian})"


def structures(n: int) -> Iterator[Structure]:
    """Every structure of a categorical distribution on n variables, sparsest witness first.

    >>> len(list(structures(3)))
    22
    """
    return iter(catalogue(n).values())


def catalogue(n: int, gaussian: bool = False) -> dict[Packed, Structure]:
    n = whole_number(n, "the number of variables", least=1)
    if n > MAX_LATTICE_VARIABLES:
        raise LimitError(
            f"the atlas covers up to {MAX_LATTICE_VARIABLES} variables, not {n}: "
            "no complete list is known beyond"
        )
    return _catalogue(n, gaussian)


@cache
def _catalogue(n: int, gaussian: bool) -> dict[Packed, Structure]:
    witnesses: dict[Packed, Callable[[], Any]] = (
        {kind: partial(copy, matrix) for kind, matrix in gaussian_types(n).items()}
        if gaussian
        else {kind: partial(product, n, parts) for kind, parts in least_products(n).items()}
    )
    return {
        packed: Structure(n, packed, kind, witness, labels, gaussian)
        for kind, witness in witnesses.items()
        for packed, labels in relabellings(n, kind).items()
    }
