"""One way in for every file, and for graphs typed as text.

Each reader is imported only when its format comes up, so a small graph loads nothing heavy.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..errors import InputError
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..notation.arrows import EdgeList, parse_edges, write_edges
from .files import PathLike, naming, read_text
from .notes import note
from .recognition import FORMATS, format_name, is_file_name, probability_column, recognise
from .tetrad import AmbiguousPattern

if TYPE_CHECKING:
    from ..algebra.distribution import Distribution
    from ..algebra.gaussian.covariance import Covariance
    from ..algebra.network import Network
    from .json_values import Probabilities, Value
    from .tables import Table

Source: TypeAlias = "PathLike | Value"

# The module of each format's `read_NAME`.
_MODULES = {"dagitty": "dot", "json": "json_values", "net": "hugin"}


def read(source: Source, *, format: str | None = None) -> Value:
    """What a file holds, or the graph that some text describes. A value passes through.

    >>> read("[A][B|A][C]"), read("pdag { A -- B }")
    (Dag.parse('A -> B; C'), Cpdag.parse('A -- B'))
    """
    with opened(source, format) as content:
        return checked(content)


def read_graph(source: Source, *, format: str | None = None) -> Dag | Cpdag:
    """A DAG or a CPDAG, from a file or from text. A network serves as its graph.

    >>> read_graph("digraph { a -> b [dir=none] }")
    Cpdag.parse('a -- b')
    """
    with opened(source, format) as content:
        return graph_of(checked(content))


def read_dag(source: Source, *, format: str | None = None) -> Dag:
    """One DAG, from a file or from text. An undirected edge is refused.

    >>> read_dag("dag { a -> {b c} }")
    Dag.parse('a -> b; a -> c')
    """
    with opened(source, format) as content:
        return dag_of(content)


def read_network(path: Source, *, format: str | None = None) -> Network:
    """A network from a BIF, XMLBIF, Hugin NET or JSON file, with exact probabilities.

    >>> read_network("variable A { type discrete[2] {y, n}; } probability (A) { table .1 .9; }")
    <Network: 1 nodes, 0 edges>
    """
    with opened(_as_path(path), format) as content:
        return network_of(content)


def read_distribution(path: Source, *, format: str | None = None) -> Distribution:
    """A joint distribution from a CSV or JSON file. A network serves as its distribution.

    >>> read_distribution("A,p\\nyes,0.1\\nno,0.9").probability({"A": "no"})
    Fraction(9, 10)
    """
    with opened(_as_path(path), format) as content:
        return distribution_of(content)


def read_probabilities(path: Source, *, format: str | None = None) -> Probabilities:
    """A network, a distribution, a linear model or a covariance, whichever a file holds."""
    with opened(_as_path(path), format) as content:
        if isinstance(content, EdgeList | Dag | Cpdag):
            raise InputError("probabilities are needed, but this is only a graph")
        return content


@contextmanager
def opened(source: Source, format: str | None) -> Iterator[Value | EdgeList]:
    """The content of a source, a graph still unchecked. Errors in the block name the file."""
    name = None if format is None else format_name(format, FORMATS, "--from")
    notes: list[str] = []
    if isinstance(source, os.PathLike) or (isinstance(source, str) and is_file_name(source)):
        text = read_text(source)
        with naming(source):
            yield _parse(text, name or recognise(text, os.fspath(source)), notes)
    elif isinstance(source, str):
        yield _parse(source, name or recognise(source), notes)
    elif hasattr(source, "nodes") and hasattr(source, "to_json"):
        yield source
    else:
        raise InputError(
            f"a file, graph text or a dagproof value is needed, not a {type(source).__name__}; "
            "for a networkx graph, use Dag.from_networkx"
        )
    for text in notes:  # only now, so that a refusal stays one line
        note(text)


def checked(content: Value | EdgeList) -> Value:
    """The content, with a list of edges made a DAG or a CPDAG."""
    if not isinstance(content, EdgeList):
        return content
    nodes, directed, undirected = content
    if not undirected:
        return Dag(directed, nodes)
    cause = "a pattern with ambiguous triples"
    with naming(cause) if isinstance(content, AmbiguousPattern) else nullcontext():
        return Cpdag(directed, undirected, nodes)


def graph_of(value: Value) -> Dag | Cpdag:
    if not isinstance(graph := getattr(value, "graph", value), Dag | Cpdag):
        raise InputError("a graph is needed, but this is a distribution, which has none")
    return graph


def dag_of(content: Value | EdgeList) -> Dag:
    if isinstance(content, EdgeList | Cpdag) and content.undirected:
        edge = write_edges((), (), content.undirected[:1])
        raise InputError(f"one DAG is needed, but {edge} is undirected, as in a CPDAG")
    graph = graph_of(checked(content))
    return graph if isinstance(graph, Dag) else graph.compelled


def network_of(content: Value | EdgeList) -> Network:
    from ..algebra.network import Network

    if not isinstance(content, Network):
        raise InputError(f"a network with its tables is needed, but this is {_kind(content)}")
    return content


def distribution_of(content: Value | EdgeList) -> Distribution:
    from ..algebra.distribution import Distribution
    from ..algebra.network import Network

    if not isinstance(content, Network | Distribution):
        raise InputError(f"a network or a distribution is needed, but this is {_kind(content)}")
    return content.distribution() if isinstance(content, Network) else content


def _kind(content: Value | EdgeList) -> str:
    if isinstance(content, EdgeList | Dag | Cpdag):
        return "only a graph"
    return (
        "a linear model"
        if hasattr(content, "coefficients")
        else f"a {type(content).__name__.lower()}"
    )


def _as_path(source: Source) -> Source:
    """A word such as `asia` could be a graph, but where tables are needed it is a file."""
    return Path(source) if isinstance(source, str) and source.isidentifier() else source


def _parse(text: str, name: str, notes: list[str]) -> Value | EdgeList:
    if not text.strip():
        raise InputError("there is nothing to read: the text is empty")
    if name == "arrows":
        return parse_edges(text)
    if name in ("adjacency", "pcalg", "joint", "covariance", "csv"):
        return _parse_table(text, name, notes)
    module = import_module(f".{_MODULES.get(name, name)}", __package__)
    content: Value | EdgeList = getattr(module, f"read_{name}")(text)
    return content


def _parse_table(text: str, name: str, notes: list[str]) -> Value | EdgeList:
    from .adjacency import CORNERS, read_adjacency
    from .tables import parse_table

    table = parse_table(text)
    if name in ("adjacency", "pcalg"):
        return read_adjacency(table, transposed=name == "pcalg")
    if name == "joint":
        return _read_joint(table, as_typed=True)
    if name == "covariance":
        return _read_covariance(table)
    is_headed = probability_column(table) is not None
    try:
        graph = read_adjacency(table)
    except InputError as as_graph:
        if (covariance := _covariance_or_none(table)) is not None:
            return covariance
        if is_headed:
            return _read_joint(table)
        # A 0/1 table with a slip in it can pass for a distribution on a single cell.
        if (joint := _joint_or_none(table)) and len(joint) > 1:
            return joint
        raise InputError(
            f"{as_graph}; nor is it a covariance, or a joint table whose probabilities are headed p"
        ) from None
    has_corner = table.header.cells[0].lower() in CORNERS
    if is_headed and not has_corner and _joint_or_none(table):
        raise InputError("this could be a graph or a joint table; give --from adjacency or joint")
    if graph.directed and not has_corner:
        notes.append("the adjacency table is read row to column; --from pcalg reads the transpose")
    return graph


def _read_joint(table: Table, *, as_typed: bool = False) -> Distribution:
    from .joint import read_joint

    return read_joint(table, as_typed=as_typed)


def _read_covariance(table: Table) -> Covariance:
    from .covariance import read_covariance

    return read_covariance(table)


def _covariance_or_none(table: Table) -> Covariance | None:
    """A table that looks like a covariance, and is no joint table, is refused as a covariance."""
    from .covariance import looks_like_covariance

    if not looks_like_covariance(table):
        return None
    joint = _joint_or_none(table)
    if not joint or (len(joint) == 1 and probability_column(table) is None):
        return _read_covariance(table)
    try:
        _read_covariance(table)
    except InputError:
        return None
    raise InputError("this could be a covariance or a joint table; give --from covariance or joint")


def _joint_or_none(table: Table) -> Distribution | None:
    try:
        return _read_joint(table)
    except InputError:
        return None
