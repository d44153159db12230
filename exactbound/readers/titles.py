"""Text above a table is skipped, unless it may say that the numbers mean something else."""

import re
from collections.abc import Sequence

from exactbound.errors import InputError, quoted
from exactbound.readers.options import ReadOptions
from exactbound.readers.table import Record

# As in "Ax <= b", "a·x = 0" and "three equations".
_RELATION = re.compile(
    r"(?:[<>]=|[<=≤≥])\s*(?:b|rhs)\b"
    r"|(?:(?<![a-z])a?x\d*)\s*(?:[<>=]=|[<=≤≥])\s*0(?![.,]?\d)"
    r"|\b(?:equations|equalities)\b",
    re.I,
)
_OTHER_LAYOUT = re.compile(
    r"\b(?:sparse|coordinate|triplets?|nnz|vertices|rays|transposed?|[HV]-representation)\b", re.I
)
_PHRASE = re.compile(r"[^=_@{}]*[^\W\d]{2}[^=_@{}]*")


def check_titles(
    titles: Sequence[Record], options: ReadOptions, unit: str, spaced: bool, has_header: bool
) -> None:
    """A header says what the columns are, and so does --label. Without either, a title may."""
    if options.get("label") is not None or options.get("unasked"):
        return
    for line, cells in titles:
        text = " ".join(filter(None, cells))
        place = f"{unit} {line}: {quoted(text)}"
        if options.get("relation") is None and _RELATION.search(text):
            raise InputError(
                f"{place} speaks of a relation; say what the rows mean with --relation"
            )
        if has_header or options.get("header") is not None:
            continue
        if _OTHER_LAYOUT.search(text) or (spaced and _is_keyword(text)):
            raise InputError(
                f"{place} may say that the numbers below are not the rows of a matrix; "
                "if they are, give --no-header"
            )


def _is_keyword(text: str) -> bool:
    """Programs head blank-separated numbers with such lines as POINTS, DIM = 3 or p cnf 3 2."""
    if text.startswith(("#", "% ")):
        return False
    words = text.split()
    has_sizes = len(words) > 2 and all(map(str.isdigit, words[-2:]))
    return len(words) == 1 or has_sizes or not _PHRASE.fullmatch(text)
