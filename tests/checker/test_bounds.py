"""Each formula's rule accepts a value just above the literal one, and rejects one just below."""

import random
from fractions import Fraction
from itertools import product

import pytest

from exactbound.checker.rules.bitlength import is_at_most
from tests.checker.building import certificate, fault, random_certificate, text
from tests.checker.reference import Instance, dot, fraction, kappa, length, moved

TINY = Fraction(1, 10**40)
BELOW_ROUNDING = Fraction(1, 10**120)  # far less than a root may be rounded by
STEPPED = ("bounded", "constant")


def instances(count, **options):
    for seed in range(count):
        data = random_certificate(random.Random(seed), **options)
        yield data, Instance(data)


def assert_sharp(holds, data, method, value, **evidence):
    above, below = (
        fraction(value) * (1 + TINY),
        fraction(value) * (1 - BELOW_ROUNDING) - BELOW_ROUNDING,
    )
    assert holds(data, method, norm_squared=str(above), **evidence), data
    assert not holds(data, method, norm_squared=str(below), **evidence), data


def test_ladder(holds):
    for data, literal in instances(60):
        assert_sharp(holds, data, "ladder", literal.ladder())


def test_lattice(holds):
    for data, literal in instances(100, most=6):
        assert_sharp(holds, data, "lattice", literal.lattice(), basis=text(literal.hermite()))


def test_lattice_without_a_basis(holds):
    # Three lines of rank 2 count as rank 3: (3/2)²·(1 + 1 + 2)·(1·1·2).
    assert_sharp(holds, certificate([[1, 0, 0], [0, 1, 0], [1, 1, 0]]), "lattice", 18, basis=None)
    # Four lines in the plane count as rank 2: 2·(2 + 2)·(2·2).
    many = certificate([[1, 0], [0, 1], [1, 1], [1, -1]])
    assert_sharp(holds, many, "lattice", 32, basis=None)
    for data, literal in instances(40):
        below = fraction(literal.lattice()) * (1 - TINY) - TINY
        assert not holds(data, "lattice", norm_squared=str(below), basis=None)


def test_paper(holds):
    for data, literal in instances(60, steps=STEPPED, most=3):
        squared = kappa(literal.paper_rows(), True)[0]
        assert_sharp(holds, data, "paper", literal.paper(), normalised_kappa_squared=str(squared))
        understated = str(squared - TINY)
        assert not holds(data, "paper", norm_squared="9" * 99, normalised_kappa_squared=understated)


def test_bitlength(holds):
    for data, literal in instances(100, steps=STEPPED):
        assert holds(data, "bitlength", norm_squared=None, log2_norm=literal.bitlength()), data
        assert not holds(data, "bitlength", norm_squared=None, log2_norm=literal.bitlength() - 1), (
            data
        )


@pytest.mark.parametrize(
    "details",
    [{"U": 1 - Fraction(1, 2**400)}, {"U": 0, "x0": [4, 0]}, {"x0": [2**100, 1]}, {"U": "1/1024"}],
)
def test_bitlength_beside_a_power_of_two(holds, details):
    data = certificate([[1, 0], [3, 4]], **details)
    least = Instance(data).bitlength()
    answers = [
        holds(data, "bitlength", norm_squared=None, log2_norm=e)
        for e in (-(10**99), least - 1, least, 10**99)
    ]
    assert answers == [False, False, True, True]


def test_horizon(holds):
    for data, literal in instances(50, steps=STEPPED):
        value = literal.horizon(7)
        assert holds(data, "horizon", norm_squared=str(value), steps=7)
        assert not holds(data, "horizon", norm_squared=str(value - TINY), steps=7)


@pytest.mark.parametrize("normalised", [False, True])
def test_kappa(holds, normalised):
    for data, literal in instances(60, most=4):
        squared, rows = kappa(literal.A, normalised)
        assert holds(data, "kappa", normalised=normalised, squared=str(squared), rows=rows), data
        assert not holds(data, "kappa", normalised=normalised, squared=str(2 * squared), rows=rows)
        # What is attained once a row is left out is not the maximum, unless it ties.
        rest = [row if i != rows[-1] else (0,) * literal.n for i, row in enumerate(literal.A)]
        if any(map(any, rest)):
            second, rows = kappa(rest, normalised)
            answer = holds(data, "kappa", normalised=normalised, squared=str(second), rows=rows)
            assert answer == (second == squared), data


def test_fejer(holds):
    accepted = 0
    for seed in range(40):
        rng = random.Random(seed)
        z = [Fraction(rng.randint(-9, 9), 2) for _ in range(2)]
        data = random_certificate(rng, most=2)
        literal = Instance(data)
        W, z = 0 if literal.step == "projection" else literal.U, z[: literal.n]
        deepest = [dot(a, z) - W * dot(a, a) / 2 for a in literal.A]
        data["instance"] |= {"b": text(deepest), "relations": [">"] * len(deepest)}
        bound = (length(z) + length(moved(literal.x0, -1, z))) ** 2
        assert_sharp(holds, data, "fejer", bound, centre=text(z))
        data["instance"]["b"][0] = str(deepest[0] + TINY)
        accepted += holds(data, "fejer", norm_squared="9" * 9, centre=text(z)) and any(literal.A[0])
    assert accepted == 0


def test_known_ladders(holds, known_values):
    for case in known_values["small"]:
        data, value = certificate(**case["instance"]), Fraction(case["ladder_squared_approx"])
        assert holds(data, "ladder", norm_squared=str(value * Fraction("1.000000001")))
        assert not holds(data, "ladder", norm_squared=str(value * Fraction("0.999999999")))


def test_rational_bounds_need_no_slack(holds):
    assert holds(certificate([[1, 0], [3, 4]]), "ladder", norm_squared="50")
    assert holds(certificate([[18, 1], [-18, 0], [0, -1]]), "ladder", norm_squared="421525")
    unit = certificate([[1, 0], [0, 1]])
    assert holds(unit, "paper", norm_squared="324", normalised_kappa_squared="1")
    assert holds(unit, "fejer", norm_squared="2", centre=["1/2", "1/2"])
    assert not holds(unit, "fejer", norm_squared=str(2 - TINY), centre=["1/2", "1/2"])
    assert not holds(unit, "fejer", norm_squared="9", centre=["1/2", "49/100"])


def test_the_printed_theorem_is_rejected(holds):
    data = certificate([[18, 1], [-18, 0], [0, -1]])
    for squared in ("1", "325"):
        assert not holds(data, "paper", norm_squared="105300", normalised_kappa_squared=squared)


@pytest.mark.parametrize(
    "basis",
    [
        [[2, 0, 0], [0, 2, 0]],  # a sublattice
        [[1, 0, 0], [0, 1, 0], [0, 0, 1000]],  # of higher rank
        [[1, 0, 0]],
        [[0, 1, 0], [1, 0, 0]],
        [[1, 1, 0], [-2, -1, 0]],
        [[1, 1000, 0], [1, 0, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 0]],
        [[1, 0], [0, 1]],
        [],
    ],
)
def test_a_wrong_lattice_is_rejected(holds, basis):
    data, claim = certificate([[1, 0, 0], [0, 1, 0], [1, 1, 0]]), {"norm_squared": "9" * 30}
    assert holds(data, "lattice", **claim, basis=text([[1, 0, 0], [0, 1, 0]]))
    assert not holds(data, "lattice", **claim, basis=text(basis))


GENEROUS = {
    "bitlength": {"norm_squared": None, "log2_norm": 10**6},
    "paper": {"norm_squared": "9" * 30, "normalised_kappa_squared": "1"},
    "lattice": {"norm_squared": "9" * 30, "basis": [["1"]]},
    "ladder": {"norm_squared": "9" * 30},
    "centred": {"norm_squared": "99", "ranges": [["-9", "9"]], "centre": ["0"], "scale": "8"},
    "orbit": {"norm_squared": "9", "ranges": [["-3", "3"]], "states": 9, "horizon": None},
}


@pytest.mark.parametrize(
    ("step", "relaxation", "covered"),
    [
        ("constant", 1, set(GENEROUS)),
        ("bounded", 1, set(GENEROUS) - {"orbit"}),
        ("projection", 1, {"lattice", "ladder", "centred"}),
        ("projection", "199/100", {"lattice", "ladder"}),
        ("projection", 2, set()),
    ],
)
def test_each_method_needs_its_step_model(holds, step, relaxation, covered):
    data = certificate([[1], [-1]], step=step, relaxation=relaxation)
    assert {name for name, claim in GENEROUS.items() if holds(data, name, **claim)} == covered


def test_without_a_nonzero_row_nothing_moves(holds):
    data = certificate([[0, 0]], [1], x0=[0, 4])
    assert holds(
        certificate([[0]], step="projection", relaxation="3/2"), "ladder", norm_squared="0"
    )
    evidence = {"paper": {"normalised_kappa_squared": "1"}, "lattice": {"basis": []}, "ladder": {}}
    for method, rest in evidence.items():
        assert holds(data, method, norm_squared="16", **rest)
        assert not holds(data, method, norm_squared="159/10", **rest)
    assert [holds(data, "bitlength", norm_squared=None, log2_norm=e) for e in (1, 2)] == [
        False,
        True,
    ]


def test_the_value_of_bitlength(holds):
    cases = [data for data, _ in instances(30, steps=STEPPED, most=2)]
    cases += [certificate([[1]], [1], x0=[2**60]), certificate([[1]], [1], U="1/3")]
    for data in cases:
        assert_sharp(holds, data, "bitlength", Instance(data).bitlength_norm() ** 2, log2_norm=9999)


def test_huge_exponents_are_compared_without_being_raised():
    values = [Fraction(0), Fraction(1, 1000), Fraction(1), Fraction(999)]
    for value, factor in product(values, repeat=2):
        for e in range(-14, 15):
            assert is_at_most(value, factor, e) == (value <= factor * Fraction(4) ** e)


@pytest.mark.parametrize(
    ("A", "b", "x0"),
    [
        ([["1/3", 0], ["1/4", "1/5"]], None, None),
        ([[1], [-2]], [1, 0], [1000]),
        ([[1, 1]], [1], None),
    ],
)
def test_paper_with_short_rows_or_a_far_start(holds, A, b, x0):
    literal = Instance(data := certificate(A, b, x0=x0))
    squared = str(kappa(literal.paper_rows(), True)[0])
    assert_sharp(holds, data, "paper", literal.paper(), normalised_kappa_squared=squared)
    for low in ("0", "-1"):
        assert not holds(data, "paper", norm_squared="9" * 99, normalised_kappa_squared=low)


def test_paper_rounds_its_outer_sum_up(holds):
    # The bracket is exactly 8 + 1, so the one inexact root is that of the longest row.
    data = certificate([[1]], [1], x0=[0])
    bound = 4 * (1 + length([1, 1]) * (2 * 8 + 1)) ** 2
    assert_sharp(holds, data, "paper", bound, normalised_kappa_squared="4")


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([0, 1], None),
        ([], "it names no row"),
        ([0, 1, 2], "it names too many rows"),
        ([0, 3], "it names a row that is not there"),
        ([0, 2], "its rows are dependent"),
    ],
)
def test_the_rows_that_kappa_names(rows, reason):
    data = certificate([[1, 0], [0, 1], [-1, 0]])
    assert fault(data, "kappa", normalised=False, squared="1", rows=rows) == reason


def test_kappa_of_zero_rows_is_1(holds):
    claim = {"normalised": False, "rows": []}
    assert [holds(certificate([[0]]), "kappa", squared=x, **claim) for x in "12"] == [True, False]


def test_a_relaxation_plays_no_part_in_other_steps(holds):
    assert holds(certificate([[1, 0], [3, 4]], relaxation=2), "ladder", norm_squared="50")


def test_a_ladder_with_no_room_is_rejected(holds):
    assert not holds(certificate([[1]], x0=[2]), "ladder", norm_squared="4")


def test_a_basis_must_be_in_echelon_form():
    data = certificate([[1, 0], [0, 1]])
    reason = fault(data, "lattice", norm_squared="99", basis=text([[1, 0], [1, 1]]))
    assert reason == "the basis is not in echelon form"
