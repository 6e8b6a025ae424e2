"""`simulate`: how often the learner finds a network's class, at each number of rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from html import escape
from math import prod, sqrt
from typing import Any

import numpy as np

from ..algebra.figure_2 import MARKED_POINT, figure_2
from ..algebra.network import Network
from ..errors import InputError, LimitError, whole_number
from ..formats.data_columns import require_rows
from ..formats.files import PathLike
from ..formats.reading import read_network
from ..graphs.accepted import MAX_SELECTOR_VARIABLES
from ..graphs.cpdag import Cpdag
from ..graphs.selector import select
from ..progress import Progress, silent
from .guarantee import Guarantee
from .learner import learn_counts, require_test
from .sampling import CountSampler

MAX_SIMULATION_CELLS = 100_000
MAX_SAMPLES = 1_000_000

CONFIDENCE = 0.95
_Z = 1.959964  # the normal quantile of a two-sided 95% interval
_LAST_DECADE = {"g2": 6, "l1": 12}
_OFFSETS = (Fraction(1, 10), Fraction(1, 100), Fraction(1, 1000), Fraction(0))


@dataclass(frozen=True)
class Point:
    """The trials at one number of rows."""

    rows: int
    successes: int
    """Trials that gave the network's own class."""
    rate: float
    interval: tuple[float, float]
    """Wilson's 95% interval for the rate."""
    at_limit: int
    """Trials that gave the class that the learner converges to."""
    bound: float
    """The paper's lower bound on the chance of that class, with the L1 test."""


@dataclass(frozen=True, repr=False)
class Simulation:
    """Success rates of the learner on samples from one network."""

    cpdag: Cpdag
    """The network's class."""
    limit: Cpdag
    """The class that the learner converges to, F(I(P)), found exactly."""
    test: str
    trials: int
    seed: int
    points: tuple[Point, ...]
    guaranteed_rows: float | None
    """From here on, the paper's bound is at least 95%."""
    guarantee: Guarantee = field(compare=False)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "guarantee"} | {
            "cpdag": self.cpdag.to_json(),
            "limit": self.limit.to_json(),
            "points": [asdict(point) for point in self.points],
        }

    def __repr__(self) -> str:
        rates = ", ".join(f"{point.rate:.0%} at N = {point.rows:,}" for point in self.points)
        return f"<Simulation of [{self.cpdag}]: {rates}>"

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{point.rows:,}</td><td>{point.successes} of {self.trials}</td></tr>"
            for point in self.points
        )
        caption = f"<caption>{escape(str(self.cpdag))}</caption>"
        return f"<table>{caption}<tr><th>N</th><th>recovered</th></tr>{rows}</table>"


def simulate(
    network: Network | PathLike,
    *,
    rows: int | Iterable[int] | None = None,
    trials: int = 100,
    seed: int = 0,
    test: str = "g2",
    progress: Progress = silent,
) -> Simulation:
    """Run the learner on `trials` samples of each size in `rows`.

    By default those are the powers of ten, from the first that is no less than the joint states.

    >>> simulate(figure_2("1/2", "3/4", "1/4"), rows=[10, 100_000], trials=20)
    <Simulation of [X -- Y; X -- Z; Y -- Z]: 0% at N = 10, 100% at N = 100,000>
    """
    require_test(test)
    network = _small(read_network(network))
    sizes = _sample_sizes(rows, network, _LAST_DECADE[test])
    trials = whole_number(trials, "the number of trials", least=1)
    seed = whole_number(seed, "the seed", least=0)
    if trials * len(sizes) > MAX_SAMPLES:
        raise LimitError(f"a simulation draws up to {MAX_SAMPLES:,} samples; lower --trials")
    states = {node: len(own) for node, own in network.states.items()}
    cpdag, limit = network.graph.cpdag(), select(network.independencies(), states=states)
    guarantee, sampler = Guarantee(network.distribution(), limit), CountSampler(network)
    points = []
    for step, size in enumerate(sizes):
        rng = np.random.default_rng([seed, size])  # a point does not depend on the other sizes
        successes = at_limit = 0
        for trial in range(trials):
            learned = learn_counts(sampler.draw(size, rng), test=test).cpdag
            successes, at_limit = successes + (learned == cpdag), at_limit + (learned == limit)
            progress("simulating", step * trials + trial + 1, len(sizes) * trials)
        interval, bound = wilson_interval(successes, trials), guarantee.chance(size)
        points.append(Point(size, successes, successes / trials, interval, at_limit, bound))
    enough = guarantee.rows_for(CONFIDENCE)
    return Simulation(cpdag, limit, test, trials, seed, tuple(points), enough, guarantee)


def simulate_sacrifice(
    *,
    rows: int | Iterable[int] | None = None,
    trials: int = 100,
    seed: int = 0,
    test: str = "g2",
    progress: Progress = silent,
) -> dict[Fraction, Simulation]:
    """Simulations ever nearer to Figure 2's marked point, by the amount added to its p3.

    >>> [run.points[0].rate for run in simulate_sacrifice(rows=10**6, trials=5).values()]
    [1.0, 1.0, 0.0, 0.0]
    """
    require_test(test)
    p1, p2, p3 = MARKED_POINT
    networks = {offset: figure_2(p1, p2, p3 + offset) for offset in _OFFSETS}
    sizes = _sample_sizes(rows, figure_2(p1, p2, p3), max(9, _LAST_DECADE[test]))
    return {
        offset: simulate(
            network, rows=sizes, trials=trials, seed=seed, test=test, progress=progress
        )
        for offset, network in networks.items()
    }


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% score interval for a proportion.

    >>> [round(end, 3) for end in wilson_interval(0, 100)]
    [0.0, 0.037]
    """
    centre = successes + _Z**2 / 2
    spread = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low, high = ((centre + side) / (trials + _Z**2) for side in (-spread, spread))
    return low if successes else 0.0, high if successes < trials else 1.0


def _sample_sizes(rows: Any, network: Network, last_decade: int) -> list[int]:
    if rows is None:
        # With fewer rows than cells, thousands of classes tie, and the search is at its slowest.
        cells = prod(map(len, network.state_lists))
        return [10**power for power in range(1, last_decade + 1) if 10**power >= cells]
    listed = rows if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
    sizes = {require_rows(whole_number(size, "a number of rows", least=1)) for size in listed}
    if not sizes:
        raise InputError("a simulation needs at least one number of rows")
    return sorted(sizes)


def _small(network: Network) -> Network:
    n = len(network.nodes)
    if n > MAX_SELECTOR_VARIABLES or prod(map(len, network.state_lists)) > MAX_SIMULATION_CELLS:
        raise LimitError(
            f"a simulation takes up to {MAX_SELECTOR_VARIABLES} variables and "
            f"{MAX_SIMULATION_CELLS:,} joint states; write data with --sample, "
            "and learn from some of its --columns"
        )
    return network
