(* A run that keeps returning to a set Q is bounded, and most-violated runs do return. *)
Require Import Algebra Steps.

Section Anchors.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Implicit Types (y z : vector R n) (steps : rule R) (P : 'M[R]_n).

Lemma inner_step steps P i y y' z : a i *m P = a i -> step_on a b steps i y y' ->
  outside P (y' - z) = outside P (y - z).
Proof.
move=> inner [_ [η -> _]].
by rewrite addrAC outside_move {2}/outside inner subrr scaler0 addr0.
Qed.

(* An outer step that ends within ρ of z, as seen in L, has moved towards z outside L. *)
Lemma outer_step steps P i y y' z ρ c : projector P -> relaxation steps <= 1 ->
  ‖a i *m P‖ <= c -> violation a b i z + step_bound steps * (‖a i‖² + c ^+ 2) / 2 + ρ * c <= 0 ->
  step_on a b steps i y y' -> ‖(y' - z) *m P‖ <= ρ ->
  ‖outside P (y' - z)‖² <= ‖outside P (y - z)‖².
Proof.
move=> pP short ac deep on_i near; have W0 := step_bound_ge0 on_i.
have [η [η0 moved]] := short_step short on_i; set μ := Num.min _ _ => lands.
have [μη μW] : μ <= η /\ μ <= step_bound steps by rewrite !le_minl !lexx orbT.
have μ0 : 0 <= μ by rewrite le_minr η0.
have -> : y - z = y' - z + (- η) *: a i by rewrite addrAC moved scaleNr addrK.
rewrite (outside_move P _ (- η)) sq_move.
have height := dot_outside_le pP (a i) (y' - z); rewrite (dot_centred a b) in height.
have in_L := ler_pmul (length_ge0 _) (length_ge0 _) ac near.
have c2 := square_le (length_ge0 _) ac; rewrite length_squared in c2.
have room := addr_ge0 (sq_ge0 (a i)) (sqr_ge0 c).
have : 2 * outside P (a i) · outside P (y' - z) <= μ * ‖outside P (a i)‖².
  rewrite (sq_outside pP).
  by combine (two_ge0 ⊗ (height ⊕ in_L ⊕ lands ⊕ deep) ⊕ room ⊗ μW ⊕ μ0 ⊗ c2).
by move=> back; combine (η0 ⊗ (back ⊕ sq_ge0 (outside P (a i)) ⊗ μη)).
Qed.

(* The part of ‖x - z‖² outside L stays small as long as the bound holds, and so in Q the whole is
   at most "base". What is left is to show that the run climbs no more than the slack from there. *)
Definition protects steps z (Q kept : vector R n -> Prop) base slack :=
  (forall y y', step a b steps y y' -> kept y -> ‖y' - z‖² <= base + slack -> kept y') /\
  (forall y, kept y -> Q y -> ‖y - z‖² <= base).

Lemma each_bound steps z Q slack start (holds : R -> Prop) :
  (forall (kept : vector R n -> Prop) base, kept start -> ‖start - z‖² <= base ->
     protects steps z Q kept base slack -> holds (base + slack)) ->
  for_each_bound a b steps z Q slack start holds.
Proof.
move=> enough P r ρ pP r0 Qr C; split=> [inner|ρ0 ρ2 outer].
  apply: (enough (fun y => outside P (y - z) = outside P (start - z))) => //.
    by rewrite le_maxr lexx.
  split=> [y y' [i /(inner_step z (inner i))->] //|y level /Qr in_L].
  by rewrite le_maxr -sq_outside // -level sq_outside // -ler_subl_addl subKr in_L orbT.
apply: (enough (fun y => ‖outside P (y - z)‖² <= C)); rewrite ?ler_addl ?sq_outside_le //.
split=> [y y' [i on_i] before within|y + /Qr in_L]; last first.
  by rewrite sq_outside // => off_L; combine (off_L ⊕ in_L).
have [inner|[short [c ac deep]]] := outer i; first by rewrite (inner_step z inner on_i).
have [near|/ltW far] := lerP (‖(y' - z) *m P‖²) (ρ ^+ 2).
  by apply: le_trans before; apply/(outer_step pP short ac deep on_i)/sqrt_le.
by rewrite sq_outside //; combine (within ⊕ far ⊕ ρ2).
Qed.

Theorem anchor_proof : anchor_statement a b.
Proof.
move=> steps z Q slack x T [moves anchors]; apply: each_bound => kept base start low [keeps in_Q].
have within t : (t <= T)%N -> (forall s, (s < t)%N -> kept (x s)) -> ‖x t - z‖² <= base + slack.
  move=> /anchors[s anchor rise] earlier; apply: le_trans rise _; rewrite ler_add2r.
  by case: anchor => [->|[/earlier/in_Q]] //; apply.
suff always t : (t <= T)%N -> kept (x t) by apply: within => // s /ltnW/always.
elim/ltn_ind: t => -[//|t IH tT].
have earlier s : (s < t.+1)%N -> kept (x s) by move=> st; apply/IH/(leq_trans (ltnW st)).
have [->|/keeps] := moves t tT; first exact: earlier.
by apply; [apply: earlier | apply: within].
Qed.

(* Watch the run every m steps. If it climbs at most G between looks, and not at all from one
   look outside Q to the next, then it is never more than G above an anchor when it is seen. *)
Lemma anchored_at_looks z (Q : vector R n -> Prop) G x m k : 0 <= G ->
  (forall j, (j < k)%N -> let y := x (j * m)%N in let y' := x (j.+1 * m)%N in
     Q y /\ ‖y' - z‖² <= ‖y - z‖² + G \/ ‖y' - z‖² <= ‖y - z‖²) -> (0 < m)%N ->
  exists2 s, s = 0%N \/ (s < k * m)%N /\ Q (x s) & ‖x (k * m)%N - z‖² <= ‖x s - z‖² + G.
Proof.
move=> G0 + m0; elim: k => [_|k IH looks]; first by exists 0%N; [left | rewrite ler_addl].
have later : (k * m < k.+1 * m)%N by rewrite ltn_mul2r m0 /=.
have [[inQ rise]|fall] := looks k (ltnSn k); first by exists (k * m)%N; first right.
have [j /ltnW/looks //|s anchor rise] := IH; exists s; last exact: le_trans rise.
by case: anchor => [|[/ltn_trans/(_ later)]]; [left | right].
Qed.

Theorem most_violated_proof : most_violated_statement a b.
Proof.
move=> steps z δ g x T a0 g0 gains threshold moves.
split=> [t /moves[i on_i _]|t tT]; first by right; exists i.
rewrite -[t]muln1.
apply: (anchored_at_looks (Q := fun y => forall i, distance a b i y <= δ)) => // j jt.
rewrite !muln1 /=; have [i on_i farthest] := moves j (leq_trans jt tT).
have λ2 : relaxation steps < 2.
  by case: (steps) threshold => [||λ []] //= *; rewrite ltr1n.
have [near|/ltW far] := lerP (distance a b i (x j)) δ; [left; split | right].
- by move=> k; apply: le_trans near.
- by combine (step_gain z λ2 on_i ⊕ plus_le g0 (gains i)).
case: steps {gains moves λ2} threshold on_i => [//|U /(_ i) small|λ [λ2 /(_ i) small]] on_i.
  rewrite (constant_change z on_i) (violationE b _ (a0 i)); have /= U0 := step_bound_ge0 on_i.
  by rewrite /= in small *; combine (small ⊕ two_ge0 ⊗ U0 ⊗ length_ge0 (a i) ⊗ far).
have [/distance_ge0 d0 [_ -> [/andP[/ltW λ0 _] ->]]] := on_i.
rewrite projection_size projection_change //; rewrite -subr_gt0 in λ2.
by combine (λ0 ⊗ d0 ⊗ (small ⊕ ltW λ2 ⊗ far)).
Qed.
End Anchors.
