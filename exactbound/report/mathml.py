"""LaTeX as the MathML that a browser sets with no script.

Browsers do not break MathML across lines. So a long formula is cut into nested inline blocks, at
its weakest joints first, and a line that is too narrow breaks between those.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from latex2mathml.converter import convert
from markupsafe import Markup

UNBROKEN = 24  # characters of LaTeX, which fit any line
STUB = 8  # so few are not left on a line of their own


class Joint(NamedTuple):
    """Tokens at which to break. An operator begins the next line, and a space ends this one."""

    tokens: set[str]
    within_parentheses: bool = False


_SPACES = {r"\quad", r"\qquad", "\\ ", r"\,"}
_JOINTS = (
    Joint({r"\quad", r"\qquad"}),
    Joint({r"\Rightarrow"}),
    Joint({"\\ "}),
    Joint({r"\le", r"\ge", r"\subset", "=", "<", ">"}),
    Joint({"\\ "}, within_parentheses=True),
    Joint({"+", r"\cap", r"\,"}, within_parentheses=True),
)

# Browsers space every operator as a binary one. These bring back TeX's spacing.
_TIDYING = (
    (r' xmlns="[^"]*"', ""),
    (
        r"((?:&#x00028;|&#x0002C;|&#x0003D;)</mo>(?:<mtext>[^<]*</mtext>)?<mo)(?=>&#x02212;)",
        r'\1 form="prefix"',
    ),
    (r"(^<math[^>]*><mrow><mo)(?=>&#x0002B;)", r'\1 form="infix"'),
    (r"<mo(?=>&#x0002F;| stretchy=.true)", '<mo lspace="0" rspace="0"'),
    (r"<mo(?=[^>]*>&#x02016;)", '<mo lspace="0" rspace="0"'),
    (r"<mover>", '<mover accent="true">'),
    (r"<mo(?=[^>]*>(max|min|det)<)", '<mo lspace="0.1em" rspace="0.1em"'),
    (r"<mi>:</mi>", '<mo lspace="0.25em" rspace="0.25em">:</mo>'),
)


def mathml(source: str, display: bool = False) -> Markup:
    if display:
        return Markup(f'<span class="display">{_blocks(source, _JOINTS)}</span>')
    return Markup(_blocks(source, _JOINTS))


def _blocks(source: str, joints: tuple[Joint, ...]) -> str:
    if len(source) <= UNBROKEN or not joints:
        return _element(source)
    parts = [part for part in _split(source, joints[0]) if part.strip()]
    if len(parts[0]) <= STUB:
        parts[:2] = ["".join(parts[:2])]
    if len(parts) == 1:
        return _blocks(source, joints[1:])
    return "".join(f'<span class="clause">{_blocks(part, joints[1:])}</span>' for part in parts)


def _split(source: str, joint: Joint) -> Iterator[str]:
    part, braces, parentheses = "", 0, 0
    for token in re.findall(r"\\[a-zA-Z]+|\\.|.", source, re.DOTALL):
        braces += (token == "{") - (token == "}")
        parentheses += (token in ("(", r"\{")) - (token in (")", r"\}"))
        if token not in joint.tokens or braces or (parentheses and not joint.within_parentheses):
            part += token
        elif token in _SPACES:
            yield part + token
            part = ""
        else:
            yield part
            part = token
    yield part


@lru_cache(maxsize=1024)
def _element(source: str) -> str:
    markup = convert(source)
    for pattern, replacement in _TIDYING:
        markup = re.sub(pattern, replacement, markup)
    return markup
