"""Checking any routine for a volume, determinant, rank, κ or projection."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactbound.crosscheck.hard import hard_instances
from exactbound.crosscheck.instances import ROOTS, Instance, Quantity
from exactbound.errors import InputError, at
from exactbound.exact.numbers import Floats, Number, Vector, rational
from exactbound.exact.rounding import decimal, log2, shorten, shown, sqrt
from exactbound.support import arrays
from exactbound.support.answers import Answer
from exactbound.support.arrays import Matrix, Numbers
from exactbound.support.keywords import public

SHOWN_FAULTS = 10


@dataclass(frozen=True)
class RoutineTrial:
    """What the routine gave for one instance, or the exception that it raised.

    `ulps` is the error, rounded up, in units of the last place of the exact value (for a vector,
    of its largest entry; for a rank, in ones). It is None where the routine gave no finite answer
    of the right size, missed an exact 0, or gave a wrong integer for the determinant of integers.
    The other two hold places in the answer, so (0,) for a number:
    where a nonzero came out as 0, and where a 0 came out as nonzero.
    """

    instance: Instance
    computed: Any
    ulps: mpq | None
    false_zeros: tuple[int, ...] = ()
    false_nonzeros: tuple[int, ...] = ()


@dataclass(frozen=True, repr=False)
class RoutineCheck(Answer):
    """The routine agrees if each answer is within `allowed` ulps and has the right zeros."""

    routine: str
    allowed: mpq
    comparisons: tuple[RoutineTrial, ...]

    @property
    def faults(self) -> tuple[RoutineTrial, ...]:
        return tuple(
            each
            for each in self.comparisons
            if each.ulps is None
            or each.ulps > self.allowed
            or each.false_zeros + each.false_nonzeros
        )

    @property
    def agrees(self) -> bool:
        return not self.faults

    @property
    def answer(self) -> bool:
        return self.agrees

    def lines(self) -> Iterator[str]:
        faults, count = self.faults, len(self.comparisons)
        errors = [each.ulps for each in self.comparisons if each.ulps is not None]
        tally = f"fails on {len(faults):,} of" if faults else "passes on"
        summary = f"{self.routine} {tally} {count:,} instance{'s' * (count != 1)}"
        if errors and self.comparisons[0].instance.quantity != "rank":
            worst, allowed = decimal(max(errors), "up", 3), shown(self.allowed)
            summary += f"; the largest error is {worst} ulps, with {allowed} allowed"
        yield f"{summary}."
        for each in faults[:SHOWN_FAULTS]:
            yield f"  {each.instance.name}: {_fault(each)}"
        if len(faults) > SHOWN_FAULTS:
            yield f"  … and {len(faults) - SHOWN_FAULTS:,} more, in .faults"


@public
def check_routine(
    quantity: Quantity,
    routine: Callable[..., object],
    instances: Iterable[Instance | Matrix | tuple[Matrix, Numbers]] | None = None,
    *,
    ulps: Number = 1,
    floats: Floats = "binary",
) -> RoutineCheck:
    """Compare `routine(A)`, or `routine(A, x)` for a projection, with the exact answers.

    A NumPy array reaches the routine in its own type, and anything else as float64.

    quantity: "volume", "determinant", "rank", "kappa" or "projection" (of x on the rows' span)
    routine: the function to check
    instances: matrices, pairs (A, x) or Instances; by default, `hard_instances`
    ulps: the error allowed, in units of the last place of the exact answer
    floats: whether a float means its "binary" value or its shortest "decimal"

    >>> check_routine("determinant", lambda A: A[0, 0] * A[1, 1] - A[0, 1] * A[1, 0],
    ...               [[[2**27 + 1, 2**27], [2**27, 2**27 - 1]]])
    <lambda> fails on 1 of 1 instance; the largest error is 4.51e15 ulps, with 1 allowed.
      instance 0: gave 0.0 for -1, a nonzero taken for zero
    """
    if not callable(routine):
        raise InputError(f"the routine must be callable, not {type(routine).__name__}")
    with at("ulps"):
        allowed = rational(ulps, "decimal")
    if allowed < 0:
        raise InputError(f"ulps must not be negative, and is {allowed}")
    given = hard_instances(quantity) if instances is None else instances
    comparisons = tuple(
        _compare(routine, _instance(quantity, each, f"instance {place}", floats))
        for place, each in enumerate(given)
    )
    if not comparisons:
        raise InputError("there are no instances to check")
    return RoutineCheck(getattr(routine, "__name__", "the routine"), allowed, comparisons)


def _instance(quantity: Quantity, given: Any, name: str, floats: Floats) -> Instance:
    if not isinstance(given, Instance):
        with at(f"{name} of the list of instances"):
            return Instance.of(quantity, given, name, floats)
    if given.quantity != quantity:
        raise InputError(f"{given.name} is an instance for {given.quantity}, not for {quantity}")
    return given


def _compare(routine: Callable[..., Any], instance: Instance) -> RoutineTrial:
    try:
        with np.errstate(all="ignore"):
            computed = routine(*(argument.copy() for argument in instance.arguments))
    except Exception as error:
        return RoutineTrial(instance, error, None)
    try:
        values = arrays.vector(np.ravel(computed), "the answer")
    except ValueError:
        return RoutineTrial(instance, computed, None)
    lower, upper = _enclosure(instance)
    if len(values) != len(lower):
        return RoutineTrial(instance, computed, None)
    if instance.quantity == "rank":
        # Too low a rank takes a nonzero volume for zero, and too high a rank does the reverse.
        excess = values[0] - lower[0]
        return RoutineTrial(
            instance, computed, abs(excess), (0,) * (excess < 0), (0,) * (excess > 0)
        )
    distance = max(max(abs(x - a), abs(x - b)) for x, a, b in zip(values, lower, upper))
    size = max(map(abs, lower))
    if distance and _is_integer_arithmetic(instance, computed):
        return RoutineTrial(instance, computed, None, *_wrong_zeros(values, lower))
    return RoutineTrial(
        instance,
        computed,
        shorten(distance / _ulp(size, instance), "up") if size else None if distance else mpq(0),
        *_wrong_zeros(values, lower),
    )


def _wrong_zeros(values: Vector, exact: Vector) -> tuple[tuple[int, ...], tuple[int, ...]]:
    pairs = list(enumerate(zip(values, exact)))
    false_zeros = tuple(i for i, (value, right) in pairs if right and not value)
    false_nonzeros = tuple(i for i, (value, right) in pairs if value and not right)
    return false_zeros, false_nonzeros


def _is_integer_arithmetic(instance: Instance, computed: Any) -> bool:
    """Whether an integer was given for the determinant of integers, where nothing need round."""
    exact_input = instance.arguments[0].dtype.kind != "f"
    entries = computed if isinstance(computed, list | tuple) else np.ravel(computed)
    whole = all(isinstance(entry, Integral) for entry in entries)
    return instance.quantity == "determinant" and exact_input and whole


def _enclosure(instance: Instance) -> tuple[Vector, Vector]:
    answer = instance.answer
    if isinstance(answer, tuple):
        return answer, answer
    if instance.quantity in ROOTS:
        return (sqrt(answer, "down", 200),), (sqrt(answer, "up", 200),)
    return (answer,), (answer,)


def _ulp(size: mpq, instance: Instance) -> mpq:
    """The spacing of floats at that size, in the precision of the input, or else of doubles."""
    dtype = instance.arguments[0].dtype
    kind = np.finfo(dtype if dtype.kind == "f" else np.float64)
    return mpq(2) ** (max(log2(size, "down"), int(kind.minexp)) - int(kind.nmant))


def _fault(fault: RoutineTrial) -> str:
    computed, instance = fault.computed, fault.instance
    if isinstance(computed, Exception):
        return f"raised {computed!r}"
    confusions = {
        "a nonzero taken for zero": fault.false_zeros,
        "a zero taken for nonzero": fault.false_nonzeros,
    }
    if _is_integer_arithmetic(instance, computed):
        return f"gave {computed} for {instance.answer}, where integers must be exact"
    if fault.ulps is None and not fault.false_nonzeros:
        return f"gave {computed}, which is not a finite answer of the right size"
    off = [] if fault.ulps is None else [f"off by {decimal(fault.ulps, 'up', 3)} ulps"]
    if instance.quantity == "projection":
        zeros = [f"{text} at {list(places)}" for text, places in confusions.items() if places]
        return ", ".join(off + zeros)
    (lower,), (upper,) = _enclosure(instance)
    exact = shown(lower)
    if lower != upper or exact.startswith("["):
        exact = f"[{decimal(lower, 'down', 17)}, {decimal(upper, 'up', 17)}]"
    faults = [text for text, places in confusions.items() if places] or off
    return f"gave {computed} for {exact}, {faults[0]}"
