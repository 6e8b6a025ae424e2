import re
import sys
from collections.abc import Sequence

import click

from ...errors import InputError
from ...notation.names import QUOTED_NAME, quote, unquote
from .. import options
from ..output import print_json, print_table, progress_bar

_CLASSES_SHOWN = 20
_LISTED = re.compile(rf"\s*{QUOTED_NAME}|[^,]+")
_NAMED_LIST = re.compile(rf"(\s*{QUOTED_NAME}\s*|[^=]+)=(.+)")

test_option = click.option(
    "--test",
    type=click.Choice(["g2", "l1"], case_sensitive=False),
    default="g2",
    show_default=True,
    help="The test of independence: G², or the paper's L1.",
)


@click.command("learn")
@click.argument("data")
@click.option("--columns", metavar="A,B", help="Use only these variables.")
@click.option("--count", metavar="COLUMN", help="The column that says how often a row occurs.")
@test_option
@options.states
@click.option(
    "--state-names",
    multiple=True,
    metavar="A=lo,hi",
    help="All states of one variable. Repeatable.",
)
@click.option("--drop-missing", is_flag=True, help="Drop the rows that have a missing value.")
@click.option("--closest", type=int, default=0, metavar="K", help="Show the K closest decisions.")
@click.option("--minimal", is_flag=True, help="List all minimal classes (up to 5 variables).")
@options.as_json
def command(
    data: str,
    columns: str | None,
    count: str | None,
    test: str,
    states: int | dict[str, int] | None,
    state_names: tuple[str, ...],
    drop_missing: bool,
    closest: int,
    minimal: bool,
    as_json: bool,
) -> None:
    """Learn an equivalence class from a table of categorical data.

    A variable whose states are not declared has those that occur in the data.
    """
    from ...learning.learner import learn

    with progress_bar() as progress:
        learned = learn(
            data,
            columns=None if columns is None else _names(columns),
            count=count and _name(count),
            states=_declared(states, state_names),
            test=test,
            drop_missing=drop_missing,
            closest=closest,
            minimal=minimal,
            progress=progress,
        )
    for warning in learned.warnings:
        print(f"dagproof: warning: {warning}", file=sys.stderr)
    if as_json:
        print_json(learned.to_json())
        return
    print(learned.cpdag)
    dropped = f" ({learned.dropped_rows:,} more dropped)" if drop_missing else ""
    print(f"\nrows: {learned.rows:,}{dropped}; test: {test}; edges: {len(learned.cpdag.edges)}")
    if learned.tied_classes:
        _print_classes("Other classes that fit with equally few edges", learned.tied_classes)
    else:
        print("No other class fits with equally few edges.")
    if learned.minimal_classes:
        _print_classes("All minimal classes", learned.minimal_classes)
    if learned.closest:
        print()
        print_table(
            ["closest decisions", "verdict", "G²" if test == "g2" else "L1", "threshold"],
            (
                [
                    decision.statement,
                    "accepted" if decision.accepted else "rejected",
                    f"{decision.statistic:.4g}",
                    f"{decision.threshold:.4g}",
                ]
                for decision in learned.closest
            ),
        )


def _print_classes(title: str, classes: Sequence[object]) -> None:
    print(f"\n{title} ({len(classes):,}):")
    for cpdag in classes[:_CLASSES_SHOWN]:
        print(f"  {cpdag}")
    if len(classes) > _CLASSES_SHOWN:
        print(f"  ... and {len(classes) - _CLASSES_SHOWN:,} more, which --json lists")


def _declared(
    counts: int | dict[str, int] | None, lists: tuple[str, ...]
) -> int | dict[str, int | list[str]] | None:
    if not lists:
        return {**counts} if isinstance(counts, dict) else counts
    if isinstance(counts, int):
        raise InputError("with --state-names, give --states by name, as in A=3,B=4")
    declared: dict[str, int | list[str]] = {**(counts or {})}
    for text in lists:
        if not (match := _NAMED_LIST.fullmatch(text)):
            raise InputError(f"--state-names looks like A=lo,hi, not {text!r}")
        if (name := _name(match[1])) in declared:
            raise InputError(f"the states of {quote(name)} are declared twice")
        declared[name] = _names(match[2])
    return declared


def _names(text: str) -> list[str]:
    """Names between commas. One needs double quotes only if it holds a comma or a quote."""
    return [_name(token) for token in _LISTED.findall(text) if token.strip()]


def _name(token: str) -> str:
    token = token.strip()
    return unquote(token) if re.fullmatch(QUOTED_NAME, token) else token
