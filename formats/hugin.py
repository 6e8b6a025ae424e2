"""Hugin's NET language. Rows are weights; in a table the child runs fastest."""

from ..algebra.network import Network
from ..notation.names import QUOTED_NAME, quote, unquote
from .draft import NetworkDraft
from .tokens import Tokens

_SIGNS = {*"{}()=;|", ""}
_TOKEN = rf'[^\s{{}}()=;|"%]++|[{{}}()=;|]|{QUOTED_NAME}'
_OTHER_NODES = ("continuous", "decision", "utility", "function", "instance", "temporal")

Value = list[tuple[str, int]]
"""The tokens of an attribute's value, with their positions."""


def read_net(text: str) -> Network:
    """Read a network of discrete chance nodes.

    >>> text = 'net {} node A { states = ("y" "n"); } potential (A) { data = (10 90); }'
    >>> read_net(text).cpts["A"].rows
    ((Fraction(1, 10), Fraction(9, 10)),)
    """
    tokens = Tokens(text, token=_TOKEN, comment=r"%[^\n]*")
    draft = NetworkDraft(tokens.line, weights=True)
    if in_class := tokens.accept("class"):
        _name(tokens)
        tokens.expect("{")
    while tokens.next != ("}" if in_class else ""):
        tokens.accept("discrete")
        if tokens.accept("net"):
            _attributes(tokens)
        elif tokens.accept("node"):
            _read_node(tokens, draft)
        elif tokens.accept("potential"):
            _read_potential(tokens, draft)
        elif (kind := tokens.next.lower()) in _OTHER_NODES:
            raise tokens.error(f"a {kind} node; only discrete chance nodes can be read")
        elif in_class:
            _attribute(tokens)
        else:
            raise tokens.unexpected("'node' or 'potential'")
    if tokens.accept("}") and tokens.next:
        raise tokens.unexpected("nothing after the one class")
    return draft.network()


def _name(tokens: Tokens) -> str:
    if tokens.next in _SIGNS:
        raise tokens.unexpected("a name")
    return unquote(tokens.take())


def _attribute(tokens: Tokens) -> tuple[str, Value]:
    key = _name(tokens).lower()
    tokens.expect("=")
    start = tokens.position
    words = tokens.until(";")
    # An expression may hold ==, but a brace or a second `key =` means that a semicolon is missing.
    if key != "model_data" and {"=", "{", "}"}.intersection(words):
        raise tokens.error(f"the value of {key} does not end in ';'", start)
    return key, [(word, position) for position, word in enumerate(words, start)]


def _attributes(tokens: Tokens) -> dict[str, Value]:
    attributes: dict[str, Value] = {}
    tokens.expect("{")
    while not tokens.accept("}"):
        place = tokens.position
        key, value = _attribute(tokens)
        if key in attributes and key in ("states", "data"):
            raise tokens.error(f"{key} is given twice", place)
        attributes[key] = value
    return attributes


def _read_node(tokens: Tokens, draft: NetworkDraft[int]) -> None:
    place, node = tokens.position, _name(tokens)
    attributes = _attributes(tokens)
    states, values = (
        [unquote(word) for word, _ in attributes.get(key, []) if word not in _SIGNS]
        for key in ("states", "state_values")
    )
    if not any(states):  # a numbered or an interval node need not label its states
        states = values if len(values) == len(states) else list(map(str, range(len(states))))
    draft.add_variable(node, states, place)


def _read_potential(tokens: Tokens, draft: NetworkDraft[int]) -> None:
    place = tokens.position
    tokens.expect("(")
    node, parents = _name(tokens), []
    if tokens.accept("|"):
        while tokens.next != ")":
            parents.append(_name(tokens))
    tokens.expect(")")
    if (data := _attributes(tokens).get("data")) is None:
        raise tokens.error(f"{quote(node)} has no data; save the network with its tables", place)
    _, width = draft.shape(node, parents, place)
    numbers: Value = []
    for word, position in data:
        if word not in ("(", ")"):
            numbers.append((word, position))
        elif len(numbers) % width:  # any weights pass as a row, so only the brackets show a slip
            raise tokens.error(f"a row of {quote(node)} needs {width} numbers", position)
    draft.add_table(node, parents, numbers, place, child_fastest=True)
