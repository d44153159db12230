"""A damaged file loads, or raises InputError with a short message. Nothing else may happen."""

import gzip
import os
import random
from pathlib import Path

import numpy as np
import pytest

from exactbound import InputError
from tests.readers.test_binary import npy, workbook
from tests.readers.test_matrices import saved
from tests.readers.test_mps import model

EXAMPLES = Path(__file__).parents[2] / "examples"
ROUNDS = int(os.environ.get("EXACTBOUND_FUZZ_ROUNDS", "300"))

SEEDS = {
    **{
        name: (EXAMPLES / name).read_bytes()
        for name in ("xor.json", "xor.libsvm", "diet.mps", "triangle.ine", "inequalities.txt")
    },
    "labelled.csv": (EXAMPLES / "xor.csv").read_bytes(),
    "table.csv": b'Title\n"";x;b\n# note\n1;1,5;2\n2;"1.234,5";1/3\n',
    "spaced.txt": b"# u v\n1 2.5\n3e1 -4\n",
    "free.mps": model(more="RANGES\n r 1\nBOUNDS\n UP b x 4\n MI b x\n", marked=True).encode(),
    "book.xlsx": workbook(data=[["x", "b"], [1.5, 2]]),
    "array.npy": npy([[1.5, 2]]),
    "matrix.mtx": b"%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 1 1\n2 1 .5\n",
    "arrays.npz": saved(np.savez, A=[[1.5, 2]], b=[1]),
    "table.gz": gzip.compress(b"1,2\n3,4\n", mtime=0),
}
PIECES = [
    piece.encode()
    for piece in (*" \t\n\r,;:.\"'#*$/()[]{}<=-e0159²٣−\u00a0\x1c", "", "nan", "1e9999", "9" * 5000)
]


def damaged(data, chance):
    for _ in range(chance.randint(1, 4)):
        start, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        piece = chance.choice([*PIECES, chance.randbytes(1), *[data[other : other + 9]] * 5])
        data = data[:start] + piece + data[start + chance.choice([0, 1, 1, 5]) :]
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(read, name):
    chance, messages = random.Random(name), set()
    options = {"label": 3} if name == "labelled.csv" else {}
    assert len(read(SEEDS[name], name, **options))
    for _ in range(ROUNDS):
        try:
            read(damaged(SEEDS[name], chance), chance.choice([name, "unnamed"]), **options)
        except InputError as error:
            messages.add(str(error))
    assert len(messages) > 3
    assert max(map(len, messages)) < 700
