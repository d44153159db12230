"""The labels of points: which spellings are one class, and which classes are opposed."""

import re
from contextlib import suppress
from typing import TypeAlias
from unicodedata import normalize

from gmpy2 import mpq

from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import rational
from exactbound.readers.options import ReadOptions, flag, listed
from exactbound.readers.spelling import TRUTH_VALUES

MAX_CLASSES = 100
MAX_GRADES = 10  # classes, where some are named by decimals such as 2.5

_DECORATION = re.compile(r"""[\s*'"“”]|\.$|</?[a-z]+>|\x1b\[[\d;]*m""")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
ALPHABET = 10  # among more labels than this, a and A can be two classes of a handwriting set

Label: TypeAlias = mpq | str
# The negative and the positive class, where None is all the rest.
ClassPair = tuple[Label | None, Label | None]


def label_of(value: object) -> Label:
    """What labels compare as: numbers where they are numbers, so +1, 1 and 1.0 are one class."""
    text = " ".join(normalize("NFC", _INVISIBLE.sub("", str(value))).split())
    # A longer number stays text, as a thousand labels such as 1e9999 would fill memory.
    if not re.search(r"[eEdD][-+]?\d{4}", text):
        with suppress(InputError):
            return rational(TRUTH_VALUES.get(text.lower(), re.sub(r",(?!\d{3}$)", ".", text)))
    return text


class Classes:
    """The classes met so far in a column of labels, which is called `where`."""

    def __init__(self, options: ReadOptions, where: str) -> None:
        self.where, self._options = where, options
        self._named = {
            name: label_of(value)
            for name in ("positive", "negative")
            if (value := options.get(name)) is not None
        }
        if len(set(self._named.values())) < len(self._named):
            raise InputError("--positive and --negative name the same class")
        self._labels: dict[str, Label] = {}
        self._first: dict[Label, tuple[str, str]] = {}  # the first spelling, and its place
        self.left_out = 0

    def is_named(self, value: object) -> bool:
        return label_of(value) in self._named.values()

    def admit(self, value: object, place: str) -> Label | None:
        """The class of a point, or None if two other classes are chosen."""
        text = str(value)
        if text not in self._labels:
            self._labels[text] = label_of(text)
            self._first.setdefault(self._labels[text], (text.strip(), place))
        label = self._labels[text]
        if len(self._named) == 2 and label not in self._named.values():
            self.left_out += 1
            return None
        return label

    def name(self, label: Label) -> str:
        return self._first[label][0]

    def others(self, label: Label | None) -> list[Label]:
        """The other classes, sorted as scikit-learn sorts them."""
        others = (each for each in self._first if each != label)
        return sorted(others, key=lambda each: (isinstance(each, str), each))

    def ordered(self) -> list[Label]:
        """Every class, where each is to play a part of its own."""
        if not 2 <= len(self._first) <= MAX_CLASSES:
            raise self._unchosen(f"; from 2 to {MAX_CLASSES} classes are read without it")
        fractions = (each for each in self._first if isinstance(each, mpq) and each.denominator > 1)
        if len(self._first) > MAX_GRADES and any(fractions):
            raise self._unchosen("; so many decimals look like measurements, not classes")
        self._refuse_near_misses(list(self._first))
        return self.others(None)

    def check_named(self) -> None:
        for name, label in self._named.items():
            if label not in self._first:
                value = quoted(str(self._options.get(name)))
                raise InputError(
                    f"{flag(name)} {value} never occurs in {self.where}, "
                    f"whose labels are {self._known()}"
                )

    def splits(self, several: bool) -> list[ClassPair]:
        """The chosen split or, if `several` may do, that of each class against the rest."""
        self.check_named()
        if self._named:
            self._refuse_near_misses(list(self._named.values()))
            negative, positive = self._named.get("negative"), self._named.get("positive")
            if len(self._first) == 2 and negative is None:
                [negative] = self.others(positive)
            elif len(self._first) == 2 and positive is None:
                [positive] = self.others(negative)
            return [(negative, positive)]
        if len(self._first) == 2:
            negative, positive = self.ordered()
            return [(negative, positive)]
        if several:
            return [(None, label) for label in self.ordered()]
        if not 2 < len(self._first) <= MAX_CLASSES:
            raise self._unchosen("")
        self._refuse_near_misses(list(self._first))
        raise self._unchosen(", or give --multiclass argmax")

    def _known(self) -> str:
        return listed((quoted(text) for text, _ in self._first.values()), 10) or "none"

    def _unchosen(self, more: str) -> InputError:
        return InputError(
            f"{self.where} does not hold two labels but {len(self._first):,} ({self._known()}): "
            f"choose a class with --positive{more}"
        )

    def _refuse_near_misses(self, chosen: list[Label]) -> None:
        """A slip in typing a label would put its point in the wrong class."""
        spellings = {_bare(self.name(label)): label for label in reversed(chosen)}
        for label, (text, place) in self._first.items():
            twin = spellings.get(_bare(text), label)
            if twin == label or label in self._named.values():
                continue
            known = self.name(twin)
            if len(text + known) > 2 or len(self._first) <= ALPHABET:
                raise InputError(
                    f"{place}, {self.where}: {quoted(text)} is nearly the label "
                    f"{quoted(known)}; spell them alike, or name both classes"
                )


def _bare(text: str) -> str:
    return _DECORATION.sub("", normalize("NFKC", _INVISIBLE.sub("", text)).casefold())
