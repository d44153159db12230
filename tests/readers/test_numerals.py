import random
from fractions import Fraction

import pytest

from exactbound import InputError
from exactbound.exact.numbers import parse_rational
from exactbound.readers.numerals import Numerals
from tests.readers.reference import fraction, numeral


def exact(cells):
    integers, denominator = Numerals().row(cells)
    return [Fraction(entry, denominator) for entry in integers]


def test_every_path_agrees_with_fraction():
    chance = random.Random(1)
    for _ in range(3000):
        cells = [numeral(chance) for _ in range(chance.randint(1, 3))]
        assert exact(cells) == list(map(Fraction, cells)), cells


def test_the_quick_paths_accept_nothing_that_the_parser_refuses():
    chance, accepted = random.Random(2), 0
    for _ in range(30_000):
        cells = [
            "".join(chance.choices("0011599..-+eE/,_ n", k=chance.randint(0, 5))) for _ in range(2)
        ]
        if quick := Numerals().quick_row(cells):
            accepted += 1
            expected = [fraction(parse_rational(cell)) for cell in cells]
            assert [Fraction(entry, quick[1]) for entry in quick[0]] == expected, cells
    assert accepted > 500


@pytest.mark.parametrize("cells", [[0.1, 3, True, 5e-324, -1e308], [0.0, 0.1, -0.0], [0.0]])
def test_floats_mean_their_binary_values(cells):
    assert exact(cells) == list(map(Fraction, cells))


@pytest.mark.parametrize("cell", ["NaN", "-inf", "sNaN", "0e999999999", float("nan"), float("inf")])
def test_what_is_not_finite_or_is_past_a_limit_is_refused(cell):
    with pytest.raises(InputError):
        Numerals().row([cell, cell])


@pytest.mark.parametrize(
    "cells",
    [["1e9999"] * 20_000, ["1e-9999"] + ["1"] * 20_000, [f"1/{q}" for q in range(1, 90_000)]],
    ids=["exponents", "one long denominator", "many denominators"],
)
def test_short_text_cannot_fill_memory(cells):
    with pytest.raises(InputError, match="past the limit of 16 MiB"):
        Numerals().row(cells)


def test_numbers_written_out_in_full_are_not_counted_against_the_allowance(monkeypatch):
    monkeypatch.setattr("exactbound.readers.numerals.MAX_EXTRA_BITS", 0)
    assert Numerals().row(["1" + "0" * 5000] * 3) == ([10**5000] * 3, 1)
