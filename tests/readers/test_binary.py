"""Workbooks and .npy files."""

import io
import zipfile
from datetime import date
from fractions import Fraction

import numpy as np
import openpyxl
import pytest

from tests.readers.reference import matrix, rows


def workbook(edit=("", ""), **sheets):
    """A workbook, with one replacement made in its XML."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, grid in sheets.items():
        sheet = book.create_sheet(title)
        for row in grid:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).decode().replace(*edit))
    return edited.getvalue()


def npy(array):
    np.save(saved := io.BytesIO(), array)
    return saved.getvalue()


def test_a_sheet_reads_as_it_was_typed(read):
    grid = [["Title"], [], [None, "x", "y", "b"], [None, 5.1, "1/3", 2], [None, 1e-7, True, 1.234]]
    system = read(workbook((">5.1<", ">5.0999999999999996<"), notes=[["Read me"]], data=grid))
    assert rows(system) == [
        ([Fraction(51, 10), Fraction(1, 3)], ">", 2),
        ([Fraction(1, 10**7), 1], ">", Fraction(1234, 1000)),
    ]
    assert system.row_names == ("row 4", "row 5")
    assert "sheet data" in system.notes


def test_a_formula_counts_by_its_saved_value(read, refusal):
    grid = [[1, 2], [3, "=A1+5"]]
    assert matrix(read(workbook(("</f><v />", "</f><v>6</v>"), data=grid))) == [[1, 2], [3, 6]]
    message = refusal(workbook(data=grid), drop_incomplete=True)
    assert "row 2, column 2: the formula has no saved value" in message


def test_choosing_a_sheet(read, refusal):
    book = workbook(first=[[1]], second=[[2]])
    assert "choose one with --sheet" in refusal(book)
    assert "no sheet 'third'" in refusal(book, sheet="third")
    assert matrix(read(book, sheet="second")) == matrix(read(book, sheet=2)) == [[2]]


def test_bad_workbooks(refusal, monkeypatch):
    assert "'2024-01-02 00:00:00' is not a number" in refusal(workbook(s=[[1], [date(2024, 1, 2)]]))
    assert "other decimal mark" in refusal(workbook(s=[["1,5", 1.234]]))
    assert "rows are past the limit" in refusal(workbook(('r="2"', 'r="9999999999"'), s=[[1], [2]]))
    assert "damaged" in refusal(workbook(("</sheetData>", ""), s=[[1]]))
    monkeypatch.setattr("exactbound.readers.source.MAX_BYTES", 2**20)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**21)
    assert "past the limit of 1 MiB" in refusal(packed.getvalue())


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "f2", "longdouble"])
def test_npy_floats(read, dtype):
    array = np.array([[0.1, 1], [2, 0]], dtype=dtype, order="F")
    assert matrix(read(npy(array)))[0] == [Fraction(*array[0, 0].as_integer_ratio()), 1]
    assert matrix(read(npy(array), label=2))[1] == [-2, -1]


def test_npy_integers_and_shortest_decimals(read):
    assert matrix(read(npy(np.uint64([[2**64 - 1]])))) == [[2**64 - 1]]
    assert matrix(read(npy(np.float32([[0.1]])), floats="decimal")) == [[Fraction(1, 10)]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (npy([[1, np.inf]]), "row 1, column 2: 'inf' is NaN or infinite"),
        (npy([[1j]]), "complex128, not real numbers"),
        (npy([[Fraction(1)]]), "not a .npy file of numbers"),
        (npy([1, 2]), "two axes"),
        (npy([[1]]).replace(b"(1, 1), }" + b" " * 12, b"(1000000000000, 1), }"), "not a .npy"),
    ],
    ids=range(5),
)
def test_bad_npy(refusal, data, message):
    assert message in refusal(data)
