"""The answers of `find` and `implies`, as text, JSON and LaTeX."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from html import escape
from typing import Any

from ...algebra.display import Table, shown_tables
from ...algebra.distribution import Distribution
from ...algebra.network import Network
from ...errors import DagproofError
from ...formats.conversion import convert
from ...graphs.derivation import Step, derivation_latex, derivation_text
from ...graphs.statement import Statement
from ...notation.latex import latex_text
from .request import Request

Wording = tuple[str | Statement, ...]
"""Running text, with its statements kept apart for LaTeX."""


class Outcome(StrEnum):
    FOUND = "found"
    IMPOSSIBLE = "impossible"
    UNDECIDED = "undecided"


@dataclass(frozen=True, repr=False)
class Finding:
    """What `find` returns."""

    request: Request
    outcome: Outcome
    wording: Wording
    distribution: Distribution | None = None
    rests_on: str | None = None
    """For a proof: `semigraphoid`, `graphoid`, `atlas` or `solver`."""
    derivation: tuple[Step, ...] = ()

    @property
    def reason(self) -> str:
        return "".join(map(str, self.wording))

    @cached_property
    def network(self) -> Network | None:
        """The distribution's CPTs along the graph, if one was given."""
        graph, joint = self.request.graph, self.distribution
        return Network.along(graph, joint) if graph and joint else None

    @property
    def _headline(self) -> str:
        return self.outcome.capitalize()

    def to_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome,
            "distribution": self.distribution and self.distribution.to_json(),
            "network": self.network and self.network.to_json(),
            "reason": self.reason,
            "rests_on": self.rests_on,
            "derivation": [step.to_json() for step in self.derivation],
        }

    def latex(self) -> str:
        """The tables or the proof as a fragment, which needs only amsmath."""
        if value := self.network or self.distribution:
            return f"{self._latex_claim()}\n\n{convert(value, to='latex')}"
        parts = (latex_text(p) if isinstance(p, str) else f"${p.latex()}$" for p in self.wording)
        text = f"{self._headline}. {''.join(parts)}\n"
        return text + (derivation_latex(self.derivation) if self.derivation else "")

    def _latex_claim(self) -> str:
        request = self.request
        claims = ["is strictly positive"] * request.positive
        claims += ["is given by its conditional tables along the graph"] * bool(request.graph)
        for verb, statements in (("satisfies", request.holds), ("violates", request.fails)):
            if statements:
                claims.append(f"{verb} {' and '.join(f'${s.latex()}$' for s in statements)}")
        if request.exactly:
            sources = ["the graph"] * bool(request.graph)
            sources += ["the statements said to hold"] * bool(request.holds)
            beyond = f" beyond the semigraphoid closure of {' and '.join(sources)}"
            claims.append(f"has no conditional independence{beyond * bool(len(request.needed))}")
        return "The distribution below " + ".\nIt ".join(claims or ["is an example"]) + "."

    def __bool__(self) -> bool:
        """Whether an example was found. An undecided question is neither true nor false."""
        if self.outcome == Outcome.UNDECIDED:
            raise DagproofError("the question is undecided, so it is neither true nor false")
        return self.outcome == Outcome.FOUND

    def __repr__(self) -> str:
        parts = [f"{self._headline}. {self.reason}"]
        if self.derivation:
            parts.append(derivation_text(self.derivation))
        parts += (_text_table(*table) for table in self._tables())
        return "\n\n".join(parts)

    def _repr_markdown_(self) -> str:
        parts = [f"**{self._headline}.** <span>{_inert(self.reason)}</span>"]
        if self.derivation:
            parts.append(derivation_latex(self.derivation))
        for header, rows in self._tables():
            lines = [[_inert(cell) for cell in row] for row in (header, *rows)]
            lines.insert(1, ["---"] * len(header))
            parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
        return "\n\n".join(parts)

    def _tables(self) -> Iterable[Table]:
        value = self.network or self.distribution
        return shown_tables(value) if value else ()


@dataclass(frozen=True, repr=False)
class Implication(Finding):
    """What `implies` returns. Its `distribution` is a counterexample."""

    @property
    def implied(self) -> bool | None:
        return None if self.outcome == Outcome.UNDECIDED else self.outcome == Outcome.IMPOSSIBLE

    def __bool__(self) -> bool:
        return not super().__bool__()

    @property
    def _headline(self) -> str:
        return {True: "Implied", False: "Not implied", None: "Undecided"}[self.implied]

    def to_json(self) -> dict[str, Any]:
        shared = super().to_json()
        del shared["outcome"], shared["network"]
        return {"implied": self.implied, **shared}


def _text_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))
    return "\n".join(f"  {line}" for line in lines)


def _inert(text: str) -> str:
    """So that Markdown and MathJax leave it as text."""
    return escape(text).translate({ord(sign): f"&#{ord(sign)};" for sign in "\\`*_[]|$~"})
