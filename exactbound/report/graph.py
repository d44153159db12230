"""The drawing of what rests on what. The statements never change, so their places are fixed."""

from collections.abc import Iterator
from typing import NamedTuple

from exactbound.gauge.statements import PROPOSITIONS

Position = tuple[float, float]

COLUMN, ROW = 62, 50
BOX_WIDTH, BOX_HEIGHT = 58, 26
ARROWHEAD_SPACING = 12

# Column and row, chosen so that no straight arrow meets a third box.
_GRID = {
    "(2.2)": (4, 0),
    "Lemma 4.2": (0.7, 0),
    "Lemma 5.1": (0, 1),
    "Lemma 5.2": (1.4, 1),
    "Corollary 5.3": (0.7, 2),
    "Lemma 5.4(i)": (0, 3),
    "Lemma 3.1(i)": (5, 3),
    "Lemma 5.4(ii)": (1.3, 4),
    "Lemma 3.1(ii)": (5, 4),
    "(7.4)": (0, 5),
    "(7.3)": (1, 5),
    "(6.1)": (2, 5),
    "Lemma 4.3(i)": (3, 5),
    "Lemma 4.3(ii)": (4, 5),
    "(7.5)": (1.6, 6),
    "Theorem 6.1": (4.3, 6),
    "(7.6)": (0.5, 7),
    "(7.1)": (1.6, 8),
    "Lemma 3.1(iv)": (3.1, 8),
    "Lemma 3.1(iii)": (5, 8),
    "(7.2)": (2.2, 9),
    "Corollary 6.2": (4.1, 9),
}

CENTRES = {name: (COLUMN * (x + 0.5), ROW * y + BOX_HEIGHT) for name, (x, y) in _GRID.items()}
SIZE = (6 * COLUMN, 9 * ROW + 2 * BOX_HEIGHT)


class Arrow(NamedTuple):
    premise: str
    conclusion: str
    tail: Position
    head: Position


def arrows() -> Iterator[Arrow]:
    """From the foot of each premise to the top of what it is used for."""
    for name, proposition in PROPOSITIONS.items():
        x, y = CENTRES[name]
        premises = sorted(proposition.depends_on, key=CENTRES.__getitem__)
        for place, premise in enumerate(premises):
            u, v = CENTRES[premise]
            aside = ARROWHEAD_SPACING * (place - (len(premises) - 1) / 2)
            yield Arrow(premise, name, (u, v + BOX_HEIGHT / 2), (x + aside, y - BOX_HEIGHT / 2))
