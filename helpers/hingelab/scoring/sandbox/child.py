"""The process that runs answers: it reads its jobs, gives up its rights, runs, and hands back plain JSON."""

import os
import sys
import tempfile
from pathlib import Path

import msgspec
import psutil

from hingelab.checks import execute
from hingelab.scoring.sandbox.readable import Readable
from hingelab.scoring.sandbox.settings import CONFINED, JOB_FILE, RESULT_FILE, Job, Kernel, Limits, OtherUser, Settings

_OPEN_FILES = 32


def run(settings: Settings, readable: Readable, folder: Path, scratch: Path) -> None:
    jobs = msgspec.json.decode((folder / JOB_FILE).read_bytes(), type=list[Job])
    (folder / JOB_FILE).unlink()
    with open(folder / RESULT_FILE, "wb", buffering=0) as result:
        try:
            _move_in(jobs[0], scratch)
            _limit(settings.limits)
            _confine(settings, readable, scratch)
        except Exception as error:
            result.write(str(error).encode())
        else:
            result.write(CONFINED)
            result.write(msgspec.json.encode([execute.observe(job.task, job.steps) for job in jobs]))
    os._exit(0)  # without waiting for the answer's threads or exit handlers


def _move_in(job: Job, scratch: Path) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):  # these are the warden's line to the grader
        os.dup2(nowhere, stream)
    os.chdir(scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"], str(scratch)))
    tempfile.tempdir = str(scratch)
    for name, source in job.modules.items():
        (scratch / name).write_text(source, encoding="utf-8")
    sys.path.append(str(scratch))  # last, so that a stray numpy.py hides nothing


def _limit(limits: Limits) -> None:
    """Hard stops for what can grow between two looks by the warden."""
    if sys.platform == "win32":
        return
    import resource

    values = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_FSIZE: limits.disk_megabytes * 2**20,
        resource.RLIMIT_CPU: int(limits.seconds * 10),  # only if the warden is gone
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

    for path in [scratch, *scratch.iterdir()]:
        os.chown(path, user.uid, user.gid)
    os.setgroups([])
    os.setgid(user.gid)
    os.setuid(user.uid)
    linux.die_with_parent()  # after setuid, which clears it
    try:
        linux.syscall_filter()()
    except (ImportError, OSError, RuntimeError):  # without seccomp, still leave no process behind
        resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))
