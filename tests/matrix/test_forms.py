"""Every form of a matrix answers as plain lists of integers do."""

import pickle
import subprocess
import sys
from fractions import Fraction
from math import gcd
from random import Random

import numpy as np
import pytest
from flint import fmpz_mat
from scipy import sparse

from exactbound import InputError, NotDecided, System
from exactbound.exact.linear import gram_determinant
from exactbound.matrix import rank
from exactbound.matrix.array import ArrayMatrix
from exactbound.matrix.dense import DenseMatrix
from exactbound.matrix.from_numpy import from_array
from exactbound.matrix.sparse import SparseMatrix
from exactbound.volumes.bits import bit_length
from exactbound.volumes.lines import Lines, group_by_line

ENTRIES = {
    "bytes": [0, 0, 1, -2, 6, 127, -127, -128],
    "words": [0, 3, -(2**31), 2**40 + 1, 2**63 - 1, 1 - 2**63, -6],
    "doubles": [0, 0, 3 * 2**70, -(2**53 - 1) * 2**30, 6, -(2**90)],
}


def forms(rows):
    dense = DenseMatrix(map(tuple, rows), len(rows[0]))
    fits = max(dense.sizes) < 2**63
    array, _ = from_array(np.array(rows, np.int64 if fits else float))
    return dense, SparseMatrix(dense.sparse_rows, dense.width), array


def listed(matrix):
    return list(map(list, matrix))


@pytest.mark.parametrize("kind", ENTRIES)
def test_operations_agree_with_lists(kind, monkeypatch):
    monkeypatch.setattr("exactbound.matrix.array.FLINT_ENTRIES", 20)
    random = Random(kind)
    for _ in range(40):
        m, n = random.randint(1, 5), random.randint(1, 8)
        rows = [random.choices(ENTRIES[kind], k=n) for _ in range(m)] + [[0] * n]
        x = [random.randint(-(2**200), 2**200) >> random.randrange(200) for _ in range(n)]
        factors = random.choices([1, -1, *random.choice([[], [3], [2**62 + 1]])], k=m + 1)
        over = random.choices([1, 4, 2**80, *random.choice([[], [6]])], k=m + 1)
        contents = [gcd(*row) * (1 if next(filter(None, row), 1) > 0 else -1) for row in rows]
        fractions = [[Fraction(e, d) for e in row] for row, d in zip(rows, over)]
        bits = sum(
            e.numerator.bit_length() + e.denominator.bit_length() for r in fractions for e in r
        )
        for matrix in forms(rows):
            assert listed(matrix) == rows
            assert matrix.times(x) == [sum(map(int.__mul__, row, x)) for row in rows]
            assert matrix.norms_squared == [sum(e * e for e in row) for row in rows]
            assert matrix.sizes == [max(map(abs, row)) for row in rows]
            assert matrix.contents == contents
            assert matrix.inner_products() == [tuple(matrix.times(row)) for row in rows]
            assert matrix.used_columns == [j for j in range(n) if any(row[j] for row in rows)]
            assert matrix.fraction_bits(over) == bits
            assert listed(matrix.transposed()) == list(map(list, zip(*rows)))
            assert listed(matrix.take([m, 0]).take_columns([n - 1])) == [[0], rows[0][-1:]]
            assert listed(matrix.with_row(tuple(x))) == [*rows, x]
            assert listed(matrix.with_column(factors)) == [[*r, f] for r, f in zip(rows, factors)]
            assert listed(matrix.multiplied(factors)) == [
                [e * f for e in row] for row, f in zip(rows, factors)
            ]
            assert listed(matrix.divided([c or 2**99 for c in contents])) == [
                [e // (c or 1) for e in row] for row, c in zip(rows, contents)
            ]
            assert np.allclose(matrix.doubles(over), np.array(fractions, float), 1e-15, 0)
            ones = matrix.compressed_doubles(over).take(np.array([m, 0])).times(np.eye(n)[0])
            assert np.allclose(ones, [0, float(fractions[0][0])], 1e-15, 0)
            assert pickle.loads(pickle.dumps(matrix)) == forms(rows)[0]
            integers = matrix.machine_integers()
            assert rows == integers.tolist() if max(matrix.sizes) < 2**63 else integers is None


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.float16, np.uint8, np.uint64, bool])
@pytest.mark.parametrize("density", [0.05, 1])
def test_arrays_mean_their_exact_values(dtype, density):
    random = np.random.default_rng(1)
    array = random.random((70, 30)) * 2.0 ** random.integers(-14, 8, (70, 30))
    array = (array * (random.random(array.shape) < density)).astype(dtype)
    array[0, 0] = np.iinfo(dtype).max if dtype == np.uint64 else 1
    relations = ["<", ">="] * 35
    exact = System([list(map(Fraction, row)) for row in array.tolist()], relations=relations)
    for given in [array, *([sparse.coo_array(array)] if dtype != np.float16 else [])]:
        system = System(given, relations=relations)
        assert system == exact
        assert bit_length(system) == bit_length(exact)
        assert Lines.of(system) == Lines.of(exact)
    array[:] = 0
    assert system == exact


def test_floats_that_no_scaling_keeps_in_range():
    array = np.ones((50, 50))
    array[0, :2] = 5e-324, -1.7e308
    assert System(array).A[0][:3] == (Fraction(5e-324), Fraction(-1.7e308), 1)
    array[3, 4] = np.inf
    for given in (array, sparse.csr_array(np.where(np.isinf(array), array, 0))):
        with pytest.raises(InputError, match="row 4 of A, entry 5"):
            System(given)


def test_large_input_is_not_written_out():
    system = System(np.random.default_rng(0).integers(0, 256, (900, 30), np.uint8))
    assert isinstance(system.matrix, ArrayMatrix)
    assert (system.rank, len(system.sides), len(Lines.of(system))) == (30, 900, 900)
    assert "rows" not in vars(system.matrix)
    wide = System.from_sparse(({i: 2, 10**5 - 1: 4} for i in range(2000)), 10**5, [6] * 2000)
    assert (wide.rank, wide.sides[7].norm_squared) == (2000, Fraction(5, 9))
    with pytest.raises(NotDecided, match="zeros too"):
        wide.numerators  # noqa: B018


def test_sparse_input_needs_no_numpy():
    script = (
        "import sys; from exactbound import System;"
        "system = System.from_sparse(({i: 1, 999: 1} for i in range(99)), 1000, [1] * 99);"
        "assert system.rank == 99 and 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_gram_determinants_of_long_sparse_lines():
    random = Random(3)
    rows = [{j: random.randint(1, 9) for j in random.sample(range(0, 99, 9), 4)} for _ in range(6)]
    lines = Lines.of(System.from_sparse(rows, 100, [1] * 6))
    for subset in ([0], [1, 4], range(6)):
        assert lines.gram(subset) == gram_determinant([lines.vectors[i] for i in subset])


def test_rows_group_by_line_whatever_their_sign_and_length():
    rows = [[0, 2, -4], [0, 0, 0], [1, 0, 2**70], [0, -3, 6], [-1, 0, -(2**70)], [0, 1, 2]]
    assert all(group_by_line(matrix) == [[0, 3], [2, 4], [5]] for matrix in forms(rows))


@pytest.mark.parametrize("prime", [2, rank.FIRST_PRIME])
def test_the_minor_is_nonsingular_and_as_large_as_the_rank(prime, monkeypatch):
    monkeypatch.setattr(rank, "FIRST_PRIME", prime)  # 2 is often unlucky
    random = np.random.default_rng(2)
    for _ in range(60):
        m, n, inner = random.integers(1, 50, 3)
        density = random.choice([0.03, 0.1, 1])
        left = random.integers(-2, 3, (m, inner)) * (random.random((m, inner)) < density)
        right = random.integers(-2, 3, (inner, n)) * (random.random((inner, n)) < density)
        product = left @ right * random.choice([1, 2])
        for matrix in forms(product.tolist()):
            rows, columns = rank.largest_minor(matrix)
            assert len(rows) == len(columns) == fmpz_mat(product.tolist()).rank()
            assert not rows or fmpz_mat(product[np.ix_(rows, columns)].tolist()).det()
