(* Everything that is machine-checked, with every definition that it uses. The other files hold
   only proofs: Coq checks that each X_statement below has an X_proof that assumes nothing.

   How to read it
     f x y                 f(x, y)                   t *: x        a number times a vector
     H -> K -> C           if H and K, then C        x *m P        a row vector times a matrix
     /\  \/  ~~            and, or, not              x 0 j         entry j of the row vector x
     exists2 y, H & K      some y has H and K        t ^+ k        a power
     'I_m                  {0, ..., m - 1}           t⁺            max(0, t)
     finType               any finite set            k%:R, k%:~R   a whole number, as a real
     i :: B,  [::]         i and then B; no items    (...)%N       in whole numbers
   Division by 0 gives 0. Each statement holds for all values of the Variables of its Section.
   R is any real closed field, such as the real numbers. *)
From mathcomp Require Import all_ssreflect all_algebra.
Set Implicit Arguments. Unset Strict Implicit. Unset Printing Implicit Defensive.
Local Open Scope ring_scope.

Notation "√ t" := (Num.sqrt t) (at level 9, t at level 9, format "√ t").
Notation "t ⁺" := (Num.max 0 t) (at level 2, left associativity, format "t ⁺").
Notation max := Num.max.
Notation vector R n := 'rV[R]_n.

(** Vectors *)

Definition dot (R : rcfType) n (x y : vector R n) : R := \sum_j x 0 j * y 0 j.
Notation "x · y" := (dot x y) (at level 38, no associativity).
Definition sq (R : rcfType) n (x : vector R n) := x · x.
Notation "‖ x ‖²" := (sq x) (at level 15, x at level 99, format "‖ x ‖²").
Notation "‖ x ‖" := (√ (sq x)) (at level 15, x at level 99, format "‖ x ‖").

Section Vectors.
Variables (R : rcfType) (n : nat) (I : finType) (p : I -> vector R n).

(* The matrix whose rows are the p i that B lists, and the square of the volume that they span. *)
Fixpoint stack (B : seq I) : 'M_(size B, n) := if B is i :: B' then col_mx (p i) (stack B') else 0.
Definition gram B := \det (stack B *m (stack B)^T).
Definition independent B := gram B != 0.
Definition basis B := independent B /\ forall i, ~~ independent (i :: B).
(* k is at least κ̂. *)
Definition bounds_kappa k :=
  0 <= k /\ forall B, basis B -> \prod_(i <- B) ‖p i‖² <= k ^+ 2 * gram B.
Definition whole (x : vector R n) := forall j, exists z : int, x 0 j = z%:~R.
(* The matrix of an orthogonal projection. *)
Definition projector (P : 'M[R]_n) := P^T = P /\ P *m P = P.
End Vectors.

(** Runs *)

Inductive rule (R : Type) := Bounded (U : R) | Constant (U : R) | Projection (λ : R).

(* x 0, x 1, ..., x T is a run. A bound on x T for every T is a bound on every iterate. *)
Definition run X (step : X -> X -> Prop) (x : nat -> X) T :=
  forall t, (t < T)%N -> step (x t) (x t.+1).

Section System.
(* The sides a i · x >= b i, where an equality gives two. A side may be listed many times. *)
Variables (R : rcfType) (n : nat) (I : finType) (a : I -> vector R n) (b : I -> R).
Implicit Types (x : nat -> vector R n) (y z : vector R n) (steps : rule R).

Definition violation i y := b i - a i · y.
Definition distance i y := violation i y / ‖a i‖.

(* A step is allowed when a · y = b, so > and >= are both covered. *)
Definition step_on steps i y y' := 0 <= violation i y /\ exists2 η, y' = y + η *: a i &
  match steps with
  | Bounded U => 0 <= η <= U
  | Constant U => 0 <= U /\ η = U
  | Projection λ => 0 < λ <= 2 /\ η = λ * violation i y / ‖a i‖²
  end.
Definition step steps y y' := exists i, step_on steps i y y'.

(* U, or 0 for projections; and λ, or 1 for other steps. *)
Definition step_bound steps := match steps with Bounded U | Constant U => U | _ => 0 end.
Definition relaxation steps := if steps is Projection λ then λ else 1.

(** fejer and horizon *)

Definition fejer_statement := forall steps z x T,
  (forall i, violation i z + step_bound steps * ‖a i‖² / 2 <= 0) ->
  run (step steps) x T -> ‖x T‖ <= ‖z‖ + ‖x 0%N - z‖.

(* The most that a step on side i adds to ‖y - z‖², if this is positive. *)
Definition gain steps z i := match steps with
  | Bounded U | Constant U => 2 * U * violation i z + U ^+ 2 * ‖a i‖²
  | Projection λ => λ * (distance i z)⁺ ^+ 2 / (2 - λ)
  end.

Definition horizon_statement := forall steps z g x T,
  relaxation steps < 2 -> 0 <= g -> (forall i, gain steps z i <= g) ->
  run (step steps) x T -> ‖x T - z‖² <= ‖x 0%N - z‖² + T%:R * g.

(** ladder, its closed form, and lattice *)

Definition overshoot steps i := let λ := relaxation steps in
  (b i + step_bound steps * ‖a i‖²)⁺ / ‖a i‖ * (if λ <= 1 then 1 else λ / (2 - λ)).
Definition growth steps := let λ := relaxation steps in
  if λ <= 1 then 0 else (λ - 1) / √ (λ * (2 - λ)).

Section Lines.
(* Each side is a multiple of some line p l, and has an overshoot of at most u l. *)
Variables (L : finType) (p : L -> vector R n) (u : L -> R).
Definition lines_cover steps := relaxation steps < 2 /\ (forall l, 0 <= u l) /\
  forall i, exists l c, a i = c *: p l /\ overshoot steps i <= u l.

(* The squared sine of the angle between line l and the span of B. *)
Definition sine2 l B := gram p (l :: B) / (‖p l‖² * gram p B).
(* The ladder's recursion along B, from its last item to its first. *)
Fixpoint radius q B : R :=
  if B is l :: B' then
    let r := radius q B' in let v := u l + q * r in let c := √ (1 - sine2 l B') in
    √ ((r ^+ 2 + 2 * v * c * r + v ^+ 2) / sine2 l B')
  else 0.

Definition ladder_statement := forall steps N x T, lines_cover steps ->
  (forall B, basis p B -> radius (growth steps) B ^+ 2 <= N) ->
  run (step steps) x T -> ‖x T‖² <= ‖x 0%N‖² + N.

Definition closed_factor (q : R) m B :=
  if (q == 0) && (1 < m)%N then (m%:R / m.-1%:R) ^+ m.-1 * (\sum_(l <- B) u l ^+ 2)
  else ((\big[max/0]_(l <- B) u l) * (\sum_(j < m) (1 + q) ^+ j)) ^+ 2.

Definition closed_form_statement := forall q m B,
  0 <= q -> (forall l, 0 <= u l) -> independent p B -> (size B <= m)%N ->
  radius q B ^+ 2 * gram p B <= closed_factor q m B * (\prod_(l <- B) ‖p l‖²).

(* V is the squared covolume of a lattice of the same rank that holds the lines, or else 1. *)
Definition lattice_statement := forall steps m V N x T, lines_cover steps ->
  (exists H : 'M_(m, n), V = \det (H *m H^T) /\ (forall B, basis p B -> size B = m) /\
     forall l, exists2 c, whole c & p l = c *m H) \/
  (V = 1 /\ (forall B, basis p B -> (size B <= m)%N) /\ forall l, whole (p l)) ->
  0 <= N -> (forall B, basis p B ->
     closed_factor (growth steps) m B * (\prod_(l <- B) ‖p l‖²) <= N * V) ->
  run (step steps) x T -> ‖x T‖² <= ‖x 0%N‖² + N.
End Lines.

(** centred. "has B r" says that the list B of sides has the squared radius r. *)

Definition centred_statement := forall steps z (has : seq I -> R -> Prop) N x T,
  relaxation steps <= 1 -> has [::] 0 -> (forall B r, has B r -> r <= N) ->
  (forall B r i, has B r -> independent a (i :: B) ->
     let w := gram a (i :: B) / gram a B in
     let E := violation i z + step_bound steps * ‖a i‖² + √ (‖a i‖² - w) * √ r in
     0 < E -> exists2 r', has (i :: B) r' & r + E ^+ 2 / w <= r') ->
  run (step steps) x T -> ‖x T - z‖² <= ‖x 0%N - z‖² + N.

(** paper and bitlength: Amaldi and Hauser's theorems, corrected. √(8^n) is their 2^(3n/2). *)

(* (y, t); and the rows (a, -b) together with (0, 1). Below, A bounds the lengths of the rows. *)
Definition append y (t : R) : vector R (n + 1) := row_mx y (const_mx t).
Definition lifted (i : option I) := if i is Some i then append (a i) (- b i) else append 0 1.

Definition theorem_6_1_statement := forall U A k x T,
  (forall i, b i = 0) -> 0 <= U -> 0 <= A -> (forall i, ‖a i‖ <= A) -> bounds_kappa a k ->
  run (step (Bounded U)) x T ->
  ‖x T‖ <= 2 * max (‖x 0%N‖) (U * A * (k * √ (8 ^+ n) + 1)).

Definition theorem_7_1_statement := forall U A k x T,
  (forall i, ‖lifted i‖ <= A) -> bounds_kappa lifted k -> run (step (Bounded U)) x T ->
  ‖x T‖ <= 2 * max (‖append (x 0%N) 1‖) (1 + max U 1 * A * (k * √ (8 ^+ (n + 1)) + 1)).

(* The binary digits of a whole number, and the bits of a fraction in lowest terms. *)
Definition digits (k : nat) := if k is 0%N then 0%N else (trunc_log 2 k).+1.
Definition bits (t : rat) := (digits `|numq t| + digits `|denq t| + 1)%N.
(* Each side is one of the rational rows A k · x >= c k, or its opposite. *)
Definition sides_from m (A : 'I_m -> vector rat n) (c : 'I_m -> rat) :=
  forall i, exists k (s : bool),
    a i = (-1) ^+ s *: map_mx ratr (A k) /\ b i = (-1) ^+ s * ratr (c k).

Definition corollary_6_2_statement := forall m A U x T,
  sides_from A (fun=> 0) -> 0 <= U -> run (step (Bounded U)) x T ->
  let D := (\sum_(k < m) \sum_j bits (A k 0%R j))%N in
  ‖x T‖ <= 2 * max (‖x 0%N‖) (U * (2 ^+ ((n + 2) * D) * √ (8 ^+ n) + 2 ^+ D)).

Definition bound_7_2 W D y := 2 * max (‖append y 1‖)
  (1 + W * (2 ^+ ((n + 3) * D) * √ (8 ^+ (n + 1)) + 2 ^+ D)).
Definition bound_7_2_statement := forall m A c U x T,
  sides_from A c -> run (step (Bounded U)) x T ->
  let D := (\sum_(k < m) (\sum_j bits (A k 0%R j) + bits (c k)))%N in
  ‖x T‖ <= bound_7_2 (max U 1) D (x 0%N).

(** epochs, most-violated and random *)

(* Up to time T, ‖x - z‖² is within the slack of its value at an anchor: at the start, or at an
   earlier time in Q. *)
Definition anchored z (Q : vector R n -> Prop) slack x T := forall t, (t <= T)%N ->
  exists2 s, s = 0%N \/ (s < t)%N /\ Q (x s) & ‖x t - z‖² <= ‖x s - z‖² + slack.

(* Each order below gives this, for its own Q and slack, and anchor_statement then gives a bound. *)
Definition returns steps z Q slack x T :=
  run (fun y y' => y' = y \/ step steps y y') x T /\ anchored z Q slack x T.

(* The bounds N on ‖x - z‖² that Q and the slack give. P projects on a space L, in which Q has the
   squared radius r. A side is inner if it lies in L; z must lie deep inside every other. *)
Definition for_each_bound steps z (Q : vector R n -> Prop) slack start (holds : R -> Prop) :=
  forall P r ρ, projector P -> 0 <= r -> (forall y, Q y -> ‖(y - z) *m P‖² <= r) ->
  let C := ‖start - z‖² in
  ((forall i, a i *m P = a i) -> holds (max C (C - ‖(start - z) *m P‖² + r) + slack)) /\
  (0 <= ρ -> r + slack <= ρ ^+ 2 ->
   (forall i, a i *m P = a i \/ relaxation steps <= 1 /\ exists2 c, ‖a i *m P‖ <= c &
      violation i z + step_bound steps * (‖a i‖² + c ^+ 2) / 2 + ρ * c <= 0) ->
   holds (C + r + slack)).

Definition anchor_statement := forall steps z Q slack x T,
  returns steps z Q slack x T -> for_each_bound steps z Q slack (x 0%N) (fun N => ‖x T - z‖² <= N).

Definition farthest_step steps y y' :=
  exists2 i, step_on steps i y y' & forall j, distance j y <= distance i y.

Definition most_violated_statement := forall steps z δ g x T,
  (forall i, a i != 0) -> 0 <= g -> (forall i, gain steps z i <= g) ->
  match steps with
  | Bounded _ => False
  | Constant U => forall i, gain steps z i <= 2 * U * δ * ‖a i‖
  | Projection λ => λ < 2 /\ forall i, 2 * distance i z <= (2 - λ) * δ
  end ->
  run (farthest_step steps) x T -> returns steps z (fun y => forall i, distance i y <= δ) g x T.

Section Rows.
(* There are m rows, and side i belongs to row i. Two sides of one row are opposite. *)
Variables (m : nat) (row : I -> 'I_m).
Definition sides_of_rows := forall i j, i != j -> row i = row j -> a j = - a i /\ b j = - b i.

Definition visit steps k y y' :=
  (exists2 i, row i = k & step_on steps i y y') \/
  (y' = y /\ forall i, row i = k -> violation i y <= 0).

(* Times 0 to m - 1 are the first pass, and so on. No pass visits a row twice. *)
Definition epochs steps x T := exists2 visited : nat -> 'I_m,
  forall s t, (s %/ m = t %/ m)%N -> visited s = visited t -> s = t &
  forall t, (t < T)%N -> visit steps (visited t) (x t) (x t.+1).

(* The heading e is any vector. With e = 0, α, H and the distance from y to y' can all be 0. *)
Definition epochs_constant_statement := forall U z (g : 'I_m -> R) e H (o : I -> R) x T,
  sides_of_rows -> 0 < U ->
  (forall k, 0 <= g k) -> (forall i, gain (Constant U) z i <= g (row i)) ->
  U * (\sum_j (e · a j)⁺) <= H -> U * (\sum_j ((- e) · a j)⁺) <= H ->
  (forall i, let α := a i · e / ‖e‖² in
     U * (\sum_(j | row j != row i) ((a i - α *: e) · a j)⁺) + `|α| * H / 2 <= o i) ->
  let G := \sum_k g k in
  let Q y := exists2 y', ‖y' - y‖ <= H / 2 / ‖e‖ & \sum_i (violation i y' - o i)⁺ <= G / (2 * U) in
  epochs (Constant U) x T -> returns (Constant U) z Q (2 * G) x T.

(* M bounds the cosines between different rows, and may have 0 on its diagonal. *)
Definition epochs_projection_statement := forall λ z (s : 'I_m -> R) (M : 'I_m -> 'I_m -> R) Γ x T,
  sides_of_rows -> (forall i, a i != 0) -> 0 < λ < 2 ->
  (forall k, 0 <= s k) -> (forall i, distance i z <= s (row i)) ->
  (forall k l, 0 <= M k l /\ M k l = M l k) -> 0 <= Γ -> \sum_k \sum_l M k l ^+ 2 <= 2 * Γ ^+ 2 ->
  (forall i j, row i != row j -> a i · a j / (‖a i‖ * ‖a j‖) <= M (row i) (row j)) ->
  let s2 := \sum_k s k ^+ 2 in
  let Q y := √ (\sum_i (distance i y)⁺ ^+ 2) <= (1 + λ * Γ) * (2 * √ s2 / (2 - λ)) in
  epochs (Projection λ) x T -> returns (Projection λ) z Q (2 * (λ * s2 / (2 - λ))) x T.

(* A real closed field need not have e^t. These facts about it are all that is used. *)
Definition like_exp (exp : R -> R) :=
  [/\ exp 0 = 1, forall s t, exp (s + t) = exp s * exp t, forall s t, s <= t -> exp s <= exp t,
      forall t, 0 <= t -> (exp t - 1) * (1 - t / 2) <= t &
      forall t, 0 <= t -> t <= (1 - exp (- t)) * (1 + t / 2 + t ^+ 2 / 12)].

Variable violated : I -> vector R n -> bool.
Definition ties_either_way := forall i y,
  [/\ 0 < violation i y -> violated i y, violated i y -> 0 <= violation i y &
      forall j, row j = row i -> violated i y -> violated j y -> j = i].

(* The chance that ‖x - z‖² passes N within T steps from y, each on a random violated side. *)
Definition full_step steps i y := y +
  (if steps is Projection λ then λ * violation i y / ‖a i‖² else step_bound steps) *: a i.
Fixpoint chance steps z N T y : R :=
  if N < ‖y - z‖² then 1
  else if T is T'.+1 then
    (\sum_(i | violated i y) chance steps z N T' (full_step steps i y)) /
    (\sum_(i | violated i y) 1)
  else 0.

Definition drop steps i y := if steps is Projection λ
  then λ * (2 - λ) * (distance i y)⁺ ^+ 2 / 2 else 2 * step_bound steps * (violation i y)⁺.

(* With the climb ln(T/δ)/θ, the last line says that the chance is at most δ. *)
Definition random_statement := forall exp steps z (g : 'I_m -> R) top K θ climb start T,
  like_exp exp -> ties_either_way -> (forall i, a i != 0) ->
  match steps with
  | Bounded _ => False
  | Constant U => 0 <= U /\ forall i, gain steps z i <= g (row i)
  | Projection λ => 0 < λ < 2 /\ forall i, 2 * gain steps z i <= g (row i)
  end ->
  0 <= top -> (forall k, 0 <= g k <= top) -> 0 < K -> 0 < θ -> θ * top < 2 -> 0 <= climb ->
  (\sum_k g k) * (1 + θ * K / 2 + (θ * K) ^+ 2 / 12) <= K * (1 - θ * top / 2) ->
  for_each_bound steps z (fun y => \sum_i drop steps i y <= K) (top + climb) start
    (fun N => chance steps z N T start <= T%:R * exp (- (θ * climb))).
End Rows.

(** The radius r of Q. Multipliers w give a face of a box around Q, and the box gives a radius. *)

Definition face_statement := forall (w : I -> R) y, (forall i, a i != 0) -> (forall i, 0 <= w i) ->
  let height := (\sum_i w i *: - a i) · y + \sum_i w i * b i in
  (forall o top, (forall i, w i <= top) ->
     height <= top * (\sum_i (violation i y - o i)⁺) + \sum_i w i * o i) /\
  (forall δ, (forall i, distance i y <= δ) -> height <= δ * (\sum_i w i * ‖a i‖)) /\
  height <= √ (\sum_i (w i * ‖a i‖) ^+ 2) * √ (\sum_i (distance i y)⁺ ^+ 2).

(* The Gram matrix of the axes e has no eigenvalue below σ². Their far faces tilt by f. *)
Definition box_statement := forall (e f : 'I_n -> vector R n) (w : vector R n) σ y,
  (forall c : vector R n, σ * ‖c‖ <= ‖\sum_k c 0 k *: e k‖) -> √ (\sum_k ‖f k‖²) < σ ->
  (forall k, e k · y <= w 0 k /\ (f k - e k) · y <= w 0 k) ->
  ‖y‖ <= ‖w‖ / (σ - √ (\sum_k ‖f k‖²)).

(* Or the radius comes from a singular value, where "rows" has one side of each inner equality. *)
Definition ellipsoid_statement := forall (rows : pred I) P σ y z,
  projector P -> (forall i, rows i -> a i *m P = a i) -> let p := (y - z) *m P in
  σ ^+ 2 * ‖p‖² <= \sum_(i | rows i) (a i · p / ‖a i‖) ^+ 2 ->
  σ * ‖p‖ <= √ (\sum_(i | rows i) distance i y ^+ 2) + √ (\sum_(i | rows i) distance i z ^+ 2).

(* Gershgorin's bound, after any FFᵀ is taken away. *)
Definition eigenvalue_statement := forall (M F : 'M[R]_n) least y, M^T = M ->
  let D := M - F *m F^T in (forall i, least + \sum_(j | j != i) `|D i j| <= D i i) ->
  least * ‖y‖² <= (y *m M) · y.

Definition widening_statement := forall P y y' z,
  projector P -> ‖(y - z) *m P‖ <= ‖(y' - z) *m P‖ + ‖y' - y‖.
End System.

(** Theorems 6.1 and 7.1 as printed are false: these runs pass their bounds. *)

Section Printed.
Variables (R : rcfType) (n : nat) (I : finType) (p : I -> vector R n).
Definition longest := \big[max/0]_i ‖p i‖.
Definition shortest := \big[Num.min/longest]_i ‖p i‖.
(* The paper's κ(A), and U max|a| (min|a|^rank κ(A) 2^(3n/2) + 1). *)
Definition kappa :=
  \big[max/0]_(S : {set I} | (S != set0) && independent p (enum S)) (√ (gram p (enum S)))^-1.
Definition printed_term U :=
  U * longest * (shortest ^+ \rank (stack p (enum I)) * kappa * √ (8 ^+ n) + 1).
End Printed.

Section Refutations.
Variable R : rcfType.
(* The rows of a table; and "some run from 0, with steps of size U, gets past the bound". *)
Definition table k n (A : seq (seq R)) (i : 'I_k) : vector R n := \row_j (nth [::] A i)`_j.
Definition passes k n (a : 'I_k -> vector R n) (b : seq R) U bound :=
  exists x T, x 0%N = 0 /\ run (step a (fun i => b`_i) (Constant U)) x T /\ bound < ‖x T‖.

Definition printed_6_1_is_false_statement :=
  let a := @table 3 2 [:: [:: 18; 1]; [:: -18; 0]; [:: 0; -1]] in
  passes a [:: 0; 0; 0] 1 (2 * max 0 (printed_term a 1)).

Definition printed_7_1_is_false_statement :=
  let a := @table 2 1 [:: [:: 1]; [:: -1]] in let b := [:: 3; 0] in let U := 1 / 200 in
  let term := printed_term (lifted a (fun i => b`_i)) U in
  passes a b U (2 * max (‖append (0 : vector R 1) 1‖) (1 + term)).

Definition printed_7_2_is_false_statement := let U := 1 / 2 ^+ 33 in
  passes (@table 1 1 [:: [:: 1]]) [:: 3] U (bound_7_2 U (bits 1 + bits 3) (0 : vector R 1)).
End Refutations.
