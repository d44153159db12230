"""The file in which a long search saves its place. `docs/cluster.md` gives the format."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.support.files import FilePath, write_text
from exactbound.support.serialise import plain
from exactbound.system import System
from exactbound.volumes.lines import Subset

FORMAT, VERSION = "exactbound checkpoint", 1
MAX_BYTES = 1 << 24


class Stage(NamedTuple):
    """Every path before `reached` is done, and these subsets were then the best, one a goal."""

    reached: Subset
    subsets: tuple[Subset, ...]


def fingerprint(value: object) -> str:
    text = json.dumps(plain(value), sort_keys=True, separators=(",", ":"))
    return sha256(text.encode()).hexdigest()


class Checkpoint:
    """The stages of each search on one instance. A file that is not ours is never written to."""

    def __init__(self, path: FilePath, system: System) -> None:
        self.path = Path(path)
        rows = zip(system.numerators, system.denominators, system.b)
        self.instance = fingerprint([[*(mpq(x, d) for x in row), b] for row, d, b in rows])
        self.searches: dict[str, Any] = self._read() if self.path.exists() else {}

    def stages(self, search: str) -> list[Stage]:
        return [
            Stage(tuple(reached), tuple(map(tuple, subsets)))
            for reached, subsets in self.searches.get(search, [])
        ]

    def save(self, search: str, stages: list[Stage]) -> None:
        self.searches[search] = plain(stages)
        write_text(self.path, json.dumps(self._contents(self.searches)) + "\n")

    def _contents(self, searches: object) -> dict[str, object]:
        body = {
            "format": FORMAT,
            "version": VERSION,
            "instance": self.instance,
            "searches": searches,
        }
        return {**body, "digest": fingerprint(body)}

    def _read(self) -> Any:
        try:
            with self.path.open("rb") as file:
                data = json.loads(file.read(MAX_BYTES))
            if data["format"] != FORMAT:
                fault = "is not a checkpoint"
            elif data["version"] != VERSION:
                fault = f"is not of version {VERSION}, which this release reads"
            elif data["instance"] != self.instance:
                fault = "is the checkpoint of another instance"
            elif data != self._contents(data["searches"]):
                fault = "is damaged"
            else:
                return data["searches"]
        except OSError as error:
            fault = f"cannot be read: {error.strerror}"
        except (ValueError, TypeError, KeyError, RecursionError):
            fault = "is damaged, or is not a checkpoint"
        raise InputError(f"{self.path} {fault}; it was left as it is")
