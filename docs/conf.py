"""The manual as a site: `sphinx-build -W -c docs . build/site`.

Its source is the whole repository, so each link leads where it does there. One to a file that is
not a page gives a copy of that file.
"""

import re
from pathlib import Path

from sphinx.util.typing import stringify_annotation

from exactbound.exact.numbers import Number, Vector
from exactbound.readers import Source
from exactbound.support.arrays import Labels, Matrix, Numbers
from exactbound.support.files import FilePath

project = html_title = "exactbound"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**.md"]
exclude_patterns = [".*", "build"]

html_theme = "furo"
html_show_copyright = False
highlight_language = "text"
smartquotes = False  # it would turn --option into a dash
myst_heading_anchors = 3

default_role = "code"
autodoc_member_order = "bysource"
autodoc_default_options = {"members": True}
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

# Each comes before those that it is made of.
ALIASES = {
    "Source": Source,
    "Matrix": Matrix,
    "Numbers": Numbers,
    "Labels": Labels,
    "FilePath": FilePath,
    "Number": Number,
    "Vector": Vector,
}
KEYWORD = re.compile(r"(\w+(?:, \w+)*): (.*)")
CODE = re.compile(r"(`[^`]*`)")
MARKUP = re.compile(r"[|*\\]|_(?![^\W_])")


def abbreviate(_app, _what, _name, _object, _options, signature, returned):
    """Python writes each type alias out in full. Put its name back."""
    if signature:
        for name, alias in ALIASES.items():
            signature = signature.replace(stringify_annotation(alias, "smart"), name)
        signature = signature.replace("<factory>", "...")
    return signature, returned


def restructure(_app, _what, _name, _object, _options, lines):
    """Docstrings are plain text, for `help()`. Make each paragraph reStructuredText."""
    paragraphs = "\n".join(lines).split("\n\n")
    lines[:] = [line for paragraph in paragraphs for line in (*_converted(paragraph), "")]


def _converted(paragraph):
    lines = paragraph.splitlines()
    if paragraph.startswith(">>>"):
        return lines
    if paragraph.startswith(" "):
        return ["::", "", *lines]
    if KEYWORD.match(paragraph):
        return [KEYWORD.sub(_field, _escaped(line), count=1) for line in lines]
    return _escaped(paragraph).splitlines()


def _field(match):
    return match[0] if match.start() else f":param {match[1]}: {match[2]}"


def _escaped(text):
    """Outside code, as in |x|, nothing is markup."""
    parts = CODE.split(text)
    parts[::2] = [MARKUP.sub(r"\\\g<0>", part) for part in parts[::2]]
    parts[1::2] = [rf"\ {code}\ " for code in parts[1::2]]  # or it would need spaces around it
    return "".join(parts)


def write_entrance(app, _error):
    redirect = f'<!doctype html><meta http-equiv="refresh" content="0; url={root_doc}.html">\n'
    Path(app.outdir, "index.html").write_text(redirect, encoding="utf-8")


def setup(app):
    app.connect("autodoc-process-docstring", restructure)
    app.connect("autodoc-process-signature", abbreviate)
    app.connect("build-finished", write_entrance)
