"""The smallest changes to a node of Python code. The search undoes slips with them, and mutation tests make slips."""

import ast
import copy
from collections.abc import Iterator
from typing import Any, cast

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
PAIRS = "max min, maximum minimum, argmax argmin, sum mean, zeros ones, zeros_like ones_like, any all, log log2"
SWAPS = {a: b for pair in PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}


def changed(node: Any, **fields: Any) -> Any:
    """A copy of a node with other values in these fields."""
    node = copy.copy(node)
    vars(node).update(fields)
    return node


def variants(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that differ from this one in an operator, a constant or a name, or by a dropped part."""
    match node:
        case ast.BinOp() | ast.AugAssign():
            yield from (changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute(attr=name) if name in SWAPS:
            yield changed(node, attr=SWAPS[name])
        case ast.Call():
            method = isinstance(node.func, ast.Attribute) and not ast.unparse(node.func).startswith("np.")
            yield from [cast(ast.Attribute, node.func).value] if method else node.args[:2]
            for dropped in node.keywords:
                yield changed(node, keywords=[keyword for keyword in node.keywords if keyword is not dropped])
    if isinstance(node, ast.AugAssign) or (isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript)):
        yield ast.Pass()
