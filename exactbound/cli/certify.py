"""`exactbound certify`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from exactbound.bounds.base import Bound
    from exactbound.commands.certify import Certification
    from exactbound.system import System

SHOWN_COORDINATES = 40


@click.command()
@click.argument("file")
@click.option(
    "--method",
    metavar="NAME",
    type=str.lower,
    help="Only one of bitlength, paper, lattice, ladder, fejer, horizon, centred, polytope, orbit.",
)
@click.option("--tight", is_flag=True, help="Bracket the true worst case; up to a minute more.")
@click.option("--horizon", metavar="T", help="Bound only the first T steps.")
@options.certificate
@options.stepping
@options.reading
@options.time_limit
@options.cluster
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Prove a bound on every iterate of every run."""
    from exactbound.commands.certify import certify

    options.check_search_outputs(file, given)
    system = options.read_system(file, given)
    result = certify(system, **given)
    return console.finish(result, lambda: _lines(system, result, given["output"]), as_json, system)


def _lines(system: "System", result: "Certification", output: str | None) -> Iterator[str]:
    from exactbound.commands.accounts.feasible import verdict_sentence

    yield f"{verdict_sentence(system, result.feasible)} {_claim(result)}"
    yield from _witness_lines(result)
    yield ""
    yield from _method_lines(result)
    yield from _coordinate_lines(system, result)
    if output:
        yield ""
        yield f"Wrote the certificate to {output}." if result.bound else "Wrote no certificate."


def _claim(result: "Certification") -> str:
    if result.bound is None:
        endless = " With relaxation 2, runs can be unbounded." * (result.model.relaxation == 2)
        return f"No bound was proved for a run that {result.model.describe()}.{endless}"
    claim = f"Every iterate has |x| ≤ {_radius(result.bound)}, if {result.bound.hypotheses}."
    return claim if result.rank else f"No row is nonzero, so nothing ever moves. {claim}"


def _radius(bound: "Bound") -> str:
    from exactbound.exact.rounding import root_decimal

    if bound.norm_squared is None:
        return f"2^{bound.log2_norm}"
    return root_decimal(bound.norm_squared, "up")


def _witness_lines(result: "Certification") -> Iterator[str]:
    from gmpy2 import mpq

    from exactbound.exact.rounding import decimal, root_decimal

    if (witness := result.witness) is None:
        return
    steps = console.counted(min(witness.steps, 10**15), "step")
    if witness.steps > 10**15:
        steps = f"at most {decimal(mpq(witness.steps), 'up', 2)} steps"
    reach = f"A legal run of {steps} reaches |x| ≥ {root_decimal(witness.norm_squared, 'down')}"
    upper = result.bound and result.bound.norm_squared
    if upper == witness.norm_squared:
        yield f"{reach}: the bound is the exact worst case."
    elif upper and witness.norm_squared:
        ratio = root_decimal(upper / witness.norm_squared, "up", 3)
        yield f"{reach}, so the bound is within a factor {ratio} of the worst case."
    else:
        yield f"{reach}."


def _method_lines(result: "Certification") -> Iterator[str]:
    from exactbound.bounds.table import METHODS

    bounds = sorted(
        result.methods.values(), key=lambda each: (each.norm_squared is None, each.norm_squared)
    )
    yield from console.columns(
        [
            ("method", "|x| ≤", "from"),
            *((each.method, _radius(each), METHODS[each.method].source) for each in bounds),
            *((name, "skipped", reason) for name, reason in result.skipped.items()),
            *((name, "-", reason) for name, reason in result.inapplicable.items()),
        ]
    )


def _coordinate_lines(system: "System", result: "Certification") -> Iterator[str]:
    from exactbound.exact.rounding import brief, decimal

    if result.ranges and any(bound.ranges for bound in result.methods.values()):
        widths = ["bits", *map(str, result.bits)] if result.bits else [""] * (system.dimension + 1)
        rows = [("weight", "at least", "at most", widths[0])] + [
            (name, decimal(low, "down"), decimal(high, "up"), width)
            for name, (low, high), width in zip(system.column_names, result.ranges, widths[1:])
        ]
        yield ""
        yield from console.columns(rows[: SHOWN_COORDINATES + 1])
        if system.dimension > SHOWN_COORDINATES:
            yield "  … --json gives the rest."
    if result.bits:
        when = "within the horizon" if result.horizon is not None else "ever"
        yield ""
        yield (
            f"With the constant step {brief(result.model.step_bound)} every weight is an integer, "
            f"and none overflows {console.counted(max(result.bits), 'signed bit')}, {when}."
        )
