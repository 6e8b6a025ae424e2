"""What the labels of one column mean: states, missing values or counts."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from unicodedata import normalize

from ..errors import InputError, LimitError
from ..notation.names import name_order, quote, sorted_names
from .cells import look

MISSING = frozenset(
    {"", "na", "n/a", "<na>", "nan", "null", "?", ".", "*"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
"""In any letter case. SAS and Stata write the full stop, and Tetrad the star."""

MAX_STATES = 1000
MAX_UNDECLARED_STATES = 100
MAX_UNDECLARED_INTEGERS = 20
MAX_UNDECLARED_DECIMALS = 10
MAX_ROWS = 10**12

Declared = int | tuple[str, ...] | None
"""A variable's number of states, or their names, if the user gave either."""

Place = Callable[[str], str]
"""The row and column where a label first stands."""

_WHOLE = re.compile(r"[+-]?[0-9]+")
_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_ZERO_DECIMALS = re.compile(r"([+-]?[0-9]+)[.,](?:0|00|0{4,})")  # 1,000 may be a thousand
_COUNT = re.compile(r"[0-9]+(\.[0-9]*)?([eE]\+?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


def is_missing(label: str, declared: Declared) -> bool:
    return label.lower() in MISSING and not (isinstance(declared, tuple) and label in declared)


def assign_states(
    name: str, labels: Iterable[str], declared: Declared, rows: int, place: Place
) -> tuple[dict[str, int], int]:
    """The position of each label among the states, and the number of states.

    >>> assign_states("A", ["1.0", "0", "1"], None, 50, str)
    ({'1.0': 1, '0': 0, '1': 1}, 2)
    """
    if isinstance(declared, tuple):
        return {label: _declared(label, declared, place) for label in labels}, len(declared)
    spelled = {label: _spelling(label) for label in labels}
    states = set(spelled.values())
    if declared is None:
        require_categorical(name, states, rows)
        _require_distinct_looks(name, spelled, place)
    elif len(states) > declared:
        raise InputError(f"{quote(name)} has {len(states)} states in the data, not {declared}")
    for label in spelled:
        try:
            name_order(label)
        except InputError:
            raise InputError(f"{place(label)}: {label[:40]!r} has a control character") from None
    position = {state: k for k, state in enumerate(sorted_names(states))}
    return {label: position[state] for label, state in spelled.items()}, declared or len(states)


def count_of(label: str, place: Place) -> int:
    """The number of rows that a cell of the count column stands for.

    >>> count_of("12", str), count_of("1e+05", str)
    (12, 100000)
    """
    plain = _spelling(label)
    value = Decimal(plain) if _COUNT.fullmatch(plain) and not _THOUSANDS.fullmatch(plain) else None
    if value is None or value != int(value):
        raise InputError(
            f"{place(label)}: a count is a whole number without separators, not {label[:40]!r}"
        )
    return require_rows(int(value))


def require_rows(rows: int) -> int:
    if rows > MAX_ROWS:
        raise LimitError("more observations than the limit of 10^12")
    return rows


def are_whole_numbers(labels: Iterable[str]) -> bool:
    return all(_WHOLE.fullmatch(_spelling(label)) for label in labels)


def _spelling(label: str) -> str:
    """The one form of a label that files write in several: 1.0 and 1, or composed accents."""
    label = normalize("NFKC", label)
    whole = _ZERO_DECIMALS.fullmatch(label)
    return whole[1] if whole else label


def _declared(label: str, states: tuple[str, ...], place: Place) -> int:
    if label in states:
        return states.index(label)
    looks = list(map(look, states))
    if looks.count(own := look(label)) != 1:
        known = ", ".join(map(quote, states[:12]))
        raise InputError(f"{place(label)}: {label[:40]!r} is not one of the states {known}")
    return looks.index(own)


def require_categorical(name: str, states: set[str], rows: int) -> None:
    size = len(states)
    numeric = size > MAX_UNDECLARED_DECIMALS and all(map(_NUMBER.fullmatch, states))
    if numeric and (not are_whole_numbers(states) or MAX_UNDECLARED_INTEGERS < size < rows):
        kind, remedy = "continuous", "bin it, leave it out"
    elif size == rows >= 5 or size > min(MAX_UNDECLARED_STATES, max(10, rows // 2)):
        kind, remedy = "like an identifier", "leave it out"
    else:
        return
    raise InputError(
        f"column {quote(name)} looks {kind} ({size:,} values in {rows:,} rows); "
        f"{remedy} with --columns, or declare its states with --states"
    )


def _require_distinct_looks(name: str, spelled: dict[str, str], place: Place) -> None:
    """Yes and yes are usually one state, but the genotypes AA and Aa are two."""
    seen: dict[object, str] = {}
    for label, state in spelled.items():
        if (other := seen.setdefault(look(state), state)) != state:
            raise InputError(
                f"{place(label)}: {quote(state)} and {quote(other)} look like one state, spelled "
                f"in two ways; list the states with --state-names {quote(name)}=..."
            )
