"""Telling a file from graph text, and one format from another."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from ..errors import InputError
from ..notation.arrows import parse_edges
from ..notation.names import QUOTED_NAME
from .tokens import C_COMMENT

if TYPE_CHECKING:
    from .tables import Table

FORMATS = (
    *("arrows", "dagitty", "dot", "modelstring", "tetrad", "adjacency", "pcalg"),
    *("json", "bif", "xmlbif", "net", "joint", "covariance", "csv"),
)
_ALIASES = {"bnlearn": "modelstring", "hugin": "net", "bifxml": "xmlbif", "xml": "xmlbif"}
_ALIASES |= {"gv": "dot", "tsv": "csv"}

_START = rf"(?:\s+|{C_COMMENT}|[#%][^\n]*)*+"
_NAME = rf"(?:\s++(?:{QUOTED_NAME}|[^\s{{}}\"<>;]++)|{QUOTED_NAME})"
_OPENINGS = {
    "json": r'\{\s*+(?:"[^"\n]*+"\s*+:|\}\s*+\Z)',
    "xmlbif": r"<(?:[?!]|bif)",
    "dot": rf"(?:strict\s+)?(?:di)?graph{_NAME}?{_START}\{{",
    "dagitty": rf"(?:p?dag|[mp]ag){_NAME}?\s*+\{{",
    "bif": rf"network{_NAME}{{0,9}}{_START}\{{|variable{_NAME}\s*+\{{|probability\s*+\(.*\{{",
    "net": rf"net{_START}\{{|(?:class|(?:discrete\s+)?node){_NAME}{_START}\{{",
    "modelstring": r'(?:\[1\] +"|"(?=\[[^"\]]*+\]\[[^"]*+"\s*+\Z))?\[',
}
_ARROW = re.compile("->|<-|→|←|↔")
_QUOTED_OR_COMMENT = re.compile(r'(")(?:[^"\\\n]|\\.)*+"?|#[^\n]*')
_FIELDS_THEN_MORE = r"(?m)^[ \t,;|]*+[^\s,;|]++[ \t,;|]++\S[^\n]*+\n\s*+\S"
_PROBABILITY = re.compile(r"p|pr|probs?|probability|probabilities|pr?\(.*\)", re.IGNORECASE)


def format_name(given: str, known: tuple[str, ...], option: str) -> str:
    """The format that a user named, in any letter case."""
    name = _ALIASES.get(given.lower(), given.lower())
    if name not in known:
        raise InputError(f"{option} takes one of {', '.join(known)}, not {given!r}")
    return name


def is_file_name(argument: str) -> bool:
    """Whether an argument names a file, be it there or not, and so is no graph.

    >>> [is_file_name(text) for text in ("asia.bif", "run--2.dot", "A", "x.1 -- x.2")]
    [True, True, False, False]
    """
    if os.path.exists(argument):
        return True
    if _ARROW.search(argument) or re.search(r'[;\n{]|^\s*["\[]', argument):
        return False
    if "--" in argument and not re.search(r'["/\\]', argument):
        return " --" not in argument and _suffix(argument) in (*FORMATS, "txt")
    return '"' not in argument and bool(re.search(r"[./\\~-]", argument))


def recognise(text: str, path: str = "") -> str:
    """The format of some text: by how it opens, then by the file's name, then by its signs.

    >>> [recognise(text) for text in ("dag { A }", "A -> {B C}", "[A][B|A]", "dag -> B")]
    ['dagitty', 'dagitty', 'modelstring', 'arrows']
    """
    if (suffix := _suffix(path)) == "csv":
        return suffix
    for name, opening in _OPENINGS.items():
        if re.match(f"{_START}(?:{opening})", text, re.IGNORECASE):
            return "dagitty" if name == "dot" and suffix == "dagitty" else name
    if re.search(r"^[ \t]*graph +nodes:", text, re.IGNORECASE | re.MULTILINE):
        return "tetrad"
    # A file that is named for one of these, but opens otherwise, gets that reader's message.
    if suffix in ("json", "bif", "xmlbif"):
        return suffix
    signs = _QUOTED_OR_COMMENT.sub(lambda found: "x" if found[1] else "", text)
    has_arrow = _ARROW.search(signs) or "--" in signs
    if re.search(r"[\[{]" if has_arrow else r"\[(?:pos=|exposure|outcome|adjusted|latent)", signs):
        return "dagitty"
    if not has_arrow and re.search(_FIELDS_THEN_MORE, signs) and not _lists_nodes(text):
        return "csv"
    return "arrows"


def _lists_nodes(text: str) -> bool:
    """Whether lines of `A; B` are isolated nodes. A table has numbers, or values that repeat."""
    try:
        nodes = parse_edges(text).nodes
    except InputError:
        return False
    return len(set(nodes)) == len(nodes) and not any(re.fullmatch("[0-9.]+", n) for n in nodes)


def probability_column(table: Table) -> int | None:
    """The last column that is headed p, prob, probability, P(...) or the like.

    P is also a name for a variable, so before the last column it must hold some fraction.
    """
    header = table.header.cells
    for column, name in reversed(list(enumerate(header))):
        if _PROBABILITY.fullmatch(name) and (
            len(name) > 2
            or column == len(header) - 1
            or any(re.match(r"[0-9]*[.,/%]", row.cells[column]) for row in table.rows())
        ):
            return column
    return None


def _suffix(path: str) -> str:
    suffix = os.path.splitext(path.lower().removesuffix(".gz"))[1][1:]
    return _ALIASES.get(suffix, suffix)
