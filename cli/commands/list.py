import click

from .. import options
from ..streaming import stream_lines


@click.command("list")
@click.argument("kind", type=click.Choice(["dags", "shapes", "classes"]))
@options.size
@options.as_json
def command(kind: str, n: int, as_json: bool) -> None:
    """Stream every labelled DAG, shape or equivalence class, one a line."""
    from ...graphs import enumeration

    stream_lines(getattr(enumeration, kind)(n), as_json=as_json)
