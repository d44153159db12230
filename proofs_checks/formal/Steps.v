(* What one step does to the distance from a centre z. Summing that gives fejer and horizon. *)
Require Import Algebra.

Lemma run_invariant X (step : X -> X -> Prop) x T (holds : nat -> X -> Prop) :
  run step x T -> holds 0%N (x 0%N) ->
  (forall t y y', step y y' -> holds t y -> holds t.+1 y') -> holds T (x T).
Proof.
move=> + start keeps; elim: T => // T IH steps.
by apply: keeps (steps T _) (IH _) => // t /ltnW/steps.
Qed.

Section Steps.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Implicit Types (y z : vector R n) (steps : rule R).
Notation violation := (violation a b).
Notation distance := (distance a b).
Notation step_on := (step_on a b).

Lemma violation_move i y η w : violation i (y + η *: w) = violation i y - η * a i · w.
Proof. by rewrite /Statements.violation !dots; ring. Qed.

Lemma dot_centred i y z : a i · (y - z) = violation i z - violation i y.
Proof. by rewrite /Statements.violation !dots; ring. Qed.

Lemma change i y z η : ‖y + η *: a i - z‖² =
  ‖y - z‖² + 2 * η * (violation i z - violation i y) + η ^+ 2 * ‖a i‖².
Proof. by rewrite addrAC sq_move dot_centred. Qed.

Lemma violationE i y : a i != 0 -> violation i y = distance i y * ‖a i‖.
Proof. by move=> a0; rewrite divfK // gt_eqF ?length_gt0. Qed.

Lemma distance_ge0 i y : 0 <= violation i y -> 0 <= distance i y.
Proof. by move=> v0; rewrite divr_ge0 ?length_ge0. Qed.

(* Every step is one of two kinds. A projection on a zero row is a step of size 0. *)
Variant step_kind steps i y : vector R n -> Prop :=
| Sized η of 0 <= η & η <= step_bound steps & (if steps is Projection _ then a i = 0 else True) :
    step_kind steps i y (y + η *: a i)
| Projected λ of steps = Projection λ & 0 < λ & λ <= 2 & a i != 0 :
    step_kind steps i y (y + (λ * distance i y / ‖a i‖) *: a i).

Lemma projection_size λ i y : λ * violation i y / ‖a i‖² = λ * distance i y / ‖a i‖.
Proof. by rewrite -{1}length_squared invfM !mulrA. Qed.

Lemma stepP steps i y y' : step_on steps i y y' -> step_kind steps i y y'.
Proof.
case=> _ [η ->]; case: steps => [U /andP[]|U [U0 ->]|λ [/andP[λ0 λ2] ->]]; try by left.
have [a0|a0] := eqVneq (a i) 0; last by rewrite projection_size; right.
by left; rewrite //= a0 sq0 invr0 mulr0.
Qed.

Lemma step_bound_ge0 steps i y y' : step_on steps i y y' -> 0 <= step_bound steps.
Proof. by case=> _ [η _]; case: steps => [U /andP[/le_trans]|U []|] //=; apply. Qed.

Lemma projection_change λ i y z : a i != 0 -> let d := distance i y in
  ‖y + (λ * d / ‖a i‖) *: a i - z‖² = ‖y - z‖² + λ * d * (2 * distance i z - (2 - λ) * d).
Proof.
move=> a0 /=; rewrite change !(violationE _ a0) -[X in _ ^+ 2 * X]length_squared.
by field; rewrite gt_eqF ?length_gt0.
Qed.

Lemma constant_change U i y y' z : step_on (Constant U) i y y' ->
  ‖y' - z‖² = ‖y - z‖² + gain a b (Constant U) z i - 2 * U * violation i y.
Proof. by case=> _ [_ -> [_ ->]]; rewrite change /=; ring. Qed.

(* A projection by at most the whole distance, or a step of at most U. *)
Lemma short_step steps i y y' : relaxation steps <= 1 -> step_on steps i y y' ->
  exists η, [/\ 0 <= η, y' = y + η *: a i & - violation i y' <= Num.min η (step_bound steps) * ‖a
    i‖²].
Proof.
move=> short /[dup] -[v0 _] /stepP kind; case: kind short => [η η0 ηU _ _|λ -> λ0 _ a0 /= λ1].
  by exists η; split; rewrite // violation_move min_l // -/(sq _); combine v0.
have η0 : 0 <= λ * distance i y / ‖a i‖.
  by rewrite divr_ge0 ?length_ge0 // mulr_ge0 ?(distance_ge0 v0) ?ltW.
eexists; split; [exact: η0 | by [] |].
rewrite min_r // violation_move -projection_size divfK ?sq_eq0 //.
by combine (v0 ⊗ λ1).
Qed.

Theorem fejer_proof : fejer_statement a b.
Proof.
move=> steps z x T deep steps_taken.
suff /ler_wsqrtr closer : ‖x T - z‖² <= ‖x 0%N - z‖².
  by have := triangle z (x T - z); rewrite [z + _]addrC subrK => tri; combine (tri ⊕ closer).
apply: (run_invariant (holds := fun _ y => ‖y - z‖² <= _) steps_taken) => // _ y y' [i on_i].
apply: le_trans; have [v0 _] := on_i.
case/stepP: on_i (deep i) => [η η0 ηU _ room|λ -> /ltW λ0 λ2 a0].
  by rewrite change; combine (η0 ⊗ (two_ge0 ⊗ (room ⊕ v0) ⊕ sq_ge0 (a i) ⊗ ηU)).
rewrite !mul0r addr0 (violationE _ a0) pmulr_lle0 ?length_gt0 // projection_change // => room.
by have d0 := distance_ge0 v0; combine (λ0 ⊗ d0 ⊗ (two_ge0 ⊗ room ⊕ d0 ⊗ λ2)).
Qed.

(* The parabola λd(2s - (2 - λ)d) in d has its top at s/(2 - λ). *)
Lemma projection_gain (λ d s : R) : 0 < λ -> λ < 2 ->
  λ * d * (2 * s - (2 - λ) * d) <= λ * s ^+ 2 / (2 - λ).
Proof.
rewrite -[λ < 2]subr_gt0 => λ0 λ2.
by combine (ltW (divr_gt0 λ0 λ2) ⊗ sqr_ge0 (s - (2 - λ) * d)); rewrite gt_eqF.
Qed.

Lemma sized_gain U η i y z : 0 <= violation i y -> 0 <= η -> η <= U ->
  ‖y + η *: a i - z‖² <= ‖y - z‖² + (2 * U * violation i z + U ^+ 2 * ‖a i‖²)⁺.
Proof.
move=> v0 η0 ηU; pose slope := 2 * violation i z + U * ‖a i‖².
have : η * slope <= (U * slope)⁺.
  rewrite le_maxr; have [down|/ltW up] := lerP slope 0; first by rewrite mulr_ge0_le0.
  by rewrite ler_wpmul2r ?orbT.
have -> : U * slope = 2 * U * violation i z + U ^+ 2 * ‖a i‖² by rewrite /slope; ring.
by rewrite change /slope => top; combine (top ⊕ η0 ⊗ (two_ge0 ⊗ v0 ⊕ sq_ge0 (a i) ⊗ ηU)).
Qed.

Lemma step_gain steps i y y' z : relaxation steps < 2 -> step_on steps i y y' ->
  ‖y' - z‖² <= ‖y - z‖² + (gain a b steps z i)⁺.
Proof.
move=> λ2 /[dup] -[v0 _] /stepP kind; case: kind λ2 => [η η0 ηU sized _|λ -> λ0 _ a0 /= λ2].
  case: steps ηU sized => [U|U|λ] /= ηU; try by move=> _; apply: sized_gain.
  by move->; rewrite scaler0 addr0 ler_addl plus_ge0.
rewrite projection_change // ler_add2l; apply: le_trans (le_plus _).
apply: le_trans (projection_gain (distance i y) _ λ0 λ2).
by combine (ltW λ0 ⊗ distance_ge0 v0 ⊗ two_ge0 ⊗ le_plus (distance i z)).
Qed.

Theorem horizon_proof : horizon_statement a b.
Proof.
move=> steps z g x T λ2 g0 gains steps_taken.
apply: (run_invariant (holds := fun t y => ‖y - z‖² <= _ + t%:R * g) steps_taken).
  by rewrite mul0r addr0.
move=> t y y' [i /(step_gain z λ2) added] before.
by rewrite mulrSr; combine (before ⊕ added ⊕ plus_le g0 (gains i)).
Qed.
End Steps.
