"""Reading the radii that a user gives in place of Algorithm 4.1's.

They are JSON: {"radii_squared": {"1": "1/50", "2,3": "1/8"}}, or "radii" for r itself. A key lists
rows, from 1, that span a flat; "rank 2" stands for every flat of that rank that no other key names.
"""

import re
from collections.abc import Mapping
from os import PathLike
from typing import Any

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import Number, rational
from exactbound.gauge.cuts import Radii
from exactbound.gauge.flats import Flat, Flats
from exactbound.readers.instance import parse_json
from exactbound.readers.source import read_text
from exactbound.support.files import FilePath

CustomRadii = Radii | Mapping[str, Mapping[str, Number]] | FilePath

_POWERS = {"radii_squared": 1, "radii": 2}
_RANK = re.compile(r"\s*rank\s*([0-9]{1,9})\s*", re.IGNORECASE)
_ROWS = re.compile(r"[\s,]*(?:[0-9]{1,9}(?:[\s,]+|$))*")


def custom_radii(standard: Radii, given: CustomRadii) -> Radii:
    """`standard`, with the given radii put in."""
    if isinstance(given, Radii):
        if given.flats.system.A != standard.flats.system.A:
            raise InputError("these radii belong to other rows; if b ≠ 0, use system.homogenised()")
        return given
    if isinstance(given, str | PathLike):
        with at(str(given)):
            return _from_data(standard, parse_json(read_text(given)))
    return _from_data(standard, given)


def _from_data(standard: Radii, data: Any) -> Radii:
    names = [name for name in _POWERS if isinstance(data, Mapping) and name in data]
    if len(names) != 1 or not isinstance(data[names[0]], Mapping) or not data[names[0]]:
        raise InputError(
            'say whether the values are r or r²: write {"radii": {"1,2": "1/8"}} '
            'or {"radii_squared": {"1,2": "1/64"}}, with one flat or more'
        )
    by_rank, by_rows = dict[Flat, mpq](), dict[tuple[int, ...], mpq]()
    for key, value in data[names[0]].items():
        with at(f"the radius {quoted(key)}"):
            square = _positive(value) ** _POWERS[names[0]]
            if match := _RANK.fullmatch(str(key)):
                if not (flats := standard.flats.of_rank(int(match[1]))):
                    raise InputError(f"the rows have rank {standard.flats.top.rank}")
                by_rank.update(dict.fromkeys(flats, square))
            elif by_rows.setdefault(_rows(key, standard.flats), square) != square:
                raise InputError("these rows have another radius already")
    return standard.with_squares(by_rank).with_squares(by_rows)


def _positive(value: Any) -> mpq:
    if isinstance(value, bool) or (number := rational(value)) < 0:
        raise InputError(f"{quoted(value)} is not a radius")
    return number


def _rows(key: Any, flats: Flats) -> tuple[int, ...]:
    if not isinstance(key, str) or not _ROWS.fullmatch(bare := key.strip("{}()[] ")):
        raise InputError('a key is text: rows numbered from 1, such as "1,3", or "rank 2"')
    rows = [int(number) for number in bare.replace(",", " ").split()]
    for row in rows:
        if not 1 <= row <= len(flats.system):
            raise InputError(f"there is no row {row}: they run from 1 to {len(flats.system)}")
    return tuple(row - 1 for row in rows)
