"""Any input as a JSON instance."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Unpack

from exactbound.commands.accounts.convert import account
from exactbound.commands.base import Result, Source, as_system
from exactbound.errors import InputError
from exactbound.exact.numbers import MAX_DIGITS
from exactbound.readers import ReadOptions
from exactbound.readers.instance import to_data
from exactbound.support.arrays import Labels
from exactbound.support.files import FilePath, write_text
from exactbound.support.keywords import public


@dataclass(frozen=True, repr=False)
class ConvertResult(Result):
    """The size of the system, and the instance that reads back to it."""

    rows: int
    dimension: int
    instance: dict[str, Any] = field(repr=False)
    output: FilePath | None = field(default=None, repr=False)

    @property
    def text(self) -> str:
        """The instance as JSON, one row of A a line."""
        values = {key: json.dumps(value) for key, value in self.instance.items() if key != "A"}
        matrix = ",\n  ".join(map(json.dumps, self.instance["A"]))
        members = [f'"A": [\n  {matrix}\n ]', *(f'"{key}": {text}' for key, text in values.items())]
        return "{\n " + ",\n ".join(members) + "\n}\n"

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
    result = ConvertResult(len(system), system.dimension, to_data(system), output, system=system)
    for name, row in zip(system.row_names, result.instance["A"]):
        if max(map(len, row)) > MAX_DIGITS:
            raise InputError(f"{name}: as a fraction, an entry passes {MAX_DIGITS:,} digits")
    if output is not None:
        write_text(output, result.text)
    return result
