"""One way in for every file, and for graphs typed as text."""

from __future__ import annotations

import json
import os
from decimal import Decimal
from typing import TYPE_CHECKING, TypeAlias

from ..errors import InputError
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..notation.arrows import parse_edges, write_edges
from .files import PathLike, naming, read_text

if TYPE_CHECKING:
    from ..algebra.distribution import Distribution
    from ..algebra.network import Network

Value: TypeAlias = "Dag | Cpdag | Network | Distribution"
Source: TypeAlias = "PathLike | Value"


def read(source: Source, *, format: str | None = None) -> Value:
    """What a file holds, or the graph that some text describes. A value passes through."""
    if not isinstance(source, str | os.PathLike):
        return source
    if isinstance(source, str) and not os.path.exists(source) and "/" not in source:
        return _parse(source)
    text = read_text(source)
    with naming(source):
        return _parse(text)


def _parse(text: str) -> Value:
    if text.lstrip().startswith("{"):
        data = json.loads(text, parse_float=Decimal)
        if "cpts" in data:
            from ..algebra.network import Network

            cpts = {node: (cpt["parents"], cpt["rows"]) for node, cpt in data["cpts"].items()}
            return Network(data["states"], cpts)
        if "probabilities" in data:
            from ..algebra.distribution import Distribution

            return Distribution(data["states"], data["probabilities"])
        nodes, directed, undirected = data["nodes"], data["directed"], data["undirected"]
    else:
        nodes, directed, undirected = parse_edges(text)
    return Cpdag(directed, undirected, nodes) if undirected else Dag(directed, nodes)


def read_graph(source: Source, *, format: str | None = None) -> Dag | Cpdag:
    """A DAG or a CPDAG. A network serves as its graph."""
    value = read(source, format=format)
    graph = getattr(value, "graph", value)
    if not isinstance(graph, Dag | Cpdag):
        raise InputError("a graph is needed")
    return graph


def read_dag(source: Source, *, format: str | None = None) -> Dag:
    """One DAG."""
    graph = read_graph(source, format=format)
    if isinstance(graph, Dag):
        return graph
    if graph.undirected:
        edge = write_edges((), (), graph.undirected[:1])
        raise InputError(f"one DAG is needed, but {edge} is undirected")
    return graph.compelled


def read_network(path: Source, *, format: str | None = None) -> Network:
    """A network with its tables."""
    from ..algebra.network import Network

    if not isinstance(value := read(path, format=format), Network):
        raise InputError("a network is needed")
    return value


def read_distribution(path: Source, *, format: str | None = None) -> Distribution:
    """A joint distribution. A network serves as its distribution."""
    value = read(path, format=format)
    if isinstance(value, Dag | Cpdag):
        raise InputError("a distribution is needed")
    return value.distribution() if hasattr(value, "graph") else value
