"""Every statement of Amaldi and Hauser's proof, decided on one system."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from gmpy2 import mpq

from exactbound.bounds import bitlength, paper
from exactbound.bounds.base import Problem
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.errors import InputError, NotDecided
from exactbound.exact.numbers import Vector, whole_number
from exactbound.exact.rounding import to_digits
from exactbound.gauge import Body, Flats, Radii, descent, planar, section3, section4, section5
from exactbound.gauge.cuts import algorithm_4_1
from exactbound.gauge.limits import Size
from exactbound.gauge.own import OwnRadii, own_radii
from exactbound.gauge.statements import CLAIMS, Statement, all_hold
from exactbound.readers import ReadOptions
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.support.typeset import latex
from exactbound.system import System

MAX_STEPS = 10**6


@dataclass(frozen=True, slots=True)
class Evidence:
    """One inclusion in words, r² of each set in it, and what settles it."""

    inclusion: str
    radii_squared: Vector
    multipliers: Vector | None = None
    point: Vector | None = None


@dataclass(frozen=True)
class LemmasResult(Result):
    """The statements in the paper's order; `result["Lemma 5.1"]` picks one.

    If the system is `homogenised`, the lemmas and radii are those of Ã, as in the proof of
    Theorem 7.1. A `reason` says why nothing was decided.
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

    @property
    def status(self) -> Status:
        return Status.of(self.holds)

    def __getitem__(self, name: str) -> Statement:
        return {statement.name: statement for statement in self.statements}[name]

    def _repr_latex_(self) -> str:
        lines = (f"{latex(s.name)} & {s.formula} & {latex(s.status)}" for s in self.statements)
        table = r"\begin{array}{lll}" + r" \\ ".join(lines) + r"\end{array}"
        return f"$${latex(self.reason) if self.reason else table}$$"


def lemmas(
    source: Source,
    *,
    radii: OwnRadii | None = None,
    steps: Any = 100,
    start: Any = None,
    step_bound: Any = None,
    multipliers: bool = False,
    time_limit: float | None = None,
    **reading: Unpack[ReadOptions],
) -> LemmasResult:
    """Decide each lemma for every flat and row, and check the descent along `steps` steps.

    `radii` replaces those of Algorithm 4.1 from §5 on. `multipliers` lists every inclusion.
    """
    system = as_system(source, **reading)
    model = StepModel.of(system, start=start, step_bound=step_bound)
    if (length := whole_number(steps, "the number of steps")) > MAX_STEPS:
        raise InputError(f"the number of steps is past the limit of {MAX_STEPS:,}")
    if not system.sides:
        raise InputError("every row is zero, so there is no step to bound")
    problem = Problem(system, model, Budget.of(time_limit))
    try:
        return _decide(problem, radii, length, multipliers)
    except NotDecided as error:
        return LemmasResult(None, not system.homogeneous, str(error))


def _decide(problem: Problem, own: OwnRadii | None, steps: int, listing: bool) -> LemmasResult:
    system, budget = problem.system, problem.budget
    rows = system if system.homogeneous else system.homogenised()
    size = Size.of(rows)
    size.afford(size.lemma_seconds(steps), budget)
    standard = algorithm_4_1(Flats(rows, budget))
    body = Body(standard if own is None else own_radii(standard, own))
    kappa2, unit_kappa2 = section3.kappas_squared(rows, budget)
    found = [
        *section3.lemma_3_1(standard.flats, kappa2, unit_kappa2, budget),
        *section4.lemmas_4(standard, unit_kappa2),
        *section5.lemmas_5(body.radii, budget),
        *_descent(problem, body, steps),
        *_theorems(problem, Body(standard), unit_kappa2),
    ]
    if rows.dimension == 2:
        found.append(section5.implication_2_2(planar(standard).radii, budget))
    return LemmasResult(
        all_hold({statement.holds for statement in found}),
        not system.homogeneous,
        flats=len(standard.flats),
        notes=tuple(_notes(system, None if own is None else body.radii)),
        statements=tuple(sorted(found, key=lambda each: list(CLAIMS).index(each.name))),
        radii_squared=body.radii.by_key(),
        inclusions=_listed(body.radii, budget) if listing else None,
        body=body,
    )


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
    names = ("Theorem 6.1", "Corollary 6.2") if system.homogeneous else ("(7.1)", "(7.2)")
    bound = paper.corrected_norm_squared(system, model, unit_kappa2)
    first = body.gauge(_lifted(problem).start).squared
    levels = body.levels(model.step_bound, lifted=not system.homogeneous)
    values = {"ξ(x₀)²": first, **descent.level_values(levels)}
    values["bound², rounded up"] = to_digits(bound, "up", 6)
    yield Statement.of(names[0], first <= bound and levels.large.compare(bound) <= 0, 1, values)

    # Both bounds have the same term in x₀, rounded in two ways, so they are compared without it.
    origin = Problem(system, replace(model, start=(mpq(0),) * system.dimension))
    fine = paper.corrected_norm_squared(system, origin.model, unit_kappa2)
    holds = fine <= mpq(4) ** bitlength.bound(origin).log2_norm
    values = {"log₂ of the bound, rounded up": mpq(bitlength.bound(problem).log2_norm)}
    yield Statement.of(names[1], holds, 1, values)


def _notes(system: System, own: Radii | None) -> Iterator[str]:
    yield "A statement marked corrected is false as printed: see `exactbound errata`."
    if not system.homogeneous:
        yield "As b ≠ 0, the lemmas are about the rows (a, −b) and a last row (0, …, 0, 1)."
    if own is not None:
        ratios = section4.ratios_4_2(own)
        missed = sum(ratio > 1 for ratio in ratios)
        used = "§5 and (6.1)" if system.homogeneous else "§5, (6.1) and (7.3) to (7.6)"
        yield f"Your radii are used in {used}; the other lines keep the paper's."
        yield f"They miss (4.2), which is only sufficient, in {missed:,} of {len(ratios):,} cases."


def _listed(radii: Radii, budget: Budget) -> dict[str, tuple[Evidence, ...]]:
    def cases(name: str) -> Iterator[Evidence]:
        for each in section5.inclusions(radii, name):
            budget.check()
            squares = tuple(cylinder.squared for cylinder in (*each.premises, each.conclusion))
            yield Evidence(str(each), squares, each.multipliers, each.point)

    return {name: tuple(cases(name)) for name in section5.INCLUSIONS}
