import random
from collections import Counter
from functools import partial

import pytest
from gmpy2 import mpq

from exactbound import InputError, System
from exactbound.gauge import Cylinder, evidence, inclusions, radii
from exactbound.gauge.cylinders import InclusionChecker, ProposedMultipliers
from exactbound.gauge.section5 import INCLUSIONS, lemmas_5
from exactbound.support.budget import Budget
from tests.gauge import reference


def random_radii(rng, system):
    standard = radii(system)
    flats = [flat for flat in standard.flats if flat.rank]
    return standard.with_squares({flat: mpq(rng.randint(1, 19), 20) ** 2 for flat in flats})


@pytest.mark.parametrize("name", INCLUSIONS)
def test_the_papers_radii_pass_with_evidence_that_checks(name):
    rng = random.Random(2)
    for _ in range(12):
        system = reference.random_system(rng, 4, 4)
        for each in inclusions(radii(system), name):
            assert each.holds
            assert reference.confirms(reference.rows_of(system), each), (system.A, str(each))


@pytest.mark.parametrize("name", INCLUSIONS)
def test_any_radii_are_decided_with_evidence_that_checks(name):
    rng, verdicts = random.Random(3), Counter()
    for _ in range(25):
        system = reference.random_system(rng, 4, 4)
        for each in inclusions(random_radii(rng, system), name):
            verdicts[each.holds] += 1
            assert reference.confirms(reference.rows_of(system), each), (system.A, str(each))
    assert verdicts.keys() == {True, False}


def test_every_flat_and_row_is_a_case():
    found = radii(System([[0, 0, -1], [0, 1, 1], [1, 0, 1], [-1, -1, -1]]))
    assert [len(list(inclusions(found, name))) for name in INCLUSIONS] == [24, 33, 28]
    with pytest.raises(InputError, match="is not one of"):
        inclusions(found, "Lemma 5.4")


@pytest.mark.parametrize(("shift", "holds"), [(0, True), (mpq(-1, 10**100), False)])
def test_a_tie_is_proved_and_a_hair_less_is_broken(shift, holds):
    # The most that |x|² can be is (1 + 2·3/5 + 1)/100 over 16/25, which is 1/20.
    squares = {(0,): "1/100", (1,): "1/100", (0, 1): mpq(1, 10) + shift}
    found = radii(System([[1, 0], [3, 4]])).with_squares(squares)
    assert {each.holds for each in inclusions(found, "Lemma 5.1")} == {holds}


def test_false_evidence_settles_nothing():
    flats = radii(System([[1, 0], [3, 4]])).flats
    premises = tuple(Cylinder(line, False, mpq(1)) for line in flats.lines)
    wrong = [ProposedMultipliers(map(mpq, mu)) for mu in ((1, 1), (9, 9), (-1, 4))]
    points = [(mpq(0), mpq(0)), (mpq(9), mpq(0))]
    verdict = InclusionChecker(flats).decide(
        premises, Cylinder(flats.top, False, mpq(5)), wrong + points
    )
    assert verdict.holds is None


def test_a_negative_multiplier_proves_nothing():
    flats = radii(System([[1, 0]])).flats
    ball, wide = Cylinder(flats.zero, True, mpq(4)), Cylinder(flats.zero, True, mpq(9))
    unit = Cylinder(flats.zero, True, mpq(1))
    assert not InclusionChecker(flats).proves((ball, wide), unit, (mpq(2), mpq(-1)))


def test_out_of_precision_is_not_decided(monkeypatch):
    monkeypatch.setattr(evidence, "PRECISIONS", ())
    found = radii(System([[1, 0], [3, 4]])).with_squares({(0,): "1/2"})
    assert [each.holds for each in lemmas_5(found, Budget())] == [None, True, None, None, None]


def test_lemma_5_4_agrees_with_the_body():
    """A point said to break it does, and no sampled point breaks a proved implication."""
    rng, seen = random.Random(4), Counter()
    for _ in range(60):
        system = reference.random_system(rng, 4, 3)
        own = random_radii(rng, system)
        A, squares = system.A, {flat.rows: square for flat, square in own.cuts.items()}
        gauge = partial(reference.gauge_squared, reference.rows_of(system), squares)
        *_, projection, step = lemmas_5(own, Budget())
        seen.update([("projection", projection.holds), ("step", step.holds)])
        found = projection.counterexample
        x, a = (found.point, A[found.row]) if found else (sample(rng, A), rng.choice(A))
        after = moved(x, -reference.dot(a, x) / reference.dot(a, a), a)
        assert not found or gauge(x) <= 1 < gauge(after)
        assert not projection.holds or gauge(after) <= gauge(x)
        if found := step.counterexample:
            x, a = found.point, A[found.row]
            assert reference.dot(a, x) <= 0 <= found.eta
            assert found.eta**2 * reference.dot(a, a) <= own.squared([found.row])
            assert gauge(x) <= 1 < gauge(moved(x, found.eta, a))
    assert all(seen[name, holds] >= 5 for name in ("projection", "step") for holds in (True, False))


def sample(rng, A):
    return [rng.randint(-9, 9) for _ in A[0]]


def moved(x, eta, a):
    return [entry + eta * slope for entry, slope in zip(x, a)]
