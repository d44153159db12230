"""A slice of the corpus. `benchmarks/audit.py` runs the whole."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound.auditing.arithmetic import Possibilities
from exactbound.auditing.search import refute
from exactbound.support.budget import Budget, Work
from tests.auditing.corpus import Case, misjudged, should_be_decided
from tests.runs.reference import dot, fraction


def check_exhibited_run(case, result):
    """Replay it in Fractions: every row is violated, and every iterate prints as the trace."""
    sides, radii = case.system.sides, case.radii()
    x, rate = [Fraction(0)] * case.system.dimension, Fraction(case.rate)
    for step, updates in enumerate(result.run.updates[:30], 1):
        for used, count, eta in updates:
            before = x
            for side in map(sides.__getitem__, used):
                a = list(map(fraction, side.a))
                gap = fraction(side.b) - dot(a, before)
                if eta is None:
                    size = rate * gap / dot(a, a) if gap > 0 or case.method != "agmon" else 0
                else:
                    size = fraction(eta)
                    assert gap >= -1e-4 * dot(map(abs, a), map(abs, before)) - 1e-5 * size * dot(
                        a, a
                    )
                x = [Fraction(float(p + size * q / count)) for p, q in zip(x, a)]
        assert (abs(np.array(x, float) - case.iterates[step]) <= 2 * radii[step]).all()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_three_targets(tmp_path, monkeypatch):
    monkeypatch.setattr("exactbound.commands.audit.probable_slip", lambda *_: None)
    verdicts, undecided = Counter(), []
    for case in map(Case.of, range(100)):
        result = case.audited(tmp_path)
        assert not misjudged(case, result), case
        if result.holds and result.printed != "%.0f":
            check_exhibited_run(case, result)
        verdicts[bool(case.fault), result.holds] += 1
        undecided += [result.holds is None] * bool(should_be_decided(case))
    assert sum(undecided) < 0.02 * len(undecided)
    assert min(verdicts[False, True], verdicts[True, False]) > 25


def is_refuted(result):
    """A run that is found ends the audit, which would hide a refutation that is false."""
    program, trace = result.program, result.trace
    with np.errstate(all="ignore"):
        [arithmetic] = Possibilities(trace, None, None).widest()
        return refute(program, trace, arithmetic, Work(Budget())) is not None


def test_no_honest_trace_can_be_refuted(tmp_path):
    cases = (case for case in map(Case.of, range(100, 200, 2)) if case.length <= 20)
    assert [case for case in cases if is_refuted(case.audited(tmp_path))] == []


def test_without_the_allowances_honest_traces_would_be(tmp_path, monkeypatch):
    cases = [case for case in map(Case.of, range(0, 200, 2)) if case.form == "repr"]
    results = [case.audited(tmp_path) for case in cases]
    monkeypatch.setattr("exactbound.auditing.steps.upper", lambda _: mpq(0))
    assert any(map(is_refuted, results))
