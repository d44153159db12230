"""Ax = b as analysts keep it: Matrix Market, .npz and .mat, with --rhs and --relation."""

import io
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io
from scipy import sparse

from exactbound import InputError, feasible, load
from tests.readers.reference import matrix, rows

A = np.array([[1.0, 0.0], [0.0, 0.5], [-1.0, -1.0]])
B = np.array([0.0, 1.0, 2.5])
WHOLE = [(list(row), "=", b) for row, b in zip(A, B)]
GENERAL = "%%MatrixMarket matrix coordinate real general\n"
SYMMETRIC = GENERAL.replace("general", "symmetric")


def saved(write, *arguments, **keywords):
    write(file := io.BytesIO(), *arguments, **keywords)
    return file.getvalue()


def mat(version="5", **variables):
    return saved(scipy_io.savemat, variables, format=version, do_compression=True)


@pytest.mark.parametrize(
    ("form", "kind", "symmetry"),
    list(
        product(
            [np.array, sparse.coo_array], [int, float], ["general", "symmetric", "skew-symmetric"]
        )
    ),
)
def test_every_layout_that_scipy_writes(read, form, kind, symmetry):
    entries = np.random.default_rng(1).integers(-3, 4, (4, 4)).astype(kind)
    mirrored = {"general": entries[:3], "symmetric": entries + entries.T}
    entries = mirrored.get(symmetry, entries - entries.T)
    data = saved(scipy_io.mmwrite, form(entries), symmetry=symmetry)
    assert symmetry.encode() in data
    assert matrix(read(data, "misnamed.csv")) == entries.tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GENERAL + "% note\n\n1 2 1\n1 2 0.1\n", [[0, Fraction(1, 10)]]),
        (GENERAL + "2 1 2\n1 1 .1\n1 1 2D-1\n", [[Fraction(3, 10)], [0]]),
        (SYMMETRIC.replace("real", "pattern") + "2 2 2\n1 1\n2 1\n", [[1, 1], [1, 0]]),
        ("%%matrixmarket MATRIX array complex hermitian\n2 2\n1 0\n2 0\n3 0\n", [[1, 2], [2, 3]]),
        ("%%MatrixMarket vector coordinate real general\n2 1\n2 5\n", [[0], [5]]),
    ],
)
def test_matrix_market_is_read_exactly(read, text, expected):
    assert matrix(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 2 1\n1 1 1\n", "no line starts with %%MatrixMarket"),
        ("%%MatrixMarket matrix coordinate\n", "four words"),
        (GENERAL.replace("real", "text"), "'text' is not one of"),
        (GENERAL, "cut short"),
        (GENERAL + "2 2\n", "line 2: it must give the numbers of rows, columns, entries"),
        (GENERAL + "2 2 2\n1 1 1\n", "1 of 2 entries"),
        (GENERAL + "2 2 1\n1 1 1\n2 2 1\n", "line 4: the size calls for 1 entries"),
        (GENERAL + "2 2 1\n0 1 1\n", "line 3: the row is '0'"),
        (GENERAL + "2 2 1\n1 3 1\n", "line 3: the column is '3'"),
        (GENERAL + "2 2 1\n1 1\n", "line 3 has 2 fields"),
        (GENERAL + "2 2 1\n1 1 nan\n", "line 3: 'nan' is NaN"),
        (GENERAL + "9999999999 2 1\n", "past the limit"),
        (GENERAL.replace("real", "complex") + "1 1 1\n1 1 1 2\n", "complex, not real"),
        (SYMMETRIC + "2 3 0\n", "must be square"),
        (SYMMETRIC + "2 2 2\n2 1 1\n1 2 1\n", "line 4: row 1, column 2 has a value already"),
        (GENERAL.replace("general", "skew-symmetric") + "1 1 1\n1 1 1\n", "zeros on its diagonal"),
    ],
)
def test_bad_matrix_market(refusal, text, message):
    assert message in refusal(text, "input.mtx")


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia"])
def test_scipy_npz(read, layout):
    data = saved(sparse.save_npz, sparse.coo_array(A).asformat(layout))
    assert rows(read(data, rhs=B, relation="=")) == WHOLE


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (saved(np.savez, A=A, b=B, x=np.ones(2)), {}),
        (saved(np.savez_compressed, A, B), {"rhs": "arr_1"}),
        (mat(A=A, b=B, other=np.eye(3), title="text"), {}),
        (mat("4", A=A, b=B[:, None]), {}),
        (mat(Problem={"A": sparse.csc_array(A), "b": sparse.csc_array(B[:, None]), "id": 7}), {}),
        (mat(K=A, M=np.eye(2), f=B), {"variable": "K", "rhs": "f"}),
        (b" 1 0\n 0 5e-1\n -1 -1\n", {"rhs": B}),
    ],
    ids=range(7),
)
def test_named_arrays(read, data, options):
    assert rows(read(data, "input.mat", relation="=", **options)) == WHOLE


def test_named_points_and_labels(read):
    for data in mat(X=A, y=[[1], [-1], [1]]), saved(np.savez, X=A, y=["b", "a", "b"]):
        assert matrix(read(data, label="y", bias=0)) == [[1, 0], [0, -0.5], [-1, -1]]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (mat(K=A, M=A), {}, "choose the matrix with --variable"),
        (mat(X=A, y=B), {}, "give --rhs y if it is b, --label y"),
        (mat(A=A), {"variable": "K"}, "no variable 'K'"),
        (mat(A=A * 1j), {}, "not real numbers"),
        (mat(A=A, b=A), {}, "so is not b"),
        (mat(A=A, b=B[:2]), {}, "A has 3 rows, but b from the variable b has 2"),
        (mat(title="text"), {}, "no matrix"),
        (mat(A=A)[:-9], {}, "damaged"),
        (saved(scipy_io.savemat, {"A": A}).replace(b"\x09\0\0\0", b"\x0e\0\0\0"), {}, "damaged"),
        (b"MATLAB 7.3".ljust(126) + b"IM", {}, "save it again with -v7"),
        (saved(np.savez, A=np.array([Fraction(1)])), {}, "not a .npz file of numbers"),
        (
            saved(np.savez, format="csr", shape=[1, 1], data=[1], indices=[9], indptr=[0, 1]),
            {},
            "damaged",
        ),
    ],
    ids=range(12),
)
def test_bad_named_arrays(refusal, data, options, message):
    assert message in refusal(data, **options)


@pytest.mark.parametrize(
    "data",
    [
        b"0\n1\n2.5\n",
        b"0 1 2.5",
        b"b\n0\n1\n2.5\n",
        b"[0, 1, 2.5]",
        b"# Ax = b\n0\n1\n2.5\n",
        pd.Series(B).to_csv().encode(),
        saved(np.savetxt, B),
        saved(np.save, B),
        saved(scipy_io.mmwrite, B[:, None]),
        mat(f=B),
    ],
    ids=range(10),
)
def test_a_right_side_in_its_own_file(tmp_path, data):
    (tmp_path / "b").write_bytes(data)
    assert rows(load(A, rhs=tmp_path / "b", relation="=")) == WHOLE


def test_a_mat_file_that_unpacks_past_the_limit(refusal, monkeypatch):
    monkeypatch.setattr("exactbound.readers.source.MAX_BYTES", 2**20)
    assert "past the limit of 1 MiB" in refusal(mat(A=np.zeros((400, 400))))


def test_bad_right_sides_and_relations(refusal, tmp_path):
    (path := tmp_path / "b").write_text("5 6\n7 8\n")
    assert "--rhs: " in refusal("1,2\n", rhs=path)
    assert "2 × 2 numbers, not one vector" in refusal("1,2\n", rhs=path)
    assert "b is given twice" in refusal("x,b\n1,2\n", rhs=[1])
    assert "--relation takes >" in refusal("1,2\n", relation="!=")
    assert "not for labelled data" in refusal("1,a\n2,b\n", label=2, relation="=")
    with pytest.raises(InputError, match="A has 3 rows, but b from rhs has 2"):
        load(A, rhs=[1, 2])


def test_the_relation_changes_the_problem(read):
    text = "x,y,b\n1,1,2\n1,-1,0\n2,1,4\n"
    assert feasible(read(text)).feasible
    assert not feasible(read(text, relation="=")).feasible
    assert rows(read(text, relation="<="))[0] == ([-1, -1], ">=", -2)
    assert rows(read("[[1, 2]]", relation="=", rhs=[3])) == [([1, 2], "=", 3)]


def test_convert_does_not_write_over_the_right_side(cli, tmp_path):
    (tmp_path / "A.csv").write_text("1,2\n")
    (side := tmp_path / "b.txt").write_text("3\n")
    assert cli("convert", tmp_path / "A.csv", "--rhs", side, "--relation", "=").json["b"] == ["3"]
    assert cli("convert", tmp_path / "A.csv", "--rhs", side, "-o", side).status == 2
    assert side.read_text() == "3\n"
