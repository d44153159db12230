"""Systems as plain Fractions, and random numbers with the ways to write them."""

from fractions import Fraction


def fraction(value):
    return Fraction(int(value.numerator), int(value.denominator))


def matrix(system):
    return [[fraction(entry) for entry in row] for row in system.A]


def rows(system):
    return list(zip(matrix(system), system.relations, map(fraction, system.b)))


def numeral(chance, fractions=True):
    """Text that `Fraction` reads."""
    whole = chance.choice(["", "-", "+"]) + str(chance.randrange(10 ** chance.choice([1, 3, 120])))
    decimals = str(chance.randrange(10**4, 10**7)) * chance.choice([1, 1, 1, 30])
    forms = [whole, f"{whole}.", f"{whole}.{decimals}", f"-.0{decimals}"]
    forms += [f"{whole}.{decimals}e{chance.choice([-300, -7, 0, 2, 99])}", f"{whole}E+2"]
    return chance.choice(forms + [f"{whole}/{chance.randint(1, 999)}"] * fractions)


def numerals(chance, fractions=True):
    width, height = chance.randint(1, 5), chance.randint(1, 6)
    return [[numeral(chance, fractions) for _ in range(width)] for _ in range(height)]


def values(cells):
    return [list(map(Fraction, row)) for row in cells]
