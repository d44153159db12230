"""The search for thin subsets of rows."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import comb, floor, isqrt, prod

from .arithmetic import Integers, Matrix, dot
from .errors import require
from .gram import eliminate, first_basis, gram_determinant
from .progress import Report


def thin_subsets(
    weights: dict[Integers, int], limit: Fraction, report: Report, any_size: bool = False
) -> Iterable[tuple[Integers, ...]]:
    """Among rows on distinct lines, every basis, or independent set of any size, that is thin:
    limit·det(BBᵀ) < ∏ weights. Some independent sets that are not thin may come too."""
    require(limit > 0, "it is too low")
    rows = sorted(weights, key=lambda p: -weights[p])
    w, columns, k = [weights[p] for p in rows], [*zip(*rows)], len(rows)
    if k < 2:
        return [(p,) for p in rows]
    basis = [rows[i] for i in first_basis(rows)[0]]
    kept, minor = first_basis([*zip(*basis)])
    top, bottom = (limit * gram_determinant(basis) / minor**2).as_integer_ratio()
    light = floor(limit)
    sizes = range(1 if any_size else len(basis), len(basis) + 1)
    counts = [sum(comb(k - i, size) for size in sizes) for i in range(k)]

    def walk(chosen: list[int], left: Matrix, pivot: int, weight: int) -> Iterator[list[int]]:
        first, more = k - len(left[0]), len(left)
        later = [*zip(range(first, k), *left)]
        for i, *minors in later if any_size else ():
            if 0 < dot(minors, minors) * limit.numerator < weight * w[i] * limit.denominator:
                yield [*chosen, i]
        if more == 2:
            bar = weight * bottom * pivot**2
            far = isqrt(bar * w[first] ** 2 // top)
        for place, i in enumerate(range(first, k - 1 if any_size else k - more + 1)):
            if weight * prod(w[i : i + more]) <= light:
                return
            if (k - i) ** more > 10**4 or not chosen:
                report("subsets", counts[0] - counts[chosen[0] if chosen else i], counts[0])
            if more == 2:
                _, x, y = later[place]
                for j, u, v in later[place + 1 :]:
                    det = abs(x * v - y * u)
                    if det <= far and 0 < det**2 * top < bar * w[i] * w[j]:
                        yield [*chosen, i, j]
            elif any(later[place][1:]):
                lead, rest = eliminate(left, place, pivot)
                yield from walk([*chosen, i], rest, lead, weight * w[i])

    return (tuple(rows[i] for i in B) for B in walk([], [columns[j] for j in kept], 1, 1))
