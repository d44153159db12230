"""The numbers of a training run, read as decimals or as binary fractions."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import lcm

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.estimators.training import BinaryTask, Reals, Training
from exactbound.exact.numbers import Floats, Vector, rational
from exactbound.matrix import IntegerMatrix, sparse_matrix
from exactbound.matrix.array import odd_parts
from exactbound.readers.numerals import Numerals
from exactbound.support import arrays
from exactbound.support.budget import watched

# Arrays of Python integers or of rationals, whose arithmetic is exact.
Exact = NDArray[np.object_]

FEW_VALUES = 4096  # up to here it is quicker to convert each value once, and look entries up
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])


class ExactData:
    """Converts each part when it is first needed, since a check may need few exact numbers."""

    def __init__(self, training: Training, floats: Floats) -> None:
        self.training, self.floats = training, floats
        self.rate = rational(float(training.classifier.eta0), floats)

    def doubles(self, values: Reals) -> Reals:
        """The doubles nearest to what these floats are read as."""
        if self.floats == "binary" or values.dtype == np.float64:
            return np.asarray(values, np.float64)
        return _shortest_decimals(values)

    @cached_property
    def nearest(self) -> Reals:
        """`doubles` of the points' entries."""
        return self.doubles(self.training.points.values)

    @cached_property
    def scaled(self) -> tuple[Exact, int]:
        """The points' entries as integers, and their one denominator."""
        convert = _binary_fractions if self.floats == "binary" else _decimals
        distinct = np.unique(self.nearest)
        if len(distinct) > FEW_VALUES:
            return convert(self.nearest)
        integers, denominator = convert(distinct)
        return integers[np.searchsorted(distinct, self.nearest)], denominator

    def initial(self, task: BinaryTask) -> Vector:
        return arrays.vector(task.initial, "coef_init", self.floats)

    def weights(self, task: BinaryTask) -> Exact:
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
        self, numbers: Sequence[int], factors: Sequence[mpq | int], bias: mpq
    ) -> tuple[IntegerMatrix, list[int]]:
        """These points times the factors, with a bias unless it is 0, for `System.from_scaled`."""
        starts, columns, _ = self.training.points
        dimension = self.training.dimension
        rows, denominators = [], []
        for number, factor in zip(watched(numbers, "converting the rows"), factors):
            span = slice(starts[number], starts[number + 1])
            integers, denominator = self._convert(self.nearest[span])
            row: dict[int, int] = defaultdict(int)  # a sparse matrix may list a column twice
            top = int(factor.numerator * bias.denominator)
            for column, entry in zip(columns[span].tolist(), integers):
                row[column] += top * entry
            row[dimension] = int(factor.numerator * bias.numerator) * denominator
            rows.append(row)
            denominators.append(int(factor.denominator * bias.denominator) * denominator)
        return sparse_matrix(rows, dimension + bool(bias)), denominators

    def _convert(self, doubles: Reals) -> tuple[Sequence[int], int]:
        values = doubles.tolist() or [0.0]
        return Numerals().row(list(map(repr, values)) if self.floats == "decimal" else values)


def _binary_fractions(doubles: Reals) -> tuple[Exact, int]:
    odd, powers = odd_parts(np.asarray(doubles, np.float64))
    lowest_power = int(powers.min(initial=0))
    return odd.astype(object) << (powers - lowest_power), 2**-lowest_power


def _decimals(doubles: Reals) -> tuple[Exact, int]:
    """A decimal of at most 15 digits that rounds to a double is that double's shortest one."""
    mantissas, places = np.zeros(len(doubles), np.int64), np.zeros(len(doubles), np.int64)
    waiting = np.flatnonzero((doubles != 0) & (abs(doubles) < 1e15))
    others = [np.flatnonzero(abs(doubles) >= 1e15)]
    for place, power in enumerate(_POWERS_OF_TEN):
        values = doubles[waiting]
        rounded = (values * power).round()
        short = abs(rounded) < 1e15
        found = short & (rounded / power == values)
        mantissas[waiting[found]], places[waiting[found]] = rounded[found], place
        others.append(waiting[~short])
        waiting = waiting[short & ~found]
    printed = np.concatenate([*others, waiting])
    integers, their_denominator = Numerals().row(list(map(repr, doubles[printed].tolist())) or [0])
    most = int(places.max(initial=0))
    denominator = lcm(10**most, their_denominator)
    factors = np.array([denominator // 10**place for place in range(most + 1)], object)
    scaled = mantissas.astype(object) * factors[places]
    scaled[printed] = np.array(integers, object) * (denominator // their_denominator)
    return scaled, denominator


def _shortest_decimals(singles: Reals) -> Reals:
    """The double nearest to each float32's shortest decimal.

    That decimal is the value rounded to 6, 7, 8 or 9 digits: the fewest that give it back. One
    division by an exact power of ten then rounds it correctly. Printing decides where rounding
    is close to a tie, and where the value is a power of two, whose neighbours are unevenly far.
    """
    values = singles.astype(np.float64)
    sizes = abs(values)
    unsure = (sizes < 1e-13) | (sizes >= 1e6) | (abs(np.frexp(values)[0]) == 0.5)
    exponents = np.searchsorted(_POWERS_OF_TEN, np.where(unsure, 1, sizes) * 1e13, "right") - 14
    shortest = values.copy()
    for digits in (9, 8, 7, 6):
        scales = _POWERS_OF_TEN[digits - 1 - exponents]
        shifted = values * scales
        rounded = shifted.round()
        unsure |= abs(shifted - rounded) > 0.49999
        candidates = rounded / scales
        np.copyto(shortest, candidates, where=candidates.astype(np.float32) == singles)
    unsure &= values != 0
    distinct, places = np.unique(singles[unsure], return_inverse=True)
    shortest[unsure] = distinct.astype(str).astype(np.float64)[places]
    return shortest
