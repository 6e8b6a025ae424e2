"""Where observations come from: delimited text, a DataFrame, an array or a mapping of columns.

Each becomes columns of text labels, so that one set of rules (data_columns.py) serves them all.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from math import prod
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..progress import Progress
from .cells import cell_name
from .files import PathLike, naming, read_text
from .tables import parse_table

_TOP_ROWS = 1000
_SMALL_RANGE = 16

ENOUGH_ROWS = 12
"""From so many rows on, one that shares no value with the others stands out."""


class Column(NamedTuple):
    labels: list[str]
    codes: NDArray[np.intp]
    """For each record, the position of its label."""


class Source(Protocol):
    names: list[str]

    def records(
        self, chosen: Sequence[int], progress: Progress
    ) -> tuple[list[Column], NDArray[np.int64]]:
        """Some columns, and how many rows each of their records stands for."""

    def place(self, column: int, label: str) -> str:
        """The first row with this label, as the user would look for it."""


def open_source(data: Any, wanted: Sequence[str]) -> Source:
    if isinstance(data, str | os.PathLike):
        return TextSource(data)
    if hasattr(data, "columns") and hasattr(data, "iloc"):
        columns = [data.iloc[:, c] for c in range(data.shape[1])]
        return _MemorySource(data.columns, columns, lambda row: f"row {data.index[row]}")
    if isinstance(data, Mapping):
        return _MemorySource(data, [_array(values, 1) for values in data.values()])
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return _MemorySource(names, [_array(data[name], 1) for name in names])
    _require_no_header(array := _array(data, 2))
    columns = list(array.T)
    numbered = [f"X{c + 1}" for c in range(len(columns))]
    # An array has no names of its own, so the wanted ones serve if they cover it.
    is_naming = len(wanted) == len(columns) and set(wanted) != set(numbered)
    return _MemorySource(getattr(data, "columns", wanted if is_naming else numbered), columns)


class TextSource:
    def __init__(self, path: PathLike) -> None:
        text = read_text(path)
        with naming(path):
            self.table = parse_table(text)
            header = self.table.header.cells
            top = [row.cells for row in islice(self.table.rows(), _TOP_ROWS)]
        # R and pandas write row names under an empty header cell.
        self._skipped = int(not header[0] and len({cells[0] for cells in top}) == len(top))
        # A spreadsheet keeps the line breaks of a wrapped heading.
        self.names = [cell_name(cell).replace("\n", " ") for cell in header[self._skipped :]]
        self.top_rows = [cells[self._skipped :] for cells in top]

    def records(
        self, chosen: Sequence[int], progress: Progress
    ) -> tuple[list[Column], NDArray[np.int64]]:
        tally = self.table.tally([c + self._skipped for c in chosen], progress=progress)
        columns = [_encode([cells[c] for cells in tally]) for c in range(len(chosen))]
        columns = [Column(list(map(cell_name, labels)), codes) for labels, codes in columns]
        return columns, np.fromiter(tally.values(), np.int64)

    def place(self, column: int, label: str) -> str:
        rows, c = self.table.rows(), column + self._skipped
        return f"line {next(row.line for row in rows if cell_name(row.cells[c]) == label)}"


class _MemorySource:
    def __init__(
        self, names: Any, columns: list[Any], row_name: Callable[[int], str] = "row {}".format
    ) -> None:
        if len({len(column) for column in columns}) > 1:
            raise InputError("the columns have different lengths")
        self.names = [str(name) for name in names]
        self._columns, self._row_name = columns, row_name

    def records(
        self, chosen: Sequence[int], progress: Progress
    ) -> tuple[list[Column], NDArray[np.int64]]:
        columns = [_factorise(self._columns[c]) for c in chosen]
        shape, rows = [len(labels) for labels, _ in columns], len(columns[0].codes)
        if not 0 < prod(shape) <= rows:
            return columns, np.ones(rows, np.int64)
        # Rows repeat, so count them now, and all that follows works on a short table.
        keys = np.zeros(rows, np.intp)
        for labels, codes in columns:
            keys *= len(labels)
            keys += codes
        counts = np.bincount(keys)
        cells = np.unravel_index(seen := np.flatnonzero(counts), shape)
        return [Column(c.labels, own) for c, own in zip(columns, cells, strict=True)], counts[seen]

    def place(self, column: int, label: str) -> str:
        labels, codes = _factorise(self._columns[column])
        return self._row_name(int(np.argmax((np.array(labels) == label)[codes])))


def _array(data: Any, dimensions: int) -> NDArray[Any]:
    array = np.asanyarray(data, None if hasattr(data, "dtype") else object)
    if array.ndim != dimensions:
        raise InputError(
            "the data must be a file, a DataFrame, a mapping from names to columns, "
            "or a two-dimensional array with one row for each observation"
        )
    return np.asarray(array) if isinstance(array, np.matrix) else array


def _require_no_header(array: NDArray[Any]) -> None:
    """`list(csv.reader(file))` starts with the names, which would pass for further states."""
    if (
        len(array) >= ENOUGH_ROWS
        and array.shape[1] > 1
        and all(isinstance(value, str) for value in array[0])
        and not any(value in array[1:, c].tolist() for c, value in enumerate(array[0]))
    ):
        raise InputError(
            "row 0 looks like a header, as none of its values occurs again; "
            "pass data[1:] with columns=data[0]"
        )


def _factorise(values: Any) -> Column:
    if hasattr(values, "factorize"):  # pandas gives -1 to each of its kinds of missing value
        codes, distinct = values.factorize()
        return Column([*map(_label, distinct.tolist()), ""], codes % (len(distinct) + 1))
    if values.dtype == object or hasattr(values, "mask"):
        return _encode(list(map(_label, values.tolist())))
    if values.dtype.kind == "i" and len(values):
        codes = values.astype(np.intp)
        if (low := int(codes.min())) + _SMALL_RANGE > (high := int(codes.max())):  # no need to sort
            return Column(list(map(str, range(low, high + 1))), codes - low)
    distinct = np.unique(values)
    return Column(list(map(_label, distinct.tolist())), np.searchsorted(distinct, values))


def _label(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    return "" if value is None else str(value).strip()


def _encode(labels: list[str]) -> Column:
    position = {label: code for code, label in enumerate(dict.fromkeys(labels))}
    return Column(list(position), np.fromiter(map(position.get, labels), np.intp, len(labels)))
