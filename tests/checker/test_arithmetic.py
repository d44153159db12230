"""The checker's vectors, roots and determinants, against fractions and FLINT."""

import random
from fractions import Fraction

from flint import fmpz_mat

from exactbound.checker import arithmetic, gram
from exactbound.checker.progress import silent
from tests.checker.reference import dot, moved, primitive, volume


def fractions(rng, count):
    return [Fraction(rng.randint(-6, 6), rng.randint(1, 6)) for _ in range(count)]


def test_vectors_are_exact_and_equal_when_their_values_are():
    rng = random.Random(0)
    for _ in range(50):
        u, v, (size,) = fractions(rng, 3), fractions(rng, 3), fractions(rng, 1)
        x, y = arithmetic.vector(u), arithmetic.vector(v)
        assert (x.entries(), x.dot(y), x.norm_squared()) == (u, dot(u, v), dot(u, u))
        assert x.plus(size, y) == arithmetic.vector(moved(u, size, v))
        assert x.minus(x).is_zero()
        assert x.is_zero() or arithmetic.primitive(x.numerators) == primitive(u)
    assert arithmetic.from_ratios([(2, 4), (6, 4)]) == ((1, 3), 2)


def test_a_root_is_exact_or_just_too_large():
    for p in range(30):
        for q in (1, 4, 7, 10**100):
            square = Fraction(p, q)
            assert square <= arithmetic.root_up(square) ** 2
            assert arithmetic.root_up(square) ** 2 <= square * (1 + Fraction(1, 2**256)) ** 2
            assert arithmetic.root_up(square**2) == square
    assert [arithmetic.ceil_root(n) for n in range(6)] == [0, 1, 2, 2, 2, 3]


def test_a_sum_of_lengths_is_rounded_up():
    assert arithmetic.square_of_sum_up(9, Fraction(1, 4)) == Fraction(49, 4)
    assert (arithmetic.square_of_sum_up(1, 2) - 3) ** 2 > 8


def test_bit_sizes():
    assert [arithmetic.bit_size(x) for x in (0, -1, 4, Fraction(-3, 8))] == [2, 3, 5, 7]


def test_ranks_and_gram_determinants():
    rng = random.Random(1)
    for _ in range(100):
        n = rng.randint(1, 5)
        rows = [rng.choices((0, 0, 1, -2, 3, 10**20), k=n) for _ in range(rng.randint(1, 5))]
        assert gram.rank(rows, silent) == fmpz_mat(rows).rank()
        assert gram.gram_determinant(rows) == volume(rows)
    assert gram.gram_determinant([]) == 1
