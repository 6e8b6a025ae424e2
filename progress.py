"""How long work reports on itself without printing."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of the current stage, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """The default `Progress`, which shows nothing."""
