"""A joint distribution as a table: a column for each variable, and one for the probability."""

from collections.abc import Collection
from fractions import Fraction
from functools import cache

from ..algebra.distribution import Distribution
from ..algebra.exact import fraction
from ..errors import InputError
from ..notation.names import join_names, name_order, quote
from ..notation.numbers import in_full
from .cells import cell_name, look, name_cell, write_csv
from .probabilities import exact_decimal, rescaled_joint
from .recognition import probability_column
from .tables import Table
from .tokens import at_line


def read_joint(table: Table, *, as_typed: bool = False) -> Distribution:
    """Read a joint table. Cells that it leaves out are zero.

    Unless `as_typed`, a state that looks like a misspelling of another is refused.

    >>> from .tables import parse_table
    >>> read_joint(parse_table("A,B,p\\nx,x,0.25\\nx,y,3/4")).probability({"B": "y"})
    Fraction(3, 4)
    """
    line, header = table.header
    if (last := probability_column(table)) is None:
        last = len(header) - 1
    # A first column with no name holds row numbers, as R and pandas write them.
    kept = [k for k, name in enumerate(header) if k != last and (k or name)]
    nodes = [cell_name(header[k]) for k in kept]
    if not nodes or "" in nodes or len(set(nodes)) < len(nodes):
        raise at_line(line, "a joint table needs a name of its own above each variable")
    number, state = cache(_probability), cache(_state)
    cells: dict[tuple[str, ...], Fraction] = {}
    for line, row in table.rows():
        try:
            values = tuple([state(row[k]) for k in kept])
            if "" in values:
                raise InputError(f"{quote(nodes[values.index('')])} has no value")
            if values in cells:
                raise InputError(f"the cell ({join_names(values)}) is given twice")
            cells[values] = number(row[last])
        except InputError as error:
            raise at_line(line, str(error)) from None
    if not cells:
        raise at_line(line, "the table has no rows below its header")
    states = dict(zip(nodes, map(_in_order, zip(*cells, strict=True)), strict=True))
    if not as_typed:
        for v, node in enumerate(nodes):
            _require_one_spelling(node, states[node], v, cells)
    return rescaled_joint(states, cells, list(cells.values()))


def write_joint(distribution: Distribution) -> str:
    cells = dict(distribution.items())
    state_lists = distribution.state_lists
    if tuple(map(_in_order, zip(*cells, strict=True))) != state_lists:
        # Cells of probability zero, put first, name every state in its turn.
        longest = max(map(len, state_lists))
        naming = (tuple(own[min(k, len(own) - 1)] for own in state_lists) for k in range(longest))
        cells = dict.fromkeys(naming, Fraction(0)) | cells
    title = "probability"
    while title in distribution.nodes:
        title = f"P({title})"
    cell = cache(name_cell)
    rows = ([*map(cell, values), exact_decimal(p) or in_full(p)] for values, p in cells.items())
    return write_csv([[*map(cell, distribution.nodes), title], *rows])


def _state(cell: str) -> str:
    if cell:
        name_order(cell)  # refuses a control character while the line is known
    return cell_name(cell)


def _probability(text: str) -> Fraction:
    # No probability has a thousands separator, so a comma is a decimal comma.
    number = fraction(text.removesuffix("%").replace(",", ".")) / (100 if "%" in text else 1)
    if number < 0:
        raise InputError(f"the probability {text} is negative")
    return number


def _require_one_spelling(
    node: str, states: tuple[str, ...], v: int, cells: Collection[tuple[str, ...]]
) -> None:
    """Look-alikes such as Aa and aa are meant to differ if two cells differ only in them."""
    spellings: dict[object, str] = {}
    for state in states:
        first = spellings.setdefault(look(state), state)
        if first != state and not any(
            (*cell[:v], first, *cell[v + 1 :]) in cells for cell in cells if cell[v] == state
        ):
            raise InputError(
                f"{quote(node)} has the states {quote(first)} and {quote(state)}; "
                "spell them alike or, if they differ, give --from joint"
            )


def _in_order(column: tuple[str, ...]) -> tuple[str, ...]:
    """A variable's states as they first appear, or by size if they are 0, 1, ..."""
    states = tuple(dict.fromkeys(column))
    counted = tuple(map(str, range(len(states))))
    return counted if set(states) == set(counted) else states
