"""The definitions of `formal/Statements.v`, under the same names, written out in SymPy.

Nothing here comes from the product. Rationals stay exact, and roots are taken to 80 digits.
"""

from itertools import combinations
from typing import NamedTuple

from sympy import ImmutableMatrix, Matrix, N, Rational, S, prod

DIGITS = 80


def root(value):
    return N(value, DIGITS) ** S.Half


def vector(entries):
    return ImmutableMatrix([Rational(entry) for entry in entries])


def sq(x):
    return x.dot(x)


def length(x):
    return root(sq(x))


def plus(value):
    return max(value, S.Zero)


def gram(vectors):
    return Matrix([[u.dot(v) for v in vectors] for u in vectors]).det()


def rank(vectors):
    return Matrix.hstack(*vectors).rank()


def bases(vectors):
    """Each as a tuple of places in the list."""
    subsets = combinations(range(len(vectors)), rank(vectors))
    return [places for places in subsets if gram([vectors[i] for i in places])]


def kappa_hat(vectors):
    chosen = ([vectors[i] for i in places] for places in bases(vectors))
    return root(max(prod(map(sq, basis)) / gram(basis) for basis in chosen))


def bits(value):
    return abs(value.p).bit_length() + value.q.bit_length() + 1


class Side(NamedTuple):
    a: ImmutableMatrix
    b: Rational
    row: int

    def violation(self, y):
        return self.b - self.a.dot(y)

    def distance(self, y):
        return self.violation(y) / length(self.a)


class Instance:
    """A system, a start and a rule for the steps. `options` are as `certify` takes them."""

    def __init__(self, A, b, relations, options):
        self.rows, self.b = [vector(row) for row in A], vector(b)
        self.dimension = len(A[0])
        self.start = vector(options.get("start", [0] * self.dimension))
        self.projecting = "relaxation" in options
        self.relaxation = Rational(options.get("relaxation", 1))
        self.step_bound = Rational(0 if self.projecting else options["step_bound"])
        self.sides = [
            Side(sign * a, sign * right, row)
            for row, (a, right, relation) in enumerate(zip(self.rows, self.b, relations))
            for sign in ((1, -1) if relation == "=" else (1,))
            if any(a)
        ]

    def gain(self, z, side):
        U, relaxation = self.step_bound, self.relaxation
        if self.projecting:
            return relaxation * plus(side.distance(z)) ** 2 / (2 - relaxation)
        return 2 * U * side.violation(z) + U**2 * sq(side.a)

    def overshoot(self, side):
        factor = 1 if self.relaxation <= 1 else self.relaxation / (2 - self.relaxation)
        return plus(side.b + self.step_bound * sq(side.a)) / length(side.a) * factor

    def growth(self):
        if self.relaxation <= 1:
            return S.Zero
        return (self.relaxation - 1) / root(self.relaxation * (2 - self.relaxation))

    def norm_squared(self, z, from_centre_squared):
        """The bound on |x|² that one on |x − z|² gives."""
        return (length(z) + root(from_centre_squared)) ** 2
