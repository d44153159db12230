"""The line that says what was read."""

from typing import TYPE_CHECKING

from exactbound.support.text import counted

if TYPE_CHECKING:
    from exactbound.system import System


def what_was_read(system: "System") -> str:
    size = f"Read {counted(len(system), 'row')} in dimension {system.dimension}"
    return "; ".join([size, *system.notes]) + "."
