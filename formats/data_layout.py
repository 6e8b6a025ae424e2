"""Rows of a data file that are no observations, and headers that are none.

Only the values can show these: a heading is text that occurs nowhere else in its column.
"""

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .data_columns import MAX_UNDECLARED_STATES, is_missing, require_categorical
from .data_sources import ENOUGH_ROWS, Column, Source, TextSource


def header_fault(source: Source, fault: str) -> str:
    if not isinstance(source, TextSource):
        return fault
    return f"line {source.table.header.line}: {fault}; a header must name every variable once"


def check_top_rows(source: TextSource, undeclared: list[int]) -> None:
    """Refuse at once a column that would be refused after counting a million distinct rows."""
    for c in undeclared:
        labels = {cells[c] for cells in source.top_rows if not is_missing(cells[c], None)}
        if len(labels) > 2 * MAX_UNDECLARED_STATES:  # with room for other spellings
            require_categorical(source.names[c], labels, len(source.top_rows))


def without_stray_rows(
    source: TextSource, chosen: list[int], found: list[Column], weights: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The weights, with 0 for repeats of the header, as in joined files. Refuses a header that is
    a row of data, and a first or last row that is a second heading or a total."""
    if len(found) < 2:
        return weights
    # The rows that share no value with any other kind of row.
    totals = np.array([np.bincount(codes, weights)[codes] for _, codes in found])
    alone = (totals == weights).all(axis=0)
    header = [source.names[c] for c in chosen]
    unseen = [name for name, (labels, _) in zip(header, found, strict=True) if name not in labels]
    if 0 < len(unseen) < len(header) and all(is_missing(name, None) for name in unseen):
        raise InputError(header_fault(source, "this row looks like data"))
    if not unseen:
        repeats = np.logical_and.reduce(
            [
                codes == labels.index(name)
                for name, (labels, codes) in zip(header, found, strict=True)
            ]
        )
        if not (repeats & alone).any() or weights[repeats].sum() * ENOUGH_ROWS > weights.sum():
            raise InputError(header_fault(source, "this row looks like data"))
        weights = weights * ~repeats
    if weights.sum() >= ENOUGH_ROWS and alone.sum() <= 2 and not alone.all():
        for record in (0, -1):
            cells = [labels[codes[record]] for labels, codes in found]
            if (
                alone[record]
                and weights[record] == 1
                and not any(is_missing(c, None) for c in cells)
            ):
                raise InputError(
                    f"{source.place(chosen[0], cells[0])} looks like a heading or a total, as none "
                    "of its values occurs again; remove it, or list the states with --state-names"
                )
    return weights
