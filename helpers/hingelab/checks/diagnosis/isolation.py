"""Keeps the search's experiments away from the learner's variables, files, output and random state.

This guards against accidents. It is no sandbox: the code is the learner's own, running in their own kernel.
"""

import builtins
import copy
import io
import os
import random
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from hingelab.checks.standins import Namespace

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
EFFECTS = (
    *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.truncate", "os.chmod", "os.chdir", "os.link", "os.symlink"),
    *("os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn", "subprocess.", "shutil.", "socket.connect"),
    "builtins.input",
)
DRAWING = ("matplotlib", "IPython", "ipywidgets", "hingelab.plots", "hingelab.widgets", "hingelab.checks.lesson")

_isolated_threads: set[int] = set()


class Blocked(PermissionError):
    """An experiment tried to change something outside itself."""


class _Inert:
    """Stands for whatever would show something, such as `plt` or `display`. Every use of it does nothing."""

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self

    __getattr__ = __call__


def copy_of(namespace: Namespace, names: set[str]) -> Namespace:
    """Copies of these variables. One that cannot be copied is left out, as is code that could reach the originals."""
    scope: Namespace = {"np": np, "open": _open, "print": lambda *_, **__: None}
    scope |= dict.fromkeys(("display", "input", "breakpoint", "get_ipython"), _Inert())
    for name in namespace.keys() & (names - {"open"}):  # IPython keeps an `open` of its own there
        value = namespace[name]
        home = str(value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", ""))
        if home.startswith(DRAWING):
            scope[name] = _Inert()
        elif isinstance(value, ModuleType):
            scope[name] = value
        elif home != namespace.get("__name__") and getattr(value, "__globals__", None) is not namespace:
            with suppress(Exception):
                scope[name] = copy.deepcopy(value)
    return scope


def _open(file: Any, mode: str = "r", *arguments: Any, **options: Any) -> Any:
    if set(mode) & set("wax+"):
        return io.BytesIO() if "b" in mode else io.StringIO()
    return builtins.open(file, mode, *arguments, **options)


@contextmanager
def isolated() -> Iterator[None]:
    """Inside a `with` block, nothing is printed or written. Afterwards the global random generators are as before."""
    _listen()
    numpy_state, python_state = np.random.get_state(), random.getstate()
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        np.printoptions(),
    ):
        try:
            _isolated_threads.add(threading.get_ident())
            yield
        finally:
            _isolated_threads.discard(threading.get_ident())
            np.random.set_state(numpy_state)
            random.setstate(python_state)


@cache
def _listen() -> None:
    """Adds the audit hook, once, since Python cannot remove one."""
    sys.addaudithook(_refuse_effects)


def _refuse_effects(event: str, arguments: tuple[Any, ...]) -> None:
    if threading.get_ident() in _isolated_threads and (
        arguments[2] & WRITING if event == "open" else event.startswith(EFFECTS)
    ):
        raise Blocked(event)
