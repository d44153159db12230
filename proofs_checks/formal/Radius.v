(* The radius of Q: from multipliers by way of a box, or from a singular value. *)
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

Theorem ellipsoid_proof (R : rcfType) n (I : finType) (a : I -> vector R n) b :
  ellipsoid_statement a b.
Proof.
move=> rows P σ y z pP inner p spread.
pose distances x := \row_k distance a b (enum_val (A := rows) k) x.
have lengths x : \sum_(i | rows i) distance a b i x ^+ 2 = ‖distances x‖².
  by rewrite sq_row -(big_enum_val (fun i => distance a b i x ^+ 2)).
rewrite !lengths -[‖distances y‖]mul1r -normrN1 -lengthZ; apply: le_trans (triangle _ _).
apply: le_of_squares; rewrite ?length_ge0 // exprMn !length_squared; apply: le_trans spread _.
rewrite (big_enum_val (A := rows)); apply: ler_sum => k _; rewrite !mxE -expr2.
have in_L := inner _ (enum_valP k); rewrite -{1}in_L dot_inside // in_L.
by rewrite (dot_centred a b) mulrBl mulN1r addrC.
Qed.

Theorem eigenvalue_proof (R : rcfType) n : eigenvalue_statement R n.
Proof.
move=> M F least y symmetric D dominant.
have D_symmetric i j : D j i = D i j.
  have same : D^T = D by rewrite linearB /= symmetric trmx_mul trmxK.
  by rewrite -[in LHS]same mxE.
apply: (@le_trans _ _ ((y *m D) · y)); last first.
  by rewrite mulmxBr !dots ger_addl oppr_le0 dotE -!mulmxA -trmx_mul mulmxA -dotE sq_ge0.
clearbody D; pose off i j := if j != i then `|D i j| * y 0 i ^+ 2 / 2 else 0.
have entry i j : (if j == i then D i i * y 0 i ^+ 2 else 0) - off i j - off j i <=
    y 0 j * D j i * y 0 i.
  rewrite /off (eq_sym i j) (D_symmetric i j); case: eqVneq => [->|_] /=.
    by move: (y 0 i) (D i i) => s t; combine (lexx (0 : R)).
  move: (y 0 i) (y 0 j) (D i j) => s t d; have [d0|/ltW d0] := lerP 0 d.
    by rewrite ger0_norm //; combine (half_ge0 ⊗ d0 ⊗ sqr_ge0 (s + t)).
  by rewrite ler0_norm //; combine (half_ge0 ⊗ sqr_ge0 (s - t) ⊗ d0).
rewrite [X in _ <= X](eq_bigr (fun i => \sum_j y 0 j * D j i * y 0 i)); last first.
  by move=> i _; rewrite mxE mulr_suml.
apply: le_trans (ler_sum _ (fun i _ => ler_sum _ (fun j _ => entry i j))).
under eq_bigr do rewrite !sumrB; rewrite sumrB [X in _ - X]exchange_big -sumrB mulr_sumr.
apply: ler_sum => i _; rewrite -!big_mkcond big_pred1_eq -!mulr_suml /=.
by move: (y 0 i) (D i i) (dominant i) => s t margin; combine (sqr_ge0 s ⊗ margin).
Qed.

Theorem widening_proof (R : rcfType) n : widening_statement R n.
Proof.
move=> P y y' z pP; have -> : y - z = y' - z + (-1) *: (y' - y).
  by rewrite scaleN1r opprB [RHS]addrC addrA subrK.
rewrite mulmxDl -scalemxAl; apply: le_trans (triangle _ _) _.
rewrite ler_add2l lengthZ normrN1 mul1r; apply: ler_wsqrtr.
by rewrite -subr_ge0 -sq_outside // sq_ge0.
Qed.
