"""The Bayesian network interchange format, BIF, as JavaBayes, bnlearn, pgmpy and aGrUM write it.

BIF has only decimals. A row such as 1/3, 2/3 is written rounded, for other programs, with its
fractions in a comment. They are read back as long as they still round to the row's numbers.
"""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import groupby, product

from ..algebra.exact import fraction, state_position
from ..algebra.network import Network
from ..errors import InputError
from ..notation.names import QUOTED_NAME, join_names, quote, unquote
from ..notation.numbers import in_full
from .draft import NetworkDraft, Numbers
from .probabilities import exact_decimal, rounded_decimal
from .tokens import C_COMMENT, Tokens

_EXACT = "// dagproof-exact/1 "
_SIGNS = {*"{}()[],;|", ""}
_BARE = r'(?:[^\s{}()\[\],;|"/]++|/(?![/*]))++'
_TOKEN = rf"{_BARE}|[{{}}()\[\],;|]|{QUOTED_NAME}|{_EXACT}[^\n]*"
# A property holds free text. What follows the word tells it from a name.
_PROPERTY = r'(?i:property)\s++(?![,{}|)])(?:"[^"\n]*+"|[^;\n])*+;?'

Row = tuple[Numbers, int]


@dataclass
class _Block:
    """A `probability` block, kept until all variables are known. Places are token positions."""

    node: str
    parents: list[str]
    place: int
    labelled: list[tuple[tuple[str, ...], Row]] = field(default_factory=list)
    whole: dict[str, Row] = field(default_factory=dict)
    """Its `table` and its `default`."""


def read_bif(text: str) -> Network:
    """Read a network. Rows are matched by their labels, in whatever order they come.

    >>> text = "variable A { type discrete[2] {y, n}; } probability (A) { table .1 .9; }"
    >>> read_bif(text).cpts["A"].rows
    ((Fraction(1, 10), Fraction(9, 10)),)
    """
    tokens = Tokens(text, token=_TOKEN, comment=f"(?!{_EXACT})(?:{C_COMMENT})|{_PROPERTY}")
    draft = NetworkDraft(tokens.line)
    blocks = []
    while tokens.next:
        if tokens.accept("network"):
            while tokens.next not in _SIGNS:
                tokens.take()
            tokens.expect("{")
            tokens.expect("}")
        elif tokens.accept("variable"):
            _read_variable(tokens, draft)
        elif tokens.accept("probability"):
            blocks.append(_read_block(tokens))
        elif not tokens.accept(";"):
            raise tokens.unexpected("'variable' or 'probability'")
    for block in blocks:
        _add_block(block, draft)
    return draft.network()


def write_bif(network: Network) -> str:
    decimal = cache(_decimal)
    lines = ["network unknown {", "}"]
    for node, states in network.states.items():
        kind = f"  type discrete [ {len(states)} ] {{ {_spelled(*states)} }};"
        lines += [f"variable {_spelled(node)} {{", kind, "}"]
    for node, (parents, _) in network.cpts.items():
        given = f" | {_spelled(*parents)}" if parents else ""
        lines.append(f"probability ( {_spelled(node)}{given} ) {{")
        for labels, row in network.labelled_rows(node):
            texts, exact = zip(*map(decimal, row), strict=True)
            comment = "" if all(exact) else f" {_EXACT}{' '.join(map(in_full, row))}"
            start = f"({_spelled(*labels)})" if parents else "table"
            lines.append(f"  {start} {', '.join(texts)};{comment}")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _decimal(number: Fraction) -> tuple[str, bool]:
    exact = exact_decimal(number)
    return exact or rounded_decimal(number), exact is not None


def _spelled(*names: str) -> str:
    words = (name if re.fullmatch(_BARE, name) else quote(name) for name in names)
    return ", ".join(f'"{word}"' if word.lower() == "property" else word for word in words)


def _words(tokens: Tokens, closer: str, *dividers: str) -> list[str]:
    """The names or numbers before `closer`, with the dividers among them."""
    start = tokens.position
    words = tokens.until(closer)
    if strays := _SIGNS.intersection(words).difference(dividers):
        tokens.position = start + min(map(words.index, strays))
        raise tokens.unexpected(repr(closer))
    return words


def _states(words: list[str], count: int) -> tuple[str, ...]:
    """Commas are optional, but where they stand a bare name may hold spaces."""
    names = tuple([unquote(word) for word in words if word != ","])
    if len(names) != count:
        runs = [" ".join(run) for comma, run in groupby(words, ",".__eq__) if not comma]
        if len(runs) == count and not any('"' in run for run in runs):
            return tuple(runs)
    return names


def _read_variable(tokens: Tokens, draft: NetworkDraft[int]) -> None:
    place = tokens.position
    if tokens.next in _SIGNS:
        raise tokens.unexpected("a variable's name")
    node = unquote(tokens.take())
    for word in ("{", "type", "discrete", "["):
        tokens.expect(word)
    if not re.fullmatch("[0-9]{1,9}", tokens.next):
        raise tokens.unexpected("the number of states")
    count = int(tokens.take())
    tokens.expect("]")
    tokens.expect("{")
    if len(states := _states(_words(tokens, "}", ","), count)) != count:
        raise tokens.error(f"{quote(node)} declares {count} states but lists {len(states)}", place)
    tokens.accept(";")
    tokens.expect("}")
    draft.add_variable(node, states, place)


def _read_block(tokens: Tokens) -> _Block:
    place = tokens.position
    tokens.expect("(")
    words = _words(tokens, ")", ",", "|")
    if not words or words[0] in _SIGNS or "|" in words[2:]:
        raise tokens.error("a table starts like probability ( CHILD | PARENT, PARENT )", place)
    node, *parents = (unquote(word) for word in words if word not in _SIGNS)
    block = _Block(node, parents, place)
    tokens.expect("{")
    while not tokens.accept("}"):
        if tokens.accept("("):
            labels = _states(_words(tokens, ")", ","), len(parents))
            block.labelled.append((labels, _read_row(tokens)))
        elif (kind := tokens.next.lower()) in ("table", "default") and kind not in block.whole:
            tokens.take()
            block.whole[kind] = _read_row(tokens)
        else:
            raise tokens.unexpected(f"a row of {quote(node)} or '}}'")
    return block


def _read_row(tokens: Tokens) -> Row:
    place = tokens.position
    numbers = tuple([word for word in _words(tokens, ";", ",") if word != ","])
    if tokens.next.startswith(_EXACT):
        exact = tuple(tokens.take().removeprefix(_EXACT).split())
        try:
            if tuple(_decimal(fraction(text))[0] for text in exact) == numbers:
                return exact, place
        except InputError as error:
            raise tokens.error(str(error), place) from None
    return numbers, place


def _add_block(block: _Block, draft: NetworkDraft[int]) -> None:
    node, parents = block.node, block.parents
    draft.shape(node, parents, block.place)
    if "table" in block.whole:
        numbers, place = block.whole["table"]
        if block.labelled:
            raise draft.error(f"{quote(node)} has both a whole table and labelled rows", place)
        draft.add_table(node, parents, [(n, place) for n in numbers], place, child_fastest=False)
        return
    rows = dict.fromkeys(product(*(draft.states[p] for p in parents)), block.whole.get("default"))
    seen = set()
    for labels, row in block.labelled:
        try:
            if len(labels) != len(parents):
                raise InputError(f"a row of {quote(node)} needs a state for each of its parents")
            if labels in seen:
                raise InputError(f"{quote(node)} has the row ({join_names(labels)}) twice")
            if labels not in rows:
                for parent, label in zip(parents, labels, strict=True):
                    state_position(parent, draft.states[parent], label)
        except InputError as error:
            raise draft.error(str(error), row[1]) from None
        seen.add(labels)
        rows[labels] = row
    for labels, found in rows.items():
        if found is None:
            missing = f"row for ({join_names(labels)})" if parents else "probabilities"
            raise draft.error(f"{quote(node)} has no {missing}", block.place)
    draft.add_rows(node, parents, filter(None, rows.values()), block.place)
