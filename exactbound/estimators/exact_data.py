"""The numbers of a training run, read as decimals or as binary fractions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.estimators.training import Reals, Task, Training
from exactbound.exact.numbers import Floats, Vector, rational
from exactbound.readers.numerals import Numerals
from exactbound.support import arrays

# Arrays of Python integers or of rationals, whose arithmetic is exact.
Exact = NDArray[np.object_]


class ExactData:
    """Converts each part when it is first needed, since a check may need few exact numbers."""

    def __init__(self, training: Training, floats: Floats) -> None:
        self.training, self.floats = training, floats
        self.rate = rational(float(training.classifier.eta0), floats)

    def doubles(self, values: Reals) -> Reals:
        """The doubles nearest to what these floats are read as."""
        if self.floats == "binary" or values.dtype == np.float64:
            return np.asarray(values, np.float64)
        distinct, places = np.unique(values, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[places]

    @cached_property
    def nearest(self) -> Reals:
        """`doubles` of the points' entries."""
        return self.doubles(self.training.points.values)

    @cached_property
    def scaled(self) -> tuple[Exact, int]:
        """The points' entries as integers, and their one denominator."""
        convert = _decimals if self.floats == "decimal" else _binary_fractions
        return convert(self.nearest)

    def initial(self, task: Task) -> Vector:
        return arrays.vector(task.initial, "coef_init", self.floats)

    def weights(self, task: Task) -> Exact:
        """Each row's class weight times its sample weight."""
        distinct, places = np.unique(self.training.sample_weights, return_inverse=True)
        by_sample = np.array(arrays.vector(distinct, "sample_weight", self.floats), object)
        return np.asarray(task.by_class(self.class_weights) * by_sample[places])

    @cached_property
    def class_weights(self) -> Exact:
        training = self.training
        if self.floats == "decimal" and training.classifier.class_weight == "balanced":
            counts = np.bincount(training.labels).tolist()
            return np.array([mpq(sum(counts), len(counts) * count) for count in counts], object)
        return np.array(arrays.vector(training.class_weights, "class_weight", self.floats), object)

    def rows(
        self, numbers: Sequence[int], factors: Sequence[Any], bias: mpq
    ) -> tuple[list[list[int]], list[int]]:
        """These points times the factors, with a bias unless it is 0, for `System.from_scaled`."""
        starts, columns, _ = self.training.points
        integers, denominator = self.scaled
        arrays.check_size(len(numbers), self.training.dimension + 1)
        rows, denominators = [], []
        for number, factor in zip(numbers, map(mpq, factors)):
            row = [0] * self.training.dimension
            span = slice(starts[number], starts[number + 1])
            top = int(factor.numerator * bias.denominator)
            for column, entry in zip(columns[span].tolist(), integers[span].tolist()):
                row[column] += top * entry
            if bias:
                row.append(int(factor.numerator * bias.numerator) * denominator)
            rows.append(row)
            denominators.append(int(factor.denominator * bias.denominator) * denominator)
        return rows, denominators


def _decimals(doubles: Reals) -> tuple[Exact, int]:
    distinct, places = np.unique(doubles, return_inverse=True)
    integers, denominator = Numerals().row(list(map(repr, distinct.tolist())) or [0])
    return np.array(integers, object)[places], denominator


def _binary_fractions(doubles: Reals) -> tuple[Exact, int]:
    """Each double is 0, or an odd integer times a power of two."""
    fractions, exponents = np.frexp(doubles)
    mantissas = np.ldexp(fractions, 53).astype(np.int64)
    zeros = np.frexp(mantissas & -mantissas | 2**53 * (mantissas == 0))[1] - 1
    powers = exponents - 53 + zeros
    least = int(powers.min(initial=0))
    return (mantissas >> zeros).astype(object) << (powers - least), 2**-least
