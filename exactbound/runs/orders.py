"""The orders in which a run looks at the rows."""

from typing import Literal, get_args

Order = Literal["cyclic", "first", "most-violated", "random", "shuffled"]
ORDERS: tuple[Order, ...] = get_args(Order)
SEEDED: tuple[Order, ...] = ("random", "shuffled")
SEEDS = 2**32


def draw(seed: int, count: int, size: int) -> int:
    """Draw number `count` of a seeded sequence below `size`.

    A 32-bit hash whose products stay under 2⁶³, so it means the same interpreted or compiled.
    """
    mask, mixed = 0xFFFFFFFF, 0
    for part in (seed, count >> 32, count & mask, seed):
        mixed ^= part
        mixed = (mixed ^ mixed >> 16) * 0x21F0AAAD & mask
        mixed = (mixed ^ mixed >> 15) * 0x735A2D97 & mask
        mixed ^= mixed >> 15
    return mixed * size >> 32


def shuffled(seed: int, number: int, size: int) -> list[int]:
    """The rows, from 0, in the order of pass `number`: Fisher and Yates's shuffle, inside out."""
    rows = [0] * size
    for row in range(size):
        place = draw(seed, number * size + row, row + 1)
        rows[row] = rows[place]
        rows[place] = row
    return rows
