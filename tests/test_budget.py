"""Counted work, the deadline and progress, on a clock that the tests move by hand."""

from contextlib import nullcontext

import pytest

from exactbound import NotDecided
from exactbound.support import budget
from exactbound.support.budget import Budget, Work, limited, listening, watched, working
from exactbound.support.keywords import public


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(budget, "monotonic", lambda: now[0])
    return now


def test_with_no_limit_only_counted_work_decides(clock):
    work = Work(Budget.of(None))
    for _ in watched(range(3), "waiting"):
        clock[0] += 10**6
    work.spend(budget.DEFAULT_SECONDS)
    with pytest.raises(NotDecided, match="past the budget"):
        work.spend(1e-3)


def test_an_attempt_is_paid_for_by_the_whole_and_shown_as_its_progress():
    heard = []
    with listening(lambda *_: nullcontext(heard.append)), working("task", Budget(8)) as whole:
        whole.spend(4)
        attempt = whole.share(0.5)
        assert (attempt.pays(3), attempt.pays(2), attempt.exhausted()) == (False, True, True)
    assert (heard, whole.left) == ([4, 2], 2)


def test_a_public_functions_limit_reaches_code_that_has_no_budget(clock):
    @public
    def read(*, time_limit: float | None = None):
        for _ in watched(range(10), "reading"):
            clock[0] += 1

    with pytest.raises(NotDecided, match="ran out while reading"):
        read(time_limit=3)
    assert clock == [4]
    read()


def test_an_inner_limit_never_outlasts_the_outer(clock):
    with limited(2):
        clock[0] = 1
        assert (Budget.of(5).deadline, Budget.of(0.5).deadline) == (2, 1.5)
    assert not Budget.of(None).timed


def test_brief_work_still_ends_after_the_deadline(clock):
    with limited(1):
        clock[0] = 5
        assert list(watched(range(3), "summing up")) == [0, 1, 2]
