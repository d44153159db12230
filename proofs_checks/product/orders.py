"""The bound on |x|² that `formal/Statements.v` states for each order, from a claim's evidence."""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import mpmath
from sympy import Float, Matrix, Rational, S, log, zeros

from proofs_checks.product.definitions import DIGITS, length, plus, rank, root, sq, vector


class Region(NamedTuple):
    """Q, by what `face_statement` gives for multipliers on sides."""

    height: Callable
    distances: Callable | None = None  # bounds |v⁺/|a||, given the number of rows
    widening: Float = S.Zero  # how far Q reaches past that set


def sum_region(level, offset):
    return Region(lambda face: level * max(face.values()) + sum(face[s] * offset(s) for s in face))


def norm_region(size):
    return Region(
        lambda face: size * root(sum(face[s] ** 2 * sq(s.a) for s in face)),
        lambda _: size,
    )


def max_region(delta):
    return Region(
        lambda face: delta * sum(face[s] * length(s.a) for s in face),
        lambda rows: delta * root(rows),
    )


def by_row(instance, value):
    """The larger of 0 and the values of each row's sides."""
    rows = sorted({side.row for side in instance.sides})
    return [plus(max(value(s) for s in instance.sides if s.row == row)) for row in rows]


def epochs(instance, claim, z):
    if instance.projecting:
        return projection_epochs(instance, z)
    return constant_epochs(instance, claim, z)


def constant_epochs(instance, claim, z):
    U, e, sides = instance.step_bound, vector(claim["heading"]), instance.sides
    H = U * max(sum(plus(sign * e.dot(side.a)) for side in sides) for sign in (1, -1))
    inverse = 1 / sq(e) if any(e) else 0

    def offset(side):
        alpha = side.a.dot(e) * inverse
        across = side.a - alpha * e
        others = sum(plus(across.dot(other.a)) for other in sides if other.row != side.row)
        return U * others + abs(alpha) * H / 2

    G = sum(by_row(instance, lambda side: instance.gain(z, side)))
    return sum_region(G / (2 * U), offset)._replace(widening=H / 2 * root(inverse)), 2 * G


def projection_epochs(instance, z):
    relaxation = instance.relaxation
    s2 = sum(s**2 for s in by_row(instance, lambda side: side.distance(z)))
    pairs = combinations([row for row in instance.rows if any(row)], 2)
    gamma = root(sum(u.dot(v) ** 2 / (sq(u) * sq(v)) for u, v in pairs))
    size = (1 + relaxation * gamma) * 2 * root(s2) / (2 - relaxation)
    return norm_region(size), 2 * relaxation * s2 / (2 - relaxation)


def most_violated(instance, claim, z):
    def threshold(side):
        if instance.projecting:
            return 2 * side.distance(z) / (2 - instance.relaxation)
        return instance.gain(z, side) / (2 * instance.step_bound * length(side.a))

    g = max(by_row(instance, lambda side: instance.gain(z, side)))
    return max_region(max(by_row(instance, threshold))), g


def random(instance, claim, z):
    K, theta, relaxation = Rational(claim["drop"]), Rational(claim["rate"]), instance.relaxation
    g = by_row(instance, lambda side: (2 if instance.projecting else 1) * instance.gain(z, side))
    t = theta * K
    assert sum(g) * (1 + t / 2 + t**2 / 12) <= K * (1 - theta * max(g) / 2)
    slack = max(g) + log(instance.horizon / instance.failure_probability).evalf(DIGITS) / theta
    if instance.projecting:
        return norm_region(root(2 * K / (relaxation * (2 - relaxation)))), slack
    return sum_region(K / (2 * instance.step_bound), lambda _: 0), slack


def eigenvalues(symmetric):
    """In rising order."""
    with mpmath.workdps(DIGITS):
        found = mpmath.eigsy(mpmath.matrix(symmetric.evalf(DIGITS).tolist()), eigvals_only=True)
        return [Float(value, DIGITS) for value in found]


def box(axes, inner, region, z):
    def face(listed):
        multipliers = dict(zip((inner[i] for i in listed["sides"]), vector(listed["multipliers"])))
        assert all(w >= 0 for w in multipliers.values())
        d = -sum((w * side.a for side, w in multipliers.items()), zeros(len(z), 1))
        right = sum(w * side.b for side, w in multipliers.items())
        return d, region.height(multipliers) - right - d.dot(z)

    faces = [(*face(ahead), *face(behind)) for ahead, behind in axes]
    E = Matrix.hstack(*(e for e, _, _, _ in faces))
    assert len(faces) == rank([side.a for side in inner])
    gap = root(eigenvalues(E.T * E)[0]) - root(sum(sq(e + back) for e, _, back, _ in faces))
    assert gap > 0
    return sum(max(ahead, behind) ** 2 for _, ahead, _, behind in faces) / gap**2


def ellipsoid(inner, region, z):
    rows = inner[::2]
    assert [side.row for side in rows] == [side.row for side in inner[1::2]]
    form = sum((side.a * side.a.T / sq(side.a) for side in rows), zeros(len(z)))
    least = eigenvalues(form)[-rank([side.a for side in rows])]
    residual = root(sum(side.distance(z) ** 2 for side in rows))
    return (region.distances(len(rows)) + residual) ** 2 / least


def anchored(order):
    """`anchor_statement`, with c = |a|."""

    def stated(instance, claim):
        z = vector(claim["centre"])
        inner = [side for side in instance.sides if side.row not in claim["outer"]]
        outer = [side for side in instance.sides if side.row in claim["outer"]]
        region, slack = order(instance, claim, z)
        r = box(claim["axes"], inner, region, z) if claim["axes"] else ellipsoid(inner, region, z)
        r = (root(r) + region.widening) ** 2
        for side in outer:
            past = side.violation(z) + instance.step_bound * sq(side.a)
            assert instance.relaxation <= 1
            assert past + root(r + slack) * length(side.a) <= S.Zero
        C = sq(instance.start - z)
        spanning = not outer and rank([side.a for side in inner]) == instance.dimension
        return instance.norm_squared(z, (max(C, r) if spanning else C + r) + slack)

    return stated


STATED = {
    "epochs": anchored(epochs),
    "most-violated": anchored(most_violated),
    "random": anchored(random),
}
