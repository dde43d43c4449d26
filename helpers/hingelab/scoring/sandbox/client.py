"""The grader's side of the sandbox."""

import io
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from hingelab import content
from hingelab.checks.records import Observation, Task
from hingelab.errors import UserError
from hingelab.scoring.sandbox.readable import package_folders
from hingelab.scoring.sandbox.settings import (
    CONFINED,
    JOB_FILE,
    RESULT_FILE,
    Ending,
    Event,
    Isolation,
    Job,
    Limits,
    RunCell,
    RunCheck,
    Settings,
)

# What Python needs to start on Windows and on clusters, and where scratch folders go. Nothing else is passed on.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "TMPDIR", "TEMP")
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class SandboxError(UserError):
    """The machine failed, not the answer."""


@dataclass(frozen=True)
class Transcript:
    events: list[Event]  # unless it finished, the last says what it was doing
    ending: Ending
    seconds: float


class Sandbox:
    """Runs jobs one after another; use one for each thread. It starts warming up as soon as it is made."""

    def __init__(
        self, isolation: Isolation, limits: Limits | None = None, start_method: Literal["fork", "spawn"] | None = None
    ) -> None:
        self.limits = limits or Limits()
        self._waiting, self._read = False, 0
        self._supervisor = subprocess.Popen(
            [sys.executable, "-P", "-B", "-X", "utf8", "-m", "hingelab.scoring.sandbox.supervisor"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_environment(),
            start_new_session=True,  # away from the terminal and its Ctrl-C, so that it can always clean up
        )
        # macOS's system libraries are not safe to use after a fork.
        method = start_method or ("fork" if sys.platform == "linux" else "spawn")
        self._send(msgspec.json.encode(Settings(isolation, self.limits, method)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self._supervisor.communicate()

    def run(self, job: Job, seconds: float) -> Transcript:
        """Runs a job in a new process, for at most `seconds` in all. If it finishes, the process waits for `resume`."""
        self.resume([])
        ending, used = self._start(job, seconds)
        if ending == "killed":  # by the machine, as when it runs out of memory
            ending, used = self._start(job, seconds)
        if ending == "killed":
            raise SandboxError("the machine stopped the process twice, perhaps for lack of memory")
        self._waiting, self._read = ending == "finished", 0
        result = self._result()
        if not result.startswith(CONFINED):
            raise SandboxError(result[:300].decode(errors="replace") or "the confined process did not start")
        events = _events(result[len(CONFINED) :])
        if ending == "finished" and events[-1:] != [Event(len(job.steps))]:
            ending = "ended"
        return Transcript([event for event in events if 0 <= event.step < len(job.steps)], ending, used)

    def resume(self, steps: list[RunCell | RunCheck]) -> Transcript:
        """Gives more steps to the process of the last job, if it still waits, and lets it end.

        It learns of them only now, so they can have had no effect on what `run` returned.
        """
        if not self._waiting:
            return Transcript([], "ended", 0)
        self._waiting = False
        self._write(Job(steps))
        self._send(b"")
        ending, used = self._receive(tuple[Ending, float])
        return Transcript(_events(self._result()), ending, used)

    def value_of(self, name: str, code: str) -> Observation:
        """What `code` leaves in the variable `name`, or why it fails."""
        run = self.run(Job([RunCell(1, code), RunCheck(Task(name))]), self.limits.total_seconds)
        self.resume([])
        errors = [event.error for event in run.events if event.error]
        if errors or run.ending != "finished":
            return Observation(failure=errors[0] if errors else self.sentence(run.ending))
        return run.events[-1].seen or Observation()

    def sentence(self, ending: Ending) -> str:
        """A limit or a crash is told in fixed words, which can carry nothing out."""
        return {
            "time": f"It was stopped after {self.limits.seconds:g} seconds. Look for a loop that never ends.",
            "memory": f"It was stopped for using more than {self.limits.megabytes} MB of memory.",
            "disk": "It was stopped for writing too much to disk.",
            "threads": "It was stopped for starting too many threads.",
        }.get(ending, "It ended the Python process instead of returning a result.")

    def _start(self, job: Job, seconds: float) -> tuple[Ending, float]:
        self._write(job)
        (self._folder / RESULT_FILE).unlink(missing_ok=True)
        (self._folder / RESULT_FILE).touch(0o600)
        self._send(b"%f" % seconds)
        return self._receive(tuple[Ending, float])

    @cached_property
    def _folder(self) -> Path:
        """The supervisor names it once it is ready."""
        return Path(self._receive(str))

    def _write(self, job: Job) -> None:
        (self._folder / JOB_FILE).touch(0o600)
        (self._folder / JOB_FILE).write_bytes(msgspec.msgpack.encode(job))

    def _result(self) -> bytes:
        """What the process has written since the last look."""
        with open(self._folder / RESULT_FILE, "rb") as file:
            file.seek(self._read)
            result = file.read(min(os.fstat(file.fileno()).st_size, self.limits.disk_megabytes * 2**20))
        self._read += len(result)
        return result

    def _send(self, line: bytes) -> None:
        assert self._supervisor.stdin
        self._supervisor.stdin.write(line + b"\n")
        self._supervisor.stdin.flush()

    def _receive(self, kind: Any) -> Any:
        assert self._supervisor.stdout
        line = self._supervisor.stdout.readline()
        if not line:
            raise BrokenPipeError("The sandbox's supervising process ended; run the command again to go on.")
        return msgspec.json.decode(line, type=kind)


def _events(result: bytes) -> list[Event]:
    events = []
    with suppress(msgspec.DecodeError, UnicodeError, RecursionError):  # the rest is cut short or scribbled on
        for line in io.BytesIO(result):
            events.append(msgspec.json.decode(line, type=Event))
    return events


def _environment() -> dict[str, str]:
    folders = dict.fromkeys(map(str, [content.PACKAGE.parent, *package_folders()]))
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        "PYTHONPATH": os.pathsep.join(folders),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
    }
