"""Writing a graph, a network or a distribution in another format."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ..errors import InputError
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..notation.arrows import EdgeList, write_edges
from .adjacency import write_adjacency
from .dot import write_dagitty, write_dot
from .modelstring import write_modelstring
from .notes import note
from .reading import Source, checked, dag_of, distribution_of, graph_of, network_of, opened
from .recognition import format_name
from .tetrad import AmbiguousPattern, write_tetrad

if TYPE_CHECKING:
    from .json_values import Value

_EDGE_WRITERS: dict[str, Callable[[EdgeList], str]] = {
    "arrows": lambda graph: write_edges(*graph) + "\n",
    "dagitty": write_dagitty,
    "dot": write_dot,
    "tetrad": write_tetrad,
    "adjacency": write_adjacency,
    "pcalg": partial(write_adjacency, transposed=True),
}
TARGETS = (*_EDGE_WRITERS, "modelstring", "json", "bif", "latex", "joint", "csv")


def convert(source: Source, *, to: str, format: str | None = None) -> str:
    """A file, graph text or a value, as text in the format `to`.

    >>> print(convert("A -> B; C", to="modelstring"), end="")
    [A][C][B|A]
    """
    target = format_name(to, TARGETS, "--to")
    with opened(source, format) as content:
        if target == "modelstring":
            return write_modelstring(dag_of(content))
        text = _write(_as_written(content), target)
    if target not in _EDGE_WRITERS and (count := getattr(content, "rescaled_rows", 0)):
        note(f"rows rescaled to add up to 1: {count:,}")
    return text


def _as_written(content: Value | EdgeList) -> Value | EdgeList:
    """The checked value. Only a pattern that declares itself ambiguous may be no CPDAG."""
    try:
        return checked(content)
    except InputError as error:
        if not isinstance(content, AmbiguousPattern):
            raise
        note(f"{error}; only its edges are copied")
        return content


def _write(value: Value | EdgeList, target: str) -> str:
    is_graph = isinstance(value, EdgeList | Dag | Cpdag)
    if target == "csv":
        if hasattr(value, "graph"):
            raise InputError("a network has two tables; choose --to adjacency or --to joint")
        target = "adjacency" if is_graph else "joint"
    if target in _EDGE_WRITERS:
        return _EDGE_WRITERS[target](_edges(value))
    if target == "json":
        data = value._asdict() if isinstance(value, EdgeList) else value.to_json()
        return json.dumps(data, ensure_ascii=False) + "\n"
    if target == "bif":
        from .bif import write_bif

        return write_bif(network_of(value))
    if target == "joint":
        from .joint import write_joint

        return write_joint(distribution_of(value))
    if is_graph:
        raise InputError("a graph has no tables for LaTeX; `dagproof draw` gives a TikZ picture")
    if latex := getattr(value, "latex", None):
        return f"\\[\n{latex()}\n\\]\n"

    from .latex_tables import distribution_table, network_tables

    if hasattr(value, "graph"):
        return network_tables(network_of(value))
    return distribution_table(distribution_of(value))


def _edges(value: Value | EdgeList) -> EdgeList:
    if isinstance(value, EdgeList):
        return value
    graph = graph_of(value)
    if isinstance(graph, Dag):
        return EdgeList(list(graph.nodes), list(graph.edges), [])
    return EdgeList(list(graph.nodes), list(graph.directed), list(graph.undirected))
