"""A covariance matrix as a square table, with the variables in its header."""

import re
from fractions import Fraction

from ..algebra.exact import fraction
from ..algebra.gaussian.covariance import Covariance, require_covariance_size
from ..errors import InputError
from .adjacency import labelled_square
from .recognition import probability_column
from .tables import Table
from .tokens import at_line

_NOT_ZERO = re.compile("[-+.,0]*[1-9][-+.,/0-9eE]*")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


def read_covariance(table: Table) -> Covariance:
    """Read the entries exactly as they are written.

    >>> from .tables import parse_table
    >>> read_covariance(parse_table(";A;B\\nB;0,5;2\\nA;1;0,5"))
    Covariance(['A', 'B'], [['1', '1/2'], ['1/2', '2']])
    """
    require_covariance_size(len(table.header.cells) - 1)
    nodes, rows = _square(table)
    cells = [cell for _, row in rows for cell in row]
    # 1,250 could be either; a cell such as 0,5 shows that the commas are decimal ones.
    has_commas = any("," in cell and not _THOUSANDS.fullmatch(cell) for cell in cells)
    is_decimal = has_commas and not any("." in cell for cell in cells)

    def number(line: int, cell: str) -> Fraction:
        if not cell:
            raise at_line(line, "a cell is empty; a covariance matrix needs every entry")
        try:
            return fraction(cell.replace(",", "." if is_decimal else ",").replace("−", "-"))
        except InputError as error:
            raise at_line(line, str(error)) from None

    return Covariance(nodes, [[number(line, cell) for cell in row] for line, row in rows])


def looks_like_covariance(table: Table) -> bool:
    """Whether it is square, with variances down its diagonal, and is not a graph with loops."""
    try:
        _, rows = _square(table)
    except InputError:
        return False
    variances = sum(bool(_NOT_ZERO.fullmatch(row[v])) for v, (_, row) in enumerate(rows))
    # Under an empty corner it is no joint table, so a few slips still leave no doubt.
    needed = len(rows) if table.header.cells[0] else len(rows) // 2 + 1
    cells = [cell for _, row in rows for cell in row]
    is_identity = cells.count("0") == len(cells) - len(rows) and not probability_column(table)
    return variances >= needed and (is_identity or not {"0", "1"}.issuperset(cells))


def _square(table: Table) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The variables, and in their order the line and the entries of each row."""
    nodes, sources, rows = labelled_square(table, "a covariance matrix")
    by_name = dict(zip(sources, rows, strict=True))
    return nodes, [(line, cells[-len(nodes) :]) for line, cells in map(by_name.__getitem__, nodes)]
