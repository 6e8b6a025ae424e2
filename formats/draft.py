"""What the network formats share: checking variables and rows, and saying where one is wrong."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import prod
from typing import Generic, TypeVar

from ..algebra.exact import fraction, named_states
from ..algebra.network import Cpt, Network
from ..errors import InputError, LimitError
from ..notation.names import quote
from .probabilities import rescaled
from .tokens import at_line

MAX_ENTRIES = 5_000_000

Place = TypeVar("Place")
Numbers = tuple[str, ...]


class NetworkDraft(Generic[Place]):
    """A network in the reading. Each part comes with its place, which `line` turns into a line."""

    def __init__(self, line: Callable[[Place], int], *, weights: bool = False) -> None:
        self.states: dict[str, tuple[str, ...]] = {}
        self._line = line
        self._weights = weights
        self._places: dict[str, Place] = {}
        self._cpts: dict[str, Cpt] = {}
        self._entries = self._rescaled_rows = 0
        # Real networks repeat their numbers and their rows many times over.
        self._fraction = cache(fraction)
        self._rows: dict[Numbers, tuple[tuple[Fraction, ...], bool]] = {}

    def error(self, fault: str, place: Place) -> InputError:
        return at_line(self._line(place), fault)

    def add_variable(self, node: str, states: Sequence[str], place: Place) -> None:
        if node in self.states:
            raise self.error(f"{quote(node)} is declared twice", place)
        try:
            self.states |= named_states({node: states})
        except InputError as error:
            raise self.error(str(error), place) from None
        self._places[node] = place

    def shape(self, node: str, parents: Sequence[str], place: Place) -> tuple[int, int]:
        """The numbers of rows and columns of the table that is about to be added."""
        for name in (node, *parents):
            if name not in self.states:
                raise self.error(f"{quote(name)} is not a declared variable", place)
        if node in self._cpts:
            raise self.error(f"{quote(node)} has a second table", place)
        if len({node, *parents}) <= len(parents):
            raise self.error(f"the table of {quote(node)} names a variable twice", place)
        height, width = prod(len(self.states[p]) for p in parents), len(self.states[node])
        if self._entries + height * width > MAX_ENTRIES:
            raise LimitError(
                f"line {self._line(place)}: the table of {quote(node)} takes the network past "
                f"the limit of {MAX_ENTRIES:,} probabilities; give it fewer parents or states"
            )
        return height, width

    def add_rows(
        self, node: str, parents: Sequence[str], rows: Iterable[tuple[Numbers, Place]], place: Place
    ) -> None:
        """Add a table whose rows run with the last parent fastest."""
        height, width = self.shape(node, parents, place)
        table = tuple(self._row(node, width, *row) for row in rows)
        if len(table) != height:
            fault = f"{quote(node)} has {len(table)} rows where {height} are needed"
            raise self.error(fault, place)
        self._cpts[node] = Cpt(tuple(parents), table)
        self._entries += height * width

    def add_table(
        self,
        node: str,
        parents: Sequence[str],
        numbers: Sequence[tuple[str, Place]],
        place: Place,
        *,
        child_fastest: bool,
    ) -> None:
        """Add a table that is one list of numbers. Among the parents the last runs fastest."""
        height, width = self.shape(node, parents, place)
        if len(numbers) != height * width:
            fault = f"has {len(numbers)} numbers where {height * width} are needed"
            raise self.error(f"the table of {quote(node)} {fault}", place)
        rows = (
            numbers[k * width : (k + 1) * width] if child_fastest else numbers[k::height]
            for k in range(height)
        )
        self.add_rows(node, parents, ((tuple(n for n, _ in row), row[0][1]) for row in rows), place)

    def network(self) -> Network:
        if not self.states:
            raise InputError("there are no variables")
        for node, place in self._places.items():
            if node not in self._cpts:
                raise self.error(f"{quote(node)} has no table", place)
        return Network.from_cpts(self.states, self._cpts, self._rescaled_rows)

    def _row(self, node: str, width: int, numbers: Numbers, place: Place) -> tuple[Fraction, ...]:
        try:
            if len(numbers) != width:
                raise InputError(f"{len(numbers)} numbers for {width} states")
            if numbers not in self._rows:
                row = tuple(map(self._fraction, numbers))
                scaled = rescaled(row, weights=self._weights)
                self._rows[numbers] = scaled or row, scaled is not None
        except InputError as error:
            raise self.error(f"a row of {quote(node)}: {error}", place) from None
        row, was_rescaled = self._rows[numbers]
        self._rescaled_rows += was_rescaled
        return row
