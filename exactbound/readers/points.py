"""Labelled points as the inequalities that a perceptron's weights must satisfy.

With two classes, the point x gives the row ±(x, bias)·w > margin. With one weight vector for each
class, a point of class c gives (x, bias)·(w_c − w_k) > margin for each rival k. This is Kesler's
construction: a step on that row adds the point to w_c and takes it from w_k.
"""

from dataclasses import dataclass, replace
from math import gcd
from operator import mul

from gmpy2 import mpq

from exactbound.errors import at
from exactbound.exact.numbers import rational
from exactbound.origin import THE_REST, Origin
from exactbound.readers.labels import Classes, ClassPair, Label
from exactbound.readers.options import ReadOptions, listed, refuse_options
from exactbound.readers.rows import Rows, SparseScaled
from exactbound.support.arrays import check_size
from exactbound.support.budget import watched
from exactbound.system import Relation, System


@dataclass
class Points:
    """The features of each point, and its class."""

    features: Rows
    labels: list[Label]
    classes: Classes

    @property
    def notes(self) -> list[str]:
        return self.features.notes


def systems(points: Points, options: ReadOptions, origin: Origin, several: bool) -> list[System]:
    """The system that the options ask for or, if `several` may do, one for each class."""
    bias, margin = _number(options, "bias", 1), _number(options, "margin", 0)
    origin = replace(origin, bias=bias, ties=options.get("ties") or "update")
    notes, points = points.notes, replace(points, features=_with_bias(points.features, bias))
    if options.get("multiclass"):
        refuse_options(options, ("positive", "negative"), "does not go with --multiclass")
        return [_system(*_joint(points, origin), margin, notes)]
    splits = watched(points.classes.splits(several), "reading")
    return [_system(*_signed(points, split, origin), margin, notes) for split in splits]


def _number(options: ReadOptions, name: str, default: int) -> mpq:
    value = options.get(name)
    with at(f"--{name}"):
        return rational(default if value is None else value, options.get("floats") or "binary")


def _signed(points: Points, split: ClassPair, origin: Origin) -> tuple[Rows, Origin]:
    classes, (negative, positive) = points.classes, split
    if positive is None:
        sides = tuple(int(label != negative) for label in points.labels)
    else:
        sides = tuple(int(label == positive) for label in points.labels)
    signs = [1 if side else -1 for side in sides]
    rows = replace(points.features, matrix=points.features.matrix.multiplied(signs), notes=[])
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
    features, rivals = points.features, len(names) - 1
    weights = len(names) * features.matrix.width
    check_size(len(labels) * rivals, weights, 2 * rivals * features.matrix.nonzeros)
    origin = replace(origin, classes=names, labels=labels, multiclass=True)
    contests = list(map(origin.contest, watched(range(len(labels) * rivals), "reading")))
    rows = Rows.of_sparse(
        (_kesler_row(features, *contest) for contest in contests),
        [f"{features.row_names[point]} against {names[rival]}" for point, _, rival in contests],
        [f"{weight} for {name}" for name in names for weight in features.column_names],
    )
    rows.notes.append(
        f"{len(labels):,} points in {len(names)} classes ({listed(names)}) by "
        f"{points.classes.where}, with a row for each point and rival class"
    )
    return rows, origin


def _kesler_row(features: Rows, point: int, label: int, rival: int) -> SparseScaled:
    width, (columns, entries) = features.matrix.width, features.matrix.sparse_rows[point]
    gains = {label * width + column: entry for column, entry in zip(columns, entries)}
    losses = {rival * width + column: -entry for column, entry in zip(columns, entries)}
    return gains | losses, features.denominators[point]


def _with_bias(features: Rows, bias: mpq) -> Rows:
    if not bias:
        return features
    matrix, denominators = features.matrix, features.denominators
    top, bottom = int(bias.numerator), int(bias.denominator)
    if bottom > 1:
        factors = [bottom // gcd(bottom, denominator) for denominator in denominators]
        matrix, denominators = matrix.multiplied(factors), list(map(mul, denominators, factors))
    matrix = matrix.with_column([top * (denominator // bottom) for denominator in denominators])
    return Rows(matrix, denominators, features.row_names, [*features.column_names, "bias"])


def _system(rows: Rows, origin: Origin, margin: mpq, reading: list[str]) -> System:
    rows.notes.append(f"bias {listed([origin.bias])}" if origin.bias else "no bias")
    if margin:
        rows.notes.append(f"margin {listed([margin])}")
    if origin.ties == "pass":
        rows.notes.append("ties pass")
    elif origin.ties == "negative":
        rows.notes.append(f"ties go to the {'earlier' if origin.multiclass else 'negative'} class")
    rows.notes += reading
    b = [margin] * len(rows) if margin else None
    return rows.system(b, ">" if origin.ties == "update" else relations(origin), origin)


def relations(origin: Origin) -> list[Relation]:
    """The relation of each row of labelled data, under the origin's rule for ties."""
    count = len(origin.labels) * (len(origin.classes) - 1)
    if origin.ties != "negative":
        return [">" if origin.ties == "update" else ">="] * count
    # As with NumPy's argmax, a tie goes to the earlier class, and the negative one is first.
    contests = map(origin.contest, range(count))
    return [">=" if label < rival else ">" for _, label, rival in contests]
