"""LIBSVM and svmlight: a label, then index:value for each feature that is not zero."""

import re
from collections import Counter
from collections.abc import Iterator

from exactbound.errors import InputError, at, quoted
from exactbound.readers.columns import Columns
from exactbound.readers.labels import Classes
from exactbound.readers.numerals import Numerals
from exactbound.readers.options import ReadOptions
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows
from exactbound.readers.source import File, lines
from exactbound.support.arrays import check_size

_SIGNATURE = re.compile(r"^[ \t]*[^\s#,;:]+[ \t]+(?:qid:\d+[ \t]+)?\d+:[^\s:,;]+(?!\S)", re.M)
_FEATURES = re.compile(r"(?:[0-9]{1,99}+:[^ :]++ ?+)*+")


def recognises(file: File) -> bool:
    # A title may hold a time of day, so one such line is not enough.
    rows = [line for line in lines(file.head) if len(line.partition("#")[0].split()) > 1]
    return 2 * sum(bool(_SIGNATURE.match(line)) for line in rows) > len(rows)


def read(file: File, options: ReadOptions) -> Points:
    # The width must be known, and within the limits, before any row is built.
    least, most = 1, 0
    for count, (place, _, features) in enumerate(_points(file.text), 1):
        least, most = min(least, min(features, default=1)), max(most, max(features, default=0))
        with at(place):
            check_size(count, most - least + 1)
    columns = Columns([str(index) for index in range(least, most + 1)])
    places = {j + least: k for k, j in enumerate(columns.features(options))}
    classes, numerals = Classes(options, "the first field"), Numerals()
    rows, labels = Rows([f"x{index}" for index in places]), []
    for place, text, features in _points(file.text):
        if (label := classes.admit(text, place)) is not None:
            chosen = {places[index]: value for index, value in features.items() if index in places}
            with at(place):
                rows.append(place, *numerals.sparse_row(chosen))
            labels.append(label)
    rows.notes = ["LIBSVM, omitted values 0" + ", indices from 0" * (least == 0), *columns.notes]
    return Points(rows, labels, classes)


def _points(text: str) -> Iterator[tuple[str, str, dict[int, str]]]:
    for number, line in enumerate(lines(text), 1):
        if words := line.partition("#")[0].split():
            with at(place := f"line {number}"):
                if ":" in words[0] or "," in words[0]:
                    raise InputError(f"it must start with one label, not {quoted(words[0])}")
                features = _features(words[1:])
            yield place, words[0], features


def _features(words: list[str]) -> dict[int, str]:
    if words and words[0].startswith("qid:"):
        del words[0]
    if not _FEATURES.fullmatch(text := " ".join(words)):
        bad = next(word for word in words if not _FEATURES.fullmatch(word))
        raise InputError(f"{quoted(bad)} is not index:value")
    parts = text.replace(":", " ").split()
    features = dict(zip(map(int, parts[::2]), parts[1::2]))
    if len(features) < len(words):
        [(index, _)] = Counter(map(int, parts[::2])).most_common(1)
        raise InputError(f"index {index} is given twice")
    return features
