"""Labelled points as the inequalities that a perceptron's weights must satisfy.

With two classes, the point x gives the row ±(x, bias)·w > margin. With one weight vector for each
class, a point of class c gives (x, bias)·(w_c − w_k) > margin for each rival k. This is Kesler's
construction: a step on that row adds the point to w_c and takes it from w_k.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import gcd

from gmpy2 import mpq

from exactbound.errors import InputError, at
from exactbound.exact.numbers import rational
from exactbound.origin import THE_REST, Origin
from exactbound.readers.labels import Classes, Label, Split
from exactbound.readers.options import ReadOptions, listed, refuse_options
from exactbound.readers.rows import Integers, Rows
from exactbound.support.arrays import check_size
from exactbound.system import System


@dataclass
class Points:
    """The features of each point, and its class."""

    features: Rows
    labels: list[Label]
    classes: Classes

    @property
    def notes(self) -> list[str]:
        return self.features.notes


def systems(points: Points, options: ReadOptions, several: bool) -> list[System]:
    """The system that the options ask for or, if `several` may do, one for each class."""
    points.features.check_width()
    bias, margin = _number(options, "bias", 1), _number(options, "margin", 0)
    origin = Origin(bias=bias, ties=options.get("ties") or "update")
    if options.get("multiclass"):
        refuse_options(options, ("positive", "negative"), "does not go with --multiclass")
        built = [_joint(points, origin)]
    else:
        built = [_signed(points, split, origin) for split in points.classes.splits(several)]
    if not points.labels:
        raise InputError("no complete row is in either class")
    return [_system(rows, origin, margin, points.notes) for rows, origin in built]


def _number(options: ReadOptions, name: str, default: int) -> mpq:
    value = options.get(name)
    with at(f"--{name}"):
        return rational(default if value is None else value, options.get("floats") or "binary")


def _signed(points: Points, split: Split, origin: Origin) -> tuple[Rows, Origin]:
    classes, (negative, positive) = points.classes, split
    if positive is None:
        sides = tuple(int(label != negative) for label in points.labels)
    else:
        sides = tuple(int(label == positive) for label in points.labels)
    rows = Rows(_weight_names(points.features, origin.bias))
    for side, (name, integers, denominator) in zip(sides, _with_bias(points.features, origin.bias)):
        rows.append(name, integers if side else _negated(integers), denominator)
    count = sum(sides)
    rows.notes.append(
        f"{count:,} positive ({_members(classes, positive, negative)}) and {len(sides) - count:,} "
        f"negative ({_members(classes, negative, positive)}) by {classes.where}"
    )
    if classes.left_out:
        rows.notes.append(f"{classes.left_out:,} of other classes left out")
    names = tuple(THE_REST if label is None else classes.name(label) for label in split)
    return rows, replace(origin, classes=names, labels=sides)


def _members(classes: Classes, label: Label | None, opposite: Label | None) -> str:
    members = classes.others(opposite) if label is None else [label]
    return listed(map(classes.name, members), 4) or "none"


def _joint(points: Points, origin: Origin) -> tuple[Rows, Origin]:
    ordered = points.classes.ordered()
    names = tuple(map(points.classes.name, ordered))
    places = {label: place for place, label in enumerate(ordered)}
    labels = tuple(places[label] for label in points.labels)
    weights = _weight_names(points.features, origin.bias)
    check_size(len(labels) * (len(names) - 1), len(names) * len(weights))
    rows = Rows([f"{weight} for {name}" for name in names for weight in weights])
    for label, (place, integers, denominator) in zip(
        labels, _with_bias(points.features, origin.bias)
    ):
        pairs = integers.items() if isinstance(integers, dict) else enumerate(integers)
        entries = [(column, entry) for column, entry in pairs if entry]
        gains = {label * len(weights) + column: entry for column, entry in entries}
        for rival, name in enumerate(names):
            if rival != label:
                losses = {rival * len(weights) + column: -entry for column, entry in entries}
                rows.append(f"{place} against {name}", gains | losses, denominator)
    rows.notes.append(
        f"{len(labels):,} points in {len(names)} classes ({listed(names)}) by "
        f"{points.classes.where}, with a row for each point and rival class"
    )
    return rows, replace(origin, classes=names, labels=labels, multiclass=True)


def _weight_names(features: Rows, bias: mpq) -> list[str]:
    return [*features.column_names, "bias"] if bias else list(features.column_names)


def _with_bias(features: Rows, bias: mpq) -> Iterator[tuple[str, Integers, int]]:
    top, bottom = int(bias.numerator), int(bias.denominator)
    for name, integers, denominator in zip(
        features.row_names, features.numerators, features.denominators
    ):
        if (factor := bottom // gcd(bottom, denominator)) > 1:
            integers, denominator = _times(integers, factor), denominator * factor
        if last := top * (denominator // bottom):
            sparse = isinstance(integers, dict)
            integers = {**integers, features.width: last} if sparse else (*integers, last)
        yield name, integers, denominator


def _negated(integers: Integers) -> Integers:
    return _times(integers, -1)


def _times(integers: Integers, factor: int) -> Integers:
    if isinstance(integers, dict):
        return {column: entry * factor for column, entry in integers.items()}
    return [entry * factor for entry in integers]


def _system(rows: Rows, origin: Origin, margin: mpq, reading: list[str]) -> System:
    rows.notes.append(f"bias {listed([origin.bias])}" if origin.bias else "no bias")
    if margin:
        rows.notes.append(f"margin {listed([margin])}")
    relations: str | list[str] = ">"
    if origin.ties == "pass":
        relations = ">="
        rows.notes.append("ties pass")
    elif origin.ties == "negative":
        # As with NumPy's argmax, a tie goes to the earlier class, and the negative one is first.
        contests = map(origin.contest, range(len(rows)))
        relations = [">=" if label < rival else ">" for _, label, rival in contests]
        rows.notes.append(f"ties go to the {'earlier' if origin.multiclass else 'negative'} class")
    rows.notes += reading
    return rows.system([margin] * len(rows) if margin else None, relations, origin)
