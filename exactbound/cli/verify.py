"""`exactbound verify`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from exactbound.commands.verify import VerifyResult

VERDICTS = {True: "holds", False: "REJECTED", None: "not checked"}


@click.command()
@click.argument("certificate", metavar="CERT")
@click.option("--against", metavar="FILE", help="Also check that the instance is this file's.")
@click.option("--method", metavar="NAME", help="Check only this method's claim.")
@options.reading
@options.stepping
@options.time_limit
@options.as_json
def command(certificate: str, as_json: bool, **given: Any) -> int:
    """Restate the claims of a certificate in words, and check them.

    The options for reading and stepping describe the file given with --against.
    """
    from exactbound.commands.verify import verify

    result = verify(certificate, **{name: x for name, x in given.items() if x is not None})
    return console.finish(result, lambda: _lines(result, given["against"]), as_json)


def _lines(result: "VerifyResult", file: str | None) -> Iterator[str]:
    yield _answer(result, file)
    yield ""
    yield f"{result.instance}."
    yield from console.columns(
        [
            (claim.method, VERDICTS[claim.holds], claim.statement + _aside(claim.reason))
            for claim in result.claims
        ]
    )
    if result.against is None:
        return
    yield ""
    yield f"Compared with {file}: {', '.join(result.against.compared)}."


def _answer(result: "VerifyResult", file: str | None) -> str:
    if result.against and result.against.difference:
        return f"Rejected: the certificate is not about {file}: {result.against.difference}."
    asked = [claim for claim in result.claims if result.method in (None, claim.method)]
    names = ", ".join(dict.fromkeys(claim.method for claim in asked if claim.holds is result.holds))
    if result.holds is None:
        return f"Not decided: the check of {names} did not finish."
    if not result.holds:
        return f"Rejected: the certificate does not prove its claim for {names}."
    if others := len(result.claims) - len(asked):
        return (
            f"The claim for {names} holds; not checked: {console.counted(others, 'other claim')}."
        )
    return "Verified: every claim of the certificate holds."


def _aside(reason: str | None) -> str:
    return f" ({reason})" if reason else ""
