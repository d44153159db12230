"""What the benchmarks share: a stopwatch, the real tables, and Markdown output."""

import os
from pathlib import Path
from time import perf_counter


def timed(work, repeats=1):
    """The result of `work()` and the least of its running times, in seconds."""
    times = []
    for _ in range(repeats):
        begun = perf_counter()
        result = work()
        times.append(perf_counter() - begun)
    return result, min(times)


def data_file(name):
    """A real file from the reference folder, or None if there is no such folder."""
    folder = os.environ.get("EXACTBOUND_REFERENCE")
    return Path(folder, "data", name) if folder else None


def print_header(*titles):
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
