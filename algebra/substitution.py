"""Users' values and symbols in the place of ours."""

from collections.abc import Container, Iterable, Mapping
from fractions import Fraction

from ..errors import InputError
from ..notation.expressions import SYMBOL
from ..notation.system import Caption
from ..notation.typesetting import latex_expression
from .polynomial import as_expression


def checked_substitutions(
    values: Mapping[str, object], known: Container[str], rows: Iterable[Iterable[str]]
) -> dict[str, str]:
    """Each replacement as an expression. Refuses unknown symbols, and numbers that are not
    probabilities: the symbols in each of `rows` must add up to at most 1.

    >>> checked_substitutions({"a": "0.5", "b": "q"}, "abc", ["ab"])
    {'a': '1/2', 'b': 'q'}
    """
    substitutions, numbers = {}, {}
    for symbol, value in values.items():
        if symbol not in known:
            raise InputError(f"there is no symbol {symbol!r} to substitute for; see the legend")
        text = substitutions[symbol] = as_expression(value)
        if text.lstrip("-").replace("/", "").isdigit():
            numbers[symbol] = Fraction(text)
            if not 0 <= numbers[symbol] <= 1:
                raise InputError(f"{symbol} is a probability, so it cannot be {value}")
    for row in rows if numbers else ():
        fixed = [symbol for symbol in row if symbol in numbers]
        if (total := sum(numbers[symbol] for symbol in fixed)) > 1:
            raise InputError(f"{' + '.join(fixed)} is a probability, so it cannot be {total}")
    return substitutions


def substituted_legend(
    meanings: Mapping[str, Caption], substitutions: Mapping[str, str]
) -> tuple[dict[str, Caption], list[Caption]]:
    """The symbols that remain with what they stand for, and a note for each other replacement."""
    symbols: dict[str, Caption] = {}
    notes = []
    for old, meaning in meanings.items():
        new = substitutions.get(old, old)
        if SYMBOL.fullmatch(new) and new not in symbols:
            symbols[new] = meaning
        else:
            latex = f"{meaning.latex} = {latex_expression(new)}"
            notes.append(Caption(f"{meaning.text} = {new}", latex))
    for new in substitutions.values():
        for symbol in SYMBOL.findall(new):
            symbols.setdefault(symbol, Caption.of_words("a symbol of your own"))
    return symbols, notes
