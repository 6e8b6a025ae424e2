import click

from .. import options
from ..output import print_json


@click.command("perturb")
@click.argument("network")
@click.option("--within", required=True, metavar="EPS", help="The total variation to stay below.")
@options.source_format
@options.output
@options.as_json
def command(
    network: str, within: str, source_format: str | None, output: str | None, as_json: bool
) -> None:
    """Move a network to a faithful one nearby, and say how far that one is from any unfaithful."""
    from ...analysis.perturbation import perturb
    from ...formats.conversion import convert
    from ...formats.files import write_file

    result = perturb(network, within=within, format=source_format)
    if output:
        to = options.named_format(output, ("bif", "latex")) or "json"
        write_file(output, convert(result.network, to=to))
    if as_json:
        print_json(result.to_json())
    else:
        print(result)
        print(f"Saved as {output}." if output else "To keep the network, add -o FILE.json.")
