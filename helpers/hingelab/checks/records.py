"""The records that check data is made of, and those that pass between running an answer and judging it.

    LessonData --runner.task_for--> Task --runner.observe--> Observation --judge.verdicts--> Verdict

A Task holds no expected result and an Observation only plain data, so the middle step can run in a sandbox. Every
record converts to and from JSON with `msgspec`, which also validates it.
"""

from pathlib import Path
from string import ascii_uppercase
from typing import Any, Literal

import msgspec

from hingelab.errors import UserError

FORMAT = 1

Value = Any  # the JSON form that `values.encode` gives
Edition = Literal["study", "course", "key"]
State = Literal["untried", "wrong", "right", "recorded"]


class Record(msgspec.Struct, omit_defaults=True):
    pass


class Outcome(Record):
    """What one call did."""

    value: Value = None
    error: str = ""  # "IndexError: ...", or one of the runner's own reasons
    line: str = ""  # the learner's line at which it stopped
    changed: list[str] = []  # arguments that the call modified
    printed: str = ""


class Case(Record):
    """The arguments of one call, and the solution's result for them."""

    inputs: dict[str, Value]
    expected: Value = None


class Mistake(Record):
    """A known wrong answer: what it does on the visible cases, and what to tell a learner who makes it."""

    name: str
    message: str
    outcomes: list[Outcome]  # one for each visible case


class Probe(Record):
    """The separately scored part of an exercise that asks how the work grows with the input."""

    part: Literal["vectorised", "memory"]
    points: float
    tile: dict[str, list[int]]  # `np.tile` repeats that enlarge the last visible case
    megabytes: float | None = None


class Replay(Record):
    """The recorded results of an earlier exercise's solution, for the calls that a later one's visible cases make."""

    parameters: dict[str, str] = {}  # each with the `standins.digest` of its default
    results: dict[str, Value] = {}  # by `standins.call_key`


class Milestones(Record):
    """The numbers that right answers pass through, without their code or their variables' names."""

    cases: list[int] = []  # positions among the visible cases
    values: list[list[Any]] = []  # for each milestone, a number or nested lists for each of those cases


class Exercise(Record, tag="exercise"):
    name: str
    points: float
    cases: list[Case]  # visible, smallest first
    hidden: list[Case] = []  # key only
    mistakes: list[Mistake] = []
    hints: list[str] = []
    returns: list[str] = []  # the names of a tuple's parts
    library: str = ""  # dotted name of hingelab's equivalent
    given: dict[str, str] = {}  # other names that an answer may call, and the library functions behind them
    shortcuts: list[str] = []  # such as "scipy.special.softmax": functions that do the whole job
    tolerance: float = 1e-4
    integers: bool = False  # the result is used as an index, so 2.0 will not do for 2
    goal: str = ""  # source of `goal(result, **inputs)`, which judges an open-ended answer
    probe: Probe | None = None
    solution: str = ""  # study only
    private_solution: str = ""  # key only: stands in for an exercise that has no `library`
    replays: dict[str, Replay] = {}  # in a course: for the earlier exercises that have no `library`
    # The rest serves only the search for a faulty line, and never affects a score.
    fresh: list[Case] = []  # further cases, which expose an edit that passes the visible ones by luck
    milestones: Milestones = msgspec.field(default_factory=Milestones)
    properties: list[str] = []  # the keys of `diagnosis.properties.PROPERTIES` that the solution has


class Option(Record):
    text: str
    why: str = ""  # absent from a course release, like `right`
    right: bool = False


class Question(Record, tag="question"):
    name: str
    kind: Literal["choice", "choices", "number"]
    points: float  # 0 for a prediction
    prompt: str  # Markdown
    options: list[Option] = []  # for a number: known wrong values, absent from a course release
    answer: str = ""  # a number's value, as `float` reads it; absent from a course release
    why: str = ""
    tolerance: float = 0.0
    hints: list[str] = []

    @property
    def lettered(self) -> dict[str, Option]:
        return dict(zip(ascii_uppercase, self.options, strict=False))

    @property
    def right_letters(self) -> list[str]:
        return [letter for letter, option in self.lettered.items() if option.right]


class Written(Record, tag="written"):
    name: str  # also the grade_id of its Markdown cell, which an instructor grades
    points: float
    prompt: str
    model: str = ""  # study only


Item = Exercise | Question | Written


class LessonData(Record, kw_only=True):
    """A lesson's check data: everything that is needed to check and score its answers."""

    format: int
    name: str
    edition: Edition
    revision: str  # changes whenever the lesson's source does
    title: str
    minutes: int
    objectives: list[str]
    needs: list[str]
    items: list[Item]  # in the lesson's order
    predictions: list[Question] = []

    @property
    def automatic(self) -> list[Exercise | Question]:
        """The items that are scored without an instructor."""
        return [item for item in self.items if not isinstance(item, Written)]


class Task(Record):
    """The inputs and stand-ins for running one answer. The process that runs the answer is told nothing else."""

    name: str
    calls: list[dict[str, Value]] | None = None  # visible cases, then hidden ones; None reads a variable
    supplied: dict[str, str] = {}  # earlier exercises, and the library functions that stand in for them
    shortcuts: list[str] = []
    probe: Probe | None = None
    probe_call: int = 0
    solutions: dict[str, str] = {}  # the code that stands in for earlier exercises with no library function
    replays: dict[str, Replay] = {}  # or, where that code must stay secret, its results


class Growth(Record):
    """How much more work an answer did on a probe's enlarged input."""

    extra_steps: int  # Python steps on the enlarged input beyond those on the small one
    extra_rows: int
    megabytes: float
    error: str = ""


class Observation(Record):
    """What an answer did. With no outcomes and no failure, the name was never defined."""

    outcomes: list[Outcome] = []  # one for each call, ending early if one had to be stopped
    failure: str = ""  # why the answer could not be run at all, as a sentence
    shortcut: str = ""  # the ready-made function that it called
    notebook_data: list[str] = []  # variables of the notebook that it reads
    growth: Growth | None = None
    relied_on: list[str] = []  # the learner's own earlier functions that ran, since nothing could stand in


class Verdict(Record):
    """The result of one graded cell. Every text is plain text, and none depends on a hidden case's content."""

    grade_id: str
    label: str
    state: State
    max_points: float
    seen: str = ""  # what was observed
    advice: str = ""  # the likely cause, or an explanation
    example: str = ""  # preformatted: the smallest input that shows it
    notes: list[str] = []  # a question's options, each explained
    mistake: str = ""  # a short name for class statistics: the known mistake, the kind of fault or the option chosen

    @property
    def points(self) -> float:
        return self.max_points if self.state == "right" else 0.0


def graded_cells(item: Item) -> dict[str, float]:
    """The nbgrader ids of an item's graded cells, with their points."""
    if isinstance(item, Written):
        return {item.name: item.points}
    cells = {f"{item.name}_check": item.points}
    if isinstance(item, Exercise) and item.probe:
        cells[f"{item.name}_check_{item.probe.part}"] = item.probe.points
    return cells


def part_of(name: str, grade_id: str) -> str:
    """The part that a graded cell scores: "vectorised" for `margins_check_vectorised`, and "" for `margins_check`."""
    return grade_id.removeprefix(name).removeprefix("_check").lstrip("_")


def total_points(items: list[Any]) -> float:
    return sum(points for item in items for points in graded_cells(item).values())


def load(path: Path) -> LessonData:
    try:
        data = msgspec.json.decode(path.read_bytes(), type=LessonData)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}); get a fresh copy of it.") from None
    if data.format > FORMAT:
        raise UserError(f"{path} was made by a newer hingelab; upgrade to read it.")
    return data


def dump(data: LessonData) -> bytes:
    return msgspec.json.encode(data) + b"\n"
