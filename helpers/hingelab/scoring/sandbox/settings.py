"""What the grader tells the warden and its children."""

from typing import Literal

from hingelab.checks.records import Record, Task

JOB_FILE = "job.json"
RESULT_FILE = "result.json"
CONFINED = b"+"  # a child writes this once it is confined, before it runs anything

Ending = Literal["finished", "time", "memory", "disk", "threads", "crashed", "killed"]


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
    """For each process, and far above what a right answer needs."""

    seconds: float = 4.0  # computing or sleeping; waiting for a busy processor does not count
    megabytes: int = 1024
    disk_megabytes: int = 32
    files: int = 100
    threads: int = 64
    result_megabytes: int = 4


class Settings(Record):
    isolation: Isolation
    limits: Limits
    start_method: Literal["fork", "spawn"]


class Job(Record):
    task: Task
    steps: list[str]
    modules: dict[str, str] = {}  # the student's own .py files, by name
