"""The process that runs a notebook: it reads its job, gives up its rights, runs, and hands back plain JSON."""

import os
import sys
import tempfile
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec
import psutil

from hingelab.checks.records import Observation
from hingelab.scoring.sandbox import shell
from hingelab.scoring.sandbox.readable import Readable
from hingelab.scoring.sandbox.settings import (
    CONFINED,
    JOB_FILE,
    RESULT_FILE,
    Event,
    Job,
    Kernel,
    Limits,
    OtherUser,
    Settings,
)

_OPEN_FILES = 32


def run(settings: Settings, readable: Readable, folder: Path, scratch: Path, supervisor: Connection) -> None:
    """Runs one job, tells the supervisor, and then runs a second, which the grader has written only in the meantime."""
    with open(folder / JOB_FILE, "rb", buffering=0) as jobs, open(folder / RESULT_FILE, "wb", buffering=0) as result:

        def next_job() -> Job:
            jobs.seek(0)
            return msgspec.msgpack.decode(jobs.read(), type=Job)

        def report(event: Event) -> None:
            line = msgspec.json.encode(event)
            if len(line) > settings.limits.result_megabytes * 2**20:
                line = msgspec.json.encode(Event(event.step, seen=Observation(failure="Its result was far too large.")))
            result.write(line + b"\n")

        try:
            job, ipython = next_job(), shell.start(folder)
            _move_in(job, scratch)
            _limit(settings.limits)
            _confine(settings, readable, scratch)
        except Exception as error:
            result.write(str(error).encode())
        else:
            result.write(CONFINED)
            shell.seed_everything()
            ipython.run_job(job, report)
            report(Event(len(job.steps)))
            supervisor.send_bytes(b"")
            supervisor.recv_bytes()
            ipython.run_job(next_job(), report)
    os._exit(0)  # without waiting for the notebook's threads or exit handlers


def _move_in(job: Job, scratch: Path) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # these are the supervisor's line to the grader
        os.dup2(nowhere, stream)
    os.chdir(scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"], str(scratch)))
    tempfile.tempdir = str(scratch)
    for name, data in job.files.items():
        with suppress(OSError):  # a name that this system cannot hold
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)
    sys.path.append(str(scratch))  # last, so that a stray numpy.py hides nothing


def _limit(limits: Limits) -> None:
    """Hard stops for what can grow between two looks by the supervisor."""
    if sys.platform == "win32":
        return
    import resource

    values = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_FSIZE: limits.disk_megabytes * 2**20,
        resource.RLIMIT_CPU: int(limits.total_seconds * 2),  # only if the supervisor is gone
    }
    if sys.platform == "linux":
        values[resource.RLIMIT_AS] = psutil.Process().memory_info().vms + limits.megabytes * 2**20
    for limit, value in values.items():
        _, hard = resource.getrlimit(limit)
        resource.setrlimit(limit, (value if hard == resource.RLIM_INFINITY else min(value, hard),) * 2)


def _confine(settings: Settings, readable: Readable, scratch: Path) -> None:
    if isinstance(settings.isolation, OtherUser):
        _become(settings.isolation, scratch)
    elif isinstance(settings.isolation, Kernel) and sys.platform == "linux":
        from hingelab.scoring.sandbox import linux

        linux.confine(readable, scratch)
    elif isinstance(settings.isolation, Kernel) and sys.platform == "darwin":
        from hingelab.scoring.sandbox import macos

        macos.confine(readable, scratch)
    elif isinstance(settings.isolation, Kernel):
        raise OSError("this operating system has no sandbox that hingelab can use")


def _become(user: OtherUser, scratch: Path) -> None:
    import resource

    from hingelab.scoring.sandbox import linux

    for path in [scratch, *scratch.rglob("*")]:
        os.chown(path, user.uid, user.gid)
    os.setgroups([])
    os.setgid(user.gid)
    os.setuid(user.uid)
    linux.die_with_parent()  # after setuid, which clears it
    try:
        linux.syscall_filter()()
    except (ImportError, OSError, RuntimeError):  # without seccomp, still leave no process behind
        resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
