"""Coq accepts a proof of every statement in Statements.v, and none of them assumes anything."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
NOTHING_ASSUMED = "Closed under the global context"

# `for_all f` is the proposition that f holds for all its arguments, so that a proof of a special
# case does not pass.
FOR_ALL = """
Ltac for_all f := lazymatch type of f with
  | forall _ : ?A, _ => let x := fresh in refine (forall x : A, (_ : Prop)); for_all (f x)
  | _ => exact f
  end.
"""


@pytest.fixture(autouse=True)
def _needs_coq():
    if shutil.which("coqc"):
        return
    if os.environ.get("CI") == "true":
        pytest.fail("Coq is not installed, and CI must check the proofs")
    pytest.skip("Coq is not installed")


class Refused(Exception):
    """Coq's message."""


def call(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600)
    if done.returncode:
        raise Refused(done.stderr)
    return done.stdout


def compile_file(folder, name):
    return call(folder, "coqc", "-q", "-w", "-notation-overridden,-ambiguous-paths", name)


def declared(pattern, path):
    return re.findall(pattern, path.read_text(encoding="utf-8"))


def statements(folder):
    return declared(r"Definition\s+(\w+)_statement\b", folder / "Statements.v")


def assumptions(folder):
    """Compile the folder, and list what its theorems rest on. coqc alone accepts `Admitted`."""
    sources = sorted(folder.glob("*.v"))
    for name in call(folder, "coqdep", "-sort", *(path.name for path in sources)).split():
        compile_file(folder, name)

    lines = [f"Require Import {path.stem}." for path in sources] + [FOR_ALL]
    theorems = [name for path in sources for name in declared(r"(?m)^Theorem (\w+)", path)]
    for name in statements(folder):
        lines.append(f"Lemma {name}_holds : ltac:(for_all (@Statements.{name}_statement)).")
        lines.append(f"Proof. cbv beta; intros; apply @{name}_proof. Qed.")
        theorems.append(f"{name}_holds")
    # One list for all: each `Print Assumptions` walks the whole library anew.
    mentions = "".join(f"let _{name} := @{name} in " for name in theorems)
    lines.append(f"Definition everything := {mentions} tt.\nPrint Assumptions everything.")
    (folder / "Audit.v").write_text("\n".join(lines), encoding="utf-8")
    return compile_file(folder, "Audit.v").strip()


def test_every_statement_is_proved_from_nothing(tmp_path):
    for source in HERE.glob("*.v"):
        shutil.copy(source, tmp_path)
    assert "ladder" in statements(tmp_path)
    assert assumptions(tmp_path) == NOTHING_ASSUMED


def small_project(folder, proofs):
    (folder / "Statements.v").write_text("Definition sum_statement (n : nat) := n + 0 = n.\n")
    (folder / "Proofs.v").write_text(f"Require Import Statements.\n{proofs}\n")
    return folder


THEOREM = "Theorem sum_proof n : sum_statement n. Proof. apply eq_sym, step. Qed."


def test_a_whole_proof_passes(tmp_path):
    proofs = f"Lemma step n : n = n + 0. Proof. auto. Qed.\n{THEOREM}"
    assert assumptions(small_project(tmp_path, proofs)) == NOTHING_ASSUMED


@pytest.mark.parametrize(
    "gap", ["Lemma step n : n = n + 0. Admitted.", "Axiom step : forall n, n = n + 0."]
)
def test_a_gap_under_a_proof_is_named(tmp_path, gap):
    assert assumptions(small_project(tmp_path, f"{gap}\n{THEOREM}")).startswith("Axioms:\nstep")


@pytest.mark.parametrize("proofs", ["", "Theorem sum_proof : sum_statement 1. Proof. easy. Qed."])
def test_a_missing_proof_or_a_special_case_is_refused(tmp_path, proofs):
    with pytest.raises(Refused, match="Audit"):
        assumptions(small_project(tmp_path, proofs))
