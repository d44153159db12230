"""The keywords of public functions: explained in `help()`, and checked when they are called."""

import inspect
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from textwrap import fill
from typing import ParamSpec, TypeVar, cast, get_args, get_type_hints

from exactbound.support.budget import limited

P = ParamSpec("P")
R = TypeVar("R")


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Refuse a misspelt keyword by naming the right one, and start the clock of `time_limit`.

    For `**options: Unpack[SomeOptions]`, each key of that TypedDict is `Annotated` with what
    it means, and those words are added to the function's docstring.
    """
    known: list[str] = []
    paragraphs = [inspect.getdoc(function) or ""]
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            (options,) = get_args(parameter.annotation)
            known += options.__annotations__
            paragraphs.append(_explanations(options))
        else:
            known.append(parameter.name)

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        for name in keywords:
            if name not in known:
                nearest = get_close_matches(name, known, n=1)
                hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
                raise TypeError(f"{function.__name__}() has no keyword {name!r}{hint}")
        with limited(cast("float | None", keywords.get("time_limit"))):
            return function(*arguments, **keywords)

    checked.__doc__ = "\n\n".join(paragraphs)
    return checked


def _explanations(options: type) -> str:
    hints = get_type_hints(options, include_extras=True).items()
    return "\n".join(
        fill(f"{name}: {hint.__metadata__[0]}", 96, subsequent_indent="    ")
        for name, hint in hints
        if hasattr(hint, "__metadata__")
    )
