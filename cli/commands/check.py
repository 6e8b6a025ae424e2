from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from ...errors import InputError
from .. import options
from ..output import UNDECIDED, UNEXPECTED, keeping_status, print_json, print_table, progress_bar

if TYPE_CHECKING:
    from ...checks.report import Report


@click.command("check")
@click.argument("claims", nargs=-1, metavar="[CLAIM]...")
@click.option("-n", type=int, metavar="N", help="Check every size from 1 to N. [default: 4]")
@click.option("--states", type=int, default=2, show_default=True, help="States of each variable.")
@click.option("--expand", is_flag=True, help="Prove entailment again by literal expansion.")
@click.option("--explain", is_flag=True, help="Explain the claims instead of checking them.")
@click.option("--certificates", metavar="DIR", help="Write proofs that `dagproof verify` checks.")
@options.jobs
@click.option("--checkpoint", metavar="FILE", help="Save progress here, and resume from it.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@options.to("latex", "markdown")
@options.as_json
def command(
    claims: tuple[str, ...],
    n: int | None,
    states: int,
    expand: bool,
    explain: bool,
    certificates: str | None,
    jobs: int | None,
    checkpoint: str | None,
    scheduler: str | None,
    to: str | None,
    as_json: bool,
) -> int:
    """Settle claims over all DAGs. With no CLAIM, run all of the paper's.

    A CLAIM may also be a Python file of functions under @dp.forall, or FILE.py::NAME for one.
    """
    from ...checks.claim import Options, Status
    from ...checks.plan import Plan
    from ...checks.workers import Workers

    if to and (as_json or explain):
        raise InputError("--to goes with neither --json nor --explain")
    if explain:
        _explain(claims, states, expand, as_json)
        return 0
    workers = Workers(jobs, scheduler)
    if scheduler:
        _silence_logs()
    plan = Plan.of(claims, n, Options(states, expand), checkpoint, certificates)
    with progress_bar(quiet_seconds=0) as progress:
        hours = plan.core_hours(progress)
    if hours:
        with keeping_status():
            print(f"Estimated cost of the whole run: {hours:.1f} core-hours.", file=sys.stderr)
    with progress_bar(quiet_seconds=0) as progress:  # one shard alone can take seconds
        report = plan.run(workers, progress)
    with keeping_status():
        if as_json:
            print_json(report.to_json())
        elif to:
            print(report.latex() if to == "latex" else report.markdown(), end="")
        else:
            _print(report)
    surprises = {result.status for result in report.claims if not result.ok}
    return UNEXPECTED if surprises - {Status.UNDECIDED} else UNDECIDED if surprises else 0


def _silence_logs() -> None:
    """Dask logs tracebacks for a lost connection, which we report in one line."""
    import logging

    logging.disable(logging.ERROR)
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))


def _explain(claims: tuple[str, ...], states: int, expand: bool, as_json: bool) -> None:
    from ...checks.explanation import explain
    from ...checks.registry import CLAIMS

    found = [explain(claim, states=states, expand=expand) for claim in claims or CLAIMS]
    if as_json:
        print_json({"claims": [explanation.to_json() for explanation in found]})
    else:
        print(*found, sep="\n\n\n")


def _print(report: Report) -> None:
    print_table(
        ["claim", "n", "status", "expected", "covered", ""],
        ([r.id, r.n, r.status, r.expected, r.covered, r.claim.unit] for r in report.claims),
    )
    for result in report.claims:
        if result.finding:
            print(f"\n{result.id}: {result.finding.text}")
    for path in report.certificates:
        print(f"Wrote {path}")
