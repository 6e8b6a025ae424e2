"""What `find` and `implies` share: their options, and how an answer is delivered."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click

from ..formats.files import write_file
from ..notation.latex import latex_document
from . import options
from .output import UNDECIDED, keeping_status

if TYPE_CHECKING:
    from ..analysis.finding.results import Finding

_TABLE_FORMATS = ("json", "joint")


def example_options(command: Any) -> Any:
    """`--states`, `--positive`, `--to`, `--json` and `--output`."""
    positive = click.option("--positive", is_flag=True, help="Allow no probability of zero.")
    to = options.to("latex", "latex-document", *_TABLE_FORMATS)
    for option in (options.output, options.as_json, to, positive, options.states):
        command = option(command)
    return command


def deliver(result: Finding, to: str | None, as_json: bool, output: str | None) -> int:
    """Print an answer or write it to a file, and return the exit status."""
    from ..formats.conversion import convert

    status = UNDECIDED if result.outcome == "undecided" else 0
    if as_json:
        text = json.dumps(result.to_json(), ensure_ascii=False) + "\n"
    elif to in _TABLE_FORMATS:
        if not (value := result.network or result.distribution):
            click.echo(f"{result}\nThere is no distribution to write.", err=True)
            return status
        text = convert(value, to=to)
    elif to:
        text = result.latex() if to == "latex" else latex_document(result.latex())
    else:
        text = f"{result}\n"
    if output:
        write_file(output, text)
    else:
        with keeping_status():
            print(text, end="")
    return status
