import json
from fractions import Fraction
from random import Random

import pytest
import sympy
from gmpy2 import mpq

from exactbound import InputError, StepModel, System, certify, verify
from exactbound.bounds.base import Bound
from exactbound.bounds.ranges import coordinate_ranges
from exactbound.exact.linear import norm_squared
from exactbound.volumes import search
from tests.volumes import reference
from tests.volumes.reference import FAMILIES

XOR = [[0, 0, -1], [0, 1, 1], [1, 0, 1], [-1, -1, -1]]


def farthest(system, model, steps, choose):
    x, largest = model.start, norm_squared(model.start)
    for _ in range(steps):
        if not (violated := [side for side in system.sides if side.violated(x)]):
            break
        x = model.step(choose(violated), x)
        largest = max(largest, norm_squared(x))
    return largest


def holds(bound, reached):
    if bound.norm_squared is None:
        return reached <= mpq(4) ** bound.log2_norm
    return reached <= bound.norm_squared


@pytest.mark.parametrize("filtered", [False, True])
@pytest.mark.parametrize("relaxation", [None, "1/2", "7/4"])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_ladder_is_the_least_top_radius(family, relaxation, filtered, monkeypatch):
    monkeypatch.setattr(search, "SMALL_WORK", 0 if filtered else 10**12)
    random = Random(f"{family} {relaxation}")
    rows = FAMILIES[family](random, 7, random.choice([2, 3, 3, 4]))
    b = [Fraction(random.randint(-3, 6), 2) for _ in rows]
    expected = reference.ladder_squared(rows, b, relaxation=relaxation and Fraction(relaxation))
    found = certify(System(rows, b), method="ladder", relaxation=relaxation).bound.norm_squared
    assert expected * (1 - mpq(1, 10**50)) <= found <= expected * (1 + mpq(1, 10**6)), rows
    lattice = certify(System(rows, b), method="lattice", relaxation=relaxation).bound.norm_squared
    assert expected * (1 - mpq(1, 10**50)) <= lattice


@pytest.mark.parametrize("seed", range(12))
def test_the_filter_finds_the_highest_of_many_tied_bases(seed, monkeypatch):
    random = Random(seed)
    rows = [random.choices([-1, 1], k=5 + seed % 2) for _ in range(10)]
    system = System(rows, [random.randint(-6, 6) * (seed % 3 == 0) for _ in rows])
    monkeypatch.setattr(search, "SMALL_WORK", 0)
    filtered = certify(system, method="ladder").bound.norm_squared
    monkeypatch.setattr(search, "SMALL_WORK", 10**12)
    plain = certify(system, method="ladder").bound.norm_squared
    assert plain <= filtered <= plain * (1 + mpq(1, 10**6))


@pytest.mark.parametrize(
    ("rows", "b", "size", "steps", "reached"),
    [
        ([[18, 1], [-18, 0], [0, -1]], None, 1, 650, 325**2),
        ([[2, 1], [-2, 0], [0, "-1/100"]], None, 1, 10, 25),
        ([["1/4"], ["-1/100"]], [1, 0], 1, 17, Fraction(17, 4) ** 2),
        ([[1], [-1]], [3, 0], "1/200", 457, Fraction(457, 200) ** 2),
    ],
)
def test_runs_that_refute_the_printed_theorems_stay_inside_every_bound(
    rows, b, size, steps, reached
):
    system = System(rows, b, step_bound=size)
    largest = farthest(system, StepModel.of(system), steps, lambda violated: violated[0])
    result = certify(system, horizon=steps)
    assert largest >= reached
    assert {"bitlength", "paper", "lattice", "ladder", "horizon"} <= result.methods.keys()
    assert all(holds(bound, largest) for bound in result.methods.values())


def test_tiny_steps_that_refute_the_printed_bit_length_bound():
    result = certify(System([[1]], [3]), step_bound=Fraction(1, 2**33))
    assert all(holds(bound, 9) for bound in result.methods.values())


@pytest.mark.parametrize("seed", range(40))
def test_random_runs_stay_inside_every_bound_and_the_certificate_verifies(seed, tmp_path):
    random = Random(seed)
    count, dimension = random.randint(1, 6), random.randint(1, 3)
    system = System(
        FAMILIES[random.choice(["ties", "small", "fractions"])](random, count, dimension),
        [random.randint(-3, 3) * (seed % 2) for _ in range(count)],
        relations=random.choices([">", ">=", "="], k=count),
        start=[random.randint(-4, 4) * (seed % 3 == 0) for _ in range(dimension)],
    )
    options = random.choice(
        [
            {},
            {"step_bound": "2/7"},
            {"step_bound": 0},
            {"step": "projection"},
            {"relaxation": "19/10"},
        ]
    )
    result = certify(system, horizon=40, output=tmp_path / "proof.json", **options)
    largest = farthest(system, result.model, 40, random.choice)
    assert all(holds(bound, largest) for bound in result.methods.values())
    assert result.bound.norm_squared == min(
        b.norm_squared for b in result.methods.values() if b.norm_squared is not None
    )
    assert verify(tmp_path / "proof.json").holds


def test_formulas_match_the_corrected_theorems():
    methods = certify(System([[1, 0], [3, 4]]), horizon=7).methods
    assert methods["paper"].norm == 2 * 5 * (sympy.Rational(5, 4) * 8 + 1)
    assert methods["bitlength"].log2_norm == 4 * 14 + 3 + 2
    assert methods["lattice"].norm_squared == Fraction(2 * 26 * 25, 16)
    assert methods["horizon"].norm_squared == 7 * 25
    assert methods["ladder"].norm_squared == 50
    lifted = certify(System([[1]], [1]), step_bound="1/2").methods["paper"]
    assert float(lifted.norm) == pytest.approx(2 * (1 + 2**0.5 * (2**0.5 * 8 + 1)))


def test_methods_are_offered_only_where_their_hypotheses_hold():
    infeasible = System([[1], [-1]], [1, 1], relations=">=")
    assert certify(infeasible, step="projection", horizon=5).methods.keys() == {
        "lattice",
        "ladder",
        "horizon",
    }
    with pytest.raises(InputError, match="step bound"):
        certify(infeasible, step="projection", method="paper")
    with pytest.raises(InputError, match="no method"):
        certify(infeasible, method="printed")


def test_reflections_get_no_bound(cli, instance_file):
    outcome = cli("certify", instance_file([[1], [-1]], b=[1, 1]), "--relaxation", 2, "--json")
    assert (outcome.status, outcome.json["bound"], outcome.json["methods"]) == (3, None, {})


def test_out_of_reach_says_what_was_skipped(cli, instance_file):
    path = instance_file(FAMILIES["small"](Random(0), 120, 45))
    found = cli("certify", path, "--json").json
    assert found["bound"]["method"] in ("lattice", "fejer")
    assert "years" in found["skipped"]["ladder"]
    assert "norm_squared" not in found["methods"]["bitlength"]
    assert cli("certify", path, "--method", "ladder").status == 3


def test_a_lattice_out_of_reach_gives_a_larger_bound_that_verifies(tmp_path, monkeypatch):
    system = System(FAMILIES["low rank"](Random(0), 6, 3))
    sharp = certify(system, method="lattice").bound.norm_squared
    monkeypatch.setattr("exactbound.bounds.lattice.MAX_LATTICE_WORK", 0)
    assert certify(system, method="lattice", output=tmp_path / "c.json").bound.norm_squared > sharp
    assert verify(tmp_path / "c.json").holds


def test_ranges_intersect():
    box = ((mpq(-8), mpq(7)), (mpq(-1, 2), mpq(8)), (mpq(-20), mpq(0)))
    ranges = coordinate_ranges([Bound("a", "", mpq(400), ranges=box), Bound("b", "", mpq(81))], 3)
    assert ranges == (*box[:2], (-9, 0))


def test_numbers_past_pythons_digit_limit(cli, instance_file, tmp_path):
    path = instance_file([["1e5000", 1], [-1, "1e-5000"], [0, -1]])
    outcome = cli("certify", path, "--json", "-o", tmp_path / "proof.json")
    assert len(json.loads(outcome.out)["bound"]["norm_squared"]) > 10_000
    assert cli("certify", path).status == cli("kappa", path).status == 0
    assert verify(tmp_path / "proof.json").holds


def test_the_certificate_never_replaces_the_input(cli, instance_file):
    path = instance_file(XOR)
    before = path.read_text()
    assert cli("certify", path, "-o", path).status == 2
    assert path.read_text() == before
