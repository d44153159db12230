import random
from fractions import Fraction

import pytest

from tests.readers.reference import rows


@pytest.mark.parametrize(
    ("text", "names", "expected"),
    [
        ("2x - y/3 >= 1", "x y", [([2, Fraction(-1, 3)], ">=", 1)]),
        ("1/2x + 1 < 3(x − 2·y);", "x y", [([2.5, -6], ">", 1)]),
        ("0 ≤ x_1 < 2.5e1", "x_1", [([1], ">=", 0), ([-1], ">", -25)]),
        ("w[1], w[2] => 0", "w[1] w[2]", [([1, 0], ">=", 0), ([0, 1], ">=", 0)]),
        ("# why\ncap: 2 größe == α₁ # note", "größe α₁", [([2, -1], "=", 0)]),
        ("(2)x + 3.y > (1)\n(2) * x > 0", "x y", [([2, 3], ">", 1), ([2, 0], ">", 0)]),
        ("x_1_2 > x_12", "x_1_2 x_12", [([1, -1], ">", 0)]),
        ("2d1 + 3e > 0", "d1 e", [([2, 3], ">", 0)]),
        ("x - x > 1\n0 > -1", "x", [([0], ">", 1), ([0], ">", -1)]),
    ],
)
def test_examples(read, text, names, expected):
    system = read(text)
    assert (rows(system), system.column_names) == (expected, tuple(names.split()))


def test_rows_are_named_by_label_or_line(read):
    system = read("\nx > 0\ncap: 0 < x < 1\n")
    assert system.row_names == ("line 2", "cap (1)", "cap (2)")


def expression(chance, depth):
    """Random text, with its coefficients of x, y and 1."""
    if depth == 0:
        return chance.choice([("x", (1, 0, 0)), ("y", (0, 1, 0)), ("0.5", (0, 0, Fraction(1, 2)))])
    (left, u), (right, v) = expression(chance, depth - 1), expression(chance, depth - 1)
    k = chance.randint(1, 9)
    text, p, q = chance.choice(
        [
            (f"{left} + {right}", 1, 1),
            (f"{left} - ({right})", 1, -1),
            (f"-{k}({left}) + ({right})/{k}", -k, Fraction(1, k)),
            (f"({left})*-{k} - 1/{k}({right})", -k, Fraction(-1, k)),
        ]
    )
    return text, tuple(p * a + q * b for a, b in zip(u, v))


def test_random_expressions(read):
    chance = random.Random(9)
    for _ in range(200):
        (left, u), (right, v) = (expression(chance, chance.randint(0, 3)) for _ in range(2))
        expected = ([u[0] - v[0], u[1] - v[1]], ">=", v[2] - u[2])
        assert rows(read(f"x + y > 0\n{left} >= {right}"))[1] == expected, (left, right)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x y > 0", "not linear"),
        ("1/x > 0", "not linear"),
        ("x^2 > 0", "powers are not linear"),
        ("x² > 0", "powers are not linear"),
        ("sin(x) > 0", "reads as a function"),
        ("x(1) > 0", "reads as a function"),
        ("x/(1 - 1) > 0", "divides by zero"),
        ("x > 1,5", "decimals with a point"),
        ("x > 1 000", "expected an operator, found '000'"),
        ("x > 1.2.3", "expected an operator"),
        ("x + y", "has no >"),
        ("x >", "found nothing"),
        ("(x > 1", "expected ')'"),
        ("x != 1", "not equal"),
        ("x < inf", "NaN or infinite"),
        ("xy > 1", "the product x*y"),
        ("x1x2 > x1 + x2", "the product x1*x2"),
        ("x_1 > x1", "x_1 and x1 could be one variable"),
        ("x₁ > x[1]", "could be one variable"),
        ("(2) x > 1", "'(2)' could be a factor"),
        ("2. -x > 1", "'2.' could be a factor"),
        ("x > 1    (2)", "'(2)' could be a factor"),
        ("e1 + 2e1 > 1", "a multiple of e1"),
        ("x > 1e999999999", "exponent past the limit"),
        ("__import__('os') > 0", "reads as a function"),
        pytest.param("(" * 51 + "x" + ")" * 51 + " > 0", "nested past the limit", id="deep"),
        pytest.param("x > " + "1e9999*" * 9999 + "1", "past the limit of 16 MiB", id="product"),
    ],
)
def test_refusals(refusal, line, message):
    assert message in refusal(f"x + y > 0\n{line}")
