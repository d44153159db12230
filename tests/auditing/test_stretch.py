from random import Random

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import StepModel, System
from exactbound.auditing import auditing
from exactbound.auditing.inference import readings
from exactbound.auditing.trace import Trace
from exactbound.support.budget import Budget


def flawed_run(source, number):
    """A system, and a run on it that may be nudged once, or step on a satisfied row."""
    rows = [[mpq(source.randint(-30, 30), 10) for _ in range(3)] for _ in range(12)]
    b = [mpq(source.randint(0, 2), source.choice([1, 30])) for _ in rows]
    relations = source.choices([">", ">="], k=12)
    system = System([*rows[1:], [0, -3, 0]], b, relations=relations, step_bound="0.1")
    A = np.array([[number(entry) for entry in (*side.a, side.b)] for side in system.sides])
    trace, flaw = [0 * A[0, :3]], source.randrange(60)
    for step in range(40):
        x, careless = trace[-1], step == flaw and source.random() < 0.3
        usable = [row for row in A if (row[:3] @ x < row[3]) != careless]
        x = x + number(mpq(1, 10)) * source.choice(usable or [0 * A[0]])[:3]
        if step == flaw and not careless:
            x[0] *= number(1 + mpq(1, 2 ** source.choice([8, 15, 18, 21, 22, 50, 51])))
        trace += [x] * source.choice([1, 1, 2])
    return system, trace


@pytest.mark.parametrize(
    ("number", "form"),
    [(mpq, "%s"), (float, "%s"), (np.float32, "%.9g"), (float, "%.6f"), (float, "%.4e")],
)
def test_stretches_find_what_single_steps_do(monkeypatch, number, form):
    def outcome(first_singly):
        monkeypatch.setattr(auditing, "FIRST_SINGLY", first_singly)
        found = auditing.Audit(system, StepModel.of(system), trace, arithmetic)
        judge, judged = found.judge.judge, []
        found.judge.judge = lambda *ends: judged.append(ends) or judge(*ends)
        found.carry_out(Budget(), fixed_start=False)
        return vars(found) | {"judge": None}, len(judged)

    source, verdicts, work = Random(form), set(), np.zeros(2)
    for _ in range(40):
        system, run = flawed_run(source, number)
        trace = Trace.of([[form % entry for entry in x] for x in run], system.column_names)
        stated = ("float32", "repr") if number is np.float32 else (None, None)
        arithmetic = readings(trace, *stated)[0].arithmetic
        (quick, few), (slow, many) = outcome(1), outcome(1000)
        assert quick == slow
        verdicts.add(slow["illegal"] and slow["illegal"].finding)
        work += few, many
    assert verdicts >= {None, "no row fits", "not violated"}
    assert work[0] < work[1] / 3
