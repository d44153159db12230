"""Large tables are read in bulk, and must come out as they do row by row."""

import random
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from exactbound import InputError, NotDecided, labelled, load
from exactbound.readers import bulk
from exactbound.support.budget import limited, listening
from tests.readers.reference import matrix, rows
from tests.readers.test_tables import REFUSED, SAME_TABLE

ODD_CELLS = [
    "",
    "NA",
    "?",
    "1/3",
    "1e",
    "-",
    ".",
    "1.2.3",
    "1 2",
    '"2.5"',
    "1e120",
    "#",
    "1,5",
    "x",
]


@pytest.fixture
def both_ways(read, monkeypatch):
    """The outcomes of the two readers, and whether the bulk one read the table."""
    read_bulk, results = bulk.DataLines.read, []
    monkeypatch.setattr(bulk, "BLOCK_CHARACTERS", 40)
    monkeypatch.setattr(
        bulk.DataLines, "read", lambda *given: results.append(read_bulk(*given)) or results[-1]
    )

    def outcome(text, seconds, options):
        monkeypatch.setattr("exactbound.readers.delimited.SECONDS_PER_CHARACTER", seconds)
        try:
            system = read(text, "input.csv", **options)
        except InputError:
            return "refused"
        return rows(system), system.row_names, system.column_names, system.notes, system.origin

    def call(text, **options):
        results.clear()
        return outcome(text, 0, options), outcome(text, 1, options), any(results)

    return call


def plain_numeral(chance):
    digits = str(chance.choice([0, 7, 255, 2**63 - 1, 2**63, 10**19 - 1, chance.getrandbits(20)]))
    point = chance.randint(0, len(digits))
    decimal = chance.choice([digits, f"{digits[:point]}.{digits[point:]}0"[: len(digits) + 1]])
    return chance.choice(["", "-", "+"]) + decimal + chance.choice(["", "", "e-7", "E+03", "e40"])


def test_plain_decimals_are_scanned_exactly(both_ways):
    chance = random.Random(1)
    for _ in range(100):
        cells = [[plain_numeral(chance) for _ in range(3)] for _ in range(chance.randint(1, 6))]
        delimiter = chance.choice([",", "\t", " ", " , ", "|", " \t "])
        text = "\n".join(map(delimiter.join, [["u", "v", "w"], *cells]))
        _, scanned, in_bulk = both_ways(text)
        assert in_bulk, text
        assert [row for row, _, _ in scanned[0]] == [list(map(Fraction, row)) for row in cells]


def test_a_number_past_64_bits_goes_to_the_general_reader(both_ways):
    _, scanned, in_bulk = both_ways(f"u,v\n1,2\n3,{2**64}\n")
    assert (scanned[0][1][0], in_bulk) == ([3, 2**64], False)


def test_untidy_labelled_tables_read_alike(both_ways):
    chance, in_bulk = random.Random(2), 0
    for _ in range(300):
        delimiter, mark = chance.choice([(",", "."), (";", ","), (";", "."), (" ", ".")])
        grid = [["note", "u", "v", "kind"]]
        for i in range(8):
            numbers = (f"{chance.uniform(-9, 9):.{chance.randint(0, 2)}f}" for _ in "uv")
            note = chance.choice(["é", f'"p{delimiter}q"', "3", "3"])
            grid.append([note, *(x.replace(".", mark) for x in numbers), ["a", '"b"', "c"][i % 3]])
        grid[chance.randint(4, 8)][chance.randrange(3)] = chance.choice(ODD_CELLS)
        grid[chance.randint(4, 8)][3] = chance.choice(["a", "a", "?"])
        grid.insert(chance.randint(4, 8), chance.choice([[], ["# 1", "2", "3", "a"], [""] * 4]))
        text = "\n".join(delimiter.join(row) + chance.choice(["", delimiter]) for row in grid)
        options = {"negative": chance.choice(["b", None]), "drop_incomplete": chance.random() < 0.8}
        slow, quick, used = both_ways(text, label="kind", ignore="note", positive="a", **options)
        assert slow == quick, text
        in_bulk += used
    assert in_bulk > 50


def test_every_way_of_saving_a_table_reads_alike(both_ways):
    short = [text for text, _ in REFUSED if len(text) < 2000]
    for text in [*SAME_TABLE.values(), *short, 'x,y\n1,2\n"3\n",4\n']:
        slow, quick, _ = both_ways(text)
        assert slow == quick, text


@pytest.mark.parametrize("floats", ["binary", "decimal"])
@pytest.mark.parametrize("kind", [np.array, pd.DataFrame, sparse.csr_array, sparse.lil_matrix])
def test_arrays_read_as_lists_do(kind, floats):
    chance = np.random.default_rng(3)
    X = chance.normal(size=(60, 40)) * (chance.random((60, 40)) < 0.1)
    X[[5, 59], [0, 7]] = np.nan
    y = chance.permutation(60) % 3
    options = {"positive": 2, "negative": 0, "bias": "2/3", "ignore": 3, "floats": floats}
    options |= {"drop_incomplete": True}
    if kind is pd.DataFrame:
        options["ignore"] = "2"
    system = labelled(kind(X), y, **options)
    expected = labelled(X.tolist(), y.tolist(), **options | {"ignore": 3})
    assert (rows(system), system.row_names) == (rows(expected), expected.row_names)
    with pytest.raises(InputError, match=r"row 6, column 1.*--drop-incomplete"):
        labelled(kind(X), y, positive=2)


def test_columns_of_several_types_keep_their_values():
    frame = pd.DataFrame({"n": [2**53 + 1, 1], "f": np.float32([0.1, 2]), "g": [0.5, 0.25]})
    assert matrix(load(frame))[0] == [2**53 + 1, Fraction(float(np.float32(0.1))), 0.5]
    assert matrix(load(frame, ignore="n", floats="decimal"))[0] == [Fraction(1, 10), 0.5]
    assert matrix(load(pd.DataFrame({"u": np.uint64([2**64 - 1]), "v": [-1]}))) == [[2**64 - 1, -1]]


def test_wide_input_is_limited_by_its_nonzeros(read):
    system = read("".join(f"{i % 2} {i + 1}:0.5 1000000:1\n" for i in range(100)))
    assert system.dimension == 1_000_001
    assert system.matrix.sparse(0) == ((0, 999_999, 1_000_000), (-1, -2, -2))
    X = sparse.eye_array(1000, 100_001, format="csr")
    assert labelled(X, np.arange(1000) % 2).matrix.nonzeros == 2000


LONG = {
    "table": "1,2\n" * 3000,
    "libsvm": "1 1:2\n0 1:3\n" * 1000,
    "inequalities": "x > 1\n" * 1000,
    "ine": "begin\n2000 2 integer\n" + "1 2\n" * 2000 + "end\n",
    "mtx": "%%MatrixMarket matrix array real general\n3000 1\n" + "1\n" * 3000,
    "json": "[[1], [2]]",
}


@pytest.mark.parametrize("name", LONG)
def test_reading_shows_progress_and_keeps_the_time_limit(read, monkeypatch, name):
    clock = [0.0]
    monkeypatch.setattr("exactbound.support.budget.monotonic", lambda: clock[0])

    @contextmanager
    def slow_parsing(_task, total):
        if total is not None:  # the bytes come in with no total
            clock[0] += 10
        yield lambda _amount: None

    with limited(5), listening(slow_parsing), pytest.raises(NotDecided, match="while reading"):
        read(LONG[name], format=name)
