"""Formulas as Amaldi and Hauser print them. **Each is false**, and bounds nothing.

They are here to be compared with the truth on an instance; `exactbound errata` refutes each.
Nothing that certifies imports this module.

>>> print(unsound_theorem_6_1([[18, 1], [-18, 0], [0, -1]]).expression)
90*sqrt(13)
"""

from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.exact.linear import norm_squared
from exactbound.exact.roots import RootSum
from exactbound.gauge import radii
from exactbound.gauge.section3 import kappa_squared_from_bases, kappas_squared, unit_volumes
from exactbound.readers import Source, as_system
from exactbound.support.budget import Budget
from exactbound.support.keywords import public
from exactbound.system import System
from exactbound.volumes import bit_length


@public
def unsound_lemma_3_1_ii(source: Source) -> RootSum:
    """What κ(A) would be if only bases counted."""
    system = as_system(source)
    flats = radii(system).flats
    unit, _ = unit_volumes(flats, Budget())
    return RootSum((kappa_squared_from_bases(flats, unit),))


@public
def unsound_lemma_3_1_iii(source: Source) -> RootSum:
    """κ(A)·min|a|^(−m), printed as an upper bound on κ(Â)."""
    system = as_system(source)
    kappa2, _ = kappas_squared(system, Budget())
    return RootSum((kappa2 / min(_lengths(system)) ** system.rank,))


@public
def unsound_theorem_6_1(source: Source) -> RootSum:
    """M(A) = 2·max(|x₀|, U·max|a|·(min|a|^m·κ(A)·2^(3n/2) + 1)), at the system's own x₀ and U."""
    system = as_system(source)
    if not system.homogeneous:
        raise InputError("Theorem 6.1 is about systems with b = 0; for others it is (7.1)")
    return _twice_the_larger(system, _reach(system))


@public
def unsound_7_1(source: Source) -> RootSum:
    """M(A,b) = 2·max(|(x₀,1)|, 1 + U·max|ã|·(min|ã|^m̃·κ(Ã)·2^(3(n+1)/2) + 1))."""
    system = as_system(source)
    lifted = system.homogenised()
    return _twice_the_larger(lifted, (mpq(1), *_reach(lifted)))


@public
def unsound_7_2(source: Source) -> RootSum:
    """2·max(|(x₀,1)|, 1 + U·(2^((n+3)D + 3(n+1)/2) + 2^D))."""
    system = as_system(source)
    n, bits = system.dimension, bit_length(system)
    powers = (2 * (n + 3) * bits + 3 * (n + 1), 2 * bits)
    terms = (system.step_bound**2 * mpq(2) ** power for power in powers)
    return _twice_the_larger(system.homogenised(), (mpq(1), *terms))


def _lengths(system: System) -> list[mpq]:
    return [side.norm_squared for side in system.sides]


def _reach(system: System) -> tuple[mpq, mpq]:
    """The squares of the two terms of U·max|a|·(min|a|^m·κ(A)·2^(3n/2) + 1)."""
    kappa2, _ = kappas_squared(system, Budget())
    lengths = _lengths(system)
    stride = system.step_bound**2 * max(lengths)
    return stride * min(lengths) ** system.rank * kappa2 * 8**system.dimension, stride


def _twice_the_larger(system: System, squares: tuple[mpq, ...]) -> RootSum:
    start = norm_squared(system.start)
    larger = squares if RootSum(squares).compare(start) >= 0 else (start,)
    return RootSum(tuple(4 * square for square in larger))
