"""What `convert` says."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exactbound.commands.accounts.reading import what_was_read

if TYPE_CHECKING:
    from exactbound.commands.convert import ConvertResult


def account(result: "ConvertResult") -> Iterator[str]:
    if result.output is not None:
        yield f"Wrote the instance to {result.output}."
        yield ""
    if result.system is not None:
        yield what_was_read(result.system)
