"""Splits a cell into top-level statements and says which names each reads and sets, without running anything."""

import ast
import re
import symtable
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

MAX_CELL_CHARACTERS = 100_000  # a longer cell still runs, but is not parsed here

Kind = Literal["import", "definition", "assignment", "drawing", "other"]

# The parser answers absurd nesting with RecursionError or MemoryError, and a null byte with ValueError.
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
_PARSER = threading.Lock()  # neither Python 3.11's parser nor its warning filters are safe in several threads
_STATEMENT_START = re.compile(r"^(?!(?:else|elif|except|finally|return)\b)(?=[\w@%!])", re.MULTILINE)
_DEFINITION = re.compile(r"(?:%time +|>>> |\s+)?(?:def\s+(\w+)|(\w+)\s*=(?!=))")
_OTHER_MAGIC = re.compile(
    r"\s*%%(?!(?:time|capture|prun)\b)"
)  # such as %%writefile: it sets none of the notebook's names
_NOTHING_ASSIGNED = re.compile(r"\w+ *=[ ?]*(?:#.*)?")


@dataclass(frozen=True)
class Statement:
    source: str
    kind: Kind = "other"
    binds: frozenset[str] = frozenset()  # names that it may set
    reads: frozenset[str] = frozenset()  # names that it may read as it runs
    reads_later: frozenset[str] = frozenset()  # names that the functions it defines may read or set
    blank: bool = False  # a stub or a placeholder
    broken: bool = False  # not plain Python: a syntax error, or IPython's own syntax

    @property
    def replaces(self) -> frozenset[str]:
        """The names that it is sure to set."""
        return self.binds if self.kind in ("import", "definition", "assignment") else frozenset()


@lru_cache(maxsize=2048)  # most cells are the same in every copy of a lesson
def split(cell: str) -> tuple[Statement, ...]:
    """A cell's statements. One that is not Python spoils no other."""
    if _OTHER_MAGIC.match(cell):
        return (replace(_broken(cell), binds=frozenset()),)
    if len(cell) > MAX_CELL_CHARACTERS:
        return (_broken(cell),)
    if (whole := _parse(cell)) is not None:
        return whole
    return tuple(statement for block in _blocks(cell) for statement in _parse(block) or [_broken(block)])


def _blocks(cell: str) -> list[str]:
    """Cuts at each unindented line that can start a statement, keeping decorators with their function."""
    blocks = [""]
    for block in _STATEMENT_START.split(cell):
        blocks[-1] += block
        if not block.startswith("@"):
            blocks.append("")
    return [block for block in blocks if _parse(block) != ()]


def _broken(source: str) -> Statement:
    match = _DEFINITION.match(source)
    return Statement(
        source.rstrip(),
        binds=frozenset([match[1] or match[2]] if match else []),
        reads_later=frozenset(re.findall(r"\w+", source)),
        blank=bool(_NOTHING_ASSIGNED.fullmatch(source.strip())),
        broken=True,
    )


def _parse(source: str) -> tuple[Statement, ...] | None:
    with _PARSER, warnings.catch_warnings(action="ignore"):
        try:
            lines = source.split("\n")
            return tuple(_describe(*piece) for node in ast.parse(source).body for piece in _pieces(node, lines))
        except _UNPARSABLE:
            return None


def _pieces(node: ast.stmt, lines: list[str]) -> Iterator[tuple[ast.stmt, str]]:
    if isinstance(node, ast.Import) and len(node.names) > 1:  # so that a missing package takes no other with it
        for single in (ast.Import([alias]) for alias in node.names):
            yield single, ast.unparse(single)
        return
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = lines[first - 1 : node.end_lineno]
    shares_a_line = node.col_offset or own[-1].encode()[node.end_col_offset :].lstrip().startswith(b";")
    yield node, ast.unparse(node) if shares_a_line else "\n".join(own)


def _describe(node: ast.stmt, source: str) -> Statement:
    table, kind = symtable.symtable(source, "<cell>", "exec"), _kind(node)
    binds = frozenset(name.get_name() for name in table.get_symbols() if name.is_assigned() or name.is_imported())
    reads = frozenset(name.get_name() for name in table.get_symbols() if name.is_referenced())
    if kind == "other":  # as `x += 1` and `del x` do
        reads |= binds
    if isinstance(node, ast.For):
        reads -= _names_in(node.target) - _names_in(node.iter)
    return Statement(source, kind, binds, reads, frozenset(_inner_globals(table)), _is_blank(node))


def _names_in(node: ast.expr) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _inner_globals(table: symtable.SymbolTable) -> Iterator[str]:
    for inner in table.get_children():
        yield from (name.get_name() for name in inner.get_symbols() if name.is_global())
        yield from _inner_globals(inner)


def _kind(node: ast.stmt) -> Kind:
    match node:
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.FunctionDef() | ast.ClassDef():
            return "definition"
        case ast.Assign():
            return "assignment"
        case ast.Expr(ast.Call(ast.Attribute() as function)):
            only_call = sum(isinstance(part, ast.Call) for part in ast.walk(node)) == 1
            if only_call and ast.unparse(function).startswith(("hingelab.plots.", "hingelab.widgets.")):
                return "drawing"
    return "other"


def _is_blank(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return isinstance(node.value, ast.Constant) and node.value.value in (..., None, "")
    return isinstance(node, ast.FunctionDef) and _is_stub(node)


def _is_stub(function: ast.FunctionDef | ast.For) -> bool:
    for statement in function.body:
        if isinstance(statement, ast.Raise):
            return "NotImplementedError" in ast.unparse(statement)
        if isinstance(statement, ast.For) and isinstance(statement.body[-1], ast.Raise) and _is_stub(statement):
            return True
        if any(isinstance(part, ast.Return) for part in ast.walk(statement)):
            return False
    return all(isinstance(getattr(part, "value", part), ast.Pass | ast.Constant) for part in function.body)
