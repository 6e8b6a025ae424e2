"""Theorem 5.1's verdict on a state, and the evidence that goes with it."""

from dataclasses import dataclass, field
from enum import StrEnum
from html import escape
from itertools import islice
from typing import Any

from ..algebra.gaussian.covariance import Correlation, Covariance
from ..algebra.gaussian.linear_model import LinearModel
from ..algebra.weakest import Dependence
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..graphs.model import IndependenceModel
from ..graphs.notions import Notions
from ..graphs.removals import Removal
from ..graphs.statement import Statement
from ..notation.arrows import write_edges

_SHOWN = 8
_SHOWN_EDGES = 40


class Verdict(StrEnum):
    SECURED = "secured"
    OPTIONAL = "optional"
    SACRIFICED = "sacrificed"
    UNDECIDED = "undecided"


def verdict_of(*, minimal: bool | None, u_minimal: bool | None) -> Verdict:
    if minimal is False:
        return Verdict.SACRIFICED
    if minimal is None or u_minimal is None:
        return Verdict.UNDECIDED
    return Verdict.SECURED if u_minimal else Verdict.OPTIONAL


_MEANING = {
    Verdict.SECURED: "every optimal learner converges to this graph's class",
    Verdict.OPTIONAL: "some optimal learners converge to this graph's class, and some do not",
    Verdict.SACRIFICED: "no optimal learner converges to this graph's class",
    Verdict.UNDECIDED: "what was searched does not settle it",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Classification:
    """What `classify` found. None stands for undecided, or for a question without a graph."""

    source: Any = field(compare=False)
    """The network, distribution, linear model or covariance that was classified."""
    graph: Dag | None = None
    markov: bool | None = None
    violated: Statement | None = None
    """A statement that the graph entails and that fails, if it is not Markov."""
    faithful: bool | None = None
    u_minimal: bool | None = None
    minimal: bool | None = None
    entailed: int | None = None
    holding: int | None = None
    extra: IndependenceModel | tuple[Statement, ...] = ()
    """The statements that hold and are not entailed; all of them unless `holding` is None."""
    minimal_classes: tuple[Cpdag, ...] | None = None
    removal: Removal | None = None
    """An edge that an equivalent graph can do without, if the graph is not minimal."""
    edges_without_effect: tuple[tuple[str, str], ...] = ()
    weakest: Dependence | Correlation | None = None
    notions: Notions = field(default_factory=Notions)
    rescaled_rows: int = 0
    searched: tuple[str, ...] = ()
    """What a search that could not cover everything did cover."""

    @property
    def verdict(self) -> Verdict | None:
        return verdict_of(minimal=self.minimal, u_minimal=self.u_minimal) if self.markov else None

    @property
    def beaten_by(self) -> Dag | None:
        """A Markov graph that entails strictly more."""
        return self.removal.apply(self.graph.cpdag()) if self.removal and self.graph else None

    @property
    def is_decided(self) -> bool:
        if self.graph is None:
            return self.minimal_classes is not None
        return self.verdict != Verdict.UNDECIDED

    def to_json(self) -> dict[str, Any]:
        plain = ("verdict", "markov", "faithful", "u_minimal", "minimal", "entailed", "holding")
        classes, beaten_by, weakest = self.minimal_classes, self.beaten_by, self.weakest
        return {key: getattr(self, key) for key in plain} | {
            "extra": [statement.to_json() for statement in self.extra],
            "minimal_classes": classes and [found.to_json() for found in classes],
            "rescaled_rows": self.rescaled_rows,
            "violated": self.violated and self.violated.to_json(),
            "beaten_by": beaten_by and beaten_by.to_json(),
            "edges_without_effect": [list(edge) for edge in self.edges_without_effect],
            "weakest": weakest and weakest.to_json(),
            "searched": list(self.searched),
            **self.notions._asdict(),
        }

    def describe(self, *, shown: int | None = _SHOWN) -> str:
        """The findings for a person to read, with lists cut to `shown` entries."""

        def listing(title: str, items: Any) -> list[str]:
            lines = [f"  {item}" for item in islice(items, shown)]
            if hidden := len(items) - len(lines):
                lines.append(f"  ... and {hidden:,} more")
            return ["", f"{title} ({len(items):,}):", *lines] if lines else []

        lines = self._headline()
        if self.rescaled_rows:
            lines.append(f"Rows rescaled to add up to exactly 1: {self.rescaled_rows:,}.")
        lines += self._properties() + self._beaten()
        if self.weakest:
            lines += ["", f"Weakest dependence: {self.weakest.statement}"]
            lines.append(f"  fails with {self.weakest.measure}")
        idle = [write_edges((), [edge], ()) for edge in self.edges_without_effect]
        lines += listing("Edges without effect", idle)
        found = "Hold" if self.holding is not None else "Found to hold"
        lines += listing(f"{found}, though not entailed" if self.graph else found, self.extra)
        lines += listing("Minimal classes", self.minimal_classes or ())
        if self.searched:
            lines += ["", "Searched:", *(f"  {line}" for line in self.searched)]
        return "\n".join(lines)

    def _headline(self) -> list[str]:
        if self.verdict:
            lines = [f"{self.verdict.capitalize()}: {_MEANING[self.verdict]}."]
            if isinstance(self.source, LinearModel | Covariance) and self.is_decided:
                lines.append("For Gaussian models, that reading is the paper's conjecture.")
        elif self.violated:
            lines = [f"The graph is not Markov: it entails {self.violated}, which fails."]
        else:
            lines = ["No graph was given, so there is no verdict."]
        if self.holding is not None:
            entailed = "" if self.entailed is None else f"{self.entailed:,} entailed, "
            lines.append(f"Elementary statements: {entailed}{self.holding:,} holding.")
        return lines

    def _properties(self) -> list[str]:
        if not self.markov:
            return []
        values = {"faithful": self.faithful, "u_minimal": self.u_minimal, "minimal": self.minimal}
        values |= self.notions._asdict()
        words = {True: "yes", False: "no", None: "undecided"}
        names = {key: key.replace("sgs", "SGS").replace("_", "-") for key in values}
        return ["", *(f"  {names[key]:22}{words[value]}" for key, value in values.items())]

    def _beaten(self) -> list[str]:
        if not (self.removal and (better := self.beaten_by)):
            return []
        edge = write_edges((), [self.removal[:2]], ())
        lines = ["", f"Since {self.removal.statement}, an equivalent graph can drop {edge}."]
        if len(better.edges) <= _SHOWN_EDGES:
            lines.append(f"  Beaten by: {better}")
        return lines

    def __repr__(self) -> str:
        return self.describe()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.describe().replace('_||_', '⫫'))}</pre>"
