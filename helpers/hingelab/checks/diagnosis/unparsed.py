"""Notices that an answer's latest cell was not valid Python, so that a check sees an older function or none."""

import ast
import re
import warnings

from hingelab.checks import values
from hingelab.checks.standins import Namespace


def explain(name: str, namespace: Namespace) -> str:
    """What to say if the last cell that was run to define `name` has a SyntaxError, and otherwise ""."""
    history = namespace.get("_ih")  # IPython's list of the cells that were run
    defining = [cell for cell in history or [] if re.search(rf"(?m)^\s*def {name}\b", cell)]
    if not defining:
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):  # the cell showed them when it ran
            compile(defining[-1], "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except SyntaxError as error:
        line = "".join(defining[-1].splitlines()[(error.lineno or 1) - 1 :][:1]).strip()
        return (
            f"Python could not read the cell that defines `{name}`, so your latest code has not run. "
            f"It stopped at line {error.lineno}, `{values.clip(line)}`: {error.msg.rstrip('.')}. "
            "Correct that cell, run it, then run this one."
        )
    return ""
