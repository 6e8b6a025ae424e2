"""Success rates against the number of rows, beside the paper's bounds."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import log10
from typing import TYPE_CHECKING

import numpy as np

from ..learning.simulation import Simulation
from .simulation_files import new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLOURS = ("#0072b2", "#009e73", "#e69f00", "#d55e00")  # Okabe and Ito's, for all colour vision


def plot_simulation(simulation: Simulation) -> Figure:
    """The measured rate with its 95% band, and the paper's lower bound.

    >>> from ..algebra.figure_2 import figure_2
    >>> from ..learning.simulation import simulate
    >>> len(plot_simulation(simulate(figure_2(1, 1, 1), trials=2)).axes)
    2
    """
    return _curves({"the network's class": simulation}, "How often the learner finds the class")


def plot_sacrifice(simulations: Mapping[Fraction, Simulation]) -> Figure:
    """The curves of `simulate_sacrifice`: the nearer the plane, the more rows are needed.

    >>> from ..learning.simulation import simulate_sacrifice
    >>> len(plot_sacrifice(simulate_sacrifice(trials=2)).axes[0].lines)
    5
    """
    labelled = {
        f"{offset} above the plane" if offset else "on the plane": simulation
        for offset, simulation in simulations.items()
    }
    return _curves(
        labelled, "The sacrifice: the nearer to Figure 2's plane, the more rows it takes"
    )


def _curves(simulations: Mapping[str, Simulation], title: str) -> Figure:
    figure = new_figure(10, 4.4)
    # Two panels, since the bounds start to say something many powers of ten further right.
    measured, promised = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    last = max(log10(run.guaranteed_rows or 1e12) for run in simulations.values())
    grid = np.logspace(1, max(last + 2, 6), 800).tolist()
    for (label, run), colour in zip(simulations.items(), _COLOURS, strict=False):
        rows = [point.rows for point in run.points]
        low, high = zip(*(point.interval for point in run.points), strict=True)
        measured.plot(rows, [p.rate for p in run.points], "o-", ms=4, color=colour, label=label)
        measured.fill_between(rows, low, high, color=colour, alpha=0.18, linewidth=0)
        measured.vlines(rows, low, high, color=colour, alpha=0.4, linewidth=1)
        line = "-" if run.limit == run.cpdag else ":"
        promised.plot(grid, list(map(run.guarantee.chance, grid)), line, color=colour)
        if run.limit != run.cpdag:
            rates = [point.at_limit / run.trials for point in run.points]
            measured.plot(
                rows, rates, line, color=colour, label="the wrong class that it converges to"
            )
    measured.set_title(f"{run.test} test, {run.trials:,} trials, 95% bands", fontsize="medium")
    promised.set_title("the paper's lower bound, for the l1 test", fontsize="medium")
    measured.set(ylabel="success rate", ylim=(-0.03, 1.03))
    for axes in (measured, promised):
        axes.set(xscale="log", xlabel="rows, N")
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.suptitle(title)
    return figure
