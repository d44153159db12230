(* Inequalities between numbers, inner products and orthogonal projections. *)
From mathcomp Require Export all_ssreflect all_algebra ring.
Require Export Statements.
Export Order.TTheory GRing.Theory Num.Theory.
#[export] Set Implicit Arguments.
#[export] Unset Strict Implicit.
#[export] Unset Printing Implicit Defensive.
Open Scope ring_scope.

(* "combine (h ⊕ c ⊗ k)" proves the inequality that is h plus c times k, rearranged. Here h and k
   are inequalities, and c says that the multiplier is nonnegative. *)
Lemma rearranged (R : numDomainType) (l r s t : R) : l <= r -> t - s = r - l -> s <= t.
Proof. by move=> lr same_gap; rewrite -subr_ge0 same_gap subr_ge0. Qed.
Notation "h ⊕ k" := (ler_add h k) (at level 50, left associativity).
Notation "c ⊗ k" := (ler_wpmul2l c k) (at level 41, right associativity).
(* ring can take two spellings of one sum for two numbers, unless the sum is given a name. *)
Ltac name_sums := repeat (let sum := fresh in set sum := BigOp.bigop _ _ _; clearbody sum).
Tactic Notation "combine" uconstr(h) := refine (rearranged h _); name_sums; first [ring | field].

Section Numbers.
Variable R : rcfType.
Implicit Types s t : R.

Lemma two_ge0 : 0 <= 2 :> R. Proof. exact: ler0n. Qed.
Lemma half_ge0 : 0 <= 2^-1 :> R. Proof. by rewrite invr_ge0 ler0n. Qed.
Lemma plus_ge0 t : 0 <= t⁺. Proof. by rewrite le_maxr lexx. Qed.
Lemma le_plus t : t <= t⁺. Proof. by rewrite le_maxr lexx orbT. Qed.
Lemma plus_le s t : 0 <= t -> s <= t -> s⁺ <= t.
Proof. by rewrite le_maxl => ->. Qed.

Lemma square_le s t : 0 <= s -> s <= t -> s ^+ 2 <= t ^+ 2.
Proof. by move=> s0 st; rewrite ler_sqr ?nnegrE // (le_trans s0). Qed.
Lemma le_of_squares s t : 0 <= t -> s ^+ 2 <= t ^+ 2 -> s <= t.
Proof.
move=> t0; have [s0 _|/ltW s0] := lerP s 0; first exact: le_trans t0.
by rewrite ler_sqr.
Qed.
Lemma sqrt_le s t : 0 <= t -> s <= t ^+ 2 -> √ s <= t.
Proof. by move=> t0 /ler_wsqrtr; rewrite sqrtr_sqr ger0_norm. Qed.

Lemma sum_part (I : finType) (A B : pred I) (f : I -> R) :
  (forall i, A i -> B i) -> (forall i, B i -> 0 <= f i) -> \sum_(i | A i) f i <= \sum_(i | B i) f i.
Proof.
move=> AB f0; rewrite big_mkcond [X in _ <= X]big_mkcond; apply: ler_sum => i _.
by case: ifP => [/AB->|_] //; case: ifP => // /f0.
Qed.
Lemma term_le_sum (I : finType) (A : pred I) (f : I -> R) i :
  A i -> (forall j, 0 <= f j) -> f i <= \sum_(j | A j) f j.
Proof. by move=> Ai f0; rewrite (bigD1 i) //= ler_addl sumr_ge0. Qed.
End Numbers.
Arguments two_ge0 {R}.
Arguments half_ge0 {R}.

Section Vectors.
Variables (R : rcfType) (n : nat).
Implicit Types (a w x y z : vector R n) (P : 'M[R]_n) (t : R).

Lemma dotE x y : x · y = (x *m y^T) 0 0.
Proof. by rewrite mxE; apply: eq_bigr => i _; rewrite mxE. Qed.
Lemma dotM x y : x *m y^T = (x · y)%:M.
Proof. by rewrite dotE -mx11_scalar. Qed.
Lemma dotC x y : x · y = y · x.
Proof. by apply: eq_bigr => i _; rewrite mulrC. Qed.
Lemma dotDl x y z : (x + y) · z = x · z + y · z.
Proof. by rewrite !dotE mulmxDl mxE. Qed.
Lemma dotZl t x y : (t *: x) · y = t * x · y.
Proof. by rewrite !dotE -scalemxAl mxE. Qed.
Lemma dotNl x y : (- x) · y = - (x · y).
Proof. by rewrite -scaleN1r dotZl mulN1r. Qed.
Lemma dot0l x : 0 · x = 0.
Proof. by rewrite dotE mul0mx mxE. Qed.
Lemma dotDr x y z : z · (x + y) = z · x + z · y.
Proof. by rewrite !(dotC z) dotDl. Qed.
Lemma dotZr t x y : y · (t *: x) = t * y · x.
Proof. by rewrite !(dotC y) dotZl. Qed.
Lemma dotNr x y : y · (- x) = - (y · x).
Proof. by rewrite !(dotC y) dotNl. Qed.
Definition dots := (dotDl, dotDr, dotNl, dotNr, dotZl, dotZr).
Lemma dot_suml (I : finType) (A : pred I) (f : I -> vector R n) y :
  (\sum_(i | A i) f i) · y = \sum_(i | A i) f i · y.
Proof. exact: (big_morph (fun x => x · y) (fun u v => dotDl u v y) (dot0l y)). Qed.
Lemma dot_sumr (I : finType) (A : pred I) (f : I -> vector R n) y :
  y · (\sum_(i | A i) f i) = \sum_(i | A i) y · f i.
Proof. by rewrite dotC dot_suml; apply: eq_bigr => i _; apply: dotC. Qed.

Lemma dot_row (f g : 'I_n -> R) : (\row_j f j) · (\row_j g j) = \sum_j f j * g j.
Proof. by apply: eq_bigr => j _; rewrite !mxE. Qed.

Lemma sq_row (f : 'I_n -> R) : ‖\row_j f j‖² = \sum_j f j ^+ 2. Proof. exact: dot_row. Qed.
Lemma sq0 : ‖0 : vector R n‖² = 0. Proof. exact: dot0l. Qed.
Lemma sqZ t x : ‖t *: x‖² = t ^+ 2 * ‖x‖².
Proof. by rewrite /sq !dots mulrA. Qed.
Lemma sq_move x t a : ‖x + t *: a‖² = ‖x‖² + 2 * t * a · x + t ^+ 2 * ‖a‖².
Proof. by rewrite /sq !dots (dotC x a); ring. Qed.
Lemma sq_ge0 x : 0 <= ‖x‖².
Proof. by apply: sumr_ge0 => i _; rewrite -expr2 sqr_ge0. Qed.
Lemma sq_gt0 x : x != 0 -> 0 < ‖x‖².
Proof.
rewrite lt_def sq_ge0 andbT; apply: contra => /eqP/psumr_eq0P all_zero.
apply/eqP/rowP => i; apply/eqP; rewrite mxE -sqrf_eq0 expr2 all_zero // => j _.
by rewrite -expr2 sqr_ge0.
Qed.
Lemma sq_eq0 x : (‖x‖² == 0) = (x == 0).
Proof. by have [->|/sq_gt0/gt_eqF] := eqVneq x 0; rewrite ?sq0 ?eqxx. Qed.

Lemma length_ge0 x : 0 <= ‖x‖. Proof. exact: sqrtr_ge0. Qed.
Lemma length_gt0 x : x != 0 -> 0 < ‖x‖. Proof. by rewrite sqrtr_gt0; apply: sq_gt0. Qed.
Lemma length_squared x : ‖x‖ ^+ 2 = ‖x‖². Proof. exact/sqr_sqrtr/sq_ge0. Qed.
Lemma lengthZ t x : ‖t *: x‖ = `|t| * ‖x‖.
Proof. by rewrite sqZ sqrtrM ?sqr_ge0 // sqrtr_sqr. Qed.

Lemma sq_drop w y : w != 0 -> ‖y - (w · y / ‖w‖²) *: w‖² = ‖y‖² - (w · y) ^+ 2 / ‖w‖².
Proof. by rewrite -sq_eq0 -scaleNr sq_move => ?; field. Qed.
Lemma cauchy_squared x y : (x · y) ^+ 2 <= ‖x‖² * ‖y‖².
Proof.
have [->|x0] := eqVneq x 0; first by rewrite sq0 dot0l expr2 !mul0r.
by rewrite -ler_pdivr_mull ?sq_gt0 // mulrC -subr_ge0 -sq_drop // sq_ge0.
Qed.
Lemma cauchy x y : x · y <= ‖x‖ * ‖y‖.
Proof.
by apply: le_of_squares; rewrite ?mulr_ge0 ?length_ge0 // exprMn !length_squared cauchy_squared.
Qed.
Lemma cauchy_below x y : - (x · y) <= ‖x‖ * ‖y‖.
Proof. by have := cauchy (- x) y; rewrite /sq !dots opprK. Qed.
Lemma triangle x y : ‖x + y‖ <= ‖x‖ + ‖y‖.
Proof.
apply: sqrt_le; first by rewrite addr_ge0 ?length_ge0.
rewrite sqrrD !length_squared -{1}[y]scale1r sq_move dotC.
by combine (two_ge0 ⊗ cauchy x y).
Qed.
Lemma length_le x y : (forall j, `|x 0 j| <= y 0 j) -> ‖x‖ <= ‖y‖.
Proof.
move=> xy; apply/ler_wsqrtr/ler_sum => j _.
by rewrite -!expr2 -real_normK ?num_real // square_le.
Qed.

(* The part of x outside the space that P projects on. *)
Definition outside P x := x - x *m P.

Lemma outside0 x : outside 0 x = x.
Proof. by rewrite /outside mulmx0 subr0. Qed.
Lemma outsideZ P t x : outside P (t *: x) = t *: outside P x.
Proof. by rewrite /outside -scalemxAl scalerBr. Qed.
Lemma outside_move P x t a : outside P (x + t *: a) = outside P x + t *: outside P a.
Proof. by rewrite -outsideZ /outside mulmxDl opprD addrACA. Qed.

Variables (P : 'M[R]_n) (pP : projector P).
Lemma dot_inside x y : (x *m P) · (y *m P) = (x *m P) · y.
Proof. by rewrite !dotE trmx_mul pP.1 mulmxA -(mulmxA x) pP.2. Qed.
Lemma dot_outside x y : outside P x · outside P y = x · y - (x *m P) · (y *m P).
Proof.
by rewrite !dots (dotC x (y *m P)) -(dot_inside y x) -(dot_inside x y) (dotC (y *m P)); ring.
Qed.
Lemma sq_outside x : ‖outside P x‖² = ‖x‖² - ‖x *m P‖².
Proof. exact: dot_outside. Qed.
Lemma sq_outside_le x : ‖outside P x‖² <= ‖x‖².
Proof. by rewrite sq_outside; combine (sq_ge0 (x *m P)). Qed.
Lemma outside_projects_to0 x : outside P x *m P = 0.
Proof. by rewrite mulmxBl -mulmxA pP.2 subrr. Qed.
Lemma dot_outside_le x y : outside P x · outside P y <= x · y + ‖x *m P‖ * ‖y *m P‖.
Proof. by rewrite dot_outside ler_add2l cauchy_below. Qed.
End Vectors.
