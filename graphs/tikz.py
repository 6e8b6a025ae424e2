"""A picture as TikZ that needs no TikZ library, with named nodes so that it is easy to edit."""

import re

from ..errors import LimitError
from ..notation.latex import latex_name, latex_text
from .picture import (
    DOT_GAP,
    FAINT_WIDTH,
    LINE_WIDTH,
    Line,
    Node,
    Picture,
    Point,
    number,
    pieces,
    text_width,
)

MAX_TIKZ_POINTS = 13_000  # TeX's largest length is 16,383 pt, and a 12 pt font scales by 1.2

_STYLES = {
    "circle": ("vertex", "draw, circle"),
    "box": ("vertex", "draw, rounded corners=0.3em, text height=0.75em, text depth=0.2em"),
    "frame": ("class", "draw=gray, rounded corners=0.3em"),
    "dot": ("dot", f"fill, circle, outer sep={DOT_GAP}pt"),
    "caption": ("caption", ""),
    "arrow": ("directed", "-latex"),
    "plain": ("undirected", ""),
    "cover": ("cover", f"gray, line width={FAINT_WIDTH}pt"),
}


def latex_width(name: str) -> float:
    """About the width of a name in LaTeX, which spells out the characters that its fonts lack."""
    return text_width(name) + 45 * latex_name(name).count("[U+")


def to_tikz(picture: Picture) -> str:
    """A `tikzpicture`. Its unit is a tenth of an em, so it follows the document's font size."""
    if max(picture.size) > MAX_TIKZ_POINTS:
        raise LimitError(
            f"the picture measures {max(picture.size):,.0f} points, and TeX's limit allows "
            f"{MAX_TIKZ_POINTS:,}; draw it as SVG"
        )
    used = {node.shape for node in picture.nodes} | {line.style for line in picture.lines}
    options = [f"x=0.1em, y=-0.1em, inner sep=0pt, line width={LINE_WIDTH}pt"] + [
        f"{name}/.style={{{style}}}" for kind, (name, style) in _STYLES.items() if kind in used
    ]
    names = [
        node.label
        if re.fullmatch("[A-Za-z][A-Za-z0-9]*", node.label) and _is_variable(node)
        else str(k)
        for k, node in enumerate(picture.nodes)
    ]
    parts = [
        "\\begin{tikzpicture}[" + ",\n    ".join(options) + "]",
        *map(_node, picture.nodes, names),
        *(_line(picture, line, names) for line in picture.lines),
    ]
    return "\n  ".join(parts) + "\n\\end{tikzpicture}\n"


def _is_variable(node: Node) -> bool:
    return node.shape in ("circle", "box")


def _node(node: Node, name: str) -> str:
    width, height = f"{node.width / 10:g}em", f"{node.height / 10:g}em"
    size = f"size={width}" if width == height else f"width={width}, minimum height={height}"
    is_maths = _is_variable(node) or node.is_italic
    label = f"${latex_name(node.label)}$" if is_maths else latex_text(node.label)
    style = _STYLES[node.shape][0]
    return f"\\node[{style}, minimum {size}] ({name}) at {_point(node.centre)} {{{label}}};"


def _line(picture: Picture, line: Line, names: list[str]) -> str:
    tail, head = names[line.tail], names[line.head]
    if line.style == "cover":
        tail, head = f"{tail}.south", f"{head}.north"
    course = " -- "
    if line.controls:  # TikZ has only cubic curves
        points, _ = picture.course(line._replace(style="plain"))
        course = "".join(
            f" .. controls {_point((a + 2 * b) / 3)} and {_point((2 * b + c) / 3)} .. {_point(c)}"
            for a, b, c in pieces(points)
        ).removesuffix(_point(points[-1]))
    return f"\\draw[{_STYLES[line.style][0]}] ({tail}){course}({head});"


def _point(point: Point) -> str:
    return f"({number(point.real)}, {number(point.imag)})"
