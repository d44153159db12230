"""What `certify` proved, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.bounds.guarantees import Guarantee
from exactbound.bounds.table import METHODS, Attempts, by_size
from exactbound.bounds.widths import Lifetime, SafeUpdates
from exactbound.commands.accounts.feasible import verdict_sentence
from exactbound.commands.accounts.reading import what_was_read
from exactbound.exact.rounding import brief, decimal, root_decimal, shown
from exactbound.steps import OrderName
from exactbound.support.text import columns, counted
from exactbound.system import System

if TYPE_CHECKING:
    from exactbound.commands.certify import CertifyResult

SHOWN_LINES = 40
ORDERS: dict[OrderName, str] = {
    "any": "in any order",
    "epochs": "once each per pass",
    "most-violated": "most violated first",
    "random": "at random",
}


def account(result: "CertifyResult", system: System) -> Iterator[str]:
    yield what_was_read(system)
    yield ""
    if result.classes:
        yield from _class_lines(result.classes)
        return
    yield verdict_sentence(system, result.feasible)
    for paragraph in (_bounds, _further_lines, _registers, _comparison, _weights, _closing):
        if lines := list(paragraph(result, system)):
            yield from lines if paragraph is _bounds else ["", *lines]


def _bounds(result: "CertifyResult", system: System) -> Iterator[str]:
    model, bound = result.model, result.bound
    if bound is None:
        endless = " With relaxation 2, runs can be unbounded." * (model.relaxation == 2)
        yield f"No bound was proved for a run that {model.describe(result.order)}.{endless}"
        return
    if bound.method == "stationary":
        yield f"No row can move the start, so nothing ever moves: |x| ≤ {bound.shown}."
        return
    subject = "The weights x" if system.origin.labelled else "The iterates x"
    steps = model.steps_in_words
    if model.kind == "bounded":
        steps = f"by steps of size {brief(model.step_bound)}"
    yield f"{subject} start at {model.start_in_words}, move {steps}, and stay within these bounds:"
    yield ""
    yield from columns(_table(result.guarantees, system))


def _table(guarantees: tuple[Guarantee, ...], system: System) -> list[tuple[str, ...]]:
    if all(each.bound is guarantees[0].bound for each in guarantees):
        guarantees = guarantees[:1]
    rows = [("rows are taken", "for", "|x| ≤", "bits of x", "bits of a·x")]
    for each in guarantees:
        order = ORDERS[each.order]
        if each.order == "epochs" and system.origin.labelled and each.weight_bits:
            order += ", as scikit-learn does"
        bits = str(each.weight_bits or "-"), str(each.score_bits or "-")
        rows.append((order, _duration(each), each.bound.shown, *bits))
    has_bits = any(each.weight_bits for each in guarantees)
    return [row if has_bits else row[:3] for row in rows]


def _duration(guarantee: Guarantee) -> str:
    bound, updates = guarantee.bound, guarantee.horizon
    if updates is None:
        return "ever"
    if bound.failure_probability is None:
        return _updates(updates)
    return f"{_updates(updates)}, except with probability {shown(bound.failure_probability)}"


def _updates(count: int) -> str:
    short = shown(mpq(count)) if count < 10**6 else decimal(mpq(count), "down", 6)
    return f"{short} updates" if "e" in short and mpq(short) == count else counted(count, "update")


def _further_lines(result: "CertifyResult", system: System) -> Iterator[str]:
    if result.bound is None or result.bound.method == "stationary":
        return
    if result.model.kind == "bounded":
        yield "A bound for any order also covers smaller steps."
    yield from _witness_lines(result, system)
    paper, power = result.methods.get("paper"), result.methods.get("bitlength")
    if power:
        theorem = f"|x| ≤ {paper.shown}, and from" if paper else "from"
        yield (
            f"Amaldi and Hauser's theorem, corrected, gives {theorem} the data's "
            f"{result.bit_length:,} bits alone |x| ≤ 2^{power.log2_norm}."
        )


def _witness_lines(result: "CertifyResult", system: System) -> Iterator[str]:
    if (run := result.witness or result.reached) is None:
        return
    steps = counted(min(run.steps, 10**15), "step")
    if run.steps > 10**15:
        steps = f"at most {decimal(mpq(run.steps), 'up', 2)} steps"
    order = f" {ORDERS['any']}" if result.witness else ""
    if result.model.kind == "bounded":
        order = f" of size up to {brief(result.model.step_bound)},{order},"
    reach = f"A legal run of {steps}{order} reaches |x| ≥ {root_decimal(run.norm_squared, 'down')}"
    upper = result.bound.norm_squared if result.bound and result.order != "random" else None
    if upper == run.norm_squared:
        yield f"{reach}: the bound is the exact worst case."
    elif upper and run.norm_squared:
        ratio = root_decimal(upper / run.norm_squared, "up", 3)
        yield f"{reach}, so the bound is within a factor {ratio} of the worst case."
    else:
        yield f"{reach}."


def _registers(result: "CertifyResult", system: System) -> Iterator[str]:
    if result.units and result.score_unit and any(each.weight_bits for each in result.guarantees):
        finest, coarsest = shown(min(result.units)), shown(max(result.units))
        unit = finest if finest == coarsest else f"from {finest} to {coarsest}, by column,"
        yield (
            f"Bits include the sign. The last bit is worth {unit} in x, and "
            f"{shown(result.score_unit)} in the score a·x and its partial sums."
        )
    if result.needed_bits:
        yield f"A run shows that some entry of x needs {counted(max(result.needed_bits), 'bit')}."
    if result.safe:
        yield from _safe_lines(result.safe, result.guarantees)


def _safe_lines(safe: SafeUpdates, guarantees: tuple[Guarantee, ...]) -> Iterator[str]:
    def lifetime(updates: Lifetime) -> str:
        if updates is None:
            return "not even at the start, as far as is proved"
        if updates == "always":
            return f"for {_duration(guarantees[0])}, with rows taken {ORDERS[guarantees[0].order]}"
        return f"for {_updates(updates)}, with rows taken {ORDERS['any']}"

    yield f"{counted(safe.bits, 'bit')} hold x {lifetime(safe.weights)}."
    yield f"They hold the score too {lifetime(safe.scores)}."


def _comparison(result: "CertifyResult", system: System) -> Iterator[str]:
    if result.bound is not None and not result.verbose:
        return
    attempts = Attempts(dict(result.methods), dict(result.skipped), dict(result.inapplicable))
    if result.order_methods:
        attempts.add(result.order_methods)
    bounds = sorted(attempts.bounds.values(), key=by_size)
    yield from columns(
        [
            ("method", "|x| ≤", "from"),
            *((each.method, each.shown, _source(each)) for each in bounds),
            *((name, "skipped", reason) for name, reason in attempts.skipped.items()),
            *((name, "-", reason) for name, reason in attempts.inapplicable.items()),
        ]
    )


def _source(bound: Bound) -> str:
    source = METHODS[bound.method].source
    if bound.failure_probability is None:
        return source
    return f"{source}; except with probability {shown(bound.failure_probability)}"


def _weights(result: "CertifyResult", system: System) -> Iterator[str]:
    """Each entry of x under the first line of the table."""
    sharp = any(bound.ranges for bound in result.methods.values())
    if not result.ranges or not (result.verbose or sharp):
        return
    rows = [["entry of x", "at least", "at most"]]
    for name, (low, high) in zip(system.column_names, result.ranges[:SHOWN_LINES]):
        rows.append([name, decimal(low, "down"), decimal(high, "up")])
    further = {
        "bits": map(str, result.bits[:SHOWN_LINES]) if result.bits else None,
        "needed": map(str, result.needed_bits) if result.needed_bits else None,
        "last bit": map(shown, result.units[:SHOWN_LINES]) if result.units else None,
    }
    for heading, cells in further.items():
        for row, cell in zip(rows, [heading, *cells] if cells else []):
            row.append(cell)
    first = result.guarantees[0]
    yield f"With rows taken {ORDERS[first.order]}, for {_duration(first)}:"
    yield from columns(rows)
    if system.dimension > SHOWN_LINES:
        yield "  … --json gives the rest."


def _closing(result: "CertifyResult", system: System) -> Iterator[str]:
    fair = result.order_methods
    if result.bound and not result.verbose and (result.skipped or (fair and fair.skipped)):
        yield "Some methods were out of reach and might give less; --verbose says which."
    if result.output is None:
        return
    if result.bound is None:
        yield "Wrote no certificate."
    elif fair and fair.bounds:
        yield f"Wrote a certificate for any order to {result.output}; --order certifies another."
    else:
        yield f"Wrote the certificate to {result.output}."


def _class_lines(classes: dict[str, "CertifyResult"]) -> Iterator[str]:
    yield f"Each of {len(classes)} classes against the rest:"
    for name, result in list(classes.items())[:SHOWN_LINES]:
        assert result.system is not None
        yield ""
        yield f"Class {name}. " + verdict_sentence(result.system, result.feasible)
        yield from _bounds(result, result.system)
        for paragraph in (_witness_lines, _registers, _comparison, _weights):
            if lines := list(paragraph(result, result.system)):
                yield from ["", *lines]
    yield ""
    if len(classes) > SHOWN_LINES:
        yield f"--json gives the other {len(classes) - SHOWN_LINES:,} classes."
    yield "--positive CLASS takes one alone, and --multiclass argmax all at once."
