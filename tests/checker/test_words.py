"""What the checker says: never more than it checked, and the model whole."""

import json
import random
from fractions import Fraction

import pytest

from exactbound.checker import words
from exactbound.checker.claim import Enclosure
from exactbound.checker.parser import parse
from tests.checker.building import FIXTURES, certificate, claim_of, fault

LONG = Fraction(10**20, 3)
DOWN, UP = "3.3333333e+19", "3.3333334e+19"
LONG_WHOLE = int(LONG)
BOUND = {"norm_squared": str(LONG)}
RANGES = {**BOUND, "ranges": [[str(LONG), str(LONG)]]}
BOUND_SAID = f"every iterate has |x|² ≤ {UP} (so |x| ≤ 5.774e+9)"
RANGES_SAID = f"{BOUND_SAID} and ({DOWN}) ≤ x ≤ ({UP})"
MARGIN = {"direction": ["1"], "squared": str(LONG), "centre": None}
MARGIN_SAID = f"some w ≠ 0 has a·w ≥ γ|w| on every row, with γ > 0 and γ² ≥ {DOWN}"


def test_long_numbers_are_rounded_outward():
    rng = random.Random(2)
    for _ in range(300):
        value = Fraction(rng.randint(-(10**40), 10**40), rng.randint(1, 10 ** rng.randint(1, 80)))
        down, up = Fraction(words.rounded_down(value)), Fraction(words.rounded_up(value))
        assert down <= value <= up <= down + abs(value) / 10**5
        assert Fraction(words.exactly(value)) == value
        root = Fraction(words.root_rounded_up(abs(value)))
        assert abs(value) <= root**2 <= abs(value) * Fraction(101, 100)


@pytest.mark.parametrize(
    ("value", "said"),
    [
        (Fraction(-22, 7), "-22/7"),
        (Fraction(1, 10**18), "1e-18"),
        (10**18, "1e+18"),
        (10**5000 + 1, "1" + "0" * 4999 + "1"),
    ],
    ids=range(4),
)
def test_exact_numbers(value, said):
    assert words.exactly(value) == said


@pytest.mark.parametrize(
    ("method", "fields", "said"),
    [
        ("ladder", BOUND, BOUND_SAID),
        ("centred", {**RANGES, "centre": ["0"], "scale": "1"}, RANGES_SAID),
        ("orbit", {**RANGES, "states": 1, "horizon": None}, RANGES_SAID),
        (
            "orbit",
            {**RANGES, "states": 1, "horizon": LONG_WHOLE},
            f"{RANGES_SAID}, for the first {DOWN} steps",
        ),
        ("margin", {**MARGIN, "updates": None}, MARGIN_SAID),
        (
            "margin",
            {**MARGIN, "updates": str(LONG_WHOLE)},
            f"{MARGIN_SAID}, and no run makes more than {UP} updates",
        ),
        (
            "witness",
            {**BOUND, "x": ["0"], "steps": str(LONG_WHOLE), "run": []},
            f"a run reaches |x|² ≥ {DOWN} within {UP} steps",
        ),
        (
            "witness",
            {"norm_squared": "1", "x": ["1"], "steps": "1", "run": []},
            "a run reaches |x|² ≥ 1 within 1 step",
        ),
        ("bitlength", {"norm_squared": None, "log2_norm": 9}, "every iterate has |x| ≤ 2^9"),
        (
            "bitlength",
            {**BOUND, "log2_norm": LONG_WHOLE},
            f"every iterate has |x| ≤ 2^{UP} and |x|² ≤ {UP}",
        ),
        ("kappa", {"normalised": False, "squared": str(LONG), "rows": []}, f"κ² is [{DOWN}, {UP}]"),
        (
            "kappa",
            {"normalised": True, "squared": "2", "rows": []},
            "κ² is 2, once the rows are scaled to length 1",
        ),
    ],
)
def test_a_statement_says_no_more_than_its_claim(method, fields, said):
    assert claim_of(certificate([[1]]), method, **fields).in_words() == said


@pytest.mark.parametrize(
    ("square", "root"), [(1, "1"), (50, "7.072"), (10**4, "100"), (10**8 + Fraction(1, 9), "10001")]
)
def test_a_bound_gives_the_norm_too(square, root):
    assert words.norm_bound(Fraction(square)).endswith(f"(so |x| ≤ {root})")


def test_a_rejection_does_not_overstate_the_method():
    data = certificate([[1]], x0=[Fraction(10**20, 3)], relations=[">="])
    assert fault(data, "stationary", norm_squared="0") == "the method gives 1.11111111e+39 or more"


def test_a_likely_claim_says_so(monkeypatch):
    claim = claim_of(certificate([[1]]), "ladder", norm_squared="0")
    monkeypatch.setattr(claim, "failure_probability", lambda: Fraction(1, 8))
    assert claim.in_words() == "except with probability at most 1/8, every iterate has |x|² ≤ 0"


def test_ranges_that_are_cut_short_say_so():
    assert "…" not in words.norm_and_ranges(1, [(0, 1)] * 8)
    assert words.norm_and_ranges(1, [(0, 1)] * 9).endswith("≤ x ≤ (1, 1, 1, 1, 1, 1, 1, 1, …)")


def instance(A=((1,),), **details):
    return claim_of(certificate(A, **details), "ladder", norm_squared="1").instance


def test_the_model_is_shown_whole():
    assert words.describe(instance()) == (
        "A is 1 × 1; runs start at 0 and take bounded steps with U = 1, in any order"
    )
    hidden = words.describe(instance([[1] * 12], x0=[0] * 11 + [LONG], U=LONG + 1))
    assert f"0, 0, {LONG}) and take bounded steps with U = {LONG + 1}," in hidden
    drawn = {"order": "random", "updates": LONG_WHOLE, "failure_probability": 1 / LONG}
    assert words.describe(instance(step="projection", relaxation="1/3", **drawn)).endswith(
        f"with λ = 1/3, each on a violated row drawn uniformly (T = {LONG_WHOLE}, δ = 3e-20)"
    )


def test_a_name_stays_text():
    assert words.column_name(instance(), 0) == "x1"
    assert words.column_name(instance(column_names=["é\x1b[2J\n\ud800"]), 0) == r"é\x1b[2J\n\ud800"


def test_an_enclosure_is_what_the_claim_states():
    assert (
        claim_of(certificate([[1]]), "bitlength", norm_squared=None, log2_norm=9).enclosure()
        is None
    )
    for path in FIXTURES:
        data = json.loads(path.read_text())
        for fields, claim in zip(data["claims"], parse(data).claims):
            if claim.method == "witness" or fields.get("norm_squared") is None:
                assert claim.enclosure() is None
            elif claim.method in ("orbit", "centred", "polytope", "bitlength", "ladder", "paper"):
                ranges = [tuple(map(Fraction, pair)) for pair in fields.get("ranges", ())]
                stated = Fraction(fields["norm_squared"]), ranges or None, fields.get("horizon")
                assert claim.enclosure() == Enclosure(*stated)
