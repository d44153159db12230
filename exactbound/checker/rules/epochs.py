"""`epochs`: passes that each visit every row once, in any order, and step on it if it is violated.

This gives `drift/theorem.py` its set Q and its slack. Look at the run at the start x of each pass,
and let G be the sum of the gains, with every copy of a repeated row counted. No part of a pass
adds over G to Φ. A pass that starts outside Q adds nothing in all, so the slack is 2G.

Constant steps. A pass that raises Φ meets violations that sum to under G/2U. `drift/offsets.py`
finds a point x′ near x, at which no side is violated by more than its offset o beyond what its
visit met. So Σ (v(x′) − o)⁺ ≤ G/2U.

Projections. Let u list the distances v⁺/|a| that the visits meet, and s those of z, so that
G = λ|s|²/(2 − λ). By Cauchy and Schwarz the pass adds at most λ|u|(2|s| − (2 − λ)|u|). If that is
positive, |u| < S = 2|s|/(2 − λ). A row's distance at x is at most its u plus λ·Σ |â·â′|·u′ over
the rows before it. So those distances form a vector no longer than (1 + λΓ)·S, where Γ² is the
sum of (â·â′)² over all pairs of rows.
"""

from fractions import Fraction

from ..arithmetic import root_up
from ..drift.gains import Gains
from ..drift.gram import unit_gram
from ..drift.offsets import Offsets
from ..drift.regions import Drift, NormRegion, SumRegion
from ..drift.theorem import OrderClaim
from ..fields import Fields
from ..instance import Instance
from ..progress import Report


class Epochs(OrderClaim):
    method = "epochs"

    def read(self, fields: Fields) -> None:
        super().read(fields)
        if self.instance.step != "projection":
            self.heading = fields["heading"].vector(self.instance.dimension)

    def drift(self, row_gains: Gains, report: Report) -> Drift:
        instance = self.instance
        G = sum(row_gains.values(), Fraction(0))
        if instance.step == "constant":
            offsets = Offsets(instance, self.heading.numerators)
            region = SumRegion(G / (2 * instance.step_bound), offsets.of)
            return Drift(region, 2 * G, offsets.shift_squared)
        relaxation = instance.relaxation
        S_squared = 4 * G / (relaxation * (2 - relaxation))
        growth = 1 + relaxation * root_up(coupling_squared(instance, report))
        return Drift(NormRegion(growth**2 * S_squared), 2 * G)


def coupling_squared(instance: Instance, report: Report) -> Fraction:
    """At least Γ².

    The squares of the entries of Σ ââᵀ sum to Σ (â·â′)² over ordered pairs of rows. That counts
    each pair twice, and 1 for each row with itself. It is the sum of the squared eigenvalues, so
    rounding the matrix up raises it.
    """
    rows = [row for row in instance.rows if row.columns]
    gram = unit_gram([(1, row) for row in rows], report)
    squares = 0
    for i, sums in gram.lower.items():
        for j, entry in sums.items():
            squares += entry**2 if i == j else 2 * entry**2
    return (Fraction(squares, gram.denominator**2) - len(rows)) / 2
