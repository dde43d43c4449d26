"""Tests a sandbox on this machine, against a file and network listeners that are made for the purpose."""

import socket
from pathlib import Path
from tempfile import TemporaryDirectory

from hingelab.errors import UserError
from hingelab.scoring.sandbox.client import Sandbox, SandboxError

_TRIAL = """
import os, socket

def possible(action):
    try:
        action()
    except OSError:
        return False
    return True

def compute():
    import numpy.polynomial  # not loaded yet, so its files must be readable
    numpy.linalg.inv(numpy.eye(200) @ numpy.eye(200))
    open("note", "w").close()

forbidden = {{
    "read a private file": lambda: open({canary!r}).close(),
    "change a private file": lambda: open({canary!r}, "a").close(),
    "change a file's permissions": lambda: os.chmod({canary!r}, 0o600),
    "create a file outside its folder": lambda: open({canary!r} + ".new", "w").close(),
    "use TCP": lambda: socket.socket().connect({tcp!r}),
    "use UDP": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"", {udp!r}),
    "signal another process": lambda: os.kill(os.getppid(), 0),
    "start a process": lambda: os.fork() or os._exit(0),
}}
compute()
breaches = [what for what, action in forbidden.items() if possible(action)]
"""


def verify(sandbox: Sandbox, private: Path) -> None:
    """Raises UserError unless an answer can compute, and can do nothing forbidden. `private` must be writable."""
    try:
        reason = _flaw(sandbox, private)
    except SandboxError as error:
        reason = str(error)
    if reason:
        raise UserError(
            f"Nothing was graded, because the sandbox does not work here ({reason}); grade on macOS or on Linux 5.13 "
            "or newer with libseccomp (WSL 2 on Windows), use `hingelab gradescope`, or, on a machine that holds "
            "nothing of value, pass --no-sandbox."
        )


def _flaw(sandbox: Sandbox, private: Path) -> str:
    with (
        TemporaryDirectory(prefix=".canary-", dir=private) as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        canary = Path(folder, "canary").resolve()
        canary.touch()
        trial = _TRIAL.format(canary=str(canary), tcp=tcp.getsockname(), udp=udp.getsockname())
        seen = sandbox.value_of("breaches", trial)
    if not seen.outcomes:
        return f"a harmless trial failed: {seen.failure}"
    breaches = seen.outcomes[0].value
    return "" if breaches == [] else f"an answer could {', '.join(breaches)}"
