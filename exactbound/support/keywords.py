"""The keywords of public functions: explained in `help()`, and checked when they are called."""

import inspect
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import wraps
from textwrap import fill
from typing import ParamSpec, TypeVar, cast, get_args, get_type_hints

from exactbound.support.budget import limited
from exactbound.support.files import check_outputs

P = ParamSpec("P")
R = TypeVar("R")

# These mean the same everywhere, so a docstring may leave them out.
COMMON = {
    "source": "a system, a file, or a matrix of rows: a list, an array or a data frame",
    "y": "labels, which make the rows of `source` points to be separated",
    "time_limit": "the most seconds to spend",
}
# The keywords that can name a file. So can any argument that is given by its position.
OUTPUTS = {"output", "trace", "plot", "checkpoint"}
INPUTS = {"rhs", "visits", "witness", "radii"}


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Check a function's keywords and output files, and start the clock of `time_limit`.

    A docstring explains its keywords in lines of the form "name: meaning". Those of `COMMON` are
    added to it, and so are those of `**options: Unpack[SomeOptions]`, where each key of that
    TypedDict is `Annotated` with its meaning.
    """
    parameters = inspect.signature(function).parameters.values()
    meanings = dict(_meanings(parameters))
    positional = {each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD}
    outputs = sorted((meanings.keys() & OUTPUTS) - positional)

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        check_keywords(function.__name__, keywords, meanings)
        if outputs:
            inputs = [*arguments, *map(keywords.get, INPUTS | positional)]
            check_outputs(map(keywords.get, outputs), inputs)
        with limited(cast("float | None", keywords.get("time_limit"))):
            return function(*arguments, **keywords)

    checked.__doc__ = _completed(inspect.getdoc(function) or "", meanings)
    return checked


def check_keywords(function: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse a misspelt keyword by naming the right one."""
    for name in given:
        if name not in known:
            nearest = get_close_matches(name, known, n=1)
            hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
            raise TypeError(f"{function}() has no keyword {name!r}{hint}")


def explained(docstring: str) -> set[str]:
    """The keywords that a docstring explains.

    >>> sorted(explained("low, high: the ends"))
    ['high', 'low']
    """
    heads = re.findall(r"^(\w+(?:, \w+)*): ", docstring, re.MULTILINE)
    return {name for head in heads for name in head.split(", ")}


def _meanings(parameters: Iterable[inspect.Parameter]) -> Iterator[tuple[str, str | None]]:
    """Each keyword, with its meaning if that is written outside the function's docstring."""
    for parameter in parameters:
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = get_args(parameter.annotation)
            for name, hint in get_type_hints(options, include_extras=True).items():
                yield name, getattr(hint, "__metadata__", [None])[0]
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            yield parameter.name, COMMON.get(parameter.name)


def _completed(docstring: str, meanings: dict[str, str | None]) -> str:
    present = explained(docstring)
    added = [
        fill(f"{name}: {meaning}", 96, subsequent_indent="    ")
        for name, meaning in meanings.items()
        if meaning and name not in present
    ]
    return "\n".join([docstring, "", *added]).rstrip()
