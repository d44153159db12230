"""Small floating-point programs to audit."""

import numpy as np

from exactbound import System


def decimal_data(seed, count=25, dimension=4):
    data = np.random.default_rng(seed).integers(-79, 80, (count, dimension)) / 10
    return data, System(data, floats="decimal")


def float_loop(data, dtype=np.float64, visits=150, eta=lambda _t: 0.1, start=0):
    """A plain perceptron that records x at every visit, whether or not it updates."""
    A, x = data.astype(dtype), np.zeros(data.shape[1], dtype) + start
    trace = [x]
    for t in range(visits):
        if A[t % len(A)] @ x <= 0:
            x = (x + eta(t) * A[t % len(A)]).astype(dtype)
        trace.append(x)
    return np.array(trace)


def kaczmarz(A, b, dtype=np.float64, relaxation=1.0, visits=150):
    A, b, trace = A.astype(dtype), b.astype(dtype), [np.zeros(A.shape[1], dtype)]
    for t in range(visits):
        a, x = A[t % len(A)], trace[-1]
        trace.append(x + dtype(relaxation) * (b[t % len(A)] - a @ x) / (a @ a) * a)
    return np.array(trace)


def saved(tmp_path, trace, form):
    path = tmp_path / "trace.csv"
    if form == "repr":
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in trace))
    elif isinstance(form, int):
        return saved(tmp_path, trace.round(form), "repr")
    else:
        np.savetxt(path, trace, form)
    return path
