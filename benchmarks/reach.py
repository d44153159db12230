"""The exact κ̂ of two large real tables: python -m benchmarks.reach. It takes some minutes."""

import resource
from math import comb

from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import kappa, load
from exactbound.exact.rounding import root_decimal
from exactbound.volumes.lines import Lines


def main():
    print_header("Table", "Lines × rank", "Bases", "κ̂ ≤", "Time", "Peak memory")
    for name in ("transfusion.data", "banknote_authentication.csv"):
        system = load(data_file(f"csv/{name}"), label=5)
        lines = Lines.of(system)
        result, seconds = timed(lambda system=system: kappa(system, time_limit=1800))
        print_row(
            name,
            f"{len(lines):,} × {lines.rank}",
            f"{comb(len(lines), lines.rank):.1e}",
            root_decimal(result.normalised_squared, "up", 6) if result.exact else result.shortfall,
            f"{seconds:.1f} s",
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB",
        )


if __name__ == "__main__":
    main()
