(* Closed forms for the radius of one basis, and the lattice bound that follows. *)
Require Import Algebra Gram Ladder.

Lemma means (R : rcfType) (s : seq R) m : (size s <= m.+1)%N -> (forall t, t \in s -> 0 <= t) ->
  \prod_(t <- s) (1 + t) <= (1 + (\sum_(t <- s) t) / m.+1%:R) ^+ m.+1.
Proof.
move=> sm s0; rewrite !(big_nth 0) !(big_nat_widen _ _ _ _ _ sm).
rewrite big_mkcond [X in X / _]big_mkcond !big_mkord /=.
rewrite (eq_bigr (fun i : 'I_m.+1 => 1 + s`_i)); last first.
  by move=> i _; case: ltnP => // ?; rewrite nth_default ?addr0.
rewrite [X in X / _](eq_bigr (fun i : 'I_m.+1 => s`_i)); last first.
  by move=> i _; case: ltnP => // ?; rewrite nth_default.
apply: le_trans (leif_AGM _).1 _ => [i _|].
  rewrite addr_ge0 ?ler01 //; case: (ltnP i (size s)) => ?; first exact/s0/mem_nth.
  by rewrite nth_default.
by rewrite big_split sumr_const card_ord /= mulrDl divff ?pnatr_eq0.
Qed.

Section ClosedForm.
Variables (R : rcfType) (n : nat) (L : finType) (p : L -> vector R n) (u : L -> R).

(* The Gram determinant of the lines scaled to length 1. *)
Fixpoint sines B : R := if B is l :: B' then sine2 p l B' * sines B' else 1.

Lemma independent_rest l B : independent p (l :: B) -> independent p B.
Proof. by rewrite independent_cons => /andP[]. Qed.

Lemma gram_sines B : independent p B -> gram p B = sines B * \prod_(l <- B) ‖p l‖².
Proof.
elim: B => [_|l B IH more]; first by rewrite gram_nil big_nil mulr1.
have [_ _ height _] := angle more.
by rewrite gram_cons height big_cons (IH (independent_rest more)) mulrACA.
Qed.

Lemma sines_range B : independent p B -> 0 <= sines B <= 1.
Proof.
elim: B => [_|l B IH /[dup] /independent_rest/IH/andP[v0 v1]] /=; first by rewrite ler01 lexx.
case/angle=> /ltW s0 pythagoras _ _.
by rewrite mulr_ge0 // mulr_ile1 // pythagoras ger_addl oppr_le0 sqr_ge0.
Qed.

(* For every μ >= 0. The best μ then gives the constant, with no eigenvalues. *)
Lemma potential μ B : 0 <= μ -> independent p B ->
  sines B * (1 + μ * radius p u 0 B ^+ 2) <= \prod_(l <- B) (1 + μ * u l ^+ 2).
Proof.
move=> μ0; elim: B => [_|l B IH more]; first by rewrite big_nil /= expr0n mulr0 addr0 mulr1.
have free := independent_rest more; have /andP[v0 _] := sines_range free.
have factor0 := addr_ge0 ler01 (mulr_ge0 μ0 (sqr_ge0 (u l))).
rewrite big_cons radius_cons //=; apply: le_trans (factor0 ⊗ IH free).
have [/lt0r_neq0 + pythagoras _ _] := angle more; rewrite pythagoras => s0.
by combine (v0 ⊗ sqr_ge0 (cosine p l B - μ * u l * radius p u 0 B)).
Qed.

Lemma by_means d B : (0 < d)%N -> independent p B -> (size B <= d.+1)%N ->
  radius p u 0 B ^+ 2 * sines B <= (d.+1%:R / d%:R) ^+ d * (\sum_(l <- B) u l ^+ 2).
Proof.
move=> d0 free short; have /andP[v0 _] := sines_range free.
set S := \sum_(l <- B) _; have S0 : 0 <= S by apply: sumr_ge0 => l _; apply: sqr_ge0.
set k := _ / _; have k0 : 0 < k by rewrite divr_gt0 ?ltr0n.
set r := _ * sines B; rewrite leNgt; apply/negP => large.
have r0 : 0 < r by apply: le_lt_trans large; rewrite mulr_ge0 // exprn_ge0 // ltW.
pose μ := k ^+ d.+1 / r; have μ0 : 0 < μ by rewrite divr_gt0 // exprn_gt0.
have : μ * r <= (1 + μ * S / d.+1%:R) ^+ d.+1.
  rewrite /S mulr_sumr -(big_map (fun l => μ * u l ^+ 2) xpredT id).
  apply: le_trans (means _ _); rewrite ?size_map //; last first.
    by move=> _ /mapP[l _ ->]; rewrite mulr_ge0 ?sqr_ge0 // ltW.
  by rewrite big_map; apply: le_trans (potential (ltW μ0) free); rewrite /r; combine v0.
rewrite [μ * r]divfK ?gt_eqF // leNgt ltr_expn2r //=.
  by rewrite addr_ge0 ?ler01 // divr_ge0 ?ler0n // mulr_ge0 // ltW.
have -> : k = 1 + d%:R^-1 by rewrite /k mulrS mulrDl divff ?pnatr_eq0 -?lt0n // mul1r addrC.
rewrite ltr_add2l ltr_pdivr_mulr ?ltr0n // [X in _ < X]mulrC -/k /μ mulrAC ltr_pdivr_mulr //.
by rewrite exprS -mulrA ltr_pmul2l // large.
Qed.

(* Each rung has r' <= ((1 + q)r + u)/s. *)
Lemma by_unrolling q top m B : 0 <= q -> 0 <= top -> (forall l, l \in B -> 0 <= u l <= top) ->
  independent p B -> (size B <= m)%N ->
  radius p u q B ^+ 2 * sines B <= (top * \sum_(j < m) (1 + q) ^+ j) ^+ 2.
Proof.
move=> q0 top0; elim: B m => [m _ _ _|l B IH [//|m] range more short].
  by rewrite /= expr0n mul0r sqr_ge0.
have free := independent_rest more; have /andP[v0 v1] := sines_range free.
have /andP[u0 utop] := range l (mem_head _ _); have r0 := radius_ge0 p u q B.
have q1 := addr_ge0 ler01 q0; have ν0 := sqrtr_ge0 (sines B).
have ν1 : √ (sines B) <= 1 by apply: sqrt_le; rewrite ?expr1n ?ler01.
have below : radius p u q B * √ (sines B) <= top * \sum_(j < m) (1 + q) ^+ j.
  apply: le_of_squares; first by rewrite mulr_ge0 // sumr_ge0 // => j _; rewrite exprn_ge0.
  by rewrite exprMn sqr_sqrtr // IH // => k kB; rewrite range // inE kB orbT.
have [s0 pythagoras _ _] := angle more.
have c1 : cosine p l B <= 1.
  by apply: sqrt_le; rewrite ?ler01 // expr1n ger_addl oppr_le0 ltW.
apply: (@le_trans _ _ (((u l + (1 + q) * radius p u q B) * √ (sines B)) ^+ 2)).
  rewrite radius_cons // exprMn sqr_sqrtr //=; move: (lt0r_neq0 s0); rewrite pythagoras => ?.
  by combine (v0 ⊗ two_ge0 ⊗ r0 ⊗ addr_ge0 u0 (mulr_ge0 q0 r0) ⊗ c1).
apply: square_le; first by rewrite mulr_ge0 // addr_ge0 // mulr_ge0.
rewrite big_ord_recl (eq_bigr _ (fun (j : 'I_m) _ => exprS (1 + q) j)) -mulr_sumr expr0.
by combine (q1 ⊗ below ⊕ u0 ⊗ ν1 ⊕ utop).
Qed.

Theorem closed_form_proof : closed_form_statement p u.
Proof.
move=> q m B q0 u0 free short; rewrite gram_sines // mulrA ler_wpmul2r //.
  by apply: prodr_ge0 => l _; apply: sq_ge0.
rewrite /closed_factor; case: ifP => [/andP[/eqP->]|_].
  by case: m short => // d short d0; apply: by_means.
apply: by_unrolling => // [|l]; first by elim/big_ind: _ => // s t; rewrite le_maxr => ->.
rewrite u0; elim: (B) => // k B' IH; rewrite inE big_cons le_maxr.
by case/orP => [/eqP->|/IH /= ->]; rewrite ?lexx ?orbT.
Qed.

Theorem lattice_proof (I : finType) (a : I -> vector R n) b : lattice_statement a b p u.
Proof.
move=> steps m V N x T cover lattice N0 top; apply: (ladder_proof cover) => B full.
have [short large] : (size B <= m)%N /\ V <= gram p B.
  case: lattice => [[H [-> [/(_ B full) same combinations]]]|[-> [/(_ B full) short entries]]].
    by rewrite same gram_sublattice ?full.1.
  by rewrite gram_whole ?full.1.
rewrite -(ler_pmul2r (gram_gt0 full.1)); apply: le_trans (N0 ⊗ large).
by apply: le_trans (top B full); apply: closed_form_proof (growth_ge0 _) cover.2.1 full.1 short.
Qed.
End ClosedForm.
