"""The two things that SymPy is asked to prove: an identity, and an inequality made visible.

A hypothesis enters by substitution. "h ≤ u" becomes h = u − d and "0 < r ≤ R" becomes
r = R/(1 + d), for a free symbol d ≥ 0. So each check holds for all values, not for samples.
"""

from sympy import S, Symbol, expand, factor, fraction, symbols, together


def reals(names):
    return symbols(names, real=True)


def nonnegatives(names):
    return symbols(names, nonnegative=True)


def positives(names):
    return symbols(names, positive=True)


def angle(name=""):
    """The cosine and sine of any angle in (0, π/2]: tan of its half is q/(p + q)."""
    p, q = Symbol(f"p{name}", nonnegative=True), Symbol(f"q{name}", positive=True)
    hypotenuse = (p + q) ** 2 + q**2
    return p * (p + 2 * q) / hypotenuse, 2 * q * (p + q) / hypotenuse


def square(vector):
    return vector.dot(vector)


def equal(left, right):
    return expand(fraction(together(left - right))[0]) == 0


def at_least(larger, smaller, *terms):
    """Whether larger − smaller is a sum of `terms` and a rest, each visibly nonnegative.

    Visibly: by the signs of its symbols alone, as it stands or once factored.
    """
    parts = (*terms, S.Zero + larger - smaller - sum(terms))
    return all(part.is_nonnegative or factor(part).is_nonnegative for part in parts)


def test_the_checks_accept_what_is_true():
    (x, y), (c, s) = reals("x y"), angle()
    assert equal(c**2 + s**2, 1)
    assert at_least(x**2 + y**2, 2 * x * y)
    assert at_least(2 * x**2 + y**2, 2 * x * y, (x - y) ** 2)


def test_the_checks_refuse_what_is_false():
    x, y = reals("x y")
    assert not equal((x + y) ** 2, x**2 + y**2)
    assert not at_least(x**2 + y**2, 3 * x * y, (x - y) ** 2)
    assert not at_least(x, 0, x)
