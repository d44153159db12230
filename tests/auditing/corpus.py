"""A seeded corpus of honest and broken programs, written as people write them.

It uses nothing of the audit but its public function. Whether a broken trace shows its fault is
judged here, in floats and with a wide margin.
"""

from dataclasses import dataclass
from random import Random

import numpy as np

from exactbound import System, audit, labelled

FORMATS = ["%.0f", "%.1f", "%.2f", "%.3f", "%.4f", "%.6f", "%.2g", "%.3g", "%g", "%.15g"]
FORMATS += ["%.2e", "%.18e", "repr", "round 4", "print"]
METHODS = ["perceptron"] * 6 + ["batch", "argmax", "kaczmarz", "kaczmarz", "agmon", "cimmino"]
PROJECTING = ("kaczmarz", "agmon", "cimmino")
FAULTS = [
    "sign",
    "decay",
    "size",
    "every row",
    "tie",
    "bias",
    "last row",
    "clip",
    "creep",
    "glitch",
]


@dataclass
class Case:
    """`stated` is how much the audit is told: "nothing", the "step", or the "order" as well."""

    seed: int
    method: str
    data: str
    dtype: type
    rate: str
    form: str
    length: int
    shuffled: bool
    logged: str
    stated: str
    fault: str | None

    @classmethod
    def of(cls, seed):
        source = Random(seed)
        method = source.choice(METHODS)
        stated = source.choice(["nothing", "step", "step", "order", "order"])
        if method in ("batch", "cimmino"):
            stated = "order"
        elif method in PROJECTING and stated == "nothing":
            stated = "step"
        rates = (
            ["1", "0.5", "1.5"] if method in PROJECTING else ["1", "0.5", "0.1", "0.01", "0.001"]
        )
        return cls(
            seed,
            method,
            source.choice(["tenths", "floats", "integers", "hundreds"]),
            source.choice([np.float64, np.float64, np.float32]),
            source.choice(rates),
            source.choice(FORMATS),
            source.choice([3, 20, 20, 100, 100, 400]),
            source.random() < 0.5 and method not in ("batch", "cimmino"),
            source.choice(["update", "visit", "epoch"][: 2 + (stated == "order")]),
            stated,
            source.choice(FAULTS) if seed % 2 else None,
        )

    def __post_init__(self):
        source = np.random.default_rng(self.seed)
        shape = source.choice([8, 24, 60]), source.choice([2, 4, 7])
        self.X = {
            "tenths": source.normal(3, 2, shape).round(1),
            "floats": source.normal(size=shape),
            "integers": source.integers(1, 5, shape) * source.choice([-1.0, 1.0], shape),
            "hundreds": source.normal(0, 400, shape).round(2),
        }[self.data]
        self.y = np.resize(range(3 if self.method == "argmax" else 2), len(self.X))
        self.b = (self.X @ source.normal(size=shape[1]) + source.normal(size=shape[0])).round(2)
        self.batch = {"batch": 4, "cimmino": len(self.X)}.get(self.method, 1)
        if self.logged == "epoch":
            self.length = min(self.length, 20)
        floats = "binary" if self.data == "floats" else "decimal"
        if self.method in PROJECTING:
            relation = ">=" if self.method == "agmon" else "="
            self.system = System(self.X, self.b, relations=relation, floats=floats)
        elif self.method == "argmax":
            self.system = labelled(
                self.X, self.y, multiclass="argmax", ties="negative", floats=floats
            )
        else:
            self.system = labelled(self.X, self.y, floats=floats)
        self.iterates, self.visits, _ = self.run(self.fault)
        self.text = "".join(self.line(x) + "\n" for x in self.iterates)

    def step(self, i, w, fault):
        """The move for one row, or None; and how near the decision was to a tie."""
        dtype, rate = self.dtype, self.dtype(float(self.rate) * (1.1 if fault == "size" else 1))
        x, forced = self.X[i].astype(dtype), fault == "every row"
        if self.method in PROJECTING:
            residual = dtype(self.b[i]) - x @ w
            due = residual > 0 or forced or self.method != "agmon"
            return rate * residual / (x @ x) * x if due else None, abs(residual)
        extended = np.append(x, dtype(fault != "bias"))
        if self.method == "argmax":
            scores, move = w.reshape(3, -1) @ extended, np.zeros_like(w).reshape(3, -1)
            guess = scores.argmax()
            move[self.y[i]] += rate * extended
            move[guess] -= rate * extended
            return move.ravel() if guess != self.y[i] else None, np.diff(np.sort(scores))[-1]
        sign = dtype(2 * self.y[i] - 1)
        # Half of the programs sum from left to right, as C does.
        score = sign * (sum(x * w[:-1]) + w[-1] if self.seed % 4 < 2 else extended @ w)
        due = forced or (score < 0 if fault == "tie" else score <= 0)
        return rate * sign * extended if due else None, abs(score)

    def run(self, fault):
        """The logged iterates, the rows visited, and how many lines come before a near tie."""
        shuffler, w = np.random.default_rng(self.seed), np.zeros(self.system.dimension, self.dtype)
        trace, visits, clear = [w], [], None
        scale = abs(self.X).max() * (1 if self.method in PROJECTING else float(self.rate))
        for _ in range(self.length):
            order = shuffler.permutation(len(self.X)) if self.shuffled else np.arange(len(self.X))
            for batch in order.reshape(-1, self.batch):
                visits += batch.tolist()
                looked = [self.step(i, w, fault) for i in batch if fault != "last row" or i]
                if any(w) and any(
                    gap < 1e-4 * abs(w).max() * abs(self.X).max() for _, gap in looked
                ):
                    clear = clear or len(trace)
                if moves := [move for move, _ in looked if move is not None]:
                    w = self.moved(w, sum(moves) / self.dtype(self.batch), fault, scale)
                    w[0] += self.dtype(scale / 7) * (
                        fault == "glitch" and len(trace) == self.length // 2
                    )
                if self.logged == "visit" or (moves and self.logged == "update"):
                    trace.append(w)
            trace += [w] * (self.logged == "epoch")
            if len(trace) > self.length:
                break
        return np.array(trace[: self.length + 1]), visits, clear or len(trace)

    def moved(self, w, move, fault, scale):
        if fault == "sign":
            return w - move
        if fault == "decay":
            return self.dtype(0.998) * w + move
        if fault == "clip":
            return np.clip(w + move, -self.dtype(scale), self.dtype(scale))
        return w + move + self.dtype(scale / 1000 * (fault == "creep"))

    def line(self, x):
        if self.form == "print":
            return str(x)
        if self.form in ("repr", "round 4"):
            return ",".join(str(e if self.form == "repr" else round(float(e), 4)) for e in x)
        return ",".join(self.form % entry for entry in x)

    def options(self):
        options = {}
        if self.method in PROJECTING:
            options["relaxation"] = self.rate
        elif self.stated != "nothing":
            options |= {"step": "constant", "step_bound": self.rate}
        if self.stated == "order":
            options |= {"visits": np.add(self.visits, 1)} if self.shuffled else {"order": "cyclic"}
            options |= {"logged": self.logged, "batch": self.batch}
        return options

    def audited(self, folder):
        (path := folder / "trace.txt").write_text(self.text)
        return audit(self.system, path, **self.options())

    def radii(self):
        """For each number, more than printing, and the program's own rounding, can hide."""
        sizes = abs(self.iterates.astype(float))
        units = 10 ** np.floor(np.log10(sizes + 1e-300))
        if self.form[0] == "%":
            count = int(self.form[2:-1] or 6) + (self.form[-1] == "e")
            printing = 0.1**count * (1 if self.form[-1] == "f" else 10 * units)
        else:
            printing = 1e-4 if self.form == "round 4" else 1e-8
        rounding = (
            1e-6 * len(self.visits) * (sizes.max(axis=1, keepdims=True) + sizes[1:2].max(initial=0))
        )
        return np.broadcast_to(1.1 * printing + rounding, sizes.shape)

    @property
    def three_digits(self):
        """Whether the format gives a typical weight three significant digits."""
        if self.form[-1] in "ge":
            return self.form != "%.2g"
        decimals = {"repr": 99, "print": 8, "round 4": 4}.get(self.form) or int(self.form[2])
        return np.median(abs(self.iterates[len(self.iterates) // 2 :])) * 10.0**decimals >= 100

    @property
    def shows_fault(self):
        if not np.isfinite(self.iterates).all():
            return True
        if self.stated == "order":
            honest, _, clear = self.run(None)
            lines = min(clear, len(honest), len(self.iterates))
            gaps = abs(honest[:lines] - self.iterates[:lines])
            return bool((gaps > self.radii()[:lines]).any())
        return self.stated == "step" and self.no_order_fits()

    def no_order_fits(self):
        """Carry a box, as long as just one step fits each line."""
        A = np.array([side.a for side in self.system.sides], float)
        b = np.array([side.b for side in self.system.sides], float)
        iterates, radii, rate = self.iterates.astype(float), self.radii(), float(self.rate)
        x, blur = iterates[0], 0 * radii[0]
        for target, radius in zip(iterates[1:], radii[1:]):
            rows = A @ x - b <= abs(A) @ blur + 1e-4 * (abs(A) @ abs(x))
            sizes = (
                rate * (b - A @ x) / (A * A).sum(axis=1)
                if self.method in PROJECTING
                else rate + 0 * b
            )
            ends = np.vstack([x, x + sizes[rows, None] * A[rows]])
            reach = np.linalg.norm(blur) if self.method in PROJECTING else blur
            fits = ends[(abs(ends - target) <= radius + reach).all(axis=1)]
            if not len(fits):
                return True
            x, blur = (fits[0], blur) if len(fits) == 1 else (target, radius)
        return False


def misjudged(case, result):
    """How the verdict misses one of the two targets that allow no exception."""
    if case.fault is None:
        return "an honest trace is illegal" if result.holds is False else None
    return "a trace that shows its fault is legal" if result.holds and case.shows_fault else None


def should_be_decided(case):
    return case.stated != "nothing" and case.three_digits
