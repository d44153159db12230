"""A kernel's cache may save a compilation. It may never change a result or cause a failure."""

import sys
from importlib import import_module, invalidate_caches

import pytest

SOURCES = {
    "cached_constants": "import numpy as np\nSTEP = 1\nTABLE = np.array([0, 10])\nUNUSED = 5\n",
    "cached_types": (
        "from collections import namedtuple\nPair = namedtuple('Pair', ['low', 'high'])\n"
    ),
    "cached_helpers": (
        "from cached_constants import STEP\n"
        "from exactbound.support.compiled import inlined, part\n"
        "@inlined\ndef inner(x):\n    return x + STEP\n"
        "@part\ndef outer(x):\n    return 100 * inner(x)\n"
    ),
    "cached_kernel": (
        "import cached_constants\n"
        "from cached_helpers import outer\n"
        "from exactbound.support.compiled import kernel\n"
        "@kernel\ndef total(pair):\n    return outer(pair.low) + cached_constants.TABLE[1]\n"
    ),
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Import the kernel afresh and call it. Returns its value, and whether it was compiled."""

    def forget():
        for name in SOURCES:
            sys.modules.pop(name, None)

    def call():
        forget()
        invalidate_caches()
        total = import_module("cached_kernel").total
        value = total(import_module("cached_types").Pair(1, 2))
        return value, not total.stats.cache_hits

    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    assert call() == (210, True)
    yield call
    forget()


@pytest.mark.parametrize(
    ("module", "old", "new", "expected"),
    [
        ("cached_helpers", "x + STEP", "x - STEP", (10, True)),
        ("cached_constants", "STEP = 1", "STEP = 2", (310, True)),
        ("cached_constants", "[0, 10]", "[0, 20]", (220, True)),
        ("cached_types", "'low', 'high'", "'high', 'low'", (310, True)),
        ("cached_constants", "UNUSED = 5", "UNUSED = 6", (210, False)),
    ],
)
def test_an_edit_recompiles_just_what_it_reaches(module, old, new, expected, start, tmp_path):
    (tmp_path / f"{module}.py").write_text(SOURCES[module].replace(old, new))
    assert start() == expected
    assert start() == (expected[0], False)


def test_a_damaged_entry_is_replaced(start, tmp_path):
    (entry,) = tmp_path.glob("__pycache__/*")
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-100], whole[:2000] + bytes(500) + whole[2500:]):
        entry.write_bytes(damaged)
        assert start() == (210, True)
    assert start() == (210, False)


def test_an_entry_that_cannot_be_read_or_written_costs_a_compilation(start, tmp_path):
    (entry,) = tmp_path.glob("__pycache__/*")
    entry.unlink()
    entry.mkdir()
    assert start() == (210, True)


def test_a_full_disk_costs_a_compilation(start, tmp_path):
    resource = pytest.importorskip("resource")
    (entry,) = tmp_path.glob("__pycache__/*")
    entry.unlink()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        outcome = start()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert outcome == (210, True)
    assert not list(tmp_path.glob("__pycache__/*"))
