import sys
from contextlib import redirect_stdout

import click

from ...errors import InputError
from .. import options
from ..output import UNEXPECTED, keeping_status, print_json, progress_bar


@click.command("audit")
@click.argument("learner", required=False, metavar="[FILE.py::FUNCTION]")
@options.atlas_size
@options.as_json
def command(learner: str | None, n: int, as_json: bool) -> int:
    """Run a learner over the atlas, and report where it cannot be optimal.

    The function takes an oracle and returns a graph. With none, audit dagproof's own learner.
    """
    from ...analysis.audits import audit
    from ...checks.loading import load_module

    functions = []
    if learner:
        path, _, name = learner.partition("::")
        if not name:
            raise InputError(f"name the learner too, as {path}::FUNCTION")
        if not callable(function := getattr(load_module(path), name, None)):
            raise InputError(f"{path} has no function {name}")
        functions.append(function)
    with progress_bar() as progress, redirect_stdout(sys.stderr):
        result = audit(*functions, n=n, progress=progress)
    with keeping_status():
        if as_json:
            print_json(result.to_json())
        else:
            print(result)
    return 0 if result.passed else UNEXPECTED
