"""`learn`: the optimal learner F(T(data)) of Lin and Zhang's Appendix A.3."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from heapq import nsmallest
from html import escape
from math import inf, log
from typing import Any

from ..errors import InputError, LimitError, whole_number
from ..formats.data import Dataset, States, read_data
from ..graphs.accepted import MAX_SELECTOR_VARIABLES, Accepted, statement_at
from ..graphs.bits import Mask
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..graphs.selector import minimal_to, require_minimal_size, sparsest_classes
from ..graphs.statement import Statement
from ..notation.names import quote
from ..progress import Progress, silent
from .g2_test import G2Test
from .l1_test import L1Test

TESTS = ("g2", "l1")


@dataclass(frozen=True)
class Decision:
    """One test. The statement is accepted when the statistic is below the threshold."""

    statement: Statement
    accepted: bool
    statistic: float
    threshold: float

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"statement": self.statement.to_json()}


@dataclass(frozen=True, repr=False)
class Learned:
    """The class that the learner picks, and those that only its order ruled out."""

    cpdag: Cpdag
    tied_classes: tuple[Cpdag, ...]
    """The other classes that fit the tests with equally few edges, in the learner's order."""
    rows: int
    dropped_rows: int
    test: str
    states: dict[str, int]
    closest: tuple[Decision, ...]
    minimal_classes: tuple[Cpdag, ...] | None
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        minimal = self.minimal_classes
        return vars(self) | {
            "cpdag": self.cpdag.to_json(),
            "tied_classes": [cpdag.to_json() for cpdag in self.tied_classes],
            "closest": [decision.to_json() for decision in self.closest],
            "minimal_classes": minimal and [cpdag.to_json() for cpdag in minimal],
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        ties = f", tied with {len(self.tied_classes):,} more" if self.tied_classes else ""
        notes = "".join(f"; {warning}" for warning in self.warnings)
        return f"<Learned from {self.rows:,} rows: [{self.cpdag}]{ties}{notes}>"

    def _repr_html_(self) -> str:
        lines = [str(self.cpdag), *(f"tied: {cpdag}" for cpdag in self.tied_classes)]
        lines += [f"{self.rows:,} rows, {self.test} test", *self.warnings]
        text = escape("\n".join(lines))
        return f"<div>{self.cpdag._repr_svg_() or ''}</div><pre>{text}</pre>"


def learn(
    data: Any,
    *,
    columns: Iterable[str] | None = None,
    count: str | None = None,
    states: States = None,
    test: str = "g2",
    drop_missing: bool = False,
    closest: int = 0,
    minimal: bool = False,
    progress: Progress = silent,
) -> Learned:
    """Learn an equivalence class from a file, a DataFrame, a mapping of columns or an array.

    `count` names a column of frequencies. `states` declares numbers or names of states. `closest`
    asks for so many of the narrowest decisions, and `minimal` for all minimal classes.

    >>> xor = {"X": [0, 0, 1, 1], "Y": [0, 1, 0, 1], "Z": [0, 1, 1, 0], "n": [50] * 4}
    >>> learn(xor, count="n")
    <Learned from 200 rows: [Y -> X; Z -> X], tied with 2 more>
    """
    require_test(test)
    closest = whole_number(closest, "the number of closest decisions", least=0)
    dataset = read_data(
        data,
        columns=columns,
        count=count,
        states=states,
        drop_missing=drop_missing,
        require_size=require_minimal_size if minimal else require_learner_size,
        progress=progress,
    )
    return learn_counts(dataset, test=test, closest=closest, minimal=minimal, progress=progress)


def learn_counts(
    data: Dataset,
    *,
    test: str = "g2",
    closest: int = 0,
    minimal: bool = False,
    progress: Progress = silent,
) -> Learned:
    """`learn`, for observations that are already counted."""
    # A constant is independent of everything. Left in, it could serve as a collider or a cause.
    is_constant = (data.table.cells == data.table.cells[:, :1]).all(axis=1).tolist()
    varying = _restricted(data, [v for v, fixed in enumerate(is_constant) if not fixed] or [0])
    tester = G2Test(varying, progress) if test == "g2" else L1Test(varying.table)
    decisions: dict[tuple[Mask, Mask, Mask], tuple[bool, float, float]] = {}

    def holds(left: Mask, right: Mask, given: Mask) -> bool:
        decision = tester.decide(left, right, given)
        if closest:
            decisions[left, right, given] = decision
        return decision[0]

    def on_all_nodes(classes: list[Cpdag]) -> tuple[Cpdag, ...]:
        if varying is data:
            return tuple(classes)
        return tuple(Dag(cpdag.member().edges, data.nodes).cpdag() for cpdag in classes)

    accepted = Accepted.of_masks(varying.nodes, holds, progress=progress)
    states = dict(zip(varying.nodes, varying.sizes, strict=True))
    sparsest = on_all_nodes(sparsest_classes(accepted, states=states, progress=progress))
    narrowest = nsmallest(closest, decisions, key=lambda masks: _margin(*decisions[masks][1:]))
    constants = [node for node, fixed in zip(data.nodes, is_constant, strict=True) if fixed]
    return Learned(
        cpdag=sparsest[0],
        tied_classes=sparsest[1:],
        rows=data.rows,
        dropped_rows=data.dropped_rows,
        test=test,
        states=dict(zip(data.nodes, data.sizes, strict=True)),
        closest=tuple(Decision(statement_at(varying.nodes, *m), *decisions[m]) for m in narrowest),
        minimal_classes=on_all_nodes(minimal_to(accepted, states=states)) if minimal else None,
        warnings=data.warnings
        + tuple(f"{quote(node)} has one value throughout, so it is isolated" for node in constants),
    )


def require_test(test: str) -> None:
    if test not in TESTS:
        raise InputError(f"unknown test {test!r}; choose from {', '.join(TESTS)}")


def require_learner_size(n: int) -> None:
    if n > MAX_SELECTOR_VARIABLES:
        raise LimitError(
            f"the learner takes up to {MAX_SELECTOR_VARIABLES} variables, not {n}; "
            "choose some with --columns"
        )


def _restricted(data: Dataset, kept: list[int]) -> Dataset:
    if len(kept) == len(data.nodes):
        return data
    nodes, sizes = tuple(data.nodes[v] for v in kept), tuple(data.sizes[v] for v in kept)
    return replace(data, nodes=nodes, sizes=sizes, table=data.table.marginal(kept))


def _margin(statistic: float, threshold: float) -> float:
    return abs(log(statistic / threshold)) if statistic else inf
