"""Matplotlib figures in and out of files, the same on every run."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError, import_extra
from ..formats.files import PathLike, write_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NO_STAMPS: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def new_figure(width: float, height: float) -> Figure:
    import_extra("matplotlib", extra="plot")
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=150, layout="constrained")


def figure_format(path: PathLike) -> str:
    """The format that a file's name asks for. Refuses early what could not be drawn."""
    if (suffix := Path(path).suffix[1:].lower()) not in _NO_STAMPS:
        raise InputError(f"{path}: the name of a plot ends in .png, .svg or .pdf")
    import_extra("matplotlib", extra="plot")
    return suffix


def save_figure(figure: Figure, path: PathLike) -> None:
    suffix = figure_format(path)
    from matplotlib import rc_context

    with rc_context({"svg.hashsalt": "dagproof"}):
        figure.savefig(content := BytesIO(), format=suffix, metadata=_NO_STAMPS[suffix])
    write_file(path, content.getvalue())
