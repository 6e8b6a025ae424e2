import click

from .. import options
from ..output import print_json


@click.command("atlas")
@options.atlas_size
@options.gaussian
@click.option("--holds", multiple=True, metavar="STATEMENT", help="Keep those where this holds.")
@click.option("--fails", multiple=True, metavar="STATEMENT", help="Keep those where this fails.")
@click.option("--graph", metavar="GRAPH", help="Keep those to which this graph is Markov.")
@click.option(
    "--faithful/--unfaithful", default=None, help="Keep those with a faithful DAG, or none."
)
@click.option(
    "--list",
    "listed",
    type=click.Choice(["structures", "types"]),
    help="Stream each with its minimal classes; under --json, with its witness and verdicts.",
)
@options.as_json
def command(
    n: int,
    gaussian: bool,
    holds: tuple[str, ...],
    fails: tuple[str, ...],
    graph: str | None,
    faithful: bool | None,
    listed: str | None,
    as_json: bool,
) -> None:
    """Map every independence structure on up to four variables, named A, B, C, D."""
    from ...analysis.atlases import atlas

    found = atlas(n, gaussian=gaussian).where(
        holds=holds, fails=fails, graph=graph, faithful=faithful
    )
    if listed:
        for entry in found if listed == "structures" else found.representatives():
            if as_json:
                print_json(entry.to_json())
            else:
                print(entry, *(f"  minimal: {c}" for c in entry.minimal_classes), sep="\n")
    elif as_json:
        print_json(found.to_json())
    else:
        print(found)
