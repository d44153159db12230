"""The proof, taught on one system: as a page, a handout or a figure."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html import escape
from itertools import islice, takewhile
from pathlib import Path
from typing import Literal, Unpack

from gmpy2 import mpq

from exactbound.bounds import fejer, ladder, orbit
from exactbound.bounds.base import Bound, Problem, lines_of
from exactbound.bounds.overshoot import overshoots
from exactbound.bounds.table import METHODS, attempt, usual_methods
from exactbound.commands.accounts.explain import account
from exactbound.commands.accounts.feasible import verdict_sentence
from exactbound.commands.accounts.reading import what_was_read
from exactbound.commands.base import Options, Result, Source, Status, system_and_model
from exactbound.commands.certify import VERDICT_SHARE
from exactbound.commands.errata import errata
from exactbound.commands.lemmas import LemmasResult, decide
from exactbound.errors import InputError, NotDecided, import_extra, quoted
from exactbound.exact.linear import norm_squared
from exactbound.gauge.limits import Size
from exactbound.gauge.statements import all_hold
from exactbound.report import figures, pictures, render
from exactbound.report.lesson import Lesson, Rung
from exactbound.report.orders import compare_orders
from exactbound.runs.walker import Step, iterates
from exactbound.steps import StepModel
from exactbound.support.arrays import Labels
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath, write_text
from exactbound.support.keywords import public
from exactbound.system import System
from exactbound.volumes.chains import Chain
from exactbound.volumes.goals import unit_weights
from exactbound.witness.run import Block, Move, Witness, farthest, replay

FigureName = Literal[
    "body",
    "orders",
    "run",
    "bounds",
    "erratum-1",
    "erratum-2",
    "erratum-3",
    "erratum-4",
    "erratum-5",
    "erratum-6",
    "erratum-7",
    "erratum-8",
]

RUN_STEPS = 60
MAX_RUN_BITS = 20_000  # of one entry; projections lengthen them at every step
MAX_ENTRIES = 5_000  # of a system whose flats are worth counting

# Nominal seconds for what a page adds to the work of `certify`.
LEMMA_SECONDS = 4.0
TIGHT_SECONDS = 1.5
FINDING_SHARE = 0.75  # of a time limit; the rest is for drawing


@dataclass(frozen=True, repr=False)
class ExplainResult(Result):
    """`holds` is what `lemmas` finds. It is None for a `summary`, which decides none of them.

    In Jupyter this shows the page.
    """

    output: str | None
    summary: bool
    holds: bool | None
    bound: Bound | None
    witness: Witness
    lesson: Lesson = field(repr=False, compare=False)

    @property
    def status(self) -> Status:
        return Status.FAILS if self.holds is False else Status.ANSWERED

    def lines(self) -> Iterator[str]:
        return account(self)

    def html(self) -> str:
        return render.page(self.lesson)

    def tex(self) -> str:
        return render.handout(self.lesson)

    def _repr_html_(self) -> str:
        return (
            '<iframe sandbox="allow-scripts allow-downloads" width="100%" height="760" '
            f'style="border: 0" srcdoc="{escape(self.html())}"></iframe>'
        )


@public
def explain(
    source: Source,
    y: Labels | None = None,
    *,
    output: FilePath | None = None,
    figure: FigureName | None = None,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> ExplainResult:
    """Work the proof through on a system, as a lesson.

    source: a system, a file, or a matrix of rows; with labels `y`, a matrix of points
    output: where to write a page (.html), a handout (.tex) or one figure (.svg, .png)
    figure: which figure to write: "body", "orders", "run", "bounds", or "erratum-1" to "erratum-8"
    time_limit: seconds to spend at most; the lesson has what was found by then
    """
    budget, suffix = Budget.of(time_limit), _checked_suffix(output, figure)
    system, model = system_and_model(source, y, **options)
    if not system.nonzero_rows:
        raise InputError("every row is zero, so there is no step to bound")
    lesson = _lesson(Problem(system, model, _share_of_time(budget, FINDING_SHARE)))
    holds = all_hold({each.holds for each in lesson.statements.values()} or {None})
    name = None if output is None else str(output)
    best = lesson.attempts.best
    result = ExplainResult(
        name, lesson.body is None, holds, best, lesson.witness, lesson, system=system
    )
    if output is not None and suffix in figures.SUFFIXES:
        _draw(lesson, figure, output)
    elif output is not None:
        write_text(output, result.tex() if suffix == ".tex" else render.page(lesson, budget))
    return result


def _checked_suffix(output: FilePath | None, figure: str | None) -> str:
    suffix = ".html" if output is None else Path(output).suffix.lower()
    if suffix in figures.SUFFIXES:
        import_extra("matplotlib", "plot")
    elif suffix not in (".html", ".htm", ".tex"):
        raise InputError(f"cannot write {output}: its name must end in .html, .tex, .svg or .png")
    elif figure is not None:
        raise InputError("a single figure needs an output that ends in .svg or .png")
    return suffix


def _draw(lesson: Lesson, name: str | None, path: FilePath) -> None:
    drawings = pictures.drawings(lesson)
    if name is not None and name not in drawings:
        raise InputError(f"this system has no figure {quoted(name)}; it has {', '.join(drawings)}")
    figures.save(drawings[name or next(iter(drawings))], path)


def _proof(problem: Problem) -> LemmasResult:
    """The lemmas, if they come quickly."""
    system, model, budget = problem.system, problem.model, problem.budget
    try:
        if len(system) * system.dimension > MAX_ENTRIES:
            raise NotDecided("the system is large")
        size = Size.of(system if system.homogeneous else system.homogenised())
        size.afford(size.lemma_seconds(RUN_STEPS), Budget(LEMMA_SECONDS))
    except NotDecided as reason:
        return LemmasResult(None, not system.homogeneous, str(reason))
    bounded = StepModel.of(system, start=model.start, step_bound=model.step_bound)
    return decide(Problem(system, bounded, budget), RUN_STEPS)


def _share_of_time(budget: Budget, fraction: float) -> Budget:
    """With no time limit, each part gets the allowance that it has in its own command."""
    return budget.share(fraction) if budget.timed else budget


def _lesson(problem: Problem) -> Lesson:
    """The most useful parts come first, and each leaves some time for the rest."""
    system, model, budget = problem.system, problem.model, problem.budget

    def part(fraction: float) -> Problem:
        return replace(problem, budget=_share_of_time(budget, fraction))

    proof = _proof(part(0.5))
    deciding = part(0.5).budget.share(VERDICT_SHARE)
    verdict = replace(problem, budget=deciding).shared(fejer.verdict)
    attempts = attempt(part(0.4), usual_methods())
    if proof.body is not None:
        tight = [name for name, method in METHODS.items() if method.tight]
        attempts.add(attempt(_hurried(part(0.4)), tight))
    orders = compare_orders(part(0.8), attempts, long_runs=proof.body is None)
    run = _ordinary_run(part(0.5))
    return Lesson(
        system,
        model,
        what_was_read(system),
        verdict_sentence(system, verdict.feasible),
        _rank(system),
        attempts,
        orders,
        _witness(_hurried(problem), run),
        list(_rungs(problem)) if "ladder" in attempts.bounds else [],
        [model.start, *(step.x for step in run)],
        proof.body,
        {statement.name: statement for statement in proof.statements},
        errata().errata,
    )


def _hurried(problem: Problem) -> Problem:
    return replace(problem, budget=problem.budget.at_most(TIGHT_SECONDS))


def _rank(system: System) -> int | None:
    with suppress(NotDecided):
        return system.rank
    return None


def _ordinary_run(problem: Problem) -> list[Step]:
    run = []
    with suppress(NotDecided):
        problem.budget.check()
        for step in islice(takewhile(_short, iterates(problem.system, problem.model)), RUN_STEPS):
            run.append(step)
            problem.budget.check()
    return run


def _witness(problem: Problem, run: list[Step]) -> Witness:
    found = [_peak(problem, run)]
    with suppress(NotDecided):
        problem.budget.check()
        found.insert(0, problem.shared(orbit.witness))
    return farthest(*found)


def _short(step: Step) -> bool:
    return all(entry.denominator.bit_length() <= MAX_RUN_BITS for entry in step.x)


def _peak(problem: Problem, run: list[Step]) -> Witness:
    """The run shown, up to its farthest point. On a large system a hurried search finds less."""
    model = problem.model
    norms = [norm_squared(model.start), *(norm_squared(step.x) for step in run)]
    size = None if model.kind == "projection" else model.step_bound
    moves = tuple(Move(step.side, size) for step in run[: norms.index(max(norms))])
    return replay(problem.system, model, [Block(1, moves)] if moves else [])


def _rungs(problem: Problem) -> Iterator[Rung]:
    """The chain that attains the ladder. With no overshoot there was none to look for."""
    if not problem.has(ladder.climb):
        return
    lines, (squares, growth) = problem.shared(lines_of), problem.shared(overshoots)
    chain = Chain(lines, unit_weights(lines), squares, growth)
    order = problem.shared(ladder.climb).records[0].subset
    for count, line in enumerate(order, 1):
        risen = any(squares[each] for each in order[:count])
        radius = 1 / chain.record(order[:count]).value if risen else mpq(0)
        yield Rung(lines.members[line][0][0], squares[line], radius)
