"""Images to learn from: the embedded set, the downloadable ones, or a folder of one's own."""

from pathlib import Path

from hingelab import content
from hingelab.datasets import cache, dataset
from hingelab.datasets.dataset import Dataset
from hingelab.errors import UserError

__all__ = ["EMBEDDED", "Dataset", "load"]

EMBEDDED = "fashion-mnist-small"


def load(name: str | Path = EMBEDDED, *, size: int = 32, test_fraction: float = 0.2, seed: int = 0) -> Dataset:
    """Load a data set of images. This never downloads anything; the command `hingelab data NAME` does.

    Parameters
    ----------
    name : str or Path, default="fashion-mnist-small"
        "fashion-mnist-small", which is built in; "fashion-mnist" or "cifar10", once downloaded; or the path of a folder
        that has one subfolder of images for each class.
    size : int, default=32
        For a folder only: its images become `size` x `size` colour images.
    test_fraction : float, default=0.2
        For a folder only: the fraction of each class that goes into the test set.
    seed : int, default=0
        For a folder only: decides how the images are shuffled and split.

    Returns
    -------
    Dataset
        It has `X_train` and `X_test`, which are uint8 of shape (N, D); `y_train` and `y_test`, of shape (N,);
        `classes`; and `image_shape`.

    Examples
    --------
    >>> from hingelab import datasets
    >>> data = datasets.load()
    >>> data.X_train.shape, data.X_test.shape
    ((10000, 784), (2000, 784))
    >>> data.classes[data.y_train[0]]
    'ankle boot'
    """
    if name == EMBEDDED:
        return dataset.read(content.DATA / f"{EMBEDDED}.npz", EMBEDDED)
    if name in cache.SOURCES:
        if not cache.file(str(name)).exists():
            raise UserError(
                f"{name} is not on this computer yet: run `hingelab data {name}` in a terminal (or "
                f'`%run -m hingelab data {name}` in a cell) to get it, or use "{EMBEDDED}", which is built in.'
            )
        return cache.read(str(name))
    path = Path(name).expanduser()
    if not path.exists() and Path("..", "start.py").is_file():  # notebooks are in work/, one level below start.py
        path = ".." / path
    if not name or not path.is_dir():
        names = ", ".join(f'"{known}"' for known in (EMBEDDED, *cache.SOURCES))
        raise UserError(
            f'"{name}" is neither a data set nor a folder; use {names}, or the path of a folder of images, '
            f"starting from {Path.cwd()}."
        )

    from hingelab.datasets import folder  # needs Pillow and tqdm, which the embedded images load faster without

    return folder.read(path, size, test_fraction, seed)
