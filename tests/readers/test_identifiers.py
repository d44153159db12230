"""Record numbers are asked about, and measurements are not."""

import random

import pytest

from exactbound import InputError, labelled, load

CHANCE = random.Random(1)
RECORD_NUMBERS = {
    "from 1": range(1, 13),
    "from 50": range(50, 150),
    "counting down": range(30, 0, -1),
    "as floats": [f"{i}.0" for i in range(40)],
    "filtered": sorted(CHANCE.sample(range(5000), 25)),
    "shuffled": CHANCE.sample(range(150), 100),
    "two batches": [*range(500, 700, 7), *range(3, 200, 9)],
    "some seen twice": sorted([*range(0, 900, 10), 50, 70, 300]),
    "long": CHANCE.sample(range(10**7, 10**8), 50),
}
MEASUREMENTS = {
    "typed in order": range(1, 11),
    "typed ages": [22, 25, 28, 31, 35, 38, 42, 45, 47, 52, 56, 60, 63, 65],
    "sorted ages": sorted(CHANCE.randint(20, 80) for _ in range(100)),
    "incomes": [CHANCE.randint(15_000, 140_000) for _ in range(200)],
    "areas": [CHANCE.randint(500, 4000) for _ in range(40)],
    "bytes": [CHANCE.randrange(256) for _ in range(60)],
    "a grid": [i % 10 for i in range(100)],
    "about zero": range(-20, 20),
    "halves": [i / 2 for i in range(40)],
}


def table(column):
    rows = (f"{value},{i * i % 7}.5,{i % 2}\n" for i, value in enumerate(column))
    return "first,x,kind\n" + "".join(rows)


@pytest.mark.parametrize("column", RECORD_NUMBERS.values(), ids=RECORD_NUMBERS)
def test_record_numbers_raise_a_question_that_either_option_settles(read, refusal, column):
    message = refusal(table(column), label="kind")
    assert "--ignore first, or keep it with --columns 1-2" in message
    assert read(table(column), label="kind", ignore="first").dimension == 2
    assert read(table(column), label="kind", columns="1-2").dimension == 3


@pytest.mark.parametrize("column", MEASUREMENTS.values(), ids=MEASUREMENTS)
def test_measurements_raise_none(read, column):
    assert read(table(column), label="kind").dimension == 3


@pytest.mark.parametrize("name", ["index", "level_0", "rowid", "S.No"])
def test_a_small_sample_of_record_numbers_is_known_by_its_heading(read, refusal, name):
    sample = table(random.Random(2).sample(range(150), 30))
    assert read(sample, label="kind").dimension == 3
    assert "record numbers" in refusal(sample.replace("first", name), label="kind")
    assert read(table([1, 2, 1, 2]).replace("first", name), label="kind").dimension == 3


def test_the_rule_needs_no_header_and_no_file(refusal):
    rows = [[i * i % 7, i + 5, i % 2] for i in range(30)]
    assert "--ignore 2" in refusal("\n".join(",".join(map(str, row)) for row in rows), label=3)
    with pytest.raises(InputError, match="record numbers"):
        load(rows, label=3)


def test_what_is_surely_meant_as_a_feature_is_one(read):
    assert read(table(range(30)), label="kind", ignore="x").dimension == 2
    assert read(table(range(30))).dimension == 3
    assert labelled([[i, 1] for i in range(30)], [0, 1] * 15).dimension == 3


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("data/csv/wdbc.data", 2),
        ("data/csv/breast-cancer-wisconsin.data", 11),
        ("cases/reading/filtered-index.csv", "class"),
        ("cases/reading/r-resaved.csv", "class"),
        ("cases/reading/index-no-header.csv", 6),
    ],
)
def test_real_record_numbers(shared, name, label):
    with pytest.raises(InputError, match=r"column 1 .*record numbers"):
        load(shared / name, label=label, drop_incomplete=True)
