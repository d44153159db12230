"""Linear expressions as people type them, parsed by recursive descent and never evaluated as code.

sum     = product {("+" | "-") product}
product = factor {("*" | "/") factor | factor that does not start with a number or a sign}
factor  = {"+" | "-"} (number | name | "(" sum ")")
"""

import re

from gmpy2 import mpq

from exactbound.errors import InputError, quoted
from exactbound.readers.numerals import Numerals

MAX_NESTING = 50
CONSTANT = ""
NAME = r"[^\W\d][^\W⁰¹²³⁴-⁹]*(?:\[[\w,]+\]|(?<=_)\{[\w,]+\})?'*"

# A name maps to its coefficient, and CONSTANT to the constant term.
Linear = dict[str, mpq]

_TOKEN = re.compile(
    rf"(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<name>(?![⁰¹²³⁴-⁹¼-¾⅐-⅞]){NAME})|\S"
)
_OPERATORS = str.maketrans("−–·×⋅∗÷", "--****/")


class Parser:
    """Parses the expressions of one file. `exponents` are the numbers such as 2e1 that it met."""

    def __init__(self, numerals: Numerals) -> None:
        self._numerals = numerals
        self._tokens: list[tuple[str | None, str]] = []
        self.exponents: list[str] = []

    def parse(self, text: str) -> Linear:
        """
        >>> {name: str(value) for name, value in Parser(Numerals()).parse("2(x - 1) - y/3").items()}
        {'x': '2', '': '-2', 'y': '-1/3'}
        """
        found = _TOKEN.finditer(text.translate(_OPERATORS))
        self._tokens = [(None, ""), *reversed([(token.lastgroup, token[0]) for token in found])]
        value = self._sum(0)
        self._expect("")
        return value

    def add(self, total: Linear, term: Linear, sign: int) -> Linear:
        for name, value in term.items():
            total[name] = self._numerals.one(total.get(name, 0) + sign * value)
        return total

    def _sum(self, depth: int) -> Linear:
        total = self._product(depth)
        while self._tokens[-1][1] in ("+", "-"):
            self.add(total, self._product(depth), 1)
        return total

    def _product(self, depth: int) -> Linear:
        coefficient, variables = mpq(1), None
        operator = "*"
        while operator:
            factor = self._factor(depth)
            if factor.keys() == {CONSTANT}:
                if operator == "/" and not factor[CONSTANT]:
                    raise InputError("it divides by zero")
                change = factor[CONSTANT] ** (-1 if operator == "/" else 1)
                coefficient = self._numerals.one(coefficient * change)
            elif variables is None and operator == "*":
                variables = factor
            else:
                raise InputError("it is not linear: it multiplies variables, or divides by one")
            operator = self._operator()
        return self._scaled(variables or {CONSTANT: mpq(1)}, coefficient)

    def _operator(self) -> str:
        kind, text = self._tokens[-1]
        if text in ("*", "/"):
            return self._tokens.pop()[1]
        return "*" if kind == "name" or text == "(" else ""

    def _factor(self, depth: int) -> Linear:
        sign = 1
        while self._tokens[-1][1] in ("+", "-"):
            sign *= -1 if self._tokens.pop()[1] == "-" else 1
        kind, text = self._tokens[-1]
        if kind is None:
            return self._scaled(self._bracket(depth), mpq(sign))
        self._tokens.pop()
        if kind == "number" or text.lower() in ("nan", "inf", "infinity"):
            self.exponents += [text] * ("e" in text.lower())
            return {CONSTANT: sign * self._numerals.one(text)}
        if self._tokens[-1][1] == "(":
            raise InputError(f"{quoted(text + '(')} reads as a function; write * for a product")
        return {text: mpq(sign)}

    def _bracket(self, depth: int) -> Linear:
        if depth == MAX_NESTING:
            raise InputError(f"its brackets are nested past the limit of {MAX_NESTING}")
        self._expect("(", "a number or a variable")
        value = self._sum(depth + 1)
        self._expect(")", "')'")
        return value

    def _scaled(self, value: Linear, factor: mpq) -> Linear:
        if factor == 1:
            return value
        return {name: self._numerals.one(entry * factor) for name, entry in value.items()}

    def _expect(self, wanted: str, described: str = "an operator") -> None:
        _, text = self._tokens.pop()
        if text == wanted:
            return
        hints = {
            ",": "; write decimals with a point, no thousands separators, one inequality a line",
            "∞": "; infinite numbers are not allowed",
            **dict.fromkeys("^²³", "; powers are not linear"),
        }
        found = quoted(text) if text else "nothing"
        raise InputError(f"expected {described}, found {found}{hints.get(text, '')}")
