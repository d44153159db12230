"""The options of reading, and how a reader reports what it did."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, TypedDict, get_args

from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import Floats, Number
from exactbound.origin import Ties
from exactbound.support.arrays import Numbers
from exactbound.support.files import FilePath

FormatName = Literal[
    "table", "xlsx", "npy", "npz", "mat", "mtx", "libsvm", "json", "inequalities", "ine", "mps"
]
RowRelation = Literal[">", ">=", "=", "<=", "<"]
Multiclass = Literal["argmax"]
Column = str | int


class PointOptions(TypedDict, total=False):
    """The keywords that turn labelled points into rows. None leaves the default."""

    positive: Annotated[object, "the label of the positive class; of two labels, the greater"]
    negative: Annotated[object, "the label of the negative class; by default all the rest"]
    multiclass: Annotated[
        Multiclass | None, '"argmax" for one joint system, with a weight vector for each class'
    ]
    bias: Annotated[Number | None, "the constant appended to each point; 1 by default, 0 for none"]
    margin: Annotated[Number | None, "the score that a point must beat; 0 by default"]
    ties: Annotated[
        Ties | None,
        'what a score of exactly 0 does: "update" (the default), "pass", or count as "negative"',
    ]
    columns: Annotated[
        Column | Sequence[Column] | None, 'the features, by name or number from 1, or as "3-6,9"'
    ]
    ignore: Annotated[Column | Sequence[Column] | None, "the columns that are not features"]
    drop_incomplete: Annotated[bool | None, "whether to leave out rows with a missing cell"]
    floats: Annotated[
        Floats | None,
        'whether a float means its "binary" value (the default) or its shortest "decimal"',
    ]


class ReadOptions(PointOptions, total=False):
    """The keywords that say how a file or a table is read. None leaves the default."""

    label: Annotated[Column | None, "the column of labels, by name or number from 1"]
    relation: Annotated[
        RowRelation | None, 'how a·x compares with b in a table or matrix; ">" by default'
    ]
    rhs: Annotated[FilePath | Numbers | None, "b, as numbers or as a file of its own"]
    format: Annotated[FormatName | None, "the file's format; by default it is detected"]
    header: Annotated[bool | None, "whether a table's first row holds names, if that is unclear"]
    decimal: Annotated[Literal["point", "comma"] | None, "the decimal mark, if that is unclear"]
    sheet: Annotated[str | int | None, "the sheet of a workbook, by name or number from 1"]
    variable: Annotated[str | None, "the name of the matrix in a .mat or .npz file"]


class SideOptions(ReadOptions, total=False):
    """For a second file, such as b or a trace. No option can answer a question about it.

    Its shape is known beforehand, and that catches what the questions would.
    """

    unasked: bool


CLASS_OPTIONS = ("positive", "negative", "multiclass", "bias", "margin", "ties")
ROW_OPTIONS = ("relation", "rhs")

_CHOICES = {
    "floats": Floats,
    "format": FormatName,
    "multiclass": Multiclass,
    "relation": RowRelation,
    "ties": Ties,
}


def check_options(options: ReadOptions, allowed: Iterable[str], what: str) -> None:
    for name, value in options.items():
        if value is not None and name not in allowed:
            raise InputError(f"{flag(name)} does not apply to {what}")


def check_choices(options: ReadOptions) -> None:
    for name, kind in _CHOICES.items():
        value, choices = options.get(name), get_args(kind)
        if value is not None and not (isinstance(value, str) and value in choices):
            raise InputError(f"{flag(name)} takes {', '.join(choices)}; not {quoted(value)}")


def refuse_options(options: ReadOptions, names: Iterable[str], reason: str) -> None:
    for name in names:
        if options.get(name) is not None:
            raise InputError(f"{flag(name)} {reason}")


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def listed(values: Iterable[object], most: int = 6) -> str:
    """A list that stays short, however long the file.

    >>> listed(range(1, 101), most=3)
    '1, 2, … 100'
    """
    every = values if isinstance(values, Sequence) else list(values)
    shown = every if len(every) <= most else [*every[: most - 1], every[-1]]
    texts = [text if len(text) <= 30 else f"{text[:29]}…" for text in map(str, shown)]
    if len(every) > most:
        texts[-1] = f"… {texts[-1]}"
    return ", ".join(texts)
