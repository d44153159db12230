(* Runs that visit every row once in each pass return to Q. *)
Require Import Algebra Steps Anchors.

Section Epochs.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Variables (m : nat) (row : I -> 'I_m) (z : vector R n).
Hypothesis opposite : sides_of_rows a b row.
Implicit Types (y : vector R n) (steps : rule R).

Lemma other_side i j y :
  j != i -> row j = row i -> 0 <= violation a b i y -> violation a b j y <= 0.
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

(* A visit to row k that meets u adds at most "adds k u" to ‖x - z‖². *)
Variables (adds : 'I_m -> R -> R) (most : 'I_m -> R).
Hypothesis adds0 : forall k, 0 <= adds k 0.
Hypothesis adds_most : forall k u, 0 <= u -> adds k u <= most k.
Hypothesis one_step : forall j y y', step_on a b steps j y y' ->
  ‖y' - z‖² <= ‖y - z‖² + adds (row j) (v j y)⁺.

Lemma one_visit k y y' : visit a b row steps k y y' -> ‖y' - z‖² <= ‖y - z‖² + adds k (met k y).
Proof.
case=> [[j <- on_j]|[-> satisfied]].
  by rewrite /met (@one_side id) ?on_j.1 //; apply: one_step.
by rewrite /met big1 ?ler_addl // => i /eqP/satisfied/same_sign/max_l.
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
  move=> t /all_visits/one_visit added; apply: le_trans added _.
  by rewrite ler_add2l adds_most ?met_ge0.
by rewrite ler_add2l; apply: sum_part => // t _; apply: most_ge0.
Qed.

(* Row k is visited at "time k" and at the point "seen k", to which the visit adds "shift k". *)
Definition summary start finish (time : 'I_m -> nat) (seen shift : 'I_m -> vector R n) :=
  [/\ ‖finish - z‖² <= ‖start - z‖² + \sum_k adds k (met k (seen k)),
      forall k, visit a b row steps k (seen k) (seen k + shift k) &
      forall k, seen k = start + \sum_(l | (time l < time k)%N) shift l].

Lemma whole_pass : visits m -> exists time seen shift, summary (y 0%N) (y m) time seen shift.
Proof.
move=> all_visits; pose time k : nat := invF once k.
have timeK (t : 'I_m) : time (visited t) = t by rewrite /time (invF_f once).
exists time, (fun k => y (time k)), (fun k => y (time k).+1 - y (time k)); split=> [|k|k].
- rewrite (reindex_inj once) /=; under eq_bigr do rewrite timeK.
  rewrite (eq_bigl (fun t : 'I_m => (t < m)%N)) => [|t]; last by rewrite ltn_ord.
  apply: (@telescope (fun t => ‖y t - z‖²) (fun t => adds _ (met (visited t) (y t)))) => //.
  by move=> t /all_visits/one_visit.
- by rewrite addrC subrK -{1}(f_invF once k); apply/all_visits/ltn_ord.
rewrite (reindex_inj once) /=; under eq_big do [rewrite timeK | rewrite timeK].
rewrite -(big_ord_widen m (fun t => y t.+1 - y t)); last exact/ltnW/ltn_ord.
by rewrite -(big_mkord xpredT (fun t => y t.+1 - y t)) telescope_sumr // addrC subrK.
Qed.
End OnePass.

(* It is enough that a pass either begins in Q or ends no higher than it began. *)
Theorem passes_anchored (Q : vector R n -> Prop) x T :
  (forall start finish time seen shift, summary start finish time seen shift ->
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
  move=> /(_ (fun s => visits_in j m s complete))[time [seen [shift /descent]]]; rewrite addn0.
  by case; [left; split; last exact: climb | right].
exists s; first by case: anchor => [|[/leq_trans/(_ (leq_trunc_div t m))]]; [left | right].
have := climb (t %/ m)%N _ (ltnW (ltn_pmod t m0)); rewrite -divn_eq => /(_ (leqnn t)) last_part.
by combine (last_part ⊕ rise).
Qed.
End Pass.

Lemma sum_by_rows (f : I -> R) : \sum_i f i = \sum_k \sum_(i | row i == k) f i.
Proof. exact: partition_big. Qed.

Section Constant.
Variables (U : R) (seen shift : 'I_m -> vector R n) (time : 'I_m -> nat).
Hypothesis U0 : 0 <= U.
Hypothesis visits : forall k, visit a b row (Constant U) k (seen k) (seen k + shift k).

(* How far some of the rows can move the point along w. *)
Lemma reach_along w (some rows : pred 'I_m) : (forall k, some k -> rows k) ->
  \sum_(k | some k) w · shift k <= U * (\sum_(j | rows (row j)) (w · a j)⁺).
Proof.
move=> among; rewrite [X in U * X](partition_big row rows) //= mulr_sumr.
apply: le_trans (sum_part among _) => [|k _]; last first.
  by rewrite mulr_ge0 // sumr_ge0 // => j _; apply: plus_ge0.
apply: ler_sum => k /among listed; case: (visits k) => [[j jk [_ [η /addrI-> [_ ->]]]]|[+ _]].
  rewrite dotZr ler_wpmul2l //; apply: le_trans (le_plus _) _.
  by apply: (term_le_sum (f := fun j => (w · a j)⁺)) => [|l]; rewrite ?jk ?listed ?eqxx ?plus_ge0.
rewrite -[RHS]addr0 => /addrI->; rewrite dotC dot0l mulr_ge0 // sumr_ge0 // => j _.
exact: plus_ge0.
Qed.

Variables (e : vector R n) (H : R).
Hypotheses (forward : U * (\sum_j (e · a j)⁺) <= H) (backward : U * (\sum_j ((- e) · a j)⁺) <= H).
Let ahead t := \sum_(l | (time l < t)%N) e · shift l.

Lemma swing s t : ahead t <= ahead s + H.
Proof.
have split_at s' t' : (s' <= t')%N ->
    ahead t' = ahead s' + \sum_(l | (time l < t')%N && ~~ (time l < s')%N) e · shift l.
  move=> st; rewrite {1}/ahead (bigID (fun l => time l < s')%N) /=; congr (_ + _).
  by apply: eq_bigl => l; rewrite andb_idl // => /leq_trans; apply.
have [/split_at->|/ltnW/split_at->] := leqP s t.
  by rewrite ler_add2l; apply: le_trans forward; apply: (@reach_along e _ xpredT).
rewrite -addrA ler_addl -ler_subl_addl sub0r -sumrN; under eq_bigr do rewrite -dotNl.
by apply: le_trans backward; apply: (@reach_along _ _ xpredT).
Qed.

Lemma middle_of_swing : exists2 c, `|c| <= H / 2 & forall k, `|ahead (time k) - c| <= H / 2.
Proof.
pose top := \big[max/0]_k ahead (time k); have ahead0 : ahead 0 = 0 by apply: big_pred0.
have near t : ahead t <= top -> `|ahead t - (top - H / 2)| <= H / 2.
  have : top <= ahead t + H.
    rewrite /top; elim/big_ind: _ => [|s s'|k _]; rewrite ?swing ?le_maxl //; last by move->.
    by rewrite -ahead0 swing.
  by move=> close below; rewrite ler_norml; apply/andP; split; [combine close | combine below].
exists (top - H / 2) => [|k].
  rewrite -normrN -sub0r -{1}ahead0 near // ahead0 /top.
  by elim/big_rec: _ => // k s _ s0; rewrite le_maxr s0 orbT.
apply: near; rewrite /top; elim: (index_enum _) (mem_index_enum k) => // l s IH.
by rewrite inE big_cons le_maxr => /orP[/eqP<-|/IH->]; rewrite ?lexx ?orbT.
Qed.

Lemma shifted_start start (o : I -> R) :
  (forall k, seen k = start + \sum_(l | (time l < time k)%N) shift l) ->
  (forall i, let α := a i · e / ‖e‖² in
     U * (\sum_(j | row j != row i) ((a i - α *: e) · a j)⁺) + `|α| * H / 2 <= o i) ->
  exists2 y, ‖y - start‖ <= H / 2 / ‖e‖ &
    forall i, violation a b i y - o i <= violation a b i (seen (row i)).
Proof.
move=> positions offsets; have [c small centred] := middle_of_swing.
exists (start + (c / ‖e‖²) *: e) => [|i].
  rewrite addrC addKr lengthZ normrM normfV (ger0_norm (sq_ge0 e)) -{1}length_squared.
  have [->|e0] := eqVneq (‖e‖) 0; first by rewrite invr0 !mulr0.
  by rewrite expr2 invfM mulrA divfK // ler_wpmul2r // invr_ge0 length_ge0.
have /= := offsets i; set α := a i · e / _ => offset.
have other l : (time l < time (row i))%N -> l != row i by apply: contraTneq => ->; rewrite ltnn.
have := reach_along (a i - α *: e) other; rewrite -dot_sumr => across.
have along : α * (ahead (time (row i)) - c) <= `|α| * H / 2.
  by apply: le_trans (ler_norm _) _; rewrite normrM -mulrA ler_wpmul2l.
rewrite ler_subl_addr -ler_subl_addl; apply: le_trans (le_trans (across ⊕ along) offset).
rewrite positions /violation /ahead -dot_sumr !dots /α.
by move: (‖e‖²)^-1 => inverse; combine (lexx (0 : R)).
Qed.
End Constant.

Lemma constant_passes U (g : 'I_m -> R) e H (o : I -> R) x T : 0 < U ->
  (forall k, 0 <= g k) -> (forall i, gain a b (Constant U) z i <= g (row i)) ->
  U * (\sum_j (e · a j)⁺) <= H -> U * (\sum_j ((- e) · a j)⁺) <= H ->
  (forall i, let α := a i · e / ‖e‖² in
     U * (\sum_(j | row j != row i) ((a i - α *: e) · a j)⁺) + `|α| * H / 2 <= o i) ->
  let Q y := exists2 y', ‖y' - y‖ <= H / 2 / ‖e‖ &
    \sum_i (violation a b i y' - o i)⁺ <= (\sum_k g k) / (2 * U) in
  epochs a b row (Constant U) x T -> anchored z Q (2 * \sum_k g k) x T.
Proof.
move=> /[dup] Upos /ltW U0 g0 gains forward backward offsets Q.
apply: (@passes_anchored _ (violation a b) _ (fun k u => g k - 2 * U * u)) => //.
- by move=> k; rewrite mulr0 subr0.
- by move=> k u u0; combine (two_ge0 ⊗ U0 ⊗ u0).
- move=> j y y' on_j; rewrite max_r ?on_j.1 //.
  by rewrite (constant_change z on_j) -addrA ler_add2l ler_add2r.
move=> start finish time seen shift [added visits positions]; rewrite sumrB -mulr_sumr in added.
set total := \sum_k met _ _ _ in added.
have [small|/ltW large] := lerP (total * (2 * U)) (\sum_k g k); [left | right]; last first.
  by combine (added ⊕ large).
have [y near below] := shifted_start U0 visits forward backward positions offsets.
exists y => //; rewrite -ler_pdivl_mulr ?mulr_gt0 ?ltr0n // in small.
apply: le_trans small; rewrite sum_by_rows; apply: ler_sum => k _; apply: ler_sum => i /eqP<-.
exact: plus_le (plus_ge0 _) (le_trans (below i) (le_plus _)).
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
apply: (@passes_anchored _ _ distance_sign (fun k u => λ * u * (2 * s k - (2 - λ) * u))).
- by move=> k; rewrite mulr0 mul0r.
- by move=> k u _; apply: projection_gain.
- move=> j y _ [/distance_ge0 d0 [_ -> [_ ->]]] /=; rewrite max_r // projection_size.
  by rewrite projection_change //; combine (λ0 ⊗ d0 ⊗ two_ge0 ⊗ residuals j).
move=> start finish time seen shift []; pose u k := met (distance a b) k (seen k).
have u0 k : 0 <= u k by apply: met_ge0.
have -> : \sum_k λ * u k * (2 * s k - (2 - λ) * u k) =
    λ * (2 * (\row_k s k) · (\row_k u k) - (2 - λ) * ‖\row_k u k‖ ^+ 2).
  by rewrite length_squared sq_row dot_row !mulr_sumr -sumrB mulr_sumr; apply: eq_bigr => k _; ring.
move=> added visits positions.
have lowered i k : k != row i -> a i · shift k / ‖a i‖ <= λ * (M (row i) k * u k).
  case: (visits k) => [[j jk [v0 [η /addrI-> [_ ->]]]]|[+ _ _]]; last first.
    by rewrite -[RHS]addr0 => /addrI->; rewrite dotC dot0l mul0r !mulr_ge0.
  subst k; rewrite /u /met (@one_side _ distance_sign id) // eq_sym => /cosines cosine.
  have d0 := distance_ge0 v0; rewrite max_r // projection_size dotZr.
  by combine (λ0 ⊗ d0 ⊗ cosine); rewrite !gt_eqF ?length_gt0.
have drift i : distance a b i start <= distance a b i (seen (row i)) +
    \sum_(k | (time k < time (row i))%N) λ * (M (row i) k * u k).
  rewrite -ler_subl_addl -mulrBl -dot_centred positions addrC addKr dot_sumr mulr_suml.
  by apply: ler_sum => k earlier; apply: lowered; apply: contraTneq earlier => ->; rewrite ltnn.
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
Proof.
move=> U z g e H o x T opposite U0 g0 gains forward backward offsets G Q.
by apply: visits_return; apply: constant_passes.
Qed.

Theorem epochs_projection_proof : epochs_projection_statement a b row.
Proof.
move=> λ z s M Γ x T opposite /=; rewrite [λ * \sum_k _]mulr_sumr mulr_suml -sq_row.
move=> a0 λ2 s0 residuals symmetric Γ0 squares cosines.
by apply: visits_return; apply: projection_passes squares cosines.
Qed.
End Statements.
