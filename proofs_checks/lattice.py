"""The lattice bound. κ̂ ≤ Π|p|/covolume, over the m longest of the rows' primitive vectors p.

A basis B among the p is M·L, for a basis L of the lattice that they generate and a nonsingular
integer matrix M. So vol(B) = |det M|·vol(L) ≥ vol(L), and vol(B̂) = vol(B)/Π|p|.

Argued, not machine-checked: that M is an integer matrix, and that what is shown here for m = 2
holds for any m.
"""

from sympy import Matrix

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals

covolume, longest = positives("covolume longest")
gap, more = nonnegatives("gap more")


def test_the_volume_of_a_sublattice():
    M, L = Matrix(2, 2, reals("m:2:2")), Matrix(2, 3, reals("l:2:3"))
    assert equal((M * L * (M * L).T).det(), M.det() ** 2 * (L * L.T).det())


def bounds_kappa(index):
    return at_least(longest / covolume, longest / (1 + gap) / (index * covolume))


def test_an_integer_index():
    assert bounds_kappa(1 + more)


def test_false_variant_rows_outside_the_lattice():
    assert not bounds_kappa(positives("index"))
