"""Proved bounds on the perceptron and other relaxation methods, in exact arithmetic."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactbound import crosscheck as crosscheck
    from exactbound import gauge as gauge
    from exactbound import unsound as unsound
    from exactbound import witness as witness
    from exactbound.bounds.base import Bound as Bound
    from exactbound.commands.audit import AuditResult as AuditResult
    from exactbound.commands.audit import audit as audit
    from exactbound.commands.base import Result as Result
    from exactbound.commands.certify import CertifyResult as CertifyResult
    from exactbound.commands.certify import certify as certify
    from exactbound.commands.convert import ConvertResult as ConvertResult
    from exactbound.commands.convert import convert as convert
    from exactbound.commands.errata import ErrataResult as ErrataResult
    from exactbound.commands.errata import errata as errata
    from exactbound.commands.explain import ExplainResult as ExplainResult
    from exactbound.commands.explain import explain as explain
    from exactbound.commands.feasible import FeasibleResult as FeasibleResult
    from exactbound.commands.feasible import feasible as feasible
    from exactbound.commands.kappa import KappaResult as KappaResult
    from exactbound.commands.kappa import kappa as kappa
    from exactbound.commands.lemmas import LemmasResult as LemmasResult
    from exactbound.commands.lemmas import lemmas as lemmas
    from exactbound.commands.run import RunResult as RunResult
    from exactbound.commands.run import run as run
    from exactbound.commands.verify import VerifyResult as VerifyResult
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

_MODULES = ("crosscheck", "gauge", "unsound", "witness")
_HOMES = {  # in the order of the Python reference
    **{name: f"commands.{name}" for name in COMMANDS},
    **dict.fromkeys(("load", "labelled"), "readers"),
    "System": "system",
    "StepModel": "steps",
    "Bound": "bounds.base",
    "Result": "commands.base",
    **{f"{name.title()}Result": f"commands.{name}" for name in COMMANDS},
    **dict.fromkeys(("ExactboundError", "InputError", "NotDecided"), "errors"),
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        # Names load on first use, so that no command pays for another's libraries.
        if name in _MODULES:
            return import_module(f"exactbound.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'exactbound' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"exactbound.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return [*_HOMES, *_MODULES]
