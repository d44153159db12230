"""Any text as LaTeX that pdflatex sets with its base fonts, and that commands nothing."""

import re
import unicodedata

from exactbound.errors import printable


def _greek(letter: str) -> str:
    *_, case, _, name = unicodedata.name(letter).lower().replace("lamda", "lambda").split()
    return name.title() if case == "capital" else name


_SYMBOLS = {letter: _greek(letter) for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"}
_SYMBOLS |= {"≤": "le", "≥": "ge", "≠": "ne", "±": "pm", "×": "times", "·": "cdot", "µ": "mu"}
_SYMBOLS |= {"§": "mathsection", "…": "ldots", "κ̂": r"hat\kappa", "κ̃": r"tilde\kappa"}
_LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l"}
_PUNCTUATION = {"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "−": "$-$"}
_ACCENTS = {
    unicodedata.normalize("NFD", sample)[1]: command
    for sample, command in zip("àáâãāăżäåőčç", "`'^~=u.\"rHvc")
}
_CHARACTERS = {
    **{c: rf"$\{name}$" for c, name in _SYMBOLS.items()},
    **{c: rf"{{\{name}}}" for c, name in _LETTERS.items()},
    **{c: rf"\{c}" for c in "#%&"},
    **{c: f"${c}$" for c in "<>|"},
    **{c: f"$^{digit}$" for digit, c in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{c: f"$_{digit}$" for digit, c in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    # Only the typewriter font has these at their places in ASCII.
    **{c: rf"\texttt{{\char{ord(c)}}}" for c in '\\{}$_^~"'},
    # Braces keep these from joining a ligature, or the \\ of the line before.
    **{c: f"{{{_PUNCTUATION.get(c, c)}}}" for c in (*"[*-`'", *_PUNCTUATION)},
}


def escape(words: str) -> str:
    r"""A character that the fonts lack is written as its code point.

    >>> print(escape("50% é 中"))
    50\% \'{e} {[}U+4E2D]
    """
    characters = re.findall("κ̂|κ̃|.", printable(unicodedata.normalize("NFC", words)))
    return "".join(map(_character, characters))


def _character(c: str) -> str:
    if c in _CHARACTERS or c.isascii():
        return _CHARACTERS.get(c, c)
    parts = unicodedata.normalize("NFD", c)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(c):04X}]"
