import click

from .. import options
from ..examples import deliver, example_options
from ..output import progress_bar


@click.command("implies")
@click.argument("premises", nargs=-1, metavar="PREMISE...")
@click.argument("conclusion")
@example_options
def command(
    premises: tuple[str, ...],
    conclusion: str,
    states: int | dict[str, int] | None,
    positive: bool,
    to: str | None,
    as_json: bool,
    output: str | None,
) -> int:
    """Derive the last statement from the others, or give a counterexample.

    Without --states, the question is about all numbers of states.
    """
    from ...analysis.search import implies

    to = options.chosen_format(to, as_json, output)
    with progress_bar() as progress:
        result = implies(premises, conclusion, states=states, positive=positive, progress=progress)
    return deliver(result, to, as_json, output)
