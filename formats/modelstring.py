"""bnlearn's model strings, such as `[A][B|A][C|A:B]`."""

import re

from ..graphs.dag import Dag
from ..notation.arrows import EdgeList
from ..notation.names import QUOTED_NAME, quote, unquote
from .tokens import Tokens

_BARE = r'[^\s\[\]|:"](?:[^\[\]|:"\n]*[^\s\[\]|:"])?'
# As R prints it or a script holds it: in quotes, perhaps after the index [1].
_PRINTED = re.compile(r'\A(\s*)(?:\[1\] +)?"(\[[^"]*\])"\s*\Z')


def read_modelstring(text: str) -> EdgeList:
    """Read a model string.

    >>> read_modelstring("[A][B|A][C]")
    EdgeList(nodes=['A', 'B', 'C'], directed=[('A', 'B')], undirected=[])
    """
    text = _PRINTED.sub(r"\1\2", text)
    tokens = Tokens(text, token=rf"[\[\]|:]|{QUOTED_NAME}|{_BARE}", comment=r"(?m:^)#[^\n]*")
    nodes: dict[str, int] = {}
    edges = []
    while tokens.next:
        tokens.expect("[")
        if (node := _name(tokens)) in nodes:
            raise tokens.error(f"{quote(node)} has two brackets of its own")
        nodes[node] = tokens.position
        divider = "|"
        while tokens.accept(divider):
            edges.append((_name(tokens), node))
            divider = ":"
        tokens.expect("]")
    for parent, child in edges:
        if parent not in nodes:
            fault = f"{quote(parent)}, a parent of {quote(child)}, has no bracket of its own"
            raise tokens.error(fault, nodes[child])
    return EdgeList(list(nodes), edges, [])


def write_modelstring(dag: Dag) -> str:
    names = [name if re.fullmatch(_BARE, name) else quote(name) for name in dag.nodes]
    brackets = []
    for v in dag.order:
        parents = ":".join(names[p] for p in dag.parent_lists[v])
        brackets.append(f"[{names[v]}|{parents}]" if parents else f"[{names[v]}]")
    return "".join(brackets) + "\n"


def _name(tokens: Tokens) -> str:
    if tokens.next in ("[", "]", "|", ":", ""):
        raise tokens.unexpected("a name")
    return unquote(tokens.take())
