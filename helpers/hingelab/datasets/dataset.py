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
    """Labelled images, split into a training set and a test set.

    Attributes
    ----------
    name : str
        The name of the data set or of its folder.
    X_train, X_test : ndarray of shape (N, D)
        One image in each row, as uint8 pixels ordered by height, width and channel.
    y_train, y_test : ndarray of shape (N,)
        Each image's class, as a position in `classes`.
    classes : list of str
        The names of the classes.
    image_shape : tuple of int
        (height, width) for grey images, and (height, width, 3) for colour.

    Examples
    --------
    >>> from hingelab import datasets
    >>> datasets.load()
    fashion-mnist-small: 10,000 training and 2,000 test images of 28 x 28, in 10 classes
    """

    name: str
    X_train: Pixels
    y_train: Labels
    X_test: Pixels
    y_test: Labels
    classes: list[str]
    image_shape: tuple[int, ...]

    def images(self, rows: ArrayLike) -> Numbers:
        """Reshape flat rows into images.

        Parameters
        ----------
        rows : array-like of shape (N, D) or (D,)
            Rows of pixels, or a single row.

        Returns
        -------
        ndarray of shape (N, *image_shape) or image_shape
            The same values, as N images or as one.

        Examples
        --------
        >>> from hingelab import datasets
        >>> data = datasets.load()
        >>> data.images(data.X_train[:5]).shape
        (5, 28, 28)
        """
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
    """Save a data set as an npz file. If that is interrupted, no partial file is left."""
    arrays = {key: value for key, value in vars(data).items() if key != "name"}
    with draft_of(file) as draft:
        (np.savez_compressed if compress else np.savez)(draft, **arrays)
