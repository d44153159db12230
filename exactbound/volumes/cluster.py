"""Where the shards of a search run, and where finished ones are saved."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from exactbound.errors import InputError, import_extra
from exactbound.support.files import FilePath
from exactbound.system import System
from exactbound.volumes.checkpoint import Checkpoint

if TYPE_CHECKING:
    from concurrent.futures import Executor

CONNECT_SECONDS = 10


def local_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Cluster:
    """With no executor, shards run on `workers` threads of this process."""

    executor: "Executor | None" = None
    workers: int = field(default_factory=local_cores)
    checkpoint: Checkpoint | None = None

    @property
    def patient(self) -> bool:
        """Whoever brings a cluster or a checkpoint wants the search done, however long it is."""
        return self.executor is not None or self.checkpoint is not None


@contextmanager
def connected(
    system: System,
    executor: "Executor | None",
    scheduler: str | None,
    checkpoint: FilePath | None,
) -> Iterator[Cluster]:
    """Open the checkpoint, and connect to the Dask scheduler, if there is one."""
    if executor is not None and scheduler is not None:
        raise InputError("give an executor or a scheduler, not both")
    saved = None if checkpoint is None else Checkpoint(checkpoint, system)
    workers = getattr(executor, "_max_workers", None) or local_cores()
    with ExitStack() as stack:
        if scheduler is not None:
            dask = import_extra("distributed", "cluster")
            try:
                client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
            executor = stack.enter_context(client).get_executor(pure=False)
            workers = max(sum(client.nthreads().values()), workers)
        yield Cluster(executor, workers, saved)
