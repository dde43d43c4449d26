"""The base class of every widget: it sends drawings to the page and hands the page's input to their handlers."""

import threading
import uuid
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from hingelab.widgets.kit import kernel, still_picture
from hingelab.widgets.kit.learner_function import LearnerFunction
from hingelab.widgets.kit.rerun import Resuming
from hingelab.widgets.kit.tree import Handler, Node, element, patch
from hingelab.widgets.kit.ui import button, column, note, toolbar

STATIC = Path(__file__).parents[1] / "static"


@cache
def _static(*names: str) -> str:
    # anywidget loads a module from a Blob URL, where it cannot import its siblings.
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)


class Explorer(anywidget.AnyWidget, metaclass=Resuming):
    """The base class of every widget.

    A subclass keeps its state in plain attributes and defines `draw`, which runs again after every input.
    """

    _esm = _static("patch.js", "link.js", "input.js", "view.js")
    _css = _static("plot.css", "page.css")
    comm: Any
    recipe: object  # its class and settings, by which its cell finds it again
    arguments: tuple[tuple[Any, ...], dict[str, Any]]  # those that its cell last passed
    layout = traitlets.Any(None)  # ipywidgets would otherwise open a second widget for it
    _key = traitlets.Unicode().tag(sync=True)  # tells a view its model's id, which also names the still picture

    def __init__(self) -> None:
        self.running = False  # while true, the page asks for one `tick` after another
        self.dragging: str | None = None  # the name of what the pointer holds
        self._kept: dict[str, tuple[object, Any]] = {}
        self._touched = self._resumed = False
        if self._key:  # it is starting afresh, and keeps its functions and its line to the page
            return
        self._functions: dict[str, LearnerFunction] = {}
        self._drawing: Node | None = None
        self._version = 0
        self._gesture = None
        self._lock = threading.RLock()  # JupyterLab may deliver input on one thread while a cell runs on another
        key = uuid.uuid4().hex
        super().__init__(model_id=key, _key=key)
        self.on_msg(self._receive)

    def draw(self) -> Node:
        """The whole widget, as its state is now."""
        raise NotImplementedError

    def tick(self) -> None:
        """Takes one short step of an animation. Set `self.running = False` to end it."""
        self.running = False

    def before_gesture(self, name: str) -> None:
        """Called once at the start of each drag, click or key press on the element called `name`."""

    def function_changed(self) -> None:
        """Called when the learner has edited one of their functions. Whatever `keep` held has been dropped."""

    def setter(self, attribute: str) -> Handler:
        """A handler that stores its value in an attribute."""
        return partial(setattr, self, attribute)

    def keep(self, name: str, key: object, make: Callable[[], Any]) -> Any:
        """Caches `make()` under `name`, and calls it again only when `key` has changed."""
        if name not in self._kept or self._kept[name][0] != key:
            self._kept[name] = key, make()
        return self._kept[name][1]

    def learner(self, name: str, theirs: Callable[..., Any] | None, library: Callable[..., Any]) -> LearnerFunction:
        """Wraps the learner's function so that it is safe to call, with `library` as the fallback."""
        return self._functions.setdefault(name, LearnerFunction(name, theirs, library))

    def function_notes(self, *in_use: LearnerFunction) -> Node | None:
        """Notes on whose functions run and what went wrong: on those `in_use`, or else on all.

        They go at the bottom unless `draw` places them.
        """
        self._notes_placed = True
        for function in self._functions.values():
            function.reported = True
        functions = in_use or tuple(self._functions.values())
        sound = " ".join(function.status for function in functions if not function.faulty)
        faults = [note(function.status, "problem") for function in functions if function.faulty]
        return column(*faults, note(sound) if sound else None) if functions else None

    def run_button(self, start: str = "Run", stop: str = "Stop") -> Node:
        """The button that starts and stops a run."""
        return button(stop if self.running else start, partial(setattr, self, "running", not self.running), main=True)

    def refresh(self) -> None:
        """Show a change that was made from Python."""
        with self._lock:
            self._publish(self._page())

    def resume(self, arguments: dict[str, Any]) -> None:
        """Carries on after its cell has run again, with the learner's functions among the cell's `arguments`."""
        with self._lock:
            self._resumed = self._touched
            for function in self._functions.values():
                function.follow(arguments.get(function.name))

    def follow_edits(self) -> None:
        """Has the page ask for a new drawing, if the learner has edited a function since the last one."""
        if any(function.outdated for function in self._functions.values()):
            self.send({"version": -1})

    def act(self, name: str, value: Any = None) -> None:
        """Do from Python what the learner would: set the control or handle called `name`, or press the button."""
        with self._lock:
            handler = self.find(name).on
            if handler is None:
                raise KeyError(f"{name!r} takes no input")
            self.before_gesture(name)
            handler(value)
            self.refresh()

    def find(self, name: str) -> Node:
        """The element with this accessible name; its `.text` is what it shows."""
        for node in self._page().walk():
            if node.name == name:
                return node
        raise KeyError(f"{type(self).__name__} has no element called {name!r}")

    def _page(self) -> Node:
        # While a check runs, stand-ins take the place of the learner's functions, and that is no edit.
        if not kernel.busy_elsewhere() and sum(function.look_up() for function in self._functions.values()):
            self._kept.clear()
            self.function_changed()
        self._notes_placed = False
        body = self.draw()
        notes = None if self._notes_placed else self.function_notes()
        offer = self._offer_to_start_afresh() if self._resumed else None
        return element("div", body, notes, offer, class_="hl-column", role="group", aria_label=type(self).__name__)

    def _offer_to_start_afresh(self) -> Node:
        args, kwargs = self.arguments
        afresh = button("Start afresh", partial(type(self).__init__, self, *args, **kwargs))
        return toolbar(note("This cell ran again, and the widget kept your work."), afresh)

    def _receive(self, _: object, request: dict[str, Any], buffers: object) -> None:
        """Applies the input that the page sent, and answers with the changes to the drawing."""
        with self._lock:
            failure = ""
            if request["version"] < 0:  # a new page holds nothing
                self.dragging = None
            try:
                for event in request["events"]:
                    self._apply(event)
                if request["tick"] and self.running:
                    self.tick()
                page = self._page()
            except Exception as error:  # shown in place: raised here, it would reach only JupyterLab's log console
                self.running, failure = False, f"{type(error).__name__}: {error}"
                page = self._drawing or element("div")
            self._publish(page, whole=request["version"] != self._version, answers=request["id"], failure=failure)

    def _apply(self, event: dict[str, Any]) -> None:
        name = event["name"]
        nodes = self._drawing.walk() if self._drawing else ()
        # The element may have gone since the page sent this.
        handler = next((node.on for node in nodes if node.on and node.name == name), None)
        self.dragging = name if event["held"] else None
        if handler is None:
            return
        if event["gesture"] != self._gesture:
            self._gesture = event["gesture"]
            self.before_gesture(name)
        self._touched = True
        handler(event["value"])

    def _publish(self, page: Node, whole: bool = False, **extra: str) -> None:
        """Sends the page what has changed since the last drawing, or the `whole` drawing."""
        changes = patch(None if whole else self._drawing, page)
        whole = whole or self._drawing is None
        self._drawing = page
        self._version += 1
        self.send({"patch": changes, "whole": whole, "version": self._version, "running": self.running, **extra})

    def open(self) -> None:
        if self.comm is None:
            self.comm = kernel.silent_comm()
            super().open()

    def _ipython_display_(self) -> None:
        # Two outputs, because JupyterLab shows only an error for a saved widget, whatever else its output holds.
        self.open()
        with self._lock:
            still = still_picture.as_html(self._page(), self._key, _static("plot.css"))
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": repr(self)}, raw=True)
        display({"text/html": still, "text/plain": "Run this cell in JupyterLab to use the widget."}, raw=True)

    def __repr__(self) -> str:
        return type(self).__name__
