(* Amaldi and Hauser's Theorems 6.1 and 7.1, corrected, and their forms in the bit length.
   They are derived from the ladder, which is sharper, and not by the paper's gauge. *)
Require Import Algebra Steps Gram Ladder ClosedForm.

Section Crude.
Variables (R : rcfType) (n : nat) (L : finType) (p : L -> vector R n).

Lemma dimension_small : n%:R <= √ (8 ^+ n) :> R.
Proof.
apply: le_of_squares; rewrite ?sqrtr_ge0 // sqr_sqrtr -!natrX ?ler0n // ler_nat.
by rewrite (expnS _ 1) expn1 (expnMn 2 4) leq_mul // ltnW // ltn_expl.
Qed.

Lemma crude_ladder k top start : bounds_kappa p k -> 0 <= top ->
  confines (lands p (fun=> top) 0) start (‖start‖² + (top * (k * √ (8 ^+ n))) ^+ 2).
Proof.
move=> [k0 kappa] top0; apply: ladder => B /[dup] /kappa small [free _].
have := @by_unrolling _ _ _ p (fun=> top) 0 top n B (lexx 0) top0 _ free (independent_size free).
rewrite top0 lexx => /(_ (fun _ _ => isT)); under eq_bigr do rewrite addr0 expr1n.
rewrite sumr_const card_ord => unrolled; have /andP[v0 _] := sines_range free.
have volume : 1 <= k ^+ 2 * sines p B.
  rewrite -(ler_pmul2r (gram_gt0 free)) mul1r {1}gram_sines //.
  by combine (v0 ⊗ small).
have wide := square_le (ler0n _ n) dimension_small.
move: (radius _ _ _ _) unrolled => r unrolled.
by combine (sqr_ge0 r ⊗ volume ⊕ sqr_ge0 k ⊗ (unrolled ⊕ sqr_ge0 top ⊗ wide)).
Qed.

Lemma short_move (a : vector R n) l c η U A y : a = c *: p l -> a · y <= 0 -> 0 <= η <= U -> ‖a‖ <=
  A ->
  lands p (fun=> U * A) 0 y (y + η *: a).
Proof.
move=> on_line violated /andP[η0 ηU] aA; apply: (lands_along on_line η0) => // r _; right.
rewrite !dots -/(sq a) -{1}length_squared.
by combine (violated ⊕ length_ge0 a ⊗ ler_pmul η0 (length_ge0 a) ηU aA).
Qed.
End Crude.

Lemma twice_the_larger (R : rcfType) n (x y : vector R n) r s :
  0 <= r -> r <= s -> ‖y‖² <= ‖x‖² + r ^+ 2 -> ‖y‖ <= 2 * max (‖x‖) s.
Proof.
move=> r0 rs; set M := max _ _; rewrite -(length_squared x) => bound.
have [xM rM] : ‖x‖ <= M /\ r <= M by rewrite !le_maxr lexx rs orbT.
apply: sqrt_le; first by rewrite mulr_ge0 ?two_ge0 // (le_trans r0).
by combine (bound ⊕ square_le (length_ge0 x) xM ⊕ square_le r0 rM ⊕ two_ge0 ⊗ sqr_ge0 M).
Qed.

Section Append.
Variables (R : rcfType) (n : nat).
Implicit Types (x y : vector R n) (s t : R).

Lemma dot_append x y s t : append x s · append y t = x · y + s * t.
Proof.
rewrite /dot big_split_ord big_ord1 /= !row_mxEr !mxE; congr (_ + _).
by apply: eq_bigr => j _; rewrite !row_mxEl.
Qed.
Lemma appendD x y s t : append x s + append y t = append (x + y) (s + t).
Proof. by rewrite add_row_mx -raddfD. Qed.
Lemma appendZ c x s : c *: append x s = append (c *: x) (c * s).
Proof. by rewrite scale_row_mx scalemx_const. Qed.
Lemma length_axis : ‖append (0 : vector R n) 1‖ = 1.
Proof. by rewrite /sq dot_append dot0l add0r mulr1 sqrtr1. Qed.
End Append.

Section Bits.
Variables (R : rcfType) (n : nat).

(* Some multiple of v, no shorter than v, is a whole vector of length at most T. *)
Definition cleared T (v : vector R n) := exists d, [/\ 1 <= d, whole (d *: v) & ‖d *: v‖ <= T].

Lemma digits_bound k : (k <= 2 ^ digits k)%N.
Proof. by case: k => // k; apply/ltnW/trunc_log_ltn. Qed.

Lemma clear_denominators (v : vector rat n) D (s : bool) : (\sum_j bits (v 0%R j) <= D)%N ->
  cleared (2 ^+ D) ((-1) ^+ s *: map_mx ratr v).
Proof.
move=> vD; pose den j := absz (denq (v 0 j)); pose d := (\prod_j den j)%N.
pose others j := (\prod_(k | k != j) den k)%N.
have entry j : (d%:R *: map_mx ratr v) 0 j = (numq (v 0 j))%:~R * (others j)%:R :> R.
  rewrite !mxE /d (bigD1 j) //= natrM -/(others j) /ratr {1}/den natr_absz gtr0_norm //.
  by move: (numq _) (denq_neq0 (v 0 j)) => z; rewrite -(intr_eq0 R); move: (denq _) => w ?; field.
exists d%:R; rewrite scalerA mulrC -scalerA; split.
- by rewrite ler1n prodn_gt0 // => j; rewrite absz_gt0.
- move=> j; rewrite mxE entry; exists ((-1) ^+ s * (numq (v 0 j) * (others j)%:R)).
  by rewrite !rmorphM rmorph_sign rmorph_nat.
rewrite lengthZ normr_sign mul1r.
pose E := (\sum_j (digits `|numq (v 0%R j)| + digits (den j)))%N.
apply: le_trans (@length_le _ _ _ (\row_j 2 ^+ E) _) _ => [j|].
  rewrite entry mxE normrM -intr_norm -natr_absz normr_nat -natrM -natrX ler_nat expn_sum
    (bigD1 j) //=.
  apply: leq_mul; last apply: leq_prod => k _.
    by rewrite (leq_trans (digits_bound _)) // leq_pexp2l // leq_addr.
  by rewrite (leq_trans (digits_bound _)) // leq_pexp2l // leq_addl.
apply: sqrt_le; rewrite ?exprn_ge0 ?two_ge0 // sq_row sumr_const card_ord -!natrX -mulrnA ler_nat.
have : (E + n <= D)%N by move: vD; rewrite big_split /= sum1_card card_ord.
move/(@leq_pexp2l 2 _ _ isT); rewrite expnD -leq_sqr expnMn; apply: leq_trans.
by rewrite leq_mul // expnAC ltnW // ltn_expl.
Qed.

Lemma cleared_lines (I : finType) (f : I -> vector R n) T : 1 <= T -> (forall i, cleared T (f i)) ->
  exists p : I -> vector R n,
  [/\ forall i, exists l c, f i = c *: p l, forall i, ‖f i‖ <= T & bounds_kappa p (T ^+ n)].
Proof.
move=> T1 /fin_all_exists[d clears]; have T0 := le_trans ler01 T1.
exists (fun i => d i *: f i); split=> [i|i|].
- exists i, (d i)^-1; have [/(lt_le_trans ltr01)/lt0r_neq0 d0 _ _] := clears i.
  by rewrite scalerK.
- have [d1 _] := clears i; apply: le_trans; rewrite lengthZ ler_pemull ?length_ge0 //.
  exact: le_trans (ler_norm _).
split=> [|B [free _]]; first exact: exprn_ge0.
have entries i : whole (d i *: f i) by have [] := clears i.
apply: le_trans (ler_pemulr (sqr_ge0 _) (gram_whole entries free)).
rewrite exprAC; apply: le_trans (ler_weexpn2l (exprn_ege1 2 T1) (independent_size free)).
elim: (B) => [|i B' IH]; rewrite ?big_nil // big_cons /= exprS ler_pmul ?sq_ge0 //.
  by apply: prodr_ge0 => *; apply: sq_ge0.
by rewrite -length_squared square_le ?length_ge0 //; have [] := clears i.
Qed.

Lemma power_ge1 D : 1 <= 2 ^+ D :> R.
Proof. by rewrite exprn_ege1 // ler1n. Qed.

Lemma powers (W : R) D e : 0 <= W -> (n.+1 <= e)%N ->
  W * 2 ^+ D * ((2 ^+ D) ^+ n * √ (8 ^+ n) + 1) <= W * (2 ^+ (e * D) * √ (8 ^+ n) + 2 ^+ D).
Proof.
move=> W0 /(ler_weexpn2l (power_ge1 D)) more.
rewrite -mulrA ler_wpmul2l // mulrDr mulr1 ler_add2r mulrA ler_wpmul2r ?sqrtr_ge0 //.
by rewrite -exprS mulnC exprM.
Qed.
End Bits.

Lemma widen_max (R : rcfType) (x y s t : R) : s <= t -> y <= 2 * max x s -> y <= 2 * max x t.
Proof.
move=> st /le_trans; apply; rewrite ler_wpmul2l ?two_ge0 //.
by rewrite le_maxl !le_maxr lexx st orbT.
Qed.

Section Theorems.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).

Lemma homogeneous (L : finType) (p : L -> vector R n) U A k x T :
  (forall i, exists l c, a i = c *: p l) ->
  (forall i, b i = 0) -> 0 <= U -> 0 <= A -> (forall i, ‖a i‖ <= A) -> bounds_kappa p k ->
  run (step a b (Bounded U)) x T -> ‖x T‖ <= 2 * max (‖x 0%N‖) (U * A * (k * √ (8 ^+ n) + 1)).
Proof.
move=> cover b0 U0 A0 lengths kappa moves; have top0 := mulr_ge0 U0 A0.
apply: (twice_the_larger _ _ (confined_run (seen := id) (crude_ladder _ kappa top0) moves _)).
- by rewrite !mulr_ge0 ?sqrtr_ge0 ?kappa.1.
- by rewrite ler_wpmul2l // ler_addl ler01.
move=> y _ [i [+ [η -> size]]]; rewrite /violation b0 subr_ge0 => violated.
by have [l [c on_line]] := cover i; apply: short_move on_line _ _ _.
Qed.

(* On (x, 1), a step is a move along its lifted side and then one along the last axis. *)
Lemma inhomogeneous (L : finType) (p : L -> vector R (n + 1)) U A k x T :
  (forall i, exists l c, lifted a b i = c *: p l) ->
  (forall i, ‖lifted a b i‖ <= A) -> bounds_kappa p k -> run (step a b (Bounded U)) x T ->
  ‖x T‖ <= 2 * max (‖append (x 0%N) 1‖) (1 + max U 1 * A * (k * √ (8 ^+ (n + 1)) + 1)).
Proof.
move=> cover lengths kappa moves; set W := max U 1.
have [UW W1] : U <= W /\ 1 <= W by rewrite !le_maxr !lexx orbT.
have A1 : 1 <= A by rewrite -(length_axis R n); apply: (lengths None).
have top1 := mulr_ege1 W1 A1; have top0 := le_trans ler01 top1.
have [kept [start keeps within]] := crude_ladder (append (x 0%N) 1) kappa top0.
apply: (@le_trans _ _ (‖append (x T) 1‖)).
  by apply: ler_wsqrtr; rewrite /sq dot_append mulr1 ler_addl ler01.
apply: (twice_the_larger _ _ (within _ _)).
- by rewrite mulr_ge0 // mulr_ge0 ?sqrtr_ge0 ?kappa.1.
- by combine (top0 ⊕ @ler01 R).
apply: (run_invariant (holds := fun _ y => kept (append y 1)) moves) => //
  _ y _ [i [v0 [η -> size]]] before.
have : kept (append y 1 + η *: lifted a b (Some i)).
  have [l [c on_line]] := cover (Some i); apply: keeps before;
    apply: short_move on_line _ _ (lengths _).
    by rewrite dot_append mulr1 subr_le0 -subr_ge0.
  by case/andP: size => -> /le_trans->.
apply: keeps; have [l [c /= on_line]] := cover None; exists l, (η * b i * c); split=> [|r _].
  by rewrite -scalerA -on_line !appendZ !appendD scaler0 addr0; congr append; ring.
right; rewrite -mulrA -dotZl normrM -(mulrA `|_|) -lengthZ -on_line length_axis dot_append dot0l.
by rewrite add0r mul0r addr0 !mulr1 (le_trans (ler_norm _)) // ler_pemulr.
Qed.

Theorem theorem_6_1_proof : theorem_6_1_statement a b.
Proof. by move=> U A k x T; apply: homogeneous => i; exists i, 1; rewrite scale1r. Qed.

Theorem theorem_7_1_proof : theorem_7_1_statement a b.
Proof. by move=> U A k x T; apply: inhomogeneous => i; exists i, 1; rewrite scale1r. Qed.

Theorem corollary_6_2_proof : corollary_6_2_statement a b.
Proof.
move=> m A U x T rows U0 moves; rewrite /=; set D := (\sum_k _)%N.
have b0 i : b i = 0 by have [k [s [_ ->]]] := rows i; rewrite rmorph0 mulr0.
have [i|p [cover lengths kappa]] := @cleared_lines _ _ _ a _ (power_ge1 R D).
  by have [k [s [-> _]]] := rows i; apply: clear_denominators; rewrite /D (bigD1 k) ?leq_addr.
apply: widen_max (homogeneous cover b0 U0 _ lengths kappa moves);
  last by rewrite exprn_ge0 ?two_ge0.
by apply: powers; rewrite // addn2.
Qed.

Theorem bound_7_2_proof : bound_7_2_statement a b.
Proof.
move=> m A c U x T rows moves; rewrite /=; set D := (\sum_k _)%N.
have [[i|]|p [cover lengths kappa]] := @cleared_lines _ _ _ (lifted a b) _ (power_ge1 R D).
- have [k [s [/= -> ->]]] := rows i; rewrite -mulrN -appendZ -rmorphN.
  rewrite /append -(map_const_mx ratr) -map_row_mx; apply: clear_denominators.
  rewrite big_split_ord big_ord1 /= row_mxEr mxE {2}/bits numqN denqN abszN -/(bits _).
  by under eq_bigr do rewrite row_mxEl; rewrite /D (bigD1 k) ?leq_addr.
- exists 1; rewrite scale1r length_axis power_ge1; split=> // j.
  by rewrite mxE; case: splitP => k _; rewrite mxE; [exists 0 | exists 1].
apply: widen_max (inhomogeneous cover lengths kappa moves); rewrite ler_add2l.
by apply: powers; rewrite ?le_maxr ?ler01 ?orbT // ltn_add2l.
Qed.
End Theorems.
