"""A search's report as plain text and as HTML. The learner's lines are quoted in both, and their variables in HTML."""

from html import escape
from textwrap import indent

from hingelab.checks import render, values
from hingelab.checks.diagnosis.listing import Place
from hingelab.checks.diagnosis.report import Finding, Report

CELL = "text-align:left;vertical-align:top;padding:2px 8px"
CODE = "font-family:var(--jp-code-font-family, monospace);white-space:pre"


def text(report: Report, name: str) -> str:
    """The findings about the answer called `name`."""
    parts = [part for one in report.findings for part in (_claim(one, name), indent(_quote(one), "  "), one.cause)]
    return "\n".join(filter(None, parts))


def html(report: Report, name: str) -> str:
    parts = []
    for finding in report.findings:
        claim, quote = _claim(finding, name), _quote(finding)
        parts += [render.paragraphs([f"<strong>{render.inline(claim)}</strong>"])] if claim else []
        parts += [render.preformatted(quote)] if quote else []
        parts += [render.paragraphs([render.inline(finding.cause)])] if finding.cause else []
    return "".join(parts)


def folded_variables(report: Report) -> str:
    """The learner's variables as a table, folded away."""
    if not report.rows:
        return ""
    rows = [("", "argument", name, shape, value) for name, shape, value in report.inputs]
    rows += [(str(row.place.number), row.place.text, row.name, row.shape, row.value) for row in report.rows]
    head = "".join(f'<th style="{CELL}">{title}</th>' for title in ("Line", "Your code", "Variable", "Shape", "Value"))
    styles = [CELL, f"{CELL};{CODE}-wrap", CELL, f"{CELL};white-space:nowrap", f"{CELL};{CODE}"]
    body = "".join(
        "<tr>" + "".join(f'<td style="{s}">{escape(cell)}</td>' for s, cell in zip(styles, row, strict=True)) + "</tr>"
        for row in rows
    )
    summary = '<summary style="cursor:pointer">Your variables, line by line, on the smallest input that fails</summary>'
    table = f'<table style="margin:6px 0;table-layout:auto"><tr>{head}</tr>{body}</table>'
    return (
        f'<details>{summary}<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{table}</div></details>'
    )


def _claim(finding: Finding, name: str) -> str:
    return finding.claim.replace("{}", _named(finding.places, name)) if finding.places else finding.claim


def _named(places: tuple[Place, ...], name: str) -> str:
    """Such as "line 4", or "line 2 of `hinge` or line 7"."""
    named = [f"line {one.number}" + f" of `{one.function}`" * (one.function != name) for one in places]
    return " or ".join(filter(None, [", ".join(named[:-1]), named[-1]]))


def _quote(finding: Finding) -> str:
    numbered = [pair for one in finding.places for pair in enumerate(one.text.splitlines(), one.number)]
    return "\n".join(f"{number:>2} | {values.clip(line, 2000)}" for number, line in numbered)
