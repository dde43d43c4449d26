"""The folder where downloaded data sets are kept, one verified npz file each."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from hingelab.datasets import cifar, dataset, fashion
from hingelab.datasets.dataset import Dataset
from hingelab.errors import UserError

SOURCES = {source.NAME: source for source in (cifar, fashion)}


def file(name: str) -> Path:
    """Where the data set is or would be: under HINGELAB_DATA if that is set, else in the user's cache folder."""
    if folder := os.environ.get("HINGELAB_DATA"):
        return Path(folder).expanduser() / f"{name}.npz"

    import pooch  # slow to import, and the embedded images never need it

    return pooch.os_cache("hingelab") / f"{name}.npz"


def read(name: str) -> Dataset:
    """A data set that is in the cache."""
    try:
        return dataset.read(file(name), name)
    except dataset.DAMAGED:
        raise UserError(f"{file(name)} is damaged; run `hingelab data {name}` to replace it.") from None


def fetch(name: str, origin: Path | None = None) -> Dataset:
    """Put a data set in the cache, from the archive or folder `origin`, or else by download unless it is there."""
    source = SOURCES[name]
    if origin is None and (cached := _intact(name)):
        return cached
    _require_writable(file(name).parent)
    if origin is None:
        from hingelab.datasets.download import downloaded

        with downloaded(name, source.MIRRORS, source.DOWNLOADS) as folder:
            data = source.read(folder)
    else:
        data = source.read(origin)
    dataset.write(data, file(name))
    return data


def _intact(name: str) -> Dataset | None:
    try:
        return read(name)
    except (FileNotFoundError, NotADirectoryError, UserError):
        return None


def _require_writable(folder: Path) -> None:
    """Check that `folder` can be written to, so that a long download does not fail at its end."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        raise UserError(f"Cannot write in {folder} ({error.strerror}); set HINGELAB_DATA to another folder.") from None
