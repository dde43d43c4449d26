"""Confinement on macOS: a Seatbelt profile that denies everything, then allows reading libraries and using scratch."""

import ctypes
import json
from pathlib import Path

from hingelab.scoring.sandbox.readable import Readable

# Homebrew's Python loads its compression, TLS and decimal libraries from beside it.
_HOMEBREW = ("/opt/homebrew/Cellar", "/usr/local/Cellar")


def profile(readable: Readable, scratch: Path) -> str:
    def quoted(path: Path | str) -> str:
        return json.dumps(str(path), ensure_ascii=False)

    return "\n".join(
        [
            "(version 1)",
            "(deny default)",
            "(allow file-read-metadata)",
            '(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os") (sysctl-name "kern.hostname")'
            ' (sysctl-name "kern.version"))',
            *(f"(allow file-read* file-map-executable (subpath {quoted(path)}))" for path in readable.trees),
            *(
                f'(allow file-read* file-map-executable (require-all (subpath {quoted(path)}) (regex #"\\.dylib$")))'
                for path in _HOMEBREW
            ),
            *(f"(allow file-read-data (literal {quoted(path)}))" for path in readable.listings),
            '(allow file-read* file-write-data (literal "/dev/null"))',
            f"(allow file-read* (subpath {quoted(scratch)}))",
            f"(allow file-write* (require-all (subpath {quoted(scratch)}) (vnode-type REGULAR-FILE)))",
            f"(allow file-write* (require-all (subpath {quoted(scratch)}) (vnode-type DIRECTORY)))",
        ]
    )


def confine(readable: Readable, scratch: Path) -> None:
    error = ctypes.c_char_p()
    system = ctypes.CDLL("/usr/lib/libSystem.B.dylib")
    if system.sandbox_init(profile(readable, scratch).encode(), ctypes.c_uint64(0), ctypes.byref(error)):
        raise OSError(f"Seatbelt refused the profile: {error.value!r}")
