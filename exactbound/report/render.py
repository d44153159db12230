"""One text, set as a page or as a handout.

The text is in templates/text/. There `$…$` and `$$…$$` are mathematics, and `«expression»` inside
them is a value put in. It builds on the macros of templates/html.jinja or templates/tex.jinja.
Whatever else a template prints is escaped, so users' text stays text.
"""

import re
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.ext import Extension
from markupsafe import Markup, escape

from exactbound.bounds.table import METHODS
from exactbound.errors import printable
from exactbound.gauge.statements import PROPOSITIONS
from exactbound.report import figures, formulas, graph, pictures, tex
from exactbound.report.lesson import Lesson
from exactbound.report.mathml import mathml
from exactbound.report.numerals import numeral, with_fraction
from exactbound.report.orders import register_groups
from exactbound.support.budget import Budget, progress


class _Form(NamedTuple):
    document: str
    macros: str
    paragraph: str
    escape: Callable[[str], str]
    math: Callable[..., Markup]


def _tex_math(source: str, display: bool = False) -> Markup:
    breakable = source.replace(",\\ ", ",\\allowbreak\\ ")
    return Markup(rf"\display{{{breakable}}}" if display else f"${breakable}$")


_PAGE = _Form(
    "page.html", "html.jinja", "<p>{}</p>\n", lambda text: escape(printable(text)), mathml
)
_HANDOUT = _Form("handout.tex", "tex.jinja", "\n{}\n", tex.escape, _tex_math)


def page(lesson: Lesson, budget: Budget | None = None) -> str:
    """One HTML file that needs nothing else. Charts need Matplotlib, and time to spare."""
    drawings = pictures.drawings(lesson) if find_spec("matplotlib") else {}
    drawings.pop("body", None)  # the page's script draws it
    if lesson.body is None:  # a summary draws its own system alone
        drawings = {name: each for name, each in drawings.items() if "erratum" not in name}
    charts = {}
    with progress("drawing", len(drawings)) as advance:
        for name, drawing in drawings.items():
            if budget is None or not budget.expired():
                charts[name] = Markup(figures.inline(drawing))
            advance(1)
    data = pictures.script_data(lesson)
    return _render(_PAGE, lesson, charts=charts, static=_static, graph=graph, script_data=data)


def handout(lesson: Lesson) -> str:
    """LaTeX that compiles with pdflatex and its base packages."""
    return _render(_HANDOUT, lesson, stills=pictures.plane_view(lesson).stills())


def _render(form: _Form, lesson: Lesson, **more: Any) -> str:
    environment = _environment(form)
    environment.globals.update(
        more,
        lesson=lesson,
        plane=pictures.plane_picture(lesson),
        solid=pictures.solid_picture(lesson),
        view=pictures.plane_view(lesson),
    )
    environment.globals["ui"] = environment.get_template(form.macros).module
    return re.sub(r"\n\s*\n", "\n\n", environment.get_template(form.document).render()) + "\n"


def _environment(form: _Form) -> Environment:
    # Asking for the context also stops Jinja from escaping constants as HTML ahead of time.
    @pass_context
    def finalize(_context: object, value: object) -> Markup:
        return value if isinstance(value, Markup) else Markup(form.escape(str(value)))

    environment = Environment(
        loader=PackageLoader("exactbound.report"),
        extensions=[_Mathematics, "jinja2.ext.do"],
        autoescape=True,
        finalize=finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals.update(
        math=form.math,
        register_groups=register_groups,
        inequalities=formulas.inequalities,
        form=form.document.partition(".")[2],
        PROPOSITIONS=PROPOSITIONS,
        METHODS=METHODS,
    )
    environment.filters.update(
        latex=formulas.latex,
        up=formulas.up,
        root=formulas.root,
        radius=formulas.radius,
        exact_root=formulas.exact_root,
        power=formulas.power,
        flat_name=formulas.flat_name,
        numeral=numeral,
        with_fraction=with_fraction,
        math=form.math,
        value=lambda value: form.math(formulas.latex(value)),
        slug=lambda name: re.sub(r"\W+", "-", name.lower()).strip("-"),
        paragraphs=partial(_paragraphs, form.paragraph),
    )
    return environment


class _Mathematics(Extension):
    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        if not (name or "").startswith("text/"):
            return source
        return re.sub(r"(\$\$?)(.+?)\1([.,;:]?)", _call, source, flags=re.DOTALL)


def _call(match: re.Match[str]) -> str:
    """The Jinja for one formula. Punctuation moves inside it, so that no line begins with any."""
    parts = re.split("[«»]", match[2] + (match[3] and rf"\text{{{match[3]}}}"))
    terms = (f"({part})|latex" if place % 2 else repr(part) for place, part in enumerate(parts))
    return f"{{{{ math({' ~ '.join(terms)}, {match[1] == '$$'}) }}}}"


def _static(name: str) -> Markup:
    return Markup(files("exactbound.report").joinpath("static", name).read_text(encoding="utf-8"))


def _paragraphs(pattern: str, words: Markup) -> Markup:
    blocks = filter(None, map(str.strip, re.split(r"\n\s*\n", words)))
    return Markup("".join(map(pattern.format, blocks)))
