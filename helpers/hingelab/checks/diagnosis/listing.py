"""Reads an answer and the helpers that it calls as a listing: one statement to a line, each tied to its cell."""

import ast
import inspect
import linecache
import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from textwrap import dedent
from types import FunctionType
from typing import Any

from hingelab.checks.standins import Namespace

LinesOf = Callable[[str], Sequence[str]]  # a file's or a cell's lines, by the name that its code objects hold
ROUTINE = re.compile(
    r"\[\]|\{\}|[\w., ]+|\w+\.copy\(\)|np\.(zeros|empty)(_like)?\([^=]*(dtype=(float|int))?\)"
    r"|(np\.array|enumerate|zip|range|len|\w+\.append)\(([\w, ]*|len\(\w+\))\)|\(?(\w+\.shape(\[\d\])?(, )?)+\)?"
)


@dataclass(frozen=True, order=True)
class Place:
    """Where a learner wrote a statement."""

    function: str
    number: int  # of its first line, in its cell
    text: str  # as written; for a loop or an `if`, only the head


@dataclass(frozen=True)
class Line:
    """A statement in three parts, such as `total += `, `row.sum()` and nothing, or `for x in `, `X` and `:`."""

    place: Place
    depth: int
    head: str
    value: str = ""  # the expression that the statement evaluates, if it can be evaluated apart
    tail: str = ""
    sets: tuple[str, ...] = ()  # the variables that it assigns or writes into


Listing = tuple[Line, ...]


def read(name: str, namespace: Namespace, supplied: Container[str], lines_of: LinesOf = linecache.getlines) -> Listing:
    """The function `name`, after the notebook's functions that it reaches. Empty if its source cannot be found."""
    listing: Listing = ()
    pending, met = [name], {name}
    while pending:
        known_as = pending.pop()
        function: Any = inspect.unwrap(found) if callable(found := namespace[known_as]) else None
        own = isinstance(function, FunctionType) and function.__globals__ is namespace
        lines = tuple(_lines(function, known_as, lines_of)) if own else ()
        listing = lines + listing
        for other in sorted(names_used(lines) & namespace.keys() - met):
            met.add(other)
            if other not in supplied:
                pending.append(other)
    return listing


def _lines(function: FunctionType, name: str, lines_of: LinesOf) -> Iterator[Line]:
    code = function.__code__
    source, skipped = lines_of(code.co_filename), code.co_firstlineno - 1
    try:
        written = ast.parse(dedent("".join(inspect.getblock(source[skipped:])))).body[0]
    except (SyntaxError, IndexError):
        return
    if isinstance(written, ast.Assign) and isinstance(written.value, ast.Lambda):
        head, body = ast.unparse(written.value.args), ast.unparse(written.value.body)
        place = Place(name, skipped + 1, dedent("".join(source[skipped : skipped + (written.end_lineno or 1)])).strip())
        yield from (Line(place, 0, f"def {name}({head}):"), Line(place, 1, "return ", body))
    if not isinstance(written, ast.FunctionDef):
        return
    written.name, written.decorator_list = name, []
    for node in ast.walk(written):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.copy_location(ast.Pass(), node.body[0])]
    text = ast.unparse(written)
    pairs = zip(_statements(ast.parse(text)), _statements(written), strict=True)
    by_number = {tidy.lineno: (tidy, original) for tidy, original in pairs}
    place = Place(name, skipped + 1, source[skipped].strip())
    for number, line in enumerate(text.splitlines(), 1):
        depth = (len(line) - len(line.lstrip())) // 4
        if number not in by_number:  # such as `else:`
            yield Line(place, depth, line.strip())
            continue
        statement, original = by_number[number]
        last = (_evaluated(original) if hasattr(original, "body") else original) or original
        end = original.lineno if hasattr(last, "body") and isinstance(last, ast.stmt) else last.end_lineno or 0
        first = skipped + original.lineno
        place = Place(name, first, dedent("".join(source[first - 1 : skipped + end])).strip())
        value = _evaluated(statement)
        if value is None or any(isinstance(one, ast.Yield | ast.YieldFrom | ast.NamedExpr) for one in ast.walk(value)):
            yield Line(place, depth, line.strip())
        else:
            head, middle, tail = cut(line, value)
            yield Line(place, depth, head.lstrip(), middle, tail, _set_by(statement))


def cut(line: str, node: Any) -> tuple[str, str, str]:
    """The text before a node of a parsed line, the node's own, and the text after it."""
    raw = line.encode()
    start, end = node.col_offset, node.end_col_offset
    return raw[:start].decode(), raw[start:end].decode(), raw[end:].decode()


def _statements(tree: ast.AST) -> list[ast.stmt]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt)]


def _evaluated(statement: ast.stmt) -> ast.expr | None:
    match statement:
        case ast.For():
            return statement.iter
        case ast.If() | ast.While() | ast.Assert():
            return statement.test
    return getattr(statement, "value", None)


def _set_by(statement: ast.stmt) -> tuple[str, ...]:
    targets: list[ast.expr] = []
    match statement:
        case ast.Assign():
            targets = list(statement.targets)
        case ast.AugAssign() | ast.AnnAssign() | ast.For():
            targets = [statement.target]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner), args=arguments)):
            # `found.append(x)` writes into `found`, and `np.add.at(counts, ...)` into `counts`.
            targets = arguments[:1] if ast.unparse(owner).partition(".")[0] == "np" else [owner]
    names = []
    while targets:
        match targets.pop(0):
            case ast.Name(id=name):
                names.append(name)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                targets += parts
            case ast.Subscript(value=owner) | ast.Attribute(value=owner) | ast.Starred(value=owner):
                targets.append(owner)
    return tuple(names)


@lru_cache(maxsize=256)
def parse(line: Line) -> ast.stmt:
    """A line as a statement, with the columns of `head + value + tail`. One that cannot stand alone gives `pass`."""
    text = line.head + line.value + line.tail
    try:
        return ast.parse(text.replace("elif ", "if   ", text.startswith("elif ")) + " pass" * text.endswith(":")).body[
            0
        ]
    except (SyntaxError, IndexError):
        return ast.Pass()


def names_used(lines: Sequence[Line]) -> set[str]:
    return {node.id for line in lines for node in ast.walk(parse(line)) if isinstance(node, ast.Name)}


def is_routine(line: Line) -> bool:
    """Whether a line only starts a list, a table or a count, walks over arguments, or hands a variable on."""
    starts = not re.search(r"[a-zA-Z]", re.sub(r"None|np\.inf", "", line.value))
    return bool(starts or ROUTINE.fullmatch(line.value)) and not re.search(r"\[|\S=|if ", line.head)


def enclosing(listing: Listing, at: int) -> list[int]:
    """The lines whose blocks hold line `at`, innermost first. The last is the `def`."""
    found, depth = [], listing[at].depth
    for other in reversed(range(at)):
        if listing[other].depth < depth and listing[other].head:
            found.append(other)
            depth = listing[other].depth
    return found


def feeding(listing: Listing, at: int, trusted: Container[int]) -> list[int]:
    """Line `at` and the lines that can affect its value, not looking at or beyond the `trusted` ones."""
    found, pending = {at}, [at]
    while pending:
        now = pending.pop()
        used, around = names_used([listing[now]]), enclosing(listing, now)
        for other, line in enumerate(listing):
            in_one_loop = len(set(around) & set(enclosing(listing, other))) > 1
            if line.place.function == listing[now].place.function:
                feeds = other in around or (used & set(line.sets) and (other < now or in_one_loop))
            else:
                feeds = line.place.function in used
            if feeds and line.value and other not in found and other not in trusted:
                found.add(other)
                pending.append(other)
    return sorted(found)
