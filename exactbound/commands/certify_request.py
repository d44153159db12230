"""What `certify` is asked: its options, checked, and the systems that they name."""

from dataclasses import dataclass
from typing import Any, get_args

from gmpy2 import mpq

from exactbound.bounds.table import METHODS
from exactbound.bounds.widths import MAX_HORIZON
from exactbound.commands.base import Options
from exactbound.errors import InputError, at, quoted
from exactbound.estimators.settings import is_estimator
from exactbound.exact.numbers import Number, rational, whole_number
from exactbound.readers import load_each
from exactbound.steps import OrderName, StepModel, StepOptions
from exactbound.support.arrays import Numbers
from exactbound.system import System

MAX_REGISTER_BITS = 100_000


@dataclass(frozen=True)
class Request:
    order: OrderName | None
    horizon: int | None
    failure_probability: mpq | None
    bits: int | None
    method: str | None
    tight: bool

    @classmethod
    def of(
        cls,
        order: OrderName | None,
        horizon: Number | None,
        failure_probability: Number | None,
        bits: int | None,
        method: str | None,
        tight: bool,
    ) -> "Request":
        if method is not None and method not in METHODS:
            names = ", ".join(METHODS)
            raise InputError(f"there is no method {quoted(method)}; choose from {names}")
        if order is None and method is not None and METHODS[method].order != "any":
            order = METHODS[method].order
        if order is not None and order not in get_args(OrderName):
            names = ", ".join(get_args(OrderName))
            cover = '; "epochs" covers it' if order in ("cyclic", "shuffled") else ""
            raise InputError(f"the order must be one of {names}, not {quoted(order)}{cover}")
        if failure_probability is not None and order != "random":
            raise InputError("a failure probability applies only to --order random")
        return cls(
            order,
            _count(horizon, "the horizon", int(order == "random"), MAX_HORIZON),
            _probability(failure_probability),
            _count(bits, "the number of bits", 1, MAX_REGISTER_BITS),
            method,
            tight,
        )


def _count(value: Number | None, name: str, minimum: int, maximum: int) -> int | None:
    if value is None:
        return None
    if (count := whole_number(value, name, minimum)) > maximum:
        raise InputError(f"{name} is past the limit of {maximum:,}")
    return count


def _probability(value: Number | None) -> mpq | None:
    if value is None:
        return None
    with at("the failure probability"):
        if not 0 < (probability := rational(value, "decimal")) < 1:
            raise InputError(f"it must be above 0 and below 1, not {quoted(value)}")
    return probability


def systems_and_models(
    source: Any,
    data: tuple[Any, ...],
    sample_weight: Numbers | None,
    request: Request,
    options: Options,
) -> list[tuple[System, StepModel]]:
    """One system, or one for each class against the rest."""
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if is_estimator(source):
        cases = _of_estimator(source, data, sample_weight, given)
    else:
        if len(data) > 1 or sample_weight is not None:
            raise InputError("X, y and sample_weight follow an estimator: certify(estimator, X, y)")
        stepping = {name: given.pop(name, None) for name in StepOptions.__annotations__}
        if stepping["step"] == "bounded" and request.order not in (None, "any"):
            raise InputError("a bounded step may be 0, so an order needs another kind of step")
        systems = load_each(source, *data, **given)
        cases = [(system, StepModel.of(system, **stepping)) for system in systems]
    system, model = cases[0]
    if system.origin.multiclass and request.order not in (None, "any"):
        raise InputError(
            "the argmax perceptron visits only one rival class of each point, so only the bounds "
            "for any order cover it"
        )
    if model.kind == "projection" and request.bits is not None:
        raise InputError("--bits needs constant steps: projections fit no register exactly")
    return cases


def _of_estimator(
    estimator: Any, data: tuple[Any, ...], sample_weight: Numbers | None, given: dict[str, Any]
) -> list[tuple[System, StepModel]]:
    from exactbound.estimators.systems import estimator_systems

    if len(data) != 2:
        raise InputError("an estimator needs its data: certify(estimator, X, y)")
    if stray := given.keys() - {"floats"}:
        raise InputError(f"{min(stray)} is not an option here: the estimator sets its own run")
    return estimator_systems(estimator, *data, sample_weight=sample_weight, **given)
