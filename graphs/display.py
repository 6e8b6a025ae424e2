"""How a graph shows itself in a paper and in a notebook."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ..errors import LimitError

if TYPE_CHECKING:
    from .cpdag import Cpdag
    from .dag import Dag

MAX_DISPLAYED_EDGES = MAX_DISPLAYED_NODES = 300


class Drawn:
    """The pictures of a `Dag` or a `Cpdag`. The code that draws is imported when first used."""

    def latex(self) -> str:
        r"""The graph as a `tikzpicture`.

        >>> from dagproof import Dag
        >>> print(Dag.parse("A -> B").latex().splitlines()[-2])
          \draw[directed] (A) -- (B);
        """
        from .layout import lay_out
        from .tikz import latex_width, to_tikz

        return to_tikz(lay_out(cast("Dag | Cpdag", self), measure=latex_width))

    def _repr_svg_(self) -> str | None:
        """None for a graph too large to take in, which a notebook then shows as text."""
        from .layout import lay_out
        from .svg import to_svg

        graph = cast("Dag | Cpdag", self)
        if len(graph.nodes) > MAX_DISPLAYED_NODES or len(graph.edges) > MAX_DISPLAYED_EDGES:
            return None
        try:
            return to_svg(lay_out(graph))
        except LimitError:
            return None
