"""Sets of files held in memory, on their way into a handout or a zip."""

import io
import time
import zipfile
from collections.abc import Iterable
from pathlib import Path

Files = dict[str, bytes]  # by relative path


def read_tree(root: Path, skip: Iterable[str] = ()) -> Files:
    """Every file under `root`, less hidden ones, byte code and folders named in `skip`."""
    unwanted = {"__pycache__", *skip}
    paths = (path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (root / path).read_bytes()
        for path in paths
        if not any(part in unwanted or part.startswith(".") for part in path.parts)
    }


def inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def zipped(files: Files) -> bytes:
    """Scripts come out executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name, time.localtime()[:6])
            info.create_system = 3  # Unix, or the mode would be ignored in a zip made on Windows
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
