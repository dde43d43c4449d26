"""The small edits that the search tries on a listing. None is written for any one exercise."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from hingelab.checks.diagnosis.listing import Line, Listing, cut, enclosing, parse
from hingelab.checks.diagnosis.variants import changed, variants
from hingelab.checks.standins import Namespace

SWAP, WRAP, TERM = 1, 2, 3  # an edit's size: it swaps or drops something, adds a fixed step, or brings in a variable

# Each function, method or attribute may be mistaken for another of its group.
ALIKE = [
    "sum mean max min median prod std var",
    "argmax argmin argsort max min sort",
    "log log2 log10 log1p exp sqrt abs square",
    "zeros ones empty eye",
    "maximum max minimum",
    "hstack vstack column_stack concatenate stack",
    "dot outer multiply",
    "floor ceil round",
    "append extend",
    "split array_split",
    "size ndim",
]
# In a template, `@e` is the expression and `@v` a variable.
SHIFT = "@e - @e.max(axis=-1, keepdims=True)"
FOR_INDICES = ["-@e", "@e + 1", "@e - 1"]
FOR_NUMBERS = [
    *(*FOR_INDICES, "1 - @e", "1 / @e", "@e * 2", "@e / 2", "@e ** 2", "@e > 0", "int(@e)", "np.maximum(@e, 0)"),
    *(f"np.{name}(@e)" for name in ("abs", "sqrt", "exp", "log")),
]
RESHAPING = ["@e.T", "@e[:, None]", "@e.ravel()", "@e[::-1]", "@e[0]", "@e.astype(int)"]
FOR_ARRAYS = [
    *(*RESHAPING, "@e.astype(float)", "@e.copy()", "@e.sum(axis=-1)", "@e.mean(axis=0)", SHIFT),
    *(f"np.{name}(@e)" for name in ("sum", "mean", "max", "array", "sort")),
]
TERMS = ["@v", "@e + @v", "@e - @v", "@e * @v", "@e / @v"]
KEYWORDS = ["axis=0", "axis=1", "keepdims=True", "axis=1, keepdims=True", "axis=0, keepdims=True", "dtype=float"]
REDUCES = re.compile(
    r"\b(sum|mean|a?max|a?min|argm..|std|var|norm|median|(arg)?sort|concatenate|stack|delete|\w+_like|array)$"
)
MODULE = re.compile(r"(np|numpy|math)(\.\w+)?")  # with `np.c_` and the like, which never end when taken for a list
SIZE = re.compile(r"len\(\w+\)|\w+\.(size|shape\[\d\])")
WALKS = ("range(", "enumerate(", "zip(")
STABLE = "kind='stable'"
UNSTABLE_SORT = "Its sort does not keep equal values in their first order. NumPy's default sort makes no such promise."


@dataclass(frozen=True)
class Edit:
    at: int
    line: Line  # what line `at` becomes
    size: int
    before: int | None = None  # the line that it moves in front of
    cause: str = ""  # what it shows if it works, where that is more than "this line"

    def apply(self, listing: Listing) -> Listing:
        lines = [*listing[: self.at], self.line, *listing[self.at + 1 :]]
        if self.before is not None:
            lines.insert(self.before - (self.before > self.at), lines.pop(self.at))
        return tuple(lines)


@dataclass(frozen=True)
class Scope:
    """What an edit may use at one line."""

    ranks: dict[str, int]  # the variables, with their numbers of axes
    lengths: list[str]  # one expression for each different length, such as `len(y)`

    @classmethod
    def of(cls, runs: list[Namespace]) -> "Scope":
        """From the variables at that line in a few runs."""
        data = {name: one for run in runs for name, one in run.items() if not callable(one)}
        ranks = {name: len(_shape(one)) for name, one in data.items()}
        lengths: dict[tuple[Any, ...], str] = {}
        for name, rank in ranks.items():
            shapes = [_shape(run.get(name)) for run in runs]
            for axis in range(rank):
                sizes = tuple(shape[axis : axis + 1] for shape in shapes)
                lengths.setdefault(sizes, f"{name}.shape[{axis}]" if axis else f"len({name})")
        return cls(ranks, list(lengths.values()))


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, np.ndarray):
        return value.shape
    return (len(value),) if isinstance(value, list) else ()


def of_line(listing: Listing, at: int, size: int, scope: Scope, sound: bool) -> Iterator[Edit]:
    """The distinct edits of one size to line `at`. If its numbers are `sound`, only its whole value is wrapped."""
    line = listing[at]
    if size == SWAP:
        yield from _statement_edits(listing, at)
    if not line.value:
        return
    text = line.head + line.value + line.tail
    tried = {text}
    nodes = list(ast.walk(parse(line)))
    indices = {node.slice for node in nodes if isinstance(node, ast.Subscript)}
    axes = indices | {part for index in indices if isinstance(index, ast.Tuple) for part in index.elts}
    for node in _editable(nodes):
        start, own, end = cut(text, node)
        if sound and size > SWAP and own != line.value:
            continue
        options = list(_expression_edits(node, own, size, scope, node in axes))
        if size == WRAP and node in indices and not isinstance(node, ast.Tuple):  # an axis is left out
            options += [f":, {own}", f"np.arange(len({own})), {own}"]
        for new in options:
            edited = f"{start}{new}{end}" if node in axes else f"{start}({new}){end}"
            if edited not in tried and new != own:
                tried.add(edited)
                if len(start) >= len(line.head):
                    other = replace(line, value=edited[len(line.head) : len(edited) - len(line.tail)])
                else:
                    other = replace(line, head=edited[: -len(line.value + line.tail)])
                yield Edit(at, other, size, cause=UNSTABLE_SORT if STABLE in new and STABLE not in own else "")


def _editable(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    """The nodes that are values: no function that is called, no module, nothing assigned to and no part of a text."""
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)}
    in_text = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
    for node in nodes:
        if isinstance(node, ast.expr) and node not in called and node not in in_text:
            module = node in owners and MODULE.fullmatch(ast.unparse(node))
            if not module and not isinstance(getattr(node, "ctx", None), ast.Store):
                yield node


def _expression_edits(node: ast.expr, own: str, size: int, scope: Scope, is_index: bool) -> Iterator[str]:
    """What may stand in the place of a node, whose text is `own`."""
    ranks, lengths = scope.ranks, scope.lengths
    whole = isinstance(node, ast.Constant) and type(node.value) is int
    is_size = bool(SIZE.fullmatch(own))
    if size == SWAP:
        yield from map(ast.unparse, [*variants(node), *_regroupings(node)])
        yield from ranks if isinstance(node, ast.Name) or whole else ()
        yield from lengths if is_size or (isinstance(node, ast.Name) and own not in ranks) else ()
        yield from _renamings(node)
    elif isinstance(node, ast.Slice):
        yield from (*ranks, *(f"np.arange({length})" for length in lengths)) if size == WRAP else ()
    elif isinstance(node, ast.Constant):
        if size == WRAP and not is_index:
            yield from ("0", "1", "2", "0.5", "np.inf", "-np.inf")
        elif size == TERM and whole:
            yield from (*lengths, *(f"{name}.max() + 1" for name, rank in ranks.items() if rank))
    elif isinstance(node, ast.Tuple | ast.Starred) or own.endswith(".shape") or own.startswith(WALKS):
        return
    elif size == WRAP:
        for_number, for_array = (FOR_INDICES, RESHAPING) if is_index else (FOR_NUMBERS, FOR_ARRAYS)
        is_number = is_size or ranks.get(own) == 0
        yield from (one.replace("@e", f"({own})") for one in for_number + ([] if is_number else for_array))
        yield from (f"({own}) {way} {length}" for way in ("" if is_index else "/*") for length in lengths)
        if isinstance(node, ast.Call) and REDUCES.search(ast.unparse(node.func)):
            used = {keyword.arg for keyword in node.keywords}
            for added in [*KEYWORDS, *[STABLE] * ("sort" in own)]:
                if not used & set(re.findall(r"(\w+)=", added)):
                    yield f"{own[:-1]}{', ' * bool(node.args or node.keywords)}{added})"
    else:
        arrays = [name for name, rank in ranks.items() if rank]
        filled = [one.replace("@v", name) for one in ([] if is_index else TERMS) for name in ranks]
        filled += [f"{name}[@e]" for name in arrays] + [f"@e[{name}]" for name in ranks if ranks.get(own) != 0]
        yield from (one.replace("@e", f"({own})") for one in filled)


def _renamings(node: ast.expr) -> Iterator[str]:
    """A call with another function of the same group."""
    if isinstance(node, ast.Call):
        owner, dot, name = ast.unparse(node.func).rpartition(".")
        arguments = ", ".join(map(ast.unparse, [*node.args, *node.keywords]))
        for other in (other for group in map(str.split, ALIKE) if name in group for other in group):
            yield f"{owner or 'np'}.{other}({arguments})"


def _regroupings(node: ast.expr) -> Iterator[ast.AST]:
    """The same parts in another order or with other brackets, and operators that `variants` does not try."""
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield changed(node, left=right, right=left)
            yield from (changed(node, op=other()) for other in (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult))
            if isinstance(right, ast.Constant) and right.value == 2:
                yield changed(node, op=ast.Pow())
            if isinstance(op, ast.FloorDiv):  # rounded up
                yield ast.UnaryOp(ast.USub(), changed(node, left=ast.UnaryOp(ast.USub(), left)))
            if isinstance(left, ast.BinOp):
                yield changed(left, right=ast.BinOp(left.right, op, right))
                yield changed(left, left=ast.BinOp(left.left, op, right))
            if isinstance(right, ast.BinOp):
                yield changed(right, left=ast.BinOp(left, op, right.left))
            if isinstance(left, ast.Call):
                yield from (_with_operand(left, ast.BinOp(inner, op, right)) for inner in _operand(left))
        case ast.Call(args=arguments):
            for first, second in permutations(range(min(len(arguments), 4)), 2):
                swapped = list(arguments)
                swapped[first], swapped[second] = arguments[second], arguments[first]
                yield changed(node, args=swapped)
            for inner in _operand(node):
                if isinstance(inner, ast.BinOp):
                    yield changed(inner, left=_with_operand(node, inner.left))
                if isinstance(inner, ast.Call):
                    yield from (_with_operand(inner, _with_operand(node, core)) for core in _operand(inner))
        case ast.Tuple(elts=[first, second]) | ast.List(elts=[first, second]):
            yield changed(node, elts=[second, first])
        case ast.Subscript(value=owner) if not MODULE.fullmatch(ast.unparse(owner)):
            yield owner
        case ast.Slice():
            yield from (changed(node, lower=None), changed(node, upper=None), ast.Slice(node.upper, node.lower))
        case ast.BoolOp(op=op, values=parts):
            yield from (changed(node, op=ast.Or() if isinstance(op, ast.And) else ast.And()), *parts)
        case ast.Compare(ops=[_]):
            yield from (changed(node, ops=[other()]) for other in (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE))
        case ast.IfExp():
            yield from (node.body, node.orelse, changed(node, body=node.orelse, orelse=node.body))


def _is_method(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and not ast.unparse(call.func).startswith(("np.", "math."))


def _operand(call: ast.Call) -> list[ast.expr]:
    """What a call works on, if anything: `x` in both `x.sum()` and `np.sum(x)`."""
    return [call.func.value] if isinstance(call.func, ast.Attribute) and _is_method(call) else call.args[:1]


def _with_operand(call: ast.Call, operand: ast.expr) -> ast.Call:
    if _is_method(call):
        return changed(call, func=changed(call.func, value=operand))
    return changed(call, args=[operand, *call.args[1:]])


def _statement_edits(listing: Listing, at: int) -> Iterator[Edit]:
    """A statement dropped, moved into or out of a block, or with another way of assigning."""
    line, statement = listing[at], parse(listing[at])
    heads = {"break": ["continue"], "continue": ["break"], "pass": ["continue"]}.get(line.head, [])
    if isinstance(statement, ast.Assign | ast.AugAssign):
        target = re.sub(r" \S*= \(?$", "", line.head)
        if not isinstance(statement, ast.Assign) or not isinstance(statement.targets[0], ast.Tuple):
            bracket = "(" * line.head.endswith("(")
            heads += [f"{target} {way} {bracket}" for way in ("=", "+=", "-=", "*=", "/=")]
            heads += [f"{target} = {target} {way} {bracket}" for way in "+-/"]
    last = at + 1 == len(listing) or not listing[at + 1].depth
    if last and line.value and not isinstance(statement, ast.Return):  # the `return` is missing
        heads.append("return ")
        yield from (
            Edit(at, replace(line, head="return ", value=name), SWAP) for name in re.findall(r"\w+", line.value)
        )
    yield from (Edit(at, replace(line, head=head), SWAP) for head in heads if head != line.head)
    if hasattr(statement, "body") or isinstance(statement, ast.Pass):
        return
    yield Edit(at, Line(line.place, line.depth, "pass"), SWAP)
    for outer in enclosing(listing, at)[:-1]:
        depth = listing[outer].depth
        end = next((other for other in range(at, len(listing)) if listing[other].depth <= depth), len(listing))
        yield from (Edit(at, replace(line, depth=depth), SWAP, before) for before in (outer, end))
    if listing[at - 1].depth > line.depth:
        yield Edit(at, replace(line, depth=line.depth + 1), SWAP)
    for later in range(at + 1, len(listing)):
        if listing[later].depth < line.depth:
            break
        if listing[later].head.startswith(("for ", "while ")):
            yield Edit(at, replace(line, depth=listing[later].depth + 1), SWAP, later + 1)
    if not last and listing[at + 1].depth == line.depth and listing[at + 1].tail != ":":
        yield Edit(at, line, SWAP, at + 2)
