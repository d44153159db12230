"""LIBSVM and svmlight: a label, then index:value for each feature that is not zero."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from exactbound.errors import InputError, at, quoted
from exactbound.readers.columns import Columns
from exactbound.readers.labels import Classes
from exactbound.readers.numerals import Numerals
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows, SparseScaled
from exactbound.readers.source import File, lines
from exactbound.readers.spelling import is_number
from exactbound.support.arrays import Numbered, check_size

_SIGNATURE = re.compile(r"^[ \t]*[^\s#,;:]+[ \t]+(?:qid:\d+[ \t]+)?\d+:[^\s:,;]+(?!\S)", re.M)
_FEATURES = re.compile(r"(?:[0-9]{1,99}+:[^ :]++ ?+)*+")


def recognises(file: File) -> bool:
    # A title may hold a time of day, so one such line is not enough.
    rows = [line for line in lines(file.head) if len(line.partition("#")[0].split()) > 1]
    return 2 * sum(bool(_SIGNATURE.match(line)) for line in rows) > len(rows)


def read(file: File, options: ReadOptions) -> Points:
    classes, numerals = Classes(options, "the first field"), Numerals()
    rows: list[SparseScaled] = []
    labels, numbers = [], []
    lowest, highest, nonzeros = 1, 0, 0
    for number, text, features in _points(file.text):
        lowest, highest = (
            min(lowest, min(features, default=1)),
            max(highest, max(features, default=0)),
        )
        if (label := classes.admit(text, place := f"line {number}")) is not None:
            nonzeros += len(features)
            with at(place):
                check_size(len(rows) + 1, highest - lowest + 1, nonzeros)
                rows.append(numerals.sparse_row(features))
            labels.append(label)
            numbers.append(number)
    classes.check_named()
    check_size(len(rows), highest - lowest + 1, nonzeros)
    indices = _chosen(range(lowest, highest + 1), options)
    points = Rows.of_sparse(
        _renumbered(rows, indices), Numbered("line ", numbers), Numbered("x", indices)
    )
    points.notes.append("LIBSVM, omitted values 0" + ", indices from 0" * (lowest == 0))
    points.notes.append(f"columns {listed(indices)}")
    return Points(points, labels, classes)


def _chosen(indices: range, options: ReadOptions) -> Sequence[int]:
    chosen: Sequence[int] = indices
    if options.get("columns") is not None or options.get("ignore") is not None:
        chosen = [indices[j] for j in Columns(list(map(str, indices))).features(options)]
    if not chosen:
        raise InputError("no column is left for the features")
    return chosen


def _renumbered(rows: Sequence[SparseScaled], indices: Sequence[int]) -> Iterator[SparseScaled]:
    used = {index for integers, _ in rows for index in integers}
    places = {index: place for place, index in enumerate(indices) if index in used}
    for integers, denominator in rows:
        kept = {places[index]: entry for index, entry in integers.items() if index in places}
        yield kept, denominator


def _points(text: str) -> Iterator[tuple[int, str, dict[int, str]]]:
    for number, line in enumerate(lines(text), 1):
        if words := line.partition("#")[0].split():
            with at(f"line {number}"):
                if ":" in words[0] or "," in words[0]:
                    raise InputError(f"it must start with one label, not {quoted(words[0])}")
                if len(words) == 1 and not is_number(words[0]):
                    raise InputError(f"{quoted(words[0])} is no point; start a comment with #")
                features = _features(words[1:])
            yield number, words[0], features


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
