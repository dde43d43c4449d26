"""What a lesson source imports to describe its exercises and questions. docs/authoring.md is the manual."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from hingelab.checks.records import Option, Probe
from hingelab.checks.values import Code

__all__ = ["About", "Choice", "Choices", "Code", "Exercise", "Number", "no", "yes"]

Function = Callable[..., Any]
Cases = Callable[[np.random.Generator], Iterable[dict[str, Any]]]


@dataclass(kw_only=True)
class About:
    minutes: int
    objectives: Sequence[str]
    needs: Sequence[str] = ()  # earlier lessons whose ideas this one uses


@dataclass
class Mistake:
    name: str
    message: str
    function: Function


@dataclass
class Exercise:
    solution: Function
    _: KW_ONLY
    points: float = 0  # left out if the answer's marker has `points=`
    hints: Sequence[str] = ()
    returns: Sequence[str] = ()
    library: str = ""
    given: dict[str, str] = field(default_factory=dict)
    shortcuts: Sequence[str] = ()
    tolerance: float = 1e-4
    integers: bool = False

    examples: list[dict[str, Any]] = field(default_factory=list, init=False)
    generators: list[Cases] = field(default_factory=list, init=False)
    mistakes: list[Mistake] = field(default_factory=list, init=False)
    right_answers: list[Function] = field(default_factory=list, init=False)
    equivalents: dict[str, str] = field(default_factory=dict, init=False)
    judged_by: Function | None = field(default=None, init=False)
    probe: Probe | None = field(default=None, init=False)

    def example(self, **inputs: Any) -> None:
        """A visible case small enough to follow by hand. Lists become arrays, as do lists of numbers in a dict."""
        self.examples.append({name: _with_arrays(value) for name, value in inputs.items()})

    def cases(self, generator: Cases) -> None:
        """Decorates `generator(rng)`, which yields the inputs of visible cases and of a course's hidden ones."""
        self.generators.append(generator)

    def mistake(self, name: str, message: str) -> Callable[[Function], None]:
        """Decorates a wrong solution. A learner whose results match it is shown `message`."""
        return lambda function: self.mistakes.append(Mistake(name, message, function))

    def also_right(self, function: Function) -> None:
        """Decorates a right answer in another style, which the cases must accept."""
        self.right_answers.append(function)

    def goal(self, function: Function) -> None:
        """Decorates `goal(result, **inputs)`, which says what an open-ended answer lacks, or returns None."""
        self.judged_by = function

    def vectorised(self, *, points: float = 0, tile: dict[str, Sequence[int]], megabytes: float | None = None) -> None:
        """Separate points for taking no more Python steps when the largest visible case is enlarged by `np.tile`."""
        self.probe = Probe("vectorised", points, {name: list(repeats) for name, repeats in tile.items()}, megabytes)

    def memory(self, *, points: float = 0, tile: dict[str, Sequence[int]], megabytes: float) -> None:
        """Separate points for staying within a memory limit on the enlarged case. Loops are allowed."""
        self.probe = Probe("memory", points, {name: list(repeats) for name, repeats in tile.items()}, megabytes)

    def equivalent(self, mutation: str, reason: str) -> None:
        """Records why a mutation of the solution that passes every case is right too."""
        self.equivalents[mutation] = reason


def _with_arrays(value: Any, kinds: str = "biufU") -> Any:
    if isinstance(value, dict):
        return {key: _with_arrays(entry, "biuf") for key, entry in value.items()}
    if not isinstance(value, list):
        return value
    with suppress(ValueError):  # entries of unequal shape
        if (array := np.array(value)).dtype.kind in kinds:
            return array
    return [_with_arrays(entry, kinds) for entry in value]


def yes(text: str, why: str) -> Option:
    return Option(text, why, right=True)


def no(text: str, why: str) -> Option:
    return Option(text, why)


class Choice:
    """A question with one right option."""

    def __init__(self, prompt: str, *options: Option, points: float = 1, hints: Sequence[str] = ()) -> None:
        self.prompt, self.options, self.points, self.hints = prompt, options, points, hints


class Choices(Choice):
    """A question whose right options must all be chosen."""


@dataclass
class Number:
    prompt: str
    answer: float
    why: str
    _: KW_ONLY
    wrong: Sequence[tuple[float, str]] = ()  # values that a known slip leads to, each with its message
    tolerance: float = 0.01
    points: float = 1
    hints: Sequence[str] = ()
