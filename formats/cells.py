"""Names in the cells of a CSV file: kept from running as formulas, and compared for slips."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal
from unicodedata import normalize

from ..errors import InputError
from ..notation.names import quote

_FORMULA = re.compile(r"'*(?:[=@]|[+-].*[A-Za-z(])")
_NUMBER = re.compile(r"[+-]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:e[+-]?[0-9]{1,3})?")


def name_cell(name: str) -> str:
    """The cell for a name: after an apostrophe, if it could pass for a formula.

    >>> name_cell("=A1"), name_cell("-1"), cell_name(name_cell("=A1"))
    ("'=A1", '-1', '=A1')
    """
    if name != name.strip():
        raise InputError(f"a table cannot keep the spaces around the name {quote(name)}")
    return "'" + name if _FORMULA.match(name) else name


def cell_name(cell: str) -> str:
    """The name that a cell holds."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def look(name: str) -> str | Decimal:
    """What two spellings of one state share: its value, or its text without case or full stop.

    >>> look("Yes.") == look("yes"), look("01") == look("1.000"), look("1.1") == look("11")
    (True, True, False)
    """
    text = normalize("NFKC", name).casefold().rstrip(".")
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else text


def write_csv(rows: Iterable[Iterable[str | int]]) -> str:
    """Comma-separated text. Text is quoted, as R does, so that no name looks like a separator."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()
