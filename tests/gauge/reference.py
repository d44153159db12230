"""The paper taken literally: every subset, dense projectors, and Python's own fractions."""

from fractions import Fraction
from functools import cache
from itertools import combinations, permutations
from math import prod

from exactbound import System


def fraction(value):
    return Fraction(str(value))


def rows_of(system):
    return tuple(tuple(map(fraction, row)) for row in system.A)


def random_system(rng, most_rows=5, most_columns=3, b=False):
    """Small entries, so that parallel, orthogonal and dependent rows are common."""
    count, columns = rng.randint(1, most_rows), rng.randint(1, most_columns)
    entries = [0, 0, 1, -1, 1, 2, -3, "1/2", "-2/3"]
    rows = []
    while len(rows) < count:
        if any(row := rng.choices(entries, k=columns)):
            rows.append(row)
    return System(rows, rng.choices(entries, k=count) if b else None)


def dot(u, v):
    return sum(fraction(a) * fraction(b) for a, b in zip(u, v, strict=True))


@cache
def projector(vectors, dimension):
    if not vectors:
        return [[Fraction(0)] * dimension for _ in range(dimension)]
    before = projector(vectors[:-1], dimension)
    w = [entry - dot(row, vectors[-1]) for entry, row in zip(vectors[-1], before)]
    length = dot(w, w) or 1
    return [
        [before[i][j] + w[i] * w[j] / length for j in range(dimension)] for i in range(dimension)
    ]


def projector_on(A, subset, complement=False):
    matrix = projector(tuple(A[i] for i in sorted(subset)), len(A[0]))
    if not complement:
        return matrix
    return [[(i == j) - entry for j, entry in enumerate(row)] for i, row in enumerate(matrix)]


def form(matrix, x):
    return dot([dot(row, x) for row in matrix], x)


def rank(A, subset):
    return sum(row[i] for i, row in enumerate(projector_on(A, subset)))


def subsets(count):
    return [
        frozenset(each) for size in range(count + 1) for each in combinations(range(count), size)
    ]


def algorithm_4_1(A):
    """r_P² for every subset P, and the same after each pass."""
    m = rank(A, range(len(A)))
    squares = {P: Fraction(1, 4) if rank(A, P) == m else Fraction(1) for P in subsets(len(A))}
    squares[frozenset()], k, history = Fraction(0), m, []
    while True:
        for P in [P for P in squares if rank(A, P) == k]:
            for a in [a for a in P if rank(A, P - {a}) == k - 1]:
                sine = 1 - form(projector_on(A, P - {a}), A[a]) / dot(A[a], A[a])
                for target in (P - {a}, frozenset([a])):
                    squares[target] = min(squares[target], squares[P] * sine / 8)
        history.append(dict(squares))
        if k <= 2:
            return squares, history
        k -= 1


def gauge_squared(A, squares, x):
    return max(form(projector_on(A, P, True), x) / (1 - square) for P, square in squares.items())


def determinant(matrix):
    def sign(order):
        return (-1) ** sum(a > b for a, b in combinations(order, 2))

    orders = permutations(range(len(matrix)))
    return sum(sign(order) * prod(row[j] for row, j in zip(matrix, order)) for order in orders)


def semidefinite(matrix):
    """Sylvester's criterion: no principal minor is negative."""
    return all(
        determinant([[matrix[i][j] for j in sorted(each)] for i in sorted(each)]) >= 0
        for each in subsets(len(matrix))
    )


def confirms(A, inclusion):
    """Whether the evidence of an inclusion shows what it is said to show."""
    sets = (*inclusion.premises, inclusion.conclusion)
    forms = [projector_on(A, each.flat.rows, each.complement) for each in sets]
    if inclusion.point is not None:
        inside = [form(f, inclusion.point) <= fraction(s.squared) for f, s in zip(forms, sets)]
        return all(inside[:-1]) and not inside[-1]
    weights, size = [*inclusion.multipliers, -1], range(len(A[0]))
    matrix = [[dot(weights, [f[i][j] for f in forms]) for j in size] for i in size]
    radii_suffice = dot(weights, [each.squared for each in sets]) <= 0
    return min(inclusion.multipliers) >= 0 and radii_suffice and semidefinite(matrix)
