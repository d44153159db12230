"""Results and evidence as JSON data."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from gmpy2 import mpq

Json = dict[str, "Json"] | list["Json"] | str | int | float | bool | None


def plain(value: object) -> Any:
    """Rationals become "p/q" or "p", and dataclasses become objects.

    A field with `repr=False` is for Python alone. A field whose default is None is left out
    when it is None; any other None becomes null.

    >>> plain({"x": (mpq(1, 2), mpq(3)), "steps": 4})
    {'x': ['1/2', '3'], 'steps': 4}
    """
    if isinstance(value, mpq):
        return str(value)
    if isinstance(value, tuple | list):
        return [plain(entry) for entry in value]
    if isinstance(value, Mapping):
        return {key: plain(entry) for key, entry in value.items()}
    if is_dataclass(value):
        entries = ((each, getattr(value, each.name)) for each in fields(value) if each.repr)
        return {
            each.name: plain(entry)
            for each, entry in entries
            if entry is not None or each.default is not None
        }
    return value
