(* Runs that pass the bounds of Theorems 6.1 and 7.1 as they are printed. *)
Require Import Algebra Gram Paper.

Section Printed.
Variables (R : rcfType) (n : nat) (I : finType) (p : I -> vector R n).

Lemma largest_range (J : finType) (P : pred J) (f : J -> R) top :
  0 <= top -> (forall j, P j -> 0 <= f j <= top) -> 0 <= \big[max/0]_(j | P j) f j <= top.
Proof. by move=> top0 range; elim/big_ind: _ => [|s t|] //; [rewrite lexx | case: (lerP s t)]. Qed.

(* Whole rows have κ <= 1, so a row of length 1 makes the printed factor min|a|^m κ at most 1. *)
Lemma printed_term_le U A i : 0 <= U -> (forall j, whole (p j)) -> ‖p i‖ <= 1 ->
  (forall j, ‖p j‖ <= A) ->
  printed_term p U <= U * A * (√ (8 ^+ n) + 1).
Proof.
move=> U0 entries unit lengths.
have /andP[long0 longA] : 0 <= longest p <= A.
  by apply: largest_range => [|j _]; rewrite ?length_ge0 ?lengths //
    (le_trans _ (lengths i)) ?length_ge0.
have /andP[kappa0 kappa1] : 0 <= kappa p <= 1.
  apply: largest_range => [|S /andP[_ free]]; first exact: ler01.
  rewrite invr_ge0 sqrtr_ge0 invf_le1 ?sqrtr_gt0 ?gram_gt0 //= -sqrtr1.
  exact/ler_wsqrtr/gram_whole.
have short0 : 0 <= shortest p.
  by rewrite /shortest; elim/big_ind: _ => [|s t|j _]; rewrite ?length_ge0 // le_minr => ->.
have short1 : shortest p <= 1.
  apply: le_trans unit; rewrite /shortest; elim: (index_enum I) (mem_index_enum i) => // j s IH.
  by rewrite inE big_cons le_minl => /orP[/eqP<-|/IH->]; rewrite ?lexx ?orbT.
apply: ler_pmul (U0 ⊗ longA) _; first exact: mulr_ge0.
  by rewrite addr_ge0 ?ler01 // !mulr_ge0 ?sqrtr_ge0 ?exprn_ge0.
by rewrite ler_add2r ler_pimull ?sqrtr_ge0 // mulr_ile1 ?exprn_ge0 ?exprn_ile1.
Qed.
End Printed.

Section Refutations.
Variable R : rcfType.

Lemma root_64 : √ (8 ^+ 2) = 8 :> R.
Proof. by rewrite sqrtr_sqr normr_nat. Qed.

Lemma dot_plane (x y : vector R 2) : x · y = x 0 0 * y 0 0 + x 0 1 * y 0 1.
Proof. by rewrite /dot big_ord_recl big_ord1 (_ : lift ord0 ord0 = 1) //; apply: val_inj. Qed.

Ltac some_integer :=
  first [by exists 0 | by exists 1 | by exists (-1) | by exists (- 3%:Z)
        | by exists 18%:Z | by exists (- 18%:Z)].

Lemma term_of_6_1 : printed_term (@table R 3 2 [:: [:: 18; 1]; [:: -18; 0]; [:: 0; -1]]) 1 <=
  1 * √ 325 * (√ (8 ^+ 2) + 1).
Proof.
apply: (printed_term_le (i := ord_max) ler01).
- by move=> [[|[|[|i]]] ?] [[|[|j]] ?] //; rewrite mxE /=; some_integer.
- by apply: sqrt_le; rewrite ?ler01 // /sq dot_plane !mxE /=; combine (ler0n R 0).
move=> [[|[|[|i]]] ?] //; apply: ler_wsqrtr; rewrite /sq dot_plane !mxE /=.
- by combine (ler0n R 0).
- by combine (ler0n R 1).
by combine (ler0n R 324).
Qed.

(* Steps on (-18, 0) and (18, 1) take turns, and each pair adds (0, 1). *)
Theorem printed_6_1_is_false_proof : printed_6_1_is_false_statement R.
Proof.
rewrite /printed_6_1_is_false_statement; set a := table _ _.
pose x t : vector R 2 := \row_j [:: if odd t then -18 else 0; (t./2)%:R]`_j.
exists x, (325).*2; split; first by apply/rowP => -[[|[|j]] ?]; rewrite !mxE.
split=> [t early|].
  exists (if odd t then 0 else 1); split.
    rewrite /violation dot_plane !mxE; case: (odd t) => /=;
      last by rewrite mulr0 mul0r !addr0 subrr.
    have : (t./2)%:R + 1 <= 325 :> R by rewrite -mulrSr ler_nat -divn2 ltn_divLR.
    by move=> low; combine low.
  exists 1; last by split; first exact: ler01.
  by apply/rowP => -[[|[|j]] ?] //; rewrite !mxE /= ?uphalf_half; case: (odd t); rewrite /= ?natrD;
    ring.
have term : printed_term a 1 <= _ := term_of_6_1.
have -> : ‖x (325).*2‖ = 325.
  by rewrite /sq dot_plane !mxE odd_double doubleK [_`_(0 : 'I_2)]/= mul0r add0r -expr2 sqrtr_sqr
    normr_nat.
have root : √ 325 <= 361 / 20 :> R.
  by apply: sqrt_le; [rewrite divr_ge0 ?ler0n | combine (divr_ge0 (ler0n R 321) (ler0n R 400))].
have bound : (printed_term a 1)⁺ <= 1 * √ 325 * (8 + 1).
  by rewrite root_64 in term; rewrite plus_le // !mulr_ge0 ?addr_ge0 ?sqrtr_ge0 ?ler01.
apply: (@le_lt_trans _ _ (325 - 1 / 10)); first by combine (two_ge0 ⊗ (bound ⊕ ler0n R 9 ⊗ root)).
by rewrite gtr_addl oppr_lt0 divr_gt0 ?ltr01 ?ltr0n.
Qed.

(* Steps of 1/N on the side x > 3 reach 3. *)
Lemma reaches_3 k (a : 'I_k.+1 -> vector R 1) (b : seq R) N bound :
  a 0 0 0 = 1 -> b`_0 = 3 -> (0 < N)%N -> bound < 3 -> passes a b (1 / N%:R) bound.
Proof.
move=> a0 b0 N0 small; exists (fun t => (t%:R / N%:R) *: a 0), (3 * N)%N.
have unit : a 0 · a 0 = 1 by rewrite /dot big_ord1 a0 mulr1.
split; first by rewrite mul0r scale0r.
split=> [t early|].
  exists 0; split; first by rewrite /violation dotZr unit b0 mulr1 subr_ge0 ler_pdivr_mulr ?ltr0n
    // -natrM ler_nat ltnW.
  by exists (1 / N%:R); rewrite ?divr_ge0 ?ler01 ?ler0n // -scalerDl -mulrDl mulrSr.
by rewrite lengthZ /sq unit sqrtr1 mulr1 natrM mulfK ?pnatr_eq0 -?lt0n // normr_nat.
Qed.

Lemma below_3 (t : R) : t <= 1 / 3 -> 2 * max (‖append (0 : vector R 1) 1‖) (1 + t) < 3.
Proof.
move=> small; have third : 0 < 1 / 3 :> R by rewrite divr_gt0 ?ltr01 ?ltr0n.
have larger : max 1 (1 + t) <= 1 + 1 / 3 by rewrite le_maxl ler_addl ler_add2l small ltW.
rewrite length_axis; apply: (@le_lt_trans _ _ (3 - 1 / 3)); first by combine (two_ge0 ⊗ larger).
by rewrite gtr_addl oppr_lt0.
Qed.

Lemma term_of_7_1 :
  printed_term (lifted (@table R 2 1 [:: [:: 1]; [:: -1]]) (fun i => [:: 3; 0]`_i)) (1 / 200) <=
  1 / 200 * 4 * (√ (8 ^+ 2) + 1).
Proof.
apply: (printed_term_le (i := None)); rewrite ?length_axis ?divr_ge0 ?ler01 ?ler0n //.
  move=> [[[|[|i]] ?]|] j //; rewrite mxE; case: splitP => k _;
  by rewrite !mxE ?ord1 /= ?oppr0; some_integer.
case=> [[[|[|i]] ?]|] //; last by rewrite length_axis ler1n.
all: apply: sqrt_le; rewrite ?ler0n // /sq dot_append /dot big_ord1 !mxE /=.
  by combine (ler0n R 6).
by combine (ler0n R 15).
Qed.

Theorem printed_7_1_is_false_proof : printed_7_1_is_false_statement R.
Proof.
apply: reaches_3; rewrite ?mxE //; apply: below_3; set p := lifted _ _.
have term : printed_term p (1 / 200) <= _ := term_of_7_1.
by apply: le_trans term _; rewrite root_64; combine (divr_ge0 (ler0n R 23) (ler0n R 150)).
Qed.

Theorem printed_7_2_is_false_proof : printed_7_2_is_false_statement R.
Proof.
rewrite /printed_7_2_is_false_statement -{1}natrX.
apply: reaches_3; [by rewrite mxE | by [] | by rewrite expn_gt0 | apply: below_3].
have -> : (bits 1 + bits 3 = 7)%N by [].
rewrite root_64; have : 2 ^+ 7 <= 2 ^+ 29 :> R by rewrite ler_weexpn2l ?ler1n.
move=> small; rewrite mul1r ler_pdivr_mull ?exprn_gt0 ?ltr0n // (_ : (_ * 7 = 28)%N) //.
by combine (small ⊕ divr_ge0 (exprn_ge0 29 (@two_ge0 R)) (ler0n R 3)).
Qed.
End Refutations.
