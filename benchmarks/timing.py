"""What the benchmarks share: a stopwatch, the real tables, and Markdown output."""

import json
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter

# A child's peak memory starts at its parent's, so a small process stands in between.
WATCHER = """
import json, resource, subprocess, sys, time
begun = time.perf_counter()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds = time.perf_counter() - begun
megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(json.dumps([done.returncode, done.stdout, seconds, megabytes]))
"""


def from_shell(*arguments):
    """A command's exit status, its output, its seconds, and its peak memory in MB."""
    command = [sys.executable, "-m", "exactbound", *map(str, arguments)]
    return json.loads(subprocess.check_output([sys.executable, "-c", WATCHER, *command]))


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
