"""A picture as PNG, through matplotlib."""

from io import BytesIO
from math import sqrt

from ..errors import InputError, import_extra
from ..graphs.picture import FAINT_WIDTH, FONT_SIZE, LINE_WIDTH, Picture, Point
from ..notation.names import quote

MAX_PIXELS, MAX_SIDE_PIXELS = 40_000_000, 30_000

_DOTS_PER_INCH = 300
_FONTS = ["STIXGeneral", "DejaVu Sans"]  # both come with matplotlib, so every machine agrees


def to_png(picture: Picture) -> bytes:
    """At 300 dots an inch, or fewer for a very large picture."""
    import_extra("matplotlib", extra="plot")
    from matplotlib import style
    from matplotlib.collections import PathCollection, PolyCollection
    from matplotlib.figure import Figure
    from matplotlib.patches import FancyBboxPatch
    from matplotlib.path import Path

    _require_glyphs(picture)
    width, height = picture.size
    scale = min(MAX_SIDE_PIXELS / max(width, height), sqrt(MAX_PIXELS / width / height))
    with style.context("default"):
        figure = Figure((width / 72, height / 72), dpi=min(_DOTS_PER_INCH, 72 * scale))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        courses = [picture.course(line) for line in picture.lines]
        faint = [line.style == "cover" for line in picture.lines]
        lines = PathCollection(
            [Path(_xy(p), [Path.MOVETO] + [Path.CURVE3] * (len(p) - 1)) for p, _ in courses],
            facecolors="none",
            edgecolors=["gray" if is_faint else "black" for is_faint in faint],
            linewidths=[FAINT_WIDTH if is_faint else LINE_WIDTH for is_faint in faint],
        )
        heads = PolyCollection([_xy(head) for _, head in courses if head], color="black", lw=0)
        axes.add_collection(lines, autolim=False)
        axes.add_collection(heads, autolim=False)
        for node in picture.nodes:
            if node.shape != "caption":
                outline = FancyBboxPatch(
                    (node.corner.real + node.radius, node.corner.imag + node.radius),
                    node.width - 2 * node.radius,
                    node.height - 2 * node.radius,
                    f"{'circle' if node.is_round else 'round'},pad={node.radius}",
                    facecolor="black" if node.shape == "dot" else "none",
                    edgecolor="gray" if node.shape == "frame" else "black",
                    linewidth=LINE_WIDTH,
                )
                axes.add_artist(outline)
            if node.label:
                axes.text(
                    node.centre.real,
                    node.baseline,
                    node.label,
                    family=_FONTS,
                    size=FONT_SIZE,
                    style="italic" if node.is_italic else "normal",
                    horizontalalignment="center",
                    parse_math=False,
                )
        figure.savefig(file := BytesIO(), format="png", metadata={"Software": None})
    return file.getvalue()


def _require_glyphs(picture: Picture) -> None:
    """Names that all came out as empty boxes could not be told apart."""
    from matplotlib.font_manager import findfont, get_font

    known = {chr(code) for name in _FONTS for code in get_font(findfont(name)).get_charmap()}
    for node in picture.nodes:
        if not known.issuperset(node.label):
            raise InputError(f"the PNG fonts cannot show {quote(node.label)}; draw it as SVG")


def _xy(points: list[Point]) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in points]
