"""The numbers of a training run, read as decimals or as binary fractions."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from operator import mul

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.crosscheck.kernels import Reals
from exactbound.crosscheck.library import Task, Training
from exactbound.exact.numbers import Floats, rational, scaled
from exactbound.readers.numerals import Numerals
from exactbound.support import arrays
from exactbound.system import System

# Inside this range, nothing in `kernels.sure_decisions` overflows or underflows.
_SAFE_RANGE = (mpq(1, 10**40), mpq(10**40))


class ExactData:
    """The data as integers over `denominator`, and as the doubles nearest to those values."""

    def __init__(self, training: Training, floats: Floats) -> None:
        self.training, self.floats = training, floats
        starts, columns, values = training.rows
        convert = _decimals if floats == "decimal" else _binary_fractions
        integers, self.denominator, doubles = convert(values)
        self.doubles = (starts, columns, doubles)
        entries, indices = integers.tolist(), columns.tolist()
        self.rows = [(indices[a:b], entries[a:b]) for a, b in pairwise(starts.tolist())]
        self.decay = rational(training.decay, floats)
        sizes = abs(doubles[doubles != 0])
        self.safe = not len(sizes) or in_safe_range([mpq(sizes.min()), mpq(sizes.max())])

    def product(self, row: int, w: list[int]) -> int:
        """w·x for that row, times the denominator."""
        columns, entries = self.rows[row]
        return sum(map(mul, map(w.__getitem__, columns), entries))

    def steps(self, task: Task) -> list[mpq]:
        """Each row's step size: eta0 times its class weight and its sample weight."""
        eta = rational(self.training.fitted.eta0, self.floats)
        by_class = [eta * weight for weight in self._class_weights()]
        return [
            (by_class[own] if weighted else eta) * weight
            for own, weighted, weight in zip(self.training.classes, task.weighted, self._weights)
        ]

    @cached_property
    def _weights(self) -> list[mpq]:
        distinct, places = np.unique(self.training.sample_weights, return_inverse=True)
        exact = arrays.vector(distinct, "sample_weight", self.floats)
        return [exact[place] for place in places]

    def _class_weights(self) -> Iterable[mpq]:
        if self.floats == "decimal" and self.training.fitted.class_weight == "balanced":
            counts = np.bincount(self.training.classes).tolist()
            return [mpq(sum(counts), len(counts) * count) for count in counts]
        return arrays.vector(self.training.class_weights, "class_weight", self.floats)

    def mistakes(self, task: Task, coefficients: Reals, intercept: float) -> int:
        """How many rows these weights, at their binary values, leave with a margin of 0 or less."""
        (*w, offset), _ = scaled(map(rational, [*coefficients.tolist(), intercept]))
        offset *= self.denominator
        signs = enumerate(task.signs.astype(int).tolist())
        return sum(sign * (self.product(row, w) + offset) <= 0 for row, sign in signs)

    def system(self, task: Task) -> System:
        """The inequalities that a separator satisfies."""
        fitted = self.training.fitted
        arrays.check_size(len(self.rows), fitted.n_features_in_ + 1)
        rows = []
        for (columns, entries), sign in zip(self.rows, task.signs.astype(int).tolist()):
            row = [0] * fitted.n_features_in_ + [sign * self.denominator * bool(self.decay)]
            for column, entry in zip(columns, entries):
                row[column] += sign * entry
            rows.append(row)
        return System.from_scaled(rows, [self.denominator] * len(rows))


def _decimals(values: Reals) -> tuple[NDArray[np.object_], int, Reals]:
    distinct, places = np.unique(values, return_inverse=True)
    if distinct.dtype == np.float32:
        distinct = distinct.astype(str).astype(float)  # doubles with the same shortest decimals
    integers, denominator = Numerals().row(list(map(repr, distinct.tolist())) or [0])
    # Adding 0 copies each integer, so that those of one row lie together in memory.
    return np.array(integers, object)[places] + 0, denominator, distinct[places]


def _binary_fractions(values: Reals) -> tuple[NDArray[np.object_], int, Reals]:
    """Each double is 0, or an odd integer times a power of two."""
    fractions, exponents = np.frexp(doubles := values.astype(float))
    mantissas = np.ldexp(fractions, 53).astype(np.int64)
    zeros = np.frexp(mantissas & -mantissas | 2**53 * (mantissas == 0))[1] - 1
    powers = exponents - 53 + zeros
    least = int(powers.min(initial=0))
    return (mantissas >> zeros).astype(object) << (powers - least), 2**-least, doubles


def in_safe_range(values: Iterable[mpq]) -> bool:
    return all(_SAFE_RANGE[0] <= abs(value) <= _SAFE_RANGE[1] for value in values if value)
