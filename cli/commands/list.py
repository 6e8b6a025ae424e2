import click

from .. import options
from ..output import print_json


@click.command("list")
@click.argument("kind", type=click.Choice(["dags", "shapes", "classes"]))
@options.size
@options.as_json
def command(kind: str, n: int, as_json: bool) -> None:
    """Stream every labelled DAG, shape or equivalence class, one a line."""
    from ...graphs import enumeration

    for graph in getattr(enumeration, kind)(n):
        if as_json:
            print_json(graph.to_json())
        else:
            print(graph)
