import click

from .. import options
from ..output import print_json, print_table, progress_bar


@click.command("count")
@click.argument("kinds", nargs=-1, type=click.Choice(["dags", "shapes", "classes"]))
@options.size
@click.option(
    "--by", type=click.Choice(["edges", "size"]), multiple=True, help="Break the classes down."
)
@options.jobs
@options.as_json
def command(
    kinds: tuple[str, ...], n: int, by: tuple[str, ...], jobs: int | None, as_json: bool
) -> None:
    """Count labelled DAGs, shapes and equivalence classes, by enumeration."""
    from ...checks.census import KINDS, count

    kinds = tuple(dict.fromkeys(kinds or KINDS))
    with progress_bar() as progress:
        counts = count(*kinds, *["classes"] * bool(by), n=n, jobs=jobs, progress=progress)
    if as_json:
        print_json(counts.to_json())
        return
    titles = {"dags": "labelled DAGs", "shapes": "shapes", "classes": "equivalence classes"}
    print_table([f"n = {n}", "count"], ([titles[kind], getattr(counts, kind)] for kind in kinds))
    for key in by:
        print()
        print_table([key, "classes"], getattr(counts, f"classes_by_{key}").items())
