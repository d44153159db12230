"""Matplotlib figures in one style, written to a file or into a page."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from exactbound.errors import import_extra
from exactbound.support.files import FilePath, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[["Figure"], None]

SUFFIXES = (".png", ".svg")
INK, GREY, BLUE, PALE, ORANGE, RED = (
    "#1c2330",
    "#6b7482",
    "#1f5fa8",
    "#dce9f7",
    "#c8650f",
    "#b3261e",
)

_STYLE = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "figure.figsize": (6, 3),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.titlesize": "medium",
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "savefig.dpi": 200,
    "svg.fonttype": "none",
    "svg.hashsalt": "exactbound",  # else the ids are random, and no two files are alike
}
# Matplotlib has one style for the whole process, which it reads until the figure is saved.
_STYLE_LOCK = Lock()


@contextmanager
def _drawn(drawing: Drawing) -> Iterator["Figure"]:
    import_extra("matplotlib", "plot")
    from matplotlib import style
    from matplotlib.figure import Figure

    with _STYLE_LOCK, style.context(_STYLE, after_reset=True):
        figure = Figure()
        drawing(figure)
        yield figure


def save(drawing: Drawing, path: FilePath) -> None:
    """Write a PNG or SVG file, by the name's ending."""
    with _drawn(drawing) as figure, replacing(path) as scratch:
        figure.savefig(scratch, format=Path(path).suffix[1:].lower(), metadata={"Date": None})


def inline(drawing: Drawing) -> str:
    """An <svg> element for a page, less the namespaces and the ids that each figure repeats."""
    text = io.StringIO()
    with _drawn(drawing) as figure:
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=blank)
    svg = text.getvalue()
    return re.sub(r' xmlns(:\w+)?="[^"]*"|(?<=<g) id="[^"]*"', "", svg[svg.index("<svg") :])
