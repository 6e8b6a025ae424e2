"""Polynomials and systems of them in LaTeX, with long lines broken."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from .expressions import SUBSCRIPTED, TOKEN
from .latex import GREEK_NAMES, latex_name
from .system import System

_LINE_WIDTH = 60  # in digits of the text font, within an article's 69
_ROWS_IN_A_DISPLAY = 200  # TeX holds a whole display in its memory
_ROWS_IN_A_NOTEBOOK = 60


def latex_expression(expression: str) -> str:
    r"""An expression for maths mode, on one line.

    >>> print(latex_expression("1/2*a**2*(b01 - alpha)"))
    \tfrac{1}{2} a^{2} (b_{01} - \alpha)
    """
    return _join([_token(token)[0] for token in TOKEN.findall(expression)])


def latex_system(system: System) -> str:
    """A fragment that needs only amsmath."""
    displays = []
    for rows in _paragraphs(system):
        while some := list(islice(rows, _ROWS_IN_A_DISPLAY)):
            displays.append("\\begin{align*}\n" + " \\\\\n".join(some) + "\n\\end{align*}\n")
    return "".join(displays)


def notebook_system(system: System) -> str:
    """The first rows of a system, for MathJax."""
    rows = list(islice((row for rows in _paragraphs(system) for row in rows), _ROWS_IN_A_NOTEBOOK))
    if len(rows) == _ROWS_IN_A_NOTEBOOK:
        rows.append(r"& \vdots")
    return "$$\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}$$"


def _paragraphs(system: System) -> Iterator[Iterator[str]]:
    yield _equations(system)
    if system.images:
        yield (
            row
            for symbol, image in system.images.items()
            for row in _broken(image, rf"{_token(symbol)[0]} &\mapsto", "")
        )
    yield (
        row
        for symbol, meaning in (*system.symbols.items(), *system.target_symbols.items())
        for row in _wrapped(f"{_token(symbol)[0]} &=", meaning.latex)
    )
    yield (row for note in system.notes for row in _wrapped("&", note.latex))


def _equations(system: System) -> Iterator[str]:
    for heading, polynomials in system.blocks:
        yield f"& {heading.latex}"
        for label, expression in polynomials:
            if label:
                yield from _wrapped(r"& \quad", label.latex + r"\colon")
            yield from _broken(expression, r"& \qquad", " = 0")


def _wrapped(start: str, caption: str) -> Iterator[str]:
    """The rows of a caption, broken after its commas."""
    row, width = start + " ", 0
    for part in re.split(r"(?<=,\\ )(?![^{]*\})", caption):
        size = len(re.sub(r"\\[a-z]+|[{}_\\]", "", part)) + 2
        if width and width + size > _LINE_WIDTH:
            yield row
            row, width = r"& \qquad ", 0
        row, width = row + part, width + size
    yield row


def _broken(expression: str, start: str, end: str) -> Iterator[str]:
    """The rows of an expression. A row ends before the outermost sign or bracket in its second
    half, so that factors and terms stay whole where they can."""
    row: list[tuple[str, float, int]] = []  # each token, where it ends, and the cost of a break
    depth, position, margin, before = 0, 0.0, 0.0, "("
    for found in TOKEN.finditer(expression):
        token = found[0]
        latex, width = _token(token)
        position += width
        forbidden = token[0] in "*)" or before in "(+-"
        row.append((latex, position, 1000 if forbidden else 2 * depth + (token not in "+-")))
        depth += (token == "(") - (token == ")")
        before = token
        if position - margin > _LINE_WIDTH - 6 and len(row) > 1:
            cut = min(range(len(row) // 2, len(row)), key=lambda k: (row[k][2], -k))
            yield f"{start} {_join([latex for latex, _, _ in row[:cut]])}"
            margin, row = row[cut - 1][1], row[cut:]
            start = r"& \qquad\quad {}" + ("" if row[0][0] in "+-" else r"\cdot")
    yield f"{start} {_join([latex for latex, _, _ in row])}{end}"


def _join(tokens: list[str]) -> str:
    line = " ".join(tokens).replace("( ", "(").replace(" )", ")").replace(" ^", "^")
    return re.sub(r"(?<=[^-+ ]) (?=[0-9])", r" \\cdot ", line)


@lru_cache(maxsize=4096)
def _token(token: str) -> tuple[str, float]:
    """A token in LaTeX, and about how wide it is."""
    if token in "+-()":
        return token, 2.5 if token in "+-" else 0.8
    if token[0] == "*":
        return f"^{{{token[2:]}}}", 0.5
    if token[0].isdigit():
        top, _, bottom = token.partition("/")
        return (rf"\tfrac{{{top}}}{{{bottom}}}" if bottom else top), len(token)
    if SUBSCRIPTED.fullmatch(token):
        subscript = re.sub("[0-9]+", r"_{\g<0>}", token[2:])
        return f"{token[0]}_{{{subscript}}}", len(token)
    indexed = re.fullmatch("([A-Za-z]+)_?([0-9]+(?:x[0-9]+)?)?", token)
    if not indexed:
        return latex_name(token), 1.1 * len(token)
    stem, index = indexed.groups("")
    latex = f"\\{stem}" if stem in GREEK_NAMES else latex_name(stem)
    subscript = f"_{{{index.replace('x', ',')}}}" if index else ""
    return latex + subscript, 1.2 * len(stem) + 0.8 * len(index)
