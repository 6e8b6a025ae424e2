import click

from .. import options
from ..output import progress_bar
from ..systems import deliver, export_options


@click.command("ideal")
@click.argument("graph")
@click.option(
    "--kind",
    type=click.Choice(["local", "global"], case_sensitive=False),
    default="local",
    show_default=True,
    help="Which Markov statements.",
)
@options.states
@options.gaussian
@export_options
def command(
    graph: str,
    kind: str,
    states: int | dict[str, int] | None,
    gaussian: bool,
    source_format: str | None,
    to: str | None,
    as_json: bool,
    output: str | None,
) -> None:
    """Print a DAG's Markov ideal in joint probabilities or covariances, and its parametrisation."""
    from ...analysis.equations import ideal
    from ...formats.reading import read

    with progress_bar() as progress:
        model = read(graph, format=source_format)
        result = ideal(model, kind=kind, states=states, gaussian=gaussian, progress=progress)
    deliver(result, to, as_json, output)
