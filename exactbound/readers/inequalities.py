"""Inequalities typed by hand, one a line, such as 2x - y/3 >= 1."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.origin import Origin
from exactbound.readers.expressions import CONSTANT, NAME, Linear, Parser
from exactbound.readers.numerals import Numerals
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.rows import Rows
from exactbound.readers.source import File, lines
from exactbound.support.arrays import check_size
from exactbound.system import System

_SPELLINGS = {"=>": ">=", "=<": "<=", "⩾": ">=", "⩽": "<=", "≧": ">=", "≦": "<="}
_RELATION = re.compile(r"([<>=]=|=[<>]|[<>=≤≥⩾⩽≧≦])")
_AFTER_A_TERM = re.compile(rf"[\w)\]}}'.]\s*{_RELATION.pattern}")
_LABEL = re.compile(r"([^:<>=]+):")
_NAME_LIST = re.compile(rf"\s*{NAME}(?:\s*,\s*{NAME})+\s*")
# Not a decimal comma, nor one within a subscript.
_SEPARATOR = re.compile(r";|(?:(?<!\d),|,(?!\d))(?![\w,]*[\]}])")
_DIRECTIONS = {"<": "<", "<=": "<", "≤": "<", ">": ">", ">=": ">", "≥": ">"}
# As in "(1) x < 2", "1. x < 2" and "x < 2 (1)", where the number would pass for a factor.
_NUMBERING = re.compile(r"^(?:\(\d+\)|\d+\.)(?=\s+[^\s<>=≤≥*/])|(?<=[\w)]\s)\(\d+\)$")
_TWO_FACTORS = re.compile(r"([^\W\d_][\d₀-₉]*)([^\W\d_][\d₀-₉]*)")
_SUBSCRIPTED = re.compile(r"[^\W\d_]+[\[_{]+\d+[\]}]?")
_SUBSCRIPT_MARKS = re.compile(r"[][_{}]")
_TABLE_ROW = re.compile(r"[-+\d.,;\s]+$|[-+]?[\d.]+[\s,;]+[\d.]")


def recognises(file: File) -> bool:
    # In a table, a label such as <=50K follows a delimiter, and a title such as n=150 is one line.
    statements = [text for _, text in _statements(file.head)]
    related = sum(bool(_AFTER_A_TERM.search(text)) for text in statements)
    tabular = sum(bool(_TABLE_ROW.match(text)) for text in statements)
    return related > tabular and 2 * related >= len(statements)


def read(file: File, options: ReadOptions) -> System:
    numerals = Numerals()
    parser = Parser(numerals)
    rows: list[tuple[str, Linear, str]] = []
    columns: dict[str, int] = {}
    nonzeros = 0
    for line, text in _statements(file.text):
        with at(f"line {line}"):
            _refuse_numbering(text)
            label = _LABEL.match(text)
            found = list(_rows(text[label.end() :].strip() if label else text, parser))
            for part, (difference, relation) in enumerate(found, 1):
                name = label[1].strip() if label else f"line {line}"
                rows.append((f"{name} ({part})" if len(found) > 1 else name, difference, relation))
                nonzeros += len(difference)
                for variable in filter(None, difference):
                    columns.setdefault(variable, len(columns))
            check_size(len(rows), len(columns), nonzeros)
    _check_names(columns, parser.exponents)
    b = [-difference.pop(CONSTANT, mpq(0)) for _, difference, _ in rows]
    entries = ({columns[name]: value for name, value in row.items()} for _, row, _ in rows)
    names = [name for name, _, _ in rows]
    matrix = Rows.of_sparse(map(numerals.sparse_row, entries), names, list(columns))
    matrix.notes.append(f"variables {listed(columns, 12)}")
    return matrix.system(b, [relation for _, _, relation in rows], Origin())


def _statements(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines(text), 1):
        if statement := line.partition("#")[0].strip().rstrip(",;"):
            yield number, statement


def _refuse_numbering(text: str) -> None:
    if found := _NUMBERING.search(" ".join(text.split())):
        raise InputError(
            f"{quoted(found[0])} could be a factor or the inequality's number: "
            "write * for a product, or put a name and a colon first"
        )


def _rows(text: str, parser: Parser) -> Iterator[tuple[Linear, str]]:
    """Each left side less its right side. Each of 0 <= x <= 1 and x, y >= 0 makes two rows."""
    if "!=" in text or "≠" in text or "<>" in text:
        raise InputError("'not equal' is not a linear inequality")
    parts = _RELATION.split(text)
    if len(parts) == 1:
        raise InputError(f"{quoted(text)} has no >, >=, =, <= or <; start a comment with #")
    terms, relations = parts[::2], [_SPELLINGS.get(each, each) for each in parts[1::2]]
    lists = [place for place, term in enumerate(terms) if _NAME_LIST.fullmatch(term)]
    pieces = _SEPARATOR.split(text)
    if len(lists) == 1:
        _check_one_chain(terms, relations, lists[0])
        for name in re.findall(NAME, terms[lists[0]]):
            terms[lists[0]] = name
            yield from _chain(terms, relations, parser)
    elif not lists and len(pieces) > 1 and all(map(_RELATION.search, pieces)):
        for piece in pieces:
            yield from _rows(piece, parser)
    else:
        yield from _chain(terms, relations, parser)


def _check_one_chain(terms: list[str], relations: list[str], place: int) -> None:
    """A list of names stands for each of them, as in 0 <= s, t <= 1, unless that is in doubt."""
    if place in (0, len(terms) - 1):
        return
    directions = {_DIRECTIONS.get(relation) for relation in relations}
    names = re.findall(NAME, terms[place])
    bounds = "".join(terms[:place] + terms[place + 1 :])
    constant = not re.search(r"(?<![\d.])[^\W\d]", bounds)
    if constant and directions in ({"<"}, {">"}) and len(set(names)) == len(names):
        return
    raise InputError(
        f"{quoted(terms[place].strip())} could be a list in one chain, or the ends of two "
        "inequalities: write one inequality a line"
    )


def _chain(terms: list[str], relations: list[str], parser: Parser) -> Iterator[tuple[Linear, str]]:
    sides = [parser.parse(term) for term in terms]
    for left, relation, right in zip(sides, relations, sides[1:]):
        yield parser.add(dict(left), right, -1), relation


def _check_names(columns: dict[str, int], exponents: list[str]) -> None:
    """Refuse a product that can pass for something else, and one variable spelt in two ways."""
    if not columns:
        raise InputError("it has no inequality with a variable")
    for number in exponents:
        if (name := re.split("[-+]", number.lstrip("0123456789."))[0]) in columns:
            raise InputError(f"{quoted(number)} could be a number or a multiple of {name}: use *")
    spellings: dict[str, str] = {}
    for name in columns:
        factors = _TWO_FACTORS.fullmatch(name)
        if factors and factors[1] in columns and factors[2] in columns:
            raise InputError(f"{name} could be a variable or the product {factors[1]}*{factors[2]}")
        plain = _SUBSCRIPT_MARKS.sub("", name) if _SUBSCRIPTED.fullmatch(name) else name
        if (other := spellings.setdefault(normalize("NFKC", plain), name)) != name:
            raise InputError(
                f"{other} and {name} could be one variable: spell them alike, or apart"
            )
