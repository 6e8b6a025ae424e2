"""Seeded samples from a network: row by row for a file, or as counts for any number of rows."""

import numpy as np

from ..algebra.network import Network
from ..algebra.sparse import SparseTable
from ..errors import LimitError, whole_number
from ..formats.cells import name_cell, write_csv
from ..formats.data import Dataset
from ..progress import Progress, silent

MAX_SAMPLE_VALUES = 100_000_000

_VALUES_AT_ONCE = 1 << 20


def sample_csv(network: Network, rows: int, *, seed: int = 0, progress: Progress = silent) -> str:
    """Independent observations as CSV, with one column for each node.

    >>> print(sample_csv(Network({"A": ["lo", "hi"]}, {"A": ([], [[0, 1]])}), 2), end="")
    "A"
    "hi"
    "hi"
    """
    rows = whole_number(rows, "the number of rows", least=1)
    rng = np.random.default_rng(whole_number(seed, "the seed", least=0))
    if rows > (most := MAX_SAMPLE_VALUES // len(network.nodes)):
        raise LimitError(
            f"a sample of this network has up to {most:,} rows; draw several with other seeds"
        )
    cumulative = [np.array(cpt.rows, float).cumsum(axis=1)[:, :-1] for cpt in network.cpt_list]
    labels = [np.array(list(map(_cell, states)), object) for states in network.state_lists]
    parts = [write_csv([map(name_cell, network.nodes)])]
    step = max(1000, _VALUES_AT_ONCE // len(labels))
    for start in range(0, rows, step):
        draws = rng.random((min(step, rows - start), len(labels))).T
        values = np.zeros(draws.shape, np.intp)
        for v in network.graph.order:
            row = np.zeros_like(values[v])
            for p in map(network.graph.index.__getitem__, network.cpt_list[v].parents):
                row = row * len(labels[p]) + values[p]
            values[v] = (draws[v][:, None] >= cumulative[v][row]).sum(axis=1)
        cells = zip(*(own[values[v]].tolist() for v, own in enumerate(labels)), strict=True)
        parts.append("\n".join(map(",".join, cells)) + "\n")
        progress("sampling", start + draws.shape[1], rows)
    return "".join(parts)


def _cell(state: str) -> str:
    """A state as CSV text, written once for all its rows. Numbers stay bare."""
    return state if state.isdecimal() else write_csv([[name_cell(state)]])[:-1]


class CountSampler:
    """Draws tables of counts, in a time that does not depend on the number of rows."""

    def __init__(self, network: Network) -> None:
        self._network = network
        table = network.distribution().table
        self._cells, self._chances = table.cells, (table.weights / table.total).astype(float)

    def draw(self, rows: int, rng: np.random.Generator) -> Dataset:
        counts = rng.multinomial(rows, self._chances)
        table = SparseTable(self._cells[:, counts > 0], counts[counts > 0].astype(object))
        return Dataset(self._network.nodes, tuple(map(len, self._network.state_lists)), table)
