import click

from .. import options
from ..output import print_json


@click.command("entails")
@click.argument("graph")
@click.argument("statement")
@options.source_format
@options.certificate
@options.as_json
def command(
    graph: str, statement: str, source_format: str | None, certificate: str | None, as_json: bool
) -> None:
    """Say whether a graph entails a statement, and why.

    \b
    dagproof entails "X -> Y -> Z" "X _||_ Z | Y"
    """
    from ...analysis.questions import entails
    from ...formats.reading import read_graph

    result = entails(read_graph(graph, format=source_format), statement)
    if certificate:
        from ...analysis.certificates import certify

        certify(result, to_file=certificate)
    if as_json:
        print_json(result.to_json())
    else:
        print(result)
