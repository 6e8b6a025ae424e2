"""Categorical observations, read into a table of counts.

Variables and states are sorted by name, so the order of columns and of rows leaves no trace.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..algebra.exact import named_states
from ..algebra.sparse import SparseTable
from ..errors import InputError, LimitError, whole_number
from ..graphs.statement import locate
from ..notation.names import quote, sorted_names
from ..progress import Progress, silent
from .data_columns import (
    MAX_STATES,
    Declared,
    Place,
    are_whole_numbers,
    assign_states,
    count_of,
    is_missing,
    require_rows,
)
from .data_layout import check_top_rows, header_fault, without_stray_rows
from .data_sources import Column, Source, TextSource, open_source
from .files import naming

States = int | Mapping[str, int | Iterable[object]] | None
"""One number of states for all variables, or the number or the names for some."""

_COUNT_NAMES = {"count", "counts", "freq", "frequency", "n", "weight"}
_RARE = 50  # from so many rows on, a state that occurs once is worth a warning


@dataclass(frozen=True, eq=False)
class Dataset:
    nodes: tuple[str, ...]
    sizes: tuple[int, ...]
    """Each variable's number of states: as declared, or else as seen."""
    table: SparseTable
    dropped_rows: int = 0
    warnings: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return self.table.total


def read_data(
    data: Any,
    *,
    columns: Iterable[str] | None = None,
    count: str | None = None,
    states: States = None,
    drop_missing: bool = False,
    require_size: Callable[[int], object] = int,
    progress: Progress = silent,
) -> Dataset:
    """Read a file, a DataFrame, a mapping of columns or an array, whose columns are X1, X2, ...

    `require_size` sees the number of variables before any row is counted, and may refuse it.

    >>> data = read_data({"B": ["x", "y", "?"], "A": [1, 1, 2]}, drop_missing=True)
    >>> data.nodes, data.sizes, data.rows, data.dropped_rows
    (('A', 'B'), (1, 2), 2, 1)
    """
    wanted = [columns] if isinstance(columns, str) else columns
    wanted = None if wanted is None else list(map(str, wanted))
    source = open_source(data, wanted or ())
    with naming(data) if isinstance(source, TextSource) else nullcontext():
        count = None if count is None else _column(source, str(count))
        nodes = _variables(source, wanted, count, require_size)
        declared = _declarations(states, nodes, source)
        names = [*nodes, *([] if count is None else [count])]
        chosen = [source.names.index(name) for name in names]
        if isinstance(source, TextSource):
            check_top_rows(source, [c for c, own in zip(chosen, declared, strict=False) if not own])
        found, weights = source.records(chosen, progress)
        if not len(weights):
            raise InputError("there are no rows of data")
        if isinstance(source, TextSource) and not any(isinstance(d, tuple) for d in declared):
            weights = without_stray_rows(source, chosen, found, weights)
        places = [_place_in(source, c) for c in chosen]
        if count is not None:
            weights = _weighted(weights, found.pop(), places.pop())
        elif wanted is None:
            _refuse_forgotten_count(nodes, found, weights)
        complete = _complete_records(found, weights, declared, places, drop_missing)
        if not (kept := weights * complete).any():
            raise InputError("no rows are left: each has a missing value or a count of 0")
        cells, sizes, warnings = _cells(nodes, found, kept, declared, places)
    table = SparseTable.of(cells, kept[kept > 0].astype(object))
    warnings += (
        f"column {quote(name)} may hold counts, but each row was counted once; see --count"
        for name in source.names
        if count is None and name.lower() in _COUNT_NAMES - {"weight"} and name not in nodes
    )
    return Dataset(nodes, sizes, table, int(weights.sum()) - table.total, tuple(warnings))


def _variables(
    source: Source,
    wanted: list[str] | None,
    count: str | None,
    require_size: Callable[[int], object],
) -> tuple[str, ...]:
    if wanted is None:
        if len(source.names) == 1 and re.search(r"[\s,;]", source.names[0]):
            raise InputError(
                f"there is only one column, {quote(source.names[0][:40])}; check the separator "
                "and the quotes, or name it with --columns"
            )
        wanted = [name for name in source.names if name != count]
    require_size(len(set(wanted)))
    nodes = [_column(source, name) for name in wanted]
    if count in nodes:
        raise InputError(f"{quote(str(count))} cannot be both a variable and the count")
    if not nodes:
        raise InputError("there are no variables")
    return sorted_names(nodes)


def _column(source: Source, name: str) -> str:
    """The one column of this name, or else of this name in another letter case."""
    header = source.names
    if name not in header:
        alike = [own for own in header if own.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0]
        locate([name], dict.fromkeys(header, 0))
    if not name:
        raise InputError(header_fault(source, f"column {header.index('') + 1} has no name"))
    if header.count(name) > 1:
        raise InputError(header_fault(source, f"two columns are named {quote(name)}"))
    return name


def _declarations(states: States, nodes: tuple[str, ...], source: Source) -> list[Declared]:
    if states is None:
        return [None] * len(nodes)
    given = states if isinstance(states, Mapping) else dict.fromkeys(nodes, states)
    declared: dict[str, Declared] = {}
    for key, own in given.items():
        name = _column(source, str(key))
        if isinstance(own, Integral | str) or not isinstance(own, Iterable):
            size = declared[name] = whole_number(own, f"the states of {quote(name)}", least=1)
        else:
            declared[name] = listed = named_states({name: map(str, own)})[name]
            size = len(listed)
        if size > MAX_STATES:
            raise LimitError(f"{quote(name)} has more than {MAX_STATES:,} states; merge some")
    return [declared.get(node) for node in nodes]


def _place_in(source: Source, column: int) -> Place:
    return lambda label: f"{source.place(column, label)}, column {quote(source.names[column])}"


def _used(column: Column, weights: NDArray[np.int64]) -> list[str]:
    """The labels of the records that count."""
    totals = np.bincount(column.codes, weights, len(column.labels))
    return [column.labels[code] for code in np.flatnonzero(totals).tolist()]


def _weighted(weights: NDArray[np.int64], counts: Column, place: Place) -> NDArray[np.int64]:
    value = {label: count_of(label, place) for label in _used(counts, weights)}
    each = np.array([value.get(label, 0) for label in counts.labels], np.int64)[counts.codes]
    require_rows(int(weights.astype(float) @ each))  # before integers could overflow
    return weights * each


def _refuse_forgotten_count(
    nodes: tuple[str, ...], found: list[Column], weights: NDArray[np.int64]
) -> None:
    """A table of counts lists each combination of the other columns once."""
    for name, column in zip(nodes, found, strict=True):
        if name.lower() in _COUNT_NAMES and len(found) > 1:
            others = np.array([other.codes for other in found if other is not column])
            once = SparseTable.of(others, weights.tolist()).weights.max() == 1
            if once and are_whole_numbers(_used(column, weights)):
                raise InputError(
                    f"column {quote(name)} looks like counts; say --count {quote(name)}, "
                    "or list the variables with --columns"
                )


def _complete_records(
    found: list[Column],
    weights: NDArray[np.int64],
    declared: list[Declared],
    places: list[Place],
    drop_missing: bool,
) -> NDArray[np.bool_]:
    gaps = np.array(
        [
            np.array([is_missing(label, own) for label in labels])[codes] & (weights > 0)
            for (labels, codes), own in zip(found, declared, strict=True)
        ]
    )
    incomplete: NDArray[np.bool_] = np.logical_or.reduce(gaps)
    if incomplete.any() and not drop_missing:
        record = int(incomplete.argmax())
        v = int(gaps[:, record].argmax())
        label = found[v].labels[found[v].codes[record]]
        keeping = " (if it is a state, list it in --state-names)" if label else ""
        raise InputError(
            f"{places[v](label)}: a missing value ({label or 'empty'}); --drop-missing drops the "
            f"rows that have one, {weights[incomplete].sum():,} of {weights.sum():,}{keeping}"
        )
    return ~incomplete


def _cells(
    nodes: tuple[str, ...],
    found: list[Column],
    weights: NDArray[np.int64],
    declared: list[Declared],
    places: list[Place],
) -> tuple[NDArray[np.int32], tuple[int, ...], list[str]]:
    """The states of the records that count, each variable's number of states, and warnings."""
    cells, sizes, warnings = [], [], []
    rows, kept = int(weights.sum()), weights > 0
    for node, column, own, place in zip(nodes, found, declared, places, strict=True):
        position, size = assign_states(node, _used(column, weights), own, rows, place)
        states = np.array([position.get(label, 0) for label in column.labels], np.int32)
        cells.append(states[column.codes[kept]])
        sizes.append(size)
        once = np.flatnonzero(np.bincount(cells[-1], weights[kept]) == 1)
        if own is None and size > 2 and rows >= _RARE and once.size:
            label = next(label for label in position if position[label] == once[0])
            warnings.append(
                f"{place(label)}: {quote(label)} occurs only once; if it is a slip, mend it, "
                "since each further state blunts the tests"
            )
    return np.array(cells), tuple(sizes), warnings
