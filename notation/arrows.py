"""The one-line notations: `A -> B -- C; D` for graphs and `A _||_ B | C` for statements."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from ..errors import InputError
from .names import BARE_NAME, QUOTED_NAME, quote, unquote

Edge = tuple[str, str]

_TOKEN = re.compile(
    rf"""(?P<independent>_\|\|_|⊥⊥|⊥|⫫) | (?P<name>{BARE_NAME}|{QUOTED_NAME})
    | (?P<bidirected><--?>|↔) | (?P<forward>--?>|→) | (?P<backward><--?|←) | (?P<undirected>---?)
    | (?P<end>[;\n]) | (?P<comma>,) | (?P<bar>\|) | \#[^\n]* | (?P<other>\S)""",
    re.VERBOSE,
)


class EdgeList(NamedTuple):
    """A graph as it was written, before anything checks that it is a DAG or a CPDAG."""

    nodes: list[str]
    directed: list[Edge]
    undirected: list[Edge]


def parse_edges(text: str) -> EdgeList:
    """Read the arrow notation.

    >>> parse_edges("A -> B <- C; D")
    EdgeList(nodes=['A', 'B', 'C', 'D'], directed=[('A', 'B'), ('C', 'B')], undirected=[])
    """
    graph = EdgeList([], [], [])
    previous: str | None = None
    arrow: str | None = None
    for token in _tokens(text + "\n"):
        kind = token.lastgroup
        if kind == "name" and (previous is None or arrow):
            name = unquote(token.group())
            graph.nodes.append(name)
            if previous is not None:
                edges = graph.undirected if arrow == "undirected" else graph.directed
                edges.append((name, previous) if arrow == "backward" else (previous, name))
            previous, arrow = name, None
        elif kind in ("forward", "backward", "undirected") and previous is not None and not arrow:
            arrow = kind
        elif kind == "end" and not arrow:
            previous = None
        else:
            raise _unexpected(token, text, _graph_hint(kind))
    return graph


def write_edges(nodes: Iterable[str], directed: Iterable[Edge], undirected: Iterable[Edge]) -> str:
    """Write the arrow notation, isolated nodes included."""
    directed, undirected = list(directed), list(undirected)
    joined = set(chain.from_iterable(directed + undirected))
    parts = [f"{quote(a)} -> {quote(b)}" for a, b in directed]
    parts += [f"{quote(a)} -- {quote(b)}" for a, b in undirected]
    return "; ".join(parts + [quote(node) for node in nodes if node not in joined])


def parse_statement(text: str) -> tuple[list[str], list[str], list[str]]:
    """Read a statement into its left, right and given names.

    >>> parse_statement("A, B _||_ C | D")
    (['A', 'B'], ['C'], ['D'])
    """
    hint = "a statement looks like A, B _||_ C | D, E"
    parts = _name_lists(text, ("independent", "bar"), hint)
    if len(parts) == 1:
        raise InputError(f"no _||_ in {text!r}: {hint}")
    return parts[0], parts[1], parts[2] if len(parts) == 3 else []


def parse_names(text: str) -> list[str]:
    """Read a comma-separated list of names, as options take them.

    >>> parse_names('A, "blood type"')
    ['A', 'blood type']
    """
    return _name_lists(text, (), 'a list of names looks like A,B,"blood type"')[0]


def _name_lists(text: str, dividers: tuple[str, ...], hint: str) -> list[list[str]]:
    """Comma-separated lists of names, with the given kinds of token between them in turn."""
    parts: list[list[str]] = [[]]
    last: re.Match[str] | None = None
    for token in _tokens(text.strip()):
        before = last.lastgroup if last else None
        if token.lastgroup == "name" and before != "name":
            parts[-1].append(unquote(token.group()))
        elif token.lastgroup in dividers[len(parts) - 1 : len(parts)] and before != "comma":
            parts.append([])
        elif token.lastgroup != "comma" or before != "name":
            raise _unexpected(token, text.strip(), hint)
        last = token
    if last and last.lastgroup == "comma":
        raise InputError(f"a name is missing after the last comma of {text!r}: {hint}")
    return parts


def _tokens(text: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text) if token.lastgroup)


def _graph_hint(kind: str | None) -> str:
    if kind == "bidirected":
        return "a DAG has no bidirected edges"
    if kind == "end":
        return "an arrow needs a name on each side"
    return (
        "a graph looks like A -> B -> C; D <- C, "
        "and a name with more than letters, digits, _ and . takes double quotes"
    )


def _unexpected(token: re.Match[str], text: str, hint: str) -> InputError:
    before = text[: token.start()]
    place = f"column {len(before) - before.rfind(chr(10))}"
    if "\n" in text:
        place = f"line {before.count(chr(10)) + 1}, {place}"
    found = "end of line" if token.group() == "\n" else repr(token.group())
    return InputError(f"unexpected {found} at {place}: {hint}")
