"""Tetrad's text format, which causal-learn also prints."""

import re

from ..errors import InputError
from ..notation.arrows import EdgeList
from ..notation.names import QUOTED_NAME, quote, unquote
from .tokens import at_line

_NODE = re.compile(rf"{QUOTED_NAME}|[^;,\s][^;,]*")
_SPACED_NODE = re.compile(rf"{QUOTED_NAME}|\S+")
_EDGE = re.compile(rf"(?:[0-9]+\.\s+)?+({QUOTED_NAME}|.+?)\s([<o-]-[>o-])\s+(.+)")
# Tetrad can follow an edge with its properties and its bootstrap frequencies.
_REMARKS = re.compile(r"(?:\s(?:dd|nl|pd|pl)){0,2}(?:\s\[.*)?$")


class AmbiguousPattern(EdgeList):
    """A conservative search's output. It leaves some triples open, so it need not be a CPDAG."""


def read_tetrad(text: str) -> EdgeList:
    """Read the sections `Graph Nodes:` and `Graph Edges:`.

    >>> read_tetrad("Graph Nodes:\\nA;B;C\\n\\nGraph Edges:\\n1. A --> B")
    EdgeList(nodes=['A', 'B', 'C'], directed=[('A', 'B')], undirected=[])
    """
    nodes: dict[str, None] = {}
    graph = EdgeList([], [], [])
    sections = [""]
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        section = sections[-1]
        title = " ".join(line.lower().split())
        try:
            if title in ("graph nodes:", "graph edges:"):
                if title in sections:
                    raise InputError("a second graph starts here; keep one graph in a file")
                sections.append(title)
            elif line and section == "graph nodes:":
                _add_nodes(line, nodes)
            elif "graph edges:" in sections and (edge := _EDGE.fullmatch(line)):
                _add_edge(edge, nodes, graph)
            elif line.endswith(":"):
                sections.append(title)
            elif (line and section == "graph edges:") or (
                section and re.match(r"[0-9]+\.\s", line)
            ):
                raise InputError(f"an edge looks like 1. A --> B, not {line[:40]!r}")
        except InputError as error:
            raise at_line(number, str(error)) from None
    if "graph edges:" not in sections:
        raise at_line(number, "the text ends before the section 'Graph Edges:'")
    ambiguous = any(title.startswith("ambiguous triples") for title in sections)
    return (AmbiguousPattern if ambiguous else EdgeList)(list(nodes), *graph[1:])


def write_tetrad(graph: EdgeList) -> str:
    names = {n: quote(n) if re.search(r'[\s;,:()"]', n) else n for n in graph.nodes}
    edges = [f"{names[a]} --> {names[b]}" for a, b in graph.directed]
    edges += [f"{names[a]} --- {names[b]}" for a, b in graph.undirected]
    numbered = "".join(f"{number}. {edge}\n" for number, edge in enumerate(edges, 1))
    return f"Graph Nodes:\n{';'.join(names.values())}\n\nGraph Edges:\n{numbered}"


def _name(word: str) -> str:
    word = word.strip()
    return unquote(word) if re.fullmatch(QUOTED_NAME, word) else word


def _add_nodes(line: str, nodes: dict[str, None]) -> None:
    pattern = _NODE if re.search("[;,]", line) else _SPACED_NODE  # as older versions print them
    for word in map(str.strip, pattern.findall(line)):
        if word.startswith("(") and word.endswith(")"):
            raise InputError(
                f"{word} is a latent variable, and dagproof allows none; "
                "remove its parentheses to read it as an ordinary node"
            )
        if (name := _name(word)) in nodes:
            raise InputError(f"{quote(name)} is listed twice")
        nodes[name] = None


def _add_edge(edge: re.Match[str], nodes: dict[str, None], graph: EdgeList) -> None:
    a, mark, b = _name(edge[1]), edge[2], _name(edge[3])
    if b not in nodes:
        b = _name(_REMARKS.sub("", edge[3], count=1))
    for name in (a, b):
        if name not in nodes:
            raise InputError(f"{quote(name)} is not among the graph's nodes")
    if mark == "---":
        graph.undirected.append((a, b))
    elif mark in ("-->", "<--"):
        graph.directed.append((a, b) if mark == "-->" else (b, a))
    else:
        kind = "is bidirected" if mark == "<->" else "has a circle mark, as in a PAG"
        raise InputError(f"{quote(a)} {mark} {quote(b)} {kind}; a DAG has no such edges")
