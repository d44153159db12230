"""The ladder for projections with 1 < λ < 2, where u = λβ⁺/(2 − λ) + (λ − 1)·R_F/√(λ(2 − λ)).

Let F attain V(x'), with a outside F. A landing h' = â·x' of at most u is covered by the theorem.
A landing beyond u needs a start h = â·x so far behind that h² ≥ h'² + R_F². Then
V(x') ≤ |x'|² + R_F² ≤ |x|² ≤ V(x).

Argued, not machine-checked: the division into cases, and that |x|² − |x'|² = h² − h'² for a move
along a.
"""

from proofs_checks.algebra import angle, at_least, equal, nonnegatives, positives

# λ − 1 and √(λ(2 − λ)) are the cosine and sine of one angle, which is below π/2.
cosine, root = (each.subs(nonnegatives("p"), positives("p")) for each in angle())
relaxation = 1 + cosine
R, beta_plus, beyond, below = nonnegatives("R beta_plus beyond below")


def test_the_root():
    assert equal(root**2, relaxation * (2 - relaxation))


def pays_for_the_landing(weight):
    landing = relaxation * beta_plus / (2 - relaxation) + weight * R / root + beyond
    beta = beta_plus - below
    start = (relaxation * beta - landing) / cosine
    assert equal(start + relaxation * (beta - start), landing)
    return at_least(start**2, landing**2 + R**2)


def test_a_landing_beyond_u():
    assert pays_for_the_landing(cosine)


def test_false_variant_without_the_term_in_r():
    assert not pays_for_the_landing(0)
