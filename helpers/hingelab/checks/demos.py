"""Gives a lesson's demonstrations their own variables, so that they and the learner never overwrite each other's.

A demonstration is a cell whose first line is `# Demo`. It reads the variables of earlier demonstrations and, failing
that, the notebook's. What it sets is also copied to the notebook, unless the learner has a variable of that name.
"""

import re
import symtable
from functools import cache
from types import ModuleType
from typing import Any

from IPython.core.getipython import get_ipython

_MARK = re.compile(r"\s*# Demo *\n")
_MAGIC = re.compile(r"(?m)^( *)[%!][%a-z].*")  # a line such as `%time f(x)`


def keep_apart() -> None:
    """From the next cell on, runs each demonstration among the demonstrations' own variables."""
    if shell := get_ipython():
        _scope_of(shell)


def is_demo(cell: str) -> bool:
    return bool(_MARK.match(cell))


def names_set_by(cell: str) -> set[str]:
    """The global names that a cell's code may set. There are none if it is not valid Python."""
    try:
        symbols = symtable.symtable(_MAGIC.sub(r"\1pass", cell), "<cell>", "exec").get_symbols()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    return {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}


class _Scope:
    """Makes IPython run a demonstration in a module of its own, and every other cell in the notebook's."""

    def __init__(self, shell: Any) -> None:
        self._shell, self._module = shell, ModuleType("__main__")
        self._notebook = shell.user_module, shell.user_ns
        self._own: dict[str, Any] = {}  # what demonstrations have set
        self._lent: dict[str, Any] = {}  # those of them that the notebook holds, and the learner has not set since
        self._setting: set[str] = set()  # the names that the running demonstration may set
        shell.events.register("pre_run_cell", self._enter)
        shell.events.register("post_run_cell", self._leave)

    def _enter(self, info: Any) -> None:
        if is_demo(info.raw_cell):
            self._setting = names_set_by(info.raw_cell)
            variables = vars(self._module)
            variables.clear()
            variables.update(self._shell.user_ns | self._own)
            self._shell.user_module, self._shell.user_ns = self._module, variables
        elif self._lent:
            for name in names_set_by(info.raw_cell):
                self._lent.pop(name, None)

    def _leave(self, result: Any) -> None:
        if self._shell.user_module is not self._module:
            return
        self._shell.user_module, self._shell.user_ns = self._notebook
        variables, notebook = vars(self._module), self._shell.user_ns
        for name in self._setting & variables.keys():
            self._own[name] = variables[name]
            if name not in notebook or (name in self._lent and notebook[name] is self._lent[name]):
                notebook[name] = self._lent[name] = variables[name]


_scope_of = cache(_Scope)  # one for each shell, however often the setup cell runs
