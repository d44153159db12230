import random
from fractions import Fraction

import pytest

from tests.readers.reference import numerals, rows

MATRIX = "begin\n2 3 integer\n1 2 3\n4 5 6\nend\n"


def test_random_files_with_line_breaks_anywhere(read):
    chance = random.Random(6)
    for _ in range(100):
        cells = [[*row, "1"] for row in numerals(chance)]
        equal = chance.sample(range(1, len(cells) + 1), chance.randint(0, len(cells)))
        body = "".join(cell + chance.choice(" \n\t") for row in cells for cell in row)
        parts = [
            f"begin\n{chance.choice([len(cells), '*****'])} {len(cells[0])} real\n{body}\nend",
            " ".join(map(str, ["linearity", len(equal), *equal])),
        ]
        chance.shuffle(parts)
        text = "\n".join(["1 2 3", "*linearity 1 1", *parts, "maximize\n0 1"])
        assert rows(read(text)) == [
            (list(map(Fraction, row[1:])), "=" if i in equal else ">=", -Fraction(row[0]))
            for i, row in enumerate(cells, 1)
        ], text


def test_nonnegative_counts_only_before_begin(read):
    assert rows(read("nonnegative\n" + MATRIX))[2:] == [([1, 0], ">=", 0), ([0, 1], ">=", 0)]
    late = read(MATRIX + "nonnegative\n")
    assert len(late) == 2
    assert "ignored" in late.notes[-1]


def test_rows_past_the_declared_count_are_read_and_reported(read):
    system = read(MATRIX.replace("2 3 integer", "1 3 integer"))
    assert len(system) == 2
    assert "declares 1" in system.notes[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("V-representation\n" + MATRIX, "V-representation"),
        ("V representation\n" + MATRIX, "V-representation"),
        (MATRIX + "strict_inequality 1 1\n", "strict_inequality is not supported"),
        (MATRIX + "hull\n", "V-representation"),
        ("linearity 2 1\n" + MATRIX, "line 1: linearity takes a count"),
        ("linearity 1 3\n" + MATRIX, "linearity names row 3"),
        ("linearity 1 1\n" + MATRIX + "linearity 1 2\n", "line 7: linearity is given twice"),
        ("nonnegative\nlinearity 1 1\n" + MATRIX, "forbids"),
        (MATRIX + MATRIX, "line 6 begins a second matrix"),
        (MATRIX.replace("end", ""), "cut short"),
        (MATRIX.replace("begin", ""), "no line says begin"),
        (MATRIX.replace(" integer", ""), "line 1: begin must be followed"),
        (MATRIX.replace("2 3 integer", "3 3 integer"), "declares 3 rows"),
        (MATRIX.replace("2 3 integer", "2 2 integer"), "declares 2 rows of 2 numbers"),
        (MATRIX.replace("2 3 integer", "1000000000000 3 integer"), "past the limit"),
        (MATRIX.replace(" 6", ""), "line 4: the last row has 2 numbers"),
        (MATRIX.replace("5", "nan"), "line 4: 'nan' is NaN"),
    ],
)
def test_refusals(refusal, text, message):
    assert message in refusal(text, "input.ine")


def test_a_file_of_extreme_points_must_say_if_it_holds_inequalities(read, refusal):
    assert "V-representation" in refusal(MATRIX, "input.ext")
    assert len(read("H-representation\n" + MATRIX, "input.ext")) == 2
