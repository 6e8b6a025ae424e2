"""Derivations of statements, in steps that a person can check.

The closure is computed on elementary statements, as in `semigraphoid`, with a note of where each
came from. Only the notes that the conclusion needs are then written out, by the textbook axioms.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

from ..notation.latex import latex_text
from .bits import Lanes, Mask, lanes_without, mask_of, members, pair_index
from .dag import Dag
from .model import IndependenceModel
from .statement import Statement

INTERSECTION = "intersection"


@dataclass(frozen=True)
class Step:
    """One line of a derivation. Symmetry is used without mention."""

    statement: Statement
    rule: str
    uses: tuple[int, ...]
    """The earlier lines that it follows from, counted from 1."""

    @property
    def justification(self) -> str:
        return f"{self.rule}, from {', '.join(map(str, self.uses))}" if self.uses else self.rule

    def to_json(self) -> dict[str, Any]:
        return {"statement": self.statement.to_json(), "rule": self.rule, "uses": list(self.uses)}


def derivation_text(steps: Sequence[Step]) -> str:
    width = max(len(str(step.statement)) for step in steps)
    return "\n".join(
        f"{number:>3}. {step.statement!s:<{width}}   {step.justification}"
        for number, step in enumerate(steps, 1)
    )


def derivation_latex(steps: Sequence[Step]) -> str:
    lines = " \\\\\n".join(
        rf"&({number}) && {step.statement.latex()} && \text{{{latex_text(step.justification)}}}"
        for number, step in enumerate(steps, 1)
    )
    return f"\\begin{{align*}}\n{lines}\n\\end{{align*}}\n"


class Prover:
    """What follows from some premises, and from a graph's d-separations.

    >>> prover = Prover(("A", "B", "C"), map(Statement.parse, ["A _||_ B", "A _||_ C | B"]))
    >>> print(derivation_text(prover.derive(Statement.parse("A _||_ C"))))
      1. A _||_ B       premise
      2. A _||_ C | B   premise
      3. A _||_ B, C    contraction, from 1, 2
      4. A _||_ C       decomposition, from 3
    """

    def __init__(
        self, nodes: tuple[str, ...], premises: Iterable[Statement], graph: Dag | None = None
    ) -> None:
        self._nodes, self._premises, self._graph = nodes, list(premises), graph
        self.known = IndependenceModel.of(nodes, self._premises)
        if graph:
            self.known |= graph.independencies()
        self._index = self.known.index
        # By pair: the sets K at which some `i _||_ j, k | K` gave it, and by which rule.
        self._notes: dict[int, list[tuple[Lanes, int, int, int, str]]] = defaultdict(list)
        self._lemmas: dict[Statement, tuple[str, Sequence[Statement]]] = {}
        self._close()

    def intersect(self) -> bool:
        """Apply the axiom of strictly positive distributions once. True if that gave more."""
        gained = self._round(INTERSECTION)
        self._close()
        return gained

    def accept(self, statement: Statement, rule: str, premises: Sequence[Statement]) -> None:
        """Add a new elementary statement that follows from known ones by an outside rule."""
        self._lemmas[statement] = rule, premises
        self.known |= IndependenceModel.of(self._nodes, [statement])
        self._close()

    def _close(self) -> None:
        while self._round("contraction"):
            pass

    def _round(self, rule: str) -> bool:
        """Use only what was known before the round, so that derivations are shallow."""
        before, without = self.known.lanes, lanes_without(len(self._nodes))
        lanes = list(before)
        for i, j, k in permutations(range(len(self._nodes)), 3):
            ij, ik = pair_index(i, j), pair_index(i, k)
            first = before[ij] >> (1 << k) if rule == INTERSECTION else before[ij]
            if sets := first & before[ik] >> (1 << j) & without[j] & without[k]:
                for pair, shift in ((ik, 0), (ij, 0), (ij, 1 << k)):
                    if new := sets << shift & ~lanes[pair]:
                        lanes[pair] |= new
                        self._notes[pair].append((new, i, j, k, rule))
        self.known = IndependenceModel(self._nodes, tuple(lanes))
        return self.known.lanes != before

    def derive(self, conclusion: Statement) -> tuple[Step, ...]:
        """The steps to a statement that is in `known`."""
        steps: list[Step] = []
        lines: dict[Statement, int] = {}

        def write(statement: Statement, rule: str, *uses: int) -> int:
            if statement not in lines:
                steps.append(Step(statement, rule, tuple(sorted(uses))))
                lines[statement] = len(steps)
            return lines[statement]

        def weaken(line: int, statement: Statement) -> int:
            wide = steps[line - 1].statement
            moved = ["weak union"] * (len(statement.given) > len(wide.given))
            dropped = ["decomposition"] * (len(statement.variables) < len(wide.variables))
            return write(statement, " and ".join(dropped + moved), line)

        def prove(statement: Statement) -> int:
            if statement in lines:
                return lines[statement]
            if statement in self._premises:
                return write(statement, "premise")
            if self._graph and self._graph.entails(statement):
                return write(statement, "d-separation in the graph")
            for wide in (*lines, *self._premises):
                if _weakens_to(wide, statement):
                    return weaken(prove(wide), statement)
            if statement in self._lemmas:
                rule, premises = self._lemmas[statement]
                return write(statement, rule, *map(prove, premises))
            wide, rule, parts = self._origin(statement)
            return weaken(write(wide, rule, *map(prove, parts)), statement)

        return _needed(steps, prove(conclusion))

    def _origin(self, statement: Statement) -> tuple[Statement, str, list[Statement]]:
        """A statement at least as wide, with the rule and the two statements that give it."""
        left, right, given = map(mask_of, statement.locate(self._index))
        rule = "contraction"
        if statement.is_elementary:
            notes = self._notes[pair_index(left.bit_length() - 1, right.bit_length() - 1)]
            _, i, j, k, rule = next(note for note in notes if note[0] >> given & 1)
            left, first, rest, given = 1 << i, 1 << j, 1 << k, given & ~(1 << k)
            statement = self._statement(left, first | rest, given)
        else:
            if right.bit_count() == 1:
                left, right = right, left
            rest = 1 << members(right)[-1]
            first = right - rest
        context = given | rest if rule == INTERSECTION else given
        parts = [self._statement(left, first, context), self._statement(left, rest, given | first)]
        return statement, rule, parts

    def _statement(self, *parts: Mask) -> Statement:
        return Statement(*([self._nodes[v] for v in members(part)] for part in parts))


def _needed(steps: Sequence[Step], last: int) -> tuple[Step, ...]:
    """Only the lines that lead to one. It may have come up on the way to a part of itself."""
    used = {last}
    for line in range(last, 0, -1):
        if line in used:
            used.update(steps[line - 1].uses)
    number = {line: new for new, line in enumerate(sorted(used), 1)}
    kept = (steps[line - 1] for line in number)
    return tuple(replace(step, uses=tuple(number[line] for line in step.uses)) for step in kept)


def _weakens_to(wide: Statement, narrow: Statement) -> bool:
    """Whether decomposition and weak union lead from one statement to the other."""
    left, right = set(narrow.left), set(narrow.right)
    return set(wide.given) <= set(narrow.given) <= set(wide.variables) and any(
        left <= set(a) and right <= set(b)
        for a, b in ((wide.left, wide.right), (wide.right, wide.left))
    )
