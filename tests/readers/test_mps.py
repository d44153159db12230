import random

import highspy
import pytest

from tests.readers.reference import rows


def model(kind="G", rhs=" rhs r 5\n", more="", marked=False):
    """One free row r over one column x."""
    column = " x r 2 cost 1\n"
    if marked:
        column = f" m 'MARKER' 'INTORG'\n{column} m 'MARKER' 'INTEND'\n"
    return f"NAME\nROWS\n N cost\n {kind} r\nCOLUMNS\n{column}RHS\n{rhs}{more}ENDATA\n"


def interval(system, prefix):
    lower = upper = None
    for name, ([a], relation, b) in zip(system.row_names, rows(system)):
        if name.startswith(prefix):
            lower = b if a > 0 else lower
            upper = -b if a < 0 else b if relation == "=" else upper
    return lower, upper


@pytest.mark.parametrize(
    ("kind", "spread", "expected"),
    [
        *[("G", 3, (5, 8)), ("G", -3, (5, 8)), ("L", 3, (2, 5)), ("L", -3, (2, 5))],
        *[("E", 3, (5, 8)), ("E", -3, (2, 5)), ("G", 0, (5, 5))],
    ],
)
def test_ranges(read, kind, spread, expected):
    assert interval(read(model(kind, more=f"RANGES\n set r {spread}\n")), "r") == expected


@pytest.mark.parametrize(
    ("bounds", "marked", "expected", "note"),
    [
        ([], False, (0, None), "1 from the implied x ≥ 0"),
        (["UP set x -3"], False, (None, -3), "a negative UP with no lower bound"),
        (["UP set x -3", "LO set x 0"], False, (0, -3), "0 from the implied"),
        (["UP set x 0"], False, (0, 0), ""),
        (["UP x 4", "MI x"], False, (None, 4), "MI leaves the upper bound alone"),
        (["UP set x 4", "PL set x"], False, (0, None), ""),
        (["FR set x 0"], False, (None, None), ""),
        (["FX set x 1D1"], False, (10, 10), ""),
        (["LO set x -Inf", "UP set x 1e30"], False, (None, None), "1e30 or more is no bound"),
        (["BV set x"], False, (0, 1), "integrality dropped for x"),
        (["LI set x 2", "UI set x 3"], False, (2, 3), "integrality dropped for x"),
        (["UP one x 4", "UP two x 9"], False, (0, 4), "only the first BOUNDS set"),
        ([], True, (0, 1), "integers with no bounds lie in [0, 1]"),
        (["LO set x 2"], True, (2, None), "integrality dropped for x"),
    ],
)
def test_bounds_and_disputed_rules(read, bounds, marked, expected, note):
    system = read(model(more="BOUNDS\n" + "".join(f" {b}\n" for b in bounds), marked=marked))
    assert interval(system, "x") == expected
    assert note in "; ".join(system.notes)


@pytest.mark.parametrize(
    "text",
    [
        model().replace("ROWS", "OBJSENSE\n    MAX\nROWS"),
        model().replace("ROWS", "OBJSENSE\nMAXIMIZE\nROWS"),
        model().replace("ROWS", "OBJSENSE MAX\nROWS"),
        model(rhs=" r 5\n"),
        model(rhs=" rhs cost 9 r 5 $ a comment\n other r 7\n"),
        model(more="QUADOBJ\n x x 4\n"),
    ],
)
def test_what_changes_nothing(read, text):
    assert rows(read(text)) == [([2], ">=", 5), ([1], ">=", 0)]


def test_fixed_format_has_blanks_in_names_and_repeats_blank_names(read):
    system = read(
        "ROWS\n L  ROW 1\n E  ROW 2\nCOLUMNS\n"
        "    MY X      ROW 1              1.5\n"
        "              ROW 2               2.\n"
        "RHS\n"
        "              ROW 1                3   ROW 2              -.5\n"
        "ENDATA\n"
    )
    assert rows(system) == [([-1.5], ">=", -3), ([2], "=", -0.5), ([1], ">=", 0)]
    assert system.row_names == ("ROW 1", "ROW 2", "MY X (lower)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (model(more="SOS\n S1 SOS s 1\n"), "line 9: the section 'SOS' is not supported"),
        (model(more="QCMATRIX r\n x x 1\n"), "'QCMATRIX' is not supported"),
        (model(marked=True).replace("INTORG", "SOSORG"), "'SOSORG' is not supported"),
        (model(more="BOUNDS\n SC set x 4\n"), "line 10: 'x' is semi-continuous"),
        (model(more="BOUNDS\n XX set x 4\n"), "bound type 'XX'"),
        (model(more="BOUNDS\n UP set y 4\n"), "column 'y' is not declared"),
        (model(more="BOUNDS\n LO set x inf\n"), "NaN or infinite"),
        (model(rhs=" rhs s 5\n"), "line 8: row 's' is not declared"),
        (model(rhs=" rhs r 5 r 6\n"), "RHS gives row 'r' twice"),
        (model(rhs="RHS r 5\n"), "must start with a blank"),
        (model().replace("cost 1", "r 1"), "two entries in row 'r'"),
        (model().replace("cost 1", "cost"), "line 6: 'x r 2 cost' has the wrong number"),
        (model().replace("r 2", "r NaN"), "NaN or infinite"),
        (model("X"), "row type 'X'"),
        (model().replace("ENDATA", ""), "cut short"),
    ],
)
def test_refusals(refusal, text, message):
    assert message in refusal(text, "input.mps")


def test_random_programs_written_by_highs_read_back(read, tmp_path):
    chance, path = random.Random(7), tmp_path / "written.mps"

    def ends():
        lower, upper = sorted(chance.randint(-8, 8) / 4 for _ in range(2))
        return chance.choice(
            [(lower, upper), (lower, highspy.kHighsInf), (-highspy.kHighsInf, upper)]
        )

    for _ in range(40):
        solver, width = highspy.Highs(), chance.randint(1, 4)
        solver.silent()
        bounded = [([int(i == j) for i in range(width)], ends()) for j in range(width)]
        constrained = [(chance.choices([-2.5, 1, 3], k=width), ends()) for _ in range(3)]
        for _, (lower, upper) in bounded:
            solver.addVar(lower, upper)
        for a, (lower, upper) in constrained:
            solver.addRow(lower, upper, width, range(width), a)
        solver.writeModel(str(path))
        expected = []
        for a, (lower, upper) in constrained + bounded:
            sides = [(a, ">=", lower), ([-entry for entry in a], ">=", -upper)]
            finite = [side for side in sides if side[2] != -highspy.kHighsInf]
            expected += [(a, "=", lower)] if lower == upper else finite
        assert rows(read(path.read_text())) == expected
