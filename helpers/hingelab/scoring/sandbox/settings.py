"""What passes between the grader, the supervisor and its children."""

from typing import Literal

from hingelab.checks.records import Observation, Record, Task

JOB_FILE = "job"
RESULT_FILE = "result"
CONFINED = b"+"  # a child writes this once it is confined, before it runs anything
OUT_OF_MEMORY = 93  # a child's exit code

Ending = Literal["finished", "time", "total time", "memory", "disk", "threads", "ended", "killed"]


class Kernel(Record, tag=True):
    """Landlock and seccomp on Linux, Seatbelt on macOS. `private` folders stay closed even among libraries."""

    private: list[str] = []


class OtherUser(Record, tag=True):
    """For root on a throw-away Linux machine: file permissions alone keep this user from the key and the results."""

    uid: int
    gid: int


class Unconfined(Record, tag=True):
    """Limits, but no protection."""


Isolation = Kernel | OtherUser | Unconfined


class Limits(Record):
    """Far above what a right answer needs. Time is computing or sleeping; waiting for a processor does not count."""

    seconds: float = 60.0  # for one statement or one check
    total_seconds: float = 600.0  # for all the runs of one notebook
    megabytes: int = 1024
    disk_megabytes: int = 32
    files: int = 100
    threads: int = 64
    result_megabytes: int = 4  # for one check


class Settings(Record):
    isolation: Isolation
    limits: Limits
    start_method: Literal["fork", "spawn"]


class RunCell(Record, tag=True):
    cell: int  # its number in the notebook
    source: str


class RunCheck(Record, tag=True):
    task: Task


class Job(Record):
    steps: list[RunCell | RunCheck]
    files: dict[str, bytes] = {}  # to put beside the notebook, by relative path
    stopped: dict[tuple[int, str], str] = {}  # by cell and first line: statements that must fail unrun, and why


class Event(Record):
    """A child writes one, as a line of JSON, when it begins a statement or a check, and when it has a result."""

    step: int
    line: str = ""  # the first line of the statement
    error: str = ""  # as a sentence
    seen: Observation | None = None
