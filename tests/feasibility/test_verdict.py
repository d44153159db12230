import subprocess
import sys
from random import Random

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import System, load
from exactbound.feasibility import Verdict, decide, highs, proposals, search
from exactbound.feasibility import polyhedron as module
from exactbound.feasibility.simplex import Basis
from exactbound.support.budget import Budget
from tests.feasibility import real_files
from tests.feasibility.reference import assert_proved, eliminate, random_system, separable_rows

KINDS = [">="] * 9 + ["="]


@pytest.fixture(params=["exact", "HiGHS", "active set", "random basis"])
def any_start(request, monkeypatch):
    random = Random(0)

    def arbitrary(rounded, _attempt):
        k, n = rounded.rows.shape
        size = random.randint(0, min(k, n))
        rows, columns = random.sample(range(k), size), random.sample(range(n), size)
        return proposals.Proposal(Basis(rows, sorted(columns), random.randrange(k)))

    if request.param != "exact":
        monkeypatch.setattr(module, "SMALL_RANK", 0)
    if request.param == "active set":
        monkeypatch.setattr(search, "LARGE_RANK", 0)
    if request.param == "random basis":
        monkeypatch.setattr(proposals, "propose_basis", arbitrary)


@pytest.mark.usefixtures("any_start")
def test_verdicts_match_elimination_and_conflicts_are_irreducible():
    random, answers = Random(1), set()
    for _ in range(400):
        system = random_system(random)
        verdict = decide(system)
        assert verdict.feasible == eliminate(system), (system.A, system.b, system.relations)
        assert_proved(system, verdict)
        for dropped in verdict.conflict:
            assert eliminate(system, set(verdict.conflict) - {dropped})
        answers.add(verdict.feasible)
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("b", "relation", "feasible"),
    [(0, ">", False), (0, ">=", True), (0, "=", True), (-1, ">", True), (-1, "=", False)],
)
def test_zero_rows_count(b, relation, feasible):
    assert decide(System([[1], [0]], [0, b], relations=[">", relation])).feasible is feasible


@pytest.mark.usefixtures("any_start")
@pytest.mark.parametrize("exponent", [300, 2000])
def test_entries_of_any_size(exponent):
    random = Random(exponent)
    tiny, huge = mpq(10) ** -exponent, mpq(10) ** exponent
    for gap, feasible in ((tiny, True), (0, False), (-tiny, False)):
        slab = System([[huge, tiny], [-huge, -tiny]], [huge, -huge - gap])
        assert decide(slab).feasible is feasible
    for _ in range(5):
        sizes = [tiny, 1, huge]
        A = [[random.randint(-3, 3) * random.choice(sizes) for _ in range(3)] for _ in range(6)]
        system = System(A, random.choices(sizes, k=6))
        assert_proved(system, decide(system))


def test_degenerate_systems_end_by_the_exact_simplex_alone(monkeypatch):
    monkeypatch.setattr(module, "SMALL_RANK", 100)
    monkeypatch.setattr(
        "exactbound.feasibility.simplex._objective", lambda _, basis: [mpq(0)] * len(basis.rows)
    )
    random = Random(2)
    for _ in range(30):
        A = [[random.randint(-1, 1) for _ in range(7)] for _ in range(18)]
        system = System(A, random.choices([0, 0, 1], k=18), relations=">=")
        assert_proved(system, decide(system, Budget(5)))


def test_a_thin_large_system_needs_little_exact_work():
    rows = separable_rows(Random(3), 1500, 25, 1000)
    thin = [[entry + 10**20 * row[0] for entry in row[1:]] + row[:1] for row in rows]
    assert_proved(System(thin), decide(System(thin), Budget(0.2)))
    opposite = [-x - y for x, y in zip(*thin[:2])]
    assert decide(System([*thin, opposite]), Budget(0.2)).feasible is False


def test_a_shear_changes_no_verdict(monkeypatch):
    monkeypatch.setattr(module, "SMALL_RANK", 0)
    random = Random(7)
    for _ in range(200):
        plain, factor = random_system(random), random.choice([10**9 + 7, 10**40 + 1])
        A = [(a[0], *(entry + factor * a[0] for entry in a[1:])) for a in plain.A]
        system = System(A, plain.b, relations=plain.relations)
        verdict = decide(system)
        assert verdict.feasible == eliminate(plain)
        assert_proved(system, verdict)


def test_highs_resumes_after_each_slice(monkeypatch):
    monkeypatch.setattr(highs, "SLICE_SECONDS", 0)
    assert decide(System(separable_rows(Random(6), 400, 90)), Budget(1)).feasible


@pytest.mark.parametrize("density", [0.02, 1])
def test_large_separations_need_no_linear_program(monkeypatch, density):
    monkeypatch.setattr(proposals, "propose_basis", None)
    monkeypatch.setattr(module, "DENSE_WORK", 0)
    random = np.random.default_rng(0)
    X = random.integers(-9, 10, (400, 120)) * (random.random((400, 120)) < density)
    X[:, 5] = X[:, 6] - X[:, 7]
    scores = X @ random.normal(size=120)
    separable = System((X * np.sign(scores).astype(int)[:, None])[abs(scores) > 1])
    assert_proved(separable, decide(separable))
    if density == 1:
        assert_proved(System(X), decide(System(X)))


@pytest.mark.parametrize("noise", [0, 1])
def test_equations_alone_need_no_floats(monkeypatch, noise):
    monkeypatch.setattr(proposals, "propose_basis", None)
    random = np.random.default_rng(1)
    A = random.integers(-2, 3, (60, 20)) @ random.integers(-2, 3, (20, 30))
    b = A @ random.integers(-9, 9, 30) + noise * random.integers(2, size=60)
    system = System(A, b, relations="=")
    assert decide(system).feasible is (not noise)
    assert_proved(system, decide(system))


def test_linear_programs_with_bounds_agree_with_the_exact_simplex(monkeypatch):
    random, answers = Random(8), []
    for _ in range(40):
        rows = [{j: random.randint(-3, 3) for j in random.sample(range(20), 3)} for _ in range(12)]
        rows += [{random.randrange(20): random.choice([1, 2, -1])} for _ in range(30)]
        b, relations = random.choices([-9, -9, -2, 0, 1], k=42), random.choices(KINDS, k=42)
        system = System.from_sparse(rows, 20, [1] * 42, b, relations=relations)
        assert_proved(system, verdict := decide(system))
        with monkeypatch.context() as patch:
            patch.setattr(module, "SMALL_RANK", 100)
            assert decide(system).feasible is verdict.feasible
        answers.append(verdict.feasible)
    assert set(answers) == {True, False}


@pytest.mark.parametrize("name", ["cplex1", "gran", "klein2", "pilot4i"])
def test_netlibs_hard_infeasible_programs_are_decided(shared, name):
    system = load(shared / "cases" / "public" / f"{name}.mps.gz")
    assert decide(system, Budget(3)).feasible is False


def test_points_are_short():
    system = System(separable_rows(Random(4), 60, 20, 10**9))
    assert all(entry.denominator == 1 and abs(entry) < 10**4 for entry in decide(system).point)
    box = System([[1], [-1]], ["3.14159265358979323", "-4.2"], relations=">=")
    assert decide(box).point[0].denominator <= 10


def test_a_spent_budget_is_no_verdict():
    system = System(separable_rows(Random(5), 60, 20))
    assert decide(system, Budget(1e-6)) == Verdict(None)
    assert decide(system, Budget(deadline=0)) == Verdict(None)


@pytest.mark.parametrize("answer", [(mpq(0),), {0: mpq(1)}, {0: mpq(1), 1: mpq(-1)}])
def test_a_wrong_answer_from_the_solver_is_caught(monkeypatch, answer):
    monkeypatch.setattr(search, "simplex", lambda *_: answer)
    with pytest.raises(AssertionError, match="exact check"):
        decide(System([[1], [1]]))


def test_a_small_system_loads_no_numeric_library():
    code = (
        "import sys, exactbound as e; e.feasible(e.System([[1, 2], [3, -4]]));"
        "print({'numpy', 'highspy', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_real_files_get_their_known_verdicts(shared):
    seen = set()
    for path, options, feasible in real_files.cases(shared / "data"):
        assert decide(load(path, **options)).feasible is feasible, (path.name, options)
        seen.add(path)
    assert len(seen) == 57


def test_real_polyhedra_have_their_known_interiors(shared):
    for path in sorted(shared.glob("data/ine/*")):
        closed = load(path)
        relations = [relation.replace(">=", ">") for relation in closed.relations]
        expected = path.stem not in real_files.INFEASIBLE | real_files.NOT_STRICTLY
        assert decide(System(closed.A, closed.b, relations=relations)).feasible is expected, path
