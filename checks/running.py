"""What the pytest plugin shares with claims. It is apart so that neither imports the other."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple


class RunningTest(NamedTuple):
    up_to: int | None = None
    """The size asked for the whole run."""
    record: Callable[[str], None] = lambda outcome: None


RUNNING = ContextVar("RUNNING", default=RunningTest())  # noqa: B039 (it is immutable)
