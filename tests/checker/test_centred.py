"""The rule `centred`, against a reference that has real numbers, chains and Gram–Schmidt."""

import random
from fractions import Fraction
from itertools import count, product

import pytest

from exactbound.checker.rules.centred import offer
from tests.checker.building import certificate, random_certificate, text
from tests.checker.reference import Instance, dot, fraction, length, real

TINY = Fraction(1, 10**120)
HUGE = "9" * 40


def cases(how_many):
    for seed in range(how_many):
        rng = random.Random(seed)
        data = random_certificate(rng, most=3)
        data["model"]["relaxation"] = "1"
        literal = Instance(data)
        yield data, literal, [Fraction(rng.randint(-12, 12), 4) for _ in range(literal.n)]


def claim(z, scale, norm_squared=HUGE, below=HUGE, above=HUGE):
    ranges = [[entry - Fraction(below), entry + Fraction(above)] for entry in z]
    return {
        "norm_squared": str(norm_squared),
        "ranges": text(ranges),
        "centre": text(z),
        "scale": str(scale),
    }


def test_no_scale_gets_below_the_real_recursion_and_a_fine_one_comes_close(holds):
    for data, literal, z in cases(40):
        radius = literal.centred(z)
        r, bound = fraction(radius), fraction((length(z) + radius) ** 2)
        for scale in (Fraction(1, 1000), Fraction(1, 2), 1, 7, 10**30):
            assert not holds(data, "centred", **claim(z, scale, norm_squared=bound - TINY))
            assert not holds(data, "centred", **claim(z, scale, below=r - TINY))
            assert not holds(data, "centred", **claim(z, scale, above=r - TINY))
        room = Fraction(1, 10**15)
        assert holds(data, "centred", **claim(z, 10**30, bound + room, r + room, r + room))


def test_the_reference_itself_holds_every_run():
    for _, literal, z in cases(25):
        offsets = ([p - q for p, q in zip(x, z)] for x in literal.reached(5, most=60))
        farthest = max(dot(offset, offset) for offset in offsets)
        assert real(farthest - TINY) <= literal.centred(z) ** 2


def test_a_coarse_scale_does_not_round_a_step_away(holds):
    data = certificate([[1]])
    assert not holds(data, "centred", **claim([0], "1/1000", norm_squared=0))
    # h = ⌈1/1000⌉ = 1, E = 2 and R² = 5, in units of 1000.
    assert holds(data, "centred", **claim([0], "1/1000", norm_squared=5 * 10**6))
    assert not holds(data, "centred", **claim([0], "1/1000", norm_squared=5 * 10**6 - 1))


def test_an_offer_takes_the_first_integer_above_each_real_number():
    for R_squared, h, before, after in product((0, 1, 5, 16), range(-5, 3), (1, 3), (1, 2, 5)):
        along_squared = 5 - Fraction(after, before)
        E = h + next(k for k in count() if k * k > along_squared * R_squared)
        gain = next(k for k in count() if k > Fraction(E * E * before, after))
        assert offer(R_squared, h, 5, before, after) == (R_squared + gain if E > 0 else None)


def test_with_no_offer_only_the_start_counts(holds):
    data = certificate([[1, 0]], [-5], x0=[1, 1])
    assert holds(data, "centred", **claim([0, 0], 1, norm_squared=2))
    assert not holds(data, "centred", **claim([0, 0], 1, below=fraction(length([1, 1])) - TINY))
    assert not holds(data, "centred", **claim([0, 0], 1, above=fraction(length([1, 1])) - TINY))
    bound = fraction((1 + length([1, 1])) ** 2) - TINY
    shifted = certificate([[1, 0]], [-5], x0=[2, 1])
    assert not holds(shifted, "centred", **claim([1, 0], 1, norm_squared=bound))


@pytest.mark.parametrize("scale", ["0", "-1000"])
def test_the_scale_must_be_positive(holds, scale):
    assert not holds(certificate([[1]]), "centred", **claim([0], scale))
