import sys

import click

from ...errors import InputError
from .. import options


@click.command("draw")
@click.argument("graph", required=False)
@click.option("--cpdag", is_flag=True, help="Draw the graph's equivalence class.")
@click.option("-n", type=int, metavar="N", help="Draw the inclusion order on N variables.")
@click.option("--shapes", is_flag=True, help="With -n, merge classes that differ only by names.")
@options.to("tikz", "latex", "latex-document", "dot", "svg", "png")
@options.output
@options.source_format
def command(
    graph: str | None,
    cpdag: bool,
    n: int | None,
    shapes: bool,
    to: str | None,
    output: str | None,
    source_format: str | None,
) -> None:
    """Draw a DAG, a CPDAG or the inclusion order.

    The format is that of --to, or of the output file's name, or else TikZ.
    """
    from ...formats.reading import read_graph
    from ...plots.drawing import draw

    value = None if graph is None else read_graph(graph, format=source_format)
    drawing = draw(value, cpdag=cpdag, n=n, shapes=shapes)
    if output:
        drawing.save(output, to=to)
    elif to == "png" and sys.stdout.isatty():
        raise InputError("a PNG cannot be shown here; name a file with -o FILE")
    else:
        content = drawing.render(to or "tikz")
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
