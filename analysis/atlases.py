"""`atlas`: all independence structures on a few variables, to count, filter and iterate over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from ..formats.reading import Source, read_graph
from ..graphs.model import IndependenceModel, require_same_nodes
from ..graphs.packing import pack_model
from ..graphs.statement import Statements, as_statements
from ..notation.names import letters
from .structure import Structure, catalogue
from .verdicts import Verdict


@dataclass(frozen=True, repr=False)
class Atlas:
    """Some structures. The three verdicts count pairs of a labelled DAG and a structure."""

    n: int
    entries: tuple[Structure, ...]
    caveat: ClassVar[str] = "That no other structure exists rests on the literature."

    def where(
        self,
        test: Callable[[Structure], object] | None = None,
        *,
        holds: Statements = (),
        fails: Statements = (),
        graph: Source | None = None,
        faithful: bool | None = None,
    ) -> Atlas:
        """The structures that pass `test`, in which these statements hold and those fail, to which
        `graph` is Markov, and that have, or lack, a faithful DAG."""
        nodes = letters(self.n)
        needed = pack_model(IndependenceModel.of(nodes, as_statements(holds)))
        if graph is not None:
            require_same_nodes(nodes, (read := read_graph(graph)).nodes)
            needed |= pack_model(read.independencies())
        barred = [pack_model(IndependenceModel.of(nodes, [s])) for s in as_statements(fails)]
        kept = (
            entry
            for entry in self.entries
            if not needed & ~entry.packed
            and all(parts & ~entry.packed for parts in barred)
            and (faithful is None or faithful == (entry.faithful_class is not None))
            and (test is None or test(entry))
        )
        return Atlas(self.n, tuple(kept))

    def representatives(self) -> list[Structure]:
        """One structure of each type."""
        first: dict[int, Structure] = {}
        for entry in self.entries:
            first.setdefault(entry.type, entry)
        return list(first.values())

    @cached_property
    def _counts(self) -> dict[str, int]:
        copies = Counter(entry.type for entry in self.entries)
        counts = {"structures": len(self), "types": len(copies), "with_faithful_dag": 0}
        counts |= dict.fromkeys((Verdict.SECURED, Verdict.OPTIONAL, Verdict.SACRIFICED), 0)
        for entry in self.representatives():
            counts["with_faithful_dag"] += copies[entry.type] * (entry.faithful_class is not None)
            for cpdag, verdict in entry.class_verdicts.items():
                counts[verdict] += copies[entry.type] * cpdag.size
        return counts

    structures = property(lambda self: self._counts["structures"])
    types = property(lambda self: self._counts["types"])
    with_faithful_dag = property(lambda self: self._counts["with_faithful_dag"])
    secured = property(lambda self: self._counts[Verdict.SECURED])
    optional = property(lambda self: self._counts[Verdict.OPTIONAL])
    sacrificed = property(lambda self: self._counts[Verdict.SACRIFICED])

    def __iter__(self) -> Iterator[Structure]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def to_json(self) -> dict[str, Any]:
        return {"n": self.n, **self._counts, "caveat": self.caveat}

    def __repr__(self) -> str:
        return (
            f"Structures on {self.n} variables: {self.structures:,}, in {self.types:,} types; "
            f"{self.with_faithful_dag:,} have a faithful DAG.\n"
            f"Pairs of a DAG and a structure: {self.secured:,} secured, "
            f"{self.optional:,} optional, {self.sacrificed:,} sacrificed.\n{self.caveat}"
        )


def atlas(n: int = 4, *, gaussian: bool = False) -> Atlas:
    """Every independence structure of a categorical, or a regular Gaussian, distribution.

    That the list is complete rests on the literature.

    >>> atlas(3).where(holds="A _||_ B", faithful=False).structures
    4
    """
    return Atlas(n, tuple(catalogue(n, gaussian).values()))
