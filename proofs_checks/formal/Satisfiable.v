(* A theorem whose hypotheses nothing meets says nothing. These show that they can be met. *)
Require Import Algebra Gram Epochs.

Section Satisfiable.
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).

Definition usable (steps : rule R) :=
  match steps with Bounded U | Constant U => 0 <= U | Projection λ => 0 < λ < 2 end.

Lemma a_step_exists steps i y :
  usable steps -> 0 <= violation a b i y -> {y' | step_on a b steps i y y'}.
Proof.
case: steps => [U|U|λ] /= range v0; eexists; split=> //.
- by exists U; last by rewrite range lexx.
- by exists U.
by exists (λ * violation a b i y / ‖a i‖²); last by case/andP: range => -> /ltW.
Qed.

Theorem a_cyclic_run_exists m (row : I -> 'I_m.+1) steps start :
  usable steps -> exists2 x, x 0%N = start & forall T, epochs a b row steps x T.
Proof.
move=> range; have next k y : {y' | visit a b row steps k y y'}.
  case: (pickP (fun i => (row i == k) && (0 <= violation a b i y))) => [i /andP[/eqP ik]|none].
    by case/(a_step_exists range) => y' on_i; exists y'; left; exists i.
  by exists y; right; split=> // i /eqP ik; apply/ltW; have /= := none i; rewrite ik ltNge /= => ->.
exists (fun T => iteri T (fun t y => sval (next (inZp t) y)) start) => // T.
exists inZp => [s t pass [place]|t _]; last exact: svalP.
by rewrite (divn_eq s m.+1) pass place -divn_eq.
Qed.

Theorem a_farthest_step_exists steps i y : usable steps -> (forall j, a j != 0) ->
  0 <= distance a b i y -> exists y', farthest_step a b steps y y'.
Proof.
move=> range a0 d0; have [j _ farthest] := @arg_maxP _ _ _ i xpredT (fun j => distance a b j y) isT.
have [|y' on_j] := @a_step_exists steps j y range; last by exists y', j => // k; apply: farthest.
by have := le_trans d0 (farthest i isT); rewrite pmulr_lge0 // invr_gt0 length_gt0.
Qed.

Theorem ties_can_be_steps : ties_either_way a b enum_rank (fun i y => 0 <= violation a b i y).
Proof. by move=> i y; split=> [/ltW||j /enum_rank_inj]. Qed.

Theorem ties_can_be_passed m (row : I -> 'I_m) :
  sides_of_rows a b row -> ties_either_way a b row (fun i y => 0 < violation a b i y).
Proof.
move=> opposite i y; split=> [|/ltW|j same /ltW vi] //; apply: contraTeq => ji.
by rewrite -leNgt (other_side opposite ji).
Qed.

Theorem the_sides_are_lines steps :
  relaxation steps < 2 -> lines_cover a b a (fun i => (overshoot a b steps i)⁺) steps.
Proof.
by split=> //; split=> i; [apply: plus_ge0 | exists i, 1; rewrite scale1r le_plus].
Qed.

Theorem a_projector_on_the_inner_sides_exists (inner : seq I) :
  exists P, [/\ projector P, (P <= stack a inner)%MS & stack a inner *m P = stack a inner].
Proof.
by exists (onto a inner); have [] := onto_span a inner; split=> //; apply: onto_projector.
Qed.
End Satisfiable.

Theorem equalities_have_two_sides (R : rcfType) n m (A : 'I_m -> vector R n) (c : 'I_m -> R) :
  sides_of_rows (fun i : 'I_m * bool => if i.2 then - A i.1 else A i.1)
    (fun i => if i.2 then - c i.1 else c i.1) fst.
Proof. by move=> [k []] [l []] /= + same; rewrite same ?eqxx ?opprK. Qed.
