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
# Each colour, under the name that the page's style sheet has for it in either theme.
COLOURS = {
    "ink": "#1c2330",
    "grey": "#5d6675",
    "blue": "#1f5fa8",
    "pale": "#dce9f7",
    "orange": "#b85a0a",
    "sand": "#f3cf9f",
    "red": "#c62f26",
    "paper": "#ffffff",
}
INK, GREY, BLUE, PALE, ORANGE, SAND, RED, PAPER = COLOURS.values()

_STYLE = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "figure.figsize": (4.8, 2.8),  # narrow, so that the text can be read on a phone
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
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
_REPEATED = r' xmlns(:\w+)?="[^"]*"|(?<=<g) id="[^"]*"|(?s:<style.*?</style>)'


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
    """An <svg> element in the page's colours, less what each figure would repeat."""
    text = io.StringIO()
    with _drawn(drawing) as figure:
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=blank)
    svg = text.getvalue()
    for name, colour in COLOURS.items():
        svg = svg.replace(f": {colour}", f": var(--{name})")
    return re.sub(_REPEATED, "", svg[svg.index("<svg") :])
