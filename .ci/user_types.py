"""What a user's type checker must see. It is only checked, never run.

Strict mypy fails on an `ignore` that is not needed, so each one marks an error that must be found.
"""

from typing import assert_type

from gmpy2 import mpq

import exactbound


def float_for_rational(x: mpq) -> mpq:
    return 0.5  # type: ignore[return-value]


def rational_times_float(x: mpq) -> object:
    return x * 0.5  # type: ignore[operator]


result = exactbound.certify([[1, 0], [-1, 1]], step="constant")
assert_type(result, exactbound.CertifyResult)
assert_type(result.bound, exactbound.Bound | None)
assert_type(exactbound.witness.find_witness([[1], [-1]]).norm_squared, mpq)
assert_type(exactbound.gauge.radii([[1, 0], [3, 4]]), exactbound.gauge.Radii)

exactbound.certify([[1]], step="constnat")  # type: ignore[arg-type]
exactbound.certify([[1]], stepbound=2)  # type: ignore[call-arg]
exactbound.certfy([[1]])  # type: ignore[attr-defined]
