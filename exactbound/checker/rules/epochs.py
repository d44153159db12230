"""`epochs`: passes that each visit every row once, in any order, and step on it if it is violated.

This gives `drift/theorem.py` its set Q and its slack. Look at the run at the start x of each pass,
and let G be the sum of the gains, with every copy of a repeated row counted. No part of a pass
adds over G to Φ. A pass that starts outside Q adds nothing in all, so the slack is 2G.

Constant steps. Before the visit to a side a, the other rows have lowered its violation by at most
o = U·Σ (a·a′)⁺, over their sides a′. So if Σ (v(x) − o)⁺ > G/2U, the violations that the pass
meets sum to over G/2U, and it lowers Φ.

Projections. Let u list the distances v⁺/|a| that the visits meet, and s those of z, so that
G = λ|s|²/(2 − λ). By Cauchy and Schwarz the pass adds at most λ|u|(2|s| − (2 − λ)|u|). If that is
positive, |u| < S = 2|s|/(2 − λ). A row's distance at x is at most its u plus λ·Σ |â·â′|·u′ over
the rows before it. So those distances form a vector no longer than (1 + λΓ)·S, where Γ² is the
sum of (â·â′)² over all pairs of rows.
"""

from collections import defaultdict
from fractions import Fraction
from math import lcm

from ..arithmetic import root_up
from ..drift.gains import Gains
from ..drift.gram import unit_gram
from ..drift.regions import NormRegion, Region, SumRegion
from ..drift.theorem import OrderClaim
from ..instance import Instance, Row
from ..progress import Report


class Epochs(OrderClaim):
    method = "epochs"

    def region_and_slack(self, row_gains: Gains, report: Report) -> tuple[Region, Fraction]:
        instance = self.instance
        G = sum(row_gains.values(), Fraction(0))
        if instance.step == "constant":
            return SumRegion(G / (2 * instance.step_bound), Offsets(instance).of), 2 * G
        relaxation = instance.relaxation
        S_squared = 4 * G / (relaxation * (2 - relaxation))
        growth = 1 + relaxation * root_up(coupling_squared(instance, report))
        return NormRegion(growth**2 * S_squared), 2 * G


class Offsets:
    """o for the sides that need it. Columns are listed by their nonzero entries, as integers."""

    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.denominator = lcm(*{side.values.denominator for side in instance.sides})
        self.columns: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for place, side in enumerate(instance.sides):
            scale = self.denominator // side.values.denominator
            for column, numerator in zip(side.columns, side.values.numerators):
                self.columns[column].append((place, scale * numerator))
        self.known: dict[Row, Fraction] = {}

    def of(self, side: Row) -> Fraction:
        if side not in self.known:
            self.known[side] = self._offset(side)
        return self.known[side]

    def _offset(self, side: Row) -> Fraction:
        products = [0] * len(self.instance.sides)
        for column, numerator in zip(side.columns, side.values.numerators):
            for place, entry in self.columns[column]:
                products[place] += numerator * entry
        positive = sum(product for product in products if product > 0)
        # The sides of its own row gave |a|², and for an equality also −|a|², which was left out.
        others = Fraction(positive, self.denominator * side.values.denominator) - side.norm_squared
        return self.instance.step_bound * others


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
