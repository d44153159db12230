"""Check an exactbound certificate, trusting nothing in it: python checker.py CERT [METHOD].

A run moves x to x + ηa on any row a·x > b or a·x ≥ b that x violates. The size η is anything in
[0, U] ("bounded"), exactly U ("constant") or λ(b − a·x)/|a|² ("projection"). Each method has a
sentence in `STATEMENTS` and a rule in `Checker`. The rule's parameters are the claim's fields, and
`read` parses them by their types; it raises `Refusal` unless the sentence is proved. Lengths and
volumes are kept squared. docs/certificates.md gives the proofs.
Exit status: 0 the claims hold, 1 one is rejected, 2 a malformed file, 3 out of memory, 70 a crash.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction as Q
from functools import lru_cache
from itertools import chain, count, cycle
from math import ceil, comb, floor, gcd, isqrt, lcm, prod
from operator import add, itemgetter, mul
from pathlib import Path
from time import monotonic_ns
from typing import Annotated, Any, Literal, NamedTuple, NewType, get_args, get_origin

Count = NewType("Count", int)  # a JSON integer, not negative
Whole = NewType("Whole", int)  # an integer of any size, as text
Integers = tuple[int, ...]
Matrix = Sequence[Sequence[int]]
Ranges = list[tuple[Q, Q]]
Moves = list[tuple[Count, Q | None]]
Run = list[Annotated[tuple[Whole, Moves], "repeat", "moves"]]  # a JSON object with these keys
Pieces = list[Annotated[tuple[list[list[Whole]], list[Count]], "facets", "next"]]
Tell = Callable[[str, int, int], None]  # hears what is being counted, how many are done, of all
Vertices = dict[frozenset[int], "Vector"]  # from the facets that meet at a vertex y to (y, 1)
MOST_VERTICES = 500_000  # 200 facets in 8 dimensions can have 60 million


class Refusal(Exception):
    """From `read`: the file is malformed. From a rule: the claim is not proved."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Refusal(reason)


class Vector(NamedTuple):
    """Integers over one denominator, in lowest terms. `u @ v` is the dot product."""

    top: Integers
    bottom: int = 1

    def __matmul__(self, other: "Vector") -> Q:
        return Q(dot(self.top, other.top), self.bottom * other.bottom)

    def plus(self, size: Q | int, other: "Vector") -> "Vector":
        """self + size·other."""
        mine, its = size.denominator * other.bottom, size.numerator * self.bottom
        top = [mine * x + its * y for x, y in zip(self.top, other.top)]
        common = gcd(mine * self.bottom, *top)
        return Vector(tuple([x // common for x in top]), mine * self.bottom // common)

    def entries(self) -> list[Q]:
        return [Q(x, self.bottom) for x in self.top]

    def line(self) -> Integers:
        """The primitive integer vector that stands for all the multiples of a nonzero vector."""
        divisor = gcd(*self.top) if next(filter(None, self.top)) > 0 else -gcd(*self.top)
        return tuple([x // divisor for x in self.top])

    def weight(self, normalised: bool) -> int:
        """What the volume of `top` is divided by, to give the vector's or the unit vector's."""
        return dot(self.top, self.top) if normalised else self.bottom**2


class Row(NamedTuple):
    a: Vector
    relation: str
    b: Q

    def violated(self, x: Vector) -> bool:
        value = self.a @ x
        return {">": value <= self.b, ">=": value < self.b, "=": value != self.b}[self.relation]


def vector(entries: Iterable[Q | int]) -> Vector:
    pairs = [entry.as_integer_ratio() for entry in entries]
    bottom = lcm(*{q for _, q in pairs})
    return Vector(tuple([p * (bottom // q) for p, q in pairs]), bottom)


def combination(x: Vector, sizes: Iterable[Q], vectors: Iterable[Vector]) -> Vector:
    """x + Σ size·vector."""
    for size, other in zip(sizes, vectors):
        x = x.plus(size, other) if size else x
    return x


def dot(u: Sequence[int], v: Sequence[int]) -> Any:
    return sum(map(mul, u, v))


def bits(value: Q) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length() + 1


def fits(value: Q, factor: Q, e: int) -> bool:
    """Whether value ≤ factor·4^e. Past ±`most`, the size of e cannot change the answer."""
    most = bits(value) + bits(factor)
    return value <= factor * Q(4) ** max(-most, min(e, most))


def root(square: Q) -> Q:
    """√square: exact if it is rational, else too large by less than one part in 2²⁵⁶."""
    whole = square.numerator * square.denominator << 512
    return Q(isqrt(whole - 1) + 1 if whole else 0, square.denominator << 256)


def add_lengths(x2: Q, y2: Q | int) -> Q:
    """At least (x + y)², from x² and y²."""
    return x2 + root(4 * x2 * y2) + y2


def eliminate(columns: Matrix, i: int, previous: int) -> tuple[int, Matrix]:
    """Bareiss's step on the nonzero row i: its pivot and the later rows, all of them minors."""
    lead = next(j for j, column in enumerate(columns) if column[i])
    pivot, below = columns[lead][i], columns[lead][i + 1 :]
    return pivot, [
        [(pivot * x - column[i] * y) // previous for x, y in zip(column[i + 1 :], below)]
        for column in (*columns[:lead], *columns[lead + 1 :])
    ]


def first_basis(columns: Matrix) -> tuple[list[int], int]:
    """The rows outside the span of those before them, and a nonzero minor of all these rows."""
    places, pivot, start = list[int](), 1, 0
    for i in range(len(columns[0]) if columns else 0):
        if any(column[i - start] for column in columns):
            pivot, columns = eliminate(columns, i - start, pivot)
            places, start = [*places, i], i + 1
    return places, abs(pivot)


def volume(rows: Matrix) -> int:
    """The squared volume det(BBᵀ) that the rows of B span."""
    places, minor = first_basis([[dot(u, v) for u in rows] for v in rows])
    return minor if len(places) == len(rows) else 0


def echelon_volume(rows: Matrix, pivots: list[int], n: int) -> Q:
    """The volume of echelon rows (T N), which is det T² times that of their kernel (−T⁻¹N 1)."""
    if 2 * len(rows) <= n:
        return Q(volume(rows))
    unit = [Vector((0,) * j + (1,) + (0,) * (n - j - 1)) for j in range(n)]
    kernel = [unit[j] for j in range(n) if j not in pivots]
    for row, j in reversed([*zip(rows, pivots)]):
        kernel = [k.plus(Q(-dot(row, k.top), k.bottom * row[j]), unit[j]) for k in kernel]
    ratio = Q(prod(row[j] for row, j in zip(rows, pivots)), prod(k.bottom for k in kernel))
    return ratio**2 * volume([k.top for k in kernel])


@lru_cache(2**16)
def rung(R2: Q, u2: Q, q2: Q, joint: int, apart: int) -> Q:
    """The ladder's next R², for a line whose angle with the flat has sin² = joint/apart."""
    v2, s2 = add_lengths(u2, q2 * R2), Q(joint, apart)
    return (R2 + root(4 * v2 * (1 - s2) * R2) + v2) / s2


def closed_form(u2: Iterable[Q], m: int, q2: Q) -> Q:
    """At least R²/κ̂², for the ladder on any m lines whose squared overshoots are among `u2`."""
    if q2:
        q = root(q2)
        return max(u2, default=0) * (((1 + q) ** m - 1) / q) ** 2
    return Q(m, max(m - 1, 1)) ** max(m - 1, 0) * sum(sorted(u2)[-m:])


def simplex(m: int, M: int) -> tuple[Matrix, Vertices]:
    """The facets and the vertices of y_i ≥ −M, Σy_i ≤ M, from which each piece is cut."""
    labels = frozenset(range(m + 1))
    facets = [[*(int(i == j) for j in range(m)), M] for i in range(m)] + [[-1] * m + [M]]
    tips = {i: [m * M if i == j else -M for j in range(m)] for i in labels}  # opposite facet i
    return facets, {labels - {i}: Vector((*tip, 1)) for i, tip in tips.items()}


def inside(facets: Matrix, points: set[Vector]) -> bool:
    return all(dot(facet, p.top) >= 0 for facet in facets for p in points)


def clip(vertices: Vertices, label: int, facet: Sequence[int]) -> Vertices:
    """Cut a simple polytope by a facet. Ties count as inside, which keeps it simple."""
    kept = {key: p for key, p in vertices.items() if dot(facet, p.top) >= 0}
    # An edge is a vertex less one facet. Each that joins a kept end to a lost one is cut.
    lost = {key - {j}: vertices[key] for key in vertices.keys() - kept.keys() for j in key}
    touched, c = frozenset[int]().union(*lost), Vector(tuple(facet))
    for key, p in [(key, p) for key, p in kept.items() if len(key - touched) <= 1]:
        for edge in lost.keys() & [key - {j} for j in key]:
            q = lost[edge]
            kept[edge | {label}] = p.plus(c @ p / (c @ p - c @ q), q.plus(-1, p))
    require(len(kept) <= MOST_VERTICES, "a piece has too many vertices")
    return kept


class Checker:
    """An instance with its step model, and the rule of each method."""

    def __init__(self, rows: list[Row], start: Vector, step: str, U: Q, lam: Q, tell: Tell) -> None:
        self.rows, self.start, self.step, self.U, self.lam = rows, start, step, U, lam
        self.n, self.start2, self.tell = len(start.top), start @ start, tell
        self.origin = Vector((0,) * self.n)
        self.past_wall = Q(0) if step == "projection" else U  # the longest step beyond a·x = b
        self.over = max(lam, Q(1)) if step == "projection" else Q(1)  # λ if above 1, or else 1
        self.sides: list[Row] = []  # what can move x: no zero rows, and equalities split in two
        for a, relation, b in (row for row in rows if any(row.a.top)):
            self.sides.append(Row(a, ">" if relation == ">" else ">=", b))
            if relation == "=":
                self.sides.append(Row(self.origin.plus(-1, a), ">=", -b))

    def __str__(self) -> str:
        size = f"λ = {shown(self.lam)}" if self.step == "projection" else f"U = {shown(self.U)}"
        runs = f"runs start at {shown(self.start.entries())}"
        return f"A is {len(self.rows)} × {self.n}; {runs} and take {self.step} steps with {size}"

    def fault(self, method: str, claim: dict[str, Any]) -> str | None:
        """Why the claim is rejected, or None if it holds."""
        try:
            getattr(self, method)(**claim)
        except Refusal as error:
            return str(error)
        except IndexError:
            return "it needs a row, side or piece that is not there"
        return None

    def needs(self, *steps: str) -> None:
        require(self.step in steps, f"the method does not cover {self.step} steps")

    def counter(self, what: str, total: int) -> Callable[[], None]:
        """A function that reports one more of these as begun. It starts again after `total`."""
        calls = count()
        return lambda: self.tell(what, next(calls) % total, total)

    def feasible(self, point: Vector) -> None:
        require(not any(row.violated(point) for row in self.rows), "the point violates a row")

    def infeasible(self, multipliers: list[Q]) -> None:
        """Motzkin: the rows, times their multipliers, add up to 0 > 0 or worse."""
        require(len(multipliers) == len(self.rows), "there must be one multiplier a row")
        used = [(y, row) for y, row in zip(multipliers, self.rows) if y]
        require(all(y > 0 or row.relation == "=" for y, row in used), "a multiplier is negative")
        left = combination(self.origin, multipliers, (row.a for row in self.rows))
        right = sum(y * row.b for y, row in used)
        strict = any(row.relation == ">" for _, row in used)
        require(not any(left.top) and (right >= 0 if strict else right > 0), "no contradiction")

    def margin(
        self, direction: Vector, squared: Q, updates: Whole | None, centre: Vector | None
    ) -> None:
        """Novikoff: each update lowers |x − z|² by `drop` or more, for the centre z."""
        least = min(row.a @ direction for row in self.rows)
        require(least > 0 and least**2 >= squared * (direction @ direction), "a row is closer")
        if updates is not None:
            self.needs("constant")
            z = self.start if centre is None else centre
            offset = self.start.plus(-1, z)
            drop = self.U * min(2 * (a @ z - b) - self.U * (a @ a) for a, _, b in self.sides)
            require(drop > 0 and offset @ offset // drop <= updates, "more updates are possible")

    def fejer(self, norm_squared: Q, centre: Vector) -> None:
        """No step takes x further from a centre that lies deep enough inside every row."""
        for a, _, b in self.sides:
            require(a @ centre >= b + self.past_wall * (a @ a) / 2, "the centre is too shallow")
        offset = self.start.plus(-1, centre)
        at_least(norm_squared, add_lengths(centre @ centre, offset @ offset))

    def horizon(self, norm_squared: Q, steps: Count) -> None:
        """A step adds 2η·a·x + η²|a|² ≤ 2ηb + η²|a|² to |x|², and that is convex in η."""
        self.needs("bounded", "constant")
        gains = [self.U * (2 * b + self.U * (a @ a)) for a, _, b in self.sides]
        at_least(norm_squared, self.start2 + steps * max([Q(0), *gains]))

    def bitlength(self, log2_norm: int, norm_squared: Q | None) -> None:
        """Corollary 6.2 of Amaldi and Hauser (h = 0), or if b ≠ 0 their (7.2) corrected (h = 1):
        |x| ≤ 2·max(|(x₀, h)|, h + max(U, h)·(2^((n + h + 2)D + 3(n + h)/2) + 2^D))."""
        self.needs("bounded", "constant")
        h = int(any(row.b for row in self.rows))
        counts = Counter((x, a.bottom) for a, _, _ in self.rows for x in a.top).items()
        D = sum(bits(Q(*x)) * k for x, k in counts) + h * sum(bits(r.b) for r in self.rows)
        U, n = max(self.U, Q(h)), self.n + h
        power, odd = divmod(2 * (n + 2) * D + 3 * n, 2)
        # 2^power is too long to write, so it is taken out, and the tiny terms left are rounded up.
        near, far = (Q(1, 2 ** min(e, bits(U) + 256)) for e in (power - D, power))
        second = h * far + U * (root(Q(2**odd)) + near)
        terms = [(self.start2 + h, 1), (second**2, power + 1)] if self.sides else [(self.start2, 0)]
        for c, e in terms:  # |x|² is at most the largest c·4^e
            require(fits(c, Q(1), log2_norm - e), "the exponent is too low")
            require(norm_squared is None or fits(c, norm_squared, -e), "the value is too low")

    def paper(self, norm_squared: Q, normalised_kappa_squared: Q) -> None:
        """Theorem 6.1 (h = 0), or if b ≠ 0 (7.1) on the rows (a, −b) and (0, 1), both corrected:
        |x| ≤ 2·max(|(x₀, h)|, h + max(U, h)·max|a|·(κ̂·2^(3(n + h)/2) + 1))."""
        self.needs("bounded", "constant")
        if not self.sides:
            return at_least(norm_squared, self.start2)
        h, last = int(any(row.b for row in self.rows)), Vector((0,) * self.n + (1,))
        rows = [Vector((*a.top, 0), a.bottom).plus(-b, last) for a, _, b in self.sides] + [last] * h
        growth = add_lengths(max(normalised_kappa_squared, Q(1)) * 8 ** (self.n + h), 1)
        far = add_lengths(max(self.U, Q(h)) ** 2 * max(a @ a for a in rows) * growth, h)
        at_least(norm_squared, 4 * max(self.start2 + h, far))
        return self.kappa_at_most(rows, normalised_kappa_squared, normalised=True)

    def overshoots(self) -> tuple[dict[Integers, Q], Q]:
        """u² for each line, and q²: from a flat F, a step lands at a·x/|a| ≤ u + q·R_F."""
        lam, u2 = self.over, dict[Integers, Q]()
        require(lam < 2, "reflections need not be bounded")
        stretch = lam / (2 - lam)
        for a, _, b in self.sides:
            line, a2 = a.line(), a @ a
            reach = max(Q(0), stretch * (b + self.past_wall * a2))
            u2[line] = max(reach**2 / a2, u2.get(line, Q(0)))
        return u2, (lam - 1) ** 2 / (lam * (2 - lam))

    def ladder(self, norm_squared: Q) -> None:
        """|x|² ≤ |x₀|² + R², for the largest R that the recursion gives on any ordered basis."""
        u2, q2 = self.overshoots()
        lengths, m = {p: dot(p, p) for p in u2}, len(first_basis([*u2])[0])
        size, tick = lru_cache(2**20)(volume), self.counter("parts of a basis", 2**m)

        @lru_cache(2**20)
        def climb(B: tuple[Integers, ...]) -> Q:  # the largest R² over the orders of B
            tick()
            splits = [(B[:i] + B[i + 1 :], last) for i, last in enumerate(B)]
            tops = (rung(climb(F), u2[p], q2, size(B), size(F) * lengths[p]) for F, p in splits)
            return max(tops, default=Q(0))

        at_least(norm_squared, self.start2)
        room, most = norm_squared - self.start2, closed_form(u2.values(), m, q2)
        for B in self.thin_subsets(lengths, room / most) if most else ():  # the rest fit in `room`
            own = closed_form([u2[p] for p in B], m, q2) * prod(lengths[p] for p in B)
            require(own <= room * size(B) or climb(B) <= room, "some basis gives more")

    def lattice(self, norm_squared: Q, basis: list[list[Whole]] | None) -> None:
        """The closed form, with κ̂² ≤ (the product of the m largest |p|²)/(the least volume)."""
        u2, q2 = self.overshoots()
        m = min(self.n, len(u2)) if basis is None else len(basis)  # at least the rank
        least = Q(1) if basis is None else self.covolume([*u2], basis)
        kappa2 = prod(sorted(dot(p, p) for p in u2)[-m:]) / least
        at_least(norm_squared, self.start2 + closed_form(u2.values(), m, q2) * kappa2)

    def covolume(self, lines: Matrix, basis: Matrix) -> Q:
        """The volume of a lattice that holds the lines and has their rank: no basis is thinner."""
        require(all(len(row) == self.n and any(row) for row in basis), "a basis row is unfit")
        sparse = [[(j, x) for j, x in enumerate(row) if x] for row in basis]
        pivots = [entries[0][0] for entries in sparse]
        require(pivots == sorted(set(pivots)), "the basis is not in echelon form")
        # The lines have the basis's rank if their coordinates have it modulo 2, which is quick.
        parities = {0: 0}  # independent coordinates as bits, each under its leading bit
        for done, line in enumerate(lines):
            self.tell("rows", done, len(lines))
            rest, odd = list(line), 0
            for row, pivot, entries in zip(basis, pivots, sparse):
                if times := rest[pivot] // row[pivot]:
                    odd |= (times % 2) << pivot
                    for j, x in entries:
                        rest[j] -= times * x
            require(not any(rest), "a row is outside the lattice")
            while odd and odd.bit_length() in parities:
                odd ^= parities[odd.bit_length()]
            parities[odd.bit_length()] = odd
        require(len(parities) - 1 == len(basis), "the rows do not span the lattice modulo 2")
        return echelon_volume(basis, pivots, self.n)

    def centred(self, norm_squared: Q, ranges: Ranges, centre: Vector, scale: Q) -> None:
        """A ladder about the centre, over sets of sides, with signed overshoots times `scale`."""
        require(scale > 0 and self.over == 1, "it needs a positive scale, and λ ≤ 1")
        rows, offset = [a.top for a, _, _ in self.sides], self.start.plus(-1, centre)
        ends = [a.bottom * (b + self.past_wall * (a @ a) - a @ centre) for a, _, b in self.sides]
        sides = [(dot(p, p), ceil(scale * end)) for p, end in zip(rows, ends)]
        size = lru_cache(2**20)(lambda B: volume([rows[i] for i in B]))
        m = len(first_basis(rows)[0])
        tick = self.counter("sets", sum(comb(len(rows), j) for j in range(m)))
        R2 = {frozenset[int](): 0}  # only some sets get a radius
        for members in range(m):
            for B in [B for B in R2 if len(B) == members]:
                tick()
                for i, (p2, h) in enumerate(sides):
                    d, D = size(B), 0 if i in B else size(B | {i})
                    E = h + isqrt((p2 * d - D) * R2[B] // d) + 1
                    if D > 0 and E > 0:
                        R2[B | {i}] = max(R2.get(B | {i}, 0), R2[B] + E * E * d // D + 1)
        r2 = offset @ offset + max(R2.values()) / scale**2
        at_least(norm_squared, add_lengths(centre @ centre, r2))
        within(ranges, [centre.plus(side * root(r2), Vector((1,) * self.n)) for side in (-1, 1)])

    def kappa(self, normalised: bool, squared: Q, rows: list[Count]) -> None:
        """κ² is the largest 1/volume of an independent subset, and `rows` attain it."""
        require((rows or not self.sides) and len(rows) <= self.n, "too few or too many rows")
        chosen = [self.rows[i].a for i in rows]
        weight = prod(a.weight(normalised) for a in chosen)
        require(squared * volume([a.top for a in chosen]) == weight > 0, "the rows miss the value")
        self.kappa_at_most([side.a for side in self.sides], squared, normalised)

    def kappa_at_most(self, vectors: list[Vector], squared: Q, normalised: bool) -> None:
        """Each line needs only its shortest row, and unit vectors need only their bases."""
        shortest = {a.line(): a for a in sorted(vectors, key=lambda a: -(a @ a))}
        weights = {a.top: a.weight(normalised) for a in shortest.values()}
        for B in self.thin_subsets(weights, squared, any_size=not normalised):
            require(prod(weights[p] for p in B) <= squared * volume(B), "some rows are thinner")

    def thin_subsets(
        self, weights: dict[Integers, int], limit: Q, any_size: bool = False
    ) -> Iterable[tuple[Integers, ...]]:
        """Among rows on distinct lines, every basis, or independent set of any size, that is thin:
        limit·volume < ∏ weights. Some independent sets that are not thin may come too."""
        require(limit > 0, "it is too low")
        rows = sorted(weights, key=lambda p: -weights[p])
        w, columns, k = [weights[p] for p in rows], [*zip(*rows)], len(rows)
        if k < 2:
            return [(p,) for p in rows]
        basis = [rows[i] for i in first_basis(columns)[0]]
        kept, minor = first_basis(basis)  # on these columns, volume/det² is one number for bases
        top, bottom = (limit * volume(basis) / minor**2).as_integer_ratio()
        light = floor(limit)  # a volume is at least 1, so no set of this weight is thin
        sizes = range(1 if any_size else len(basis), len(basis) + 1)
        counts = [sum(comb(k - i, size) for size in sizes) for i in range(k)]  # from row i on

        def walk(chosen: list[int], left: Matrix, pivot: int, weight: int) -> Iterator[list[int]]:
            """Extend `chosen`, of this pivot and weight, by later rows: `left` has their minors."""
            first, more = k - len(left[0]), len(left)
            later = [*zip(range(first, k), *left)]
            for i, *minors in later if any_size else ():  # volume ≥ Σ minor² (Cauchy–Binet)
                if 0 < dot(minors, minors) * limit.numerator < weight * w[i] * limit.denominator:
                    yield [*chosen, i]
            if more == 2:  # the last rows (x, y) and (u, v) give det = (xv − yu)/pivot
                bar = weight * bottom * pivot**2
                far = isqrt(bar * w[first] ** 2 // top)  # a quick first test
            for place, i in enumerate(range(first, k - 1 if any_size else k - more + 1)):
                if weight * prod(w[i : i + more]) <= light:
                    return  # weights only fall from here
                if (k - i) ** more > 10**4 or not chosen:  # small branches go unreported
                    self.tell("subsets", counts[0] - counts[chosen[0] if chosen else i], counts[0])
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

    def witness(self, norm_squared: Q, x: Vector, steps: Whole, run: Run) -> None:
        """A block is a translation, so if its first and last passes are legal, all are."""
        here, made = self.start, 0
        tick = self.counter("moves", sum(len(moves) * (1 + (repeat > 1)) for repeat, moves in run))
        for repeat, moves in run:
            require(repeat == 1 or (repeat > 1 and self.step != "projection"), "a bad repeat")
            there, taken = self.one_pass(here, moves, tick)
            if repeat > 1:
                there, _ = self.one_pass(here.plus(repeat - 1, there.plus(-1, here)), moves, tick)
            here, made = there, made + repeat * taken
        require(here == x and made == steps and norm_squared <= x @ x, "the run ends elsewhere")

    def one_pass(self, x: Vector, moves: Moves, tick: Callable[[], None]) -> tuple[Vector, int]:
        """A move of size t is ⌈t/U⌉ steps. As a·x grows, all are legal if the last one is."""
        made = 0
        for side, t in ((self.sides[i], t) for i, t in moves):
            tick()
            if t is None:
                self.needs("projection")
                last, t, steps = x, self.lam * (side.b - side.a @ x) / (side.a @ side.a), 1
            else:
                require(min(t, self.past_wall) > 0, "a move has a size that the model lacks")
                require(self.step == "bounded" or t % self.U == 0, "a move is not whole steps")
                last, steps = x.plus(max(Q(0), t - self.U), side.a), ceil(t / self.U)
            require(side.violated(last), "a step is taken on a row that holds")
            x, made = x.plus(t, side.a), made + steps
        return x, made

    def orbit(self, norm_squared: Q, ranges: Ranges, states: Count, horizon: Count | None) -> None:
        """Visit all that constant steps reach, as integer multiples of 1/scale."""
        self.needs("constant")
        scale = lcm(self.start.bottom, *(self.U.denominator * a.bottom for a, _, _ in self.sides))
        moves = []
        for a, relation, b in self.sides:  # a·x is now whole, and violates the row below `wall`
            c = b * scale * a.bottom
            wall = floor(c) + 1 if relation == ">" else ceil(c)
            moves.append((a.top, wall, [int(self.U * scale * x / a.bottom) for x in a.top]))
        level = {tuple(x * scale // self.start.bottom for x in self.start.top)}
        seen, depth = set(level), 0
        while level and depth != horizon:
            require(len(seen) <= states, "there are more states than stated")
            self.tell("states", len(seen), states)
            level = {tuple(map(add, x, d)) for x in level for a, c, d in moves if dot(a, x) < c}
            level, depth = level - seen, depth + 1
            seen |= level
        ends = [pick(seen, key=itemgetter(j)) for j in range(self.n) for pick in (min, max)]
        at_least(norm_squared, Q(max(dot(x, x) for x in seen), scale**2))
        within(ranges, [Vector(x, scale) for x in ends])

    def polytope(
        self, norm_squared: Q, ranges: Ranges, basis: list[Vector], radius: Whole, pieces: Pieces
    ) -> None:
        """In a piece, a step slides x towards the row's wall, or jumps from it into the next.
        Points are (y, 1) with x = x₀ + Σ y_i·e_i, and a facet c holds those with c·(y, 1) ≥ 0."""
        require(self.over == 1, "it does not cover λ > 1")
        m, landings = len(basis), set[Vector]()
        require(m <= 8 and radius > 0 and all(any(e.top) for e in basis), "the frame is unfit")
        frame, corners = simplex(m, radius)
        faces: list[Matrix] = [[*frame, *facets] for facets, _ in pieces]
        require(all(len(facet) == m + 1 for facet in chain(*faces)), "a facet has a wrong length")
        require(inside(faces[0], {Vector((0,) * m + (1,))}), "the first piece misses the start")
        moves = [self.in_coordinates(side, basis) for side in self.sides]
        tick = self.counter("cuts", sum(len(facets) + len(moves) for facets, _ in pieces))
        for own, (facets, following) in zip(faces, pieces):
            body = corners
            for label, facet in enumerate(facets, m + 1):
                tick()
                body = clip(body, label, facet)
            for i, (d, guard) in enumerate(moves):
                tick()
                # The facets that reach the violated side must not face the slide along d.
                beside = {j for key, y in body.items() if dot(guard, y.top) > 0 for j in key}
                require(inside([own[j] for j in beside], {d}), "a slide leaves its piece")
                wall = set(clip(clip(body, -1, guard), -2, [-c for c in guard]).values())
                jumps = wall | {z.plus(self.past_wall, d) for z in wall}
                require(inside(faces[following[i]], jumps), "a jump misses the next piece")
                landings |= jumps
        hull = [self.start, *(combination(self.start, y.entries(), basis) for y in landings)]
        within(ranges, hull)
        at_least(norm_squared, max(x @ x for x in hull))

    def in_coordinates(self, side: Row, basis: list[Vector]) -> tuple[Vector, Integers]:
        """The (d, 0) that a step of size 1 adds to (y, 1), and the facet that means a·x ≤ b."""
        a, _, b = side
        d = [a @ e / (e @ e) for e in basis]
        require(combination(self.origin, d, basis) == a, "the basis does not resolve a row")
        return vector([*d, 0]), vector([*(-(a @ e) for e in basis), b - a @ self.start]).top


def at_least(claimed: Q, proved: Q) -> None:
    require(claimed >= proved, f"the method gives {shown(proved, floor)} or more")


def within(ranges: Ranges, points: list[Vector]) -> None:
    require(len(ranges) == len(points[0].top), "there must be one range a coordinate")
    for (low, high), *values in zip(ranges, *(x.entries() for x in points)):
        require(low <= min(values) and max(values) <= high, "a range is short")


Relation = Literal[">", ">=", "="]
INSTANCE = {"A": list[Vector], "b": list[Q], "relations": list[Relation], "x0": Vector, "U": Q}
MODEL = {"step": Literal["bounded", "constant", "projection"], "relaxation": Q}
OUTLINE = {"format": str, "version": int, "claims": list, "model": MODEL, "instance": INSTANCE}
BOUND = "every iterate has |x|² ≤ {norm_squared↑}"
RANGES = BOUND + " and {ranges↓} ≤ x ≤ {ranges↑}"
STATEMENTS = {  # the methods, quickest first; an arrow says which way a long number is rounded
    "feasible": "the system has a solution",
    "infeasible": "the system has no solution",
    "margin": "some w ≠ 0 has a·w ≥ γ|w| on every row, with γ > 0 and γ² ≥ {squared↓}",
    "witness": "a run reaches |x|² ≥ {norm_squared↓} within {steps↑} steps",
    "bitlength": "every iterate has |x| ≤ 2^{log2_norm↑}",
    "horizon": BOUND + ", for the first {steps↓} steps",
    **dict.fromkeys(("fejer", "lattice", "paper", "ladder"), BOUND),
    **dict.fromkeys(("centred", "polytope", "orbit"), RANGES),
    "kappa": "κ² is {squared}",
}
CLAUSES = {  # added unless the field is null or false
    "bitlength": ("norm_squared", " and |x|² ≤ {norm_squared↑}"),
    "margin": ("updates", ", and no run makes more than {updates↑} updates"),
    "orbit": ("horizon", ", for the first {horizon↓} steps"),
    "kappa": ("normalised", ", once the rows are scaled to length 1"),
}


def restate(method: str, claim: dict[str, Any]) -> str:
    field, clause = CLAUSES.get(method, ("", ""))
    absent = claim.get(field) is None or claim[field] is False
    text, ways = STATEMENTS[method] + ("" if absent else clause), {"↑": ceil, "↓": floor}
    return re.sub(r"{(\w+)([↑↓]?)}", lambda m: shown(claim[m[1]], ways.get(m[2])), text)


def shown(x: Any, way: Any = None) -> str:
    """A number: if long, rounded this way or enclosed. Or the start of a list, or of ranges."""
    if isinstance(x, list):
        entries = [entry[way is ceil] if isinstance(entry, tuple) else entry for entry in x[:8]]
        return f"({', '.join(shown(entry, way) for entry in entries)}{', …' * (len(x) > 8)})"
    if bits(x) < 50:
        return str(x)
    e = (x.numerator.bit_length() - x.denominator.bit_length()) * 30103 // 100000 - 7  # 8 digits
    low, high = (f"{Decimal(f'{step(x / Q(10) ** e)}e{e}'):g}" for step in (floor, ceil))
    return {floor: low, ceil: high, None: f"[{low}, {high}]"}[way]


@lru_cache(2**16)
def number(text: str) -> Q:
    match = re.fullmatch(r"(-?)([0-9]{1,1000000})(?:/([1-9][0-9]{0,999999}))?", text)
    if not match:
        raise Refusal(f'{text[:20]!a} is not a number "p" or "p/q" of up to a million digits')
    return Q(integer(match[2]) * (-1 if match[1] else 1), integer(match[3] or "1"))


def integer(text: str) -> int:  # in halves, as int() refuses long text
    h = len(text) // 2
    return int(text) if h < 300 else integer(text[:-h]) * 10**h + integer(text[-h:])


def parse(data: Any, kind: Any, n: int, place: str) -> Any:
    """JSON data as a value of this type, or dict of types. A vector has n entries."""
    form, parts, listed = get_origin(kind), get_args(kind), type(data) is list
    if type(kind) is dict and type(data) is dict and data.keys() == kind.keys():
        return {key: parse(data[key], kind[key], n, f"{place}.{key}") for key in kind}
    if form is Annotated:
        return tuple(parse(data, dict(zip(parts[1:], get_args(parts[0]))), n, place).values())
    if type(None) in parts:
        return None if data is None else parse(data, parts[0], n, place)
    if listed and (form is list or (form is tuple and len(data) == len(parts))):
        entries = enumerate(zip(data, cycle(parts)))
        return form(parse(entry, part, n, f"{place}[{i}]") for i, (entry, part) in entries)
    if kind is Vector and listed and len(data) == n and set(map(type, data)) == {str}:
        return vector(map(number, data))
    if type(data) is str and (kind is Q or (kind is Whole and "/" not in data)):
        return number(data) if kind is Q else number(data).numerator
    plain = type(data) is kind or (kind is Count and type(data) is int and data >= 0)
    wanted = f"an object with the keys {', '.join(kind)}" if type(kind) is dict else "well formed"
    require(plain or (form is Literal and data in parts), f"{place} is not {wanted}")
    return data


def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    require(len(dict(pairs)) == len(pairs), "an object repeats a key")
    return dict(pairs)


def read(path: Path, tell: Tell) -> tuple[Checker, list[tuple[str, dict[str, Any]]]]:
    """The instance of a certificate, and its claims, each with its method."""
    try:
        require(path.stat().st_size <= 2**30 and path.is_file(), "it must be a file of up to 1 GiB")
        data = json.loads(path.read_bytes(), object_pairs_hook=unique, parse_float=str.encode)
        require(data["format"] == "exactbound certificate", "it is not an exactbound certificate")
        require(data["version"] == 1, "this checker knows only version 1")
        n, methods = len(data["instance"]["x0"]), [claim["method"] for claim in data["claims"]]
    except (OSError, ValueError, RecursionError) as error:
        raise Refusal(f"it cannot be read: {error}") from None
    except (KeyError, TypeError):
        raise Refusal("it is not an exactbound certificate") from None
    whole = parse(data, OUTLINE, n, "certificate")
    A, b, relations, start, U = whole["instance"].values()
    step, lam = whole["model"].values()
    require(len(A) == len(b) == len(relations) > 0, "A, b and relations must have one length")
    require(U >= 0 and 0 < lam <= 2, "U must be at least 0, and λ above 0 and at most 2")
    require(methods, "it makes no claim")
    claims = []
    for method, claim in zip(methods, whole["claims"]):
        require(method in [*STATEMENTS], f"the method {str(method)[:20]!a} is unknown")
        fields = dict(getattr(Checker, method).__annotations__)
        del fields["return"], claim["method"]
        claims.append((method, parse(claim, fields, n, method)))
    return Checker(list(map(Row, A, relations, b)), start, step, U, lam, tell), claims


def main(path: str, only: str | None = None) -> int:
    due: dict[str, int] = {}  # each count is reported as it begins, then every 5 seconds

    def tell(what: str, done: int, total: int) -> None:
        if monotonic_ns() >= due.get(what, 0):
            due[what] = monotonic_ns() + 5 * 10**9
            print(f"  up to {shown(total, ceil)} {what}: {100 * done // total}%", file=sys.stderr)

    checker, claims = read(Path(path), tell)
    chosen = [(method, claim) for method, claim in claims if only in (None, method)]
    require(chosen, "no claim has that method")
    print(f"{checker}. Checking {len(chosen)} of {len(claims)} claims.")
    status = 0
    for method, claim in chosen:
        print(f"{method}: {restate(method, claim)}", flush=True)
        due.clear()
        fault = checker.fault(method, claim)
        print("  holds" if fault is None else f"  REJECTED: {fault}")
        status = status if fault is None else 1
    return status


if __name__ == "__main__":
    try:
        sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
        require(len(sys.argv) in (2, 3), "usage: python checker.py CERT [METHOD]")
        sys.exit(main(*sys.argv[1:]))
    except Exception as error:  # Python would exit with 1, which means "rejected"
        print(f"error: {error if type(error) is Refusal else repr(error)}", file=sys.stderr)
        sys.exit({Refusal: 2, MemoryError: 3, RecursionError: 3}.get(type(error), 70))
