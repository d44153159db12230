"""What the commands share: where the system comes from, and what a result can do."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Unpack, cast

from exactbound.errors import InputError
from exactbound.readers import ReadOptions, labelled, load
from exactbound.steps import StepModel, StepOptions
from exactbound.support.answers import Account, Answer
from exactbound.support.arrays import Labels, Matrix
from exactbound.support.files import FilePath
from exactbound.support.serialise import plain
from exactbound.support.typeset import Typeset
from exactbound.system import System

Source = System | FilePath | Matrix


class Options(StepOptions, ReadOptions, total=False):
    pass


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
        return Status.of(self.answer) if isinstance(self, Answer) else Status.ANSWERED

    def to_json(self) -> Any:
        return plain(self)


def as_system(source: Source, y: Labels | None = None, **reading: Unpack[ReadOptions]) -> System:
    """Read a file, a table in memory, or points with their labels `y`; or pass a system through."""
    given = {name: value for name, value in reading.items() if value is not None}
    if isinstance(source, System):
        if given or y is not None:
            name = min(given, default="y")
            raise InputError(f"{name} is not an option here: the system is read already")
        return source
    if y is None:
        return load(source, **reading)
    return labelled(source, y, **cast(Any, given))


def system_and_model(
    source: Source, y: Labels | None = None, **options: Unpack[Options]
) -> tuple[System, StepModel]:
    """`as_system`, and the step model that the rest of the options describe."""
    reading: dict[str, Any] = dict(options)
    stepping = {name: reading.pop(name, None) for name in StepOptions.__annotations__}
    system = as_system(source, y, **reading)
    return system, StepModel.of(system, **stepping)
