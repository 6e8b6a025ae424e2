"""Conditional independence statements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from ..errors import InputError
from ..notation.arrows import parse_statement
from ..notation.latex import latex_statement
from ..notation.names import join_names, quote, sorted_names
from .bits import Mask, members

Names = str | Iterable[str]
"""One name, or several."""

MAX_DISPLAYED_STATEMENTS = 60


@dataclass(frozen=True, slots=True, init=False, eq=False, repr=False)
class Statement:
    """`left _||_ right | given`, for disjoint sets of variables.

    The sides stay as typed, but a statement equals its mirror image.

    >>> print(statement := Statement.parse("B _||_ A | D, C"))
    B _||_ A | C, D
    >>> statement == Statement("A", "B", ["C", "D"])
    True
    """

    left: tuple[str, ...]
    right: tuple[str, ...]
    given: tuple[str, ...]

    def __init__(self, left: Names, right: Names, given: Names = ()) -> None:
        self._fill(*(as_names(part) for part in (left, right, given)))
        if not self.left or not self.right:
            raise InputError("a statement needs a variable on each side of _||_")
        seen: set[str] = set()
        for name in self.variables:
            if name in seen:
                raise InputError(f"{quote(name)} is in two parts of {self}; they must be disjoint")
            seen.add(name)

    @classmethod
    def parse(cls, text: str | Statement) -> Statement:
        """Read `A, B _||_ C | D, E`. A statement is returned as it is."""
        if isinstance(text, Statement):
            return text
        if not isinstance(text, str):
            raise InputError(f"expected a statement such as 'A _||_ B | C', not {text!r}")
        return cls(*parse_statement(text))

    @classmethod
    def from_sorted(
        cls, left: tuple[str, ...], right: tuple[str, ...], given: tuple[str, ...]
    ) -> Statement:
        """Skip all checks, for parts that are already sorted and disjoint."""
        statement = object.__new__(cls)
        statement._fill(left, right, given)
        return statement

    @classmethod
    def at(cls, nodes: Sequence[str], i: int, j: int, given: Mask) -> Statement:
        """The elementary statement at these positions among sorted nodes."""
        return cls.from_sorted((nodes[i],), (nodes[j],), tuple([nodes[v] for v in members(given)]))

    def _fill(self, left: tuple[str, ...], right: tuple[str, ...], given: tuple[str, ...]) -> None:
        object.__setattr__(self, "left", left)
        object.__setattr__(self, "right", right)
        object.__setattr__(self, "given", given)

    @property
    def variables(self) -> tuple[str, ...]:
        return self.left + self.right + self.given

    @property
    def is_elementary(self) -> bool:
        """Whether each side is a single variable."""
        return len(self.left) == len(self.right) == 1

    def locate(self, index: Mapping[str, int]) -> tuple[list[int], list[int], list[int]]:
        """The positions of the left, right and given variables. Refuses unknown names."""
        return locate(self.left, index), locate(self.right, index), locate(self.given, index)

    def to_json(self) -> dict[str, list[str]]:
        return {"left": list(self.left), "right": list(self.right), "given": list(self.given)}

    def latex(self) -> str:
        r"""The statement for maths mode.

        >>> print(Statement.parse("X _||_ Z | Y").latex())
        X \mathrel{\perp\!\!\!\perp} Z \mid Y
        """
        return latex_statement(self.left, self.right, self.given)

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"

    def _key(self) -> tuple[frozenset[tuple[str, ...]], tuple[str, ...]]:
        return frozenset((self.left, self.right)), self.given

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Statement) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        sides = f"{join_names(self.left)} _||_ {join_names(self.right)}"
        return f"{sides} | {join_names(self.given)}" if self.given else sides

    def __repr__(self) -> str:
        return f"Statement.parse({str(self)!r})"


Statements = Statement | str | Iterable[Statement | str]
"""One statement, or several."""


def as_statements(statements: Statements) -> tuple[Statement, ...]:
    """The distinct statements in order. A string is one statement."""
    listed = [statements] if isinstance(statements, Statement | str) else statements
    return tuple(dict.fromkeys(map(Statement.parse, listed)))


def latex_list(statements: Iterable[Statement], count: int, most: int | None = None) -> str:
    """Some `count` statements in three columns, for maths mode, cut short after `most`."""
    cells = [statement.latex() for statement in islice(statements, most)]
    if len(cells) < count:
        cells.append(rf"\text{{and {count - len(cells):,} more}}")
    rows = " \\\\\n".join(r" \quad & ".join(cells[k : k + 3]) for k in range(0, len(cells), 3))
    return f"\\begin{{array}}{{lll}}\n{rows}\n\\end{{array}}" if cells else r"\emptyset"


def as_names(names: Names) -> tuple[str, ...]:
    """The distinct names in order. A string is one name, never its letters."""
    return sorted_names([names] if isinstance(names, str) else names)


def locate(names: Iterable[str], index: Mapping[str, int]) -> list[int]:
    """The position of each name. Refuses one that the index lacks."""
    try:
        return [index[name] for name in names]
    except KeyError as error:
        known = join_names(list(index)[:12]) + (", ..." if len(index) > 12 else "")
        unknown = quote(str(error.args[0]))
        raise InputError(f"unknown variable {unknown}; the variables are {known}") from None
