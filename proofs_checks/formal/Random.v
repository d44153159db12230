(* Random steps. Outside Q, the mean of exp(θ‖x - z‖²) does not rise; a step from Q adds little. *)
Require Import Algebra Steps Anchors.

Section Exponential.
Variables (R : rcfType) (exp : R -> R).
Hypothesis laws : like_exp exp.

Lemma exp0 : exp 0 = 1. Proof. by case: laws. Qed.
Lemma expD s t : exp (s + t) = exp s * exp t. Proof. by case: laws. Qed.
Lemma exp_le s t : s <= t -> exp s <= exp t. Proof. by case: laws => _ _ + _ _; apply. Qed.
Lemma exp_ge0 t : 0 <= exp t.
Proof. by rewrite (splitr t) expD -expr2 sqr_ge0. Qed.

Definition curve (t : R) := 1 + t / 2 + t ^+ 2 / 12.

Lemma curve_le s t : 0 <= s -> s <= t -> curve s <= curve t.
Proof.
by move=> s0 st; rewrite !ler_add // ler_wpmul2r ?invr_ge0 ?ler0n ?square_le.
Qed.

Lemma curve_gt0 t : 0 <= t -> 0 < curve t.
Proof.
by move=> /(curve_le (lexx 0)); apply: lt_le_trans; rewrite /curve expr0n !mul0r !addr0 ltr01.
Qed.

Lemma one_choice g u top K : 0 <= g -> g <= top -> top < 2 -> 0 <= u -> u <= K ->
  exp (g - u) - 1 <= g / (1 - top / 2) - u / curve K.
Proof.
move=> g0 gtop top2 u0 uK; have [_ _ _ /(_ g g0) above /(_ u u0) below] := laws.
have rise : 0 <= exp g - 1 by rewrite subr_ge0 -exp0 exp_le.
have fall : 0 <= 1 - exp (- u) by rewrite subr_ge0 -exp0 exp_le // oppr_le0.
have up : exp g - 1 <= g / (1 - top / 2).
  rewrite ler_pdivl_mulr; last by rewrite subr_gt0 ltr_pdivr_mulr ?ltr0n // mul1r.
  by combine (above ⊕ rise ⊗ half_ge0 ⊗ gtop).
have down : u / curve K <= 1 - exp (- u).
  rewrite ler_pdivr_mulr ?curve_gt0 ?(le_trans u0) //.
  exact: le_trans below (fall ⊗ curve_le u0 uK).
by rewrite expD; move: (g / _) (u / _) up down => s t up down; combine (up ⊕ down ⊕ rise ⊗ fall).
Qed.

(* The choices A, with gains that sum to at most G and drops that sum to at least K. *)
Lemma all_choices (I : finType) (A : pred I) (g u : I -> R) G top K :
  (forall i, 0 <= g i <= top) -> top < 2 -> (forall i, 0 <= u i) -> 0 <= K ->
  \sum_(i | A i) g i <= G -> K <= \sum_(i | A i) u i -> G * curve K <= K * (1 - top / 2) ->
  \sum_(i | A i) exp (g i - u i) <= \sum_(i | A i) 1.
Proof.
move=> gains top2 u0 K0 total drops rate; pose cut i := Num.min (u i) K.
have cut0 i : 0 <= cut i by rewrite le_minr u0.
have still : K <= \sum_(i | A i) cut i.
  have [i /andP[Ai /min_r large]|none] := pickP (fun i => A i && (K <= u i)).
    by rewrite -[X in X <= _]large; apply: (term_le_sum Ai cut0).
  apply: le_trans drops _; apply: ler_sum => i Ai; rewrite le_minr lexx ltW //.
  by have /= := none i; rewrite Ai ltNge /= => ->.
have room : 0 < 1 - top / 2 by rewrite subr_gt0 ltr_pdivr_mulr ?ltr0n // mul1r.
rewrite -subr_le0 -sumrB.
apply: (@le_trans _ _ (\sum_(i | A i) (g i / (1 - top / 2) - cut i / curve K))).
  apply: ler_sum => i _; have /andP[g0 gtop] := gains i.
  apply: le_trans (one_choice g0 gtop top2 (cut0 i) _); last by rewrite le_minl lexx orbT.
  by rewrite ler_add2r exp_le // ler_add2l ler_opp2 le_minl lexx.
rewrite sumrB -!mulr_suml subr_le0 ler_pdivr_mulr // mulrAC ler_pdivl_mulr ?curve_gt0 //.
apply: le_trans (ler_wpmul2r (ltW (curve_gt0 K0)) total) (le_trans rate _).
by rewrite ler_pmul2r.
Qed.
End Exponential.

Section Random.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Variables (m : nat) (row : I -> 'I_m) (violated : I -> vector R n -> bool).

Section OneSystem.
Variables (steps : rule R) (z : vector R n) (g : 'I_m -> R).
Hypotheses (ties : ties_either_way a b row violated) (a0 : forall i, a i != 0).
Hypothesis gains : match steps with
  | Bounded _ => False
  | Constant U => 0 <= U /\ forall i, gain a b steps z i <= g (row i)
  | Projection λ => 0 < λ < 2 /\ forall i, 2 * gain a b steps z i <= g (row i)
  end.

Lemma drop_ge0 i y : 0 <= drop a b steps i y.
Proof.
case: steps gains => [//|U [U0 _]|λ [/andP[/ltW λ0 /ltW λ2] _]] /=.
  by rewrite !mulr_ge0 ?plus_ge0 ?two_ge0.
by rewrite divr_ge0 ?two_ge0 // mulr_ge0 ?sqr_ge0 // mulr_ge0 // subr_ge0.
Qed.

Lemma drops_of_violated y : \sum_i drop a b steps i y = \sum_(i | violated i y) drop a b steps i y.
Proof.
rewrite (bigID (violated^~ y)) /= [X in _ + X]big1 ?addr0 // => i satisfied.
have v0 : violation a b i y <= 0 by rewrite leNgt; apply: contra satisfied; have [] := ties i y.
have d0 : distance a b i y <= 0 by rewrite mulr_le0_ge0 ?invr_ge0 ?length_ge0.
by rewrite /drop (max_l v0) (max_l d0) expr0n mulr0; case: (steps) => // λ; rewrite mulr0 mul0r.
Qed.

Lemma gains_of_violated y : (forall k, 0 <= g k) -> \sum_(i | violated i y) g (row i) <= \sum_k g k.
Proof.
move=> g0; rewrite (partition_big row xpredT) //=; apply: ler_sum => k _.
have [i /andP[vi /eqP ik]|none] := pickP (fun i => violated i y && (row i == k)); last first.
  by rewrite big_pred0.
rewrite (big_pred1 i) ?ik // => j /=; apply/andP/eqP => [[vj /eqP jk]|->]; last by rewrite ik.
by have [_ _] := ties i y; apply; rewrite ?ik.
Qed.

Lemma a_full_step i y : violated i y -> step a b steps y (full_step a b steps i y) /\
  ‖full_step a b steps i y - z‖² <= ‖y - z‖² + (g (row i) - drop a b steps i y).
Proof.
have [_ + _] := ties i y => /[apply] v0; rewrite /full_step.
case: steps gains => [//|U [U0 /(_ i) /= gi]|λ [/andP[λ0 λ2] /(_ i) /= gi]] /=.
  split; first by exists i; split=> //; exists U.
  by rewrite (change a b) max_r //; combine gi.
split; first by exists i; split=> //; eexists; [reflexivity | rewrite λ0 ltW].
have d0 := distance_ge0 v0; rewrite projection_size projection_change // (max_r d0).
rewrite -subr_gt0 in λ2; have s0 := le_plus (distance a b i z).
have square := sqr_ge0 (2 * (distance a b i z)⁺ - (2 - λ) * distance a b i y).
combine (gi ⊕ ltW λ0 ⊗ d0 ⊗ two_ge0 ⊗ s0 ⊕ half_ge0 ⊗ ltW (divr_gt0 λ0 λ2) ⊗ square).
by rewrite gt_eqF.
Qed.
End OneSystem.

(* A mean is at most any bound that the sum respects. With no choices it is 0. *)
Lemma mean_le (A : pred I) (f : I -> R) t : 0 <= t ->
  \sum_(i | A i) f i <= \sum_(i | A i) t -> (\sum_(i | A i) f i) / (\sum_(i | A i) 1) <= t.
Proof.
rewrite !sumr_const; case: #|_| => [t0 _|k _]; first by rewrite invr0 mulr0.
by rewrite ler_pdivr_mulr ?ltr0n // mulr_natr.
Qed.

Theorem random_proof : random_statement a b row violated.
Proof.
move=> exp steps z g top K θ climb start T laws ties a0 gains top0 range /ltW K0 /ltW θ0 θ2.
move=> climb0 rate; apply: each_bound => kept base kept0 low [keeps in_Q].
set N := base + _; set ε := exp _; have ε0 : 0 <= ε := exp_ge0 laws _.
pose ψ y := exp (θ * (‖y - z‖² - N)); pose next := full_step a b steps.
pose fails := chance a b violated steps z N; have moves := a_full_step ties a0 gains.
have g0 k : 0 <= g k by case/andP: (range k).
have from_below y i : ‖y - z‖² <= base -> violated i y -> ψ (next i y) <= ε.
  move=> below /moves[_ added]; have /andP[_ gtop] := range (row i); apply: (exp_le laws).
  by rewrite /next /N; combine (θ0 ⊗ (added ⊕ below ⊕ gtop ⊕ drop_ge0 gains i y)).
have from_outside y : K <= \sum_i drop a b steps i y ->
    \sum_(i | violated i y) ψ (next i y) <= \sum_(i | violated i y) ψ y.
  rewrite (drops_of_violated _ ties) => drops.
  rewrite -[ψ y]mulr1 -mulr_sumr.
  have := @all_choices _ _ laws _ (violated^~ y) (fun i => θ * g (row i))
    (fun i => θ * drop a b steps i y) (θ * \sum_k g k) (θ * top) (θ * K).
  move=> choices; apply: le_trans (exp_ge0 laws _ ⊗ choices _ θ2 _ _ _ _ _).
  - rewrite mulr_sumr; apply: ler_sum => i /moves[_ added]; rewrite -(expD laws).
    by apply: (exp_le laws); rewrite /next; combine (θ0 ⊗ added).
  - by move=> i; have /andP[_ gtop] := range (row i); rewrite mulr_ge0 // ler_wpmul2l.
  - by move=> i; rewrite mulr_ge0 // (drop_ge0 gains).
  - exact: mulr_ge0.
  - by rewrite -mulr_sumr ler_wpmul2l // (gains_of_violated ties).
  - by rewrite -mulr_sumr ler_wpmul2l.
  by rewrite -mulrA -[X in _ <= X]mulrA ler_wpmul2l.
have one_more t y bound : 0 <= bound -> kept y -> ‖y - z‖² <= N ->
    (forall y', (‖y' - z‖² <= N -> kept y') -> fails t y' <= ψ y' + t%:R * ε) ->
    \sum_(i | violated i y) ψ (next i y) <= \sum_(i | violated i y) bound ->
    fails t.+1 y <= bound + t%:R * ε.
  move=> bound0 ky within IH mean; rewrite /fails /= ltNge within /=.
  apply: mean_le; first by rewrite addr_ge0 // mulr_ge0 ?ler0n.
  rewrite big_split /=; apply: le_trans (mean ⊕ lexx _); rewrite -big_split.
  by apply: ler_sum => i /moves[/keeps/(_ ky) stays _]; apply: IH.
have ville t y : (‖y - z‖² <= N -> kept y) -> fails t y <= ψ y + t%:R * ε.
  have tε s : 0 <= s%:R * ε by rewrite mulr_ge0 ?ler0n.
  have passed s y' : N < ‖y' - z‖² -> fails s y' <= ψ y' + s%:R * ε.
    move=> past; have -> : fails s y' = 1 by rewrite /fails; case: s => /= *; rewrite past.
    by rewrite ler_paddr // -(exp0 laws) (exp_le laws) // mulr_ge0 // subr_ge0 ltW.
  elim: t y => [|t IH] y; have [within /(_ isT) ky|/passed //] := lerP (‖y - z‖²) N.
    by rewrite /fails /= ltNge within addr_ge0 // (exp_ge0 laws).
  rewrite mulrSr mulrDl mul1r (addrC _ ε) addrA; have ψ0 : 0 <= ψ y := exp_ge0 laws _.
  apply: one_more; rewrite ?addr_ge0 //.
  have [/(in_Q _ ky) below|/ltW/from_outside] := lerP (\sum_i drop a b steps i y) K.
    by apply: ler_sum => i /(from_below _ _ below); apply: ler_paddl.
  by move/le_trans; apply; apply: ler_sum => i _; rewrite ler_addl.
have within : ‖start - z‖² <= N by rewrite ler_paddr // addr_ge0.
case: T => [|t]; first by rewrite /= ltNge within mul0r.
rewrite mulrS mulrDl mul1r; apply: one_more => //; first exact: ville.
by apply: ler_sum => i; apply: from_below.
Qed.
End Random.
