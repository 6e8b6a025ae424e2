"""`classify`: is this state faithful, is it minimal, and can it be learned?"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..algebra.distribution import Distribution
from ..algebra.gaussian.covariance import Correlation
from ..algebra.gaussian.linear_model import LinearModel
from ..algebra.network import Network
from ..algebra.weakest import Dependence, weakest_dependence
from ..errors import LimitError
from ..formats.files import PathLike
from ..formats.json_values import Probabilities
from ..formats.reading import read_graph, read_probabilities
from ..graphs.cpdag import Cpdag, as_dag
from ..graphs.dag import Dag
from ..graphs.minimal import minimal_classes
from ..graphs.model import IndependenceModel, require_same_nodes
from ..graphs.notions import notions
from ..graphs.removals import Removal, families, removals
from ..progress import Progress, silent
from .local import Model, classify_locally, edges_without_effect
from .verdicts import Classification


def classify(
    source: Probabilities | PathLike,
    *,
    graph: Dag | Cpdag | PathLike | None = None,
    format: str | None = None,
    progress: Progress = silent,
) -> Classification:
    """Classify a network with its own graph, or a network or distribution with `graph`.

    A linear model is treated like a network, and a covariance like a distribution.
    A network too large for every statement is searched locally, and may stay undecided.

    >>> from dagproof.algebra.figure_2 import MARKED_POINT, figure_2
    >>> print(classify(figure_2(*MARKED_POINT)).verdict)
    sacrificed
    >>> print(classify(figure_2(*MARKED_POINT), graph="X -> Y <- Z").verdict)
    secured
    """
    value = read_probabilities(source, format=format)
    own = value.graph if isinstance(value, Model) else None
    dag = own if graph is None else as_dag(read_graph(graph))
    require_same_nodes(value.nodes, (dag or value).nodes)
    progress("finding the statements that hold", 0, 1)
    try:
        model = value.independencies()
    except LimitError:
        if not isinstance(value, Model) or dag != own:
            raise
        return classify_locally(value, progress)
    result = classify_model(value, model, dag)
    if isinstance(value, Model) and dag == own:
        idle = tuple(found[:2] for found in edges_without_effect(value))
        result = replace(result, edges_without_effect=idle)
    if result.faithful:
        progress("finding the weakest dependence", 0, 1)
        try:
            return replace(result, weakest=_weakest(value, model))
        except LimitError:
            note = "every statement; the weakest dependence is too much work to find"
            return replace(result, searched=(note,))
    return result


def _weakest(value: Probabilities, holding: IndependenceModel) -> Dependence | Correlation | None:
    if isinstance(value, Network | Distribution):
        joint = value.distribution() if isinstance(value, Network) else value
        return weakest_dependence(joint, holding)
    return (value.covariance() if isinstance(value, LinearModel) else value).weakest_dependence()


def classify_model(source: Any, model: IndependenceModel, graph: Dag | None) -> Classification:
    """All that follows from I(P) alone, whatever kind of distribution P is."""
    entailed = graph.independencies() if graph else IndependenceModel.of(model.nodes, [])
    classes: tuple[Cpdag, ...] | None = None
    searched: tuple[str, ...] = ()
    if graph and entailed == model:  # then every Markov graph entails a part of what this one does
        classes = (graph.cpdag(),)
    else:
        try:
            classes = tuple(minimal_classes(model))
        except LimitError as error:
            searched = (f"every statement; {error}",)
    result = Classification(
        source=source,
        graph=graph,
        holding=len(model),
        extra=model - entailed,
        minimal_classes=classes,
        rescaled_rows=getattr(source, "rescaled_rows", 0),
        searched=searched,
    )
    if graph is None:
        return result
    result = replace(result, entailed=len(entailed), faithful=entailed == model)
    if violated := next(iter(entailed - model), None):
        return replace(result, markov=False, violated=violated, minimal=False, u_minimal=False)
    removal = _removal(graph, model)
    found = notions(graph, model, classes)
    return replace(
        result,
        markov=True,
        minimal=removal is None,
        # Unlisted, the classes are several: only a faithful state is u-minimal.
        u_minimal=classes == (graph.cpdag(),),
        removal=removal,
        notions=found._replace(frugal=False, u_frugal=False) if removal else found,
    )


def _removal(graph: Dag, model: IndependenceModel) -> Removal | None:
    """A dispensable edge, of the graph itself if it has one."""
    for child, parents in (*enumerate(graph.parent_lists), *families(graph.cpdag())):
        mask = sum(1 << p for p in parents)
        for parent, removal in zip(parents, removals(graph.nodes, child, parents), strict=True):
            if model.holds(parent, child, mask - (1 << parent)):
                return removal
    return None
