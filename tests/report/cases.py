import shutil
from functools import cache

import pytest

from exactbound import System, explain
from exactbound.report import render
from exactbound.support.budget import Budget

NAMES = [
    "</script><script>window.obeyed = 1</script>",
    r"\input{x} $&#_%^~",
    "[1]* é ß 中 κ\x07",
    "{{ 7 * 7 }} «lesson» <b>",
]

CASES = {
    "plane": (System([[2, 0], [-1, 2], [-1, -2], [0, 0]], row_names=NAMES), {}),
    "xor": (System([[0, 0, -1], [0, 1, 1], [1, 0, 1], [-1, -1, -1]], row_names=NAMES), {}),
    "four dimensions": (
        System([[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 0], [-1, -1, -1, -3], [1, 0, 0, 0]]),
        {"step": "constant"},
    ),
    "decimals": (
        System([["0.37", "1.21"], ["-0.38", "-1.2"], ["-1.13", "0.42"], ["1.1", "-0.42"]]),
        {},
    ),
    "close planes": (
        System([["1/2", "-2/3"], ["-3/7", 1], ["-1/5", "1/3"]], ["1/3", "2/5", "1/10"]),
        {},
    ),
    "rank 1": (System([[1], [-1]]), {"step_bound": 0}),
    "past floats": (System([["1e400", 1], ["-1e400", 0], [0, "-1e-400"]]), {}),
    "projections": (
        System([[1, 0], [-1, 2], [-1, -3]], [1, 1, "1/3"], relations=[">=", "=", ">="]),
        {"relaxation": "3/2"},
    ),
    "unbounded": (System([[1], [-1]], [1, 1]), {"relaxation": 2}),
    "large": (System([[(i * j) ** 3 % 101 - 50 for j in range(1, 9)] for i in range(100)]), {}),
}


@cache
def explained(name):
    system, options = CASES[name]
    return explain(system, **options)


@cache
def html(name):
    """Charts are slow to draw, so the other cases get the page of a deadline that has passed."""
    if name in ("plane", "rank 1", "large"):
        return explained(name).html()
    return render.page(explained(name).lesson, Budget(deadline=0))


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not installed")
