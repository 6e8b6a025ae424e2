import sys

import click

from ...formats.conversion import TARGETS, convert
from ...formats.files import write_file
from .. import options


@click.command("convert")
@click.argument("source", metavar="FILE")
@options.to(*TARGETS)
@options.source_format
@options.output
@options.as_json
def command(
    source: str, to: str | None, source_format: str | None, output: str | None, as_json: bool
) -> None:
    """Write a graph, a network or a distribution in another format.

    FILE may also be a graph such as "A -> B; C". Its format is recognised, or given by --from.
    """
    if as_json and to not in (None, "json"):
        raise click.UsageError(f"--json and --to {to} ask for different formats")
    if not (to := "json" if as_json else to):
        raise click.UsageError(f"give --to with one of {', '.join(TARGETS)}")
    text = convert(source, to=to, format=source_format)
    if output:
        write_file(output, text)
    else:
        sys.stdout.write(text)
