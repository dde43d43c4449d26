"""Finds the handed-out cells that a run can do without. It errs on the side of running them.

A cell is taken to change every variable that it so much as mentions, and to tie those variables together, since they
may share memory. No list of Python's side effects is needed for that.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from hingelab.checks.demos import is_demo
from hingelab.scoring.statements import split

MAX_CELLS = 500  # in a longer notebook, running everything is quicker than working this out

# Code that uses one of these can reach a variable without naming it.
_ANY_VARIABLE = {"globals", "locals", "vars", "dir", "eval", "exec", "get_ipython", "_", "__", "___", "Out"}
_ANY_VARIABLE_BY_MODULE = re.compile(r"import __main__|from __main__|sys\.modules|%run +-i")
# What a handed-out cell can leave behind other than in the variables that it names.
_OTHER_TRACES = re.compile(r"random\.(?!default_rng)|import \*|^[ \t]*%|\.Lesson\(", re.MULTILINE)
_FROM_THE_LESSON = re.compile(r"\w[\w, ]*= (?:lesson\.yours|hingelab\.Lesson)\(")


@dataclass(frozen=True)
class Names:
    """The variables of one cell."""

    reads: frozenset[str]  # whose earlier values it may use
    binds: frozenset[str]
    in_functions: frozenset[str]
    stateless: frozenset[str]  # modules and the lesson's functions that it binds, which no demonstration changes
    demo: bool  # whether it has the demonstrations' variables, which no other cell replaces


@lru_cache(maxsize=2048)
def names_of(source: str) -> Names:
    reads, binds, in_functions, stateless, replaced = (frozenset[str]() for _ in range(5))
    for statement in split(source):
        reads |= (statement.reads | statement.reads_later) - replaced
        binds |= statement.binds
        in_functions |= statement.reads_later
        replaced |= statement.replaces
        if statement.kind == "import" or _FROM_THE_LESSON.match(statement.source):
            stateless |= statement.binds
    return Names(reads, binds, in_functions, stateless, is_demo(source))


def shorten(sources: Sequence[str], own: Iterable[int], checks: Iterable[tuple[str, int]]) -> list[str]:
    """The code to run for each cell: nothing for one that is not needed.

    `own` are the positions of the student's cells. A check is an answer's name and the number of cells above it.
    """
    own = set(own)
    if len(sources) > MAX_CELLS:
        return list(sources)
    trimmed = [source if at in own else _without_drawing(source) for at, source in enumerate(sources)]
    always = own | {at for at, source in enumerate(trimmed) if _OTHER_TRACES.search(source)}
    needed = _needed(list(map(names_of, trimmed)), always, checks)
    if any(_ANY_VARIABLE & names_of(trimmed[at]).reads or _ANY_VARIABLE_BY_MODULE.search(trimmed[at]) for at in own):
        return list(sources)
    return [source if at in needed else "" for at, source in enumerate(trimmed)]


@lru_cache(maxsize=2048)
def _without_drawing(source: str) -> str:
    """Our own plots and widgets change nothing that they are given."""
    statements = split(source)
    if not statements or statements[-1].kind != "drawing":
        return source
    return source.rpartition(statements[-1].source)[0]


def _needed(cells: list[Names], always: set[int], checks: Iterable[tuple[str, int]]) -> set[int]:
    bound = frozenset().union(*(cell.binds for cell in cells))
    variables = bound.difference(*(cell.stateless for cell in cells))
    touching: dict[str, list[int]] = defaultdict(list)
    for at, cell in enumerate(cells):
        for name in cell.binds | (cell.reads & variables):
            touching[name].append(at)

    def affecting(name: str, start: int, end: int) -> Iterable[int]:
        """The cells that can affect what `name` holds at any time from `start` to `end`."""
        replaced, for_a_demo = False, start > 0 and cells[start - 1].demo
        for at in reversed(touching[name]):
            if at < end and (not replaced or name in cells[at].in_functions):
                yield at
                if cells[at].demo or not for_a_demo:
                    replaced = replaced or (at < start and name in variables and name not in cells[at].reads)

    # From the end upwards, so that a cell is first met for the last moment at which it matters.
    moments = [(at + 1, [at]) for at in always] + [(at, list(affecting(name, at, at))) for name, at in checks]
    needed: set[int] = set()
    for end, waiting in sorted(moments, reverse=True):
        while waiting:
            if (at := waiting.pop()) not in needed:
                needed.add(at)
                waiting += [
                    other for name in cells[at].reads | cells[at].binds for other in affecting(name, at + 1, end)
                ]
    return needed
