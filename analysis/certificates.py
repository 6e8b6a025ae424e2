"""Certificates: a result with all the hints that `verifier.py` needs to check it again."""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from ..algebra.elimination import plan_elimination
from ..algebra.gaussian.covariance import Covariance
from ..algebra.gaussian.linear_model import LinearModel, faithful_linear_model
from ..algebra.generic import faithful_network, generic_networks
from ..algebra.holding import complement, failing_cell, surviving
from ..algebra.network import Network
from ..errors import DagproofError, InputError, LimitError
from ..formats.files import PathLike, write_file
from ..graphs.dag import Dag
from ..graphs.enumeration import shapes
from ..graphs.model import IndependenceModel
from ..graphs.statement import Statement
from ..graphs.witnesses import Split, openers
from . import verifier
from .local import Model
from .verdicts import Classification

Certificate = dict[str, Any]

MAX_FAITHFUL_VARIABLES = 13
MAX_SWEEP_VARIABLES = 5
MAX_SWEEP_CELLS = 1024
MAX_COUNTEREXAMPLE_NODES = 2000


def certify(result: Any, *, to_file: PathLike | None = None) -> Certificate:
    """The certificate of a result of `entails` or `classify`, verified before it is returned.

    >>> from dagproof import entails, verify
    >>> verify(certify(entails("X -> Y -> Z", "X _||_ Z | Y")))
    proved: {X -> Y; Y -> Z} entails X _||_ Z | Y
    """
    if isinstance(result, Classification):
        return _issue(_of_classification(result), to_file)
    if not hasattr(result, "entailed"):
        raise InputError("only the results of entails and classify have certificates")
    graph, statement = result.dag, result.statement
    content: Certificate = {"graph": graph.to_json(), "statement": statement.to_json()}
    if result.entailed:
        content = {"claim": "entailed", **content, "near": list(result.split.near)}
    else:
        proof = _counterexample(graph, statement)
        content = {"claim": "not-entailed", **content, "counterexample": proof}
    return _issue(content, to_file)


def require_sweep_size(n: int, states: int) -> None:
    if n > MAX_SWEEP_VARIABLES or states**n > MAX_SWEEP_CELLS:
        raise LimitError(
            f"certificates of all DAGs are limited to {MAX_SWEEP_VARIABLES} variables "
            f"and joint tables of {MAX_SWEEP_CELLS:,} cells"
        )


def certify_sweep(claim: str, n: int, states: int | None, to_file: PathLike | None) -> Certificate:
    """A claim about all DAGs on n variables: a faithful point for each shape.

    With no states, the points are linear models.
    """
    require_sweep_size(n, states or 1)
    points = (
        faithful_network(shape, states=states) if states else faithful_linear_model(shape)
        for shape in shapes(n)
    )
    graphs = [{"network": point.to_json(), **_faithful(point)} for point in points]
    return _issue({"claim": claim, "n": n, "states": states, "graphs": graphs}, to_file)


def _issue(content: Certificate, to_file: PathLike | None) -> Certificate:
    certificate = {"format": verifier.FORMAT, **content}
    text = json.dumps(certificate, ensure_ascii=False)
    valid, reason = verifier.verify_json(text)
    if not valid:
        raise DagproofError(f"the certificate does not verify ({reason}); a fault in dagproof")
    if to_file is not None:
        write_file(to_file, text + "\n")
    return certificate


def _of_classification(result: Classification) -> Certificate:
    graph, source = result.graph, result.source
    if graph is None or not result.markov:
        raise InputError("there is no verdict to certify: that needs a graph that is Markov")
    if result.faithful is None:
        raise InputError("there is no verdict to certify: nothing was proved")
    content: Certificate = {}
    network: Model = source
    if getattr(source, "graph", None) != graph:
        if isinstance(source, LinearModel | Covariance):
            matrix = source.marginal(source.nodes)
            network, content = LinearModel.along(graph, matrix), {"distribution": matrix.to_json()}
        else:
            joint = source.distribution() if isinstance(source, Network) else source
            network, content = Network.along(graph, joint), {"distribution": joint.to_json()}
    content["network"] = network.to_json()
    if result.faithful:
        return {"claim": "faithful", **content, **_faithful(network)}
    if result.removal:
        member = result.removal.member(graph.cpdag())
        proof = _extra(network, result.removal.statement)
        return {"claim": "non-minimal", **content, **proof, "equivalent": member.to_json()}
    return {"claim": "unfaithful", **content, **_extra(network, next(iter(result.extra)))}


def _faithful(network: Model) -> Certificate:
    graph, nodes = network.graph, network.nodes
    if len(nodes) > MAX_FAITHFUL_VARIABLES:
        raise LimitError(f"faithfulness is certified for up to {MAX_FAITHFUL_VARIABLES} variables")
    statements = [Statement(*parts) for parts in verifier.elementary_statements(list(nodes))]
    if isinstance(network, LinearModel):
        entailed = graph.independencies()
        return {"proofs": [Split.of(graph, s).near if s in entailed else None for s in statements]}
    table = network.distribution().table
    cells: list[dict[str, str]] = []
    violated_at: dict[Statement, int] = {}
    left = complement(graph.independencies())
    while left:
        i, j, given = max(left.positions(), key=lambda position: position[2].bit_count())
        if (cell := failing_cell(table, 1 << i, 1 << j, given)) is None:
            raise InputError("the network is not faithful")
        still = IndependenceModel(nodes, tuple(surviving(table, cell, left.lanes)))
        violated_at |= dict.fromkeys(left - still, len(cells))
        values = zip(nodes, network.state_lists, table.cells[:, cell], strict=True)
        cells.append({node: states[k] for node, states, k in values})
        left = still
    proofs = [violated_at[s] if s in violated_at else Split.of(graph, s).near for s in statements]
    return {"cells": cells, "proofs": proofs}


def _extra(network: Model, statement: Statement) -> Certificate:
    """That a statement holds in the network and is not entailed by its graph."""
    parts, order = (list(statement.left), list(statement.right), list(statement.given)), None
    if isinstance(network, Network) and not verifier.by_table(
        verifier.read_network(network.to_json()), parts
    ):
        order = _order(network, statement.variables)
    return {
        "statement": statement.to_json(),
        "order": order,
        "counterexample": _counterexample(network.graph, statement),
    }


def _counterexample(graph: Dag, statement: Statement) -> Certificate:
    """A network on just an open path and on the paths that open its colliders."""
    path = graph.open_path(statement) or ()
    edges = [(a, b) if a in graph.parents(b) else (b, a) for a, b in pairwise(path)]
    edges += [edge for route in openers(graph, path, statement.given) for edge in pairwise(route)]
    if len(edges) > MAX_COUNTEREXAMPLE_NODES:
        raise LimitError(f"open paths are certified up to {MAX_COUNTEREXAMPLE_NODES:,} edges")
    subgraph = Dag(edges)
    left, right, given = (
        [v for v in part if v in subgraph.index]
        for part in (statement.left, statement.right, statement.given)
    )
    values = dict.fromkeys(given, "1")
    for network in generic_networks(subgraph):
        proof = {
            "network": network.to_json(),
            "values": values,
            "order": _order(network, left + right, fixed=given),
        }
        plain = verifier.read_network(proof["network"])
        if not verifier.holds(plain, (left, right, given), proof["order"], values):
            break
    return proof


def _order(network: Network, kept: Iterable[str], fixed: Iterable[str] = ()) -> list[str]:
    index = network.graph.index
    positions = ([index[v] for v in part] for part in (kept, fixed))
    return [
        network.nodes[v] for v in plan_elimination(network.graph, network.factors, *positions).order
    ]
