"""Options that mean the same in every command."""

import os
import re
from collections.abc import Callable, Container, Mapping
from typing import Any

import click

from ..errors import InputError
from ..notation.names import BARE_NAME, QUOTED_NAME, quote, unquote

_SUFFIXES = {".tex": "latex", ".json": "json", ".csv": "joint", ".py": "sympy"}
_SUFFIXES |= {".bif": "bif", ".m2": "macaulay2", ".sing": "singular", ".smt2": "smtlib"}
_STATES_OF_ONE = re.compile(rf"\s*({BARE_NAME}|{QUOTED_NAME})\s*=\s*([0-9]+)\s*(?:,|$)")


def _parse_states(
    context: click.Context, option: click.Parameter, text: str | None
) -> int | dict[str, int] | None:
    if text is None:
        return None
    if re.fullmatch(r"\s*-?[0-9]+\s*", text):
        return int(text)
    if not text or _STATES_OF_ONE.sub("", text):
        raise InputError(f"--states looks like 3 or A=3,B=4, not {text!r}")
    counts: dict[str, int] = {}
    for token, count in _STATES_OF_ONE.findall(text):
        if counts.setdefault(name := unquote(token), int(count)) != int(count):
            raise InputError(f"--states gives {quote(name)} two numbers")
    return counts


def to(*formats: str) -> Callable[[Any], Any]:
    """`--to FORMAT`, None when it is not given."""
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--to", type=choice, help="Print in this format.")


def chosen_format(to: str | None, as_json: bool, output: str | None) -> str | None:
    """The format of `--to`; without one, that of the file's name, if this command can write it."""
    if as_json and to:
        raise InputError("choose one of --json and --to")
    if to or as_json or not output:
        return to
    [option] = (p for p in click.get_current_context().command.params if p.name == "to")
    return named_format(output, (*getattr(option.type, "choices", ()), "json"))


def named_format(path: str, known: Container[str]) -> str | None:
    """The format that a file's name ends in, if it is one of these."""
    named = _SUFFIXES.get(os.path.splitext(path)[1].lower())
    return named if named and named in known else None


def keep_inputs(given: Mapping[str, Any]) -> None:
    """Refuse to write over a file that the command reads."""
    files = {key: v for key, v in given.items() if isinstance(v, str) and os.path.isfile(v)}
    for written in (files.pop(key) for key in ("output", "certificate", "plot") if key in files):
        if any(os.path.samefile(written, read) for read in files.values()):
            raise InputError(f"{written}: the output would replace the input; choose another name")


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
atlas_size = click.option(
    "-n", type=int, default=4, show_default=True, metavar="N", help="The number of variables."
)
certificate = click.option(
    "--certificate", metavar="FILE", help="Write a proof that `dagproof verify` checks."
)
gaussian = click.option("--gaussian", is_flag=True, help="Use linear Gaussian models.")
jobs = click.option(
    "--jobs", "-j", type=int, metavar="J", help="Processes to use. [default: all cores]"
)
output = click.option("--output", "-o", metavar="FILE", help="Write to this file.")
size = click.option("-n", type=int, required=True, metavar="N", help="The number of variables.")
source_format = click.option(
    "--from", "source_format", metavar="FORMAT", help="Read the input as this format."
)
states = click.option(
    "--states",
    callback=_parse_states,
    metavar="K|A=K,...",
    help="Numbers of states: one for all, or some by name.",
)
