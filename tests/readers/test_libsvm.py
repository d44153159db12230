import random
from fractions import Fraction

import pytest

from tests.readers.reference import matrix, numerals


def test_random_files_agree_with_the_dense_table(read):
    chance = random.Random(8)
    for _ in range(100):
        cells = [
            [chance.choice([cell, "0"]) for cell in row] + ["1"] for row in numerals(chance) * 2
        ]
        text, expected = "# a comment\n", []
        for i, row in enumerate(cells):
            label = chance.choice(["+1", "1", "1.0"]) if i % 2 else "-1"
            pairs = [f"{j}:{cell}" for j, cell in enumerate(row, 1) if cell != "0"]
            text += " ".join([label, *chance.choice([[], ["qid:3"]]), *pairs, "# 9:9\n"])
            expected.append([Fraction(cell) * Fraction(label) for cell in [*row, 1]])
        assert matrix(read(text)) == expected, text


def test_indices_from_zero_empty_rows_and_chosen_columns(read):
    text = "1 0:5 2:7\n0\n"
    assert matrix(read(text, bias=0)) == [[5, 0, 7], [0, 0, 0]]
    assert read(text, ignore="1").column_names == ("x0", "x2", "bias")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 1:1\n0 1000000000000:1\n", "line 2: 1,000,000,000,000 columns are past the limit"),
        ("1 1:1\n0 2000001:1\n", "line 2: 2,000,001 columns are past the limit"),
        ("1 1:1 01:2\n", "line 1: index 1 is given twice"),
        ("1 1:1 2\n", "'2' is not index:value"),
        ("1 1:1 2:3:4\n", "'2:3:4' is not index:value"),
        ("1 1:12:3\n", "'1:12:3' is not index:value"),
        ("1 1:1\n0 1:nan\n", "line 2: 'nan' is NaN"),
        ("1,2 1:1\n", "one label"),
        ("1:1 2:1\n", "one label"),
    ],
    ids=range(9),
)
def test_refusals(refusal, text, message):
    assert message in refusal(text, format="libsvm")
