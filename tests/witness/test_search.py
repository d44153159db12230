from itertools import islice

import pytest
from gmpy2 import mpq

from exactbound import StepModel, System, load
from exactbound.support.budget import Budget
from exactbound.witness import find_witness, replay
from tests.witness.instances import MODELS, XOR, follow, random_case

QUICK = Budget(0.4)


def found(A, b=None, *, horizon=None, budget=QUICK, relations=None, **options):
    system = System(A, b, relations=relations)
    return find_witness(system, StepModel.of(system, **options), budget, horizon)


@pytest.mark.parametrize("seed", range(21))
def test_every_single_step_of_a_witness_is_legal(seed):
    system, model = random_case(seed)
    horizon = seed if seed % 4 == 0 else None
    witness = find_witness(system, model, QUICK, horizon)
    steps = [step[:2] for step in islice(witness.single_steps(system, model), 50_000)]
    assert follow(system, model, steps) == witness.x
    assert witness.steps == len(steps) <= (50_000 if horizon is None else horizon)
    assert witness.norm_squared == sum(value**2 for value in witness.x)


def test_simple_worst_cases_are_met_exactly():
    assert found([[1, 0], [-1, 0], [0, 1], [0, -1]]).norm_squared == 2
    assert found([[1], [-1]], [3, 0], step_bound="1/200").x == (mpq(601, 200),)
    assert found(XOR, step="constant").norm_squared == 29
    assert found([[1], [-1]], [1, 1], relaxation=2, horizon=10).norm_squared == 400


def test_a_row_that_allows_no_step_at_a_tie_is_approached():
    assert 4 - 1e-5 < found([[1]], [3], relations=">=").x[0] < 4
    assert found([[1]], [0], relations=">=").steps == 0


def test_bounded_steps_do_at_least_as_well_as_constant_ones():
    assert found(XOR, budget=Budget(2)).norm_squared >= 29


@pytest.mark.parametrize("step", ["bounded", "constant"])
def test_a_thin_wedge_is_followed_to_its_end_in_a_few_moves(step):
    witness = found([[10**6, 1], [-(10**6), 0], [0, -1]], step=step, budget=Budget(2))
    assert witness.norm_squared > (0.99e12) ** 2
    assert sum(len(block.moves) for block in witness.run) < 300


def test_every_row_is_used_in_a_high_dimension():
    identity = [[int(i == j) for j in range(100)] for i in range(100)]
    assert found(identity, budget=Budget(3)).norm_squared == 100


def test_a_horizon_is_spent_on_the_fastest_way_out():
    witness = found([[18, 1], [-18, 0], [0, -1]], horizon=200, budget=Budget(1))
    assert witness.steps <= 200
    assert witness.norm_squared >= 100**2


def test_projections_follow_a_wedge_to_its_vertex():
    assert (
        9.9**2 < found([[1, 0], [-9, 1]], [1, 1], relaxation=1, budget=Budget(2)).norm_squared < 101
    )


@pytest.mark.parametrize("power", [-400, 400])
def test_the_scale_of_the_rows_does_not_matter(power):
    scale = mpq(10) ** power
    witness = found([[scale * entry for entry in row] for row in [[18, 1], [-18, 0]]])
    assert witness.norm_squared / scale**2 > 320**2


@pytest.mark.parametrize("options", MODELS[::2])
@pytest.mark.parametrize(
    ("A", "b", "start"),
    [
        ([[0, 0]], [1], None),
        ([[1, 0], ["-1e-400", "1e-500"], [0, "-1e400"]], [0, 1, 0], None),
        ([[1, 2], [-3, 1], [1, -1]], ["1e200", "-1e300", 0], None),
        ([[1, 2], [-3, 1], [1, -1]], None, ["1e200", "1e-200"]),
        ([[10**8, 10**8 + 1], [1 - 10**8, -(10**8)]], [1, 1], None),
    ],
)
@pytest.mark.filterwarnings("error")
def test_extreme_numbers_give_a_legal_run(A, b, start, options):
    system = System(A, b, start=start)
    model = StepModel.of(system, **options)
    witness = find_witness(system, model, Budget(0.1))
    assert replay(system, model, witness.run) == witness
    assert witness.norm_squared >= sum(value**2 for value in model.start)


def test_the_search_stops_at_a_known_ceiling():
    system = System([[18, 1], [-18, 0], [0, -1]])
    model = StepModel.of(system)
    early = find_witness(system, model, QUICK, ceiling=mpq(100**2))
    assert 99.9**2 < early.norm_squared < find_witness(system, model, Budget(2)).norm_squared


def test_the_same_input_gives_the_same_run():
    rows = [[3, -1, 2], [-4, 2, -1], [1, 1, -3], [0, -3, 2]]
    assert found(rows) == found(rows)


def test_a_passed_deadline_gives_the_empty_run():
    assert found(XOR, budget=Budget(deadline=0)).steps == 0


def test_iris_is_driven_far(shared):
    options = {"label": 5, "positive": "Iris-versicolor", "negative": "Iris-virginica"}
    system = load(shared / "data/csv/iris.data", **options)
    assert find_witness(system, StepModel.of(system), Budget(6)).norm_squared > 1e5**2
