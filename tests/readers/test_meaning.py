"""No file is read as another problem, and none that its own program reads is refused."""

import pytest

from exactbound import feasible
from tests.readers.reference import matrix, rows

PARALLEL = "begin\n 2 3 integer\n 1 1 1\n 2 1 1\nend\n"
MPS = "NAME b\nROWS\n N o\n L r\n G s\nCOLUMNS\n x r 1 s 1\nRHS\n R {}\n{}ENDATA\n"
NUMBERS = "1 1 5\n2 2 7\n3 1 -1\n3 2 -1\n"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("%%MatrixMarket matrix coordinate integer general\n%\n3 2 4\n" + NUMBERS, False),
        (PARALLEL, True),
        ("H-representation linearity 2 1 2\n" + PARALLEL, False),
        ("name H-representation linearity 2 1 2 " + PARALLEL.replace("\n", " "), False),
        (PARALLEL.strip() + " linearity 2 1 2", False),
        ("linearity 2 1,2\n" + PARALLEL, False),
        ("linearity 2, 1, 2 * no V-representation\n" + PARALLEL, False),
        ("linearity 2 1 2\n" + PARALLEL + "linearity 2 2 1\n", False),
        ("a convex hull, and equality is rare\nH-representation\n" + PARALLEL, True),
        ("***** linearity 2 1 2 *****\n" + PARALLEL, True),
        ("0 <= s,t <= 1\ns + t = 1\ns + 2t = 0\n", False),
        (MPS.format("r 1 s 2", ""), False),
        (MPS.format("r inf s 2", ""), True),
        (MPS.format("r 1e30 s 2e30", ""), True),
        (MPS.format("r 1 s -Infinity", ""), True),
        (MPS.format("r 3 s 2", "RANGES\n R r inf\nBOUNDS\nSOS\n"), True),
    ],
)
def test_verdicts(read, text, verdict):
    assert feasible(read(text)).feasible is verdict


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1\n1,-1\n-1,-1\n", "--header"),
        ("0\n1\n-1\n", "--header"),
        ("0,1,2,0\n5,1,3,1\n4,4,1,0\n", "--header"),
        ("400,450\n" + "0.5,0.25\n" * 5, "--header"),
        ("3 2 4\n" + NUMBERS, "the size of what follows"),
        ("3 2\n1 0\n0 1\n-1 -1\n", "the size of what follows"),
        ("POINTS\n" + NUMBERS, "line 1: 'POINTS' may say"),
        ("DIM = 3\n" + NUMBERS, "--no-header"),
        ("p cnf 3 4\n" + NUMBERS, "--no-header"),
        ("# name: A\n# type: sparse matrix\n" + NUMBERS, "line 2: "),
        ("The vertices of a tetrahedron\n" + NUMBERS.replace(" ", ","), "--no-header"),
        ("# name: A\n# type: matrix\n1\n# name: b\n# type: matrix\n2\n", "several of Octave's"),
        ("Ax <= b\nx,b\n1,2\n", "--relation"),
        ("Ax <= b\n" + NUMBERS, "--relation"),
        ("# each row: a·x = 0\n" + NUMBERS, "--relation"),
        ("row,col,value\n" + NUMBERS.replace(" ", ",")[6:], "--columns"),
        ("a,b,c\n1,2,3\n", "column 2 (b) could be the right side"),
        ("tri V-representation\n" + PARALLEL, "V-representation"),
        ("the nonnegative orthant\n" + PARALLEL, "line 1: nonnegative could be a keyword"),
        ("title\n1 1:1\n0 1:2\n", "line 1: 'title' is no point"),
        ("x <= y, z <= 1\n", "one inequality a line"),
        ("0 <= x, y >= 1\n", "one inequality a line"),
        ("x >= 1,5y <= 2\n", "write decimals with a point"),
        (MPS.format("r -inf", ""), "'-inf' is NaN or infinite"),
        (MPS.format("r inf", "RANGES\n R r 1\n"), "a range about an infinite right side"),
    ],
)
def test_refusals(refusal, text, message):
    assert message in refusal(text)


def test_an_option_settles_each_question(read):
    assert len(read("POINTS\n" + NUMBERS, header=False)) == 4
    assert len(read("3 2 4\n" + NUMBERS, header=False)) == 5
    assert rows(read("Ax <= b\nx,b\n1,2\n", relation="<=")) == [([-1], ">=", -2)]
    assert matrix(read("a,b,c\n1,2,3\n", columns="1-3")) == [[1, 2, 3]]
    assert rows(read("a,b,c\n1,2,3\n", columns="a,c")) == [([1, 3], ">", 2)]


def test_lists_of_names_and_of_inequalities(read):
    expected = rows(read("0 <= s\ns <= 1\n0 <= t\nt <= 1\n"))
    assert rows(read("0 <= s, t <= 1")) == expected
    assert rows(read("0 <= s <= 1, 0 <= t <= 1")) == expected
    assert rows(read("0 <= s; s <= 1\n0 <= t, 1 >= t")) == expected
    assert read("w[1,2] > 0, w[2,1] > 1").column_names == ("w[1,2]", "w[2,1]")


def test_the_origin_names_the_integers_that_were_relaxed(read):
    assert read(MPS.format("r 1", "BOUNDS\n BV B x\n")).origin.relaxed == ("x",)
    assert read(MPS.format("r 1", "")).origin.relaxed == ()


@pytest.mark.parametrize("text", ["x×2 ≥ 1", "α₁ − 1/2 ≤ 1", "2·x ≥ 1"])
def test_mathematics_in_utf_8_is_never_taken_for_another_encoding(read, text):
    assert read(text) == read(text.encode("utf-16"))
