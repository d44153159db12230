"""Reading JSON values as the types of the format. Whatever does not fit is `Malformed`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache

from .arithmetic import Vector, from_ratios
from .errors import Malformed

Ranges = list[tuple[Fraction, Fraction]]

RATIONAL = re.compile(r"(-?)([0-9]{1,1000000})(?:/([1-9][0-9]{0,999999}))?")
RATIONAL_IN_WORDS = 'a number "p" or "p/q", in quotes, of up to a million digits'
DIGITS_AT_ONCE = 600  # int() may be set to refuse text of more than 640 digits


class Value:
    """One JSON value, and its place in the file."""

    def __init__(self, data: object, place: str) -> None:
        self.data = data
        self.place = place

    def malformed(self, wanted: str) -> Malformed:
        return Malformed(f"{self.place} must be {wanted}")

    def is_null(self) -> bool:
        return self.data is None

    def boolean(self) -> bool:
        if type(self.data) is not bool:
            raise self.malformed("true or false")
        return self.data

    def integer(self) -> int:
        if type(self.data) is not int:
            raise self.malformed("an integer, without quotes")
        return self.data

    def count(self) -> int:
        if self.integer() < 0:
            raise self.malformed("at least 0")
        return self.integer()

    def text(self) -> str:
        if type(self.data) is not str:
            raise self.malformed("text")
        return self.data

    def one_of(self, choices: Sequence[str]) -> str:
        if self.data not in choices:
            raise self.malformed(f"one of {', '.join(choices)}")
        return self.text()

    def ratio(self) -> tuple[int, int]:
        ratio = _ratio(self.data) if type(self.data) is str else None
        if ratio is None:
            raise self.malformed(RATIONAL_IN_WORDS)
        return ratio

    def rational(self) -> Fraction:
        return Fraction(*self.ratio())

    def whole(self) -> int:
        numerator, _ = self.ratio()
        if "/" in self.text():
            raise self.malformed("a whole number")
        return numerator

    def items(self, length: int | None = None) -> list["Value"]:
        entries = enumerate(self._list(length))
        return [Value(entry, f"{self.place}[{i}]") for i, entry in entries]

    def rationals(self) -> list[Fraction]:
        return [item.rational() for item in self.items()]

    def wholes(self) -> list[int]:
        return [item.whole() for item in self.items()]

    def counts(self) -> list[int]:
        return [item.count() for item in self.items()]

    def vector(self, length: int | None = None) -> Vector:
        # Most of a file is read here, so no Value is made for an entry unless one is at fault.
        entries = self._list(length)
        ratios = [ratio for x in entries if type(x) is str and (ratio := _ratio(x))]
        if len(ratios) != len(entries):
            ratios = [item.ratio() for item in self.items()]
        return from_ratios(ratios)

    def ranges(self) -> Ranges:
        pairs = [item.items(2) for item in self.items()]
        return [(low.rational(), high.rational()) for low, high in pairs]

    @contextmanager
    def fields(self) -> Iterator["Fields"]:
        """An object, every key of which must be read inside the `with` block."""
        if type(self.data) is not dict:
            raise self.malformed("an object")
        fields = Fields(self.data, self.place)
        yield fields
        for key in fields.unread:
            raise Malformed(f"{self.place} has the unknown key {key[:40]!a}")

    def _list(self, length: int | None) -> list[object]:
        if type(self.data) is not list:
            raise self.malformed("a list")
        if length is not None and len(self.data) != length:
            raise self.malformed(f"a list of {length} entries, not {len(self.data)}")
        return self.data


class Fields:
    """The keys of a JSON object. Each is read once, and must be there."""

    def __init__(self, data: dict[str, object], place: str) -> None:
        self.unread = dict(data)
        self.place = place

    def __getitem__(self, key: str) -> Value:
        if key not in self.unread:
            raise Malformed(f"{self.place} lacks the key {key!a}")
        return Value(self.unread.pop(key), f"{self.place}.{key}")


@lru_cache(2**16)
def _ratio(text: str) -> tuple[int, int] | None:
    match = RATIONAL.fullmatch(text)
    if match is None:
        return None
    sign, numerator, denominator = match.groups("1")
    size = _natural(numerator)
    return -size if sign else size, _natural(denominator)


def _natural(digits: str) -> int:
    if len(digits) <= DIGITS_AT_ONCE:
        return int(digits)
    half = len(digits) // 2
    shift: int = 10**half
    return _natural(digits[:-half]) * shift + _natural(digits[-half:])
