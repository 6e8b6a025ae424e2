"""`--dagproof-up-to`, and the cases that each claim covered. Every pytest run imports this."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from .running import RUNNING, RunningTest

_PROPERTY = "dagproof"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("dagproof").addoption(
        "--dagproof-up-to", type=int, metavar="N", help="Check each forall claim up to N variables."
    )


def pytest_configure(config: pytest.Config) -> None:
    if (up_to := config.getoption("dagproof_up_to")) is not None and up_to < 1:
        raise pytest.UsageError(f"--dagproof-up-to must be at least 1, not {up_to}")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    def record(outcome: str) -> None:  # properties also reach xdist's main process and JUnit files
        item.user_properties.append((_PROPERTY, outcome))

    token = RUNNING.set(RunningTest(item.config.getoption("dagproof_up_to"), record))
    yield
    RUNNING.reset(token)


def pytest_assertrepr_compare(op: str, left: Any, right: Any) -> list[str] | None:
    """Tell two independence models apart by their statements, not by their bits."""
    kinds = {(type(side).__module__, type(side).__name__) for side in (left, right)}
    if kinds != {("dagproof.graphs.model", "IndependenceModel")} or left.nodes != right.nodes:
        return None
    sides = {"left": left - right, "right": right - left}
    return [f"{left!r} {op} {right!r}"] + [
        f"only on the {side}: {statement}" for side, only in sides.items() for statement in only
    ]


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    lines = sorted(
        f"{report.nodeid}: {outcome}"
        for report in terminalreporter.stats.get("passed", [])
        for name, outcome in getattr(report, "user_properties", ())
        if name == _PROPERTY
    )
    if lines:
        terminalreporter.section("dagproof")
        terminalreporter.line("\n".join(lines))
