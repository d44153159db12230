"""How far can an iterate ever get?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Unpack

from gmpy2 import mpq

from exactbound.bounds import fejer
from exactbound.bounds.base import Bound, Problem, lines_of
from exactbound.bounds.bitlength import bits_of
from exactbound.bounds.guarantees import Guarantee, attempt_order, in_order, survey
from exactbound.bounds.lower import Reached, farthest_run
from exactbound.bounds.ranges import Ranges, coordinate_ranges
from exactbound.bounds.table import METHODS, Attempts, MethodName, attempt, by_size, usual_methods
from exactbound.bounds.widths import Registers, SafeUpdates
from exactbound.commands.accounts.certify import account
from exactbound.commands.base import Options, Result, Source, Status
from exactbound.commands.certify_claims import write_claims
from exactbound.commands.certify_request import Request, systems_and_models
from exactbound.errors import InputError, NotDecided
from exactbound.estimators.settings import Estimator, is_estimator
from exactbound.exact.numbers import Number, Vector
from exactbound.steps import OrderName, StepModel
from exactbound.support.arrays import Labels, Matrix, Numbers
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.support.keywords import public
from exactbound.volumes.cluster import connected
from exactbound.witness import Witness

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactbound.volumes.cluster import DaskClient

VERDICT_SHARE = 0.3
VERDICT_SHARE_IN_ORDER = 0.1


@dataclass(frozen=True, repr=False)
class CertifyResult(Result):
    """`bound` is the best of `methods` under the options given, and None only if none gave one.

    `skipped` says what was past the limits, and `inapplicable` whose hypotheses fail. With no
    order given, `orders` has the best bound for each. `guarantees` are the lines of the table.

    `ranges` holds each coordinate. If every step has the size U, weight j fits `bits[j]` signed
    bits whose last is worth `units[j]`, and a·x fits `score_bits` with `score_unit`. `safe` answers
    the keyword `bits`. With `tight`, `witness` is a legal run that gets far, and some run with
    constant steps needs `needed_bits`.

    Data of several classes has a result in `classes` for each against the rest. `bound` is then
    the largest of theirs, with hypotheses under which it covers the run for any one class.
    """

    rows: int
    dimension: int
    rank: int | None
    bit_length: int | None
    feasible: bool | None
    bound: Bound | None
    methods: dict[str, Bound]
    skipped: dict[str, str]
    inapplicable: dict[str, str]
    model: StepModel = field(repr=False)
    order: OrderName = "any"
    horizon: int | None = None
    relaxed: tuple[str, ...] | None = None
    orders: dict[OrderName, Bound] | None = None
    guarantees: tuple[Guarantee, ...] = ()
    ranges: Ranges | None = None
    bits: tuple[int, ...] | None = None
    units: Vector | None = None
    score_bits: int | None = None
    score_unit: mpq | None = None
    safe: SafeUpdates | None = None
    witness: Witness | None = None
    reached: Reached | None = None
    needed_bits: tuple[int, ...] | None = None
    classes: dict[str, "CertifyResult"] | None = None
    order_methods: Attempts | None = field(default=None, repr=False, compare=False)
    output: FilePath | None = field(default=None, repr=False, compare=False)
    verbose: bool = field(default=False, repr=False, compare=False)

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.bound else Status.NOT_DECIDED

    def lines(self) -> Iterator[str]:
        assert self.system is not None
        return account(self, self.system)


@public
def certify(
    source: Source | Estimator,
    *data: Matrix | Labels,
    y: Labels | None = None,
    order: OrderName | None = None,
    horizon: Number | None = None,
    failure_probability: Number | None = None,
    bits: int | None = None,
    method: MethodName | None = None,
    tight: bool = False,
    verbose: bool = False,
    sample_weight: Numbers | None = None,
    time_limit: float | None = None,
    output: FilePath | None = None,
    executor: "Executor | DaskClient | None" = None,
    scheduler: str | None = None,
    checkpoint: FilePath | None = None,
    **options: Unpack[Options],
) -> CertifyResult:
    """Bound every iterate of every run: `certify(source)`, `certify(X, y)`, or
    `certify(estimator, X, y)` for the exact run of a scikit-learn perceptron.

    >>> print(certify([[1, 0], [0, 1], [-1, 0], [0, -1]]).bound.norm_squared)
    2

    source: a system, a file or a matrix; or the points, or an estimator
    data: the labels of the points; or after an estimator, X and y
    y: the labels, as a keyword
    order: the runs to cover; any order by default, and "epochs" for an estimator
    horizon: cover only so many updates; for the random order it is 10¹⁸ by default
    failure_probability: the chance that a random run breaks its bound; 10⁻¹⁸ by default
    bits: say for how many updates registers of so many signed bits are safe
    method: use only this one
    tight: add the slower methods, and a run that gets far
    verbose: let the account compare the methods, and list each weight
    sample_weight: what the estimator's `fit` is given
    time_limit: the most seconds to spend
    output: a file for the certificate
    executor: where to search: a `concurrent.futures` executor or a Dask client
    scheduler: the address of a Dask scheduler to search on
    checkpoint: a file in which to save the search, and from which to resume it
    """
    budget = Budget.of(time_limit)
    order = order or ("epochs" if is_estimator(source) and method is None else None)
    request = Request.of(order, horizon, failure_probability, bits, method, tight)
    data = data if y is None else (*data, y)
    cases = systems_and_models(source, data, sample_weight, request, options)
    if len(cases) > 1 and (output is not None or checkpoint is not None):
        raise InputError("a certificate or checkpoint is for one class: name it with --positive")
    results = []
    for done, (system, model) in enumerate(cases):
        with connected(system, executor, scheduler, checkpoint) as cluster:
            # Only a time limit is divided. Without one, each class is answered as it is alone.
            turn = budget.share(1 / (len(cases) - done)) if budget.timed else budget
            problem = Problem(system, model, turn, request.horizon, cluster)
            problem = in_order(problem, request.order or "any", request.failure_probability)
            results.append(replace(_certified(problem, request, output), verbose=verbose))
    return results[0] if len(results) == 1 else _each_against_the_rest(results)


def _certified(problem: Problem, request: Request, output: FilePath | None) -> CertifyResult:
    system, fair = problem.system, problem.order != "any"
    share = VERDICT_SHARE_IN_ORDER if fair else VERDICT_SHARE
    verdict = replace(problem, budget=problem.budget.share(share)).shared(fejer.verdict)
    attempts = _attempts(problem, request)
    bounds = list(attempts.bounds.values())
    result = CertifyResult(
        len(system),
        system.dimension,
        *_sizes(problem),
        verdict.feasible,
        attempts.best,
        attempts.bounds,
        attempts.skipped,
        attempts.inapplicable,
        problem.model,
        problem.order,
        problem.horizon,
        system.origin.relaxed or None,
        ranges=coordinate_ranges(bounds, system.dimension),
        output=output,
        system=system,
    )
    result = _with_registers(_with_guarantees(result, problem, request), problem, request)
    if request.tight:
        result = replace(result, **farthest_run(problem, attempts)._asdict())
    if output is not None and bounds:
        write_claims(output, problem, verdict, result)
    return result


def _attempts(problem: Problem, request: Request) -> Attempts:
    if (method := request.method) is not None:
        attempts = attempt(problem, [method])
        if method in attempts.inapplicable:
            raise InputError(f"the method {method} does not apply: {attempts.inapplicable[method]}")
        return attempts
    if problem.order == "any":
        return attempt(problem, usual_methods(request.tight))
    return attempt_order(problem)


def _sizes(problem: Problem) -> tuple[int | None, int | None]:
    """The rank and the bit length, as far as the limits allow."""
    rank = bit_length = None
    with suppress(NotDecided):
        bit_length = problem.shared(bits_of)
        rank = problem.shared(lines_of).rank if problem.has(lines_of) else problem.system.rank
    return rank, bit_length


def _with_guarantees(result: CertifyResult, problem: Problem, request: Request) -> CertifyResult:
    if request.order is not None or request.method is not None:
        only = Guarantee.of(problem, result.methods.values())
        return replace(result, guarantees=(only,) if only else ())
    guarantees, fair = survey(problem, Attempts(result.methods, {}, {}))
    orders: dict[OrderName, Bound] = {}
    for guarantee in guarantees:
        if guarantee.order != "any" or guarantee.horizon == problem.horizon:
            orders[guarantee.order] = guarantee.bound
    return replace(result, orders=orders, guarantees=tuple(guarantees), order_methods=fair)


def _with_registers(result: CertifyResult, problem: Problem, request: Request) -> CertifyResult:
    if (registers := Registers.of(problem)) is None:
        return result
    if widths := registers.widths(result.methods.values()):
        result = replace(result, **vars(widths))
    if request.bits is not None:
        result = replace(result, safe=registers.safe_updates(request.bits, widths))
    return result


def _each_against_the_rest(results: list[CertifyResult]) -> CertifyResult:
    first, verdicts = results[0], {result.feasible for result in results}
    bounds = [result.bound for result in results if result.bound]
    return CertifyResult(
        first.rows,
        first.dimension,
        first.rank,
        first.bit_length,
        False if False in verdicts else None if None in verdicts else True,
        _covering_each(bounds) if len(bounds) == len(results) else None,
        methods={},
        skipped={},
        inapplicable={},
        model=first.model,
        order=first.order,
        horizon=first.horizon,
        classes={each.system.origin.classes[1]: each for each in results if each.system},
        system=first.system,
    )


def _covering_each(bounds: list[Bound]) -> Bound:
    """The largest norm, under the hypotheses of the bound that needs the most."""

    def needs(bound: Bound) -> tuple[bool, bool, bool]:
        limits = bound.failure_probability is not None, bound.horizon is not None
        return *limits, METHODS[bound.method].order != "any"

    largest = max(bounds, key=by_size)
    weakest = max([largest, *bounds], key=needs)
    return replace(
        largest,
        hypotheses=weakest.hypotheses,
        horizon=weakest.horizon,
        failure_probability=weakest.failure_probability,
        ranges=None,
    )
