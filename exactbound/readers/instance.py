"""The JSON instance: read exactly, and written so that it reads back the same."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import MAX_DIGITS
from exactbound.origin import Origin
from exactbound.readers.numerals import Numerals, ScaledRow
from exactbound.readers.options import ROW_OPTIONS, ReadOptions, refuse_options
from exactbound.readers.rows import Rows
from exactbound.readers.source import File
from exactbound.support.arrays import MAX_ENTRIES, check_size
from exactbound.support.budget import watched
from exactbound.support.serialise import plain
from exactbound.system import System

KEYS = ("A", "b", "relations", "x0", "U", "row_names", "column_names")
REMARKS = ("name", "comment", "description")

_KINDS = {bool: "true or false", type(None): "null", list: "a list", dict: "an object"}


def recognises(file: File) -> bool:
    return bool(re.match(r"\s*(\{|\[\s*\[|\[[^][]*\]\s*\Z)", file.head))


def read(file: File, options: ReadOptions) -> System | Rows:
    data = parse_json(file.text)
    if not isinstance(data, list):
        refuse_options(options, ROW_OPTIONS, 'does not apply: an instance has "relations" and "b"')
        return from_data(data)
    is_vector = options.get("unasked") and not any(isinstance(entry, list) for entry in data)
    system = from_data({"A": [[entry] for entry in data] if is_vector else data})
    return Rows(system.matrix, system.denominators, system.row_names, system.column_names)


def parse_json(text: str) -> Any:
    """Numbers stay text, so that none passes through a float or Python's limit on digits."""
    if text.count(",") > MAX_ENTRIES:
        raise InputError(f"its entries are past the limit of {MAX_ENTRIES:,}")
    try:
        return json.loads(
            text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_object
        )
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg})") from None
    except RecursionError:
        raise InputError("its lists or objects are nested too deeply") from None


def from_data(data: object) -> System:
    """The system that parsed JSON describes."""
    if not isinstance(data, dict):
        raise InputError('an instance is an object such as {"A": [[1, 0], [3, 4]]}')
    for key in data:
        if key not in KEYS + REMARKS:
            raise InputError(f"unknown key {quoted(key)}; the keys are {', '.join(KEYS)}")
    if "A" not in data:
        raise InputError('the key "A" is missing')
    numerals = Numerals()
    rows = [
        _row(row, f"row {place} of A", numerals)
        for place, row in enumerate(watched(_list(data["A"], "A"), "reading"), 1)
    ]
    b, start = (_vector(data[key], key, numerals) if key in data else None for key in ("b", "x0"))
    with at("U"):
        step_bound = _number(data.get("U", 1), numerals)
    relations = data.get("relations", ">")
    return System.from_scaled(
        (integers for integers, _ in rows),
        (denominator for _, denominator in rows),
        b,
        relations=relations if isinstance(relations, str) else _texts(data, "relations"),
        row_names=_texts(data, "row_names"),
        column_names=_texts(data, "column_names"),
        start=start,
        step_bound=step_bound,
        origin=Origin(states_step_bound="U" in data),
    )


def require_writable(system: System) -> None:
    """Refuse a system whose instance could not be read back."""
    system.matrix.require_dense_size()
    for i, (size, denominator) in enumerate(zip(system.matrix.sizes, system.denominators)):
        if size.bit_length() + denominator.bit_length() < MAX_DIGITS:  # bits outnumber digits
            continue
        if max(map(len, _fractions(system.matrix[i], denominator))) > MAX_DIGITS:
            name = system.row_name(i)
            raise InputError(f"{name}: as a fraction, an entry passes {MAX_DIGITS:,} digits")


def instance_lines(system: System) -> Iterator[str]:
    """Everything that makes the system, as JSON with each number a string "p" or "p/q"."""
    yield '{\n "A": [\n'
    rows = zip(watched(system.matrix, "converting", len(system)), system.denominators)
    for number, (row, denominator) in enumerate(rows, 1):
        entries = '", "'.join(_fractions(row, denominator))
        yield f'  ["{entries}"]' + (",\n" if number < len(system) else "\n")
    rest = {
        "b": system.b,
        "relations": system.relations,
        "x0": system.start,
        "U": system.step_bound,
        "row_names": system.row_names,
        "column_names": system.column_names,
    }
    members = (f' "{key}": {json.dumps(plain(value))}' for key, value in rest.items())
    yield " ],\n" + ",\n".join(members) + "\n}\n"


def _fractions(row: Sequence[int], denominator: int) -> list[str]:
    texts = {entry: str(mpq(entry, denominator)) for entry in set(row)}
    return [texts[entry] for entry in row]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise InputError(f"the key {quoted(key)} is given twice")
    return dict(pairs)


def _list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list, not {_KINDS.get(type(value)) or quoted(value)}")
    return value


def _number(value: object, numerals: Numerals) -> mpq:
    if type(value) in _KINDS:
        raise InputError(f"expected a number, not {_KINDS[type(value)]}")
    return numerals.one(value)


def _vector(values: object, name: str, numerals: Numerals) -> list[mpq]:
    entries = []
    for place, value in enumerate(_list(values, name), 1):
        try:
            entries.append(_number(value, numerals))
        except InputError as error:
            raise InputError(f"{name}, entry {place}: {error}") from None
    return entries


def _row(values: object, name: str, numerals: Numerals) -> ScaledRow:
    cells = _list(values, name)
    check_size(1, len(cells))
    quick = bool not in map(type, cells) and numerals.quick_row(cells)
    return quick or numerals.row(_vector(cells, name, numerals))


def _texts(data: dict[str, Any], key: str) -> list[str] | None:
    if key not in data:
        return None
    if not all(isinstance(entry, str) for entry in _list(data[key], key)):
        raise InputError(f"{key} must be a list of strings")
    return list(data[key])
