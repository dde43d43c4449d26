"""The files that an answer may read: Python, its libraries and hingelab's runtime, less anything private among them."""

import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hingelab import content

_SYSTEM = [
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom", "/sys/devices/system/cpu"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu", "/usr/share/zoneinfo"),
    *("/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes"),
]
_SHIPPED = "hingelab/shipped/notebooks"


@dataclass(frozen=True)
class Readable:
    trees: list[Path]  # files, and folders with all that is in them
    listings: list[Path]  # folders that are only partly open: importing needs the names in them


def package_folders() -> list[Path]:
    """Where installed packages are. Other entries of `sys.path` may be the instructor's own folders."""
    return [Path(entry) for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]


def readable(private: list[str]) -> Readable:
    libraries = [
        *map(Path, _SYSTEM),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *(Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")),
        *package_folders(),
    ]
    # Any installed copy of hingelab holds the lessons' solutions, not only the one that is running.
    copies = [
        copy for root in libraries for under in ("", "python*/*-packages/") for copy in root.glob(under + _SHIPPED)
    ]
    closed = {path.resolve() for path in [*map(Path, private), content.NOTEBOOKS, *copies]}
    roots = {root.resolve() for root in [*libraries, content.PACKAGE, content.DATA] if root.exists()}
    trees = {path for root in roots for path in _without(root, closed)}
    return Readable(sorted(trees), sorted(roots - trees - closed))


def _without(path: Path, closed: set[Path]) -> Iterator[Path]:
    """Rules can only open a whole tree, so a tree with a closed folder in it is opened piece by piece."""
    if path in closed:
        return
    if not any(path in folder.parents for folder in closed):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():  # a rule on a link would open its target
            yield from _without(child, closed)
