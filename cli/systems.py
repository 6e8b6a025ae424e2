"""What the commands that print systems of polynomials share."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING, Any

from ..notation.exports import FORMATS, export
from . import options

if TYPE_CHECKING:
    from ..algebra.exportable import Exportable


def export_options(command: Any) -> Any:
    """`--from`, `--to`, `--json` and `--output`."""
    for option in (options.output, options.as_json, options.to(*FORMATS), options.source_format):
        command = option(command)
    return command


def deliver(result: Exportable, to: str | None, as_json: bool, output: str | None) -> None:
    """Print a result, or write it to a file."""
    from ..formats.files import write_file

    to = options.chosen_format(to, as_json, output)
    if as_json or to == "json":
        lines = iter([json.dumps(result.to_json(), ensure_ascii=False)])
    else:
        lines = export(result.system(), to or "text")
    if output:
        write_file(output, "\n".join(lines) + "\n")
    else:
        sys.stdout.writelines(line + "\n" for line in lines)
