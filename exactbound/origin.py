"""What a system was made from, so that an answer can speak in the user's words."""

from dataclasses import dataclass, field
from typing import Literal

from gmpy2 import mpq

Ties = Literal["update", "pass", "negative"]

THE_REST = "the rest"


@dataclass(frozen=True)
class Origin:
    """The labelled points or the integer model behind a system. The default is plain rows.

    With two classes, `classes` is (negative, positive), where either may be THE_REST, and row i
    is ±(point i, bias). In Kesler's joint system (`multiclass`) the weights are one block for
    each class, and each point has one row for each rival class, in order: (point, bias) in the
    block of its own class, and the negative of that in the rival's.
    """

    classes: tuple[str, ...] = ()
    labels: tuple[int, ...] = field(default=(), repr=False)  # each point's place in `classes`
    bias: mpq = field(default_factory=mpq)  # the constant appended to each point; 0 for none
    ties: Ties = "update"
    multiclass: bool = False
    relaxed: tuple[str, ...] = ()  # the integer variables that are read as real ones
    states_step_bound: bool = False  # whether the source gave U, and did not leave it to default
    options: tuple[str, ...] = ()  # the options of reading that apply to the source

    @property
    def labelled(self) -> bool:
        return bool(self.classes)

    @property
    def blocks(self) -> int:
        """The number of weight vectors that lie side by side."""
        return len(self.classes) if self.multiclass else 1

    def bias_columns(self, dimension: int) -> range:
        """The weights that multiply the bias: the last of each block."""
        width = dimension // self.blocks
        return range(width - 1, dimension, width) if self.bias else range(0)

    def contest(self, row: int) -> tuple[int, int, int]:
        """The point behind a row of labelled data, its class, and the class that it must beat."""
        point, rival = divmod(row, len(self.classes) - 1)
        label = self.labels[point]
        return point, label, rival + (rival >= label)
