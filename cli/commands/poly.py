import click

from ...errors import InputError
from .. import options
from ..output import progress_bar
from ..systems import deliver, export_options


def _parse_substitutions(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, str]:
    values: dict[str, str] = {}
    for part in (part for text in texts for part in text.split(",")):
        symbol, _, value = map(str.strip, part.partition("="))
        if not symbol or not value:
            raise InputError(f"--substitute looks like x=1/2,y0=q, but has {part!r}")
        if values.setdefault(symbol, value) != value:
            raise InputError(f"--substitute gives {symbol} two values")
    return values


@click.command("poly")
@click.argument("graph")
@click.argument("statement", required=False)
@options.states
@options.gaussian
@click.option("--unit-variances", is_flag=True, help="Give every Gaussian noise the variance 1.")
@click.option("--expand", is_flag=True, help="Multiply each polynomial out.")
@click.option("--factor", is_flag=True, help="Split even the largest into irreducibles.")
@click.option("--squares", is_flag=True, help="One sum of squares for each statement.")
@click.option("--joint", is_flag=True, help="Use joint probabilities or covariances as symbols.")
@click.option(
    "--substitute",
    multiple=True,
    callback=_parse_substitutions,
    metavar="SYMBOL=VALUE,...",
    help="Put exact numbers or your own symbols for parameters.",
)
@export_options
def command(
    graph: str,
    statement: str | None,
    states: int | dict[str, int] | None,
    gaussian: bool,
    unit_variances: bool,
    expand: bool,
    factor: bool,
    squares: bool,
    joint: bool,
    substitute: dict[str, str],
    source_format: str | None,
    to: str | None,
    as_json: bool,
    output: str | None,
) -> None:
    """Print a statement's polynomials in the CPT parameters, or in a linear model's.

    With no STATEMENT, cover every elementary statement.
    """
    from ...analysis.equations import poly
    from ...formats.reading import read

    with progress_bar() as progress:
        result = poly(
            read(graph, format=source_format),
            statement,
            states=states,
            expand=expand,
            factor=factor,
            squares=squares,
            joint=joint,
            substitute=substitute,
            gaussian=gaussian,
            unit_variances=unit_variances,
            progress=progress,
        )
    deliver(result, to, as_json, output)
