"""Confinement on Linux. Landlock decides which files can be opened; seccomp refuses all else but computing.

The list of system calls is of those allowed. That is what also stops root, and closes what Landlock leaves open:
sockets of every kind, new processes, signals, ptrace, and changing a file's mode, owner or times.
"""

import ctypes
import errno
import fcntl
import os
import signal
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from hingelab.scoring.sandbox.readable import Readable

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync fdatasync getdents64 getcwd chdir
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    unlink unlinkat rmdir rename renameat renameat2 close_range
    brk mmap munmap mremap mprotect futex set_robust_list rseq exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack sched_yield sched_getaffinity
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep poll ppoll select pselect6
    getpid gettid getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
"""
_CLONE_THREAD = 0x10000
_MADV_HWPOISON = 100  # this advice and higher ones are root's, and reach beyond the process
_PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


@cache
def syscall_filter() -> Callable[[], None]:
    """A function that installs the filter in the process that calls it."""
    import pyseccomp as seccomp  # raises RuntimeError where libseccomp is missing

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # each processor has its own set
            rules.add_rule(seccomp.ALLOW, name, *conditions)

    for name in _ALLOWED.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):  # only folders that the supervisor can look into
        allow(name, seccomp.Arg(mode, seccomp.MASKED_EQ, 0o700, 0o700))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("madvise", seccomp.Arg(2, seccomp.LT, _MADV_HWPOISON))
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading limits, not setting them
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # On these two answers, libc and Python fall back to calls that are allowed.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    return rules.load


def confine(readable: Readable, scratch: Path) -> None:
    from landlock import FSAccess, Ruleset

    install_filter = syscall_filter()  # finding libseccomp takes rights that are about to go
    die_with_parent()
    ctypes.set_errno(0)  # landlock takes any leftover errno for its own failure
    rules = Ruleset()
    write = FSAccess.all_file() & ~(FSAccess.EXECUTE | FSAccess.IOCTL_DEV)
    for path in readable.trees:
        rules.allow(path, rules=FSAccess.READ_FILE | FSAccess.READ_DIR if path.is_dir() else FSAccess.READ_FILE)
    # threadpoolctl finds the loaded libraries here. While it is open, /proc keeps the very file that the rule names.
    os.open("/proc/self/maps", os.O_RDONLY)
    rules.allow("/proc/self/maps", rules=FSAccess.READ_FILE)
    rules.allow(*readable.listings, rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=write)
    folders = FSAccess.READ_DIR | FSAccess.MAKE_DIR | FSAccess.REMOVE_DIR
    rules.allow(scratch, rules=write | folders | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE)
    rules.apply()
    install_filter()
