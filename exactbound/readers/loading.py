"""From a file or a table in memory to a system, under the options of reading."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from typing import Unpack, cast

from gmpy2 import mpq

from exactbound.errors import InputError, at
from exactbound.origin import Origin
from exactbound.readers import frames, points
from exactbound.readers.formats import (
    ARRAY_OPTIONS,
    FORMATS,
    Contents,
    detect,
)
from exactbound.readers.options import (
    ROW_OPTIONS,
    PointOptions,
    ReadOptions,
    SideOptions,
    check_choices,
    check_options,
    refuse_options,
)
from exactbound.readers.rows import RightSide, Rows
from exactbound.readers.source import File
from exactbound.support import arrays
from exactbound.support.arrays import Labels, Matrix
from exactbound.support.files import FilePath
from exactbound.support.keywords import public
from exactbound.system import System

Source = System | FilePath | Matrix


@public
def load(path: FilePath | Matrix, **options: Unpack[ReadOptions]) -> System:
    """Read a file, standard input ("-"), a data frame or an array, with no rounding.

    `System.notes` says how it was read. Bad input raises InputError, which names the place.

    path: the file, or a table in memory
    """
    [system] = _systems(path, None, options, several=False)
    return system


@public
def labelled(X: Matrix, y: Labels, **options: Unpack[PointOptions]) -> System:
    """The rows ±(x, bias)·w > margin for the points X with the labels y.

    >>> labelled([[0, 1], [2, 3]], ["no", "yes"]).numerators
    ((0, -1, -1), (2, 3, 1))

    X: the points, as a list of rows, an array, a data frame or a sparse matrix
    y: the label of each
    """
    if y is None:
        raise InputError("y must be a list, not None")
    [system] = _systems(X, y, cast(ReadOptions, options), several=False)
    return system


@public
def load_each(
    source: Source, y: Labels | None = None, **options: Unpack[ReadOptions]
) -> tuple[System, ...]:
    """One system for each class against the rest, if there are over two and none is chosen.

    In every other case it is the one system that `load` or `labelled` gives. The source is read
    only once.

    >>> [system.origin.classes[1] for system in load_each([[0], [1], [2]], ["b", "c", "a"])]
    ['a', 'b', 'c']
    """
    if isinstance(source, System):
        check_options(options, (), "a system that is read already")
        if y is not None:
            raise InputError("y does not apply to a system that is read already")
        return (source,)
    return tuple(_systems(source, y, options, several=True))


def as_system(source: Source, y: Labels | None = None, **options: Unpack[ReadOptions]) -> System:
    """Read a file, a table in memory, or points with their labels `y`; or pass a system through."""
    if isinstance(source, System):
        return load_each(source, y, **options)[0] if options or y is not None else source
    [system] = _systems(source, y, options, several=False)
    return system


def _systems(
    source: FilePath | Matrix, y: Labels | None, options: ReadOptions, several: bool
) -> list[System]:
    check_choices(options)
    with _place(source):
        contents, allowed = _contents(source, y, options)
        if isinstance(contents, System):
            return [contents]
        if isinstance(contents, points.Points):
            refuse_options(
                options, ROW_OPTIONS, "is not for labelled data; see --ties and --margin"
            )
            return points.systems(contents, options, Origin(options=allowed), several)
        return [_matrix_system(contents, options, Origin(options=allowed))]


def _place(source: object) -> AbstractContextManager[None]:
    if not isinstance(source, str | PathLike):
        return nullcontext()
    return at("standard input" if source == "-" else str(source))


def _contents(
    source: FilePath | Matrix, y: Labels | None, options: ReadOptions
) -> tuple[Contents, tuple[str, ...]]:
    """What the source holds, and the options that apply to it."""
    if isinstance(source, str | PathLike):
        if y is not None:
            raise InputError("y is for points in memory; name a file's column with label=")
        file = File(source)
        name = options.get("format") or detect(file)
        check_options(options, (*FORMATS[name].options, "format"), f"the {name} format")
        return FORMATS[name].read(file, options), FORMATS[name].options
    if y is None:
        check_options(options, ARRAY_OPTIONS, "a table in memory")
        return frames.read(source, options), ARRAY_OPTIONS
    allowed = tuple(PointOptions.__annotations__)
    check_options(options, allowed, "points whose labels are given apart")
    return frames.read_points(source, y, options), allowed


def _matrix_system(rows: Rows, options: ReadOptions, origin: Origin) -> System:
    side, rhs = rows.right_side, options.get("rhs")
    if rhs is not None and not (side and side.requested):
        if side is not None:
            raise InputError(
                f"b is given twice, by --rhs and by {side.source}: "
                "name that column in --columns or --ignore"
            )
        with at("--rhs"):
            side = _right_side(rhs, options)
    if side is not None and len(side.values) != len(rows):
        raise InputError(
            f"A has {len(rows):,} rows, but b from {side.source} has {len(side.values):,} entries"
        )
    relation = options.get("relation") or ">"
    meaning = f"a·x {relation} " + ("0" if side is None else f"b, with b from {side.source}")
    rows.notes.insert(0, f"each row means {meaning}")
    return rows.system(None if side is None else side.values, relation, origin)


def _right_side(rhs: FilePath | arrays.Numbers, options: ReadOptions) -> RightSide:
    if not isinstance(rhs, str | PathLike):
        return RightSide(arrays.vector(rhs, "b", options.get("floats") or "binary"), "rhs")
    with _place(rhs):
        file = File(rhs)
        reading = SideOptions(
            floats=options.get("floats"), decimal=options.get("decimal"), unasked=True
        )
        return RightSide(_vector(FORMATS[detect(file)].read(file, reading)), str(rhs))


def _vector(contents: Contents) -> Sequence[mpq]:
    if not isinstance(contents, Rows):
        raise InputError("it holds a whole system, not one vector")
    return contents.vector() if contents.right_side is None else contents.right_side.values
