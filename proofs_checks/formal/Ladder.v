(* The ladder and the centred ladder. A list B with a squared radius r has at x the term
   dist(x, span B)² + r. No step can raise the largest term, or rather: if every term is at most K
   before a step, then so it is after. *)
Require Import Algebra Steps Gram.

(* Some set holds the start, is kept by every move, and lies in the ball ‖y‖² <= K. *)
Definition confines (R : rcfType) n (move : vector R n -> vector R n -> Prop) start K :=
  exists kept : vector R n -> Prop,
  [/\ kept start, forall x y, move x y -> kept x -> kept y & forall y, kept y -> ‖y‖² <= K].

Lemma confined_run (R : rcfType) n (move : vector R n -> vector R n -> Prop) K
    X (step : X -> X -> Prop) (seen : X -> vector R n) x T :
  confines move (seen (x 0%N)) K -> run step x T ->
  (forall y y', step y y' -> move (seen y) (seen y')) -> ‖seen (x T)‖² <= K.
Proof.
move=> [kept [start keeps within]] steps moves; apply: within.
by apply: (run_invariant (holds := fun _ y => kept (seen y)) steps) => // _ y y' /moves/keeps.
Qed.

Section Descent.
Variables (R : rcfType) (n : nat) (L : finType) (p : L -> vector R n).
Variable has : seq L -> R -> Prop.
Implicit Types x y : vector R n.
Notation off B y := (outside (onto p B) y).

(* A move along line l is tame if, for each B that it could leave behind, either the move took r
   off ‖x‖², or l :: B has a radius that makes up for the new direction. *)
Definition tame x y := exists l t, y = x + t *: p l /\ forall B r,
  has B r -> ‖y *m onto p B‖² <= r -> 0 < t * off B (p l) · off B y ->
  ‖y‖² + r <= ‖x‖² \/
  exists2 r', has (l :: B) r' & r + (off B (p l) · off B y) ^+ 2 / ‖off B (p l)‖² <= r'.

Definition terms_below K x := forall B r, has B r -> ‖off B x‖² + r <= K.

Hypothesis ground : has [::] 0.

Lemma terms_bound K x : terms_below K x -> ‖x‖² <= K.
Proof. by move/(_ _ _ ground); rewrite outside0 addr0. Qed.

Lemma never_rises K x y : tame x y -> terms_below K x -> terms_below K y.
Proof.
move=> [l [t [moved rung]]] before.
have back : x = y + (- t) *: p l by rewrite moved scaleNr addrK.
have near B r : has B r -> ‖y *m onto p B‖² <= r -> ‖off B y‖² + r <= K.
  move=> Br close; have pP := onto_projector p B.
  have [falling|rising] := lerP (t * off B (p l) · off B y) 0.
    apply: le_trans (before _ _ Br); rewrite back outside_move sq_move.
    by combine (two_ge0 ⊗ falling ⊕ sqr_ge0 t ⊗ sq_ge0 (off B (p l))).
  have [fell|[r' /before + rr']] := rung B r Br close rising.
    by move=> *; combine (sq_outside_le pP y ⊕ fell ⊕ terms_bound before).
  have w0 : off B (p l) != 0 by apply: contraTneq rising => ->; rewrite dot0l mulr0 ltxx.
  rewrite back outside_move outside_grow_self // scaler0 addr0 outside_grow // sq_drop //.
  by apply: le_trans; rewrite -addrA ler_add2l addrC ler_subr_addr.
have yK : ‖y‖² <= K by have := near _ _ ground; rewrite outside0 addr0 mulmx0 sq0; apply.
move=> B r Br; have [|/ltW far] := lerP (‖y *m onto p B‖²) r; first exact: near.
by rewrite (sq_outside (onto_projector p B)); combine (yK ⊕ far).
Qed.

Theorem descent (move : vector R n -> vector R n -> Prop) start N :
  (forall x y, move x y -> tame x y) -> (forall B r, has B r -> r <= N) ->
  confines move start (‖start‖² + N).
Proof.
move=> all_tame top; exists (terms_below (‖start‖² + N)); split; last exact: terms_bound.
  by move=> B r /top; apply/ler_add/sq_outside_le/onto_projector.
by move=> x y /all_tame/never_rises; apply.
Qed.
End Descent.

Section Ladder.
Variables (R : rcfType) (n : nat) (L : finType) (p : L -> vector R n) (u : L -> R) (q : R).
Implicit Types x y : vector R n.
Notation radius := (radius p u q).

Definition cosine l B := √ (1 - sine2 p l B).

Lemma angle l B : independent p (l :: B) ->
  [/\ 0 < sine2 p l B, sine2 p l B = 1 - cosine l B ^+ 2,
      ‖outside (onto p B) (p l)‖² = sine2 p l B * ‖p l‖² & ‖p l *m onto p B‖ = cosine l B * ‖p l‖].
Proof.
rewrite independent_cons => /andP[/sq_gt0 height base]; have pP := onto_projector p B.
have long := lt_le_trans height (sq_outside_le pP (p l)).
have sine : sine2 p l B = ‖outside (onto p B) (p l)‖² / ‖p l‖².
  by rewrite /sine2 gram_cons -mulf_div (divff base) mulr1.
have sine1 : 0 <= 1 - sine2 p l B by rewrite subr_ge0 sine ler_pdivr_mulr // mul1r sq_outside_le.
split; first by rewrite sine divr_gt0.
- by rewrite sqr_sqrtr //; ring.
- by rewrite sine divfK // gt_eqF.
by rewrite -sqrtrM // sine sq_outside //; congr (√ _); field; rewrite gt_eqF.
Qed.

Lemma radius_ge0 B : 0 <= radius B.
Proof. by case: B => //= *; apply: sqrtr_ge0. Qed.

Lemma radius_cons l B : independent p (l :: B) -> radius (l :: B) ^+ 2 =
  radius B ^+ 2 + (u l + q * radius B + cosine l B * radius B) ^+ 2 / sine2 p l B.
Proof.
case/angle=> s0 + _ _; rewrite /= -/(cosine l B) => pythagoras.
set rhs := RHS; rewrite (_ : _ / _ = rhs); last first.
  by move: (lt0r_neq0 s0); rewrite /rhs pythagoras => ?; field.
by rewrite sqr_sqrtr // addr_ge0 ?sqr_ge0 // divr_ge0 ?sqr_ge0 ?ltW.
Qed.

Lemma extends_to_basis B : independent p B -> exists2 B', basis p B' & radius B ^+ 2 <=
  radius B' ^+ 2.
Proof.
have [k] := ubnP (n - size B); elim: k B => // k IH B room free.
have [l more|full] := pickP (fun l => independent p (l :: B)); last first.
  by exists B => //; split=> // l; rewrite full.
have [|B' full larger] := IH _ _ more; first by rewrite /= subnSK //; apply: independent_size more.
exists B' => //; apply: le_trans larger; have [/ltW s0 _ _ _] := angle more.
by rewrite radius_cons // ler_addl divr_ge0 ?sqr_ge0.
Qed.

(* A move along a line that ends within its overshoot, or else takes r² off ‖x‖². *)
Definition lands x y := exists l t, y = x + t *: p l /\ forall r, 0 <= r ->
  ‖y‖² + r ^+ 2 <= ‖x‖² \/ t * p l · y <= `|t| * ‖p l‖ * (u l + q * r).

Theorem ladder start N :
  (forall B, basis p B -> radius B ^+ 2 <= N) -> confines lands start (‖start‖² + N).
Proof.
move=> top; apply: (@descent _ _ _ p (fun B r => independent p B /\ r = radius B ^+ 2)).
- by rewrite independent_nil expr0n.
- move=> x y [l [t [moved landing]]]; exists l, t; split=> // B _ [free ->] close.
  have pP := onto_projector p B; set d := _ · _ => rising.
  have [|height] := landing _ (radius_ge0 B); [by left | right].
  have more : independent p (l :: B).
    by rewrite independent_cons free andbT; apply: contraTneq rising; rewrite /d => ->;
      rewrite dot0l mulr0 ltxx.
  exists (radius (l :: B) ^+ 2) => //; rewrite radius_cons // ler_add2l.
  have [s0 _ -> inside] := angle more; set e := _ + cosine l B * _.
  have t0 : 0 < `|t| by rewrite normr_gt0; apply: contraTneq rising => ->; rewrite mul0r ltxx.
  have : `|d| <= ‖p l‖ * e.
    rewrite -(ler_pmul2l t0) -normrM gtr0_norm //.
    have := dot_outside_le pP (t *: p l) y;
      rewrite outsideZ !(dotZl t) -scalemxAl lengthZ inside -/d.
    have := mulr_ge0 (ltW t0) (mulr_ge0 (sqrtr_ge0 _ : 0 <= cosine l B) (length_ge0 (p l))).
    move=> c0 /le_trans; apply; apply: le_trans (height ⊕ c0 ⊗ sqrt_le (radius_ge0 B) close) _.
    by rewrite -!mulrA -mulrDr ler_pmul2l // mulrCA -mulrDr.
  move/(square_le (normr_ge0 d)); rewrite real_normK ?num_real // exprMn length_squared => de.
  have [->|/sq_gt0 long] := eqVneq (p l) 0;
    first by rewrite sq0 mulr0 invr0 mulr0 divr_ge0 ?sqr_ge0 ?ltW.
  rewrite (ler_pdivr_mulr _ _ (mulr_gt0 s0 long)) (mulrA (_ / _)) divfK ?gt_eqF //.
  by rewrite (mulrC (e ^+ 2)).
by move=> B _ [/extends_to_basis[B' /top + larger] ->]; apply: le_trans.
Qed.

(* It is enough to know where a step ends as seen from its own side. *)
Lemma lands_along (a : vector R n) l c η x y : a = c *: p l -> 0 <= η -> y = x + η *: a ->
  (forall r, 0 <= r -> ‖y‖² + r ^+ 2 <= ‖x‖² \/ a · y <= ‖a‖ * (u l + q * r)) -> lands x y.
Proof.
move=> -> η0 moved landing; exists l, (η * c); split=> [|r /landing[]];
  [by rewrite -scalerA | by left |].
rewrite dotZl lengthZ normrM (ger0_norm η0) => height; right.
by have := η0 ⊗ height; rewrite !mulrA.
Qed.
End Ladder.

Section Statements.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Implicit Type steps : rule R.

Lemma growth_ge0 steps : 0 <= growth steps.
Proof. by rewrite /growth; case: (lerP _ 1) => // /ltW λ1;
  rewrite divr_ge0 ?sqrtr_ge0 ?subr_ge0. Qed.

Lemma short_landing steps i y y' : relaxation steps <= 1 -> step_on a b steps i y y' ->
  exists η, [/\ 0 <= η, y' = y + η *: a i & a i · y' <= b i + step_bound steps * ‖a i‖²].
Proof.
move=> /short_step/[apply] -[η [η0 moved]]; set μ := Num.min _ _; rewrite /violation => height.
have μW : μ <= step_bound steps by rewrite le_minl lexx orbT.
by exists η; split=> //; combine (height ⊕ sq_ge0 (a i) ⊗ μW).
Qed.

(* A projection from height h to h' = λβ - (λ - 1)h changes ‖x‖² by h'² - h². If h' is past the
   overshoot, the distance d moved is so long that this is at most -r². *)
Lemma over_relaxed (λ β d r : R) : 1 < λ -> λ < 2 -> 0 <= r ->
  β⁺ * (λ / (2 - λ)) + (λ - 1) / √ (λ * (2 - λ)) * r <= β + (λ - 1) * d ->
  λ * d * (2 * β - (2 - λ) * d) + r ^+ 2 <= 0.
Proof.
move=> λ1 λ2 r0 past; have λ0 := lt_trans ltr01 λ1; rewrite -subr_gt0 in λ1;
  rewrite -subr_gt0 in λ2.
have product := mulr_gt0 λ0 λ2; set k := √ _ in past; have k0 : 0 < k by rewrite sqrtr_gt0.
have e0 : 0 <= r / k by rewrite divr_ge0 // ltW.
have -> : r ^+ 2 = λ * (2 - λ) * (r / k) ^+ 2 by rewrite expr_div_n sqr_sqrtr ?ltW //
  mulrC divfK ?gt_eqF.
have long : r / k + 2 * β⁺ / (2 - λ) <= d.
  by rewrite -(ler_pmul2l λ1); combine (past ⊕ le_plus β); rewrite !gt_eqF.
move: (r / k) e0 long => e e0 long.
have ed : e <= d by apply: le_trans long; rewrite ler_addl divr_ge0 ?mulr_ge0 ?plus_ge0 ?two_ge0
  ?ltW.
have d0 := le_trans e0 ed.
combine (ltW product ⊗ (d0 ⊗ long ⊕ e0 ⊗ ed) ⊕ ltW λ0 ⊗ d0 ⊗ two_ge0 ⊗ le_plus β).
by rewrite gt_eqF.
Qed.

Lemma step_lands (L : finType) (p : L -> vector R n) u steps y y' :
  lines_cover a b p u steps -> step a b steps y y' -> lands p u (growth steps) y y'.
Proof.
move=> [λ2 [u0 cover]] [i on_i]; have [l [c [on_line]]] := cover i.
have [a0 _|a0] := eqVneq (a i) 0.
  exists l, 0; split=> [|r _]; last by right; rewrite normr0 !mul0r.
  by have [_ [η -> _]] := on_i; rewrite a0 scaler0 scale0r.
have long := length_gt0 a0; rewrite /overshoot /growth;
  case: (lerP (relaxation steps) 1) => λ1 small.
  have [η [η0 moved height]] := short_landing λ1 on_i.
  apply: (lands_along on_line η0 moved) => r _; right; rewrite mul0r addr0 mulrC.
  by rewrite mulr1 ler_pdivr_mulr // in small; apply: le_trans height (le_trans (le_plus _) small).
case: steps λ1 λ2 small on_i {cover} => [U|U|λ] /=; rewrite ?ltxx // => λ1 λ2.
rewrite mul0r addr0 => small [/distance_ge0 d0 [η moved [/andP[/ltW λ0 _] size]]].
rewrite {η}size projection_size in moved.
apply: (lands_along on_line _ moved) => [|r r0]; first by rewrite divr_ge0 ?length_ge0 // mulr_ge0.
have height : a i · y' = ‖a i‖ * (distance a b i 0 + (λ - 1) * distance a b i y).
  rewrite moved /distance /violation !dots (dotC _ 0) dot0l -/(sq _).
  by move: (length_squared (a i)) long; move: (‖a i‖) => len <- long; field; rewrite gt_eqF.
rewrite height ler_pmul2l //; case: (lerP (distance a b i 0 + _)) => [|/ltW past];
  [by right | left].
have := projection_change b λ y 0 a0; rewrite /= -moved !subr0 => ->.
rewrite -addrA ger_addl over_relaxed //; apply: le_trans past; rewrite ler_add2r.
by rewrite /distance /violation dotC dot0l subr0 -[X in max X _](mul0r (‖a i‖)^-1) -maxr_pmull
  ?invr_ge0 ?length_ge0.
Qed.

Theorem ladder_proof (L : finType) (p : L -> vector R n) u : ladder_statement a b p u.
Proof.
move=> steps N x T cover top moves; apply: (confined_run (seen := id) (ladder (x 0%N) top) moves).
by move=> y y'; apply: step_lands.
Qed.

Theorem centred_proof : centred_statement a b.
Proof.
move=> steps z has N x T short ground top rungs moves.
pose has' B r := independent a B /\ has B r.
apply: (confined_run (seen := fun y => y - z) (move := tame a has') _ moves) => [|y y' [i on_i]].
  by apply: (@descent _ _ _ a has') => [|//|B r [_ /top]] //; split; first exact: independent_nil.
have [η [η0 moved height]] := short_landing short on_i.
exists i, η; split=> [|B r [free Br] /ler_wsqrtr close]; first by rewrite moved addrAC.
have pP := onto_projector a B; set d := _ · _ => rising; right.
have d0 : 0 < d by rewrite ltNge; apply: contraTN rising => d0; rewrite -leNgt mulr_ge0_le0.
have more : independent a (i :: B).
  by rewrite independent_cons free andbT; apply: contraTneq d0; rewrite /d => ->;
    rewrite dot0l ltxx.
have /= := rungs B r i Br more; rewrite gram_cons (mulfK free) {1 2}sq_outside // subKr.
set E := _ + _ * √ r => rung.
have dE : d <= E.
  have := dot_outside_le pP (a i) (y' - z); rewrite -/d (dotDr y') dotNr /E /violation => normal.
  by combine (normal ⊕ height ⊕ length_ge0 (a i *m onto a B) ⊗ close).
have [r' Br' rr'] := rung (lt_le_trans d0 dE); exists r' => //; apply: le_trans rr'.
by rewrite ler_add2l ler_wpmul2r ?invr_ge0 ?sq_ge0 // square_le // ltW.
Qed.
End Statements.
