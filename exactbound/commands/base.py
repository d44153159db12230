"""What the commands share: where the system comes from, and what a result can do."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Unpack, cast

from exactbound.readers import ReadOptions
from exactbound.readers import Source as Source
from exactbound.readers import as_system as as_system
from exactbound.steps import StepModel, StepOptions
from exactbound.support.answers import Account, Answer
from exactbound.support.arrays import Labels
from exactbound.support.serialise import Json, plain
from exactbound.support.typeset import Typeset
from exactbound.system import System


class Options(StepOptions, ReadOptions, total=False):
    """The keywords that describe the steps, and those that say how the system is read."""


class Status(IntEnum):
    """The exit status that an answer calls for."""

    ANSWERED = 0
    FAILS = 1
    NOT_DECIDED = 3

    @classmethod
    def of(cls, holds: bool | None) -> "Status":
        return cls.NOT_DECIDED if holds is None else cls.ANSWERED if holds else cls.FAILS


@dataclass(frozen=True, repr=False)
class Result(Account, Typeset):
    """A command's answer. It prints as on the command line, and its fields are `--json`'s keys."""

    system: System | None = field(default=None, repr=False, compare=False, kw_only=True)

    @property
    def status(self) -> Status:
        """The exit status of the command."""
        return Status.of(self.answer) if isinstance(self, Answer) else Status.ANSWERED

    def to_json(self) -> dict[str, Json]:
        """What `--json` prints, with each rational as text."""
        return cast("dict[str, Json]", plain(self))


def system_and_model(
    source: Source, y: Labels | None = None, **options: Unpack[Options]
) -> tuple[System, StepModel]:
    """`as_system`, and the step model that the rest of the options describe."""
    reading: dict[str, Any] = dict(options)
    stepping = {name: reading.pop(name, None) for name in StepOptions.__annotations__}
    system = as_system(source, y, **reading)
    return system, StepModel.of(system, **stepping)
