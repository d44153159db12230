"""What the commands share: where the system comes from, and what a result can do."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Unpack

from exactbound.errors import InputError
from exactbound.files import FilePath
from exactbound.readers import ReadOptions, load
from exactbound.serialise import plain
from exactbound.system import System
from exactbound.typeset import Typeset

Source = System | FilePath


class Status(IntEnum):
    """The exit status that an answer calls for."""

    ANSWERED = 0
    FAILS = 1
    NOT_DECIDED = 3

    @classmethod
    def of(cls, holds: bool | None) -> "Status":
        return cls.NOT_DECIDED if holds is None else cls.ANSWERED if holds else cls.FAILS


@dataclass(frozen=True)
class Result(Typeset):
    """A command's answer. Its fields are the keys of `--json`."""

    @property
    def status(self) -> Status:
        return Status.ANSWERED

    def to_json(self) -> Any:
        return plain(self)


def as_system(source: Source, **reading: Unpack[ReadOptions]) -> System:
    """Read a file or a data frame, or pass a system through."""
    if not isinstance(source, System):
        return load(source, **reading)
    if reading:
        raise InputError(f"{min(reading)} is not an option here: the system is read already")
    return source
