"""Users' values and symbols in the place of ours."""

from collections.abc import Container, Iterable, Mapping
from fractions import Fraction

from ..errors import InputError
from ..notation.expressions import SYMBOL
from ..notation.numbers import in_full
from ..notation.system import Caption
from ..notation.typesetting import latex_expression
from .exact import fraction
from .polynomial import as_expression


def checked_substitutions(values: Mapping[str, object], known: Container[str]) -> dict[str, str]:
    """Each replacement as an expression. Refuses unknown symbols.

    >>> checked_substitutions({"a": "0.5", "b": "q"}, "abc")
    {'a': '1/2', 'b': 'q'}
    """
    for symbol in values:
        if symbol not in known:
            raise InputError(f"there is no symbol {symbol!r} to substitute for; see the legend")
    return {symbol: as_expression(value) for symbol, value in values.items()}


def numbers_among(substitutions: Mapping[str, str]) -> dict[str, Fraction]:
    texts = substitutions.items()
    return {s: fraction(text) for s, text in texts if text.lstrip("-").replace("/", "").isdigit()}


def require_probabilities(substitutions: Mapping[str, str], rows: Iterable[Iterable[str]]) -> None:
    """The numbers for the symbols in each of `rows` must add up to at most 1."""
    numbers = numbers_among(substitutions)
    for symbol, number in numbers.items():
        if not 0 <= number <= 1:
            raise InputError(f"{symbol} is a probability, so it cannot be {in_full(number)}")
    for row in rows if numbers else ():
        fixed = [symbol for symbol in row if symbol in numbers]
        if (total := sum(numbers[symbol] for symbol in fixed)) > 1:
            raise InputError(
                f"{' + '.join(fixed)} is a probability, so it cannot be {in_full(total)}"
            )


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
