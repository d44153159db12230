"""What `verify` found, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exactbound.commands.accounts.reading import what_was_read
from exactbound.support.text import columns, counted

if TYPE_CHECKING:
    from exactbound.commands.verify import CheckedClaim, VerifyResult

VERDICTS = {True: "holds", False: "REJECTED", None: "not checked"}


def lines(result: "VerifyResult") -> Iterator[str]:
    yield _headline(result)
    if result.against is not None and result.against.advice is not None:
        yield result.against.advice
    yield ""
    yield f"{result.instance}."
    yield from columns([_cells(claim) for claim in result.claims])
    if result.against is not None and result.system is not None:
        yield ""
        yield f"Compared with {result.source_name}: {', '.join(result.against.compared)}."
        yield what_was_read(result.system)


def _headline(result: "VerifyResult") -> str:
    if result.against is not None and result.against.difference is not None:
        about = f"the certificate is not about {result.source_name}"
        return f"Rejected: {about}: {result.against.difference}."
    asked = [claim for claim in result.claims if result.method in (None, claim.method)]
    names = _methods([claim for claim in asked if claim.holds is result.holds])
    if result.holds is None:
        return f"Not decided: the check of {names} did not finish."
    if not result.holds:
        return f"Rejected: the certificate does not prove its claim for {names}."
    likely = _methods([claim for claim in asked if claim.failure_probability is not None])
    caveat = f" ({likely}: only with high probability)" if likely else ""
    if others := len(result.claims) - len(asked):
        unchecked = counted(others, "other claim")
        return f"The claim for {names} holds{caveat}; not checked: {unchecked}."
    return f"Verified: every claim of the certificate holds{caveat}."


def _methods(claims: "list[CheckedClaim]") -> str:
    return ", ".join(dict.fromkeys(claim.method for claim in claims))


def _cells(claim: "CheckedClaim") -> tuple[str, str, str]:
    reason = f" ({claim.reason})" if claim.reason else ""
    return claim.method, VERDICTS[claim.holds], claim.statement + reason
