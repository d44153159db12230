"""LIBSVM and svmlight: a label, then index:value for each feature that is not zero."""

import re
from collections.abc import Iterator

from exactbound.arrays import check_size
from exactbound.errors import InputError, at, quoted
from exactbound.readers.columns import Columns
from exactbound.readers.labels import Classes
from exactbound.readers.numerals import Numerals
from exactbound.readers.options import ReadOptions
from exactbound.readers.source import File, lines
from exactbound.system import System

_SIGNATURE = re.compile(r"^[ \t]*[^\s#;:]+[ \t]+(?:qid:\d+[ \t]+)?\d+:[^\s:,;]+(?!\S)", re.M)
_FEATURE = re.compile(r"([0-9]{1,18}):(.+)")


def recognises(file: File) -> bool:
    # A title may hold a time of day, so one such line is not enough.
    rows = [line for line in lines(file.head) if len(line.partition("#")[0].split()) > 1]
    return 2 * sum(bool(_SIGNATURE.match(line)) for line in rows) > len(rows)


def read(file: File, options: ReadOptions) -> System:
    # The width must be known, and within the limits, before any row is built.
    least, most = 1, 0
    for count, (place, _, features) in enumerate(_points(file.text), 1):
        least, most = min(least, min(features, default=1)), max(most, max(features, default=0))
        with at(place):
            check_size(count, most - least + 1)
    columns = Columns([str(index) for index in range(least, most + 1)])
    places = {j + least: k for k, j in enumerate(columns.features(options))}
    classes, numerals = Classes(options, "the first field"), Numerals()
    for place, label, features in _points(file.text):
        if classes.wants(label, place):
            chosen = {places[index]: value for index, value in features.items() if index in places}
            with at(place):
                classes.add(label, place, numerals.sparse_row(chosen, len(places)))
    notes = ["LIBSVM, omitted values 0" + ", indices from 0" * (least == 0), *columns.notes]
    return classes.system([f"x{index}" for index in places], notes)


def _points(text: str) -> Iterator[tuple[str, str, dict[int, str]]]:
    for number, line in enumerate(lines(text), 1):
        if not (words := line.partition("#")[0].split()):
            continue
        place, label = f"line {number}", words[0]
        if ":" in label or "," in label:
            raise InputError(f"{place} must start with one label, not {quoted(label)}")
        features: dict[int, str] = {}
        for word in words[1:]:
            if feature := _FEATURE.fullmatch(word):
                if (index := int(feature[1])) in features:
                    raise InputError(f"{place}: index {index} is given twice")
                features[index] = feature[2]
            elif not word.startswith("qid:"):
                raise InputError(f"{place}: {quoted(word)} is not index:value")
        yield place, label, features
