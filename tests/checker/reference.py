"""Each method's value, straight from its definition, to 140 digits and without any shortcut."""

from fractions import Fraction
from itertools import combinations, permutations
from math import gcd, lcm

from flint import fmpq, fmpq_mat, fmpz_mat
from mpmath import MPContext

mp = MPContext()
mp.dps = 140


def real(value):
    return mp.mpf(value.numerator) / value.denominator


def fraction(value):
    sign, mantissa, exponent, _ = mp.mpf(value)._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** int(exponent)


def dot(u, v):
    return sum(x * y for x, y in zip(u, v, strict=True))


def moved(x, size, a):
    return tuple(p + size * q for p, q in zip(x, a, strict=True))


def length(vector):
    return mp.sqrt(real(dot(vector, vector)))


def volume(rows):
    gram = [[fmpq(*dot(u, v).as_integer_ratio()) for u in rows] for v in rows]
    return Fraction(str(fmpq_mat(gram).det())) if rows else Fraction(1)


def kappa(rows, normalised):
    """κ² and the places of rows that attain it."""
    values = []
    for size in range(1, len(rows[0]) + 1):
        for places in combinations(range(len(rows)), size):
            subset = [rows[i] for i in places]
            if squared := volume(subset):
                for row in subset if normalised else ():
                    squared /= dot(row, row)
                values.append((1 / squared, list(places)))
    return max(values)


def vertices(facets, m):
    """The points (y, 1) where m independent facets meet and all hold: no cutting, no edges."""
    for chosen in combinations(facets, m):
        normals = fmpq_mat([facet[:m] for facet in chosen])
        if normals.det():
            y = normals.solve(fmpq_mat([[-facet[m]] for facet in chosen]))
            point = (*(Fraction(str(entry)) for entry in y.entries()), 1)
            if all(dot(facet, point) >= 0 for facet in facets):
                yield point


def primitive(row):
    whole = [int(x * lcm(*(y.denominator for y in row))) for x in row]
    return max(tuple(sign * x // gcd(*whole) for x in whole) for sign in (1, -1))


def violated(side, x):
    a, b, strict = side
    return dot(a, x) <= b if strict else dot(a, x) < b


def dense(row, n):
    entries = dict(zip(row["columns"], row["values"]) if isinstance(row, dict) else enumerate(row))
    return tuple(Fraction(entries.get(column, 0)) for column in range(n))


class Instance:
    def __init__(self, certificate):
        data, model = certificate["instance"], certificate["model"]
        self.A = [dense(row, len(data["x0"])) for row in data["A"]]
        self.b, self.x0 = (tuple(map(Fraction, data[key])) for key in ("b", "x0"))
        self.U, self.lam = Fraction(data["U"]), Fraction(model["relaxation"])
        self.step, self.relations, self.n = model["step"], data["relations"], len(self.x0)
        self.sides = [
            (tuple(sign * x for x in a), sign * b, relation == ">")
            for a, b, relation in zip(self.A, self.b, self.relations, strict=True)
            for sign in ((1, -1) if relation == "=" else (1,))
            if any(a)
        ]
        self.start = real(dot(self.x0, self.x0))

    def overshoots(self):
        """u₀ for each line, and q."""
        lines, lam = {}, real(self.lam) if self.step == "projection" else 1
        for a, b, _ in self.sides:
            u = real(b) / length(a) + (0 if self.step == "projection" else real(self.U) * length(a))
            u *= lam / (2 - lam) if lam > 1 else 1
            lines[primitive(a)] = max(u, lines.get(primitive(a), 0))
        return lines, (lam - 1) / mp.sqrt(lam * (2 - lam)) if lam > 1 else 0

    def hermite(self):
        form = fmpz_mat([list(primitive(a)) for a, _, _ in self.sides]).hnf().tolist()
        return [list(map(int, row)) for row in form if any(row)]

    def ladder(self):
        (lines, q), best = self.overshoots(), 0
        for basis in combinations(lines, len(self.hermite())):
            for chain in permutations(basis) if volume(basis) else ():
                R = 0
                for j, p in enumerate(chain):
                    s2 = volume(chain[: j + 1]) / volume(chain[:j]) / dot(p, p)
                    u = lines[p] + q * R
                    R = mp.sqrt((R * R + 2 * u * mp.sqrt(real(1 - s2)) * R + u * u) / real(s2))
                best = max(best, R)
        return self.start + best**2

    def lattice(self):
        (lines, q), m = self.overshoots(), len(self.hermite())
        kappa2 = mp.fprod(sorted(dot(p, p) for p in lines)[-m:]) / real(volume(self.hermite()))
        largest = sorted(lines.values())[-m:]
        if q or m == 1:
            return self.start + kappa2 * (largest[-1] * sum((1 + q) ** j for j in range(m))) ** 2
        return self.start + kappa2 * (mp.mpf(m) / (m - 1)) ** (m - 1) * dot(largest, largest)

    def centred(self, z):
        """The radius about z, from every chain of sides, by Gram–Schmidt in real numbers.

        The checker has integers, Gram determinants, and one value for each set of sides.
        """
        W = 0 if self.step == "projection" else self.U
        sides = [(a, real(b + W * dot(a, a) - dot(a, z))) for a, b, _ in self.sides]

        def farthest(axes, corner):
            """`corner` holds the largest coordinate along each of the orthogonal `axes`."""
            radius = best = mp.norm(corner) if corner else mp.zero
            for a, overshoot in sides:
                across = a
                for axis in axes:
                    across = moved(across, -dot(a, axis) / dot(axis, axis), axis)
                reach = overshoot + length(moved(a, -1, across)) * radius
                if any(across) and reach > 0:
                    best = max(best, farthest([*axes, across], [*corner, reach / length(across)]))
            return best

        return mp.hypot(length(moved(self.x0, -1, z)), farthest([], []))

    def paper_rows(self):
        if not any(self.b):
            return [a for a, _, _ in self.sides]
        return [(*a, -b) for a, b, _ in self.sides] + [(0,) * self.n + (1,)]

    def paper(self):
        rows, U, n = self.paper_rows(), real(self.U), mp.mpf(self.n)
        k, longest = mp.sqrt(real(kappa(rows, True)[0])), max(map(length, rows))
        if not any(self.b):
            return 4 * max(length(self.x0), U * longest * (k * 2 ** (3 * n / 2) + 1)) ** 2
        far = 1 + max(U, 1) * longest * (k * 2 ** (3 * (n + 1) / 2) + 1)
        return 4 * max(length((*self.x0, 1)), far) ** 2

    def bitlength_norm(self):
        entries = [x for row in self.A for x in row] + (list(self.b) if any(self.b) else [])
        D = sum(x.numerator.bit_length() + x.denominator.bit_length() + 1 for x in entries)
        U, n = real(self.U), mp.mpf(self.n)
        with mp.workprec((self.n + 4) * D + 400):
            if any(self.b):
                far = 1 + max(U, 1) * (2 ** ((n + 3) * D + 3 * (n + 1) / 2) + 2**D)
                bound = 2 * max(length((*self.x0, 1)), far)
            else:
                bound = 2 * max(length(self.x0), U * (2 ** ((n + 2) * D + 3 * n / 2) + 2**D))
        return bound

    def bitlength(self):
        mantissa, exponent = mp.frexp(self.bitlength_norm())
        return exponent - (mantissa == 0.5)

    def horizon(self, steps):
        gains = [2 * self.U * b + self.U**2 * dot(a, a) for a, b, _ in self.sides]
        return dot(self.x0, self.x0) + steps * max(0, *gains)

    def full_size(self, side, x):
        a, b, _ = side
        return self.lam * (b - dot(a, x)) / dot(a, a) if self.step == "projection" else self.U

    def reached(self, steps=None, most=400):
        """The points that steps of full size reach: all of them, if there are `most` or fewer."""
        seen, level, depth = {self.x0}, {self.x0}, 0
        while level and depth != steps and len(seen) <= most:
            level = {
                moved(x, self.full_size(side, x), side[0])
                for x in level
                for side in self.sides
                if violated(side, x)
            } - seen
            seen, depth = seen | level, depth + 1
        return seen
