"""Layout, controls and text. Each name is an accessible name, and must be unique within its widget."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal

from hingelab.widgets.kit.appearance import Colour, paint, symbol
from hingelab.widgets.kit.tree import Child, Handler, Node, element

ZERO = 1e-9  # a hinge loss up to this is only the rounding of floats


def figure(value: float, digits: int = 2) -> str:
    """A number as text, with no negative zero and no long run of digits."""
    return f"{value:z.{digits}f}" if abs(value) < 1e6 else f"{value:.1e}"


def brief_figure(value: float) -> str:
    """A number as text of about six characters, for a narrow place: the larger it is, the fewer its decimals."""
    return figure(value, 2 if abs(value) < 100 else 0) if abs(value) < 1e4 else f"{value:.0e}"


def hinge_figure(value: float, digits: int = 3) -> str:
    """A hinge loss as brief text, which reads 0 only if the loss is 0."""
    if ZERO < abs(value) < 10**-digits:
        return f"{value:.{digits - 2}e}"
    return figure(value, digits) if abs(value) < 100 else brief_figure(value)


def positive_figure(value: float) -> str:
    """A number as text that never rounds to 0, for one that cannot reach 0, such as a softmax loss."""
    if not 0 <= value < 0.001:
        return figure(value, 3)
    return f"{value:.1e}" if value >= 1e-15 else "<1e-15"


def subscript(digit: int) -> str:
    return chr(ord("₀") + digit)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "…"


def row(*children: Child) -> Node:
    """Side by side, wrapping when the page is narrow."""
    return element("div", *children, class_="hl-row")


def column(*children: Child, width: int | None = None) -> Node:
    """One above another. With a `width` in pixels, text inside wraps rather than widening the column."""
    return element("div", *children, class_="hl-column", style=width and f"flex:1 1 {width}px")


def toolbar(*children: Child) -> Node:
    """A row of controls, centred on one line."""
    return element("div", *children, class_="hl-row hl-toolbar")


def note(text: str, kind: Literal["quiet", "plain", "good", "problem"] = "quiet") -> Node:
    return element("p", text, class_=f"hl-note hl-{kind}", role="alert" if kind == "problem" else None)


def code(name: str, text: str) -> Node:
    """Text to paste elsewhere: one click selects all of it."""
    return element("pre", text, aria_label=name, role="group", tabindex=0, class_="hl-code")


def readout(
    name: str, value: float | str, digits: int = 3, *, remark: str = "", right: str = "", main: bool = False
) -> Node:
    """A named result, as an <output>. `right` is what it should be, where a learner's function gives it."""
    title = element("span", name, element("small", f" {remark}") if remark else None)
    below = element("small", "right: ", output(f"Right {name}", right)) if right else None
    look = "hl-readout hl-main" if main else "hl-readout"
    return element("div", title, output(name, value, digits), below, class_=look)


def result(name: str, title: str, value: float | str, digits: int = 3) -> Node:
    """A smaller readout on one line, which shows `title` in place of its name."""
    return element("div", element("span", title), output(name, value, digits), class_="hl-result")


def output(name: str, value: float | str, digits: int = 3) -> Node:
    """A result with no title, as for a table's cell."""
    # Left live, a screen reader would queue every value of a drag.
    text = value if isinstance(value, str) else figure(value, digits)
    return element("output", text, aria_label=name, aria_live="off")


def meter(share: float, colour: Colour) -> Node:
    """A number from 0 to 1, over a bar of that length."""
    return element("span", figure(share, 3), class_="hl-meter", style=f"--share:{share:.1%};--bar:{paint(colour)}")


def button(name: str, on: Callable[[], object], *, disabled: bool = False, main: bool = False) -> Node:
    # aria-disabled keeps the keyboard focus, which `disabled` would drop.
    state = {"aria_disabled": "true" if disabled else None, "class_": "hl-main" if main else None}
    return element("button", name, on=lambda _: disabled or on(), aria_label=name, data_input="press", **state)


def toggle(name: str, value: bool, on: Handler) -> Node:
    box = element("input", on=on, type="checkbox", aria_label=name, data_input="toggle", data_value=bool(value))
    return element("label", box, name, class_="hl-control")


def choice(name: str, value: Any, options: Mapping[Any, str] | Iterable[Any], on: Handler) -> Node:
    """A menu. `options` maps each value to its label, or just lists the values."""
    labels = dict(options) if isinstance(options, Mapping) else {option: str(option) for option in options}
    values = {label: option for option, label in labels.items()}
    attrs: dict[str, Any] = {"aria_label": name, "data_input": "choose", "data_value": labels[value]}
    menu = element("select", *map(_option, values), on=lambda picked: on(values.get(picked, picked)), **attrs)
    return element("label", element("span", name), menu, class_="hl-control")


@lru_cache(1024)  # a node that is drawn again as the same object is neither built nor compared
def _option(label: str) -> Node:
    return element("option", label, value=label)


def slider(name: str, value: float, low: float, high: float, on: Handler, step: float = 0.01) -> Node:
    """A slider. With a whole-number `step`, the handler gets an int."""
    kind = int if isinstance(step, int) else float
    return _slider(name, value, figure(value, _digits(step)), lambda new: on(kind(new)), min=low, max=high, step=step)


def ladder(name: str, value: float, values: Sequence[float], on: Handler) -> Node:
    """A slider over the given values, such as 0, 0.01, 0.1, 1. `Explorer.act` takes the index of one."""
    index = min(range(len(values)), key=lambda i: abs(values[i] - value))
    return _slider(name, index, f"{value:g}", lambda i: on(values[int(i)]), min=0, max=len(values) - 1, step=1)


def _slider(name: str, position: float, text: str, on: Handler, **limits: Any) -> Node:
    attrs = {"aria_label": name, "aria_valuetext": text, "data_input": "slide", "data_value": float(position)}
    track = element("input", on=on, type="range", **limits, **attrs)
    return element("label", element("span", name), track, element("b", text), class_="hl-control")


def number(name: str, value: float, on: Handler, step: float = 0.1, *, digits: int = 2, limit: float = 1e4) -> Node:
    """A number to drag, type or move with the arrow keys. A key press, or ten pixels of drag, is one `step`."""
    return element(
        "input",
        on=lambda new: on(float(new)),
        role="spinbutton",
        class_="hl-number",
        autocomplete="off",
        aria_label=name,
        aria_valuenow=float(value),
        data_input="scrub",
        data_value=float(value),
        data_step=step,
        data_digits=digits,
        data_limit=limit,
    )


def _digits(step: float) -> int:
    return next((digits for digits in range(6) if math.isclose(round(step, digits), step)), 6)


@lru_cache(1024)
def swatch(label: int, text: str = "") -> Node:
    """The marker of class `label`, followed by `text`."""
    shape = element("path", d=symbol(label, 5), fill=paint(label), class_="hl-point")
    return _key(shape, text)


def line_swatch(colour: Colour, text: str, dash: str | None = None, width: float = 2.5) -> Node:
    """A sample of a line, followed by `text`."""
    line = element("path", d="M-11 0H11", stroke=paint(colour), stroke_width=width, stroke_dasharray=dash)
    return _key(line, text, 22)


def _key(shape: Node, text: str, width: int = 16) -> Node:
    icon = element("svg", shape, viewBox=f"{-width / 2} -8 {width} 16", width=width, height=16, aria_hidden="true")
    return element("span", icon, text, class_="hl-key")


def legend(*swatches: Child) -> Node:
    """Swatches in a row, centred under their plot."""
    return element("div", *swatches, class_="hl-row hl-toolbar hl-legend")


def table(name: str, header: Sequence[Child], rows: Iterable[Sequence[Child] | Node], *, even: bool = False) -> Node:
    """A table. A row is a list of cells, or a `table_row`. `even` columns keep one width, whatever they hold."""
    head = element("tr", *(element("th", cell, scope="col") for cell in header))
    body = [cells if isinstance(cells, Node) else table_row(cells) for cells in rows]
    return element(
        "table", element("thead", head), element("tbody", *body), aria_label=name, class_="hl-even" if even else None
    )


def table_row(cells: Sequence[Child], **attrs: Any) -> Node:
    return element("tr", *(element("td", cell) for cell in cells), **attrs)
