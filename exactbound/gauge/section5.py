"""The inclusions of §5, decided for all x on every flat and line, and Lemma 5.4 from them."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from gmpy2 import mpq

from exactbound.errors import InputError, quoted
from exactbound.exact.linear import norm_squared
from exactbound.exact.projectors import projected_squared
from exactbound.gauge import evidence, violations
from exactbound.gauge.body import Body
from exactbound.gauge.cuts import Radii
from exactbound.gauge.cylinders import Cylinder, Inclusion, InclusionChecker
from exactbound.gauge.flats import Cover, Flat
from exactbound.gauge.statements import Counterexample, Statement, all_hold
from exactbound.support.budget import Budget, progress, watched
from exactbound.support.keywords import public

InclusionName = Literal["Lemma 5.1", "Lemma 5.2", "Corollary 5.3"]
INCLUSIONS: tuple[InclusionName, ...] = get_args(InclusionName)
# How many broken inclusions each search for a point starts from. A try at a step costs more.
PROJECTION_LEADS, STEP_LEADS = 256, 24


@public
def inclusions(radii: Radii, name: InclusionName) -> Iterator[Inclusion]:
    """Every case of one statement of §5, each with its evidence.

    radii: the radii that the statement is about
    name: "Lemma 5.1", "Lemma 5.2" or "Corollary 5.3"
    """
    flats, checker = radii.flats, InclusionChecker(radii.flats)
    if name == "Lemma 5.1":
        return (_lemma_5_1(checker, radii, p, cover) for p in flats if p.rank for cover in p.covers)
    if name == "Lemma 5.2":
        return (_lemma_5_2(checker, radii, p, q) for p in flats for q in flats.above(p))
    if name == "Corollary 5.3":
        return (_corollary_5_3(checker, radii, p, cover) for p in flats for cover in p.covers)
    raise InputError(f"{quoted(name)} is not one of {', '.join(INCLUSIONS)}")


def lemmas_5(radii: Radii, budget: Budget) -> Iterator[Statement]:
    unproved: list[Inclusion] = []
    for name in INCLUSIONS:
        statement, unproved = _decided(radii, name, budget)
        yield statement
    yield from _lemma_5_4(radii, unproved, budget)


def _cut(radii: Radii, flat: Flat) -> Cylinder:
    return Cylinder(flat, True, 1 - radii.cuts[flat])


def _lemma_5_1(checker: InclusionChecker, radii: Radii, base: Flat, cover: Cover) -> Inclusion:
    r_a, r_p = radii.steps[cover.line], radii.cuts[base]
    premises = Cylinder(cover.line, False, r_a), Cylinder(base, False, r_p)
    conclusion = Cylinder(cover.join, False, radii.cuts[cover.join] / 2)
    return checker.decide(premises, conclusion, evidence.for_lemma_5_1(base, cover, r_a, r_p))


def _lemma_5_2(checker: InclusionChecker, radii: Radii, inner: Flat, outer: Flat) -> Inclusion:
    r_q = radii.cuts[outer]
    premises = Cylinder(outer, False, r_q / 2), _cut(radii, outer)
    return checker.decide(premises, _cut(radii, inner), evidence.for_lemma_5_2(inner, outer, r_q))


def _corollary_5_3(
    checker: InclusionChecker, radii: Radii, base: Flat, cover: Cover, slab: mpq | None = None
) -> Inclusion:
    line, join, _ = cover
    r_a = radii.steps[line]
    slab = r_a if slab is None else slab
    premises = Cylinder(line, True, 1 - r_a), Cylinder(line, False, slab), _cut(radii, join)
    proposed = evidence.for_corollary_5_3(base, cover, r_a, radii.cuts[join], slab)
    return checker.decide(premises, _cut(radii, base), proposed)


def _decided(
    radii: Radii, name: InclusionName, budget: Budget
) -> tuple[Statement, list[Inclusion]]:
    """The statement, and its cases that were not proved."""
    cases, unproved = 0, []
    with progress(f"deciding {name}") as advance:
        for inclusion in inclusions(radii, name):
            cases += 1
            if not inclusion.holds:
                unproved.append(inclusion)
            if not cases % 64:
                budget.check()
                advance(64)
    broken = [Counterexample(str(each), each.point) for each in unproved if each.point is not None]
    statement = Statement.of(
        name,
        all_hold({each.holds for each in unproved}),
        cases,
        note=f"{len(broken):,} of {cases:,} inclusions are false" if broken else None,
        counterexample=next(iter(broken), None),
    )
    return statement, unproved


def _lemma_5_4(radii: Radii, unproved: list[Inclusion], budget: Budget) -> Iterator[Statement]:
    """Both implications, from the cases of Corollary 5.3 that are left open.

    A move along a keeps the cut of each flat that holds a. So from x in C it keeps the cuts of a
    and of P + a, and while |â·x| ≤ r_a the corollary keeps that of P. A step that ends short of
    that slab ends between x and its projection, and each cut is convex.
    """
    flats, body = radii.flats, Body(radii)
    cases, sound = len(flats) * len(flats.lines), _case_1_holds(radii)
    thin = list(_open_for_the_projection(radii, unproved, budget))
    for name, open_cases, search, leads in (
        ("Lemma 5.4(i)", thin, violations.projection, PROJECTION_LEADS),
        ("Lemma 5.4(ii)", unproved, violations.step, STEP_LEADS),
    ):
        attempts = (search(body, each, budget) for each in _leads(open_cases)[:leads])
        found = next(filter(None, attempts), None)
        holds = False if found else True if sound and not open_cases else None
        note = "Corollary 5.3 does not give it, and no point was found" if holds is None else None
        yield Statement.of(name, holds, cases, note=note, counterexample=found)


def _open_for_the_projection(
    radii: Radii, unproved: list[Inclusion], budget: Budget
) -> Iterator[Inclusion]:
    """The projection needs the corollary only on the slab â·x = 0.

    Where a is orthogonal to P it needs nothing: it then only shortens π_{P⊥} x.
    """
    checker = InclusionChecker(radii.flats)
    for inclusion in unproved:
        budget.check()
        base, line = inclusion.conclusion.flat, inclusion.premises[0].flat
        cover = next(cover for cover in base.covers if cover.line is line)
        if cover.sine_squared < 1:
            narrowed = _corollary_5_3(checker, radii, base, cover, mpq(0))
            if not narrowed.holds:
                yield narrowed


def _leads(open_cases: Iterable[Inclusion]) -> list[Inclusion]:
    """The broken inclusions to start from: first the deepest cuts, which others hide least."""
    broken = (each for each in open_cases if each.point is not None)
    return sorted(broken, key=lambda each: each.conclusion.squared)


def _case_1_holds(radii: Radii) -> bool:
    """Each line is inside a flat or covers it, and C lies within the cut of each single row."""
    for flat in watched(radii.flats, "deciding Lemma 5.4"):
        outside = {cover.line for cover in flat.covers}
        inside = (line.basis[0] for line in radii.flats.lines if line not in outside)
        if any(projected_squared(flat.basis, a) != norm_squared(a) for a in inside):
            return False
    return all(square <= radii.cuts[line] for line, square in radii.steps.items())


def implication_2_2(plane: Radii, budget: Budget) -> Statement:
    """(2.2) is Lemma 5.4(ii) for the radii of §2."""
    _, unproved = _decided(plane, "Corollary 5.3", budget)
    _, step = _lemma_5_4(plane, unproved, budget)
    values = {"δ², rounded down": min(plane.steps.values())}
    return Statement.of("(2.2)", step.holds, step.cases, values, counterexample=step.counterexample)
