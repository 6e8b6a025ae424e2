"""Graphviz's DOT, and dagitty's dialect of it.

A DOT file describes a picture, so an edge points the way that Graphviz draws it.
"""

import re
from dataclasses import dataclass, field

from ..errors import InputError, LimitError
from ..notation.arrows import EdgeList
from ..notation.dot import dot_name, dot_text
from ..notation.names import quote
from .tokens import C_COMMENT, Tokens

MAX_NESTING = 100
MAX_EDGES = 5_000_000

# Whether each arrow has a head at its start and at its end.
_ARROWS = {"->": (False, True), "<-": (True, False), "--": (False, False), "<->": (True, True)}
_DIRS = {"forward": "->", "back": "<-", "none": "--", "both": "<->"}
_CIRCLE_ARROWS = ("@->", "<-@", "@-@", "--@", "@--")
_SIGNS = {*_ARROWS, *_CIRCLE_ARROWS, *"{}[]=;,:+", ""}
_HIDDEN = {"latent", "l", "unobserved", "u", "selected", "s"}
_FLAGS = {*_HIDDEN, "exposure", "source", "e", "outcome", "target", "o", "adjusted", "a"}

_BARE = r"[\w.]++|(?<![\w.])-[0-9.]++"
_TOKEN = rf"{_BARE}|@->|<-@|@-@|--@|@--|<->|->|<-|--|[{{}}\[\]=;,:+]|<(?:[^<>]|<[^<>]*+>)*+>"
_DOT_STRING = r'"(?:[^"\\]|\\(?s:.))*+"'
_DAGITTY_STRING = r'"(?:\\"|[^"])*+"'

Attributes = dict[str, str]


@dataclass
class _Scope:
    """A graph or subgraph: the defaults in force in it, and the nodes that it mentions."""

    node: Attributes = field(default_factory=dict)
    edge: Attributes = field(default_factory=dict)
    depth: int = 0
    members: dict[str, None] = field(default_factory=dict)
    subgraphs: dict[str, "_Scope"] = field(default_factory=dict)


def read_dot(text: str) -> EdgeList:
    """Read a DOT graph.

    >>> read_dot("digraph { rankdir=LR; a -> b [dir=back] }")
    EdgeList(nodes=['a', 'b'], directed=[('b', 'a')], undirected=[])
    """
    return _Parser(text, dagitty=False).graph()


def read_dagitty(text: str) -> EdgeList:
    """Read dagitty's model code, with or without `dag { }` around it.

    >>> read_dagitty("a [exposure] a -> {b c}").directed
    [('a', 'b'), ('a', 'c')]
    """
    return _Parser(text, dagitty=True).graph()


def write_dot(graph: EdgeList) -> str:
    lines = [dot_name(node) for node in graph.nodes]
    lines += [f"{dot_name(a)} -> {dot_name(b)}" for a, b in graph.directed]
    lines += [f"{dot_name(a)} -> {dot_name(b)} [dir=none]" for a, b in graph.undirected]
    return "digraph {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def write_dagitty(graph: EdgeList) -> str:
    names = {node: _dagitty_name(node) for node in graph.nodes}
    lines = list(names.values())
    lines += [f"{names[a]} -> {names[b]}" for a, b in graph.directed]
    lines += [f"{names[a]} -- {names[b]}" for a, b in graph.undirected]
    kind = "pdag" if graph.undirected else "dag"
    return f"{kind} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _dagitty_name(name: str) -> str:
    if name.endswith("\\"):
        raise InputError(f"dagitty has no way to write {quote(name)}, which ends in a backslash")
    if re.fullmatch(r"[\w.]+", name, re.ASCII) and name.lower() != "graph":
        return name
    return '"' + name.replace('"', '\\"') + '"'


class _Parser:
    def __init__(self, text: str, *, dagitty: bool) -> None:
        string = _DAGITTY_STRING if dagitty else _DOT_STRING
        self.tokens = Tokens(text, token=f"{_TOKEN}|{string}", comment=rf"{C_COMMENT}|#[^\n]*")
        self.dagitty = dagitty
        self.nodes: dict[str, Attributes] = {}
        self.edges = EdgeList([], [], [])

    def graph(self) -> EdgeList:
        tokens = self.tokens
        if self._header():
            self._statements(_Scope(), "}")
            tokens.take()
            tokens.accept(";")
            if tokens.next:
                raise tokens.unexpected("nothing after the one graph")
        else:
            self._statements(_Scope(), "")
        directed, undirected = self.edges.directed, self.edges.undirected
        joined = {end for edge in directed + undirected for end in edge}
        nodes = [n for n, own in self.nodes.items() if n in joined or not _invisible(own)]
        if not (names := self._labels(nodes)):
            return EdgeList(nodes, directed, undirected)
        renamed = ([(names[a], names[b]) for a, b in edges] for edges in (directed, undirected))
        return EdgeList(list(names.values()), *renamed)

    def _header(self) -> bool:
        tokens = self.tokens
        tokens.accept("strict")
        kind = tokens.take().lower() if tokens.next else ""
        if kind in ("digraph", "graph", "dag", "pdag", "mag", "pag"):
            if tokens.next not in _SIGNS:
                self._name()
            if tokens.accept("{"):
                if kind in ("mag", "pag"):
                    raise tokens.error(f"a {kind.upper()} allows latent variables; it is no DAG", 0)
                return True
        tokens.position = 0
        if not self.dagitty:
            raise tokens.unexpected("'digraph {'")
        return False

    def _statements(self, scope: _Scope, closer: str) -> None:
        tokens = self.tokens
        while (word := tokens.next) != closer:
            if word == ";":
                tokens.take()
            elif not word:
                raise tokens.unexpected("'}'")
            elif (word := word.lower()) == "graph":
                tokens.take()
                if tokens.next != "[":
                    raise tokens.unexpected("'[' after the keyword graph")
                self._attributes()
            elif word in ("node", "edge") and not self.dagitty:
                tokens.take()
                if tokens.next != "[":
                    raise tokens.unexpected(f"'[' after the keyword {word}")
                getattr(scope, word).update(self._attributes())
            else:
                self._chain(scope)

    def _chain(self, scope: _Scope) -> None:
        """A setting such as `rankdir=LR`, some nodes, or nodes joined by arrows."""
        tokens, start = self.tokens, self.tokens.position
        if tokens.second == "=":
            self._name()
            tokens.take()
            self._name()
            return
        ends, arrows = [self._ends(scope)], []
        while tokens.next in _ARROWS:
            arrows.append(tokens.take())
            ends.append(self._ends(scope))
        if tokens.next in _CIRCLE_ARROWS:
            raise tokens.error(f"{tokens.next} has a circle mark, as in a PAG; a DAG has none")
        attributes = self._attributes()
        if attributes and not arrows:
            for node in ends[0]:
                self.nodes[node] = self.nodes[node] | attributes
                self._require_observed(node, attributes, start)
        for k, arrow in enumerate(arrows):
            self._join(ends[k], arrow, ends[k + 1], scope.edge | attributes, start)

    def _ends(self, scope: _Scope) -> list[str]:
        """The nodes at one end of an arrow: a subgraph, or a list of names with ports."""
        tokens = self.tokens
        if tokens.next == "{" or (not self.dagitty and tokens.accept("subgraph")):
            names = self._subgraph(scope)
        else:
            names = [self._node(scope)]
            while tokens.accept(","):
                names.append(self._node(scope))
        if scope.depth:
            scope.members.update(dict.fromkeys(names))
        return names

    def _node(self, scope: _Scope) -> str:
        is_html = self.tokens.next.startswith("<")  # <a> is another spelling of a
        if (name := self._name()[1:-1] if is_html else self._name()) not in self.nodes:
            self.nodes[name] = dict(scope.node)
        while self.tokens.next == ":" and not self.dagitty:  # a port
            self.tokens.take()
            self._name()
        return name

    def _subgraph(self, outer: _Scope) -> list[str]:
        if outer.depth == MAX_NESTING:
            raise LimitError(f"subgraphs are nested more than {MAX_NESTING} deep; flatten them")
        scope = _Scope(dict(outer.node), dict(outer.edge), outer.depth + 1)
        if self.tokens.next != "{":  # a named subgraph can be opened again
            scope = outer.subgraphs.setdefault(self._name(), scope)
        self.tokens.expect("{")
        self._statements(scope, "}")
        self.tokens.take()
        return list(scope.members)

    def _attributes(self) -> Attributes:
        tokens, attributes = self.tokens, {}
        while tokens.accept("["):
            while not tokens.accept("]"):
                key = self._name()
                if tokens.next != "=" and key not in _FLAGS:  # as in the unquoted name X[1]
                    fault = (
                        f"{key[:40]!r} is no attribute; a name with brackets takes double quotes"
                    )
                    raise tokens.error(fault)
                attributes[key] = self._name() if tokens.accept("=") else ""
                if tokens.next in (",", ";"):
                    tokens.take()
        return attributes

    def _name(self) -> str:
        tokens = self.tokens
        if tokens.next in _SIGNS:
            raise tokens.unexpected("a name")
        word = tokens.take()
        if word[0] != '"':
            return word
        body = word[1:-1]
        while tokens.accept("+"):
            if not tokens.next.startswith('"'):
                raise tokens.unexpected("a quoted string after '+'")
            body += tokens.take()[1:-1]
        return body.replace('\\"', '"').replace("\\\n", "") if self.dagitty else dot_text(body)

    def _join(
        self, starts: list[str], arrow: str, ends: list[str], attributes: Attributes, at: int
    ) -> None:
        if _invisible(attributes) or not starts or not ends:  # it only guides the layout
            return
        back, forward = self._heads(arrow, attributes, at) if attributes else _ARROWS[arrow]
        if back and forward:
            edge = f"{quote(starts[0])} <-> {quote(ends[0])}"
            raise self.tokens.error(f"{edge} is bidirected; a DAG has no bidirected edges", at)
        edges = self.edges.directed if back or forward else self.edges.undirected
        if len(edges) + len(starts) * len(ends) > MAX_EDGES:
            raise LimitError(f"more than the limit of {MAX_EDGES:,} edges; use a part of the graph")
        edges += [(b, a) if back else (a, b) for a in starts for b in ends]

    def _heads(self, arrow: str, attributes: Attributes, at: int) -> tuple[bool, bool]:
        if direction := attributes.get("dir"):
            if direction not in _DIRS:
                raise self.tokens.error(f"dir is one of {', '.join(_DIRS)}, not {direction!r}", at)
            arrow = _DIRS[direction]
        tail, head = (
            attributes.get(key, "normal") if drawn else "none"
            for key, drawn in zip(("arrowtail", "arrowhead"), _ARROWS[arrow], strict=True)
        )
        if "odot" in (tail, head):
            raise self.tokens.error("odot draws a circle mark, as in a PAG; a DAG has none", at)
        return tail != "none", head != "none"

    def _require_observed(self, node: str, attributes: Attributes, at: int) -> None:
        for key, value in attributes.items():
            denied = value.lower() in ("no", "false", "0")
            if (key in _HIDDEN and not denied) or (key == "observed" and denied):
                mark = f"{key}={value}" if denied else key
                raise self.tokens.error(
                    f"{quote(node)} is marked {mark}, but dagproof allows no latent or selection "
                    "variables; remove the mark to read it as an ordinary node",
                    at,
                )

    def _labels(self, nodes: list[str]) -> dict[str, str]:
        """The names of nodes that are only numbered, as programs write them; else nothing."""
        labels = {n: label for n in nodes if (label := self.nodes[n].get("label", "\\N")) != "\\N"}
        plain = all(text and text[0] != "<" and text.isprintable() for text in labels.values())
        if plain and all(map(str.isdecimal, nodes)) and len(set(labels.values())) == len(nodes):
            return labels
        for node, label in labels.items():
            if label != node and label in self.nodes:
                raise InputError(
                    f"the node {quote(node)} is labelled {quote(label)}, which is another node's "
                    "name; rename one of them"
                )
        return {}


def _invisible(attributes: Attributes) -> bool:
    return "invis" in attributes.get("style", "")
