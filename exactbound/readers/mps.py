"""The constraints and bounds of a linear program in MPS. The objective plays no part."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.origin import Origin
from exactbound.readers.mps_cards import VALUELESS_BOUNDS, Card, read_cards
from exactbound.readers.numerals import Numerals
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.rows import Rows
from exactbound.readers.source import File
from exactbound.support.budget import watched
from exactbound.system import System

INFINITE_BOUND = 10**30
_RELAXED = "integrality dropped for"

# The ends of a column's interval that each type of bound sets.
_BOUNDS = {
    **dict.fromkeys(("LO", "LI", "MI"), ("lower",)),
    **dict.fromkeys(("UP", "UI", "PL"), ("upper",)),
    **dict.fromkeys(("FX", "FR", "BV"), ("lower", "upper")),
}

Interval = tuple[mpq | None, mpq | None]


class _Infinity(Enum):
    PLUS = 1
    MINUS = -1


# The end that each type of row or bound can leave open.
_OPEN_END = {
    **dict.fromkeys(("L", "UP", "UI"), (_Infinity.PLUS,)),
    **dict.fromkeys(("G", "LO", "LI"), (_Infinity.MINUS,)),
}


@dataclass
class _Row:
    kind: str
    entries: dict[int, mpq] = field(default_factory=dict)
    given: dict[str, mpq | _Infinity] = field(default_factory=dict)

    @property
    def interval(self) -> Interval:
        b, spread = self.given.get("RHS", mpq(0)), self.given.get("RANGES")
        if isinstance(b, _Infinity):
            return None, None
        if spread is None:
            return None if self.kind == "L" else b, None if self.kind == "G" else b
        negative = spread is _Infinity.MINUS if isinstance(spread, _Infinity) else spread < 0
        width = None if isinstance(spread, _Infinity) else abs(spread)
        if self.kind == "L" or (self.kind == "E" and negative):
            return None if width is None else b - width, b
        return b, None if width is None else b + width

    def opens(self, section: str) -> tuple[_Infinity, ...]:
        """The infinities that a section may give, since they only take a limit away."""
        if section == "RANGES" or self.kind == "N":
            return tuple(_Infinity)
        return _OPEN_END.get(self.kind, ())


@dataclass
class _Column:
    index: int
    marked: bool
    given: dict[str, mpq | None] = field(default_factory=dict)


def recognises(file: File) -> bool:
    return bool(re.search(r"^ROWS\s*\n(?:\*.*\n)*[ \t]+[NLGE]\s", file.head, re.M))


def read(file: File, options: ReadOptions) -> System:
    cards, layout = read_cards(file.text)
    model = _Model()
    for card in watched(cards, "reading"):
        with at(f"line {card.line}"):
            model.add(card)
    return model.system(layout)


class _Model:
    def __init__(self) -> None:
        self.rows: dict[str, _Row] = {}
        self.columns: dict[str, _Column] = {}
        self.numerals = Numerals()
        self.last_name: dict[str, str] = {}
        self.first_set: dict[str, str] = {}
        self.marking = False
        self.rules: dict[str, dict[str, None]] = {}

    def add(self, card: Card) -> None:
        name = self.last_name[card.section] = card.name or self.last_name.get(card.section, "")
        if card.section == "ROWS":
            self._declare(card.kind, name)
        elif card.section == "MARKER":
            if card.kind not in ("INTORG", "INTEND"):
                raise InputError(f"the marker {quoted(card.kind)} is not supported, nor any SOS")
            self.marking = card.kind == "INTORG"
        elif card.section == "COLUMNS":
            self._fill(name, card.pairs)
        elif self.first_set.setdefault(card.section, name) != name:
            self._applied(f"only the first {card.section} set is used, not", name)
        elif card.section == "BOUNDS":
            self._bound(card.kind, *card.pairs[0])
        else:
            for row, value in card.pairs:
                self._side(card.section, row, value)

    def system(self, layout: str) -> System:
        rows = {name: row for name, row in self.rows.items() if row.kind != "N"}
        constraints = [
            (name + side if "RANGES" in row.given else name, row.entries, relation, b)
            for name, row in rows.items()
            for side, relation, b in _sides(row.interval)
        ]
        bounds = [
            (name + side, {column.index: mpq(1)}, relation, b)
            for name, column in self.columns.items()
            for side, relation, b in _sides(self._interval(name, column))
        ]
        if not self.columns or not constraints + bounds:
            raise InputError("it has no constraint or bound on any variable")
        names, entries, relations, b = zip(*constraints, *bounds)
        matrix = Rows.of_sparse(map(self.numerals.sparse_row, entries), names, list(self.columns))
        implied = sum(
            "lower" not in c.given and self._interval(n, c)[0] == 0 for n, c in self.columns.items()
        )
        matrix.notes = [
            f"{layout} MPS, not strict, objective ignored",
            f"rows: {len(constraints):,} from constraints, {len(bounds) - implied:,} from bounds, "
            f"{implied:,} from the implied x ≥ 0",
            *(f"{rule} {listed(names, 3)}" for rule, names in self.rules.items()),
        ]
        relaxed = tuple(self.rules.get(_RELAXED, ()))
        return matrix.system(b, relations, Origin(relaxed=relaxed))

    def _declare(self, kind: str, name: str) -> None:
        if kind not in ("N", "L", "G", "E"):
            raise InputError(f"the row type {quoted(kind)} is not N, L, G or E")
        if name in self.rows:
            raise InputError(f"row {quoted(name)} is declared twice")
        self.rows[name] = _Row(kind)

    def _row(self, name: str) -> _Row:
        if name not in self.rows:
            raise InputError(f"row {quoted(name)} is not declared in ROWS")
        return self.rows[name]

    def _fill(self, name: str, pairs: list[tuple[str, str]]) -> None:
        if not name:
            raise InputError("the first column has no name")
        column = self.columns.setdefault(name, _Column(len(self.columns), self.marking))
        if column.marked:
            self._applied(_RELAXED, name)
        for row, value in pairs:
            if column.index in self._row(row).entries:
                raise InputError(f"column {quoted(name)} has two entries in row {quoted(row)}")
            self._row(row).entries[column.index] = self.numerals.one(value)

    def _side(self, section: str, name: str, text: str) -> None:
        row = self._row(name)
        if section in row.given:
            raise InputError(f"{section} gives row {quoted(name)} twice")
        row.given[section] = self._limit(text, row.opens(section), name)
        if row.kind != "N" and len(row.given) == 2 and isinstance(row.given["RHS"], _Infinity):
            raise InputError(f"row {quoted(name)} has a range about an infinite right side")

    def _bound(self, kind: str, name: str, text: str) -> None:
        if kind in ("SC", "SI"):
            raise InputError(f"{quoted(name)} is semi-continuous ({kind}), which is not convex")
        if name not in self.columns:
            raise InputError(f"column {quoted(name)} is not declared in COLUMNS")
        if kind not in _BOUNDS:
            raise InputError(f"the bound type {quoted(kind)} is not one of {', '.join(_BOUNDS)}")
        limit = (
            None if kind in VALUELESS_BOUNDS else self._limit(text, _OPEN_END.get(kind, ()), name)
        )
        value = None if isinstance(limit, _Infinity) else limit
        ends = (mpq(0), mpq(1)) if kind == "BV" else (value, value)
        self.columns[name].given.update(zip(_BOUNDS[kind], ends))
        if kind in ("LI", "UI", "BV"):
            self._applied(_RELAXED, name)
        if kind == "MI":
            self._applied("MI leaves the upper bound alone for", name)

    def _limit(self, text: str, allowed: tuple[_Infinity, ...], name: str) -> mpq | _Infinity:
        infinity = _Infinity.MINUS if text.startswith("-") else _Infinity.PLUS
        if infinity in allowed and re.fullmatch(r"[-+]?inf(inity)?", text, re.I):
            return infinity
        value = self.numerals.one(text)
        if infinity not in allowed or abs(value) < INFINITE_BOUND:
            return value
        self._applied("a bound of 1e30 or more is no bound for", name)
        return infinity

    def _interval(self, name: str, column: _Column) -> Interval:
        if column.marked and not column.given:
            self._applied("integers with no bounds lie in [0, 1]:", name)
            return mpq(0), mpq(1)
        upper = column.given.get("upper")
        if "lower" not in column.given and upper is not None and upper < 0:
            self._applied("a negative UP with no lower bound removes x ≥ 0 for", name)
            return None, upper
        return column.given.get("lower", mpq(0)), upper

    def _applied(self, rule: str, name: str) -> None:
        self.rules.setdefault(rule, {})[name] = None


def _sides(interval: Interval) -> Iterator[tuple[str, str, mpq]]:
    lower, upper = interval
    if lower is not None and lower == upper:
        yield " (fixed)", "=", lower
        return
    if lower is not None:
        yield " (lower)", ">=", lower
    if upper is not None:
        yield " (upper)", "<=", upper
