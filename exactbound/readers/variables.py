"""Files of named arrays, MATLAB's .mat and NumPy's .npz: which is A, and which is b or y."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any

from exactbound.errors import InputError, at, quoted
from exactbound.readers import frames, matlab
from exactbound.readers.npy import note_floats, read_array
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.points import Points
from exactbound.readers.rows import RightSide, Rows
from exactbound.readers.source import File, check_bytes
from exactbound.support import arrays

Variables = dict[str, Any]


def recognises_npz(file: File) -> bool:
    """A zip archive whose first member, named from byte 30 on, is an array."""
    length = int.from_bytes(file.data[26:28], "little")
    return file.data.startswith(b"PK\x03\x04") and file.data[30 : 30 + length].endswith(b".npy")


def read_npz(file: File, options: ReadOptions) -> Points | Rows:
    import numpy

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        variables = dict(numpy.load(io.BytesIO(file.data), allow_pickle=False))
        if {"format", "shape", "data"} <= variables.keys():
            from scipy.sparse import load_npz

            variables = {"A": _checked(load_npz(io.BytesIO(file.data)))}
    except InputError:
        raise
    except Exception as error:  # zipfile, NumPy and SciPy each raise many kinds
        raise InputError(f"not a .npz file of numbers, or damaged: {str(error)[:100]}") from None
    return _interpret(variables, options)


def read_mat(file: File, options: ReadOptions) -> Points | Rows:
    return _interpret(dict(_fields(matlab.parse(file.data))), options)


def _fields(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The variables, with the fields of a struct under names such as Problem.A."""
    for name, value in variables.items():
        if not hasattr(value, "dtype"):
            continue
        if value.dtype.names and value.shape == (1, 1):
            fields = {field: value[0, 0][field] for field in value.dtype.names}
            yield from _fields(fields, f"{prefix}{name}.")
        else:
            yield prefix + name, _checked(value)


def _checked(array: Any) -> Any:
    """SciPy trusts the indices in a file unless it is asked to check them."""
    if hasattr(array, "check_format"):
        try:
            array.check_format(full_check=True)
        except ValueError as error:
            raise InputError(f"a sparse matrix in it is damaged: {error}") from None
    return array


def _interpret(variables: Variables, options: ReadOptions) -> Points | Rows:
    variables = {name: value for name, value in variables.items() if getattr(value, "shape", ())}
    label, rhs = options.get("label"), options.get("rhs")
    name = options.get("variable") or _the_matrix(variables)
    matrix = _real(variables, name)
    contents: Points | Rows
    if label in variables:
        contents = frames.read_points(matrix, _flat(variables[str(label)]), options)
        contents.classes.where = f"the variable {label}"
    else:
        with at(f"the variable {quoted(name)}"):
            contents = read_array(matrix, options)
    if isinstance(contents, Rows):
        if isinstance(rhs, str) and rhs in variables:
            contents.right_side = _right_side(variables, rhs, options)
        elif rhs is None and (side := _the_right_side(variables, name, options)):
            contents.right_side = _right_side(variables, side, options)
    if len(variables) > 1:
        contents.notes.append(f"the matrix is {name}")
    note_floats(contents, matrix, options)
    return contents


def _the_matrix(variables: Variables) -> str:
    """The variable named A, or else the only matrix, or else the only array."""
    numeric = [name for name, value in variables.items() if value.dtype.kind in "biufc"]
    matrices = [name for name in numeric if not _is_vector(variables[name])]
    named = [name for name in numeric if name.rpartition(".")[2] == "A"]
    candidates = named or matrices or numeric
    if not candidates:
        raise InputError("it holds no matrix of numbers")
    if len(candidates) > 1:
        raise InputError(f"it holds {listed(candidates)}: choose the matrix with --variable")
    return candidates[0]


def _the_right_side(variables: Variables, matrix: str, options: ReadOptions) -> str | None:
    """The variable named b. Any other that has an entry for each row raises a question."""
    sibling = "".join(matrix.rpartition(".")[:2]) + "b"
    if sibling in variables and sibling != matrix:
        return sibling
    if options.get("variable") is None:
        height = variables[matrix].shape[0]
        for name, value in variables.items():
            if name != matrix and _is_vector(value) and max(value.shape) == height:
                shown = listed([name])
                raise InputError(
                    f"{shown} has an entry for each row: give --rhs {shown} if it is b, "
                    f"--label {shown} if it holds labels, or --variable {listed([matrix])} "
                    "to read the matrix alone"
                )
    return None


def _right_side(variables: Variables, name: str, options: ReadOptions) -> RightSide:
    values = _real(variables, name)
    if not _is_vector(values):
        raise InputError(f"the variable {quoted(name)} has the shape {values.shape}, so is not b")
    b = arrays.vector(_flat(values), name, options.get("floats") or "binary")
    return RightSide(b, f"the variable {name}", requested=options.get("rhs") is not None)


def _real(variables: Variables, name: str) -> Any:
    if name not in variables:
        raise InputError(f"there is no variable {quoted(name)}; it holds {listed(variables, 12)}")
    if (dtype := variables[name].dtype).kind not in "biuf":
        raise InputError(f"the entries of {quoted(name)} are {str(dtype)[:60]}, not real numbers")
    return variables[name]


def _is_vector(array: Any) -> bool:
    return sum(length != 1 for length in array.shape) <= 1


def _flat(vector: Any) -> Any:
    return (vector.toarray() if hasattr(vector, "toarray") else vector).ravel()
