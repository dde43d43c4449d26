"""The grader's side of the sandbox."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

import msgspec

from hingelab import content
from hingelab.checks.records import Observation
from hingelab.errors import UserError
from hingelab.scoring.sandbox.readable import package_folders
from hingelab.scoring.sandbox.settings import CONFINED, JOB_FILE, RESULT_FILE, Isolation, Job, Limits, Settings

STOPPED = "It was stopped"  # how the sentence about a limit begins

_SHARED_TIME, _LIBRARY_TIME = 0.25, 6  # times the limit
_IMPORTED = re.compile(r"^[ \t]*(?:import|from) +(\w+)|hingelab\.(plots|widgets)", re.MULTILINE)
_QUICK_TO_IMPORT = sys.stdlib_module_names | {"numpy", "hingelab"}
# What Python needs to start on Windows and on clusters, and where scratch folders go. Nothing else is passed on.
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "TMPDIR", "TEMP")
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class SandboxError(UserError):
    """The machine failed, not the answer."""


class Sandbox:
    """Runs jobs one after another; use one for each thread. It starts warming up as soon as it is made."""

    def __init__(
        self, isolation: Isolation, limits: Limits | None = None, start_method: Literal["fork", "spawn"] | None = None
    ) -> None:
        self.limits = limits or Limits()
        self._folder: Path | None = None
        self._warden = subprocess.Popen(
            [sys.executable, "-P", "-B", "-X", "utf8", "-m", "hingelab.scoring.sandbox.warden"],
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
        with suppress(BrokenPipeError):
            self._warden.communicate()

    def run(self, job: Job) -> Observation:
        """What the answer did. A limit or a crash is told in a fixed sentence, which can carry nothing out."""
        seen = self._observations([job], self.limits.seconds * (_LIBRARY_TIME if _loads_a_library(job) else 1))
        return Observation(failure=seen) if isinstance(seen, str) else seen[0]

    def run_all(self, jobs: list[Job]) -> list[Observation]:
        """The same for each of one student's jobs.

        Starting a process costs more than most answers, so they first share one, briefly. Whatever goes wrong there is
        tried again alone, so that no answer pays for another.
        """
        shared = self._observations(jobs, self.limits.seconds * _SHARED_TIME) if len(jobs) > 1 else ""
        if isinstance(shared, str):
            return [self.run(job) for job in jobs]
        return [
            self.run(job) if _went_wrong(seen) and seen is not shared[0] else seen
            for job, seen in zip(jobs, shared, strict=True)
        ]

    def _observations(self, jobs: list[Job], seconds: float) -> list[Observation] | str:
        """One for each job, from one process, or a sentence that says why there are none."""
        self._folder = self._folder or Path(self._receive())
        ending = self._attempt(self._folder, jobs, seconds)
        if ending == "killed":  # by the machine, as when it runs out of memory
            ending = self._attempt(self._folder, jobs, seconds)
        if ending == "killed":
            raise SandboxError("the machine stopped the process twice, perhaps for lack of memory")
        most = self.limits.result_megabytes * 2**20
        with open(self._folder / RESULT_FILE, "rb") as file:
            result = file.read(most)
        if ending == "time" and not result and len(jobs) > 1:  # the short time went on starting Python
            return self._sentence(ending, seconds)
        if not result.startswith(CONFINED):
            raise SandboxError(result[:300].decode(errors="replace") or "the confined process did not start")
        if len(result) == most:
            return "Its result was far too large."
        with suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            seen = msgspec.json.decode(result[len(CONFINED) :], type=list[Observation])
            if ending == "finished" and len(seen) == len(jobs):
                return seen
        return self._sentence(ending, seconds)

    def _sentence(self, ending: str, seconds: float) -> str:
        return {
            "time": f"{STOPPED} after {seconds:g} seconds. Look for a loop that never ends.",
            "memory": f"{STOPPED} for using more than {self.limits.megabytes} MB of memory.",
            "disk": f"{STOPPED} for writing too much to disk.",
            "threads": f"{STOPPED} for starting too many threads.",
        }.get(ending, "It ended the Python process instead of returning a result.")

    def _attempt(self, folder: Path, jobs: list[Job], seconds: float) -> str:
        (folder / JOB_FILE).touch(0o600)
        (folder / JOB_FILE).write_bytes(msgspec.json.encode(jobs))
        (folder / RESULT_FILE).unlink(missing_ok=True)
        (folder / RESULT_FILE).touch(0o600)
        self._send(b"%f" % seconds)
        return self._receive()

    def _send(self, line: bytes) -> None:
        assert self._warden.stdin
        self._warden.stdin.write(line + b"\n")
        self._warden.stdin.flush()

    def _receive(self) -> str:
        assert self._warden.stdout
        line = self._warden.stdout.readline()
        if not line:
            raise BrokenPipeError("The sandbox's supervising process ended; run the command again to go on.")
        return msgspec.json.decode(line, type=str)


def _loads_a_library(job: Job) -> bool:
    """Importing matplotlib or SciPy can by itself take seconds, and must not bring a right answer near the limit."""
    code = "\n".join([*job.steps, *job.modules.values()])
    return any((match[1] or match[2]) not in _QUICK_TO_IMPORT for match in _IMPORTED.finditer(code))


def _went_wrong(seen: Observation) -> bool:
    return bool(seen.failure or any(outcome.error for outcome in seen.outcomes) or (seen.growth and seen.growth.error))


def _environment() -> dict[str, str]:
    folders = dict.fromkeys(map(str, [content.PACKAGE.parent, *package_folders()]))
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        "PYTHONPATH": os.pathsep.join(folders),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "agg",
    }
