from itertools import pairwise

import pytest
import sympy
from gmpy2 import mpq

from exactbound import InputError, StepModel, System, certify, errata, unsound
from exactbound.commands import errata as command
from exactbound.exact.linear import norm_squared
from exactbound.exact.roots import RootSum

R, root = sympy.Rational, sympy.sqrt
RUNS = {
    "Theorem 6.1": (root(105300), 650, (0, 325)),
    "(7.1), its κ factor": (2 + 27 * root(17) / 50, 17, (mpq(17, 4),)),
    "(7.1), its U": (2 + 9 * root(10) / 100, 457, (mpq(457, 200),)),
    "(7.2)": (R(5, 2) + R(1, 2**25), 5 * 2**32 + 257, (mpq(5 * 2**32 + 257, 2**33),)),
}


@pytest.fixture(scope="module")
def found():
    return {erratum.name: erratum for erratum in errata().errata}


def test_each_statement_is_refuted(found):
    assert errata()
    assert len(found) == 8
    assert all(erratum.refuted for erratum in found.values())


@pytest.mark.parametrize("name", RUNS)
def test_a_legal_run_passes_the_printed_bound_but_not_the_corrected(found, name):
    erratum, (bound, steps, last) = found[name], RUNS[name]
    assert sympy.expand(erratum.printed_bound.expression - bound) == 0
    assert (erratum.values["steps"], erratum.iterates[-1]) == (steps, last)
    model = StepModel.of(erratum.system)
    for before, after in pairwise(erratum.iterates[name == "(7.2)" :]):
        side = next(side for side in erratum.system.sides if side.violated(before))
        assert model.step(side, before) == after
    method = "bitlength" if name == "(7.2)" else "paper"
    assert certify(erratum.system, method=method).bound.norm_squared >= norm_squared(last)


def test_the_printed_formulas():
    short = System([[2, 1], [-2, 0], [0, "-1/100"]])
    assert unsound.unsound_theorem_6_1(short).compare(mpq(2916, 125)) == 0
    assert unsound.unsound_theorem_6_1(System([[1, 0]], start=[300, 400])).expression == 1000
    assert unsound.unsound_lemma_3_1_ii(System([[1, 0], [0, 2]])).expression == R(1, 2)
    assert unsound.unsound_lemma_3_1_iii(System([[2, 0], [0, 3]])).expression == R(1, 8)
    with pytest.raises(InputError, match="b = 0"):
        unsound.unsound_theorem_6_1(System([[1]], [1]))


def test_a_bound_that_holds_is_not_called_refuted(monkeypatch, cli):
    monkeypatch.setitem(command._BOUNDS, "Theorem 6.1", ("", lambda _: RootSum((mpq(10**9),))))
    outcome = cli("errata")
    assert outcome.status == 1
    assert "NOT refuted" in outcome.out
    assert not errata()


def test_the_command(cli):
    assert "step 650 from 0 reaches (0, 325)" in cli("errata").out
    outcome = cli("errata", "--json")
    assert (outcome.status, outcome.json["holds"]) == (0, True)
    assert outcome.json["errata"][4]["instance"] == {"A": [["18", "1"], ["-18", "0"], ["0", "-1"]]}
