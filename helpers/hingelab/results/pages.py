"""What the feedback page and the class report share: templates that escape by default, Markdown and formulas."""

import re
from functools import cache, lru_cache
from typing import Any

import jinja2
import mistune
import pygments
from latex2mathml.converter import convert
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from hingelab.checks import render

_LONGEST_CODE = 30_000
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


class _WithMathML(mistune.HTMLRenderer):
    """Browsers draw MathML themselves, so a page needs no script and no network."""

    def inline_math(self, text: str) -> str:
        return _formula(text, "inline")

    def block_math(self, text: str) -> str:
        return _formula(text, "block")


def _formula(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception:  # it has many kinds of error, and no common base
        return f"<code>{escape(latex)}</code>"


_MARKDOWN = mistune.create_markdown(renderer=_WithMathML(escape=True), plugins=["table", "math"])


@lru_cache(maxsize=1024)
def _prose(source: str) -> Markup:
    """For what the lesson or an instructor wrote, never a student."""
    return Markup(_MARKDOWN(re.sub(r"\$\$\s*(.+?)\s*\$\$", "\n\n$$\n\\1\n$$\n\n", source, flags=re.DOTALL)))


def _phrase(source: str) -> Markup:
    return Markup(str(_prose(source)).strip().removeprefix("<p>").removesuffix("</p>"))


def _python(source: str) -> Markup:
    return Markup(pygments.highlight(source[:_LONGEST_CODE], _LEXER, _FORMATTER).rstrip())


def _lateness(seconds: float | None) -> str:
    if seconds is None:
        return "late, by an unknown amount"
    unit, length = ("hour", 3600) if seconds >= 3600 else ("minute", 60) if seconds >= 60 else ("second", 1)
    amount = round(seconds / length, 2)
    return f"{amount:g} {unit}{'s' * (amount != 1)} late"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hingelab.results"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "prose": _prose,
        "phrase": _phrase,
        "python": _python,
        "message": lambda text: Markup(render.inline(text)),
        "lateness": _lateness,
        "number": lambda value: f"{round(value, 2):g}",
    }
    return environment


def page(template: str, **values: Any) -> bytes:
    return _templates().get_template(template).render(values).encode(errors="replace")
