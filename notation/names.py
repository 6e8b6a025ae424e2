"""Variable names: which are allowed, how they sort, and when they need quotes."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ..errors import InputError

# A bare name stops before `_||_`, so that `A_||_B` needs no spaces.
BARE_NAME = r"(?:(?!_\|\|_)[\w.])+"
QUOTED_NAME = r'"(?:[^"\\\n]|\\.)*"'

_BARE = re.compile(BARE_NAME)
_DIGITS = re.compile(r"([0-9]+)")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@lru_cache(maxsize=4096)
def quote(name: str) -> str:
    """The name as it is typed: bare if possible, else in double quotes.

    >>> print(quote("G_Na"), quote("blood type"))
    G_Na "blood type"
    """
    if _BARE.fullmatch(name):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquote(token: str) -> str:
    """The name that a bare or quoted token stands for."""
    return re.sub(r'\\(["\\])', r"\1", token[1:-1]) if token.startswith('"') else token


def join_names(names: Iterable[str]) -> str:
    """The names as a comma-separated list that parses back."""
    return ", ".join(map(quote, names))


@lru_cache(maxsize=4096)
def name_order(name: str) -> tuple[tuple[str | tuple[int, str], ...], str]:
    """The sort key of a name: alphabetical, with X2 before X10. Refuses what is no name."""
    if not isinstance(name, str) or not name or _CONTROL.search(name):
        raise InputError(f"a name must be non-empty text without control characters, not {name!r}")
    parts = _DIGITS.split(name)
    # Odd parts are digits; comparing length first orders them as numbers of any size.
    return tuple((len(p), p) if k % 2 else p for k, p in enumerate(parts)), name


def sorted_names(names: Iterable[str]) -> tuple[str, ...]:
    """The distinct names, in the one order that every value keeps its variables in.

    >>> sorted_names(["X10", "X2", "A", "X2"])
    ('A', 'X2', 'X10')
    """
    return tuple(sorted(set(names), key=name_order))


def letters(n: int) -> tuple[str, ...]:
    """The names of the variables of an enumerated graph: A, B, ..."""
    return tuple("ABCDEFGHIJKLMNOPQRSTUVWXYZ"[:n])
