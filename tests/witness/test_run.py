import json
import random
from itertools import islice

import pytest
from gmpy2 import mpq

from exactbound import InputError, StepModel, System
from exactbound.witness import Block, Move, read_run, replay
from exactbound.witness.compress import written_out
from tests.witness.instances import follow, random_system

WEDGE = System([[18, 1], [-18, 0]])
ZIGZAG = (Move(1, mpq(1)), Move(0, mpq(1)))


def expanded(run, bound):
    for block in run:
        for side, size in block.moves * block.repeat:
            whole, part = divmod(size, bound)
            yield from [(side, part)] * (part > 0) + [(side, bound)] * int(whole)


def test_replay_accepts_exactly_the_runs_whose_single_steps_are_legal():
    rng, verdicts = random.Random(1), []
    for seed in range(1500):
        system = random_system(seed, dimensions=(1, 2))
        if not system.sides:
            continue
        model = StepModel.of(system, step=rng.choice(["bounded", "constant"]), step_bound="1/4")
        moves = [
            Move(rng.randrange(len(system.sides)), mpq(rng.randint(1, 4), rng.choice([4, 4, 12])))
            for _ in range(rng.randint(1, 2))
        ]
        run = [Block(rng.randint(1, 4), tuple(moves))]
        steps = list(expanded(run, model.step_bound))
        end = follow(system, model, steps)
        verdicts.append(end is not None)
        if end is None:
            with pytest.raises(InputError, match="block 1 of the witness"):
                replay(system, model, run)
        else:
            witness = replay(system, model, run)
            assert (witness.x, witness.steps) == (end, len(steps)), seed
            assert [step[:2] for step in witness.single_steps(system, model)] == steps, seed
    assert 100 < sum(verdicts) < len(verdicts) - 100


def test_one_repetition_too_many_is_refused():
    model = StepModel.of(WEDGE)
    assert replay(WEDGE, model, [Block(325, ZIGZAG)]).x == (0, 325)
    with pytest.raises(InputError, match=r"last repetition.*row 1 is not legal"):
        replay(WEDGE, model, [Block(326, ZIGZAG)])


@pytest.mark.parametrize(("relation", "legal"), [(">", True), (">=", False), ("=", False)])
def test_a_tie_allows_a_step_on_a_strict_row_alone(relation, legal):
    system = System([[1]], [3], relations=relation)
    run, model = [Block(1, (Move(0, mpq(4)),))], StepModel.of(system)
    if legal:
        assert replay(system, model, run).steps == 4
    else:
        with pytest.raises(InputError, match="not legal"):
            replay(system, model, run)


@pytest.mark.parametrize(
    ("options", "block"),
    [
        ({}, Block(0, ZIGZAG)),
        ({}, Block(1, (Move(-1, mpq(1)),))),
        ({}, Block(1, (Move(2, mpq(1)),))),
        ({}, Block(1, (Move(0, mpq(-1)),))),
        ({}, Block(1, (Move(0, None),))),
        ({"step_bound": 0}, Block(1, ZIGZAG)),
        ({"step": "constant"}, Block(1, (Move(0, mpq(1, 2)),))),
        ({"step": "projection"}, Block(1, ZIGZAG)),
        ({"step": "projection"}, Block(2, (Move(0, None),))),
    ],
)
def test_a_block_that_does_not_fit_the_model_is_refused(options, block):
    with pytest.raises(InputError):
        replay(WEDGE, StepModel.of(WEDGE, **options), [block])


def test_a_run_of_any_length_is_replayed_stored_and_expanded_lazily():
    system = System([[10**15, 1], [-(10**15), 0]])
    model = StepModel.of(system)
    witness = replay(system, model, [Block(10**30, ZIGZAG)])
    claim = json.loads(json.dumps(witness.claim()))
    assert claim["steps"] == str(2 * 10**30)
    assert read_run(claim["run"]) == witness.run
    assert list(islice(witness.single_steps(system, model), 4))[-1] == (0, 1, (0, 2))


@pytest.mark.parametrize(
    "data",
    [None, "run", [[]], [{"repeat": "1"}], [{"repeat": "1/2", "moves": []}]]
    + [[{"repeat": "1", "moves": [move]}] for move in ([0], "01", [0, "x"], [-1, "1"])],
)
def test_a_malformed_run_is_bad_input(data):
    with pytest.raises(InputError):
        read_run(data)


def test_compression_keeps_the_order_of_sides():
    rng, model = random.Random(2), StepModel.of(WEDGE)
    for _ in range(200):
        sides = []
        for _ in range(rng.randint(0, 5)):
            sides += rng.choices([0, 1, 256, 65536], k=rng.randint(1, 6)) * rng.randint(1, 9)
        assert [side for side, _ in expanded(written_out(model, sides), 1)] == sides


def test_compression_finds_a_long_period():
    period = random.Random(3).choices(range(3), k=500)
    run = written_out(StepModel.of(WEDGE), [4, *period * 200, 4])
    assert sum(len(block.moves) for block in run) <= 502
