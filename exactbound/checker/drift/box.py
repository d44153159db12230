"""The radius of Q from a box around it.

Write p = π_L(x − z). For multipliers y ≥ 0 on inner sides, d = −Σ y·a lies in L, and on Q

    d·p = d·(x − z) = Σ y·v(x) − Σ y·b − d·z

has an upper bound that the region gives. An axis is two sets of multipliers, whose d are e and
−e + f. If w is the larger of their bounds and 0, then |e·p| ≤ w + |f·p|.

Let the e and the normals be as many as the columns, and let their Gram matrix have no eigenvalue
below σ² > 0. They are then a basis, and as p is orthogonal to the normals, σ²|p|² ≤ Σ (e·p)².
So σ|p| ≤ |w| + |f||p|, where |w|² and |f|² are sums over the axes, and |p| ≤ |w|/(σ − |f|).
"""

from fractions import Fraction

from ..arithmetic import Vector, root_up
from ..errors import require
from ..fields import Value
from ..progress import Report, reported
from .gains import shortened_up
from .inner import InnerRows
from .regions import Multipliers, Region

Listed = tuple[list[int], list[Fraction]]  # places among the inner sides, and their multipliers


class Box:
    def __init__(self, axes: Value) -> None:
        self.axes = [[_listed(face) for face in axis.items(2)] for axis in axes.items()]

    def radius_squared(
        self, inner: InnerRows, region: Region, centre: Vector, report: Report
    ) -> Fraction:
        count = len(self.axes) + len(inner.normals)
        require(count == len(inner.columns), "the axes and the normals must number the columns")
        directions = []
        w_squared = f_squared = Fraction(0)
        for forward, backward in reported(report, "axes", self.axes):
            e, ahead = _face(inner, region, centre, forward)
            opposite, behind = _face(inner, region, centre, backward)
            directions.append(inner.narrowed_vector(e))
            w_squared += shortened_up(max(ahead, behind, Fraction(0))) ** 2
            f_squared += e.plus(1, opposite).norm_squared()

        sigma_squared = least_eigenvalue_bound(directions + inner.normals)
        require(sigma_squared > 0, "the axes and the normals are too far from orthogonal")
        sigma = sigma_squared / root_up(sigma_squared)  # rounded down
        gap = sigma - root_up(f_squared)
        require(gap > 0, "the two faces of each axis are too far from parallel")
        return w_squared / gap**2


def _listed(face: Value) -> Listed:
    with face.fields() as fields:
        sides = fields["sides"].counts()
        return sides, fields["multipliers"].vector(len(sides)).entries()


def _face(
    inner: InnerRows, region: Region, centre: Vector, listed: Listed
) -> tuple[Vector, Fraction]:
    """d, and a bound on d·(x − z) over Q."""
    multipliers = _multipliers(inner, listed)
    d = inner.instance.combination((-y, side) for y, side in multipliers)
    right_side = sum(y * side.b for y, side in multipliers if side.b)
    return d, region.weighted_violation(multipliers) - right_side - d.dot(centre)


def _multipliers(inner: InnerRows, listed: Listed) -> Multipliers:
    places, values = listed
    require(len(set(places)) == len(places), "a side has two multipliers")
    require(all(place < len(inner.sides) for place in places), "an inner side is not there")
    require(all(y >= 0 for y in values), "a multiplier is negative")
    return [(y, inner.sides[place]) for y, place in zip(values, places)]


def least_eigenvalue_bound(vectors: list[Vector]) -> Fraction:
    """Gershgorin's lower bound for their Gram matrix."""
    bounds = []
    for i, u in enumerate(vectors):
        others = sum(abs(u.dot(v)) for j, v in enumerate(vectors) if j != i)
        bounds.append(u.norm_squared() - others)
    return min(bounds)
