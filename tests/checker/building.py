"""Certificates as plain JSON data, and the checker's answer to them."""

import json
from fractions import Fraction
from pathlib import Path

from exactbound.checker.parser import parse
from exactbound.checker.progress import silent

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("*.json"))
DEFAULT_MODEL = {
    "step": "bounded",
    "relaxation": "1",
    "order": "any",
    "updates": None,
    "failure_probability": None,
}


def text(value):
    if value is None:
        return None
    return [text(entry) for entry in value] if isinstance(value, list | tuple) else str(value)


def certificate(A, b=None, *, relations=None, x0=None, U=1, column_names=None, **model):
    """`model` may hold step, relaxation, order, updates and failure_probability."""
    instance = {
        "A": text(A),
        "b": text(b or [0] * len(A)),
        "relations": relations or [">"] * len(A),
        "x0": text(x0 or [0] * len(A[0])),
        "U": text(U),
        "column_names": column_names,
    }
    model = DEFAULT_MODEL | {key: text(value) for key, value in model.items()}
    heading = {"format": "exactbound certificate", "version": 2}
    return {**heading, "claims": [], "model": model, "instance": instance}


def random_certificate(rng, steps=("bounded", "constant", "projection"), most=4):
    """A small instance, often with low rank, parallel rows, zero rows and equalities."""

    def entry():
        return Fraction(rng.randint(-4, 4), rng.choice((1, 1, 1, 2, 3)))

    n = rng.randint(1, most)
    A = [[entry() for _ in range(n)] for _ in range(rng.randint(1, n + 2))]
    A[0][0] = A[0][0] or 1
    for _ in range(rng.randint(0, 2)):
        (u, v), s, t = rng.choices(A, k=2), entry(), rng.choice((0, 1))
        A.append([s * x + t * y for x, y in zip(u, v)])
    rng.shuffle(A)
    step = rng.choice(steps)
    return certificate(
        A,
        rng.choice((None, [entry() for _ in A])),
        relations=rng.choices((">", ">=", "="), (4, 2, 1), k=len(A)),
        x0=rng.choice((None, [entry() for _ in range(n)])),
        U=rng.choice((1, 1, "1/3", "5/2")),
        step=step,
        relaxation=rng.choice((1, "1/2", "3/2", "7/4")) if step == "projection" else 1,
    )


def saved(folder, data):
    path = folder / "certificate.json"
    path.write_text(json.dumps(data))
    return path


def claim_of(data, method, **fields):
    (claim,) = parse({**data, "claims": [{"method": method, **fields}]}).claims
    return claim


def fault(data, method, **fields):
    """Why this one claim about the instance is rejected, or None."""
    return claim_of(data, method, **fields).fault(silent)


def holds(data, method, **fields):
    return fault(data, method, **fields) is None
