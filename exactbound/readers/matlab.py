"""The variables in a MATLAB file, by way of SciPy.

Its parser is compiled code that a damaged file can crash, so it runs in a process of its own.
"""

import pickle
import subprocess
import sys
import zlib
from typing import Any, Literal

from exactbound.errors import InputError
from exactbound.readers.source import MAX_BYTES, File, check_bytes

HEADER_BYTES = 128
MATRIX, COMPRESSED = 14, 15  # the types of element that hold a variable

_PARSER = """
import io, pickle, sys, warnings
from scipy.io import loadmat
from scipy.io.matlab import MatReadWarning
warnings.simplefilter("ignore")
warnings.simplefilter("error", MatReadWarning)
pickle.dump(loadmat(io.BytesIO(sys.stdin.buffer.read())), sys.stdout.buffer)
"""


def recognises(file: File) -> bool:
    """Version 4 has no signature. A .mat file of text, as from save -ascii, is a table."""
    signed = file.data.startswith(b"MATLAB") and file.data[126:HEADER_BYTES] in (b"IM", b"MI")
    return signed or (file.suffix == ".mat" and b"\0\0" in file.data[:20])


def parse(data: bytes) -> dict[str, Any]:
    if data.startswith(b"MATLAB 7.3"):
        raise InputError("a version 7.3 file is HDF5; in MATLAB, save it again with -v7")
    if data.startswith(b"MATLAB"):
        _check_unpacked_size(data)
    # -P keeps the current folder, and any module in it, off the path.
    command = [sys.executable, "-P", "-c", _PARSER]
    parser = subprocess.run(command, input=data, capture_output=True, check=False)
    if parser.returncode:
        cause = parser.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            f"not a .mat file as save -v7 writes it, or damaged: {cause[:100] or 'SciPy crashed'}"
        )
    variables: dict[str, Any] = pickle.loads(parser.stdout)
    return variables


def _check_unpacked_size(data: bytes) -> None:
    """After the header, each variable is a type and a length, of four bytes each, and a body."""
    order: Literal["little", "big"] = "little" if data[126:HEADER_BYTES] == b"IM" else "big"
    start, size = HEADER_BYTES, 0
    while start < len(data):
        kind = int.from_bytes(data[start : start + 4], order)
        end = start + 8 + int.from_bytes(data[start + 4 : start + 8], order)
        if kind not in (MATRIX, COMPRESSED):
            return  # SciPy stops here too
        if kind == COMPRESSED:
            try:
                size += len(zlib.decompressobj().decompress(data[start + 8 : end], MAX_BYTES + 1))
            except zlib.error as error:
                raise InputError(f"a compressed variable is damaged: {error}") from None
            check_bytes(size)
        start = end
