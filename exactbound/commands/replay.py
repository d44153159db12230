"""The witness in a certificate, as a run for `run` to follow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gmpy2 import mpq

from exactbound.certificate import read_certificate
from exactbound.errors import InputError, at
from exactbound.exact.linear import norm_squared
from exactbound.runs.rule import Rule
from exactbound.steps import StepModel
from exactbound.support.files import FilePath
from exactbound.system import System
from exactbound.witness.run import Block, Witness, read_run, replay

MAX_SINGLE_STEPS = 10**6


@dataclass(frozen=True)
class StoredWitness:
    """A witness whose every step has been checked, under the certificate's own step model."""

    system: System
    model: StepModel
    witness: Witness

    @classmethod
    def of(cls, path: FilePath, system: System, stated: StepModel | None) -> "StoredWitness":
        """`stated` is the step model that the user's options describe, if there were any."""
        with at(str(path)):
            certified, model, claim = _read(path)
            if _rows(certified) != _rows(system):
                raise InputError("this certificate is for another system")
            if stated is not None:
                _check_same(model, stated)
            witness = replay(system, model, read_run(claim.get("run")))
            if any(claim.get(key) != witness.claim()[key] for key in ("x", "norm_squared")):
                raise InputError("the witness does not end where the certificate says")
        return cls(system, model, witness)

    def rule(self, steps: int | None) -> tuple[Rule, int]:
        """The witness one step at a time, and how many steps of it to make."""
        if steps is None and self.witness.steps > MAX_SINGLE_STEPS:
            raise InputError(
                f"the witness has over {MAX_SINGLE_STEPS:,} steps; say how many of them to follow"
            )
        moves = self.witness.single_steps(self.system, self.model)
        answers = ((self.system.sides[side].row, eta) for side, eta, _ in moves)
        rule = Rule(self.system, self.model, oracle=lambda _x: next(answers, None))
        return rule, self.witness.steps if steps is None else steps

    def farthest(self) -> tuple[mpq, int]:
        """The largest |x|² on the way, and the first step that has it."""
        corner = max(self._corners(), key=lambda each: (each.norm_squared, -each.steps))
        return corner.norm_squared, corner.steps

    def _corners(self) -> Iterator[Witness]:
        """|x|² is convex, so it peaks at an end of a move, in a first or a last repetition."""
        here = Witness(norm_squared(self.model.start), self.model.start, 0, ())
        yield here
        for block in self.witness.run:
            singly = [Block(1, (move,)) for move in block.moves]
            middle = [replace(block, repeat=block.repeat - 2)] * (block.repeat > 2)
            for part in [*singly, *middle, *singly * (block.repeat > 1)]:
                here = replay(self.system, self.model, [part], replace(here, run=()))
                yield here


def _read(path: FilePath) -> tuple[System, StepModel, Mapping[str, Any]]:
    try:
        system, model, claims = read_certificate(path)
        claim = next((each for each in claims if each["method"] == "witness"), None)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
        raise InputError("this is not a well-formed certificate; verify says why") from None
    if claim is None:
        raise InputError("this certificate has no witness; certify --tight writes one")
    relaxation = model.relaxation if model.kind == "projection" else None
    return system, StepModel.of(system, step=model.kind, relaxation=relaxation), claim


def _rows(system: System) -> object:
    return system.matrix, system.denominators, system.b, system.relations


def _check_same(certified: StepModel, given: StepModel) -> None:
    if certified != given:
        raise InputError(f"the options differ from its own: each run {certified.describe()}")
