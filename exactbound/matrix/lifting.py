"""Solving dense equations exactly, in steps short enough to count and to interrupt.

FLINT solves small systems. Large ones go by Dixon's method: with the inverse modulo a prime p, each
step finds one more digit of the solution X in base p. Once the digits fix it modulo M, any small N
and d with N ≡ d·X are the answer, since A·N − d·B is then a multiple of M that is less than M.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import cast

from flint import fmpq_mat, fmpz_mat, nmod_mat
from gmpy2 import isqrt, mpz

from exactbound.matrix.base import IntegerMatrix
from exactbound.support.budget import SLICE_SECONDS, Work

PRIMES = (2**61 - 1, 2**61 - 31, 2**61 - 45)
TRIAL_STEPS = 12  # enough for a short solution, which is sought even if a long one costs too much


def solve_dense(
    square: IntegerMatrix, right: fmpz_mat, work: Work, primes: Sequence[int] = PRIMES
) -> tuple[list[int], int]:
    """The entries of N, row by row, and d > 0, with square·N = d·right.

    Raises ZeroDivisionError if the matrix is singular or, being large, is so modulo all `primes`.
    """
    size = len(square)
    bits = sum(norm.bit_length() for norm in square.norms_squared) // 2 + 1  # Hadamard's bound
    entry_words = bits // (64 * size) + 1
    step_seconds = size * right.ncols() * (size * entry_words * 5e-9 + bits * 2e-11 + 1e-6)
    steps = 2 * bits // 60
    work.spend(3e-5 + size**2 * (2e-7 + size * 5e-10))
    matrix = fmpz_mat(square.rows)
    if steps * step_seconds <= 2 * SLICE_SECONDS:
        work.spend(steps * step_seconds)
        numerators, denominator = cast(fmpq_mat, matrix.solve(right)).numer_denom()
        return list(map(int, numerators.entries())), int(denominator)
    scale = size * max(square.sizes) + int(max(map(abs, right.entries())))
    due = 2
    for step, (residues, modulus) in enumerate(_approximations(matrix, right, primes), 1):
        work.spend(step_seconds)
        if step == TRIAL_STEPS:
            work.require(steps * step_seconds)
        if step == due:
            due += step // 4 + 1
            if found := _reconstructed(residues, modulus, scale):
                return found
    raise ZeroDivisionError("the matrix is singular")


def _approximations(
    matrix: fmpz_mat, right: fmpz_mat, primes: Sequence[int]
) -> Iterator[tuple[fmpz_mat, mpz]]:
    """The solution modulo p, p², and so on; or nothing, if no prime gives an inverse."""
    for prime in primes:
        with suppress(ZeroDivisionError):
            inverse = nmod_mat(matrix, prime).inv()
            break
    else:
        return
    shape = right.nrows(), right.ncols()
    total, modulus = fmpz_mat(*shape), 1
    while True:
        digits = fmpz_mat(*shape, list(map(int, (inverse * nmod_mat(right, prime)).entries())))
        right = (right - matrix * digits) / prime
        total, modulus = total + digits * modulus, modulus * prime
        yield total, mpz(modulus)


def _reconstructed(residues: fmpz_mat, modulus: mpz, scale: int) -> tuple[list[int], int] | None:
    """Numerators and a denominator, each so small that `scale` times it is below the modulus."""
    entries = [mpz(int(entry)) for entry in residues.entries()]
    limit, half = isqrt(modulus // scale), modulus // 2
    numerators, denominator = list[mpz](), mpz(1)
    for entry in entries:
        numerator = (entry * denominator + half) % modulus - half
        if abs(numerator) > limit:
            numerator, factor = _fraction(numerator % modulus, modulus, limit)
            numerators, denominator = [each * factor for each in numerators], denominator * factor
            if denominator > limit:
                return None
        numerators.append(numerator)
    if max(denominator, *map(abs, numerators)) * scale >= modulus:
        return None
    return list(map(int, numerators)), int(denominator)


def _fraction(residue: mpz, modulus: mpz, limit: mpz) -> tuple[mpz, mpz]:
    """The first n ≡ d·residue with |n| ≤ limit that Euclid's algorithm meets, and d > 0."""
    last, current, last_factor, factor = modulus, residue, mpz(0), mpz(1)
    while current > limit:
        quotient, remainder = divmod(last, current)
        last, current = current, remainder
        last_factor, factor = factor, last_factor - quotient * factor
    return (current, factor) if factor > 0 else (-current, -factor)
