"""The values of any function of n, counted and shared out among shards."""

import re
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from itertools import islice
from typing import Any

from ..errors import InputError, LimitError
from .claim import Shard

MAX_OWN_VALUES = 500_000


class Listing:
    """Each shard lists them all and keeps its own share."""

    def __init__(self, function: Callable[[int], Iterable[Any]]) -> None:
        self.function = function
        self._name = getattr(function, "__name__", "the function")
        self._counts: dict[int, int] = {}
        self._orders: dict[int, str] = {}

    def count(self, n: int) -> int:
        if n not in self._counts:
            try:
                count = sum(1 for _ in islice(self.function(n), MAX_OWN_VALUES + 1))
            except LimitError:
                raise
            except Exception as error:
                raise InputError(f"cannot list {self._name}({n}): {error!r}") from error
            if count > MAX_OWN_VALUES:
                raise LimitError(
                    f"{self._name}({n}) has more than {MAX_OWN_VALUES:,} values, the limit for "
                    "your own function; use dp.dags or dp.shapes, with dp.assume"
                )
            self._counts[n] = count
        return self._counts[n]

    def parts(self, n: int) -> int:
        if n not in self._orders:
            self._orders[n] = self._order(n)
        return max(1, min(self.count(n), 16))

    def values(self, shard: Shard) -> Iterator[tuple[Any, int]]:
        # Shares of different orders would miss values, though their number came out right.
        if shard.parts > 1 and self._order(shard.n) != self._orders[shard.n]:
            raise InputError(f"{self._name} must always list the same values in the same order")
        return ((v, 1) for v in islice(self.function(shard.n), shard.number, None, shard.parts))

    def _order(self, n: int) -> str:
        text = "\n".join(map(repr, self.function(n)))
        return sha256(re.sub(" at 0x[0-9a-fA-F]+", "", text).encode()).hexdigest()
