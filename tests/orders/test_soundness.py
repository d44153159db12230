"""The bounds for orders against every run, and the inequalities inside their proofs."""

import json
from fractions import Fraction
from itertools import product
from math import exp, log
from random import Random

import pytest
import sympy

from exactbound import InputError, System, certify
from exactbound.checker.arithmetic import square_of_sum_up
from exactbound.checker.drift.gains import gains
from exactbound.checker.drift.inner import InnerRows
from exactbound.checker.drift.offsets import Offsets
from exactbound.checker.drift.regions import MaxRegion, NormRegion
from exactbound.checker.parser import parse
from exactbound.checker.progress import silent
from tests.orders.reference import Case, distance_squared, dot, hostile_case, plus

ORDERS = ("epochs", "most-violated", "random")
CASES = [(order, seed) for order in ORDERS for seed in range(24)]


class Proof:
    """A certificate's claim for an order, opened up by the checker."""

    def __init__(self, case, order, folder):
        path = folder / "proof.json"
        chance = {"horizon": 20, "failure_probability": "1/4"} if order == "random" else {}
        self.bound = certify(case.system, method=order, output=path, **chance, **case.options).bound
        self.claim = claim = parse(json.loads(path.read_text())).claims[0]
        assert claim.fault(silent) is None
        self.case, self.z = case, claim.centre.entries()
        self.inner = InnerRows(claim.instance, claim.outer, claim.normals)
        self.gains = gains(claim.instance, self.inner.sides, claim.centre)
        self.region, self.slack, widening = claim.drift(self.gains, silent)
        self.of_region = claim.shape.radius_squared(self.inner, self.region, claim.centre, silent)
        self.r = square_of_sum_up(self.of_region, widening)
        rows = sympy.Matrix([row.a.entries() for row in self.inner.rows])
        projector = (rows.pinv() * rows).tolist()
        self.projector = [[Fraction(x.p, x.q) for x in row] for row in projector]

    def phi(self, x):
        return distance_squared(x, self.z)

    def phi_in_span(self, x):
        offset = plus(x, -1, self.z)
        return sum(dot(row, offset) ** 2 for row in self.projector)

    def in_region(self, x):
        region = self.region
        violations = [
            (side, max(side.b - dot(side.a.entries(), x), 0)) for side in self.inner.sides
        ]
        squares = [v * v / side.norm_squared for side, v in violations]
        if isinstance(region, NormRegion):
            return sum(squares) <= region.length_squared
        if isinstance(region, MaxRegion):
            return max(squares) <= region.distance_squared
        return sum(max(v - region.offset(side), 0) for side, v in violations) <= region.level

    def points(self, random):
        """Around the centre, at every scale from a step to twice the radius."""
        radius = Fraction(float(self.r + 1) ** 0.5).limit_denominator(10)
        for _ in range(12):
            size = radius * Fraction(random.choice((2, 1, 0.7, 0.4, 0.1, 0.01))).limit_denominator()
            yield plus(self.z, size / 10, [random.randint(-10, 10) for _ in self.z])


def proof_of(order, seed, folder):
    random = Random(f"{order} {seed}")
    while True:
        try:
            return Proof(hostile_case(random, projecting=seed % 2), order, folder), random
        except InputError as error:  # no conflict, or λ > 1 with an outer row
            assert "conflict" in str(error)  # noqa: PT017


@pytest.mark.parametrize(("order", "seed"), CASES)
def test_the_theorem_and_each_step_of_its_proof(order, seed, tmp_path):
    proof, random = proof_of(order, seed, tmp_path)
    case, total = proof.case, sum(proof.gains.values())
    if order != "random":
        assert case.largest_norm_squared(order, states=15) <= proof.bound.norm_squared
    for x in proof.points(random):
        if proof.in_region(x):
            assert proof.phi_in_span(x) <= proof.of_region
        for i in case.rows:
            assert proof.phi(case.visit(i, x)) - proof.phi(x) <= proof.gains.get(i, 0)
        rises = [proof.phi(path[-1]) - proof.phi(x) for path in case.paths(order, x)]
        if order == "random" and rises and not proof.in_region(x):
            theta = proof.claim.rate
            assert sum(exp(theta * rise) for rise in rises) <= len(rises) * (1 + 1e-12)
        elif order != "random" and max(rises, default=0) > 0:
            assert proof.phi_in_span(x) <= proof.r
            assert proof.in_region(x) or (order == "epochs" and case.relaxation is None)
    if order == "random":
        assert proof.slack >= max(proof.gains.values()) + log(20 * 4) / proof.claim.rate
    else:
        assert proof.slack == (2 * total if order == "epochs" else max(proof.gains.values()))


@pytest.mark.parametrize("seed", range(12))
def test_offsets_cover_every_pass_and_are_attained_with_no_heading(seed, tmp_path):
    proof, random = proof_of("epochs", 2 * seed, tmp_path)
    instance, U = proof.claim.instance, proof.case.U
    choices = [[None, *row.sides()] for row in instance.rows]
    e = tuple(random.randint(-2, 2) for _ in proof.z)
    plain, headed = Offsets(instance, (0,) * len(e)), Offsets(instance, e)
    most = dict.fromkeys(instance.sides, 0)
    for stepped in product(*choices):
        steps = [side for side in stepped if side]
        random.shuffle(steps)
        path = [(0,) * len(e)]
        for side in steps:
            path.append(plus(path[-1], U, side.a.entries()))
        middle = Fraction(max(dot(e, p) for p in path) + min(dot(e, p) for p in path), 2)
        shift = plus(path[0], middle / max(dot(e, e), 1), e)
        assert dot(shift, shift) <= headed.shift_squared
        for time, delta in enumerate(path):
            for side in instance.sides:
                if all(other.index != side.index for other in steps[:time]):
                    a = side.a.entries()
                    assert dot(a, plus(delta, -1, shift)) <= headed.of(side)
                    most[side] = max(most[side], dot(a, delta))
    assert most == {side: plain.of(side) for side in instance.sides}


@pytest.mark.parametrize("seed", range(4))
def test_the_chance_of_passing_a_random_bound_is_at_most_delta(seed, tmp_path):
    proof, _ = proof_of("random", 100 + 2 * seed, tmp_path)
    chances, escaped = {proof.case.start: Fraction(1)}, 0
    for _ in range(20):
        following = {}
        for x, chance in chances.items():
            paths = proof.case.paths("random", x)
            for _, y in paths:
                following[y] = following.get(y, 0) + chance / len(paths)
        chances = {y: p for y, p in following.items() if dot(y, y) <= proof.bound.norm_squared}
        escaped += sum(following.values()) - sum(chances.values())
    assert escaped <= Fraction(1, 4)


def test_every_copy_of_a_repeated_row_counts():
    A, b = [[1]] * 100 + [[-3]], [100] * 100 + [0]
    case, x = Case(A, b, [">="] * 101, (0,), 1, None), (0,)
    for i in range(100):
        x = case.visit(i, x)
    assert x == (100,)
    assert float(certify(case.system, method="epochs").bound) >= 100
    assert (
        float(certify(System([[1], [-3]], [100, 0], relations=">="), method="epochs").bound) < 100
    )


def test_a_run_in_another_order_gets_past_the_bound():
    A = [[18, 1], [-18, 0], [0, -1], [0, 1]]
    case = Case(A, [0] * 4, [">"] * 4, (0, 0), 1, None)
    bound = certify(case.system, method="most-violated").bound.norm_squared
    assert case.largest_norm_squared("most-violated", 50) <= bound
    assert case.largest_norm_squared("random", 200) > bound
