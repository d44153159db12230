"""Inputs for a numeric routine, with their exact answers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from math import prod
from typing import Any, Literal

import numpy as np
from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.errors import InputError, NotDecided, quoted
from exactbound.exact.linear import moved, primitive, volume_squared
from exactbound.exact.numbers import Floats, Vector, scaled
from exactbound.exact.projectors import Axis, residual
from exactbound.support import arrays
from exactbound.system import System

Quantity = Literal["volume", "determinant", "rank", "kappa", "projection"]
# The quantities that are irrational in general, so that the exact answer is their square.
ROOTS = ("volume", "kappa")


@dataclass(frozen=True, eq=False)
class Instance:
    """A routine's arguments and the exact `answer`; for a volume or κ, the answer squared."""

    name: str
    quantity: Quantity
    arguments: tuple[np.ndarray[Any, Any], ...]
    answer: mpq | Vector

    @classmethod
    def of(
        cls, quantity: Quantity, given: Any, name: str = "the instance", floats: Floats = "binary"
    ) -> "Instance":
        """From a matrix, or for a projection from a pair: the rows and the vector to project."""
        check_quantity(quantity)
        if quantity != "projection":
            system = System(given, floats=floats)
            return cls(
                name, quantity, (_array(system.A, given, floats),), _ANSWERS[quantity](system)
            )
        if not isinstance(given, tuple | list) or len(given) != 2:
            raise InputError("a projection takes a pair: a matrix and a vector")
        system, x = System(given[0], floats=floats), arrays.vector(given[1], "the vector", floats)
        if len(x) != system.dimension:
            raise InputError(f"the vector has {len(x)} entries, the rows {system.dimension}")
        arguments = _array(system.A, given[0], floats), _array((x,), given[1], floats)[0]
        return cls(name, quantity, arguments, _projection(system, x))


def check_quantity(quantity: str) -> None:
    if quantity not in (known := (*_ANSWERS, "projection")):
        raise InputError(f"the quantity must be one of {', '.join(known)}, not {quoted(quantity)}")


def _array(rows: tuple[Vector, ...], given: Any, floats: Floats) -> np.ndarray[Any, Any]:
    """The user's own array, in its own type, or else the doubles nearest to the entries."""
    if isinstance(given, np.ndarray) and given.dtype.kind in "fiuO":
        return np.array(given).reshape(len(rows), -1)
    if hasattr(given, "to_numpy") and given.to_numpy().dtype.kind in "fiu":
        return _array(rows, given.to_numpy(), floats)
    try:
        doubles = [[int(x.numerator) / int(x.denominator) for x in row] for row in rows]
    except OverflowError:
        raise InputError("an entry is too large for a float") from None
    # A routine that is exact on integers would be blamed for their rounding here.
    for entry, double in zip(chain(*rows), chain(*doubles)):
        if floats == "binary" and entry.denominator == 1 and entry != double:
            raise InputError(
                f"float64 would round {entry}; give a NumPy array of int64 or object, "
                "which reaches the routine as it is"
            )
    return np.array(doubles)


def _determinant(system: System) -> mpq:
    if len(system) != system.dimension:
        raise InputError(f"a {len(system)} × {system.dimension} matrix has no determinant")
    return mpq(int(fmpz_mat(list(system.numerators)).det()), prod(system.denominators))


def _kappa_squared(system: System) -> mpq:
    from exactbound.commands.kappa import kappa

    if not system.rank:
        raise InputError("a zero matrix has no κ")
    if (squared := kappa(system).squared) is None:
        raise NotDecided("the matrix is too large for an exact κ")
    return squared


def _projection(system: System, x: Vector) -> Vector:
    basis: list[Axis] = []
    for row in system.numerators:
        if any(rest := residual(basis, row)):
            basis.append(primitive(scaled(rest)[0])[0])
    return moved(x, mpq(-1), residual(basis, x))


_ANSWERS: dict[str, Callable[[System], mpq]] = {
    "volume": lambda system: volume_squared(system.A),
    "determinant": _determinant,
    "rank": lambda system: mpq(system.rank),
    "kappa": _kappa_squared,
}
