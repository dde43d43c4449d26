"""Runs a job's cells in IPython, as a notebook's kernel would, and observes the answers in between.

It differs from a kernel in three ways: nothing is shown, chance is seeded, and shell commands do nothing.
"""

import functools
import itertools
import linecache
import os
import random
import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

from hingelab import datasets
from hingelab.checks import runner, values
from hingelab.plots import style
from hingelab.scoring.sandbox.settings import OUT_OF_MEMORY, Event, Job, RunCell, RunCheck

_START_OF_TIME = 1_800_000_000  # what `time.time()` first gives, since people use it as a seed


class Shell(InteractiveShell):
    def run_job(self, job: Job, report: Callable[[Event], None]) -> None:
        self._stopped, self._report = job.stopped, report
        for self._step, step in enumerate(job.steps):
            self._line = ""
            report(Event(self._step))
            if isinstance(step, RunCheck):
                seen = runner.observe(step.task, self.user_ns)
                if any(one and "MemoryError" in one.error for one in [*seen.outcomes, seen.growth]):
                    os._exit(OUT_OF_MEMORY)  # what it still holds would starve the answers below
                report(Event(self._step, seen=seen))
                continue
            self._cell = step.cell
            if not self._was_stopped():
                self.run_cell(step.source)
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")  # as a notebook does

    async def run_code(self, code_obj: CodeType, result: Any = None, *, async_: bool = False) -> bool:
        """IPython calls this for each top-level statement. True ends the cell."""
        number = min((line for *_, line in code_obj.co_lines() if line), default=0)
        self._line = values.clip(linecache.getline(code_obj.co_filename, number).strip(), 200)
        self._report(Event(self._step, self._line))
        failed = self._was_stopped() or await super().run_code(code_obj, result, async_=async_)
        if "DATASET" in self.user_ns:
            self.user_ns["DATASET"] = datasets.EMBEDDED
        return failed

    def _was_stopped(self) -> bool:
        if why := self._stopped.get((self._cell, self._line)):
            self._report(Event(self._step, self._line, f"`{self._line or 'A cell'}` did not finish. {why}"))
        return bool(why)

    def showtraceback(self, *arguments: Any, **options: Any) -> None:
        error = sys.exception()
        if isinstance(error, MemoryError):
            os._exit(OUT_OF_MEMORY)
        told = f"`{self._line or 'A cell'}` raised {type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and not self._line:
            line = values.clip((error.text or "").strip(), 200)
            told = f"It is not valid Python: {error.msg}" + (f", at `{line}`" if line else "")
        self._report(Event(self._step, self._line, values.clip(told, 500).rstrip(".") + "."))

    showsyntaxerror = showindentationerror = showtraceback

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in ("pinfo", "pinfo2"):  # `np.sum?` only shows help, and is slow to find it
            return None
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return super().run_cell_magic(magic_name, _once(magic_name, line), cell)

    def system(self, command: str) -> None:
        pass

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return SList() if split else ""

    def ask_exit(self) -> None:
        pass

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"


def _once(magic: str, line: str) -> str:
    """`%timeit` would repeat its statement for some seconds, and so a different number of times on each run."""
    return "-n1 -r1 " + re.sub(r"^\s*(?:-[nr] *\d+\s*)*", "", line) if magic == "timeit" else line


def start(folder: Path) -> Shell:
    """This process's one shell. `folder` takes IPython's own files."""
    if not Shell.initialized():
        shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}), ipython_dir=str(folder))
        shell.display_formatter.format = lambda *arguments, **options: ({}, {})  # type: ignore[method-assign, union-attr]
        style.as_png = lambda drawing: b""
    return Shell.instance()


def warm_up(folder: Path) -> None:
    """Does once, before any fork, what many jobs would each spend more time on than on their answers."""
    start(folder).run_job(Job([RunCell(0, "pass"), RunCell(0, "1 / 0")]), lambda event: None)
    for name in ("checks.lesson", "knn", "linear", "plots.charts", "plots.images", "widgets.weight_explorer"):
        import_module(f"hingelab.{name}")
    with style.figure("") as ax:
        ax.plot([0], [0], label="a")
        ax.legend()
    pyplot = import_module("matplotlib.pyplot")
    pyplot.close(pyplot.figure())
    # Each child gets these arrays once. It may change them, so a second load reads the file.
    loaded, read = {datasets.EMBEDDED: datasets.load()}, datasets.dataset.read
    datasets.dataset.read = lambda file, name: loaded.pop(name, None) or read(file, name)


def seed_everything() -> None:
    """Generators that are given no seed, or the time as their seed, get the same ones on every run."""
    seeds, seed = itertools.count(1), random.Random.seed
    random.Random.seed = lambda self, a=None, version=2: seed(self, next(seeds) if a is None else a, version)  # type: ignore[method-assign]
    random.seed = random.random.__self__.seed  # type: ignore[attr-defined]
    os.urandom = random._urandom = random.Random().randbytes  # type: ignore[attr-defined]  # NumPy's seeds come from here
    random.seed()
    np.random.seed()
    # The clock starts when it is first read. It keeps whole seconds, and adds a microsecond for each reading.
    began, readings = functools.cache(time.monotonic), itertools.count()
    time.time_ns = lambda: (_START_OF_TIME + int(-began() + time.monotonic())) * 10**9 + 1000 * next(readings)
    time.time = lambda: time.time_ns() / 10**9
