"""Labelled points as the rows ±(features, bias)·w > margin."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import gcd
from operator import neg
from typing import TypeAlias
from unicodedata import normalize

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import rational
from exactbound.readers.numerals import Scaled
from exactbound.readers.options import ReadOptions, flag, listed
from exactbound.readers.spelling import TRUTH_VALUES
from exactbound.system import System

CLASS_OPTIONS = ("positive", "negative", "bias", "margin")

_DECORATION = re.compile(r"""[\s*'"“”]|\.$|</?[a-z]+>|\x1b\[[\d;]*m""")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
ALPHABET = 10  # among more labels than this, a and A can be two classes of a handwriting set

Label: TypeAlias = mpq | str


def refuse_class_options(options: ReadOptions) -> None:
    for name in CLASS_OPTIONS:
        if options.get(name) is not None:
            raise InputError(f"{flag(name)} is for labelled data: name the column with --label")


def label_of(value: object) -> Label:
    """What labels compare as: numbers where they are numbers, so +1, 1 and 1.0 are one class."""
    text = " ".join(normalize("NFC", _INVISIBLE.sub("", str(value))).split())
    # A longer number stays text, as a thousand labels such as 1e9999 would fill memory.
    if not re.search(r"[eEdD][-+]?\d{4}", text):
        with suppress(InputError):
            return rational(TRUTH_VALUES.get(text.lower(), re.sub(r",(?!\d{3}$)", ".", text)))
    return text


class Classes:
    """Gathers the points and their labels, then signs them."""

    def __init__(self, options: ReadOptions, where: str) -> None:
        self._options, self._where = options, where
        self._named = {
            name: label_of(value)
            for name in ("positive", "negative")
            if (value := options.get(name)) is not None
        }
        if len(set(self._named.values())) < len(self._named):
            raise InputError("--positive and --negative name the same class")
        self._labels: dict[object, Label] = {}
        self._first: dict[Label, tuple[str, str]] = {}
        self._rows: list[tuple[Label, str, tuple[int, ...], int]] = []
        self._left_out = 0
        floats = options.get("floats") or "binary"
        with at("--bias"):
            bias = rational(1 if options.get("bias") is None else options["bias"], floats)
        with at("--margin"):
            self._margin = rational(options.get("margin") or 0, floats)
        self._bias = int(bias.numerator), int(bias.denominator)

    def is_named(self, value: object) -> bool:
        return label_of(value) in self._named.values()

    def wants(self, value: object, place: str) -> bool:
        """Whether a point with this label is in either class."""
        text = str(value)
        if text not in self._labels:
            self._labels[text] = label_of(text)
            self._first.setdefault(self._labels[text], (text.strip(), place))
        wanted = len(self._named) < 2 or self._labels[text] in self._named.values()
        self._left_out += not wanted
        return wanted

    def add(self, value: object, place: str, row: Scaled) -> None:
        integers, denominator = row
        top, bottom = self._bias
        if (factor := bottom // gcd(bottom, denominator)) > 1:
            integers, denominator = [entry * factor for entry in integers], denominator * factor
        point = (*integers, top * (denominator // bottom)) if top else tuple(integers)
        self._rows.append((self._labels[str(value)], place, point, denominator))

    def system(self, names: Sequence[str], notes: Sequence[str]) -> System:
        positive, negative = self._decide()
        self._refuse_near_misses()
        if not self._rows:
            raise InputError("no complete row is in either class")
        labels, places, points, denominators = zip(*self._rows)
        self._rows.clear()
        signs = [label != negative if positive is None else label == positive for label in labels]
        counts, bias = Counter(signs), mpq(*self._bias)
        said = [
            f"{counts[True]:,} positive ({self._shown(positive, negative)}) and "
            f"{counts[False]:,} negative ({self._shown(negative, positive)}) by {self._where}"
        ]
        if self._left_out:
            said.append(f"{self._left_out:,} of other classes left out")
        said.append(f"bias {listed([bias])}" if bias else "no bias")
        if self._margin:
            said.append(f"margin {listed([self._margin])}")
        return System.from_scaled(
            (point if sign else tuple(map(neg, point)) for sign, point in zip(signs, points)),
            denominators,
            [self._margin] * len(signs) if self._margin else None,
            row_names=places,
            column_names=[*names, "bias"] if bias else names,
            notes=[*said, *notes],
        )

    def _decide(self) -> tuple[Label | None, Label | None]:
        """The two classes, where None is all the rest."""
        known = listed((quoted(text) for text, _ in self._first.values()), 10) or "none"
        for name, label in self._named.items():
            if label not in self._first:
                value = quoted(str(self._options.get(name)))
                raise InputError(
                    f"{flag(name)} {value} never occurs in {self._where}, whose labels are {known}"
                )
        positive, negative = self._named.get("positive"), self._named.get("negative")
        if len(self._first) == 2:
            # As in scikit-learn, the greater of two labels is the positive one.
            low, high = sorted(self._first, key=lambda label: (isinstance(label, str), label))
            return (low, high) if low == positive or high == negative else (high, low)
        if not self._named:
            raise InputError(
                f"{self._where} does not hold two labels but {len(self._first):,} ({known}): "
                "choose a class with --positive"
            )
        return positive, negative

    def _refuse_near_misses(self) -> None:
        """A slip in typing a label would put its point in the wrong class."""
        chosen = list(self._named.values()) or [next(iter(self._first))]
        for label, (text, place) in self._first.items():
            for known, _ in map(self._first.__getitem__, chosen):
                letters = len(text + known) == 2 and len(self._first) > ALPHABET
                if label not in chosen and not letters and _bare(text) == _bare(known):
                    raise InputError(
                        f"{place}, {self._where}: {quoted(text)} is nearly the label "
                        f"{quoted(known)}; spell them alike, or name both classes"
                    )

    def _shown(self, label: Label | None, other: Label | None) -> str:
        members = [label] if label is not None else (each for each in self._first if each != other)
        return listed((self._first[each][0] for each in members), 4) or "none"


def _bare(text: str) -> str:
    return _DECORATION.sub("", normalize("NFKC", _INVISIBLE.sub("", text)).casefold())
