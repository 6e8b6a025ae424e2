import click

from .. import options
from ..output import UNDECIDED, keeping_status, print_json, progress_bar


@click.command("classify")
@click.argument("file")
@click.option("--graph", metavar="GRAPH", help="Judge this graph. [default: the network's own]")
@options.source_format
@options.certificate
@click.option("--all", "everything", is_flag=True, help="Show every statement and class found.")
@options.as_json
def command(
    file: str,
    graph: str | None,
    source_format: str | None,
    certificate: str | None,
    everything: bool,
    as_json: bool,
) -> int:
    """Say whether a network is faithful or minimal, and whether it can be learned."""
    from ...analysis.classification import classify

    with progress_bar() as progress:
        result = classify(file, graph=graph, format=source_format, progress=progress)
    if certificate:
        from ...analysis.certificates import certify

        certify(result, to_file=certificate)
    with keeping_status():
        if as_json:
            print_json(result.to_json())
        else:
            print(result.describe(shown=None) if everything else result)
    return 0 if result.is_decided else UNDECIDED
