"""Files to systems: one module a format."""

import csv
import json
from pathlib import Path
from typing import Any, TypedDict, Unpack

from exactbound.exact.numbers import rational
from exactbound.files import FilePath
from exactbound.system import System


class ReadOptions(TypedDict, total=False):
    label: str | int | None
    positive: object
    negative: object
    columns: Any
    ignore: Any
    bias: Any
    margin: Any


def load(path: FilePath, **options: Unpack[ReadOptions]) -> System:
    text = Path(path).read_text(encoding="utf-8-sig")
    if text.lstrip().startswith("{"):
        data = json.loads(text, parse_float=str)
        details = {"start": data.get("x0"), "step_bound": data.get("U")}
        return System(data["A"], data.get("b"), relations=data.get("relations"), **details)
    rows = [row for row in csv.reader(text.splitlines()) if row]
    if options.get("label") is None:
        return System(rows)
    labels = [row.pop(int(options["label"]) - 1) for row in rows]
    positive, negative = str(options["positive"]), options.get("negative")
    return System(
        [rational(entry) * (1 if label == positive else -1) for entry in [*row, 1]]
        for row, label in zip(rows, labels)
        if negative is None or label in (positive, str(negative))
    )
