"""`audit`: run anyone's learner on every structure of the atlas, and hold it to Theorem 5.1.

An optimal learner converges in every faithful state, and, being maximal, to a minimal class of
every distribution. So a learner that is a deterministic function of the independences is not
optimal once it misses a faithful class, or returns one that is not Markov or not minimal, for
variables with at least the witness's numbers of states. Passing is necessary, not sufficient.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import DagproofError, InputError
from ..formats.files import naming
from ..formats.reading import read_graph
from ..graphs.bits import set_bits
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..graphs.lattice import class_lattice
from ..graphs.model import IndependenceModel, require_same_nodes
from ..graphs.packing import ModelIndex, places_of
from ..graphs.selector import select
from ..graphs.statement import Names, Statement
from ..notation.arrows import write_edges
from ..progress import Progress, silent
from .structure import Structure, catalogue
from .verdicts import Verdict

FAULTS = {
    "missed": "misses the faithful class",
    "not_markov": "returns a class that is not Markov",
    "not_minimal": "returns a class that is not minimal",
    "invalid": "returns no DAG or CPDAG",
    "raised": "raises an exception",
    "unstable": "changes its answer when only statements that it did not use are lost",
}
_RULING_OUT = ("missed", "not_markov", "not_minimal")


class Oracle(IndependenceModel):
    """What a learner is given: `oracle.nodes`, and `oracle(left, right, given)` to ask."""

    def __call__(self, left: Names, right: Names, given: Names = ()) -> bool:
        return Statement(left, right, given) in self


Learner = Callable[[Oracle], Any]


class Fault(NamedTuple):
    """One kind of fault, with its smallest witness."""

    cases: int
    structure: Structure
    answer: str


@dataclass(frozen=True, repr=False)
class Audit:
    n: int
    structures: int
    """How many the learner was run on, over all sizes up to n."""
    faults: dict[str, Fault]
    """By the keys of `FAULTS`; only the kinds that occurred."""

    @property
    def passed(self) -> bool:
        """Whether every answer was a minimal class."""
        return not self.faults.keys() - {"unstable"}

    @property
    def stable(self) -> bool | None:
        """Lemma A.21's property. None if no answer breaks it, but some were no Markov class."""
        if "unstable" in self.faults:
            return False
        return None if self.faults.keys() & {"not_markov", "invalid", "raised"} else True

    def __bool__(self) -> bool:
        return self.passed

    def to_json(self) -> dict[str, Any]:
        faults = {
            kind: {
                "cases": cases,
                "statements": structure.statements.to_json(),
                "witness": structure.witness.to_json(),
                "answer": answer,
            }
            for kind, (cases, structure, answer) in self.faults.items()
        }
        summary = {"n": self.n, "structures": self.structures, "passed": self.passed}
        return summary | {"stable": self.stable, "faults": faults}

    def __repr__(self) -> str:
        scope = f"{self.structures:,} structures on up to {self.n} variables"
        lines = [f"{'Passed' if self.passed else 'Failed'} the audit of {scope}."]
        if self.passed:
            lines.append("That is necessary for an optimal learner, not sufficient.")
        elif self.faults.keys() & _RULING_OUT:
            lines.append(
                "It is not optimal, if it is a deterministic function of the oracle and the "
                "variables have as many states as in a witness."
            )
        stable = {True: "yes", False: "no", None: "undecided, as some answers are no Markov class"}
        lines.append(f"Stable in the sense of Lemma A.21: {stable[self.stable]}.")
        for kind, (cases, structure, answer) in self.faults.items():
            witness = structure.witness
            cells = witness.listing() if len(witness) <= 16 else f"dp.{structure!r}.witness"
            lines += [
                f"\nIt {FAULTS[kind]}: {cases:,} of the structures. The smallest:",
                f"  holding  {structure}",
                f"  witness  {cells}",
                f"  answer   {answer}",
            ]
        return "\n".join(lines)


def audit(learner: Learner = select, *, n: int = 4, progress: Progress = silent) -> Audit:
    """Audit a function from an oracle to a graph; by default, dagproof's own selector.

    It may return a Dag, a Cpdag, arrow text, or a networkx graph (an edge both ways is undirected).

    >>> audit(n=3).passed, sorted(audit(lambda oracle: Dag([], oracle.nodes), n=3).faults)
    (True, ['missed', 'not_markov'])
    """
    if not callable(learner):
        raise InputError("a learner is a function from an oracle to a graph")
    catalogue(n)  # refuses a bad size before any work
    faults: dict[str, Fault] = {}
    for size in range(1, n + 1):  # smallest first, and then sparsest witness first
        for kind, structure, answer in _faults(learner, size, progress):
            first = faults.get(kind, Fault(0, structure, answer))
            faults[kind] = first._replace(cases=first.cases + 1)
    total = sum(len(catalogue(size)) for size in range(1, n + 1))
    return Audit(n, total, {kind: faults[kind] for kind in FAULTS if kind in faults})


def _faults(learner: Learner, n: int, progress: Progress) -> Iterator[tuple[str, Structure, str]]:
    entries = list(catalogue(n).values())
    answers: dict[int, Cpdag] = {}
    for place, entry in enumerate(entries):
        progress(f"auditing, n = {n}", place, len(entries))
        if not isinstance(answer := _ask(learner, entry), Cpdag):
            yield answer[0], entry, answer[1]
            continue
        answers[place] = answer
        if (verdict := entry.class_verdicts.get(answer)) in (None, Verdict.SACRIFICED):
            yield "not_minimal" if verdict else "not_markov", entry, str(answer)
        if entry.faithful_class not in (None, answer):
            yield "missed", entry, str(answer)
    yield from _unstable(entries, answers)


def _ask(learner: Learner, entry: Structure) -> Cpdag | tuple[str, str]:
    """The class that the learner returns, or the kind of fault and its description."""
    try:
        returned = learner(Oracle(entry.nodes, entry.statements.lanes))
    except (Exception, SystemExit) as error:
        return "raised", f"{type(error).__name__}: {error}"
    try:
        graph = _as_graph(returned)
        require_same_nodes(entry.nodes, graph.nodes)
    except DagproofError as error:
        return "invalid", str(error)
    return graph.cpdag() if isinstance(graph, Dag) else graph


def _as_graph(returned: Any) -> Dag | Cpdag:
    if isinstance(returned, Dag | Cpdag | str):
        return read_graph(returned)
    if not hasattr(returned, "to_directed"):
        raise InputError("expected a Dag, a Cpdag, arrow text or a networkx graph")
    arcs = {(str(a), str(b)) for a, b in returned.to_directed().edges()}
    directed = sorted((a, b) for a, b in arcs if (b, a) not in arcs)
    undirected = sorted((a, b) for a, b in arcs if (b, a) in arcs and a <= b)
    nodes = list(map(str, returned))
    with naming(write_edges(nodes, directed, undirected)):
        return Cpdag(directed, undirected, nodes) if undirected else Dag(directed, nodes)


def _unstable(
    entries: list[Structure], answers: dict[int, Cpdag]
) -> Iterator[tuple[str, Structure, str]]:
    """Each S with an S' between I(F(S)) and S for which F(S') is another class."""
    lattice, index = class_lattice(entries[0].n), ModelIndex([entry.packed for entry in entries])
    places = defaultdict(list)
    for place, answer in answers.items():
        places[answer].append(place)
    answered = places_of(answers)
    rivals = {
        answer: index.around(lattice.entailed[lattice.place[answer]]) & answered & ~places_of(own)
        for answer, own in places.items()
    }
    for place, answer in answers.items():
        if between := rivals[answer] & index.within(entries[place].packed):
            other = next(set_bits(between))
            yield "unstable", entries[place], f"{answer}, but {answers[other]} for {entries[other]}"
