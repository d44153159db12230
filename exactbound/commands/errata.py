"""The false statements of Amaldi and Hauser's text, each refuted by an exact computation."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from gmpy2 import mpq

from exactbound import unsound
from exactbound.commands.accounts.errata import account
from exactbound.commands.base import Result
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.projectors import projected_squared
from exactbound.exact.roots import RootSum
from exactbound.exact.rounding import brief, sqrt, to_digits, to_integer
from exactbound.gauge import Flats, radii
from exactbound.gauge.section3 import kappas_squared
from exactbound.gauge.statements import PROPOSITIONS, Values
from exactbound.runs.walker import iterates
from exactbound.steps import StepModel
from exactbound.support.answers import Answer
from exactbound.support.budget import Budget
from exactbound.support.keywords import public
from exactbound.support.serialise import plain
from exactbound.support.typeset import Typeset
from exactbound.system import System

MAX_STEPS = 1000


@dataclass(frozen=True)
class Erratum(Typeset):
    """A statement as printed, what happens on `instance`, and what is true instead.

    Where a run refutes a bound, `iterates` leads from x₀ to the first point past `printed_bound`.
    """

    name: str
    printed: str
    instance: Mapping[str, object]
    counterexample: str
    refuted: bool
    values: Values
    corrected: str
    faulty_step: str
    system: System = field(repr=False)
    iterates: tuple[Vector, ...] = field(default=(), repr=False)
    printed_bound: RootSum | None = field(default=None, repr=False)

    def describe_instance(self) -> str:
        parts = (f"{key} = {value}" for key, value in self.instance.items())
        return "; ".join(parts).replace("'", "")


@dataclass(frozen=True, repr=False)
class ErrataResult(Result, Answer):
    """It `holds`, and is true, if every counterexample does refute its statement."""

    holds: bool
    errata: tuple[Erratum, ...]

    @property
    def answer(self) -> bool:
        return self.holds

    def lines(self) -> Iterator[str]:
        return account(self)


@public
def errata() -> ErrataResult:
    """Run the counterexample to each statement that is false as printed."""
    found = (
        _strips(System([[1, 0], [-1, 0]])),
        _bases_alone(System([[1, 0], [0, 2]])),
        _normalising(System([[1, 0], [1, 1]])),
        _stopping_rule(System([[1], [-1]])),
        _escape("Theorem 6.1", System([[18, 1], [-18, 0], [0, -1]]), _kappa_fault),
        _escape("(7.1)", System([["1/4"], ["-1/100"]], [1, 0]), _kappa_fault, ", its κ factor"),
        _escape("(7.1)", System([[1], [-1]], [3, 0], step_bound="1/200"), _size_fault, ", its U"),
        _escape("(7.2)", System([[1]], [3], step_bound=mpq(1, 2**33)), _size_fault),
    )
    return ErrataResult(all(erratum.refuted for erratum in found), found)


def _instance(system: System) -> dict[str, object]:
    data = {"A": system.A} if system.homogeneous else {"A": system.A, "b": system.b}
    return dict(plain(data if system.step_bound == 1 else {**data, "U": system.step_bound}))


def _corrected(name: str) -> str:
    return PROPOSITIONS[name].words.removeprefix("corrected: ")


def _strips(system: System) -> Erratum:
    flats, x = Flats(system), (mpq(0), mpq(1))
    spans = [flats.spanned_by([row]) for row in range(len(system))]
    across = min(norm_squared(x) - projected_squared(span.basis, x) for span in spans)
    return Erratum(
        "(2.1)",
        "some radii below 1 leave no point of the disc outside two strips; cos θ/2 will do",
        _instance(system),
        f"x = (0, 1) is in the disc, at a distance of at least {RootSum((across,))} from each row",
        across >= 1 >= norm_squared(x),
        {"least |π_a⊥ x|²": across},
        "take only pairs of rows that are not parallel, for θ too; the radius is cos(θ/2)",
        "it takes the cuts of any two rows to be apart, but parallel rows share one cut",
        system,
    )


def _bases_alone(system: System) -> Erratum:
    kappa2, _ = kappas_squared(system, Budget())
    claimed = unsound.unsound_lemma_3_1_ii(system)
    return Erratum(
        "Lemma 3.1(ii)",
        "only subsets of rank m need be considered in κ(A)",
        _instance(system),
        f"κ(A) = {RootSum((kappa2,))}, and bases alone give {claimed}",
        claimed.compare(kappa2) != 0,
        {"κ(A)²": kappa2, "κ(A)² from bases alone": claimed.squares[0]},
        "true for the unit rows Â; κ(A) needs subsets of every size",
        "adding a row shrinks a volume only if the row has length at most 1",
        system,
    )


def _normalising(system: System) -> Erratum:
    _, unit_kappa2 = kappas_squared(system, Budget())
    claimed = unsound.unsound_lemma_3_1_iii(system)
    return Erratum(
        "Lemma 3.1(iii)",
        "κ(Â) ≤ κ(A)·min|a|^(−m)",
        _instance(system),
        f"κ(Â)² = {unit_kappa2}, and the right side is {claimed}",
        claimed.compare(unit_kappa2) < 0,
        {"κ(Â)²": unit_kappa2, "printed bound²": claimed.squares[0]},
        _corrected("Lemma 3.1(iii)"),
        "it bounds vol(B) below by vol(B̂)·min|a|^m, where the claim needs a bound above",
        system,
    )


def _stopping_rule(system: System) -> Erratum:
    k = radii(system).passes[-1].rank
    return Erratum(
        "Algorithm 4.1",
        "step S2 goes on if k > 2, and stops if k = 2",
        _instance(system),
        f"the rank is {system.rank}, so S2 is reached with k = {k}",
        k < 2,
        {"k": mpq(k)},
        "stop if k ≤ 2",
        "the counter k starts at the rank, which is taken to be at least 2",
        system,
    )


_BOUNDS: dict[str, tuple[str, Callable[[System], RootSum]]] = {
    "Theorem 6.1": (
        "|x| ≤ 2·max(|x₀|, U·max|a|·(min|a|^m·κ(A)·2^(3n/2) + 1))",
        unsound.unsound_theorem_6_1,
    ),
    "(7.1)": (
        "|x| ≤ 2·max(|(x₀,1)|, 1 + U·max|ã|·(min|ã|^rank(Ã)·κ(Ã)·2^(3(n+1)/2) + 1))",
        unsound.unsound_7_1,
    ),
    "(7.2)": (
        "|x| ≤ 2·max(|(x₀,1)|, 1 + U·(2^((n+3)D + 3(n+1)/2) + 2^D))",
        unsound.unsound_7_2,
    ),
}


def _escape(
    name: str, system: System, fault: Callable[[System], tuple[str, Values]], suffix: str = ""
) -> Erratum:
    """Step on the first violated row until the printed bound is passed."""
    printed, formula = _BOUNDS[name]
    bound = formula(system)
    faulty_step, values = fault(system)
    steps, run = _leap(system, bound) if len(system) == 1 else _walk(system, bound)
    reached, last = norm_squared(run[-1]), ", ".join(map(brief, run[-1]))
    return Erratum(
        name + suffix,
        printed,
        _instance(system),
        f"the bound is {bound}, and step {steps:,} from 0 reaches ({last})",
        bound.compare(reached) < 0,
        {
            "steps": mpq(steps),
            "|x|²": reached,
            "printed bound, rounded up": to_digits(bound.rounded("up"), "up", 10),
            **values,
        },
        _corrected(name),
        faulty_step,
        system,
        run,
        bound,
    )


def _kappa_fault(system: System) -> tuple[str, Values]:
    """The two condition numbers of the rows that the proof works on, and the printed stand-in."""
    rows = system if system.homogeneous else system.homogenised()
    kappa2, unit_kappa2 = kappas_squared(rows, Budget())
    shortest = min(side.norm_squared for side in rows.sides)
    stand_in = shortest**rows.rank * kappa2
    words = (
        "its last step puts min|a|^m·κ(A) for κ(Â), citing Lemma 3.1(iii); "
        f"here κ(A)² = {kappa2}, κ(Â)² = {unit_kappa2} and min|a|² = {shortest}"
    )
    return words, {"κ(A)²": kappa2, "κ(Â)²": unit_kappa2, "(min|a|^m·κ(A))²": stand_in}


def _size_fault(_system: System) -> tuple[str, Values]:
    return "(7.4) takes a step of size 1, so the levels have max(U, 1); the formula has U", {}


def _walk(system: System, bound: RootSum) -> tuple[int, tuple[Vector, ...]]:
    run = [system.start]
    for step in islice(iterates(system, order="first"), MAX_STEPS):
        run.append(step.x)
        if bound.compare(norm_squared(step.x)) < 0:
            break
    return len(run) - 1, tuple(run)


def _leap(system: System, bound: RootSum) -> tuple[int, tuple[Vector, ...]]:
    """The run from 0 on a lone row, which is too long to list: x₀ and the last two iterates.

    a·x only grows, so if the last step is legal then so was each before it.
    """
    model, (side,) = StepModel.of(system), system.sides
    stride = model.step_bound * sqrt(side.norm_squared, "down")
    steps = to_integer(bound.rounded("up") / stride, "down")
    before = moved(system.start, steps * model.step_bound, side.a)
    return steps + 1, (system.start, before, model.step(side, before))
