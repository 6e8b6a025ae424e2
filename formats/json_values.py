"""dagproof's own JSON. A further kind of value needs its reader in `_READERS` and its type in
`Value`; writing needs only the value's `to_json`."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from ..errors import InputError
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..notation.arrows import Edge, EdgeList
from ..notation.names import quote
from .tokens import at_line, line_of

if TYPE_CHECKING:
    from ..algebra.distribution import Distribution
    from ..algebra.gaussian.covariance import Covariance
    from ..algebra.gaussian.linear_model import LinearModel
    from ..algebra.network import Network

Probabilities: TypeAlias = "Network | Distribution | LinearModel | Covariance"
Value: TypeAlias = "Dag | Cpdag | Probabilities"
Keys = tuple[str | int, ...]

_GAP = re.compile(r"[\s,:]*")
_KINDS: dict[type, str] = {dict: "an object", list: "a list"}


class Document:
    """Parsed JSON whose parts are reached by their keys, so that an error can name the line.

    Numbers stay text, since a float would round them.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        try:
            self.root = json.loads(
                text, parse_float=str, parse_int=str, object_pairs_hook=_distinct
            )
        except json.JSONDecodeError as error:
            raise at_line(error.lineno, f"broken JSON: {error.msg.removesuffix(' at')}") from None
        except RecursionError:
            raise InputError("the JSON is nested too deeply") from None
        except ValueError as error:
            raise InputError(str(error)) from None

    def get(self, keys: Keys, kind: type) -> Any:
        value = self.root
        for depth, key in enumerate(keys):
            if isinstance(key, str) and not (isinstance(value, dict) and key in value):
                raise self.error(f"an object with the key {key!r} is needed", keys[:depth])
            value = value[key]
        if not isinstance(value, kind):
            where = "".join(f"[{key!r}]" for key in keys) or "the file"
            raise self.error(f"{where} must be {_KINDS[kind]}", keys)
        return value

    def texts(self, keys: Keys) -> tuple[str, ...]:
        """A list of names or numbers."""
        items = self.get(keys, list)
        if not {str}.issuperset(map(type, items)):
            raise self.error("only strings and numbers may stand in this list", keys)
        return tuple(items)

    def number(self, keys: Keys) -> Fraction:
        from ..algebra.exact import fraction

        value = self.get(keys, object)
        try:
            return fraction(str(value))
        except InputError as error:
            raise self.error(str(error), keys) from None

    def line(self, keys: Keys) -> int:
        text, decoder = self._text, json.JSONDecoder(parse_float=str, parse_int=str)

        def skip_gap(offset: int) -> int:
            return gap.end() if (gap := _GAP.match(text, offset)) else offset

        offset = skip_gap(0)
        for wanted in keys:
            offset, key = skip_gap(offset + 1), 0
            while True:
                if isinstance(wanted, str):
                    key, end = decoder.raw_decode(text, offset)
                    offset = skip_gap(end)
                if key == wanted:
                    break
                offset = skip_gap(decoder.raw_decode(text, offset)[1])
                key = key + 1 if isinstance(wanted, int) else key
        return line_of(text, offset)

    def error(self, fault: str, keys: Keys) -> InputError:
        return at_line(self.line(keys), fault)


def read_json(text: str) -> Value | EdgeList:
    """Read a value by its `format` key. A graph has none.

    >>> read_json('{"nodes": ["A", "B"], "directed": [["A", "B"]], "undirected": []}').directed
    [('A', 'B')]
    """
    document = Document(text)
    root = document.get((), dict)
    if "format" not in root and "nodes" in root:
        return _graph(document)
    if (reader := _READERS.get(str(root.get("format")))) is None:
        found = f"the format {str(root['format'])[:40]!r}" if "format" in root else "no format"
        raise InputError(
            f"this JSON has {found}; dagproof reads {', '.join(_READERS)}, "
            "and graphs with the keys nodes, directed and undirected"
        )
    return reader(document)


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f"the key {key!r} comes twice in one object")
        found[key] = value
    return found


def _graph(document: Document) -> EdgeList:
    for key in document.root:
        if key not in EdgeList._fields:
            fault = f"a graph has the keys nodes, directed and undirected, not {key!r}"
            raise document.error(fault, (key,))
    nodes = dict.fromkeys(document.texts(("nodes",)))

    def edge(*keys: str | int) -> Edge:
        if len(ends := document.texts(keys)) != 2:
            raise document.error("an edge is a list of two names", keys)
        for end in ends:
            if end not in nodes:
                raise document.error(f"{quote(end)} is not among the graph's nodes", keys)
        return ends[0], ends[1]

    def edges(key: str) -> list[Edge]:
        count = len(document.get((key,), list)) if key in document.root else 0
        return [edge(key, k) for k in range(count)]

    return EdgeList(list(nodes), edges("directed"), edges("undirected"))


def _states(document: Document) -> dict[str, tuple[str, ...]]:
    return {node: document.texts(("states", node)) for node in document.get(("states",), dict)}


def _network(document: Document) -> Network:
    from .draft import NetworkDraft

    draft = NetworkDraft(document.line)
    for node, states in _states(document).items():
        draft.add_variable(node, states, ("states", node))
    for node in document.get(("cpts",), dict):
        keys = ("cpts", node, "rows")
        places = [(*keys, k) for k in range(len(document.get(keys, list)))]
        rows = ((document.texts(place), place) for place in places)
        draft.add_rows(node, document.texts(("cpts", node, "parents")), rows, keys[:2])
    return draft.network()


def _distribution(document: Document) -> Distribution:
    from .probabilities import rescaled_joint

    cells, numbers = [], []
    for k in range(len(document.get(("probabilities",), list))):
        keys = ("probabilities", k)
        if len(entry := document.get(keys, list)) != 2:
            raise document.error('a cell looks like [["0", "1"], "1/4"]', keys)
        cells.append(document.texts((*keys, 0)))
        numbers.append(document.number((*keys, 1)))
        if numbers[-1] < 0:
            raise document.error(f"the probability {entry[1]} is negative", keys)
    return rescaled_joint(_states(document), cells, numbers)


def _linear_model(document: Document) -> LinearModel:
    from ..algebra.gaussian.linear_model import LinearModel

    nodes = document.get(("variances",), dict)
    variances = {node: document.number(("variances", node)) for node in nodes}
    for node, variance in variances.items():
        if variance <= 0:
            fault = f"the variance of {quote(node)} must be above 0, not {nodes[node]}"
            raise document.error(fault, ("variances", node))
    coefficients = {}
    for k in range(len(document.get(("edges",), list))):
        if len(edge := document.texts(keys := ("edges", k))) != 3:
            raise document.error('an edge looks like ["X", "Y", "1/2"]', keys)
        for end in edge[:2]:
            if end not in nodes:
                raise document.error(f"{quote(end)} has no variance", keys)
        if edge[:2] in coefficients:
            raise document.error(f"{quote(edge[0])} -> {quote(edge[1])} is given twice", keys)
        coefficients[edge[0], edge[1]] = document.number((*keys, 2))
    return LinearModel(coefficients, variances)


def _covariance(document: Document) -> Covariance:
    from ..algebra.gaussian.covariance import Covariance

    rows = (
        [document.number(("matrix", i, j)) for j in range(len(document.get(("matrix", i), list)))]
        for i in range(len(document.get(("matrix",), list)))
    )
    return Covariance(document.texts(("variables",)), rows)


_READERS: dict[str, Callable[[Document], Value]] = {
    "dagproof-network/1": _network,
    "dagproof-distribution/1": _distribution,
    "dagproof-linear-model/1": _linear_model,
    "dagproof-covariance/1": _covariance,
}
