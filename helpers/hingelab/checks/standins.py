"""Replaces the earlier exercises that an answer calls with correct stand-ins, so that a mistake is paid for once.

A stand-in is the first of these that the task holds: the library's function, the lesson's solution, or a replay of the
solution's recorded results. Replays serve a course's release, which must hold no solution.
"""

import ast
import hashlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from hingelab.checks import values
from hingelab.checks.records import Replay, Task

Namespace = dict[str, Any]
Functions = dict[str, Callable[..., Any]]

BITS = 34  # of a number that identify it: about ten digits, so that the order of a sum does not matter


class Unwritten(Exception):
    """An earlier exercise is needed but not written. A NotImplementedError would mean that this one is not tried."""


def always_right(task: Task, namespace: Namespace) -> Functions:
    """The stand-ins that are right on any input: the library's functions and the lesson's solutions."""
    libraries = {name: pkgutil.resolve_name(path) for name, path in task.supplied.items()}
    return define_solutions(task.solutions, namespace | libraries) | libraries


def define_solutions(solutions: dict[str, str], namespace: Namespace) -> Functions:
    """Defines the solutions beside the notebook's imports, without changing the notebook's variables."""
    # Under this name, an answer that calls its own solution is seen to call a ready-made one.
    scope: Namespace = namespace | {"__name__": "hingelab.solution", "np": np}
    for name, code in solutions.items():
        scope.pop(name, None)
        for statement in filter(_only_defines, ast.parse(code).body):
            with suppress(Exception):  # the setup cell has not been run, which the answer will show
                exec(compile(ast.Module([statement], []), "<solution>", "exec", dont_inherit=True), scope)
    return {name: scope[name] for name in solutions if name in scope}


def _only_defines(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return not any(isinstance(target, ast.Subscript | ast.Attribute) for target in statement.targets)
    return isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom | ast.AnnAssign)


def replay_function(name: str, replay: Replay, own: Any, relied_on: set[str]) -> Callable[..., Any]:
    """A function that returns the solution's recorded result for its arguments.

    For a call that was not recorded it runs `own`, the learner's function, and adds `name` to `relied_on`.
    """

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        if found := recall(replay, args, kwargs):
            return found[0]
        relied_on.add(name)
        with suppress(NotImplementedError):
            if callable(own):
                return own(*args, **kwargs)
        raise Unwritten(f"`{name}` is not written yet")

    return stand_in


def recall(replay: Replay, args: tuple[Any, ...], kwargs: Namespace) -> list[Any]:
    """The recorded result of a call, in a list that is empty if there is none."""
    key = call_key(replay, args, kwargs) if replay.results else ""
    return [values.decode(replay.results[key])] if key in replay.results else []


def call_key(replay: Replay, args: tuple[Any, ...], kwargs: Namespace) -> str:
    """The key under which a call's result is recorded, or "" if an argument is not data.

    Equal arguments give the same key, whether they are passed by position, by name or by default.
    """
    given = dict(zip(replay.parameters, args, strict=False)) | kwargs
    digests = replay.parameters | {name: digest(value) for name, value in given.items()}
    each_has_a_parameter = len(given) == len(args) + len(kwargs)
    return _hashed(digests) if each_has_a_parameter and all(digests.values()) else ""


def digest(value: Any, depth: int = 0) -> str:
    """A short hash of a value that ignores rounding errors. Empty if the value is not data, or is too large."""
    if isinstance(value, dict | list | tuple) and depth < values.MAX_DEPTH and len(value) <= values.MAX_ELEMENTS:
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        entries = sorted((digest(key), digest(entry, depth + 1)) for key, entry in pairs)
        all_data = all(key and entry for key, entry in entries)
        return _hashed((isinstance(value, dict), entries)) if all_data else ""
    if value is None or isinstance(value, str):
        return _hashed(value and str(value))
    array = np.asarray(value if isinstance(value, np.ndarray | np.generic | int | float) else None)
    if array.dtype.kind not in "biufU" or array.size > values.MAX_ELEMENTS:
        return ""
    if array.dtype.kind in "iuf":
        fraction, exponent = np.frexp(array.astype(float))
        array = np.asarray(np.ldexp(np.round(fraction * 2.0**BITS), exponent - BITS) + 0.0)  # + 0.0 turns -0.0 into 0.0
    return _hashed((array.shape, array.tolist()))


def _hashed(plain: object) -> str:
    return hashlib.sha256(ascii(plain).encode()).hexdigest()[:16]


def with_aliases(stand_ins: Functions, namespace: Namespace) -> Functions:
    """The stand-ins, also under any other name that the notebook gave an earlier function: `hinge = margins`."""
    by_id = {id(namespace[name]): function for name, function in stand_ins.items() if callable(namespace.get(name))}
    return {name: by_id[id(value)] for name, value in namespace.items() if id(value) in by_id} | stand_ins


@contextmanager
def supplying(answer: Any, stand_ins: Functions, namespace: Namespace) -> Iterator[Callable[..., Any]]:
    """Puts the stand-ins into `namespace` for the length of a `with` block, and yields the answer to call there."""
    own = {name: namespace[name] for name in stand_ins if name in namespace}
    namespace.update(stand_ins)
    try:
        yield _with_supplied_defaults(answer, stand_ins, namespace)
    finally:
        for name in stand_ins:
            namespace.pop(name, None)
        namespace.update(own)


def _with_supplied_defaults(answer: Any, stand_ins: Functions, namespace: Namespace) -> Callable[..., Any]:
    """The answer, with a stand-in for each default argument that is an earlier function.

    In `def svm_loss(scores, y, hinge=margins)`, `margins` was bound before `supplying` could replace it.
    """
    if not isinstance(answer, FunctionType):
        return answer
    defaults = {
        name: stand_ins[parameter.default.__name__]
        for name, parameter in inspect.signature(answer, follow_wrapped=False).parameters.items()
        if getattr(parameter.default, "__globals__", None) is namespace and parameter.default.__name__ in stand_ins
    }
    return partial(answer, **defaults) if defaults else answer
