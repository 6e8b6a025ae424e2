"""A network's or a distribution's probabilities as tables for the screen."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice

from ..notation.names import join_names, quote
from ..notation.numbers import in_full
from .distribution import Distribution
from .network import Network

MAX_SHOWN_ROWS = 128
MAX_NOTEBOOK_CELLS = 2_000

Table = tuple[list[str], list[list[str]]]
"""A header and rows."""


def shown_tables(value: Network | Distribution) -> Iterator[Table]:
    """Each CPT, parents before children, or the joint table's non-zero cells."""
    if isinstance(value, Distribution):
        rows = ([*values, in_full(p)] for values, p in value.items())
        yield [*map(quote, value.nodes), "P"], _cut(rows, len(value))
        return
    states, cpts = value.states, value.cpts
    for node in value.graph.topological_order():
        parents = cpts[node].parents
        given = f" | {join_names(parents)}" if parents else ""
        header = [f"P({quote(node)}={state}{given})" for state in states[node]]
        rows = ([*labels, *map(in_full, row)] for labels, row in value.labelled_rows(node))
        yield [*map(quote, parents), *header], _cut(rows, len(cpts[node].rows))


def html_tables(value: Network | Distribution) -> str:
    """The tables, or the value's one line if they are too many to take in."""
    parts, cells = [], 0
    for header, rows in shown_tables(value):
        if (cells := cells + len(header) * len(rows)) > MAX_NOTEBOOK_CELLS:
            return f"<pre>{escape(repr(value))}</pre>"
        lines = "".join([_row("th", header), *(_row("td", row) for row in rows)])
        # The classes keep MathJax 2 and 3 from reading a name as mathematics.
        parts.append(f'<table class="tex2jax_ignore mathjax_ignore">{lines}</table>')
    return "".join(parts)


def _row(tag: str, cells: list[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"


def _cut(rows: Iterable[list[str]], count: int) -> list[list[str]]:
    shown = list(islice(rows, MAX_SHOWN_ROWS))
    if count > len(shown):
        shown.append(["..."] * (len(shown[0]) - 1) + [f"{count - len(shown):,} more rows"])
    return shown
