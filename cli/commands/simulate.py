from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ...errors import InputError
from .. import options
from ..output import print_json, print_table, progress_bar
from .learn import test_option

if TYPE_CHECKING:
    from ...learning.simulation import Simulation

_RUN = {"rows", "trials", "seed", "test", "plot", "as_json"}
_MODES = {  # what each way of calling the command may be given
    "cube": {"cube", "plot"},
    "sacrifice": {"sacrifice", *_RUN},
    "sample": {"sample", "network", "source_format", "seed", "output"},
    "network": {"network", "source_format", *_RUN},
}


def _whole(text: str) -> int:
    if not (match := re.fullmatch(r"\s*([1-9][0-9_]{0,20})(?:[eE]([0-9]{1,2}))?\s*", text)):
        raise InputError(f"a number of rows looks like 1000 or 1e6, not {text!r}")
    return int(match[1].replace("_", "") + "0" * int(match[2] or 0))


@click.command("simulate")
@click.argument("network", required=False)
@click.option("--rows", metavar="N,N", help="Sample sizes. [default: the powers of ten]")
@click.option("--trials", type=int, default=100, show_default=True, help="Samples of each size.")
@click.option("--seed", type=int, default=0, show_default=True, help="Seed of the samples.")
@test_option
@click.option("--plot", metavar="FILE", help="Draw the result as .png, .svg or .pdf.")
@click.option("--sample", metavar="N", help="Only write N rows from NETWORK, as CSV.")
@click.option("--sacrifice", is_flag=True, help="Simulate ever nearer to Figure 2's plane.")
@click.option("--cube", is_flag=True, help="Only plot Figure 2's cube and its unfaithful planes.")
@options.output
@options.source_format
@options.as_json
def command(**given: Any) -> None:
    """Sample from a network, and see how often the learner finds its class."""
    mode, plot = _mode(click.get_current_context()), given["plot"]
    if mode == "sample":
        _write_sample(given)
        return
    from ...plots.simulation_files import figure_format, save_figure

    if plot is not None:
        figure_format(plot)
    if mode == "cube":
        from ...plots.cube import plot_cube

        save_figure(plot_cube(), plot)
        return
    from ...formats.reading import read_network
    from ...learning.simulation import simulate, simulate_sacrifice
    from ...plots.simulation_curves import plot_sacrifice, plot_simulation

    settings = {name: given[name] for name in ("trials", "seed", "test")}
    if given["rows"] is not None:
        settings["rows"] = list(map(_whole, given["rows"].split(",")))
    if mode == "sacrifice":
        with progress_bar() as progress:
            runs = simulate_sacrifice(**settings, progress=progress)
        if given["as_json"]:
            print_json({"runs": [{"offset": str(d)} | run.to_json() for d, run in runs.items()]})
        else:
            _print_sacrifice({f"7/8 + {d}" if d else "7/8": run for d, run in runs.items()})
        if plot is not None:
            save_figure(plot_sacrifice(runs), plot)
        return
    network = read_network(given["network"], format=given["source_format"])
    with progress_bar() as progress:
        run = simulate(network, **settings, progress=progress)
    if given["as_json"]:
        print_json(run.to_json())
    else:
        _print_run(run)
    if plot is not None:
        save_figure(plot_simulation(run), plot)


def _mode(context: click.Context) -> str:
    """What is asked for. Refuses an option that would have no effect."""
    typed = {
        parameter.name: "NETWORK" if parameter.name == "network" else parameter.opts[0]
        for parameter in context.command.params
        if context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
    }
    mode = next((mode for mode in _MODES if mode in typed), "network")
    if "network" in _MODES[mode] and "network" not in typed:
        raise InputError("give a NETWORK file, or else --sacrifice or --cube")
    if mode == "cube" and "plot" not in typed:
        raise InputError("--cube needs --plot FILE")
    for name, spelling in typed.items():
        if name == "output" and mode != "sample":
            raise InputError("--output is for --sample; a picture goes to --plot FILE")
        if name not in _MODES[mode]:
            raise InputError(f"{spelling} does not go with {typed[mode]}")
    return mode


def _write_sample(given: dict[str, Any]) -> None:
    from ...formats.files import write_file
    from ...formats.reading import read_network
    from ...learning.sampling import sample_csv

    network = read_network(given["network"], format=given["source_format"])
    with progress_bar() as progress:
        text = sample_csv(network, _whole(given["sample"]), seed=given["seed"], progress=progress)
    if given["output"] is None:
        sys.stdout.write(text)
    else:
        write_file(given["output"], text)


def _print_run(run: Simulation) -> None:
    print(f"class: {run.cpdag}")
    header = ["rows", f"successes of {run.trials:,}", "95% interval"]
    cells: list[list[object]] = [
        [point.rows, point.successes, "{:.2f} to {:.2f}".format(*point.interval)]
        for point in run.points
    ]
    if run.limit != run.cpdag:
        print(f"The network is unfaithful, and the learner's limit is another class: {run.limit}")
        header.append("that limit")
        cells = [[*row, point.at_limit] for row, point in zip(cells, run.points, strict=True)]
    print()
    print_table(header, cells)
    goal = "this class" if run.limit == run.cpdag else "that limit"
    print(f"\nWith the l1 test, the paper's bounds promise {goal} at 95% from N = {_enough(run)}.")


def _print_sacrifice(runs: dict[str, Simulation]) -> None:
    *_, on_plane = runs.values()
    print(
        f"Successes of {on_plane.trials:,} in Figure 2, with p1 = 1/2, p2 = 3/4 and p3 as shown.\n"
    )
    columns = zip(*(run.points for run in runs.values()), strict=True)
    print_table(
        ["rows", *runs], ([points[0].rows, *(p.successes for p in points)] for points in columns)
    )
    print(f"\nAt 7/8, on the plane, the learner's limit is another class: {on_plane.limit}")


def _enough(run: Simulation) -> str:
    return "more than 1e+280" if run.guaranteed_rows is None else f"{run.guaranteed_rows:.2g}"
