"""A widget's drawing as one still SVG image, for saved notebooks and exports.

Plots are copied as they are. The HTML around them becomes plain text, and buttons and small print go.
"""

import base64
import textwrap
from dataclasses import dataclass
from html import escape

from hingelab.widgets.kit.tree import Node, markup

WIDTH, GAP, LINE, LETTER = 760, 10, 18, 6.9  # pixels

# JupyterLab puts an error in place of a widget whose kernel has gone. The picture that follows it says more.
_HIDE_DEAD_WIDGET = ".jp-OutputArea-child:has(+ .jp-OutputArea-child .hl-picture):not(:has(.hl)){display:none}"


@dataclass(frozen=True)
class Block:
    svg: str
    width: float
    height: float

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.0f} {y:.0f})">{self.svg}</g>'


def as_html(page: Node, key: str, css: str) -> str:
    """The picture, with a caption. The live widget with this `key` hides it."""
    block = _block(page, WIDTH)
    width, height = round(block.width + 2 * GAP), round(block.height + 2 * GAP)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="hl" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><style>{escape(css, quote=False)}</style>'
        f'<rect width="100%" height="100%" fill="white"/>{block.at(GAP, GAP)}</svg>'
    )
    plots = "; ".join(node.name or "" for node in page.walk() if node.attrs.get("class") == "hl-plot")
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode("ascii")
    return (
        f'<div class="hl-picture hl-of-{key}"><style>{_HIDE_DEAD_WIDGET}</style>'
        "<p><em>This is a still picture, with no kernel behind it. Run all cells to use the widget.</em></p>"
        f'<img alt="{escape(f"{page.name}: {plots}")}" style="max-width:100%" src="{source}"></div>'
    )


def _block(node: Node | str, room: float) -> Block:
    if isinstance(node, str):
        return _text(node, room)
    kind = node.attrs.get("class", "")
    if node.tag == "svg":
        return Block(markup(node), node.attrs["width"], node.attrs["height"])
    if node.tag in ("button", "small"):
        return Block("", 0, 0)
    if node.tag == "table":
        return _table(node)
    if node.tag in ("input", "select"):
        return _text(_setting(node), room)
    if node.tag in ("p", "pre"):
        return _flow([_text(line, room) for line in node.text.splitlines()], 0, 0)
    if "hl-column" in kind:
        return _flow([_block(child, room) for child in node.children], 0, GAP)
    return _row(node, room, GAP * 1.5 if "hl-row" in kind else 7)


def _row(node: Node, room: float, gap: float) -> Block:
    """Lays children side by side. Each gets the room that is left, or a new line if too little is."""
    blocks: list[Block] = []
    for child in node.children:
        left = room - sum(block.width + gap for block in blocks)
        blocks.append(_block(child, left if left > 220 else room))
    return _flow(blocks, room, gap)


def _setting(control: Node) -> str:
    """A control's value as text."""
    value, kind = control.attrs["data-value"], control.attrs["data-input"]
    if kind == "scrub":
        return f"{value:z.{control.attrs['data-digits']}f}"
    return {"toggle": "☑" if value else "☐", "choose": str(value)}.get(kind, "")


def _text(text: str, room: float) -> Block:
    lines = textwrap.wrap(text, max(10, int(room / LETTER)))
    svg = "".join(f'<text y="{12 + LINE * i}">{escape(line)}</text>' for i, line in enumerate(lines))
    widths = [LETTER * len(line) + 4 * sum(map(line.count, "mwMW")) for line in lines]
    return Block(svg, max(widths, default=0), LINE * len(lines))


def _flow(blocks: list[Block], room: float, gap: float) -> Block:
    """Lays blocks from left to right, starting a new line when `room` runs out."""
    svg, x, y, width, height = "", 0.0, 0.0, 0.0, 0.0
    for block in (block for block in blocks if block.svg):
        if x and x + block.width > room:
            x, y = 0, height + gap
        svg += block.at(x, y)
        width, height, x = max(width, x + block.width), max(height, y + block.height), x + block.width + gap
    return Block(svg, width, height)


def _table(node: Node) -> Block:
    rows = [[_block(cell, WIDTH) for cell in row.children] for row in node.walk() if row.tag == "tr"]
    svg, right = "", 0.0
    for j in range(max(map(len, rows))):
        cells = [(i, row[j]) for i, row in enumerate(rows) if j < len(row)]
        right += max(cell.width for _, cell in cells) + GAP
        svg += "".join(cell.at(right - GAP - cell.width if j else 0, i * LINE) for i, cell in cells)
    return Block(svg, right, LINE * len(rows))
