"""The statements of Amaldi and Hauser's proof, and what is found about each on an instance."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gmpy2 import mpq

from exactbound.exact.numbers import Vector
from exactbound.support.typeset import Typeset

Proof = Literal["proved in general", "proved for this instance", "checked along this run"]
Standing = Proof | Literal["fails", "not decided"]
Values = Mapping[str, mpq]


class Proposition(NamedTuple):
    """A statement of the paper, and what `lemmas` can establish about it on one system."""

    words: str
    formula: str
    depends_on: tuple[str, ...] = ()
    proof: Proof = "proved for this instance"

    @property
    def machine_checked(self) -> bool:
        """The four theorems are proved in Coq. The paper's way to them is not."""
        return self.proof == IN_GENERAL


ALONG_RUNS: Proof = "checked along this run"
IN_GENERAL: Proof = "proved in general"

PROPOSITIONS = {
    "(2.2)": Proposition(
        "in the plane, one strip for each row is enough",
        r"x \in C,\ \hat a \cdot x \le 0,\ 0 \le \eta \le \sin(\theta/2)"
        r" \Rightarrow x + \eta \hat a \in C",
    ),
    "Lemma 3.1(i)": Proposition(
        "κ does not depend on the order of the rows",
        r"\kappa(A) = \kappa(\sigma A)",
    ),
    "Lemma 3.1(ii)": Proposition(
        "corrected: for unit rows, only bases matter",
        r"\mathrm{vol}(\hat B_2) \ge \mathrm{vol}(F, \hat B_2)"
        r" \ge \mathrm{vol}(\hat B_1, \hat B_2)",
        ("Lemma 3.1(i)",),
    ),
    "Lemma 3.1(iii)": Proposition(
        "corrected: κ(Â) ≤ κ(A)·max|a|^m",
        r"\kappa(\hat A) \le \kappa(A) \max_a \|a\|^m",
        ("Lemma 3.1(ii)",),
    ),
    "Lemma 3.1(iv)": Proposition("κ(A) ≤ 2^D, where D is the bit length", r"\kappa(A) \le 2^D"),
    "Lemma 4.2": Proposition(
        "the radii of Algorithm 4.1 satisfy (4.2)",
        r"r_{P \cup \{a\}}^2 \ge \frac{4 (r_a^2 + r_P^2)}{1 - \|\pi_P \hat a\|^2}",
    ),
    "Lemma 4.3(i)": Proposition(
        "no cut is deep: r_P⊥ ≥ 1/2", r"\min_P r_{P^\perp} \ge \frac{1}{2}"
    ),
    "Lemma 4.3(ii)": Proposition(
        "none is too shallow: r_a ≥ 2^(−(3n+2)/2)/κ(Â)",
        r"\min_a r_a \ge \kappa(\hat A)^{-1} 2^{-(3n+2)/2}",
        ("Lemma 3.1(ii)",),
    ),
    "Lemma 5.1": Proposition(
        "small along a and along P means small along P + a",
        r"C_a(r_a) \cap C_P(r_P) \subset C_{P \cup \{a\}}(r_{P \cup \{a\}} / \sqrt{2})",
        ("Lemma 4.2",),
    ),
    "Lemma 5.2": Proposition(
        "if x is small along Q, its cut implies those below it",
        r"C_Q(r_Q / \sqrt{2}) \cap C_{Q^\perp}(r_{Q^\perp}) \subset C_{P^\perp}(r_{P^\perp})",
        ("Lemma 4.2",),
    ),
    "Corollary 5.3": Proposition(
        "near a⊥, the cuts of a and P + a imply that of P",
        r"C_{a^\perp}(r_{a^\perp}) \cap C_a(r_a) \cap C_{Q^\perp}(r_{Q^\perp})"
        r" \subset C_{P^\perp}(r_{P^\perp}), \quad Q = P \cup \{a\}",
        ("Lemma 5.1", "Lemma 5.2"),
    ),
    "Lemma 5.4(i)": Proposition(
        "projecting on a row's hyperplane stays in C",
        r"x \in C \Rightarrow x - (\hat a \cdot x) \hat a \in C",
        ("Corollary 5.3",),
    ),
    "Lemma 5.4(ii)": Proposition(
        "a step of up to r_a on a violated row stays in C",
        r"x \in C,\ \hat a \cdot x \le 0,\ 0 \le \eta \le r_a \Rightarrow x + \eta \hat a \in C",
        ("Corollary 5.3", "Lemma 5.4(i)"),
    ),
    "(6.1)": Proposition(
        "the gauge rises only below Λ_s, and not past Λ_l",
        r"\xi(x_i) \ge \Lambda_s \Rightarrow \xi(x_{i+1}) \le \xi(x_i), \qquad"
        r" \xi(x_i) < \Lambda_s \Rightarrow \xi(x_{i+1}) \le \Lambda_l",
        ("Lemma 5.4(ii)",),
        ALONG_RUNS,
    ),
    "Theorem 6.1": Proposition(
        "corrected: |x| ≤ 2·max(|x₀|, U·max|a|·(κ(Â)·2^(3n/2) + 1))",
        r"\|x_i\| \le 2 \max(\|x_0\|,\ U \max_a \|a\| \, (\kappa(\hat A) 2^{3n/2} + 1))",
        ("(6.1)", "Lemma 4.3(i)", "Lemma 4.3(ii)"),
        IN_GENERAL,
    ),
    "Corollary 6.2": Proposition(
        "|x| ≤ 2·max(|x₀|, U·(2^((n+2)D + 3n/2) + 2^D))",
        r"\|x_i\| \le 2 \max(\|x_0\|,\ U (2^{(n+2)D + 3n/2} + 2^D))",
        ("Theorem 6.1", "Lemma 3.1(iii)", "Lemma 3.1(iv)"),
        IN_GENERAL,
    ),
    "(7.3)": Proposition(
        "the lifted step obeys (6.1)",
        r"\xi(x_i, 1) \ge \Lambda_s \Rightarrow \xi(\tilde x_{i+1}) \le \xi(x_i, 1), \qquad"
        r" \xi(x_i, 1) < \Lambda_s \Rightarrow \xi(\tilde x_{i+1}) \le \Lambda_l",
        ("Lemma 5.4(ii)",),
        ALONG_RUNS,
    ),
    "(7.4)": Proposition(
        "above Λ_s, the reset to (x, 1) does not raise the gauge",
        r"\xi(x_{i+1}, 0) \ge \Lambda_s \Rightarrow"
        r" \xi(x_{i+1}, 1) \le \xi(x_{i+1}, 0) \le \xi(\tilde x_{i+1})",
        ("Lemma 5.4(i)", "Lemma 5.4(ii)"),
        ALONG_RUNS,
    ),
    "(7.5)": Proposition(
        "below Λ_s, the reset stays below Λ_s + 2",
        r"\xi(x_{i+1}, 0) < \Lambda_s \Rightarrow \xi(x_{i+1}, 1) < \Lambda_s + 2",
        ("Lemma 4.3(i)",),
        ALONG_RUNS,
    ),
    "(7.6)": Proposition(
        "no whole step raises the gauge past Λ_l",
        r"\xi(x_{i+1}, 1) \le \max(\Lambda_l, \xi(x_i, 1))",
        ("(7.3)", "(7.4)", "(7.5)"),
        ALONG_RUNS,
    ),
    "(7.1)": Proposition(
        "corrected: |x| ≤ 2·max(|(x₀,1)|, 1 + max(U,1)·max|ã|·(κ̃·2^(3(n+1)/2) + 1))",
        r"\|x_i\| \le 2 \max(\|(x_0, 1)\|,\ 1 + \max(U, 1) \max \|\tilde a\|"
        r" \, (\tilde\kappa 2^{3(n+1)/2} + 1))",
        ("(7.6)", "Lemma 4.3(i)", "Lemma 4.3(ii)"),
        IN_GENERAL,
    ),
    "(7.2)": Proposition(
        "corrected: |x| ≤ 2·max(|(x₀,1)|, 1 + max(U,1)·(2^((n+3)D + 3(n+1)/2) + 2^D))",
        r"\|x_i\| \le 2 \max(\|(x_0, 1)\|,\ 1 + \max(U, 1) \, (2^{(n+3)D + 3(n+1)/2} + 2^D))",
        ("(7.1)", "Lemma 3.1(iii)", "Lemma 3.1(iv)"),
        IN_GENERAL,
    ),
}


@dataclass(frozen=True)
class Counterexample(Typeset):
    """`point` breaks the statement, at once or by a step of size `eta` on row `row`, from 0."""

    where: str
    point: Vector
    row: int | None = None
    eta: mpq | None = None


@dataclass(frozen=True)
class Statement(Typeset):
    """One line of the proof, decided on `cases` cases. `values` are the instance's numbers."""

    name: str
    claim: str
    status: Standing
    holds: bool | None
    cases: int
    values: Values
    depends_on: tuple[str, ...]
    formula: str = field(repr=False)
    note: str | None = None
    counterexample: Counterexample | None = None

    @classmethod
    def of(
        cls,
        name: str,
        holds: bool | None,
        cases: int = 1,
        values: Values | None = None,
        *,
        note: str | None = None,
        counterexample: Counterexample | None = None,
    ) -> "Statement":
        words, formula, depends_on, proof = PROPOSITIONS[name]
        status: Standing = "not decided" if holds is None else proof if holds else "fails"
        found = (status, holds, cases, values or {})
        return cls(name, words, *found, depends_on, formula, note, counterexample)


def all_hold(verdicts: set[bool | None]) -> bool | None:
    """False if one is false, else undecided if one is, else true."""
    return False if False in verdicts else None if None in verdicts else True
