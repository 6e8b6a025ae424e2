"""Tables, JSON and progress bars."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from time import monotonic
from typing import Any

from ..progress import Progress, silent

UNEXPECTED, UNDECIDED = 1, 3

_COLOURS = {"proved": "green", "refuted": "red", "undecided": "yellow", "tested": "cyan"}


def keeping_status() -> AbstractContextManager[None]:
    """For printing a verdict: a closed pipe must not turn a failure into exit status 0."""
    return suppress(BrokenPipeError)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table whose whole numbers are grouped and set to the right. Cells are never markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column, title in enumerate(header):
        numeric = any(isinstance(row[column], int) for row in rows)
        table.add_column(Text(title), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        cells = (f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row)
        table.add_row(*(Text(cell, _COLOURS.get(cell, "")) for cell in cells))
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def progress_bar(quiet_seconds: float = 1.0) -> Iterator[Progress]:
    """A `Progress` that draws on a terminal, once the work has gone on for so long."""
    with ExitStack() as cleanup:
        yield _Bar(cleanup, quiet_seconds) if sys.stderr.isatty() else silent


class _Bar:
    def __init__(self, cleanup: ExitStack, quiet_seconds: float) -> None:
        self._cleanup = cleanup
        self._next_draw = monotonic() + quiet_seconds
        self._stage = ("", 0, 0.0)  # its name, and the steps done and the time when first seen
        self._display: Any = None

    def __call__(self, stage: str, done: int, total: int) -> None:
        now = monotonic()
        is_new = stage != self._stage[0]
        if is_new:
            self._stage = (stage, done, now)
        if now < self._next_draw and not (is_new and self._display):
            return
        self._next_draw = now + 0.1
        _, first, start = self._stage
        pace = ""
        if done > first:
            rate = (done - first) / (now - start)
            minutes, seconds = divmod(round((total - done) / rate), 60)
            pace = f"{rate:,.1f}/s, {minutes // 60}:{minutes % 60:02}:{seconds:02} left"
        self._display = self._display or self._start()
        task = self._display.task_ids[0]
        self._display.update(
            task, description=stage, completed=done, total=total, pace=pace, visible=True
        )
        self._display.refresh()

    def _start(self) -> Any:
        from rich import progress
        from rich.console import Console

        # No refreshing thread: workers may yet be forked.
        display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=20),
            progress.MofNCompleteColumn(),
            progress.TextColumn("{task.fields[pace]}"),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        display.add_task("", pace="", visible=False)
        return self._cleanup.enter_context(display)
