"""A warm process that starts a child for each job and stops it at a limit. It ends when the grader does."""

import gc
import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import psutil
from msgspec.structs import replace

from hingelab.scoring.sandbox import child
from hingelab.scoring.sandbox.readable import Readable, readable
from hingelab.scoring.sandbox.settings import Ending, Kernel, Limits, OtherUser, Settings, Unconfined

_LOOK_EVERY = 0.05  # seconds
# Imported once here, so that no child pays for them.
_WARM = ["numpy.random", "numpy.linalg", "numpy.ma", "hingelab.knn", "hingelab.linear", "hingelab.losses"]


def main() -> None:
    settings = msgspec.json.decode(sys.stdin.buffer.readline(), type=Settings)
    allowed = readable(settings.isolation.private if isinstance(settings.isolation, Kernel) else [])
    _warm_up(settings)
    with TemporaryDirectory(prefix="hingelab-") as name, suppress(BrokenPipeError):
        folder = Path(name).resolve()
        if isinstance(settings.isolation, OtherUser):
            folder.chmod(0o711)
        os.umask(0o077)
        _say(str(folder))
        while seconds := sys.stdin.buffer.readline():
            with TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch:
                ending = _supervise(settings, allowed, folder, Path(scratch), float(seconds))
            _say(ending)


def _say(text: str) -> None:
    os.write(sys.stdout.fileno(), msgspec.json.encode(text) + b"\n")


def _warm_up(settings: Settings) -> None:
    if settings.start_method != "fork":
        return
    for name in _WARM:
        import_module(name)
    if not isinstance(settings.isolation, Unconfined):
        with suppress(ImportError, OSError, RuntimeError):  # the first child meets it again, and reports it
            import_module("hingelab.scoring.sandbox.linux").syscall_filter()
            import_module("landlock")
    gc.freeze()  # a collection in a child would otherwise copy every page


def _supervise(settings: Settings, allowed: Readable, folder: Path, scratch: Path, seconds: float) -> Ending:
    context: Any = multiprocessing.get_context(settings.start_method)
    process = context.Process(target=child.run, args=(settings, allowed, folder, scratch))
    process.start()
    meter = _Meter(psutil.Process(process.pid), replace(settings.limits, seconds=seconds), scratch)
    ending: Ending | None = None
    while not ending and process.exitcode is None:
        # Not `join(timeout)`: it would wait for ever on an answer that closes the sentinel and carries on.
        if wait([process.sentinel], _LOOK_EVERY):
            time.sleep(0.001)
        ending = meter.exceeded()
    process.kill()
    process.join()
    if ending or process.exitcode == 0:
        return ending or "finished"
    return "killed" if sys.platform != "win32" and process.exitcode == -signal.SIGKILL else "crashed"


class _Meter:
    """What a child has used. Time that it spends waiting for a processor or a disk is not its own."""

    def __init__(self, process: psutil.Process, limits: Limits, scratch: Path) -> None:
        self.process, self.limits, self.scratch = process, limits, scratch
        self.computed = self.slept = 0.0
        self.looked = time.monotonic()

    def exceeded(self) -> Ending | None:
        if time.monotonic() - self.looked < _LOOK_EVERY:
            return None
        self.looked = time.monotonic()
        with suppress(psutil.Error, OSError):  # it has just ended, or has just deleted a file
            if self._seconds() > self.limits.seconds:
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
        files = list(self.scratch.iterdir())
        if len(files) > self.limits.files or sum(file.lstat().st_size for file in files) > allowed:
            return True
        # A deleted file takes room for as long as it is open or mapped.
        return hasattr(self.process, "io_counters") and self.process.io_counters().write_bytes > 2 * allowed


if __name__ == "__main__":
    main()
