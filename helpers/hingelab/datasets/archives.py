"""Finds a data set's files in what a user has: an archive, or a folder with the files or the archive in it."""

import gzip
import hashlib
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from hingelab.errors import UserError

MAX_BYTES = 100_000_000  # bytes read of any one file; the largest real one has 47 million


def read_verified(
    origin: Path, hint: str, checksums: dict[str, str], decode: Callable[[bytes], bytes] = bytes
) -> dict[str, bytes]:
    """Read the files named in `checksums`, whatever their extensions, and check each one's SHA-256 after `decode`.

    `origin` is an archive or a folder. In a folder, only archives whose names start with `hint` are opened. Nothing is
    extracted to disk.
    """
    if not origin.exists():
        raise UserError(f"{origin} does not exist; give the path of the archive or of its unpacked folder.")
    found: dict[str, bytes] = {}
    try:
        for file, stream in _streams(origin, hint, lambda file: _stem(file) in checksums.keys() - found.keys()):
            contents = decode((gzip.GzipFile(fileobj=stream) if file.endswith(".gz") else stream).read(MAX_BYTES))
            if hashlib.sha256(contents).hexdigest() != checksums[_stem(file)]:
                raise UserError(f"{file} in {origin} differs from the published file; download it again.")
            found[_stem(file)] = contents
            if len(found) == len(checksums):
                return found
    except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError):
        raise UserError(f"{origin} is cut short, damaged or not an archive; download it again.") from None
    missing = ", ".join(name for name in checksums if name not in found)
    raise UserError(f"{origin} lacks {missing}; give the whole archive, or the folder that holds all of its files.")


def _stem(file: str) -> str:
    # Some unpackers write train-images-idx3-ubyte as train-images.idx3-ubyte.
    return PurePosixPath(file).name.removesuffix(".gz").removesuffix(".bin").replace(".idx", "-idx")


def _streams(origin: Path, hint: str, wanted: Callable[[str], bool]) -> Iterator[tuple[str, IO[bytes]]]:
    if origin.is_dir():
        # Three levels reach the files from torchvision's root folder and from Keras's datasets folder.
        files = [path for levels in ("*", "*/*", "*/*/*") for path in sorted(origin.glob(levels)) if path.is_file()]
        archives = [path for path in files if path.name.lower().startswith(hint) and _is_archive(path)]
        # A folder may hold MNIST too, whose files have the same names as Fashion-MNIST's.
        files.sort(key=lambda path: hint not in str(path.relative_to(origin)).lower())
        for path in [*(path for path in files if wanted(path.name)), *archives]:
            if path in archives or wanted(path.name):
                yield from _streams(path, hint, wanted)
    elif wanted(origin.name):
        with origin.open("rb") as stream:
            yield origin.name, stream
    elif origin.suffix.lower() == ".zip":
        with zipfile.ZipFile(origin) as zipped:
            yield from ((name, zipped.open(name)) for name in zipped.namelist() if wanted(name) and name[-1] != "/")
    else:
        with tarfile.open(origin) as tar:
            for member in tar:
                if member.isfile() and wanted(member.name) and (inside := tar.extractfile(member)):
                    yield member.name, inside


def _is_archive(path: Path) -> bool:
    return path.name.lower().endswith((".tar.gz", ".tgz", ".tar", ".zip"))
