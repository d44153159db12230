"""The definitions, followed to the letter in Fractions, and instances that strain the filter."""

from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import combinations, permutations
from math import exp, prod


def dot(u, v):
    return sum(x * y for x, y in zip(u, v))


def volume_squared(rows):
    done, volume = [], Fraction(1)
    for row in rows:
        for earlier, length in done:
            share = dot(row, earlier) / length
            row = [x - share * y for x, y in zip(row, earlier)]
        length = Fraction(dot(row, row))
        if not length:
            return Fraction(0)
        done.append((row, length))
        volume *= length
    return volume


def exact(rows):
    return [[Fraction(entry) for entry in row] for row in rows]


def volumes(rows):
    """(subset, vol², normalised vol²) for each independent subset."""
    rows = exact(rows)
    for size in range(1, len(rows[0]) + 1):
        for subset in combinations(range(len(rows)), size):
            if volume := volume_squared([rows[i] for i in subset]):
                yield subset, volume, volume / prod(dot(rows[i], rows[i]) for i in subset)


def kappas_squared(rows):
    found = list(volumes(rows))
    return tuple(1 / min((entry[k] for entry in found), default=Fraction(1)) for k in (1, 2))


def ladder_squared(rows, b, size=1, relaxation=None):
    """R_top², over every ordered independent subset of the rows, to 60 digits."""

    def number(fraction):
        return Decimal(Fraction(fraction).numerator) / Fraction(fraction).denominator

    rows, best = exact(rows), 0
    unit = {subset: volume for subset, _, volume in volumes(rows)}
    with localcontext(prec=60):
        for order in (order for subset in unit for order in permutations(subset)):
            radius, volume = Decimal(0), 1
            for place, i in enumerate(order, 1):
                length = number(dot(rows[i], rows[i])).sqrt()
                grown = unit[tuple(sorted(order[:place]))]
                if relaxation is None:
                    u = max(0, number(b[i] + size * dot(rows[i], rows[i])) / length)
                else:
                    u, factor = max(0, number(b[i]) / length), number(relaxation)
                    if factor > 1:
                        u = factor * u / (2 - factor)
                        u += (factor - 1) * radius / (factor * (2 - factor)).sqrt()
                cosine, sine = number(1 - grown / volume).sqrt(), number(grown / volume)
                radius = ((radius**2 + 2 * u * cosine * radius + u * u) / sine).sqrt()
                volume = grown
            best = max(best, radius**2)
    return Fraction(best)


def _entries(draw):
    return lambda random, k, n: [[draw(random) for _ in range(n)] for _ in range(k)]


def _dependent(random, k, n):
    """Huge entries, with rows that are sums of others exactly or but for the last bit."""
    rows = [[random.randrange(-(10**40), 10**40) for _ in range(n)] for _ in range(n)]
    while len(rows) < k:
        parts = random.sample(rows, random.randint(2, n))
        weights = [random.randint(-2, 2) for _ in parts]
        row = [dot(weights, column) for column in zip(*parts)]
        row[0] += random.choice([0, 0, 1])
        rows.append(row)
    return rows


def _scaled(by_row):
    def make(random, k, n):
        scales = [Fraction(10) ** random.choice([-300, -9, 0, 0, 9, 300]) for _ in range(k + n)]
        return [
            [random.randint(-5, 5) * scales[i if by_row else j] for j in range(n)] for i in range(k)
        ]

    return make


def _one_hot(random, k, n):
    pool = [random.gauss(0, 1) for _ in range(4)]
    hot = [random.randrange(n - 1) for _ in range(k)]
    return [[random.choice(pool), *(float(j == h) for j in range(n - 1)), 1.0] for h in hot]


def _low_rank(random, k, n):
    mix = [[random.randint(-3, 3) for _ in range(n)] for _ in range(n + 2)]
    return [[dot(row, column) for column in mix] for row in FAMILIES["small"](random, k, n)]


def _softmax(random, k, n):
    """Saturated probabilities and a bias: mixed scales, and columns all but dependent."""
    odds = [[exp(random.gauss(0, 20)) for _ in range(max(n - 1, 2))] for _ in range(k)]
    return [[*(x / sum(row) for x in row), 1.0][-n:] for row in odds]


# The first primes that the filter uses: multiples of them look like 0 to it.
_PRIMES = (16777213, 16777199, 16777183)

FAMILIES = {
    "ties": _entries(lambda r: r.randint(-1, 1)),
    "small": _entries(lambda r: r.randint(-9, 9)),
    "fractions": _entries(lambda r: Fraction(r.randint(-9, 9), r.randint(1, 6))),
    "floats": _entries(lambda r: r.gauss(0, 1)),
    "tenths as floats": _entries(lambda r: r.randint(1, 6) / 10),
    "near 2^53": _entries(lambda r: r.choice([-1, 1]) * 2**53 + r.randint(-2, 2)),
    "near 2^63": _entries(lambda r: 2**63 + r.randint(-2, 2)),
    "mixed scales": _entries(
        lambda r: r.randint(-3, 3) * 10.0 ** r.choice([-300, -20, 0, 0, 0, 0, 20, 300])
    ),
    "exponentials": _entries(lambda r: r.choice([-1, 1]) * exp(r.gauss(0, 30))),
    "softmax": _softmax,
    "sparse": _entries(lambda r: r.choice([0, r.gauss(0, 1)])),
    "unlucky primes": _entries(lambda r: r.randint(-1, 1) * r.choice([1, *_PRIMES, prod(_PRIMES)])),
    "zeros among huge entries": _dependent,
    "scaled rows": _scaled(by_row=True),
    "scaled columns": _scaled(by_row=False),
    "one-hot": _one_hot,
    "low rank": _low_rank,
}
