"""Delimited text, as people save it: the one reader behind data, matrices and joint tables.

The separator and the number of columns are those that most of the first rows agree on. Rows
above the header that do not fill the table are titles. Empty rows and empty outer columns are
left out, and spaces around a cell are not part of it.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from ..errors import InputError
from ..progress import Progress, silent

if TYPE_CHECKING:
    import _csv

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 60
_CHUNK = 1 << 21
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


class Row(NamedTuple):
    line: int
    """Where the row starts in the text, counted from 1."""
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A header and rows of the same width. A matrix with no header has its first row as one."""

    header: Row
    """Its first cell is empty above a column of row names, also where the file has no such cell."""
    separator: str
    titles: tuple[Row, ...]
    """The rows above the header."""
    _body: str = field(repr=False)
    _body_line: int = field(repr=False)
    _margin: int = field(repr=False)

    def rows(self) -> Iterator[Row]:
        """The rows below the header, lazily. Refuses one of another width."""
        for line, _, cells in _records(self._body, self.separator, self._body_line):
            if (fitted := self._fit(cells)) is None:
                raise InputError(
                    f"line {line}: expected {len(self.header.cells)} cells as on line "
                    f"{self.header.line}, but found {len(cells) - self._margin}"
                )
            yield Row(line, list(map(str.strip, fitted)))

    def tally(
        self, columns: Sequence[int], *, progress: Progress = silent
    ) -> Counter[tuple[str, ...]]:
        """How often each combination occurs in some columns. Equal lines are parsed once."""
        counts = Counter[tuple[str, ...]]()
        start, body = 0, self._body
        while start < len(body):
            stop = body.find("\n", start + _CHUNK) + 1 or len(body)
            lines = Counter(body[start:stop].split("\n"))
            if not self._tally_lines(lines, columns, counts):
                # A cell spans lines, or a row is faulty and needs its line number.
                return Counter(tuple([row.cells[c] for c in columns]) for row in self.rows())
            progress("reading", start := stop, len(body))
        return counts

    def _tally_lines(
        self, lines: Counter[str], columns: Sequence[int], counts: Counter[tuple[str, ...]]
    ) -> bool:
        try:
            for cells, count in zip(
                _split(lines, self.separator), chain(lines.values(), [0]), strict=True
            ):
                if "".join(cells).strip():
                    if (fitted := self._fit(cells)) is None:
                        return False
                    counts[tuple([fitted[c].strip() for c in columns])] += count
        except (csv.Error, ValueError):
            return False
        return True

    def _fit(self, cells: list[str]) -> list[str] | None:
        """The cells under the header, or None if some are absent or others stand outside it."""
        start, stop = self._margin, self._margin + len(self.header.cells)
        if not start and len(cells) == stop:
            return cells
        if len(cells) < stop or "".join(cells[:start] + cells[stop:]).strip():
            return None
        return cells[start:stop]


def parse_table(text: str) -> Table:
    """Find the separator (tab, semicolon, comma, bar or spaces) and the header of some text.

    Errors name the line; `files.naming` adds the file.

    >>> table = parse_table('Pets, 2024\\n\\nkind;"big; old"\\ncat;no\\n;\\ndog;yes\\n')
    >>> table.header
    Row(line=3, cells=['kind', 'big; old'])
    >>> list(table.rows())
    [Row(line=4, cells=['cat', 'no']), Row(line=6, cells=['dog', 'yes'])]
    """
    separator = max(_SEPARATORS, key=lambda candidate: _agreement(text, candidate))
    if not _agreement(text, separator):
        separator = " " if _agreement(text, " ") else ","
    sample = _sample(text, separator)
    if not sample:
        raise InputError("the table is empty")
    rows = [Row(line, list(map(str.strip, cells))) for line, _, cells in sample]
    lower = [row.cells for row in rows[len(rows) // 2 :]]
    position = _header_position(rows, lower)
    line, header = rows[position]
    if _lacks_corner(rows[position:], _usual_width(lower)):
        header = ["", *header]
    filled = [_span(cells) for cells in (header, *lower)]
    margin = min(start for start, _ in filled)
    # A column with no name is kept if it has values, so that it is never lost unseen.
    stop = min(len(header), max(stop for _, stop in filled))
    last_line = sample[position][1]
    offset = sum(map(len, islice(_lines(text), last_line)))
    titles = tuple(rows[:position])
    header_row = Row(line, header[margin:stop])
    return Table(header_row, separator, titles, text[offset:], last_line + 1, margin)


def _header_position(rows: list[Row], lower: list[list[str]]) -> int:
    """The first row that fills the table; the very first if none does."""
    width = _usual_width(lower)
    used = _usual_width([list(filter(None, cells)) for cells in lower])
    end = max(_span(cells)[1] for cells in lower)
    for position, (_, cells) in enumerate(rows):
        fits = min(width, end) <= len(cells) and _span(cells)[1] <= width
        # A spreadsheet pads a title with empty cells; only a corner leaves the first one empty.
        is_padded = 2 * sum(map(bool, cells)) <= used and not cells[min(width, end, len(cells)) - 1]
        if (fits and not is_padded) or _lacks_corner(rows[position:], width):
            return position
    return 0


def _lacks_corner(rows: list[Row], width: int) -> bool:
    """Whether the first row is a header as R's write.table writes it, above distinct row names."""
    names = [row.cells[0] for row in rows[1:]]
    return (
        len(rows[0].cells) == width - 1
        and all(len(row.cells) == width and row.cells[0] for row in rows[1:])
        and any(row.cells[-1] for row in rows[1:])
        and len(set(names)) == len(names)
        and (width > 2 or len(rows) == 2)  # else a one-cell title would pass for it
    )


def _span(cells: list[str]) -> tuple[int, int]:
    """The slice from the first cell that is not empty to the last."""
    filled = [position for position, cell in enumerate(cells) if cell]
    return filled[0], filled[-1] + 1


def _usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _agreement(text: str, separator: str) -> int:
    """How many of the first rows have the usual width; 0 if that is a single cell."""
    rows = [cells for _, _, cells in _sample(text, separator)]
    if not rows or (width := _usual_width(rows[len(rows) // 2 :])) == 1:
        return 0
    return sum(len(cells) == width for cells in rows)


def _sample(text: str, separator: str) -> list[tuple[int, int, list[str]]]:
    """The first records, up to a fault, which `Table.rows` reports if the separator is right."""
    found: list[tuple[int, int, list[str]]] = []
    try:
        found.extend(islice(_records(text, separator, 1), _SAMPLE_ROWS))
    except InputError:
        if not found and separator == ",":
            raise
    return found


def _records(text: str, separator: str, first_line: int) -> Iterator[tuple[int, int, list[str]]]:
    """The first line, last line and cells of each row that is not empty."""
    reader = _split(_lines(text), separator)
    line, start, cells = first_line, first_line, []
    try:
        for cells in reader:
            start, line = line, first_line + reader.line_num
            if "".join(cells).strip():
                yield start, line - 1, cells
    except csv.Error:
        raise InputError(f"line {line}: a quote is never closed, or a cell is too long") from None
    if cells:  # the closing empty line was taken into a cell
        raise InputError(f"line {start}: a quote is never closed")


def _lines(text: str) -> Iterator[str]:
    return map(re.Match.group, _LINE.finditer(text))


def _split(lines: Iterable[str], separator: str) -> "_csv.Reader":
    """A reader of the lines and of one more, empty line, which shows up an open quote."""
    if separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
