"""What `errata` found, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exactbound.support.text import columns

if TYPE_CHECKING:
    from exactbound.commands.errata import ErrataResult


def account(result: "ErrataResult") -> Iterator[str]:
    refuted = sum(erratum.refuted for erratum in result.errata)
    yield (
        f"Amaldi and Hauser's text has {len(result.errata)} errata, "
        f"and exact counterexamples confirm {refuted} of them here and now."
    )
    for erratum in result.errata:
        yield ""
        yield erratum.name
        yield from columns(
            [
                ("printed", erratum.printed),
                ("faulty step", erratum.faulty_step),
                ("instance", erratum.describe_instance()),
                ("refuted" if erratum.refuted else "NOT refuted", erratum.counterexample),
                ("corrected", erratum.corrected),
            ]
        )
