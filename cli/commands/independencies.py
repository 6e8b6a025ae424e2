import click

from .. import options
from ..output import print_json, progress_bar
from ..streaming import counted, stream_json, stream_lines


@click.command("independencies")
@click.argument("graph")
@click.option(
    "--kind",
    type=click.Choice(["elementary", "all", "local"], case_sensitive=False),
    default="elementary",
    show_default=True,
    help="One variable on each side, sets on each side, or the local Markov statements.",
)
@click.option("--count", "count_only", is_flag=True, help="Stop after the count.")
@options.source_format
@options.as_json
def command(
    graph: str, kind: str, count_only: bool, source_format: str | None, as_json: bool
) -> None:
    """Count, then list, the statements that a graph entails."""
    from ...analysis.questions import independencies
    from ...formats.reading import read_graph

    value = read_graph(graph, format=source_format)
    with progress_bar() as progress:
        result = independencies(value, kind=kind, progress=progress)
    head = {"kind": kind, "count": result.count}
    statements = counted(() if count_only else result, "statements", result.count)
    if as_json and count_only:
        print_json(head)
    elif as_json:
        stream_json(head, "statements", (statement.to_json() for statement in statements))
    else:
        print(result.title)
        stream_lines(statements)
