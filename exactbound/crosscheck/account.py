"""What `check_perceptron` found, in words."""

from collections.abc import Iterator

from exactbound.crosscheck.exact_fit import ExactFit, Parting
from exactbound.crosscheck.library import LibraryFit
from exactbound.crosscheck.perceptron import ClassCheck, PerceptronCheck
from exactbound.exact.rounding import shown
from exactbound.support.text import counted

SHOWN_WEIGHTS = 6


def account(check: PerceptronCheck) -> Iterator[str]:
    verb = "makes every decision of" if check.agrees else "parts from"
    yield f"scikit-learn's {type(check.library.fitted).__name__} {verb} the exact run."
    if check.damped_intercept:
        yield "The input is sparse, so the intercept takes steps 1/100 the size, in both."
    if len(check.runs) > 1:
        yield f"By the top score, its predictions get {counted(check.mistakes, 'row')} wrong."
    for run in check.runs:
        yield f"Class {run.label!r} against {'the other' if len(check.runs) == 1 else 'the rest'}:"
        yield from (f"  {line}" for line in _run(run, check.library, len(check.runs) == 1))


def _run(run: ClassCheck, library: LibraryFit, two_classes: bool) -> Iterator[str]:
    epoch = "call" if library.partial else "epoch"
    if library.partial:
        yield f"The library made {counted(run.epochs, 'call')} of partial_fit."
    else:
        reason = "for lack of progress" if run.stalled else "at max_iter"
        yield f"The library stopped {reason}, after epoch {run.epochs:,}."
    yield f"  It ends at {_weights(list(map(repr, run.coefficients)), repr(run.intercept))}."
    yield f"  {_mistakes(run, two_classes)}"
    for name, exact in (("decimals", run.decimal), ("binary fractions", run.binary)):
        yield f"With the numbers read as {name}, {_comparison(exact, run.epochs, epoch)}"
        if exact.parting:
            yield from _margins(exact.parting, library.training.threshold)
            ending = _weights(list(map(shown, exact.coefficients)), shown(exact.intercept))
            yield f"  The exact run ends at {ending}, after {epoch} {exact.epochs:,}."


def _mistakes(run: ClassCheck, two_classes: bool) -> str:
    if not run.mistakes:
        return "That gets every row right." if two_classes else "That has no row on the wrong side."
    rows = counted(run.mistakes, "row")
    wrong = f"That gets {rows} wrong" if two_classes else f"That has {rows} on the wrong side"
    if run.separable is None:
        return f"{wrong}; whether a separator exists is not decided."
    return f"{wrong}, {'yet a' if run.separable else 'and no'} separator exists."


def _comparison(exact: ExactFit, library_epochs: int, epoch: str) -> str:
    parting = exact.parting
    if parting is None:
        return "every decision agrees."
    if parting.row is not None:
        return f"the runs part in {epoch} {parting.epoch:,} at row {parting.row} (from 0)."
    stopper = "the library" if parting.epoch == library_epochs else "the exact run"
    return f"only {stopper} stops after epoch {parting.epoch:,}."


def _margins(parting: Parting, threshold: int) -> Iterator[str]:
    if parting.exact_margin is not None:
        actions = ["updates", "passes"]
        ours, theirs = actions if parting.exact_margin <= threshold else reversed(actions)
        yield f"  The library's margin is {parting.library_margin!r}, so it {theirs}."
        margin = shown(parting.exact_margin)
        if threshold and parting.exact_margin != threshold:
            excess = parting.exact_margin - threshold
            margin = f"{threshold} {'+' if excess > 0 else '−'} {shown(abs(excess))}"
        yield f"  The exact margin is {margin}, so the exact run {ours}."


def _weights(coefficients: list[str], intercept: str) -> str:
    cut = ["…"] * (len(coefficients) > SHOWN_WEIGHTS)
    return f"({', '.join(coefficients[:SHOWN_WEIGHTS] + cut)}; {intercept})"
