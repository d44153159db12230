"""Any input as a JSON instance."""

import json
from dataclasses import dataclass, field
from typing import Any, Unpack

from exactbound.commands.base import Result, Source, as_system
from exactbound.errors import InputError
from exactbound.exact.numbers import MAX_DIGITS
from exactbound.readers import ReadOptions
from exactbound.readers.instance import to_data
from exactbound.support.files import FilePath, write_text


@dataclass(frozen=True)
class Conversion(Result):
    """The size of the system, and the instance that reads back to it."""

    rows: int
    dimension: int
    instance: dict[str, Any] = field(repr=False)

    @property
    def text(self) -> str:
        """The instance as JSON, one row of A a line."""
        values = {key: json.dumps(value) for key, value in self.instance.items() if key != "A"}
        matrix = ",\n  ".join(map(json.dumps, self.instance["A"]))
        members = [f'"A": [\n  {matrix}\n ]', *(f'"{key}": {text}' for key, text in values.items())]
        return "{\n " + ",\n ".join(members) + "\n}\n"


def convert(
    source: Source, *, output: FilePath | None = None, **reading: Unpack[ReadOptions]
) -> Conversion:
    """Turn a file or a system into a JSON instance, and write it to `output` if that is given."""
    system = as_system(source, **reading)
    result = Conversion(len(system), system.dimension, to_data(system))
    for name, row in zip(system.row_names, result.instance["A"]):
        if max(map(len, row)) > MAX_DIGITS:
            raise InputError(f"{name}: as a fraction, an entry passes {MAX_DIGITS:,} digits")
    if output is not None:
        write_text(output, result.text)
    return result
