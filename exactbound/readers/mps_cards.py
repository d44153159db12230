"""The lines of an MPS file as fields, whether it is in fixed or in free format."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from exactbound.errors import InputError, quoted
from exactbound.readers.source import lines
from exactbound.support.budget import watched

SECTIONS = ("ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS")
OBJECTIVE_SECTIONS = ("NAME", "OBJSENSE", "OBJNAME", "QUADOBJ", "QMATRIX")
# Solvers write these even when they have nothing to put in them.
UNSUPPORTED_SECTIONS = ("SOS", "SETS", "INDICATORS", "GENCONS", "LAZYCONS", "USERCUTS")
VALUELESS_BOUNDS = ("FR", "MI", "PL", "BV")

_FIXED = re.compile(r" (..) (.{8})  (.{8})  (.{12})   (.{8})  (.{12})")


class Card(NamedTuple):
    """A data line. `name` is "" where it repeats the last; `pairs` are (row or column, value)."""

    line: int
    section: str
    kind: str
    name: str
    pairs: list[tuple[str, str]]


def read_cards(text: str) -> tuple[list[Card], str]:
    """The cards, and the format: fixed if every line keeps to its columns, else free."""
    rows = list(_data_lines(text))
    declared = {
        line.split()[-1]
        for _, section, line in rows
        if section == "ROWS" and len(line.split()) == 2
    }
    columns = {line.split()[0] for _, section, line in rows if section == "COLUMNS"}
    declared |= columns
    rows = [(number, section, _uncommented(line, declared)) for number, section, line in rows]
    cards = []
    for row in watched(rows, "reading"):
        if (card := _fixed(*row)) is None:
            return [_free(*row, columns) for row in watched(rows, "reading")], "free"
        cards.append(card)
    return cards, "fixed"


def _data_lines(text: str) -> Iterator[tuple[int, str, str]]:
    section, opened = None, 0
    for number, line in enumerate(map(str.rstrip, lines(text)), 1):
        if not line or line[0] == "*":
            continue
        word = line.split()[0].upper()
        if line[0].isspace() and section is not None:
            if section in SECTIONS:
                yield number, section, line
            elif section in UNSUPPORTED_SECTIONS:
                raise _unsupported(opened, section)
        elif word == "ENDATA":
            return
        elif word in SECTIONS and len(_uncommented(f"- {line}", set()).split()) > 2:
            raise InputError(f"line {number}: a data line must start with a blank")
        elif word in SECTIONS + OBJECTIVE_SECTIONS + UNSUPPORTED_SECTIONS:
            section, opened = word, number
        elif section != "OBJSENSE" or word[:3] not in ("MAX", "MIN"):
            raise _unsupported(number, word)
    raise InputError("no line says ENDATA: the file is cut short")


def _unsupported(number: int, section: str) -> InputError:
    return InputError(
        f"line {number}: the section {quoted(section)} is not supported; "
        f"linear constraints are given by {', '.join(SECTIONS)}"
    )


def _uncommented(line: str, declared: set[str]) -> str:
    """After two fields, $ or * opens a comment, unless it opens a name such as *OBJ*."""
    if "$" in line or "*" in line:
        for word in list(re.finditer(r"\S+", line))[2:]:
            if word[0][0] in "$*" and word[0] not in declared:
                return line[: word.start()].rstrip()
    return line


def _fixed(number: int, section: str, line: str) -> Card | None:
    if "\t" in line or not (match := _FIXED.fullmatch(line.ljust(61))):
        return None
    kind, name, first, value, second, other = map(str.strip, match.groups())
    if "'MARKER'" in line:
        return _free(number, section, line, set())
    if " " in value or " " in other or bool(second) != bool(other):
        return None
    fits: object
    if section == "ROWS":
        fits = kind and name and not (first or value or second)
    elif section == "BOUNDS":
        fits = kind and first and not second and (value or kind.upper() in VALUELESS_BOUNDS)
    else:
        fits = not kind and first and value
    pairs = [pair for pair in ((first, value), (second, other)) if pair[0]]
    return Card(number, section, kind.upper(), name, pairs) if fits else None


def _free(number: int, section: str, line: str, columns: set[str]) -> Card:
    words = line.split()
    if "'MARKER'" in words:
        return Card(number, "MARKER", words[-1].strip("'"), "", [])
    kind = words.pop(0).upper() if section in ("ROWS", "BOUNDS") else ""
    if kind in VALUELESS_BOUNDS and (len(words) == 1 or (len(words) == 2 and words[1] in columns)):
        words.append("")
    if section in ("RHS", "RANGES", "BOUNDS") and len(words) % 2 == 0:
        words.insert(0, "")  # the name of the set is left out
    if len(words) not in {"ROWS": (1,), "BOUNDS": (3,)}.get(section, (3, 5)):
        raise InputError(
            f"line {number}: {quoted(line.strip())} has the wrong number of fields for {section}"
        )
    return Card(number, section, kind, words[0], list(zip(words[1::2], words[2::2])))
