"""The most that one visit to a row can add to |x − z|², for a centre z.

With v = b − a·z, it is max(0, 2Uv + U²|a|²) for steps up to U, and λ(v⁺)²/((2 − λ)|a|²) for
projections. An equality takes the larger of its two sides.
"""

from gmpy2 import mpq

from exactbound.bounds.base import Inapplicable
from exactbound.exact.numbers import Vector, scaled
from exactbound.exact.rounding import shorten
from exactbound.steps import StepModel
from exactbound.system import System


def violations(system: System, x: Vector) -> list[mpq]:
    """b − a·x for each row."""
    if not any(x):
        return list(system.b)
    numerators, common = scaled(x)
    products = system.matrix.times(numerators)
    return [
        b - mpq(product, common * denominator)
        for b, product, denominator in zip(system.b, products, system.denominators)
    ]


def lengths_squared(system: System) -> list[mpq]:
    """|a|² for each row."""
    pairs = zip(system.matrix.norms_squared, system.denominators)
    return [mpq(square, denominator**2) for square, denominator in pairs]


def longest_squared(system: System) -> mpq:
    """The largest |a|². Tables have few denominators, so only so many fractions are made."""
    largest: dict[int, int] = {}
    for square, denominator in zip(system.matrix.norms_squared, system.denominators):
        if square > largest.get(denominator, -1):
            largest[denominator] = square
    return max(mpq(square, denominator**2) for denominator, square in largest.items())


def gains(system: System, model: StepModel, centre: Vector) -> list[mpq]:
    """Each row's gain, rounded up. A zero row has none."""
    size, relaxation = model.step_bound, model.relaxation
    if model.kind == "projection" and relaxation == 2:
        raise Inapplicable("it needs a relaxation below 2")
    found = []
    rows = zip(violations(system, centre), lengths_squared(system), system.relations)
    for violation, length_squared, relation in rows:
        worst = abs(violation) if relation == "=" else violation
        if not length_squared:
            gain = mpq(0)
        elif model.kind == "projection":
            gain = relaxation * max(worst, mpq(0)) ** 2 / ((2 - relaxation) * length_squared)
        else:
            gain = max(size * (2 * worst + size * length_squared), mpq(0))
        found.append(shorten(gain, "up"))
    return found
