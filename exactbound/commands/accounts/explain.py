"""What `explain` made, in words."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactbound.commands.explain import ExplainResult


def account(result: "ExplainResult") -> Iterator[str]:
    if result.output is None:
        yield "The lesson is ready: html() gives the page, and tex() the handout."
    else:
        yield f"Wrote {result.output}."
    if result.summary:
        yield "It opens with a summary. The system is too large to check the lemmas on."
    if result.holds is False:
        yield "A statement fails on this system: see `exactbound lemmas`."
    if not find_spec("matplotlib"):
        yield 'For charts, run pip install ".[plot]" in a clone of exactbound.'
    yield ""
    yield result.lesson.reading
