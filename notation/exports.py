"""A system of polynomials as text, as LaTeX, or as a script for an algebra system.

Scripts define things and compute nothing, so they load at once. Users' names appear only in
comments, and a name has no line break to end one with.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from ..errors import InputError
from .expressions import SUBSCRIPTED, fold, replace_symbols
from .latex import GREEK_NAMES, latex_document
from .system import Caption, System
from .typesetting import latex_system

# No system reserves these. Macaulay2 names its outputs o1, o2, ...
_SAFE_SYMBOL = re.compile("[a-np-z][0-9]*(x[0-9]+)?")
_SAFE_WORDS = {name for name in GREEK_NAMES if name.islower()} - {"chi", "lambda", "pi", "zeta"}


def export(system: System, to: str) -> Iterator[str]:
    """The lines of a system in one of `FORMATS`.

    >>> from .system import Block
    >>> square = Block(Caption.of_words("a square"), [(None, "x**2")])
    >>> print(*export(System([square], {"x": Caption("a side", "")}), "singular"), sep="\\n")
    // x = a side
    ring R = 0, (x), dp;
    ideal I =
      // a square
      x^2;
    """
    if to not in FORMATS:
        raise InputError(f"cannot export to {to!r}; the formats are {', '.join(FORMATS)}")
    return FORMATS[to](system)


def _text(system: System) -> Iterator[str]:
    for number, (heading, polynomials) in enumerate(system.blocks):
        yield "\n" * bool(number) + heading.text
        for label, expression in polynomials:
            yield f"  {label.text}:  {expression}" if label else f"  {expression}"
    if system.images:
        yield "\nparametrisation"
        yield from (f"  {symbol} -> {image}" for symbol, image in system.images.items())
    if legend := {**system.symbols, **system.target_symbols}:
        yield "\nwhere"
        width = max(map(len, legend))
        yield from (f"  {symbol:{width}} = {meaning.text}" for symbol, meaning in legend.items())
    if system.notes:
        yield ""
        yield from (note.text for note in system.notes)


class _Script:
    """What the scripts share: safe symbols, the legend, and lists with comments in them."""

    def __init__(self, system: System, comment: str, spell: Callable[[str], str]) -> None:
        self._system, self._comment, self._spell = system, comment, spell
        self._legend = {**system.symbols, **system.target_symbols}
        unsafe = [s for s in self._legend if not (_SAFE_SYMBOL.fullmatch(s) or s in _SAFE_WORDS)]
        self._renamed = {s: f"U{k}{s.replace('_', '')}" for k, s in enumerate(unsafe, 1)}
        short = {s: s[0] + s[2:].upper() for s in unsafe if SUBSCRIPTED.fullmatch(s)}  # a_XY as aXY
        if len(set(short.values())) == len(short):
            self._renamed |= short

    def name(self, symbol: str) -> str:
        return self._renamed.get(symbol, symbol)

    def names(self, symbols: Mapping[str, Caption]) -> str:
        return ", ".join(map(self.name, symbols))

    def write(self, expression: str) -> str:
        return self._spell(replace_symbols(expression, self._renamed))

    def legend(self) -> Iterator[str]:
        for note in self._system.notes:
            yield f"{self._comment} {note.text}"
        for symbol, meaning in self._legend.items():
            also = f"{self._renamed[symbol]} = " if symbol in self._renamed else ""
            yield f"{self._comment} {also}{symbol} = {meaning.text}"

    def polynomials(self, line: Callable[[str, bool], str], indent: str = "  ") -> Iterator[str]:
        """`line` gets each polynomial, and whether it is the last."""
        left = sum(len(block.polynomials) for block in self._system.blocks)
        for heading, polynomials in self._system.blocks:
            yield f"{indent}{self._comment} {heading.text}"
            for label, expression in polynomials:
                if label:
                    yield f"{indent}{self._comment} {label.text}"
                left -= 1
                yield indent + line(self.write(expression), not left)

    def images(self) -> str:
        return ",\n".join(f"  {self.write(self._system.images[s])}" for s in self._system.symbols)

    @property
    def is_empty(self) -> bool:
        return not any(block.polynomials for block in self._system.blocks)


def _with_carets(expression: str) -> str:
    return expression.replace("**", "^")


def _macaulay2(system: System) -> Iterator[str]:
    script = _Script(system, "--", _with_carets)

    def ring(name: str, symbols: Iterable[str]) -> str:
        # `symbol` gets past a value that the session has already given to the name.
        return f"{name} = QQ[{', '.join(f'symbol {script.name(s)}' for s in symbols)}];"

    yield from script.legend()
    yield ring("R", system.symbols)
    yield "I = ideal matrix(R, {{"
    yield from script.polynomials(lambda text, last: text if last else text + ",")
    yield "  0\n}});" if script.is_empty else "}});"
    if system.images:
        yield ring("S", system.target_symbols)
        yield f"phi = map(S, R, {{\n{script.images()}\n}});\nuse R;"


def _singular(system: System) -> Iterator[str]:
    script = _Script(system, "//", _with_carets)
    yield from script.legend()
    # A ring must have a variable.
    yield f"ring R = 0, ({script.names(system.symbols) or 'Unused'}), dp;"
    yield "ideal I ="
    yield from script.polynomials(lambda text, last: text + (";" if last else ","))
    if script.is_empty:
        yield "  0;"
    if system.images:
        yield f"ring S = 0, ({script.names(system.target_symbols) or 'Unused'}), dp;"
        yield f"map phi = R,\n{script.images()};\nsetring R;"


def _with_rationals(expression: str) -> str:
    if expression.lstrip("-").isdigit():
        return f"Rational({expression})"
    if "/" not in expression:
        return expression
    return re.sub("([0-9]+)/([0-9]+)", r"Rational(\1, \2)", expression)


def _sympy(system: System) -> Iterator[str]:
    script = _Script(system, "#", _with_rationals)
    yield "from sympy import Rational, Symbol\n"
    yield from script.legend()
    for symbol in (*system.symbols, *system.target_symbols):
        yield f'{script.name(symbol)} = Symbol("{symbol}")'
    yield "\npolynomials = ["
    yield from script.polynomials(lambda text, last: text + ",", "    ")
    yield "]"
    if system.images:
        yield "parametrisation = {"
        yield from (f"    {script.name(s)}: {script.write(e)}," for s, e in system.images.items())
        yield "}"


def _prefix(expression: str) -> str:
    def atom(token: str) -> str:
        if "/" in token:
            return f"(/ {token.replace('/', ' ')})"
        return "(- 1)" if token == "-1" else token

    def multiply(factors: list[str]) -> str:
        return f"(* {' '.join(factors)})"

    term: str = fold(
        expression,
        atom,
        lambda terms: f"(+ {' '.join(terms)})",
        multiply,
        lambda base, exponent: multiply([base] * exponent),
    )
    return term


def _smtlib(system: System) -> Iterator[str]:
    script, positive = _Script(system, ";", _prefix), list(system.positive())
    yield from script.legend()
    yield "(set-logic QF_NRA)"
    yield from (f"(declare-const {script.name(symbol)} Real)" for symbol in system.symbols)
    yield from (f"(assert (>= {script.write(bound)} 0))" for bound in system.nonnegative)
    yield from (f"(assert (> {script.write(bound)} 0))" for bound in positive)
    yield from script.polynomials(lambda text, last: f"(assert (= {text} 0))", "")
    yield "(check-sat)"


FORMATS: dict[str, Callable[[System], Iterator[str]]] = {
    "text": _text,
    "latex": lambda system: iter([latex_system(system).rstrip()]),
    "latex-document": lambda system: iter([latex_document(latex_system(system)).rstrip()]),
    "sympy": _sympy,
    "macaulay2": _macaulay2,
    "singular": _singular,
    "smtlib": _smtlib,
}
