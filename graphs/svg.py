"""A picture as SVG. It has no ids or style sheets, so that many can share a notebook's page."""

from html import escape

from .picture import FAINT_WIDTH, FONT_SIZE, LINE_WIDTH, Line, Node, Picture, Point, number

_FONTS = "'Times New Roman', Times, 'Liberation Serif', 'Nimbus Roman', 'DejaVu Serif', serif"
_PIXELS_PER_POINT = 1.5


def to_svg(picture: Picture) -> str:
    """The picture on a white ground, which keeps it readable in a dark notebook."""
    width, height = picture.size
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{number(width * _PIXELS_PER_POINT)}" '
        f'height="{number(height * _PIXELS_PER_POINT)}" '
        f'viewBox="0 0 {number(width)} {number(height)}" font-family="{_FONTS}" '
        f'font-size="{FONT_SIZE}" text-anchor="middle" stroke-width="{LINE_WIDTH}">',
        '<rect width="100%" height="100%" fill="white"/>',
        *(_line(picture, line) for line in picture.lines),
        *map(_node, picture.nodes),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _line(picture: Picture, line: Line) -> str:
    (start, *rest), arrowhead = picture.course(line)
    course = f"Q{_points(rest)}" if line.controls else f"L{_points(rest[-1:])}"
    pen = f'"gray" stroke-width="{FAINT_WIDTH}"' if line.style == "cover" else '"black"'
    path = f'<path d="M{_points([start])} {course}" fill="none" stroke={pen}/>'
    return path + (f'<polygon points="{_points(arrowhead)}"/>' if arrowhead else "")


def _node(node: Node) -> str:
    outline = text = ""
    if node.shape != "caption":
        outline = (
            f'<rect x="{number(node.corner.real)}" y="{number(node.corner.imag)}" '
            f'width="{number(node.width)}" height="{number(node.height)}" '
            f'rx="{number(node.radius)}" fill="{"black" if node.shape == "dot" else "none"}" '
            f'stroke="{"gray" if node.shape == "frame" else "black"}"/>'
        )
    if node.label:
        slant = ' font-style="italic"' if node.is_italic else ""
        text = (
            f'<text x="{number(node.centre.real)}" y="{number(node.baseline)}"{slant} '
            f'xml:space="preserve">{escape(node.label)}</text>'
        )
    return outline + text


def _points(points: list[Point]) -> str:
    return " ".join(f"{number(p.real)},{number(p.imag)}" for p in points)
