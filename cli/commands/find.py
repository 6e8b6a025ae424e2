import click

from .. import options
from ..examples import deliver, example_options
from ..output import progress_bar


@click.command("find")
@click.option("--graph", metavar="GRAPH", help="A graph that must be Markov to it.")
@click.option("--variables", metavar="A,B,C", help="Variables beyond those of the statements.")
@click.option("--holds", multiple=True, metavar="STATEMENT", help="This must hold. Repeatable.")
@click.option("--fails", multiple=True, metavar="STATEMENT", help="This must fail. Repeatable.")
@click.option("--exactly", is_flag=True, help="Nothing may hold beyond what the axioms then give.")
@options.source_format
@example_options
def command(
    graph: str | None,
    variables: str | None,
    holds: tuple[str, ...],
    fails: tuple[str, ...],
    exactly: bool,
    source_format: str | None,
    states: int | dict[str, int] | None,
    positive: bool,
    to: str | None,
    as_json: bool,
    output: str | None,
) -> int:
    """Find a distribution with the independences you ask for, or prove that there is none.

    Without --states, any numbers of states will do.
    """
    from ...analysis.search import find

    to = options.chosen_format(to, as_json, output)
    with progress_bar() as progress:
        result = find(
            graph,
            variables=variables or (),
            holds=holds,
            fails=fails,
            exactly=exactly,
            states=states,
            positive=positive,
            format=source_format,
            progress=progress,
        )
    return deliver(result, to, as_json, output)
