"""Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017), read from its four IDX files."""

from pathlib import Path

import numpy as np

from hingelab.datasets import archives
from hingelab.datasets.dataset import Dataset

NAME = "fashion-mnist"
MIRRORS = [
    "https://storage.googleapis.com/tensorflow/tf-keras-datasets/",
    "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
]
DOWNLOADS = {
    "train-images-idx3-ubyte.gz": "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84",
    "train-labels-idx1-ubyte.gz": "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845",
    "t10k-images-idx3-ubyte.gz": "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073",
    "t10k-labels-idx1-ubyte.gz": "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5",
}
# The checksums of the unpacked files hold for re-compressed copies too, such as Debian's.
CONTENTS = {
    "train-images-idx3-ubyte": "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888",
    "train-labels-idx1-ubyte": "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9",
    "t10k-images-idx3-ubyte": "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b",
    "t10k-labels-idx1-ubyte": "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34",
}
CLASSES = ["T-shirt", "trouser", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "ankle boot"]


def read(origin: Path) -> Dataset:
    """Fashion-MNIST from a folder or an archive that holds the four files, compressed or not."""
    files = archives.read_verified(origin, "fashion", CONTENTS)

    # The checksums vouch for the headers, so those can be skipped.
    def images(part: str) -> np.ndarray:
        return np.frombuffer(files[f"{part}-images-idx3-ubyte"], np.uint8, offset=16).reshape(-1, 28 * 28)

    def labels(part: str) -> np.ndarray:
        return np.frombuffer(files[f"{part}-labels-idx1-ubyte"], np.uint8, offset=8).astype(np.int64)

    return Dataset(NAME, images("train"), labels("train"), images("t10k"), labels("t10k"), CLASSES, (28, 28))
