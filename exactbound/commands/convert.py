"""Any input as a JSON instance."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Unpack

from exactbound.commands.accounts.convert import account
from exactbound.commands.base import Result, Source, as_system
from exactbound.readers import ReadOptions
from exactbound.readers.instance import instance_lines, require_writable
from exactbound.support.arrays import Labels
from exactbound.support.files import FilePath, write_text
from exactbound.support.keywords import public
from exactbound.support.serialise import Json


@dataclass(frozen=True, repr=False)
class ConvertResult(Result):
    """The size of the system, and the instance that reads back to it."""

    rows: int
    dimension: int
    output: FilePath | None = field(default=None, repr=False)

    @property
    def text(self) -> str:
        """The instance as JSON, one row of A a line."""
        return "".join(self.text_lines())

    def text_lines(self) -> Iterator[str]:
        """The same, a little at a time."""
        assert self.system is not None
        return instance_lines(self.system)

    @cached_property
    def instance(self) -> dict[str, Json]:
        """The instance as data."""
        return dict(json.loads(self.text))

    def lines(self) -> Iterator[str]:
        return account(self)


@public
def convert(
    source: Source,
    y: Labels | None = None,
    *,
    output: FilePath | None = None,
    **reading: Unpack[ReadOptions],
) -> ConvertResult:
    """Turn a file, a table, a system, or points with their labels `y`, into a JSON instance.

    output: a file to write the instance to
    """
    system = as_system(source, y, **reading)
    require_writable(system)
    result = ConvertResult(len(system), system.dimension, output, system=system)
    if output is not None:
        write_text(output, result.text_lines())
    return result
