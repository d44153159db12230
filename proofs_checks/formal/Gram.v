(* The projector on the span of a list of vectors, by Gram and Schmidt, and Gram determinants. *)
Require Import Algebra.

Section Grow.
Variables (R : rcfType) (n : nat) (P : 'M[R]_n) (a : vector R n).
Hypothesis pP : projector P.
Let w := outside P a.

(* The projector on the range of P together with a. *)
Definition grow := P + (‖w‖²)^-1 *: (w^T *m w).

Lemma mul_grow (x : vector R n) : x *m grow = x *m P + (w · x / ‖w‖²) *: w.
Proof. by rewrite mulmxDr -scalemxAr mulmxA dotM mul_scalar_mx scalerA mulrC dotC. Qed.

Lemma outside_grow x : outside grow x = outside P x - (w · outside P x / ‖w‖²) *: w.
Proof.
have -> : w · outside P x = w · x by rewrite dot_outside // dot_inside // !dots.
by rewrite {1}/outside mul_grow opprD addrA.
Qed.

Lemma on_itself : (w · w / ‖w‖²) *: w = w.
Proof. by have [->|w0] := eqVneq w 0; rewrite ?scaler0 // divff ?scale1r // sq_eq0. Qed.

Lemma outside_grow_self : outside grow a = 0.
Proof. by rewrite outside_grow on_itself subrr. Qed.

Lemma projector_grow : projector grow.
Proof.
have wP : w *m P = 0 by apply: outside_projects_to0.
split; first by rewrite linearD linearZ /= trmx_mul trmxK pP.1.
rewrite {1}/grow mulmxDl -scalemxAl -mulmxA mul_grow wP add0r on_itself; congr (_ + _).
by rewrite mulmxDr pP.2 -scalemxAr mulmxA -{2}pP.1 -trmx_mul wP trmx0 mul0mx scaler0 addr0.
Qed.
End Grow.

Section Gram.
Variables (R : rcfType) (n : nat) (I : finType) (p : I -> vector R n).
Implicit Type B : seq I.

Fixpoint onto B : 'M[R]_n := if B is i :: B' then grow (onto B') (p i) else 0.

Lemma onto_projector B : projector (onto B).
Proof. by elim: B => [|i B]; [split; rewrite /= ?trmx0 ?mulmx0 | apply: projector_grow]. Qed.

Lemma normal_to_stack B x : stack p B *m onto B = stack p B ->
  stack p B *m (outside (onto B) x)^T = 0.
Proof.
have pP := onto_projector B.
by move<-; rewrite -mulmxA -{1}pP.1 -trmx_mul outside_projects_to0 // trmx0 mulmx0.
Qed.

Lemma onto_span B : (onto B <= stack p B)%MS /\ stack p B *m onto B = stack p B.
Proof.
elim: B => [|i B [within fixes]]; first by rewrite sub0mx mulmx0.
have /andP[has_new has_old] : (p i <= stack p (i :: B))%MS && (stack p B <= stack p (i :: B))%MS.
  by rewrite -col_mx_sub.
have within' := submx_trans within has_old; split.
  by rewrite addmx_sub // scalemx_sub // mulmx_sub // addmx_sub // eqmx_opp mulmx_sub.
rewrite /= (mul_col_mx (p i) (stack p B)); apply: (congr2 (@col_mx _ 1 _ _)).
  exact/esym/subr0_eq/outside_grow_self/onto_projector.
by rewrite mulmxDr fixes -scalemxAr mulmxA normal_to_stack // mul0mx scaler0 addr0.
Qed.

Lemma gram_nil : gram p [::] = 1.
Proof. exact: det_mx00. Qed.

(* Volume is base times height. *)
Lemma gram_cons i B : gram p (i :: B) = ‖outside (onto B) (p i)‖² * gram p B.
Proof.
have [/submxP[C PC] /(normal_to_stack (p i)) normal] := onto_span B.
pose shear : 'M_(1 + size B) := block_mx 1%:M (p i *m C) 0 1%:M.
have det_shear : \det shear = 1 by rewrite det_ublock !det1 mulr1.
have sheared : col_mx (p i) (stack p B) = shear *m col_mx (outside (onto B) (p i)) (stack p B).
  by rewrite mul_block_col !mul1mx mul0mx add0r -mulmxA -PC subrK.
transitivity (\det (col_mx (p i) (stack p B) *m (col_mx (p i) (stack p B))^T)) => //.
rewrite sheared trmx_mul mulmxA det_mulmx -mulmxA det_mulmx det_tr det_shear mul1r mulr1.
by rewrite tr_col_mx mul_col_row normal det_ublock dotM det_scalar1.
Qed.

Lemma independent_nil : independent p [::].
Proof. by rewrite /independent gram_nil oner_neq0. Qed.

Lemma independent_cons i B :
  independent p (i :: B) = (outside (onto B) (p i) != 0) && independent p B.
Proof. by rewrite /independent gram_cons mulf_eq0 negb_or sq_eq0. Qed.

Lemma gram_gt0 B : independent p B -> 0 < gram p B.
Proof.
rewrite lt_def -/(independent p B) => -> /=.
by elim: B => [|i B IH]; rewrite ?gram_nil ?ler01 // gram_cons mulr_ge0 ?sq_ge0.
Qed.

Lemma independent_size B : independent p B -> (size B <= n)%N.
Proof.
rewrite /independent -unitfE -unitmxE => /mxrank_unit <-.
exact: leq_trans (mxrankM_maxl _ _) (rank_leq_col _).
Qed.

Lemma stack_whole m (H : 'M_(m, n)) B : (forall i, exists2 c, whole c & p i = c *m H) ->
  exists Z, stack p B = map_mx intr Z *m H.
Proof.
move=> combination; elim: B => [|i B [Z IH]]; first by exists 0; rewrite map_mx0 mul0mx.
have [c /fin_all_exists[f cf] pi] := combination i; exists (col_mx (\row_j f j) Z).
rewrite (map_col_mx _ (\row_j f j) Z) (@mul_col_mx _ 1) -IH /= pi.
suff -> : c = map_mx intr (\row_j f j) by [].
by apply/rowP => j; rewrite !mxE.
Qed.

Lemma whole_ge1 (z : int) : 0 < z%:~R :> R -> 1 <= z%:~R :> R.
Proof. by rewrite ltr0z ler1z. Qed.

(* A sublattice of the same rank has a whole multiple of the covolume. *)
Lemma gram_sublattice m (H : 'M_(m, n)) B : (forall i, exists2 c, whole c & p i = c *m H) ->
  independent p B -> size B = m -> \det (H *m H^T) <= gram p B.
Proof.
move=> + /gram_gt0 + same; rewrite -{}same in H * => /(stack_whole B)[Z ZH].
rewrite /gram ZH trmx_mul mulmxA det_mulmx -(mulmxA _ H) det_mulmx det_tr det_map_mx /=.
rewrite mulrAC -intrM -expr2 => positive.
have [Z0|] := eqVneq (\det Z ^+ 2) 0; first by rewrite Z0 mul0r ltxx in positive.
move=> Z0; have Zpos : 0 < (\det Z ^+ 2)%:~R :> R by rewrite ltr0z lt_def Z0 sqr_ge0.
by rewrite ler_pmull ?whole_ge1 // -(pmulr_rgt0 _ Zpos).
Qed.

Lemma gram_whole B : (forall i, whole (p i)) -> independent p B -> 1 <= gram p B.
Proof.
move=> entries /gram_gt0; rewrite /gram.
have [i|Z ->] := @stack_whole n 1%:M B; first by exists (p i); rewrite ?mulmx1.
by rewrite mulmx1 map_trmx -map_mxM det_map_mx; apply: whole_ge1.
Qed.
End Gram.
