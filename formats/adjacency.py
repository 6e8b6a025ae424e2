"""Adjacency tables. An entry other than 0 is an edge from its row to its column.

pcalg's `amat.cpdag` is the transpose. In both, a 1 each way is an undirected edge.
"""

import re
from functools import cache

from ..errors import LimitError
from ..notation.arrows import EdgeList
from ..notation.names import quote
from .cells import cell_name, name_cell, write_csv
from .tables import Row, Table
from .tokens import at_line

MAX_NODES = 10_000

CORNERS = ("from\\to", "to\\from")
"""The corner cell of a plain table and of a transposed one."""

_NUMBER = re.compile(r"[+-]?(?=[.,]?[0-9])([0-9]*+[.,]?[0-9]*+)(?:[eE][+-]?[0-9]+)?")
_ONE = re.compile(r"1(?:[.,]0*)?(?:e[+-]?0+)?|true", re.IGNORECASE)


def read_adjacency(table: Table, *, transposed: bool = False) -> EdgeList:
    """Read a square table. It is also transposed if its corner cell says so.

    >>> from .tables import parse_table
    >>> read_adjacency(parse_table(",A,B\\nA,0,0.7\\nB,0,0"), transposed=True).directed
    [('B', 'A')]
    """
    _require_few(len(table.header.cells) - 1)
    nodes, sources, rows = labelled_square(table, "an adjacency table")
    is_edge = cache(_is_edge)
    entries: dict[tuple[str, str], tuple[str, int]] = {}
    for source, (line, cells) in zip(sources, rows, strict=True):
        for target, cell in zip(nodes, cells[-len(nodes) :], strict=True):
            if cell != "0" and (found := is_edge(cell)) is not False:
                if found is None:
                    raise at_line(
                        line, f"{cell[:40]!r}, in the column {quote(target)}, is no number"
                    )
                if source == target:
                    raise at_line(line, f"{quote(source)} has a loop: the diagonal must be 0")
                entries[source, target] = cell, line
    flipped = transposed or table.header.cells[0].lower() == CORNERS[True]
    graph = EdgeList(nodes, [], [])
    for (a, b), (cell, line) in entries.items():
        if (b, a) not in entries:
            graph.directed.append((b, a) if flipped else (a, b))
        elif not _ONE.fullmatch(cell):
            raise at_line(
                line,
                f"{quote(a)} and {quote(b)} have the entries {cell} and {entries[b, a][0]}, but "
                "only 1 and 1, an undirected edge, may stand both ways; a table of endpoint codes "
                "(pcalg's amat.pag, causal-learn's -1 and 1) or of correlations cannot be read",
            )
        elif a < b:
            graph.undirected.append((a, b))
    return graph


def write_adjacency(graph: EdgeList, *, transposed: bool = False) -> str:
    """A table whose corner cell says which way it runs."""
    _require_few(len(graph.nodes))
    position = {node: v for v, node in enumerate(graph.nodes)}
    targets: dict[str, list[int]] = {node: [] for node in graph.nodes}
    for edge in (*graph.directed, *graph.undirected, *((b, a) for a, b in graph.undirected)):
        a, b = reversed(edge) if transposed else edge
        targets[a].append(position[b])
    lines = [write_csv([[CORNERS[transposed], *map(name_cell, graph.nodes)]])]
    for node, own in targets.items():
        entries = ["0"] * len(position)
        for v in own:
            entries[v] = "1"
        lines.append(f"{write_csv([[name_cell(node)]])[:-1]},{','.join(entries)}\n")
    return "".join(lines)


def _require_few(count: int) -> None:
    if count > MAX_NODES:
        raise LimitError(
            f"an adjacency table is limited to {MAX_NODES:,} nodes, not {count:,}; "
            "use a format that lists edges, such as arrows or dot"
        )


def _is_edge(cell: str) -> bool | None:
    """Only whether a weight is 0 matters, so a decimal comma is no trouble."""
    if number := _NUMBER.fullmatch(cell):
        return bool(number[1].strip("0.,"))
    return {"": False, "false": False, "true": True}.get(cell.lower())


def labelled_square(table: Table, what: str) -> tuple[list[str], list[str], list[Row]]:
    """The names of the columns, the names of the rows, and the rows."""
    header = table.header
    columns = list(map(cell_name, header.cells))
    rows = []
    for row in table.rows():
        rows.append(row)
        if len(rows) > len(columns):
            raise at_line(row.line, f"{what} is square, but this has too many rows")
    counted = [list(map(str, range(start, start + len(columns)))) for start in (0, 1)]
    has_names = len(rows) == len(columns) - 1 > 0
    is_numbers = all(cell and _is_edge(cell) is not None for cell in columns)
    if has_names and is_numbers and (columns not in counted or len(columns) == 2):
        nodes = [f"X{k}" for k in counted[1]]
        return nodes, nodes, [header, *rows]
    if not has_names and (len(rows) != len(columns) or not columns[0]):
        fault = f"{len(rows)} rows below a header of {len(columns)} cells"
        raise at_line(header.line, f"{what} is square, but this has {fault}")
    nodes = columns[has_names:]
    unseen = set(nodes)
    if len(unseen) < len(nodes) or "" in unseen:
        raise at_line(header.line, "each column needs a name of its own")
    sources = [cell_name(row.cells[0]) for row in rows]
    is_numbered = sources in (numbers[:-1] for numbers in counted) and unseen.isdisjoint(sources)
    if not has_names or (is_numbered and not columns[0]):
        return nodes, nodes, rows
    for source, row in zip(sources, rows, strict=True):
        if source not in unseen:
            fault = "comes twice" if source in nodes else "has no column of the same name"
            raise at_line(row.line, f"the row {quote(source)} {fault}")
        unseen.remove(source)
    return nodes, sources, rows
