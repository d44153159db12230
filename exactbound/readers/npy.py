"""NumPy's .npy: a table with no header, whose floats mean their exact binary values."""

import io
import warnings
from typing import Any

from exactbound.errors import InputError
from exactbound.readers import frames
from exactbound.readers.options import ReadOptions
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows
from exactbound.readers.source import File


def recognises(file: File) -> bool:
    return file.data.startswith(b"\x93NUMPY")


def read(file: File, options: ReadOptions) -> Points | Rows:
    array = real_array(file)
    contents = read_array(array, options)
    note_floats(contents, array, options)
    return contents


def read_array(array: Any, options: ReadOptions) -> Points | Rows:
    """One axis will do for b. As A, it could be a row or a column."""
    is_side = len(array.shape) == 1 and options.get("unasked")
    return frames.read(array[:, None] if is_side else array, options)


def note_floats(contents: Points | Rows, array: Any, options: ReadOptions) -> None:
    if array.dtype.kind == "f":
        decimal = options.get("floats") == "decimal"
        meaning = "shortest decimals" if decimal else "exact binary values"
        contents.notes.append(f"floats mean their {meaning}")


def real_array(file: File) -> Any:
    from numpy.lib import format as npy_format

    try:
        with warnings.catch_warnings(action="ignore"):  # of headers written by Python 2
            array = npy_format.read_array(io.BytesIO(file.data), allow_pickle=False)
    except Exception as error:  # NumPy's header parser raises many kinds
        raise InputError(f"not a .npy file of numbers: {str(error)[:100]}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"its entries are {str(array.dtype)[:60]}, not real numbers")
    return array
