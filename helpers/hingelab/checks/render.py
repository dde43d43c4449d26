"""Verdicts and score cards as plain text and as HTML. The only markup in a message is `code` in backticks."""

import re
from collections.abc import Sequence
from html import escape
from textwrap import indent

from hingelab.checks.records import State, Verdict

WORDS: dict[State, str] = {"untried": "not tried", "wrong": "not yet", "right": "right", "recorded": "recorded"}
SIGNS: dict[State, str] = {"untried": "○", "wrong": "✗", "right": "✓", "recorded": "●"}
# Only edges and faint tints are coloured, so the text keeps the theme's own contrast.
COLOURS: dict[State, str] = {"untried": "#888888", "wrong": "#d55e00", "right": "#009e73", "recorded": "#3a8fd0"}
EXAMPLE = "An input on which your function fails:"


def text(verdict: Verdict, where: str = "") -> str:
    """The verdict as plain text. `where`, the faulty line, comes before the example."""
    lines = [f"{verdict.label}: {WORDS[verdict.state]}. {verdict.seen}".strip(), verdict.advice, *verdict.notes]
    lines += [where, EXAMPLE] if where and verdict.example else [where]
    if verdict.example:
        lines.append("\n" + indent(verdict.example, "  "))
    return "\n".join(filter(None, lines))


def html(verdict: Verdict, footer: str = "", where: str = "") -> str:
    head = f"<strong>{SIGNS[verdict.state]} {escape(verdict.label)}: {WORDS[verdict.state]}.</strong> "
    body = [head + inline(verdict.seen), *map(inline, filter(None, [verdict.advice, *verdict.notes]))]
    example = paragraphs([EXAMPLE] if where else []) + preformatted(verdict.example) if verdict.example else ""
    return box(verdict.state, paragraphs(body) + where + example + footer)


def box(state: State, body: str) -> str:
    """HTML in a box with the colour of `state`."""
    colour = COLOURS[state]
    style = f"border-left:4px solid {colour};background:{colour}18;padding:6px 12px;line-height:1.5"
    return f'<div class="hingelab-check hingelab-{state}" style="{style}">{body}</div>'


def paragraphs(bodies: Sequence[str]) -> str:
    return "".join(f'<div style="margin:3px 0">{body}</div>' for body in bodies)


def preformatted(content: str) -> str:
    style = "margin:6px 0;padding:6px 10px;background:#88888818;overflow-x:auto;white-space:pre"
    return f'<pre style="{style}">{escape(content)}</pre>'


def inline(message: str) -> str:
    """A message as HTML, with `code` in backticks marked up."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message))


def folded_hints(hints: Sequence[str], last: str) -> str:
    """The hints as HTML, each folded inside the one before. The text `last` follows the final hint."""
    inner = paragraphs([inline(last)]) if last else ""
    for number, hint in reversed(list(enumerate(hints, 1))):
        summary = f'<summary style="cursor:pointer">Hint {number} of {len(hints)}</summary>'
        inner = f"<details>{summary}{paragraphs([inline(hint)])}{inner}</details>"
    return inner


def markdown(source: str) -> str:
    """A prompt or a written answer as HTML. HTML in the source stays text."""
    import mistune

    return str(mistune.create_markdown(escape=True, plugins=["table"])(source))


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[str, str]:
    """The same table as plain text and as HTML."""
    widths = [max(len(row[column]) for row in [header, *rows]) for column in range(len(header))]
    plain = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in [header, *rows])
    marked = "".join(
        "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in row) + "</tr>"
        for tag, row in [("th", header), *(("td", row) for row in rows)]
    )
    return plain, f'<table style="margin:6px 0">{marked}</table>'
