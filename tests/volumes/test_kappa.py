from fractions import Fraction
from math import prod
from random import Random

import numpy as np
import pytest
import sympy

from exactbound import InputError, NotDecided, System, kappa, verify
from exactbound.support.budget import Budget
from exactbound.volumes import bit_length, find_kappas, search, thin_bases
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.lines import Lines
from tests.volumes import reference
from tests.volumes.reference import FAMILIES


@pytest.fixture(params=["plain", "filtered"])
def route(request, monkeypatch):
    monkeypatch.setattr(search, "SMALL_WORK", 10**12 if request.param == "plain" else 0)


def unit_volume(rows):
    return reference.volume_squared(rows) / prod(reference.dot(row, row) for row in rows)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("count", "rank"), [(14, 2), (9, 3), (8, 4)])
def test_against_the_definition(family, count, rank, route):
    rows = FAMILIES[family](Random(f"{family} {count}"), count, rank)
    rows = reference.exact([*rows, [0] * len(rows[0]), [-2 * entry for entry in rows[0]]])
    result = kappa(System(rows))
    assert (result.squared, result.normalised_squared) == reference.kappas_squared(rows), rows
    assert reference.volume_squared([rows[i] for i in result.subset]) * result.squared == 1
    assert unit_volume([rows[i] for i in result.normalised_subset]) * result.normalised_squared == 1
    assert result.squared <= 4**result.bit_length


@pytest.mark.parametrize("family", ["ties", "small", "floats", "low rank"])
def test_the_dual_finds_the_same_basis_volume(family, monkeypatch):
    monkeypatch.setattr("exactbound.volumes.kappa.DUAL_RANK", 3)
    rows = FAMILIES[family](Random(family), 8, 5)
    assert kappa(System(rows)).normalised_squared == reference.kappas_squared(rows)[1]


def test_high_rank_with_few_spare_rows():
    system = System(FAMILIES["small"](Random(0), 48, 45))
    _, unit = find_kappas(system, Budget(5))
    assert unit.squared * unit_volume(reference.exact(system.numerators[i] for i in unit.rows)) == 1


def test_known_values(known_values, shared, cli, instance_file):
    cases = [
        ([instance_file(name=f"{i}.json", **case["instance"])], case)
        for i, case in enumerate(known_values["small"])
    ]
    cases += [
        ([shared / case["file"], *case["options"].split()], case) for case in known_values["real"]
    ]
    for arguments, case in cases:
        found = cli("kappa", *arguments, "--json").json
        assert found["squared"] == case["kappa_squared"]
        assert found["normalised_squared"] == case["normalised_kappa_squared"]
        assert (found["rank"], found["bit_length"]) == (case["rank"], case["bit_length"])
        ladder = cli("certify", *arguments, "--json").json["methods"]["ladder"]["norm_squared"]
        assert float(Fraction(ladder)) == pytest.approx(case["ladder_squared_approx"], rel=1e-6)


def test_rank_one_and_rank_zero():
    line = kappa(System([[2, 2], ["-1/3", "-1/3"]]))
    assert (line.squared, line.normalised_squared, line.subset) == (Fraction(9, 2), 1, (1,))
    assert line.expression == 3 / sympy.sqrt(2)
    assert kappa(System([[0, 0]])).subset == ()


def test_the_lattice_ends_a_search_that_is_otherwise_out_of_reach():
    signs = np.random.default_rng(0).choice([-1, 1], (300, 9))
    assert kappa(System(signs)).normalised_squared == Fraction(9**9, 4**8)


@pytest.mark.parametrize("seed", range(5))
def test_a_table_of_tenths_is_searched_on_its_own_lattice(seed, route):
    random = Random(seed)
    rows = [[Fraction(random.randint(30, 70), 10) for _ in range(2)] + [1] for _ in range(15)]
    rows += [[5, 4, 1], [-5, -4, -1], [Fraction(9, 2), 6, 1]]
    lines, result = Lines.of(System(rows)), kappa(System(rows))
    assert (
        result.normalised_squared
        <= lines.sharpened().kappa_squared_bound
        < lines.kappa_squared_bound
    )
    assert (result.squared, result.normalised_squared) == reference.kappas_squared(rows)


def test_out_of_time_gives_an_enclosure_of_the_truth(cli, instance_file):
    rows = np.random.default_rng(1).integers(-99, 100, (60, 6)).tolist()
    truth, hurried = kappa(System(rows)), kappa(System(rows), time_limit=1e-9)
    assert (hurried.exact, hurried.squared, hurried.normalised_squared) == (False, None, None)
    assert hurried.lower.squared <= truth.squared <= hurried.upper.squared
    assert hurried.lower.normalised_squared < truth.normalised_squared
    assert truth.normalised_squared < hurried.upper.normalised_squared
    outcome = cli("kappa", instance_file(rows), "--time-limit", "1e-9", "--json")
    assert (outcome.status, outcome.json["squared"]) == (3, None)
    assert set(outcome.json["upper"]) == {"squared", "normalised_squared"}
    assert "Not decided" in cli("kappa", instance_file(rows), "--time-limit", "1e-9").out


def test_counted_work_stops_a_search_without_the_clock(monkeypatch):
    """The estimate admits this search, but nearly singular bases soon put it behind."""
    monkeypatch.setattr(search, "NUMBA_SECONDS", 0)
    rows = np.random.default_rng(2).integers(1, 4, (60, 5)) / 10
    first, second = (find_kappas(System(rows), Budget(0.01), Cluster(workers=n)) for n in (1, 3))
    assert first == second
    assert first[1].shortfall.endswith("seconds, or more")


@pytest.mark.parametrize("spread", [10, 100])
def test_mixed_scales_need_little_more_work_than_a_plain_table(spread):
    rows = np.exp(spread * np.random.default_rng(spread).normal(size=(60, 5)))
    assert not any(found.shortfall for found in find_kappas(System(rows), Budget(0.5)))


def test_a_deadline_while_the_filter_is_prepared_leaves_an_enclosure(monkeypatch):
    def late(*_):
        raise NotDecided("the time limit ran out while preparing the search")

    rows = np.random.default_rng(1).integers(-99, 100, (40, 4))
    truth = kappa(rows).normalised_squared
    monkeypatch.setattr("exactbound.volumes.driver.make_plan", late)
    result = kappa(rows)
    assert "preparing" in result.shortfall
    assert result.lower.normalised_squared <= truth <= result.upper.normalised_squared


def test_few_long_rows_are_searched_and_many_are_refused():
    rows = np.random.default_rng(0).integers(-2, 3, (300, 700))
    assert kappa(rows[:4]).normalised_squared == 1 / unit_volume(reference.exact(rows[:4].tolist()))
    assert "years" in kappa(rows).shortfall


def test_the_result_prints_as_the_command_does(cli, instance_file):
    path = instance_file([[1, 0], [1, 1], [1, 3]])
    assert f"{kappa(path)}\n" == cli("kappa", path).out
    assert kappa([[0], [1], [3]], [1, 1, -1]) == kappa(path)


def test_thin_bases_are_bases_thinner_than_most():
    rows = FAMILIES["floats"](Random(3), 12, 3)
    everything = sorted(volume for subset, _, volume in reference.volumes(rows) if len(subset) == 3)
    found = thin_bases(System(rows), 5, Budget())
    assert 0 < unit_volume(reference.exact(rows[i] for i in found[0])) <= everything[10]


def test_bit_length_counts_each_entry_in_lowest_terms():
    assert bit_length(System([[0, 1, -1]])) == 2 + 3 + 3
    assert bit_length(System([["1/2", "4/3"]], ["5"])) == 4 + 6 + 5


def test_certificate(tmp_path):
    kappa(System(FAMILIES["fractions"](Random(4), 12, 3)), output=tmp_path / "kappa.json")
    assert verify(tmp_path / "kappa.json").holds


def test_a_bad_time_limit_is_refused():
    with pytest.raises(InputError, match="time limit"):
        kappa(System([[1]]), time_limit=float("nan"))
