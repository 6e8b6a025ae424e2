"""A network's or a distribution's probabilities as LaTeX tables, which need only amsmath."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice

from ..algebra.distribution import Distribution
from ..algebra.network import Network
from ..notation.latex import latex_name, latex_text
from ..notation.numbers import in_full
from .probabilities import exact_decimal

# A tabular cannot break across pages, so a long table is cut into several.
_ROWS_PER_TABULAR = 40


def network_tables(network: Network) -> str:
    """One table for each node, parents before children."""
    states, cpts = network.states, network.cpts
    tables = []
    for node in network.graph.topological_order():
        parents = list(map(latex_name, cpts[node].parents))
        given = rf" \mid {', '.join(parents)}" if parents else ""
        title = rf"\multicolumn{{{len(states[node])}}}{{l}}{{$P({latex_name(node)}{given})$}}"
        header = [
            [*[""] * len(parents), title],
            [*(f"${parent}$" for parent in parents), *map(latex_text, states[node])],
        ]
        columns = "l" * len(parents) + "|" * bool(parents) + "l" * len(states[node])
        tables.append(_tabulars(columns, header, network.labelled_rows(node)))
    return "\n".join(tables)


def distribution_table(distribution: Distribution) -> str:
    """The cells that are not zero."""
    header = [*(f"${latex_name(node)}$" for node in distribution.nodes), "$P$"]
    rows = ((values, [p]) for values, p in distribution.items())
    return _tabulars("l" * len(distribution.nodes) + "|l", [header], rows)


def _tabulars(
    columns: str, header: list[list[str]], rows: Iterable[tuple[Sequence[str], Sequence[Fraction]]]
) -> str:
    rows = list(rows)
    cell = _spellings({number for _, numbers in rows for number in numbers}).__getitem__
    lines = (_line([*map(_state, labels), *map(cell, numbers)]) for labels, numbers in rows)
    top = f"\\begin{{center}}\n\\begin{{tabular}}{{{columns}}}\n{''.join(map(_line, header))}"
    parts = []
    while body := "".join(islice(lines, _ROWS_PER_TABULAR)):
        parts.append(f"{top}\\hline\n{body}\\end{{tabular}}\n\\end{{center}}\n")
    return "\n".join(parts)


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + " \\\\\n"


def _state(name: str) -> str:
    # At the start of a row, a star would become part of the line break before it.
    return "{}" * name.lstrip().startswith("*") + latex_text(name)


def _spellings(numbers: set[Fraction]) -> dict[Fraction, str]:
    """All as fractions, or all as decimals if those end and are shorter."""
    forms = [{number: write(number) for number in numbers} for write in (in_full, exact_decimal)]
    whole = (form for form in forms if all(form.values()))
    best = min(whole, key=lambda form: len("".join(map(str, form.values()))))
    return {number: f"${text}$" for number, text in best.items()}
