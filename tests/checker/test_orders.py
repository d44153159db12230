"""The rules for orders, against their formulas in dense real arithmetic, on random evidence."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest

from exactbound.checker.drift.gains import shortened_up
from exactbound.checker.drift.gram import EXCESS, unit_gram
from exactbound.checker.progress import silent
from tests.checker.building import certificate, claim_of, fault, text
from tests.checker.reference import Instance, dot, fraction, length, moved, mp, real

ABOVE, BELOW = 1 + Fraction(1, 10**15), 1 - Fraction(1, 10**100)
T, DELTA = 10, Fraction(2, 13)  # T/δ = 65, which has 7 bits
CASES = [*product(("epochs", "most-violated", "random"), ("constant", "projection"))]


def small(rng, size=Fraction(1, 40)):
    return size * Fraction(rng.randint(-6, 6), rng.choice((3, 4, 5)))


class Case:
    """Rows near the axes of a plane, which may be tilted, and perhaps an outer row."""

    def __init__(self, seed, order, step, equations=False):
        self.rng = rng = random.Random(seed)
        self.order, self.step = order, step
        plane = [[2, small(rng)], [small(rng), 3], [-1, small(rng)], [small(rng), Fraction(-1, 2)]]
        plane += [[small(rng, 1) or 1, small(rng, 1)]] * 2
        tilt, self.has_outer = rng.choice((None, None, 0, Fraction(1, 2))), seed % 3 == 0
        A = [
            row + ([] if tilt is None else [tilt * row[0]]) + [0] * self.has_outer for row in plane
        ]
        n = len(A[0])
        self.columns = 3 if tilt else 2
        self.normals = [[Fraction(-1, 2), 0, 1]] if tilt else []
        self.spanning = n == 2
        A += [[0] * n] + [[1] * (n - 1) + [3]] * self.has_outer
        relations = ["="] * 6 if equations else [">", ">=", ">", ">", "=", "="]
        relations += [">"] * (len(A) - 6)
        model = {"updates": T, "failure_probability": DELTA} if order == "random" else {}
        self.data = certificate(
            A,
            [small(rng, 1) for _ in A],
            relations=relations,
            x0=[small(rng, rng.choice((1, 500))) for _ in range(n)],
            U=rng.choice(("1/3", "5/2")),
            relaxation=rng.choice(("2/3", "1/4" if self.has_outer else "7/4")),
            step=step,
            order=order,
            **model,
        )
        self.literal = literal = Instance(self.data)
        self.z = [small(rng, 1) for _ in range(n)]
        self.heading = [rng.randint(-3, 3) * (seed % 4 > 0) for _ in range(n)]
        self.rows = [  # the inner ones, each as the list of its sides (a, b)
            [(a, b), *[(moved(a, -2, a), -b)] * (relation == "=")]
            for a, b, relation in zip(literal.A[:6], literal.b, literal.relations)
        ]
        self.sides = [side for row in self.rows for side in row]
        self.gains = [max(self.gain(a, b) for a, b in row) for row in self.rows]
        if order == "random":
            self.gains = [gain * (2 if step == "projection" else 1) for gain in self.gains]
            self.K = 3 * sum(self.gains) / 2
            self.theta = fraction(self.highest_rate()) * Fraction(999, 1000)
        self.axes = self.factor = None
        if equations:
            self.factor = [[rng.randint(-3, 3) for _ in range(i + 1)] for i in range(self.columns)]
        else:
            sizes = [Fraction(1, 2), Fraction(1, 3), 1, 2]
            faces = [{i: y, rng.randint(4, 7): Fraction(1, 90)} for i, y in enumerate(sizes)]
            self.axes = [(faces[0], faces[2]), (faces[3], faces[1])]

    def gain(self, a, b):
        U, relaxation, violation = self.literal.U, self.literal.lam, b - dot(a, self.z)
        if self.step == "constant":
            return max(0, 2 * U * violation + U * U * dot(a, a))
        return relaxation * max(0, violation) ** 2 / dot(a, a) / (2 - relaxation)

    def highest_rate(self):
        G, g, K = (real(Fraction(x)) for x in (sum(self.gains), max(self.gains), self.K))
        a, b, c = G * K * K / 12, G * K / 2 + K * g / 2, G - K
        return (mp.sqrt(b * b - 4 * a * c) - b) / (2 * a)

    def drift(self):
        """The kind of region, its size, the offsets, the slack and the widening."""
        U, relaxation = real(self.literal.U), real(self.literal.lam)
        gains = [real(Fraction(gain)) for gain in self.gains]
        G, curvature, none = sum(gains), relaxation * (2 - relaxation), [0] * len(self.sides)
        if self.order == "most-violated" and self.step == "constant":
            far = max(g / (2 * U * length(row[0][0])) for g, row in zip(gains, self.rows))
            return "max", far, none, max(gains), 0
        if self.order == "most-violated":
            return "max", mp.sqrt(4 * max(gains) / curvature), none, max(gains), 0
        if self.order == "random":
            slack = max(gains) + 7 * mp.mpf("0.6932") / real(self.theta)
            if self.step == "constant":
                return "sum", real(self.K) / (2 * U), none, slack, 0
            return "norm", mp.sqrt(2 * real(self.K) / curvature), none, slack, 0
        if self.step == "constant":
            offsets, widening = self.offsets()
            return "sum", G / (2 * U), offsets, 2 * G, widening
        pairs = combinations(filter(any, self.literal.A), 2)
        coupling = mp.norm([real(dot(u, v)) / length(u) / length(v) for u, v in pairs])
        return "norm", (1 + relaxation * coupling) * mp.sqrt(4 * G / curvature), none, 2 * G, 0

    def offsets(self):
        e, U, every = self.heading, self.literal.U, [a for a, _, _ in self.literal.sides]
        H = U * max(sum(max(0, sign * dot(e, a)) for a in every) for sign in (1, -1))
        offsets = []
        for place, (a, _) in enumerate(self.sides):
            alpha = dot(a, e) / dot(e, e) if any(e) else 0
            others = every[:place] + every[place + 1 :]
            across = sum(max(0, dot(moved(a, -alpha, e), other)) for other in others)
            offsets.append(real(U * across + abs(alpha) * H / 2))
        return offsets, real(H) / (2 * length(e)) if any(e) else 0

    def face(self, multipliers, kind, size, offsets):
        d, constant = [0] * len(self.z), 0
        for i, y in multipliers.items():
            d = moved(d, -y, self.sides[i][0])
            constant += real(Fraction(y)) * (offsets[i] - real(self.sides[i][1]))
        lengths = [real(Fraction(y)) * length(self.sides[i][0]) for i, y in multipliers.items()]
        largest = real(Fraction(max(multipliers.values())))
        dual = {"sum": largest, "norm": mp.norm(lengths), "max": sum(lengths)}[kind]
        return d, size * dual + constant - real(dot(d, self.z))

    def box_radius(self, kind, size, offsets):
        vectors, w, f = [], [], []
        for axis in self.axes:
            (e, ahead), (back, behind) = (self.face(face, kind, size, offsets) for face in axis)
            vectors.append(e[: self.columns])
            w.append(max(ahead, behind, 0))
            f.append(length(moved(e, 1, back)))
        vectors += self.normals
        gram = [[real(Fraction(dot(u, v))) for v in vectors] for u in vectors]
        return mp.norm(w) / (mp.sqrt(gershgorin(gram)) - mp.norm(f))

    def ellipsoid_radius(self, kind, size):
        rows = [row[0][0][: self.columns] for row in self.rows] + self.normals * 6
        F, places = (
            [row + [0] * (self.columns - len(row)) for row in self.factor],
            range(self.columns),
        )
        rest = [
            [
                real(sum(a[i] * a[j] / dot(a, a) for a in rows) - Fraction(dot(F[i], F[j]), 100))
                for j in places
            ]
            for i in places
        ]
        at_centre = mp.norm([real(b - dot(a, self.z)) / length(a) for (a, b), *_ in self.rows])
        reach = size if kind == "norm" else mp.sqrt(6) * size
        return (reach + at_centre) / mp.sqrt(gershgorin(rest)) if gershgorin(rest) > 0 else None

    def radius_and_slack(self):
        kind, size, offsets, slack, widening = self.drift()
        if self.axes:
            return self.box_radius(kind, size, offsets) + widening, slack
        return self.ellipsoid_radius(kind, size), slack

    def deepen(self, rho, share):
        """Move the centre to this share of the depth that the outer row needs."""
        a, b = self.literal.A[-1], self.literal.b[-1]
        W = self.literal.U if self.step == "constant" else 0
        depth = fraction(rho * length(a)) * share
        self.z[-1] += (b + W * dot(a, a) + depth - dot(a, self.z)) / a[-1]

    def fault(self, norm_squared):
        fields = {"norm_squared": str(norm_squared), "centre": text(self.z), "axes": None}
        fields |= {"outer": [7] * self.has_outer, "normals": text(self.normals)}
        fields["factor"] = self.factor and {"denominator": "10", "rows": text(self.factor)}
        if self.axes:
            fields["axes"] = [
                [{"sides": [*face], "multipliers": text([*face.values()])} for face in axis]
                for axis in self.axes
            ]
        if self.order == "random":
            fields |= {"drop": str(self.K), "rate": str(self.theta)}
        if (self.order, self.step) == ("epochs", "constant"):
            fields["heading"] = text(self.heading)
        return fault(self.data, self.order, **fields)


def gershgorin(matrix):
    return min(row[i] - sum(map(abs, row[:i] + row[i + 1 :])) for i, row in enumerate(matrix))


def assert_sharp(case):
    radius, slack = case.radius_and_slack()
    if radius is None:
        assert "no positive singular value" in case.fault(10**40)
        return False
    if case.has_outer:
        rho = mp.sqrt(radius**2 + slack)
        case.deepen(rho, BELOW)
        assert "too near" in case.fault(10**40)
        case.deepen(rho, ABOVE)
    C = length(moved(case.literal.x0, -1, case.z)) ** 2
    largest = slack + (max(C, radius**2) if case.spanning else C + radius**2)
    value = fraction((length(case.z) + mp.sqrt(largest)) ** 2)
    assert case.fault(value * ABOVE) is None
    assert "gives" in case.fault(value * BELOW)
    return True


@pytest.mark.parametrize(("order", "step"), CASES)
def test_a_box_gives_the_value_of_its_formula(order, step):
    for seed in range(10):
        assert assert_sharp(Case(seed, order, step)), seed


@pytest.mark.parametrize(
    ("order", "step"), [case for case in CASES if "most-violated" in case or "projection" in case]
)
def test_a_factor_gives_the_value_of_its_formula(order, step):
    assert sum(assert_sharp(Case(seed, order, step, equations=True)) for seed in range(10)) >= 5


@pytest.mark.parametrize("step", ["constant", "projection"])
def test_the_highest_rate(step):
    for seed in (1, 2, 4):
        case = Case(seed, "random", step)
        case.theta = fraction(case.highest_rate()) / BELOW
        assert "too high" in case.fault(10**40)
        case.theta /= ABOVE
        assert case.fault(10**40) is None


def test_shortening_rounds_up_and_by_little():
    for value in (Fraction(0), Fraction(1, 3), Fraction(10**50, 7), Fraction(2, 10**50)):
        assert value <= shortened_up(value) <= value * (1 + Fraction(1, 2**78))
        assert shortened_up(value).denominator.bit_count() == 1


def test_the_matrix_of_unit_rows_is_rounded_up():
    for row in ([3, 4], [1, 2], [10**30, 7]):
        (read,) = claim_of(certificate([row]), "ladder", norm_squared="0").instance.rows
        gram = unit_gram([(5, read)], silent)
        ratio = Fraction(gram.lower[1][0], gram.denominator) * dot(row, row) / (row[0] * row[1])
        assert 5 <= ratio <= 5 * EXCESS
