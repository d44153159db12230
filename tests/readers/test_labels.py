import random
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from exactbound import InputError, labelled, load
from tests.readers.reference import matrix, numerals, rows, values

THREE = "x,kind\n1,oak\n2,elm\n3,ash\n"


def test_random_labelled_tables_agree_with_the_definition(read):
    chance = random.Random(4)
    for _ in range(100):
        cells = numerals(chance) * 3
        kinds = ["abc"[i % 3] for i in range(len(cells))]
        bias, margin = (Fraction(chance.randint(-2, 2), chance.randint(1, 7)) for _ in range(2))
        options = {"positive": "b", "negative": chance.choice(["c", None])}
        expected = [
            ([entry if kind == "b" else -entry for entry in row + [bias] * bool(bias)], ">", margin)
            for row, kind in zip(values(cells), kinds)
            if kind != "a" or not options["negative"]
        ]
        options.update(bias=bias, margin=margin)
        text = "\n".join(",".join([kind, *row]) for row, kind in zip(cells, kinds))
        assert rows(read(text, label=1, **options)) == expected, text
        assert rows(labelled(cells, kinds, **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "signs"),
    [
        ("1,9\n1,10\n", {}, [-1, 1]),
        ("1,yes\n1,no\n", {}, [1, -1]),
        ("1,yes\n1,no\n", {"negative": "yes"}, [-1, 1]),
        ("1,+1\n1,1.0\n1,-1\n", {"positive": 1}, [1, 1, -1]),
        ("1;1,0\n1;2,0\n", {"positive": "1"}, [1, -1]),
        ("1,TRUE\n1,False\n1,true\n", {"positive": True}, [1, -1, 1]),
        ("1,NA\n1,EU\n", {"positive": "NA"}, [1, -1]),
        ("1,a\n1,A\n", {"positive": "a", "negative": "A"}, [1, -1]),
        ("1,oak\n1,elm\n1,ash\n", {"negative": "elm"}, [1, -1, 1]),
        ("1,oak\n?,elm\n1,ash\n", {"positive": "oak", "negative": "ash"}, [1, -1]),
        ("1,oak\n1,?\n1,ash\n", {"drop_incomplete": True}, [1, -1]),
        ("1, <=50K\n1, >50K\n", {}, [-1, 1]),
    ],
)
def test_classes(read, text, options, signs):
    assert matrix(read(text, label=2, **options)) == [[sign, sign] for sign in signs]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (THREE, {"label": "kind"}, "choose a class with --positive"),
        (THREE, {"label": 2, "positive": "fir"}, "'fir' never occurs in column 2 (kind)"),
        (THREE, {"label": 2, "positive": "oak", "negative": "fir"}, "--negative 'fir' never"),
        (THREE, {"label": 2, "positive": "oak", "negative": "oak"}, "the same class"),
        (THREE, {"label": 3}, "there is no column '3'"),
        (THREE, {"label": 2, "columns": "kind"}, "is the label"),
        (THREE, {"label": 2, "ignore": "x"}, "no column is left"),
        (THREE, {"label": 2, "bias": "one"}, "--bias: 'one' is not a number"),
        (THREE, {"positive": "oak"}, "name the column with --label"),
        (THREE + "4,Oak.\n", {"label": 2, "positive": "oak"}, "line 5, column 2 (kind): 'Oak.'"),
        (THREE + "4,\n", {"label": 2, "positive": "oak"}, "line 5, column 2 (kind): the cell is"),
        ("l,oak\n2,oak\n3,ash\n", {"label": 2}, "line 1, column 1: 'l' is not a number"),
        ("0,1,y\n5,6,0\n7,8,1\n", {"label": 3, "positive": 1}, "give --header"),
        ("0,1,y\n5,3,a\n4,2,b\n3,1,b\n", {"label": 3, "positive": "a"}, "give --header"),
        ("k,19,20\na,1,2\na,1,2\nb,3,4\nb,3,4\n", {"label": 1, "positive": "a"}, "give --header"),
    ],
)
def test_refusals(refusal, text, options, message):
    assert message in refusal(text, **options)


def test_a_header_of_numbers_is_known_by_the_name_of_the_label(read):
    system = read("kind,2019,2020\na,1,2\nb,3,4\n", label="kind")
    assert system.column_names == ("2019", "2020", "bias")
    assert system.notes[0] == "1 positive (b) and 1 negative (a) by column 1 (kind)"


@pytest.mark.parametrize(
    "kind", [list, np.array, sparse.csr_matrix, sparse.coo_array, pd.DataFrame]
)
@pytest.mark.parametrize("labels", [list, np.array, pd.Series, pd.DataFrame])
def test_points_from_python(kind, labels):
    system = labelled(kind([[0.1, 0.0], [0.0, 2.0]]), labels([1.0, -1.0]))
    assert matrix(system) == [[Fraction(0.1), 0, 1], [0, -2, -1]]


@pytest.mark.parametrize("X", [[[0.1]] * 2, np.float32([[0.1]] * 2), pd.DataFrame([[0.1]] * 2)])
def test_floats_as_their_shortest_decimals(X):
    assert matrix(labelled(X, [1, 0], floats="decimal", bias=0.1))[0] == [Fraction(1, 10)] * 2


def test_a_frame_keeps_long_integers_beside_floats_and_gaps():
    long = pd.array([2**62 + 1, None, 1], dtype="Int64")
    frame = pd.DataFrame({"n": long, "f": [0.5, 1, 2], "kind": ["b", "a", "a"]})
    system = load(frame, label="kind", drop_incomplete=True)
    assert matrix(system) == [[2**62 + 1, 0.5, 1], [-1, -2, -1]]
    assert (system.column_names, system.row_names) == (("n", "f", "bias"), ("row 1", "row 3"))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1], [2]], [1], "X has 2 rows, but y has 1"),
        ([[1], [2]], [1, 0, 1], "X has 2 rows, but y has 3"),
        ([[1], [2, 3]], [1, 0], "row 2 has 2 entries"),
        ([[1], [np.nan]], [1, 0], "row 2, column 1: nan is missing or NaN"),
        (np.ma.masked_equal([[1], [2]], 2), [1, 0], "row 2, column 1"),
        ([[1], [2]], [1, None], "row 2, column 2"),
        ([[1], [2j]], [1, 0], "2j is not a rational number"),
        (np.zeros(2), [1, 0], "two axes"),
        (sparse.coo_array((10**7, 10**4)), [], "past the limit"),
    ],
)
def test_bad_points_from_python(X, y, message):
    with pytest.raises(InputError, match=message):
        labelled(X, y)


@pytest.mark.parametrize("mark", ["\u200b", "\ufeff", "\u200e", "\u00a0", " "])
def test_a_character_that_cannot_be_seen_makes_no_new_class(read, mark):
    system = read(f"1,yes\n2,{mark}yes\n3,no\n", label=2, positive="yes", bias=0)
    assert system.numerators == ((1,), (2,), (-3,))


@pytest.mark.parametrize(
    ("labels", "options"), [("yes Yes", {}), ("M m B", {"positive": "M"}), ("y Y", {})]
)
def test_a_slip_of_case_makes_no_new_class(refusal, labels, options):
    text = "".join(f"1,{label}\n" for label in labels.split())
    assert "line 2, column 2: " in (message := refusal(text, label=2, **options))
    assert "nearly the label" in message


def test_case_parts_the_letters_of_an_alphabet(read):
    system = read("".join(f"1,{each}\n" for each in "aAbBcCdDeEfF"), label=2, positive="a", bias=0)
    assert system.numerators == ((1,), *[(-1,)] * 11)


def test_a_feature_may_be_named_y():
    frame = pd.DataFrame({"x": [1, 2], "y": [3, 4]})
    assert labelled(frame, [1, 0], columns="y", bias=0).numerators == ((3,), (-4,))
