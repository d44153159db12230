"""The options of reading, and how a reader reports what it did."""

from collections.abc import Iterable
from typing import Any, TypedDict

from exactbound.exact.numbers import Floats


class ReadOptions(TypedDict, total=False):
    """What `load` takes. None leaves the default."""

    label: str | int | None
    positive: object
    negative: object
    columns: Any
    ignore: Any
    bias: Any
    margin: Any
    drop_incomplete: bool | None
    format: str | None
    header: bool | None
    decimal: str | None
    sheet: str | int | None
    floats: Floats | None


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def listed(values: Iterable[object], most: int = 6) -> str:
    """A list that stays short, however long the file.

    >>> listed(range(1, 101), most=3)
    '1, 2, … 100'
    """
    texts = [text if len(text) <= 30 else f"{text[:29]}…" for text in map(str, values)]
    if len(texts) > most:
        texts[most - 1 :] = [f"… {texts[-1]}"]
    return ", ".join(texts)
