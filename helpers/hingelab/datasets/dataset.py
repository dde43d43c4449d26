"""A data set in memory, and as one npz file."""

import zlib
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import ArrayLike

from hingelab.arrays import Labels, Numbers, Pixels, as_images
from hingelab.safe_writing import draft_of

DAMAGED = (BadZipFile, EOFError, KeyError, ValueError, zlib.error)  # what `read` raises for a damaged file


@dataclass(frozen=True, repr=False, eq=False)
class Dataset:
    """Images as rows of uint8 pixels, ordered by height, width and channel. A label is a position in `classes`."""

    name: str
    X_train: Pixels
    y_train: Labels
    X_test: Pixels
    y_test: Labels
    classes: list[str]
    image_shape: tuple[int, ...]  # (height, width) for grey, (height, width, 3) for colour

    def images(self, rows: ArrayLike) -> Numbers:
        """Rows, (N, D), as N images; or one row, (D,), as one image."""
        return as_images(rows, self.image_shape)

    def __repr__(self) -> str:
        return (
            f"{self.name}: {len(self.X_train):,} training and {len(self.X_test):,} test images of "
            f"{' x '.join(map(str, self.image_shape))}, in {len(self.classes)} classes"
        )


def read(file: Path, name: str) -> Dataset:
    """The data set that `write` saved."""
    with file.open("rb") as stream, np.load(stream) as saved:
        arrays = {key: saved[key] for key in ("X_train", "y_train", "X_test", "y_test")}
        classes, shape = saved["classes"].tolist(), tuple(saved["image_shape"].tolist())
    return Dataset(name, classes=classes, image_shape=shape, **arrays)


def write(data: Dataset, file: Path, compress: bool = False) -> None:
    """Save whole or not at all."""
    arrays = {key: value for key, value in vars(data).items() if key != "name"}
    with draft_of(file) as draft:
        (np.savez_compressed if compress else np.savez)(draft, **arrays)
