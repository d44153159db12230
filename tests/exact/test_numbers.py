from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest
import sympy
from flint import fmpq, fmpz_mat
from gmpy2 import mpq, mpz

from exactbound import InputError
from exactbound.exact import rounding
from exactbound.exact.lattice import Lattice
from exactbound.exact.linear import gram_determinant, independent_rows
from exactbound.exact.numbers import parse_rational, rational


@pytest.mark.parametrize(
    "value",
    [
        *("-.5", "−1/2", " -5E-1 ", "-0.05d+1", "-2 / 4", -0.5, Fraction(-1, 2), mpq(-1, 2)),
        *(Decimal("-0.5"), np.float32(-0.5), sympy.Rational(-1, 2), sympy.Float(-0.5), fmpq(-1, 2)),
    ],
)
def test_every_kind_of_number(value):
    assert rational(value) == Fraction(-1, 2)


def test_machine_integers_do_not_wrap_and_long_text_is_read():
    assert rational(np.int64(2**62)) * 4 == rational(np.uint64(2**63)) * 2 == 2**64
    assert parse_rational("1" + "0" * 5000) == mpz(10) ** 5000


def test_floats_are_binary_unless_asked():
    assert rational(np.float32(0.1)) == Fraction(13421773, 2**27)
    assert rational(np.float32(0.1), "decimal") == Fraction(1, 10)


@pytest.mark.parametrize(
    "value",
    [
        *("", ".", "1 2", "1/0", "1e999999999", "0x10", "1_000", "1,5", "nan", "9" * 100_001),
        *(float("inf"), np.nan, None, 1j, sympy.sqrt(2), sympy.oo, Decimal("NaN"), [1]),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_anything_else_is_refused(value):
    with pytest.raises(InputError):
        rational(value)


@pytest.mark.parametrize("seed", range(200))
def test_rounding_goes_the_way_asked_and_no_further(seed):
    random = Random(seed)
    value = mpq(
        random.randint(1, 10 ** random.randint(1, 90)),
        10 ** random.randint(0, 40) - seed % 2 * 3 or 1,
    )
    value = abs(value) if seed % 10 else mpq(10) ** (seed // 10 - 10) - mpq(seed % 20, 10**60)
    below, above = (rounding.sqrt(value, side) for side in ("down", "up"))
    assert below**2 <= value <= above**2 <= below**2 * (1 + mpq(1, 2**90))
    assert (
        mpq(2) ** rounding.log2(value, "down")
        <= value
        < mpq(2) ** (rounding.log2(value, "down") + 1)
    )
    assert (
        mpq(2) ** (rounding.log2(value, "up") - 1) < value <= mpq(2) ** rounding.log2(value, "up")
    )
    for signed in (value, -value):
        assert rounding.shorten(signed, "down", 8) <= signed <= rounding.shorten(signed, "up", 8)
        below, above = (Fraction(rounding.decimal(signed, side)) for side in ("down", "up"))
        assert below <= signed <= above <= below + value / 999


@pytest.mark.parametrize("seed", range(30))
def test_bases_of_tall_matrices_match_flints(seed):
    random = Random(seed)
    rows = [[6 * random.randint(-9, 9) * (j < 2) for j in range(6)] for _ in range(60)]
    for _ in range(seed % 6):
        rows[random.randrange(60)] = [random.randint(-9, 9) for _ in range(6)]
    ranks = [0, *(fmpz_mat(rows[: i + 1]).rank() for i in range(60))]
    basis = independent_rows(rows)
    assert basis == [i for i in range(60) if ranks[i + 1] > ranks[i]]
    expected = fmpz_mat(rows).hnf().tolist()[: len(basis)]
    lattice = Lattice(rows, [rows[i] for i in basis])
    assert (lattice.basis(), lattice.covolume_squared) == (expected, gram_determinant(expected))
