(* Runs that visit every row once in each pass return to Q. *)
Require Import Algebra Steps Anchors.

Section Epochs.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Variables (m : nat) (row : I -> 'I_m) (z : vector R n).
Hypothesis opposite : sides_of_rows a b row.
Implicit Types (y : vector R n) (steps : rule R).

Lemma other_side i j y : j != i -> row j = row i -> 0 <= violation a b i y -> violation a b j y <=
  0.
Proof.
rewrite eq_sym /violation => ij /esym/(opposite ij)[-> ->].
by rewrite dotNl -opprD oppr_le0.
Qed.

Section Pass.
(* v is the violation for constant steps, and the distance for projections. *)
Variables (steps : rule R) (v : I -> vector R n -> R).
Hypothesis same_sign : forall i y, violation a b i y <= 0 -> v i y <= 0.

(* At most one side of a row is violated, so a sum over its sides has one term. *)
Lemma one_side (f : R -> R) i y : f 0 = 0 -> 0 <= violation a b i y ->
  \sum_(j | row j == row i) f (v j y)⁺ = f (v i y)⁺.
Proof.
move=> f0 v0; rewrite (bigD1 i) //= big1 ?addr0 // => j /andP[/eqP same ji].
by rewrite max_l // same_sign // (other_side ji).
Qed.

(* The violation that a visit to row k meets. *)
Definition met k y := \sum_(i | row i == k) (v i y)⁺.
Lemma met_ge0 k y : 0 <= met k y.
Proof. by apply: sumr_ge0 => i _; apply: plus_ge0. Qed.

(* A visit to row k that meets u adds at most "adds k u" to ‖x - z‖², and lowers the violation of a
   side i of another row by at most "lowers i k u". *)
Variables (adds : 'I_m -> R -> R) (lowers : I -> 'I_m -> R -> R) (most : 'I_m -> R).
Hypothesis adds0 : forall k, 0 <= adds k 0.
Hypothesis adds_most : forall k u, 0 <= u -> adds k u <= most k.
Hypothesis lowers_ge0 : forall i k u, 0 <= u -> 0 <= lowers i k u.
Hypothesis one_step : forall j y y', step_on a b steps j y y' -> let u := (v j y)⁺ in
  ‖y' - z‖² <= ‖y - z‖² + adds (row j) u /\
  forall i, row j != row i -> v i y <= v i y' + lowers i (row j) u.

Lemma one_visit k y y' : visit a b row steps k y y' ->
  ‖y' - z‖² <= ‖y - z‖² + adds k (met k y) /\
  forall i, k != row i -> v i y <= v i y' + lowers i k (met k y).
Proof.
case=> [[j <- on_j]|[-> satisfied]].
  by rewrite /met (@one_side id) ?on_j.1 //; apply: one_step.
rewrite /met big1 => [|i /eqP/satisfied/same_sign/max_l //].
by split=> *; rewrite ler_addl ?lowers_ge0.
Qed.

Lemma most_ge0 k : 0 <= most k.
Proof. exact: le_trans (adds0 k) (adds_most _ _). Qed.

Lemma telescope (f c : nat -> R) l : (l <= m)%N -> (forall t, (t < l)%N -> f t.+1 <= f t + c t) ->
  f l <= f 0%N + \sum_(t < m | (t < l)%N) c t.
Proof.
move=> lm; rewrite -big_ord_widen //; elim: l {lm} => [_|l IH each];
  first by rewrite big_ord0 addr0.
rewrite big_ord_recr addrA; apply: le_trans (each l _) _ => //.
by rewrite ler_add2r IH // => t /ltnW/each.
Qed.

Section OnePass.
Variables (y : nat -> vector R n) (visited : nat -> 'I_m).
Hypothesis once : injective (fun t : 'I_m => visited t).
Let visits l := forall t, (t < l)%N -> visit a b row steps (visited t) (y t) (y t.+1).

Lemma part_of_pass l : (l <= m)%N -> visits l -> ‖y l - z‖² <= ‖y 0%N - z‖² + \sum_k most k.
Proof.
move=> lm all_visits; rewrite (reindex_inj once) /=.
apply: le_trans (@telescope (fun t => ‖y t - z‖²) (most \o visited) l lm _) _.
  move=> t /all_visits/one_visit[added _]; apply: le_trans added _.
  by rewrite ler_add2l adds_most ?met_ge0.
by rewrite ler_add2l; apply: sum_part => // t _; apply: most_ge0.
Qed.

(* Row k is visited at "time k", at the point "seen k". *)
Definition summary (start finish : vector R n) (time : 'I_m -> nat) (seen : 'I_m -> vector R n) :=
  ‖finish - z‖² <= ‖start - z‖² + \sum_k adds k (met k (seen k)) /\
  forall i, v i start <= v i (seen (row i)) +
    \sum_(k | (time k < time (row i))%N) lowers i k (met k (seen k)).

Lemma whole_pass : visits m -> summary (y 0%N) (y m) (fun k => invF once k)
  (fun k => y (invF once k)).
Proof.
move=> all_visits; split=> [|i]; rewrite (reindex_inj once) /=.
  under eq_bigr do rewrite (invF_f once).
  rewrite (eq_bigl (fun t : 'I_m => (t < m)%N)) => [|t]; last by rewrite ltn_ord.
  apply: (@telescope (fun t => ‖y t - z‖²) (fun t => adds _ (met (visited t) (y t)))) => //.
  by move=> t /all_visits/one_visit[].
under eq_big do [rewrite (invF_f once) | rewrite (invF_f once)].
set l := invF once (row i); have lm := ltnW (ltn_ord l).
have another (t : 'I_m) : (t < l)%N -> visited t != row i.
  by rewrite -(f_invF once (row i)) (inj_eq once) -/l -val_eqE => /ltn_eqF->.
pose c t := lowers i (visited t) (met (visited t) (y t)).
rewrite -ler_subl_addl addrC -ler_subr_addr addrC.
apply: (@telescope (fun t => - v i (y t)) c) => // t tl; have tm := leq_trans tl lm.
have [_ /(_ i (another (Ordinal tm) tl)) lowered] := one_visit (all_visits t tm).
by rewrite /c; combine lowered.
Qed.
End OnePass.

(* It is enough that a pass either begins in Q or ends no higher than it began. *)
Theorem passes_anchored (Q : vector R n -> Prop) x T :
  (forall start finish time seen, summary start finish time seen ->
     Q start \/ ‖finish - z‖² <= ‖start - z‖²) ->
  epochs a b row steps x T -> anchored z Q (2 * \sum_k most k) x T.
Proof.
move=> descent [visited once all_visits] t tT; set G := \sum_k most k.
have m0 : (0 < m)%N by apply: leq_ltn_trans (ltn_ord (visited 0%N)).
have once_in j : injective (fun s : 'I_m => visited (j * m + s)%N).
  move=> s s' /once; rewrite !divnMDl // !divn_small // => /(_ erefl)/addnI.
  exact: val_inj.
have visits_in j l s : (j * m + l <= t)%N -> (s < l)%N ->
    visit a b row steps (visited (j * m + s)%N) (x (j * m + s)%N) (x (j * m + s.+1)%N).
  by move=> lt sl; rewrite addnS; apply/all_visits/(leq_trans _ tT)/(leq_trans _ lt);
    rewrite ltn_add2l.
have climb j l : (l <= m)%N -> (j * m + l <= t)%N -> ‖x (j * m + l)%N - z‖² <=
  ‖x (j * m)%N - z‖² + G.
  move=> lm /visits_in part; rewrite -{2}[(j * m)%N]addn0.
  exact: (@part_of_pass (fun s => x (j * m + s)%N) (fun s => visited (j * m + s)%N) (once_in j)).
have [||s anchor rise] := @anchored_at_looks _ _ z Q G x m (t %/ m) _ _ m0.
- by apply: sumr_ge0 => k _; apply: most_ge0.
- move=> j; rewrite leq_divRL //= mulSnr => complete.
  have := @whole_pass (fun s => x (j * m + s)%N) (fun s => visited (j * m + s)%N) (once_in j).
  move=> /(_ (fun s => visits_in j m s complete))/descent; rewrite addn0.
  by case; [left; split; last exact: climb | right].
exists s; first by case: anchor => [|[/leq_trans/(_ (leq_trunc_div t m))]]; [left | right].
have := climb (t %/ m)%N _ (ltnW (ltn_pmod t m0)); rewrite -divn_eq => /(_ (leqnn t)) last_part.
by combine (last_part ⊕ rise).
Qed.
End Pass.

Lemma sum_by_rows (f : I -> R) : \sum_i f i = \sum_k \sum_(i | row i == k) f i.
Proof. exact: partition_big. Qed.

Lemma constant_passes U (g : 'I_m -> R) (o : I -> R) x T : 0 < U ->
  (forall k, 0 <= g k) -> (forall i, gain a b (Constant U) z i <= g (row i)) ->
  (forall i, U * (\sum_(j | row j != row i) (a i · a j)⁺) <= o i) ->
  epochs a b row (Constant U) x T ->
  anchored z (fun y => \sum_i (violation a b i y - o i)⁺ <= (\sum_k g k) / (2 * U))
    (2 * \sum_k g k) x T.
Proof.
move=> /[dup] Upos /ltW U0 g0 gains offsets.
pose lowers i k (u : R) := U * \sum_(j | row j == k) (a i · a j)⁺.
apply: (@passes_anchored _ (violation a b) _ (fun k u => g k - 2 * U * u) lowers) => //.
- by move=> k; rewrite mulr0 subr0.
- by move=> k u u0; combine (two_ge0 ⊗ U0 ⊗ u0).
- by move=> i k u _; rewrite mulr_ge0 // sumr_ge0 // => j _; apply: plus_ge0.
- move=> j y y' on_j /=; rewrite max_r ?on_j.1 //; split=> [|i _].
    by rewrite (constant_change z on_j) -addrA ler_add2l ler_add2r.
  have [_ [_ -> [_ ->]]] := on_j; rewrite violation_move /lowers.
  have term := @term_le_sum _ _ (fun l => row l == row j) (fun l => (a i · a l)⁺) j (eqxx _).
  by combine (U0 ⊗ (le_plus (a i · a j) ⊕ term (fun l => plus_ge0 _))).
move=> start finish time seen [added drift]; rewrite sumrB -mulr_sumr in added.
set total := \sum_k met _ _ _ in added; rewrite ler_pdivl_mulr ?mulr_gt0 ?ltr0n //.
have [small|/ltW large] := lerP (total * (2 * U)) (\sum_k g k); [left | right]; last first.
  by combine (added ⊕ large).
apply: le_trans small; rewrite ler_wpmul2r ?mulr_ge0 ?two_ge0 // sum_by_rows.
apply: ler_sum => k _; apply: ler_sum => i /eqP<-; apply: plus_le (plus_ge0 _) _.
suff offset : \sum_(k | (time k < time (row i))%N) lowers i k 0 <= o i.
  by apply: le_trans (le_plus _); rewrite ler_subl_addr (le_trans (drift i)) ?ler_add2l.
apply: le_trans (offsets i); rewrite -mulr_sumr ler_wpmul2l //.
apply: le_trans (sum_part (B := fun k => k != row i) _ _) _.
- by move=> l; apply: contraTneq => ->; rewrite ltnn.
- by move=> l _; apply: sumr_ge0 => j _; apply: plus_ge0.
rewrite [X in _ <= X](partition_big row (fun k => k != row i)) //=; apply: ler_sum => l other.
by apply: sum_part => [j /eqP->|j _]; rewrite ?other ?eqxx ?plus_ge0.
Qed.

(* Of a symmetric matrix, the entries below the diagonal hold at most half the squares. *)
Lemma frobenius (M : 'I_m -> 'I_m -> R) Γ (time : 'I_m -> nat) (u : 'I_m -> R) :
  (forall k l, M k l = M l k) -> 0 <= Γ -> \sum_k \sum_l M k l ^+ 2 <= 2 * Γ ^+ 2 ->
  ‖\row_k \sum_(l | (time l < time k)%N) M k l * u l‖ <= Γ * ‖\row_k u k‖.
Proof.
move=> symmetric Γ0 squares; pose below k l := if (time l < time k)%N then M k l else 0.
have half : \sum_k \sum_l below k l ^+ 2 <= Γ ^+ 2.
  suff both : \sum_k \sum_l below k l ^+ 2 + \sum_k \sum_l below k l ^+ 2 <=
    \sum_k \sum_l M k l ^+ 2.
    by combine (half_ge0 ⊗ (both ⊕ squares)).
  rewrite [X in _ + X]exchange_big -big_split; apply: ler_sum => k _.
  rewrite -big_split; apply: ler_sum => l _; rewrite /below (symmetric l k).
  by case: ltngtP; rewrite /= expr0n ?addr0 ?add0r ?sqr_ge0.
apply: sqrt_le; rewrite ?mulr_ge0 ?length_ge0 // exprMn length_squared.
apply: le_trans (ler_wpmul2r (sq_ge0 _) half); rewrite [X in X <= _]sq_row mulr_suml;
  apply: ler_sum => k _.
rewrite -[X in X * ‖_‖²]sq_row; apply: le_trans (cauchy_squared _ _); rewrite dot_row big_mkcond /=.
by rewrite (eq_bigr (fun l => below k l * u l)) // => l _; rewrite /below; case: ifP;
  rewrite ?mul0r.
Qed.

Lemma distance_sign i y : violation a b i y <= 0 -> distance a b i y <= 0.
Proof. by move=> v0; rewrite mulr_le0_ge0 ?invr_ge0 ?length_ge0. Qed.

Lemma norm_by_rows y (c : 'I_m -> R) : (forall k, 0 <= c k) ->
  (forall i, distance a b i y <= c (row i)) ->
  √ (\sum_i (distance a b i y)⁺ ^+ 2) <= ‖\row_k c k‖.
Proof.
move=> c0 below; rewrite sq_row sum_by_rows; apply/ler_wsqrtr/ler_sum => k _.
have [i /andP[/eqP<- v0]|none] := pickP (fun i => (row i == k) && (0 <= violation a b i y)).
  by rewrite (@one_side _ distance_sign (fun t => t ^+ 2)) ?expr0n // square_le ?plus_ge0 ?plus_le.
rewrite big1 ?sqr_ge0 // => i ik; rewrite max_l ?expr0n // distance_sign //.
by apply/ltW; have /= := none i; rewrite ik ltNge /= => ->.
Qed.

Lemma projection_passes λ (s : 'I_m -> R) (M : 'I_m -> 'I_m -> R) Γ x T :
  (forall i, a i != 0) -> 0 < λ < 2 ->
  (forall k, 0 <= s k) -> (forall i, distance a b i z <= s (row i)) ->
  (forall k l, 0 <= M k l /\ M k l = M l k) -> 0 <= Γ -> \sum_k \sum_l M k l ^+ 2 <= 2 * Γ ^+ 2 ->
  (forall i j, row i != row j -> a i · a j / (‖a i‖ * ‖a j‖) <= M (row i) (row j)) ->
  epochs a b row (Projection λ) x T ->
  anchored z (fun y => √ (\sum_i (distance a b i y)⁺ ^+ 2) <= (1 + λ * Γ) * (2 * ‖\row_k s k‖ /
    (2 - λ)))
    (2 * \sum_k λ * s k ^+ 2 / (2 - λ)) x T.
Proof.
move=> a0 /andP[λpos λ2] s0 residuals symmetric Γ0 squares cosines.
have λ0 := ltW λpos; have M0 k l := (symmetric k l).1.
apply: (@passes_anchored _ _ distance_sign (fun k u => λ * u * (2 * s k - (2 - λ) * u))
  (fun i k u => λ * (M (row i) k * u))).
- by move=> k; rewrite mulr0 mul0r.
- by move=> k u _; apply: projection_gain.
- by move=> i k u u0; rewrite !mulr_ge0.
- move=> j y _ [/distance_ge0 d0 [_ -> [_ ->]]] /=; rewrite max_r // projection_size.
  split=> [|i]; first by rewrite projection_change //; combine (λ0 ⊗ d0 ⊗ two_ge0 ⊗ residuals j).
  rewrite eq_sym => /cosines cosine; rewrite {1 2}/distance violation_move.
  by combine (λ0 ⊗ d0 ⊗ cosine); rewrite !gt_eqF ?length_gt0.
move=> start finish time seen []; pose u k := met (distance a b) k (seen k).
have u0 k : 0 <= u k by apply: met_ge0.
have -> : \sum_k λ * u k * (2 * s k - (2 - λ) * u k) =
    λ * (2 * (\row_k s k) · (\row_k u k) - (2 - λ) * ‖\row_k u k‖ ^+ 2).
  by rewrite length_squared sq_row dot_row !mulr_sumr -sumrB mulr_sumr; apply: eq_bigr => k _; ring.
move=> added drift.
have [small|/ltW large] := lerP (‖\row_k u k‖ * (2 - λ)) (2 * ‖\row_k s k‖); [left | right];
  last first.
  by combine (added ⊕ λ0 ⊗ (two_ge0 ⊗ cauchy (\row_k s k) (\row_k u k) ⊕ length_ge0 (\row_k u k) ⊗
    large)).
rewrite -ler_pdivl_mulr ?subr_gt0 // in small.
apply: le_trans (addr_ge0 ler01 (mulr_ge0 λ0 Γ0) ⊗ small).
pose drag k := \sum_(l | (time l < time k)%N) M k l * u l.
apply: le_trans (@norm_by_rows _ (fun k => u k + λ * drag k) _ _) _.
- by move=> k; rewrite addr_ge0 ?mulr_ge0 // sumr_ge0 // => l _; rewrite mulr_ge0.
- move=> i; apply: le_trans (drift i) (_ ⊕ _).
    apply: le_trans (le_plus _) _.
    by apply: (term_le_sum (f := fun j => (distance a b j _)⁺)) => // j; apply: plus_ge0.
  by rewrite -mulr_sumr.
have -> : \row_k (u k + λ * drag k) = \row_k u k + λ *: \row_k drag k.
  by apply/rowP => k; rewrite !mxE.
apply: le_trans (triangle _ _) _; rewrite lengthZ ger0_norm // mulrDl mul1r ler_add2l -mulrA.
exact: (λ0 ⊗ frobenius time u (fun k l => (symmetric k l).2) Γ0 squares).
Qed.
End Epochs.

Section Statements.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Variables (m : nat) (row : I -> 'I_m).

Lemma visits_return steps z Q slack x T :
  (epochs a b row steps x T -> anchored z Q slack x T) ->
  epochs a b row steps x T -> returns a b steps z Q slack x T.
Proof.
move=> anchors /[dup] /anchors anchored_run [visited _ visits]; split=> // t /visits.
by case=> [[i _ on_i]|[stays _]]; [right; exists i | left].
Qed.

Theorem epochs_constant_proof : epochs_constant_statement a b row.
Proof. by move=> U z g o x T opposite U0 g0 gains offsets; apply/visits_return/constant_passes. Qed.

Theorem epochs_projection_proof : epochs_projection_statement a b row.
Proof.
move=> λ z s M Γ x T opposite /=; rewrite [λ * \sum_k _]mulr_sumr mulr_suml -sq_row.
move=> a0 λ2 s0 residuals symmetric Γ0 squares cosines.
by apply: visits_return; apply: projection_passes squares cosines.
Qed.
End Statements.
