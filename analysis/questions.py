"""Questions about one graph, or two: `entails`, `independencies` and `equivalence`.

Each takes a DAG or a CPDAG, as a value, as text or as a file. A CPDAG answers through one member
of its class, since all members entail the same statements.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..errors import InputError
from ..formats.reading import Source, read_graph
from ..graphs import listing
from ..graphs.cpdag import Cpdag, as_dag
from ..graphs.dag import Dag
from ..graphs.statement import MAX_DISPLAYED_STATEMENTS, Statement, latex_list
from ..graphs.witnesses import Split, openers, write_path
from ..notation.names import join_names, quote
from ..progress import Progress, silent
from .comparison import equivalence

__all__ = ["Entailment", "Independencies", "entails", "equivalence", "independencies"]

MAX_SHOWN_NAMES = 40

_KINDS = {
    "elementary": "one variable on each side",
    "all": "sets of variables on each side",
    "local": "a node against its non-descendants, given its parents",
}


@dataclass(frozen=True, repr=False)
class Entailment:
    """Whether a graph entails a statement, and why. It is true when the statement is entailed."""

    graph: Dag | Cpdag
    statement: Statement
    split: Split | None
    """The proof of an entailed statement, already checked against the families of `dag`."""
    path: tuple[str, ...] | None
    """A shortest open path in `dag`, from the left side to the right."""
    openers: tuple[tuple[str, ...], ...]
    """For each collider on the path, a directed path from it to a given node."""

    @property
    def entailed(self) -> bool:
        return self.path is None

    @property
    def dag(self) -> Dag:
        """The graph, or the member of its class, that the witness is about."""
        return as_dag(self.graph)

    def __bool__(self) -> bool:
        return self.entailed

    def to_json(self) -> dict[str, Any]:
        return {
            "statement": self.statement.to_json(),
            "entailed": self.entailed,
            "path": self.path and list(self.path),
            "openers": [list(route) for route in self.openers],
            "split": self.split and self.split.to_json(),
            "dag": self.dag.to_json() if isinstance(self.graph, Cpdag) else None,
        }

    def _reasons(self) -> Iterator[str]:
        if self.split:
            yield "Its variables and their ancestors split into"
            yield f"  near:  {_some(self.split.near)}"
            yield f"  far:   {_some(self.split.far)}"
            yield f"  given: {_some(self.statement.given) or '(none)'}"
            yield "No family (a node with its parents) meets both near and far,"
            yield "so their joint distribution is f(near, given) * g(far, given)."
        elif self.path:
            yield f"Open path: {write_path(self.dag, self.path)}"
            for route in self.openers:
                why = f"its descendant {quote(route[-1])} is given: {write_path(self.dag, route)}"
                why = why if len(route) > 1 else "it is given."
                yield f"  The collider {quote(route[0])} is open, as {why}"
            if len(self.path) == 2:
                yield "  Nothing can block an edge."
            elif not self.openers:
                yield "  It has no collider, and none of its nodes is given."
            elif len(self.openers) < len(self.path) - 2:
                yield "  None of its other nodes is given."
        if isinstance(self.graph, Cpdag):
            member = f" ({self.dag})" if len(self.dag.edges) <= MAX_SHOWN_NAMES else ""
            yield f"This is in one member of the class{member}; all give the same answer."

    def __repr__(self) -> str:
        verdict = "Entailed" if self.entailed else "Not entailed"
        return "\n".join([f"{verdict}: {self.statement}", *self._reasons()])

    def _repr_html_(self) -> str:
        from html import escape

        verdict = "Entailed" if self.entailed else "Not entailed"
        reasons = escape("\n".join(self._reasons()))
        statement = escape(self.statement.latex())
        return f"<p><b>{verdict}:</b> \\({statement}\\)</p><pre>{reasons}</pre>"


def entails(graph: Source, statement: Statement | str) -> Entailment:
    """Whether a statement holds in every distribution that factorises along a graph, and why.

    >>> entails("a -> c <- b; c -> d", "a _||_ b | d")
    Not entailed: a _||_ b | d
    Open path: a -> c <- b
      The collider c is open, as its descendant d is given: c -> d
    >>> entails("X -> Y -> Z", "X _||_ Z | Y").split
    Split(near=('X',), far=('Z',), ancestors=('X', 'Y', 'Z'))
    """
    value, statement = read_graph(graph), Statement.parse(statement)
    dag = as_dag(value)
    # The verdict alone is far quicker than a search for a path that is not there.
    if not dag.entails(statement) and (path := dag.open_path(statement)):
        return Entailment(value, statement, None, path, openers(dag, path, statement.given))
    split = Split.of(dag, statement)
    if not split.proves(dag, statement):
        raise AssertionError(f"no path is open for {statement}, yet no split proves it")
    return Entailment(value, statement, split, None, ())


@dataclass(frozen=True, repr=False)
class Independencies:
    """One of a graph's lists of statements. They are counted, and built only as they are read."""

    graph: Dag | Cpdag
    kind: str
    statements: listing.Listing

    @property
    def count(self) -> int:
        return len(self.statements)

    @property
    def title(self) -> str:
        """Which list this is, and how long."""
        noun = "statement" + "s" * (self.count != 1)
        name = {"all": f"{noun} in all", "local": f"local Markov {noun}"}.get(self.kind)
        title = f"{self.count:,} {name or f'elementary {noun}'} ({_KINDS[self.kind]})"
        if self.kind == "local" and isinstance(self.graph, Cpdag):
            return f"{title}, in one member of the class"
        return title

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Statement]:
        return iter(self.statements)

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "count": self.count, "statements": [s.to_json() for s in self]}

    def latex(self) -> str:
        """The statements as an array, for maths mode."""
        return latex_list(self, self.count)

    def _shown(self) -> int:
        """How many statements a display holds. Local ones are each as long as the graph."""
        return min(self.count, MAX_DISPLAYED_STATEMENTS, 2000 // len(self.graph.nodes))

    def __repr__(self) -> str:
        shown = list(map(str, islice(self, self._shown())))
        return "\n".join([self.title, *shown] + ["..."] * (len(shown) < self.count))

    def _repr_latex_(self) -> str:
        array = latex_list(self, self.count, self._shown())
        return rf"$$\begin{{array}}{{l}} \text{{{self.title}}} \\ {array} \end{{array}}$$"


def independencies(
    graph: Source, *, kind: str = "elementary", progress: Progress = silent
) -> Independencies:
    """The statements that a graph entails: the `elementary` ones, `all`, or the `local` ones.

    >>> independencies("X -> Y -> Z")
    1 elementary statement (one variable on each side)
    X _||_ Z | Y
    """
    if kind not in _KINDS:
        raise InputError(f"kind must be one of {', '.join(_KINDS)}, not {kind!r}")
    dag = as_dag(value := read_graph(graph))
    if kind == "all":
        return Independencies(value, kind, listing.set_valued(dag, progress))
    return Independencies(
        value, kind, (listing.local if kind == "local" else listing.elementary)(dag)
    )


def _some(names: tuple[str, ...]) -> str:
    more = f", ... ({len(names):,} in all)" if len(names) > MAX_SHOWN_NAMES else ""
    return join_names(names[:MAX_SHOWN_NAMES]) + more
