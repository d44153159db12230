(* From multipliers to a box around Q, and from the box to a radius. *)
Require Import Algebra Steps.

Lemma cauchy_sums (R : rcfType) (I : finType) (f g : I -> R) :
  \sum_i f i * g i <= √ (\sum_i f i ^+ 2) * √ (\sum_i g i ^+ 2).
Proof.
have := cauchy (\row_k f (enum_val (A := I) k)) (\row_k g (enum_val (A := I) k)).
rewrite dot_row !sq_row -(big_enum_val (fun i => f i * g i)).
by rewrite -(big_enum_val (fun i => f i ^+ 2)) -(big_enum_val (fun i => g i ^+ 2)).
Qed.

Theorem face_proof (R : rcfType) n (I : finType) (a : I -> vector R n) b : face_statement a b.
Proof.
move=> w y a0 w0 height.
have -> : height = \sum_i w i * violation a b i y.
  by rewrite /height dot_suml -big_split; apply: eq_bigr => i _; rewrite /violation /= !dots; ring.
split; last split.
- move=> o top below; rewrite mulr_sumr -big_split; apply: ler_sum => i _ /=.
  by combine (w0 i ⊗ le_plus (violation a b i y - o i) ⊕
    plus_ge0 (violation a b i y - o i) ⊗ below i).
- move=> δ near; rewrite mulr_sumr; apply: ler_sum => i _; rewrite violationE //.
  by combine (w0 i ⊗ length_ge0 (a i) ⊗ near i).
apply: le_trans (cauchy_sums _ _); apply: ler_sum => i _; rewrite violationE //.
by combine (w0 i ⊗ length_ge0 (a i) ⊗ le_plus (distance a b i y)).
Qed.

(* The e are a basis, so y = Σ c e. Then ‖y‖² = Σ c (e · y), and σ‖c‖ <= ‖y‖. *)
Lemma stretch (R : rcfType) n (e : 'I_n -> vector R n) σ y : 0 < σ ->
  (forall c : vector R n, σ * ‖c‖ <= ‖\sum_k c 0 k *: e k‖) -> σ * ‖y‖ <= ‖\row_k (e k · y)‖.
Proof.
move=> σ0 spread; pose E := \matrix_k e k.
have combination c : c *m E = \sum_k c 0 k *: e k.
  by rewrite mulmx_sum_row; apply: eq_bigr => k _; rewrite rowK.
have invertible : E \in unitmx.
  rewrite unitmxE unitfE; apply/det0P => -[c /length_gt0 c0 cE].
  by have := spread c; rewrite -combination cE sq0 sqrtr0 leNgt mulr_gt0.
have [c yc] : exists c, y = c *m E by exists (y *m invmx E); rewrite mulmxKV.
have := spread c; rewrite -combination -yc => short.
have [->|/length_gt0 y0] := eqVneq y 0; first by rewrite sq0 sqrtr0 mulr0 length_ge0.
have : ‖y‖ ^+ 2 <= ‖c‖ * ‖\row_k (e k · y)‖.
  apply: le_trans (cauchy _ _); rewrite length_squared /sq {1}yc combination dot_suml.
  by apply: ler_sum => k _; rewrite dotZl mxE.
move: (‖\row_k _‖) (length_ge0 (\row_k (e k · y))) => seen seen0 product.
by rewrite -(ler_pmul2l y0); combine (ltW σ0 ⊗ product ⊕ seen0 ⊗ short).
Qed.

Theorem box_proof (R : rcfType) n : box_statement R n.
Proof.
move=> e f w σ y spread tilt faces; have σ0 := le_lt_trans (sqrtr_ge0 _) tilt.
have within : ‖\row_k (e k · y)‖ <= ‖w + \row_k `|f k · y|‖.
  apply: length_le => k; rewrite !mxE ler_norml.
  move: (w 0 k) (faces k) => width [ahead]; rewrite !dots => behind.
  have := ler_norm (- (f k · y)); rewrite normrN;
    move: `|_| (normr_ge0 (f k · y)) => size size0 below.
  by apply/andP; split; [combine (behind ⊕ below) | combine (ahead ⊕ size0)].
have tilted : ‖\row_k `|f k · y|‖ <= √ (\sum_k ‖f k‖²) * ‖y‖.
  rewrite -sqrtrM ?sumr_ge0 // => [|k _]; last exact: sq_ge0.
  rewrite sq_row mulr_suml; apply/ler_wsqrtr/ler_sum => k _.
  by rewrite real_normK ?num_real ?cauchy_squared.
rewrite ler_pdivl_mulr ?subr_gt0 // mulrC mulrBl ler_subl_addr.
apply: le_trans (stretch y σ0 spread) (le_trans within (le_trans (triangle _ _) _)).
by rewrite ler_add2l.
Qed.
