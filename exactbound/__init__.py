"""Proved bounds on the perceptron and other relaxation methods, in exact arithmetic."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactbound.commands.audit import audit as audit
    from exactbound.commands.certify import certify as certify
    from exactbound.commands.convert import convert as convert
    from exactbound.commands.errata import errata as errata
    from exactbound.commands.explain import explain as explain
    from exactbound.commands.feasible import feasible as feasible
    from exactbound.commands.kappa import kappa as kappa
    from exactbound.commands.lemmas import lemmas as lemmas
    from exactbound.commands.run import run as run
    from exactbound.commands.verify import verify as verify
    from exactbound.errors import ExactboundError as ExactboundError
    from exactbound.errors import InputError as InputError
    from exactbound.errors import NotDecided as NotDecided
    from exactbound.readers import labelled as labelled
    from exactbound.readers import load as load
    from exactbound.steps import StepModel as StepModel
    from exactbound.system import System as System

COMMANDS = (
    *("certify", "kappa", "feasible", "run", "audit"),
    *("lemmas", "explain", "verify", "errata", "convert"),
)

_HOMES = {
    **{name: f"commands.{name}" for name in COMMANDS},
    **dict.fromkeys(("ExactboundError", "InputError", "NotDecided"), "errors"),
    **dict.fromkeys(("labelled", "load"), "readers"),
    "StepModel": "steps",
    "System": "system",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    # Names load on first use, so that no command pays for another's libraries.
    if name not in _HOMES:
        raise AttributeError(f"module 'exactbound' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"exactbound.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
