"""The orders in which a run picks among the violated sides."""

from typing import Literal, get_args

Order = Literal["cyclic", "first", "most-violated", "random"]
ORDERS: tuple[Order, ...] = get_args(Order)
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
