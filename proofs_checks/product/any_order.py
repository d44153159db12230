"""The bound on |x|² that `formal/Statements.v` states for each method, from a claim's evidence."""

from itertools import permutations

from sympy import Matrix, Rational, S, ilcm, prod

from proofs_checks.product.definitions import (
    bases,
    bits,
    gram,
    kappa_hat,
    length,
    plus,
    root,
    sq,
    vector,
)


def fejer(instance, claim):
    z = vector(claim["centre"])
    assert all(s.violation(z) + instance.step_bound * sq(s.a) / 2 <= 0 for s in instance.sides)
    return instance.norm_squared(z, sq(instance.start - z))


def horizon(instance, claim):
    z = vector(claim.get("centre") or [0] * instance.dimension)
    g = plus(max(instance.gain(z, side) for side in instance.sides))
    return instance.norm_squared(z, sq(instance.start - z) + Rational(claim["steps"]) * g)


def lines(instance):
    """The primitive integer vector of each line, and the largest overshoot of its sides."""
    overshoots = {}
    for side in instance.sides:
        scaled = side.a / next(entry for entry in side.a if entry)
        p = scaled * ilcm(1, *(entry.q for entry in scaled))
        overshoots[p] = max(overshoots.get(p, 0), instance.overshoot(side))
    return overshoots


def radius(order, u, q):
    r = S.Zero
    for place, line in enumerate(order):
        sine2 = gram(order[: place + 1]) / (sq(line) * gram(order[:place]))
        v = u[line] + q * r
        r = root((r**2 + 2 * v * root(1 - sine2) * r + v**2) / sine2)
    return r


def ladder(instance, claim):
    u = lines(instance)
    p = list(u)
    orders = (order for places in bases(p) for order in permutations(p[i] for i in places))
    return sq(instance.start) + max(radius(order, u, instance.growth()) for order in orders) ** 2


def closed_factor(q, m, overshoots):
    if q == 0 and m > 1:
        return Rational(m, m - 1) ** (m - 1) * sum(u**2 for u in overshoots)
    return (max(overshoots) * sum((1 + q) ** j for j in range(m))) ** 2


def lattice(instance, claim):
    u, H = lines(instance), [vector(row) for row in claim["basis"]]
    m = len(H)
    assert all(len(places) == m for places in bases(list(u)))
    assert all(c.is_integer for p in u for c in Matrix.hstack(*H).solve(p))
    factor = closed_factor(instance.growth(), m, sorted(u.values())[-m:])
    return sq(instance.start) + factor * prod(sorted(map(sq, u))[-m:]) / gram(H)


def centred(instance, claim):
    z = vector(claim["centre"])

    def highest(below, r):
        """The largest squared radius of a list that goes on from the sides `below`."""
        reached = [r]
        for side in instance.sides:
            if w := gram([*below, side.a]) / gram(below):
                height = side.violation(z) + instance.step_bound * sq(side.a)
                E = height + root(sq(side.a) - w) * root(r)
                if E > 0:
                    reached.append(highest([*below, side.a], r + E**2 / w))
        return max(reached)

    return instance.norm_squared(z, sq(instance.start - z) + highest([], S.Zero))


def paper(instance, claim):
    U, n, start = instance.step_bound, instance.dimension, instance.start
    if not any(instance.b):
        rows = [side.a for side in instance.sides]
        term = U * max(map(length, rows)) * (kappa_hat(rows) * root(8**n) + 1)
        return (2 * max(length(start), term)) ** 2
    lifted = [vector([*side.a, -side.b]) for side in instance.sides] + [vector([0] * n + [1])]
    term = max(U, 1) * max(map(length, lifted)) * (kappa_hat(lifted) * root(8 ** (n + 1)) + 1)
    return (2 * max(length(vector([*start, 1])), 1 + term)) ** 2


def bitlength(instance, claim):
    U, n, start = instance.step_bound, instance.dimension, instance.start
    D = sum(bits(entry) for row in instance.rows for entry in row)
    if not any(instance.b):
        return (2 * max(length(start), U * (2 ** ((n + 2) * D) * root(8**n) + 2**D))) ** 2
    D += sum(map(bits, instance.b))
    term = max(U, 1) * (2 ** ((n + 3) * D) * root(8 ** (n + 1)) + 2**D)
    return (2 * max(length(vector([*start, 1])), 1 + term)) ** 2


STATED = {
    method.__name__: method
    for method in (fejer, horizon, ladder, lattice, centred, paper, bitlength)
}
