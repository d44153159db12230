"""Where the shards of a search run, and where finished ones are saved."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, cast, runtime_checkable

from exactbound.errors import InputError, import_extra
from exactbound.support.files import FilePath
from exactbound.system import System
from exactbound.volumes.checkpoint import Checkpoint

if TYPE_CHECKING:
    from concurrent.futures import Executor

CONNECT_SECONDS = 10


def local_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@runtime_checkable
class DaskClient(Protocol):
    """What is used of `distributed.Client`, whose own futures are not those of the library."""

    def get_executor(self, *, pure: bool) -> "Executor": ...

    def nthreads(self) -> dict[str, int]: ...


@dataclass(frozen=True)
class Cluster:
    """With no executor, shards run on `workers` threads of this process."""

    executor: "Executor | None" = None
    workers: int = field(default_factory=local_cores)
    checkpoint: Checkpoint | None = None

    @property
    def unbudgeted(self) -> bool:
        """Whoever brings a cluster or a checkpoint wants the search done, however long it is."""
        return self.executor is not None or self.checkpoint is not None


@contextmanager
def connected(
    system: System,
    executor: "Executor | DaskClient | None",
    scheduler: str | None,
    checkpoint: FilePath | None,
) -> Iterator[Cluster]:
    """Open the checkpoint, and connect to the Dask scheduler, if there is one."""
    if executor is not None and scheduler is not None:
        raise InputError("give an executor or a scheduler, not both")
    saved = None if checkpoint is None else Checkpoint(checkpoint, system)
    with ExitStack() as stack:
        if scheduler is not None:
            executor = stack.enter_context(_dask_client(scheduler))
        yield Cluster(checkpoint=saved) if executor is None else _cluster_of(executor, saved)


def _dask_client(scheduler: str) -> AbstractContextManager[DaskClient]:
    dask = import_extra("distributed", "cluster")
    try:
        client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    return cast(AbstractContextManager[DaskClient], client)


def _cluster_of(executor: "Executor | DaskClient", saved: Checkpoint | None) -> Cluster:
    from concurrent.futures import Executor

    if isinstance(executor, Executor):
        return Cluster(executor, getattr(executor, "_max_workers", None) or local_cores(), saved)
    if not isinstance(executor, DaskClient):
        raise InputError(
            "executor must be a concurrent.futures executor or a Dask client, "
            f"not {type(executor).__name__}; a scheduler's address goes in scheduler="
        )
    if getattr(executor, "asynchronous", False) or getattr(executor, "status", "") == "closed":
        raise InputError("the Dask client must be open, and not asynchronous")
    workers = max(sum(executor.nthreads().values()), local_cores())
    return Cluster(executor.get_executor(pure=False), workers, saved)
