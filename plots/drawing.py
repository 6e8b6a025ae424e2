"""`draw`: a DAG, a CPDAG or the inclusion order, as TikZ, DOT, SVG or PNG."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..formats.files import PathLike, write_file
from ..formats.reading import Source, read_graph
from ..graphs.cpdag import Cpdag
from ..graphs.dag import Dag
from ..graphs.layout import lay_out
from ..graphs.picture import Picture, text_width
from ..graphs.svg import to_svg
from ..graphs.tikz import latex_width, to_tikz
from .hasse import Hasse
from .png import to_png

_SUFFIXES = {
    ".tex": "tikz",
    ".tikz": "tikz",
    ".dot": "dot",
    ".gv": "dot",
    ".svg": "svg",
    ".png": "png",
}

# The page is cut to the picture, with nothing beyond pdflatex and TikZ.
_DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath}
\usepackage{tikz}
\begin{document}
\setbox0=\hbox{%%
%s}
\pdfpagewidth=\dimexpr\wd0+8pt\relax \pdfpageheight=\dimexpr\ht0+\dp0+8pt\relax
\hoffset=\dimexpr4pt-1in\relax \voffset=\hoffset
\shipout\box0
\end{document}
"""


@dataclass(frozen=True, repr=False)
class Drawing:
    """A figure that is not yet in any format. A notebook shows it."""

    subject: Dag | Cpdag | Hasse
    like: Dag | None = None
    """The member whose layout a CPDAG keeps."""

    def svg(self) -> str:
        return to_svg(self._picture())

    def png(self) -> bytes:
        """Needs the `plot` extra."""
        return to_png(self._picture())

    def latex(self) -> str:
        """A `tikzpicture`."""
        return to_tikz(self._picture(latex_width))

    def dot(self) -> str:
        """The graph alone; Graphviz does its own layout."""
        from ..formats.conversion import convert

        subject = self.subject
        return subject.dot() if isinstance(subject, Hasse) else str(convert(subject, to="dot"))

    def render(self, to: str) -> str | bytes:
        """The figure in the format of this name. A document has one page, cut to fit it."""
        writers: dict[str, Callable[[], str | bytes]] = {
            "tikz": self.latex,
            "latex": self.latex,
            "latex-document": lambda: _DOCUMENT % self.latex().rstrip(),
            "dot": self.dot,
            "svg": self.svg,
            "png": self.png,
        }
        if to not in writers:
            raise InputError(f"a figure is drawn as {', '.join(writers)}, not {to!r}")
        return writers[to]()

    def save(self, path: PathLike, *, to: str | None = None) -> None:
        """Write the figure in the format `to`, or else in the one that the file's name ends in."""
        if not (to := to or _SUFFIXES.get(Path(path).suffix.lower())):
            raise InputError(
                f"{path}: cannot tell the format; end the name in {', '.join(_SUFFIXES)}, "
                "or give --to"
            )
        write_file(path, self.render(to))

    def _picture(self, measure: Callable[[str], float] = text_width) -> Picture:
        if isinstance(self.subject, Hasse):
            return self.subject.picture()
        return lay_out(self.subject, like=self.like, measure=measure)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        if isinstance(self.subject, Hasse):
            return f"<Drawing of the inclusion order of {len(self.subject.classes)} classes>"
        return (
            f"<Drawing of {len(self.subject.nodes):,} nodes and {len(self.subject.edges):,} edges>"
        )


def draw(
    graph: Source | None = None, *, cpdag: bool = False, n: int | None = None, shapes: bool = False
) -> Drawing:
    """A figure of a graph or of its CPDAG, or else of the inclusion order on `n` variables.

    With `shapes`, classes that differ only by the names of their variables are drawn as one.

    >>> draw("X -> Y -> Z"), draw(n=3)
    (<Drawing of 3 nodes and 2 edges>, <Drawing of the inclusion order of 11 classes>)
    """
    if graph is None and n is not None:
        return Drawing(Hasse.of(n, labelled=not shapes))
    if graph is None or n is not None:
        raise InputError(
            "draw takes either a graph, or -n N for the inclusion order on N variables"
        )
    if shapes:
        raise InputError("--shapes is for the inclusion order (-n N), not for one graph")
    value = read_graph(graph)
    return Drawing(value.cpdag(), value) if cpdag and isinstance(value, Dag) else Drawing(value)
