"""Compiled kernels on disk, which are never stale and never a reason to fail.

Numba's own cache watches only the kernel's file, though helpers and constants from other files
are compiled in too, and it raises or crashes on a damaged entry. Here an entry is a digest and
then the machine code. The digest covers that code and all that it was compiled from, so an entry
that is stale or damaged does not match, and the kernel is compiled again.
"""

import inspect
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import EnumType
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.serialize import dumps

from exactbound.errors import InputError
from exactbound.support.files import replacing

# Their versions stand for their code.
_LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names}
_VERSIONS = (sys.version, numba.__version__, np.__version__)
_DIGEST_BYTES = sha256().digest_size


class KernelCache(NullCache):
    """The entries of one kernel. Raises RuntimeError if Numba finds no folder to write to.

    The file of its `decorator` counts as source too, as that says how its helpers are compiled.
    """

    def __init__(
        self, function: Callable[..., Any], options: dict[str, Any], decorator: Callable[..., Any]
    ) -> None:
        self.function, self.decorator = function, decorator
        self.options = sorted(options.items())
        self.packer = CompileResultCacheImpl(function)
        self.digests: dict[Any, bytes] = {}

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        # Numba always looks before it compiles, so this is taken before a file can change.
        settings = _VERSIONS, self.options, _file_digest(self.decorator)
        self.digests[sig] = _digest(settings, self.function, sig)
        try:
            entry = self._path(sig, target_context).read_bytes()
        except OSError:
            return None
        seal, code = entry[:_DIGEST_BYTES], entry[_DIGEST_BYTES:]
        if seal != self._seal(sig, target_context, code):
            return None
        try:
            return self.packer.rebuild(target_context, pickle.loads(code))
        except (ImportError, AttributeError):  # the class of some argument has moved
            return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not self.packer.check_cachable(cres):
            return
        code = dumps(self.packer.reduce(cres))
        path = self._path(sig, cres.target_context)
        with suppress(OSError, InputError), replacing(path) as scratch:
            scratch.write_bytes(self._seal(sig, cres.target_context, code) + code)

    def _seal(self, signature: Any, context: Any, code: bytes) -> bytes:
        return sha256(self.digests[signature] + _variant(signature, context) + code).digest()

    def _path(self, signature: Any, context: Any) -> Path:
        name = f"{self.function.__module__}.{self.function.__name__}"
        variant = _variant(signature, context).hex()[:16]
        return Path(self.packer.locator.get_cache_path(), f"{name}.{variant}.kernel")


def _variant(signature: Any, context: Any) -> bytes:
    """What tells apart the entries that are kept side by side: types, processor and Python."""
    return _digest(str(signature), context.codegen().magic_tuple(), sys.implementation.cache_tag)


def _digest(*values: object) -> bytes:
    return sha256(repr(list(_describe(values, set()))).encode()).digest()


def _describe(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """All of a value that can reach machine code, in terms that are the same in each process."""
    if isinstance(value, tuple | list):
        yield len(value), getattr(value, "_fields", None)
        for member in value:
            yield from _describe(member, seen)
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.strides, sha256(value.tobytes()).digest()
    elif isinstance(value, numba.types.Type):
        yield str(value), getattr(value, "fields", None)
        yield from _describe(getattr(value, "types", ()), seen)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        yield from _describe(value.co_consts, seen)
    elif isinstance(value, EnumType):
        yield value.__members__
    elif isinstance(value, type):
        yield value, getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
    elif _is_library(getattr(value, "__module__", None) or "") and hasattr(value, "__name__"):
        yield value.__module__, value.__name__
    elif isinstance(value, FunctionType):
        yield from _describe_function(value, seen)
    elif hasattr(value, "__wrapped__"):  # another kernel, or an intrinsic
        yield sorted(getattr(value, "targetoptions", {}).items())
        yield from _describe(value.__wrapped__, seen)
    else:
        yield value


def _describe_function(function: FunctionType, seen: set[FunctionType]) -> Iterator[object]:
    yield function.__module__, function.__qualname__
    if function in seen:
        return
    seen.add(function)
    # The file holds what no name leads to: decorators, and extensions to Numba.
    yield _file_digest(function)
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    used = _values_named(sorted(_names(function.__code__)), function.__globals__, set())
    yield from _describe((function.__code__, function.__defaults__, cells, list(used)), seen)


def _file_digest(function: Callable[..., Any]) -> bytes | None:
    try:
        return sha256(Path(inspect.getfile(function)).read_bytes()).digest()
    except OSError:
        return None


def _names(code: CodeType) -> set[str]:
    inner = [_names(value) for value in code.co_consts if isinstance(value, CodeType)]
    return set(code.co_names).union(*inner)


def _values_named(
    names: list[str], namespace: dict[str, Any], entered: set[ModuleType]
) -> Iterator[object]:
    """The values of these names, here and in each module of ours that one of them names."""
    for name in filter(namespace.__contains__, names):
        value = namespace[name]
        if not isinstance(value, ModuleType):
            yield name, value
            continue
        yield name, value.__name__
        if value not in entered and not _is_library(value.__name__):
            entered.add(value)
            yield from _values_named(names, vars(value), entered)


def _is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
