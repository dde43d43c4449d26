"""A warm process that starts a child for each job and stops it at a limit. It ends when the grader does."""

import gc
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module
from itertools import islice
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import msgspec
import psutil
from msgspec.structs import replace

from hingelab.scoring.sandbox import child, shell
from hingelab.scoring.sandbox.readable import Readable, readable
from hingelab.scoring.sandbox.settings import (
    OUT_OF_MEMORY,
    RESULT_FILE,
    Ending,
    Kernel,
    Limits,
    OtherUser,
    Settings,
    Unconfined,
)

_LOOK_EVERY = 0.05  # seconds


def main() -> None:
    settings = msgspec.json.decode(sys.stdin.buffer.readline(), type=Settings)
    allowed = readable(settings.isolation.private if isinstance(settings.isolation, Kernel) else [])
    with TemporaryDirectory(prefix="hingelab-") as name, suppress(BrokenPipeError):
        folder = Path(name).resolve()
        if isinstance(settings.isolation, OtherUser):
            folder.chmod(0o711)
        _warm_up(settings, folder)
        os.umask(0o077)
        _say(str(folder))
        while seconds := sys.stdin.buffer.readline():
            scratch = Path(mkdtemp(dir=folder))
            ending = _supervise(settings, allowed, folder, scratch, float(seconds))
            _remove(scratch)
            _say(ending)


def _remove(scratch: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(scratch, ignore_errors=True)
    if scratch.exists() and sys.platform != "win32":  # folders nested deeper than Python can follow
        subprocess.run(["/bin/rm", "-rf", scratch])


def _say(message: object) -> None:
    os.write(sys.stdout.fileno(), msgspec.json.encode(message) + b"\n")


def _warm_up(settings: Settings, folder: Path) -> None:
    if settings.start_method != "fork":
        return
    shell.warm_up(folder)
    if not isinstance(settings.isolation, Unconfined):
        with suppress(ImportError, OSError, RuntimeError):  # the first child meets it again, and reports it
            import_module("hingelab.scoring.sandbox.linux").syscall_filter()
            import_module("landlock")
    gc.freeze()  # a collection in a child would otherwise copy every page


def _supervise(settings: Settings, allowed: Readable, folder: Path, scratch: Path, left: float) -> tuple[Ending, float]:
    """How a child ended, and how many of the `left` seconds it used."""
    context: Any = multiprocessing.get_context(settings.start_method)
    ours, theirs = context.Pipe()
    process = context.Process(target=child.run, args=(settings, allowed, folder, scratch, theirs))
    process.start()
    limits = replace(settings.limits, total_seconds=left)
    meter = _Meter(psutil.Process(process.pid), limits, scratch, folder / RESULT_FILE)
    ending: Ending | None = None
    listening = [process.sentinel, ours] + [sys.stdin] * (sys.platform != "win32")
    try:
        while not ending and process.exitcode is None:
            # Not `join(timeout)`: it would wait for ever on an answer that closes the sentinel and carries on.
            ready = wait(listening, _LOOK_EVERY)
            if sys.stdin in ready:  # the grader has been interrupted, or is gone
                sys.exit()
            if ours in ready:  # the first job is done; what the child sent is never read
                listening.remove(ours)
                _say(("finished", meter.computed + meter.slept))
                sys.stdin.buffer.readline()
                ours.send_bytes(b"")
            elif ready:
                time.sleep(0.0005)
            ending = meter.exceeded()
    finally:
        process.kill()
        process.join()
    endings: dict[int, Ending] = {OUT_OF_MEMORY: "memory", -9: "killed"}
    return ending or endings.get(process.exitcode, "ended"), meter.computed + meter.slept


class _Meter:
    """What a child has used. Time that it spends waiting for a processor or a disk is not its own."""

    def __init__(self, process: psutil.Process, limits: Limits, scratch: Path, result: Path) -> None:
        self.process, self.limits, self.scratch, self.result = process, limits, scratch, result
        self.computed = self.slept = self.step_began = 0.0
        self.reported = 0  # bytes
        self.looked = time.monotonic()

    def exceeded(self) -> Ending | None:
        if time.monotonic() - self.looked < _LOOK_EVERY:
            return None
        self.looked = time.monotonic()
        with suppress(psutil.Error, OSError):  # it has just ended, or has just deleted a file
            seconds, reported = self._seconds(), self.result.stat().st_size
            if reported != self.reported or not reported:  # it has begun another step, or is still starting
                self.reported, self.step_began = reported, seconds
            if seconds > self.limits.total_seconds:
                return "total time"
            if seconds - self.step_began > self.limits.seconds:
                return "time"
            if self.process.memory_info().rss > self.limits.megabytes * 2**20:
                return "memory"
            if self.process.num_threads() > self.limits.threads:
                return "threads"
            if self._disk_is_full():
                return "disk"
        return None

    def _seconds(self) -> float:
        before, self.computed = self.computed, sum(self.process.cpu_times()[:2])
        # Only Linux tells a sleeping process from one that waits its turn.
        waiting = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()
        if self.computed == before and self.process.status() not in waiting:
            self.slept += _LOOK_EVERY
        return self.computed + self.slept

    def _disk_is_full(self) -> bool:
        allowed = self.limits.disk_megabytes * 2**20
        files = list(islice(self.scratch.rglob("*"), self.limits.files + 1))
        if len(files) > self.limits.files or sum(file.lstat().st_size for file in files) > allowed:
            return True
        # A deleted file takes room for as long as it is open or mapped.
        return hasattr(self.process, "io_counters") and self.process.io_counters().write_bytes > 2 * allowed


if __name__ == "__main__":
    main()
