"""A covariance matrix as a square table, with the variables in its header."""

import re
from fractions import Fraction

from ..algebra.exact import fraction
from ..algebra.gaussian.covariance import Covariance, require_covariance_size
from ..errors import InputError
from .adjacency import labelled_square
from .tables import Table
from .tokens import at_line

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
        try:
            return fraction(cell.replace(",", "." if is_decimal else ",").replace("−", "-"))
        except InputError as error:
            raise at_line(line, str(error)) from None

    return Covariance(nodes, [[number(line, cell) for cell in row] for line, row in rows])


def looks_like_covariance(table: Table) -> bool:
    """Whether it is square, with numbers other than 0 down its diagonal, and not only 0 and 1."""
    try:
        _, rows = _square(table)
    except InputError:
        return False
    diagonal = (row[v] for v, (_, row) in enumerate(rows))
    return all(re.fullmatch("[-+.,0]*[1-9][-+.,/0-9eE]*", cell) for cell in diagonal) and any(
        cell not in ("0", "1") for _, row in rows for cell in row
    )


def _square(table: Table) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The variables, and in their order the line and the entries of each row."""
    nodes, sources, rows = labelled_square(table, "a covariance matrix")
    by_name = dict(zip(sources, rows, strict=True))
    return nodes, [(line, cells[-len(nodes) :]) for line, cells in map(by_name.__getitem__, nodes)]
