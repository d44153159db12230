"""Every statement of Amaldi and Hauser's proof, decided on one system."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Unpack

from gmpy2 import mpq

from exactbound.bounds import bitlength, paper
from exactbound.bounds.base import Problem
from exactbound.commands.accounts.lemmas import account
from exactbound.commands.base import Result, Source, as_system
from exactbound.errors import InputError, NotDecided
from exactbound.exact.numbers import Number, Vector, whole_number
from exactbound.exact.rounding import to_digits
from exactbound.gauge import Body, Flats, Radii, descent, planar, section3, section4, section5
from exactbound.gauge.custom_radii import CustomRadii, custom_radii
from exactbound.gauge.cuts import algorithm_4_1
from exactbound.gauge.limits import Size
from exactbound.gauge.statements import PROPOSITIONS, Statement, all_hold
from exactbound.readers import ReadOptions
from exactbound.steps import StepModel
from exactbound.support.answers import Answer
from exactbound.support.arrays import Labels, Numbers
from exactbound.support.budget import Budget
from exactbound.support.keywords import public
from exactbound.support.typeset import latex
from exactbound.system import System

MAX_STEPS = 10**6
# The two theorems about a system, by whether it is homogeneous.
THEOREMS = {True: ("Theorem 6.1", "Corollary 6.2"), False: ("(7.1)", "(7.2)")}


@dataclass(frozen=True, slots=True)
class Evidence:
    """One inclusion in words, r² of each set in it, and what settles it."""

    inclusion: str
    radii_squared: Vector
    multipliers: Vector | None = None
    point: Vector | None = None


@dataclass(frozen=True, repr=False)
class LemmasResult(Result, Answer):
    """The statements in the paper's order; `result["Lemma 5.1"]` picks one.

    It is true if no statement fails or is left undecided. If the system is `homogenised`, the
    lemmas and radii are those of Ã, as in the proof of Theorem 7.1. A `reason` says why the work
    stopped early.
    """

    holds: bool | None
    homogenised: bool
    reason: str | None = None
    flats: int | None = None
    notes: tuple[str, ...] = ()
    statements: tuple[Statement, ...] = ()
    radii_squared: Mapping[str, mpq] | None = None
    inclusions: Mapping[str, tuple[Evidence, ...]] | None = None
    body: Body | None = field(default=None, repr=False, compare=False)
    prints_values: bool = field(default=False, repr=False, compare=False)

    @property
    def answer(self) -> bool | None:
        return self.holds

    def lines(self) -> Iterator[str]:
        return account(self)

    def __getitem__(self, name: str) -> Statement:
        return {statement.name: statement for statement in self.statements}[name]

    def _repr_latex_(self) -> str:
        lines = (f"{latex(s.name)} & {s.formula} & {latex(s.status)}" for s in self.statements)
        table = r"\begin{array}{lll}" + r" \\ ".join(lines) + r"\end{array}"
        return f"$${table if self.statements else latex(self.reason)}$$"


@public
def lemmas(
    source: Source,
    y: Labels | None = None,
    *,
    radii: CustomRadii | None = None,
    steps: Number = 100,
    start: Numbers | Number | None = None,
    step_bound: Number | None = None,
    values: bool = False,
    multipliers: bool = False,
    time_limit: float | None = None,
    **reading: Unpack[ReadOptions],
) -> LemmasResult:
    """Decide each lemma for every flat and row, and check the descent along exact runs.

    source: a system, a file, or a matrix of rows; with labels `y`, a matrix of points
    radii: replaces those of Algorithm 4.1 from §5 on; a `Radii`, a JSON file, or its data
    steps: the length of each checked run
    start: x₀; the system's own, or else 0
    step_bound: U, the size of the steps; the system's own, or else 1
    values: print each statement's exact numbers too
    multipliers: list every inclusion of §5 with its evidence
    time_limit: seconds to spend at most; what is not reached by then is not decided
    """
    budget = Budget.of(time_limit)
    system = as_system(source, y, **reading)
    model = StepModel.of(system, start=start, step_bound=step_bound)
    if (length := whole_number(steps, "the number of steps")) > MAX_STEPS:
        raise InputError(f"the number of steps is past the limit of {MAX_STEPS:,}")
    result = decide(Problem(system, model, budget), length, radii, multipliers)
    return replace(result, prints_values=values)


def decide(
    problem: Problem, steps: int, custom: CustomRadii | None = None, listing: bool = False
) -> LemmasResult:
    """As many statements as the problem's budget allows."""
    system = problem.system
    try:
        standard = _standard_radii(problem, steps)
    except NotDecided as error:
        return LemmasResult(None, not system.homogeneous, str(error), system=system)
    body = Body(standard if custom is None else custom_radii(standard, custom))
    found: dict[str, Statement] = {}
    reason, listed = None, None
    try:
        for statement in _statements(problem, standard, body, steps):
            found[statement.name] = statement
        listed = _listed(body.radii, problem.budget) if listing else None
    except NotDecided as error:
        reason = str(error)
    statements = [found.get(name) or Statement.of(name, None, 0) for name in _names(system, body)]
    return LemmasResult(
        all_hold({each.holds for each in statements} | {None if reason else True}),
        not system.homogeneous,
        reason,
        len(standard.flats),
        tuple(_notes(system, None if custom is None else body.radii)),
        tuple(statements),
        body.radii.by_key(),
        listed,
        body,
        system=system,
    )


def _standard_radii(problem: Problem, steps: int) -> Radii:
    """Under a time limit the lemmas go as far as they can, so only the radii must fit in it."""
    system, budget = problem.system, problem.budget
    Size.of(system)  # refuses a large system, or one of zero rows, before it is lifted
    rows = system if system.homogeneous else system.homogenised()
    size = Size.of(rows)
    size.afford(3 * size.radii_seconds() if budget.timed else size.lemma_seconds(steps), budget)
    return algorithm_4_1(Flats(rows, budget))


def _names(system: System, body: Body) -> list[str]:
    """The statements that are about this system, in the paper's order."""
    others = THEOREMS[not system.homogeneous] + ("(2.2)",) * (body.system.dimension != 2)
    return [name for name in PROPOSITIONS if name not in others]


def _statements(problem: Problem, standard: Radii, body: Body, steps: int) -> Iterator[Statement]:
    budget = problem.budget
    kappa2, unit_kappa2 = section3.kappas_squared(body.system, budget)
    yield from _theorems(problem, Body(standard), unit_kappa2)
    yield from section4.lemmas_4(standard, unit_kappa2)
    yield from section3.lemma_3_1(standard.flats, kappa2, unit_kappa2, budget)
    yield from section5.lemmas_5(body.radii, budget)
    yield from _descent(problem, body, steps)
    if body.system.dimension == 2:
        yield section5.implication_2_2(planar(standard).radii, budget)


def _lifted(problem: Problem) -> StepModel:
    """The model on the rows that the lemmas are about."""
    model = problem.model
    return model if problem.system.homogeneous else replace(model, start=(*model.start, mpq(1)))


def _descent(problem: Problem, body: Body, steps: int) -> Iterator[Statement]:
    system, budget = problem.system, problem.budget
    yield descent.along_6_1(body, _lifted(problem), steps, budget)
    if system.homogeneous:
        # The added row only doubles the flats, so the limits need no second look.
        body = Body(algorithm_4_1(Flats(system.homogenised(), budget)))
    yield from descent.along_7(system, body, problem.model, steps, budget)


def _theorems(problem: Problem, body: Body, unit_kappa2: mpq) -> Iterator[Statement]:
    """Each corrected bound is at least the one that its proof starts from."""
    system, model = problem.system, problem.model
    names = THEOREMS[system.homogeneous]
    bound = paper.corrected_norm_squared(system, model, unit_kappa2)
    first = body.gauge(_lifted(problem).start).squared
    levels = body.levels(model.step_bound, lifted=not system.homogeneous)
    values = {"ξ(x₀)²": first, **descent.level_values(levels)}
    values["bound², rounded up"] = to_digits(bound, "up", 6)
    yield Statement.of(names[0], first <= bound and levels.large.compare(bound) <= 0, 1, values)

    # Both bounds have the same term in x₀, rounded in two ways, so they are compared without it.
    origin = Problem(system, replace(model, start=(mpq(0),) * system.dimension))
    fine = paper.corrected_norm_squared(system, origin.model, unit_kappa2)
    holds = fine <= mpq(4) ** _bit_length_exponent(origin)
    values = {"log₂ of the bound, rounded up": mpq(_bit_length_exponent(problem))}
    yield Statement.of(names[1], holds, 1, values)


def _bit_length_exponent(problem: Problem) -> int:
    exponent = bitlength.bound(problem).log2_norm
    assert exponent is not None
    return exponent


def _notes(system: System, custom: Radii | None) -> Iterator[str]:
    yield "A statement marked corrected is false as printed: see `exactbound errata`."
    yield "One proved in general is machine-checked in Coq, and rests on no check along a run."
    if not system.homogeneous:
        yield "As b ≠ 0, the lemmas are about the rows (a, −b) and a last row (0, …, 0, 1)."
    if custom is not None:
        ratios = section4.ratios_4_2(custom)
        missed = sum(ratio > 1 for ratio in ratios)
        used = "§5 and (6.1)" if system.homogeneous else "§5, (6.1) and (7.3) to (7.6)"
        yield f"Your radii are used in {used}; the other lines keep the paper's."
        yield f"They miss (4.2), which is only sufficient, in {missed:,} of {len(ratios):,} cases."


def _listed(radii: Radii, budget: Budget) -> dict[str, tuple[Evidence, ...]]:
    def cases(name: section5.InclusionName) -> Iterator[Evidence]:
        for each in section5.inclusions(radii, name):
            budget.check()
            squares = tuple(cylinder.squared for cylinder in (*each.premises, each.conclusion))
            yield Evidence(str(each), squares, each.multipliers, each.point)

    return {name: tuple(cases(name)) for name in section5.INCLUSIONS}
