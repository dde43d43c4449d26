"""Applies the small changes that the search for a faulty line uses to a solution, one at a time."""

import ast
import copy

from hingelab.checks.diagnosis.variants import variants


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else super().visit(node)


def mutants(code):
    """Yields (label, code). The label is the first changed line, as it reads after the change."""
    tree = ast.parse(code)
    original = ast.unparse(tree).splitlines()
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for node in (node for statement in function.body for node in ast.walk(statement)):
            for variant in variants(node):
                fresh, old, new = copy.deepcopy((tree, node, variant))
                mutant = ast.unparse(Replace(old, new).visit(fresh))
                for before, after in zip(original, mutant.splitlines(), strict=False):
                    if before != after:
                        yield (f"without {before.strip()}" if after.strip() == "pass" else after.strip()), mutant
                        break
