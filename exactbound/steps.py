"""The step model: which moves a run may make, and from where."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypedDict, Unpack, get_args

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.linear import moved
from exactbound.exact.numbers import Number, Vector, rational
from exactbound.exact.rounding import brief
from exactbound.support import arrays
from exactbound.support.keywords import public
from exactbound.system import Side, System, checked_step_bound

StepKind = Literal["bounded", "constant", "projection"]
OrderName = Literal["any", "epochs", "most-violated", "random"]

ORDERS_IN_WORDS: dict[OrderName, str] = {
    "any": "in any order",
    "epochs": "in passes that each visit every row once",
    "most-violated": "always a farthest one",
    "random": "each drawn uniformly at random",
}


class StepOptions(TypedDict, total=False):
    """The keywords that describe the steps. None leaves the default."""

    step: Annotated[
        StepKind | None, '"bounded" for any size up to U, "constant" for exactly U, or "projection"'
    ]
    step_bound: Annotated[Number | None, "U, the largest step size; the system's own, or else 1"]
    relaxation: Annotated[Number | None, "λ in (0, 2], which scales a projection; 1 by default"]
    start: Annotated[arrays.Numbers | Number | None, "x₀; the system's own, or else 0"]


@dataclass(frozen=True)
class StepModel:
    """A run begins at `start` and moves x to x + ηa on any violated row.

    The size η is anything in [0, U] ("bounded"), exactly U ("constant"), or λ(b − a·x)/|a|²
    ("projection"), where U is `step_bound` and λ is `relaxation`.
    """

    kind: StepKind
    step_bound: mpq
    relaxation: mpq
    start: Vector

    @classmethod
    @public
    def of(cls, system: System | arrays.Matrix, **options: Unpack[StepOptions]) -> "StepModel":
        """The model that these options describe.

        system: a system or a matrix of rows, which gives the dimension and the defaults
        """
        if not isinstance(system, System):
            system = System(system)
        step, step_bound = options.get("step"), options.get("step_bound")
        relaxation = options.get("relaxation")
        kind = step or ("bounded" if relaxation is None else "projection")
        if kind not in get_args(StepKind):
            raise InputError(
                f"the step must be bounded, constant or projection, not {quoted(step)}"
            )
        if kind != "projection" and relaxation is not None:
            raise InputError(f"a relaxation applies to projections, not to {kind} steps")
        if kind == "projection" and step_bound is not None:
            raise InputError("a projection sets its own size, so it takes no step bound")
        with at("the relaxation"):
            factor = mpq(1) if relaxation is None else rational(relaxation)
        if not 0 < factor <= 2:
            raise InputError(f"the relaxation must be above 0 and at most 2, not {factor}")
        bound = system.step_bound if step_bound is None else checked_step_bound(step_bound)
        return cls(kind, bound, factor, _start(system, options.get("start")))

    def full_size(self, side: Side, x: Vector) -> mpq:
        """The largest η that the model allows on a violated side."""
        if self.kind == "projection":
            return -self.relaxation * side.slack(x) / side.norm_squared
        return self.step_bound

    def allows(self, side: Side, x: Vector, eta: mpq) -> bool:
        full = self.full_size(side, x)
        return side.violated(x) and (0 <= eta <= full if self.kind == "bounded" else eta == full)

    def step(self, side: Side, x: Vector, eta: mpq | None = None) -> Vector:
        """One exact step, of full size unless `eta` is given. An illegal step is refused."""
        eta = self.full_size(side, x) if eta is None else eta
        if not self.allows(side, x, eta):
            raise InputError(f"a step of size {brief(eta)} on row {side.row + 1} is not legal here")
        return moved(x, eta / side.denominator, side.numerators)

    def describe(self, order: OrderName = "any") -> str:
        """The model as a clause that follows "every run that"."""
        updates = f"updates violated rows, {ORDERS_IN_WORDS[order]}"
        return f"starts at {self.start_in_words} and {updates}, {self.steps_in_words}"

    @property
    def start_in_words(self) -> str:
        if not any(self.start):
            return "0"
        entries = ", ".join(map(brief, self.start))
        return f"({entries})" if len(entries) <= 60 else "the given x₀"

    @property
    def steps_in_words(self) -> str:
        return {
            "bounded": f"by steps of any size in [0, {brief(self.step_bound)}]",
            "constant": f"by steps of size {brief(self.step_bound)}",
            "projection": f"by projections with relaxation {brief(self.relaxation)}",
        }[self.kind]


def _start(system: System, given: Any) -> Vector:
    """Read a vector, or text such as "1,-2/3". A lone 0 is the origin in any dimension."""
    if given is None:
        return system.start
    if isinstance(given, str):
        given = given.strip("()[] ").replace(",", " ").split()
    start = arrays.vector(given if hasattr(given, "__len__") else [given], "the start")
    if start == (mpq(0),):
        return start * system.dimension
    if len(start) != system.dimension:
        raise InputError(
            f"the start has {len(start)} entries, but the dimension is {system.dimension}"
        )
    return start
