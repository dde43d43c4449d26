"""CIFAR-10 (Krizhevsky, 2009), read from its binary or its Python edition."""

import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from hingelab.datasets import archives
from hingelab.datasets.dataset import Dataset
from hingelab.errors import UserError

NAME = "cifar10"
MIRRORS = ["https://www.cs.toronto.edu/~kriz/"]
DOWNLOADS = {"cifar-10-binary.tar.gz": "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd"}
# The checksums of the binary batches hold however an archive was repacked.
CONTENTS = {
    "data_batch_1": "cee916563c9f80d84e3cc88e17fdc0941787f1244f00a67874d45b261883ada5",
    "data_batch_2": "a591ca11fa1708a91ee40f54b3da4784ccd871ecf2137de63f51ada8b3fa57ed",
    "data_batch_3": "bbe8596564c0f86427f876058170b84dac6670ddf06d79402899d93ceea26f67",
    "data_batch_4": "014e562d6e23c72197cc727519169a60359f5eccd8945ad5a09d710285ff4e48",
    "data_batch_5": "755304fc0b379caeae8c14f0dac912fbc7d6cd469eb67a1029a08a39453a9add",
    "test_batch": "8e2eb146ae340b09e24670f29cabc6326dba54da8789dab6768acf480273f65b",
}
CLASSES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]


def read(origin: Path) -> Dataset:
    """CIFAR-10 from either archive, or from a folder that holds one, packed or unpacked."""
    batches = archives.read_verified(origin, "cifar-10-", CONTENTS, _as_binary)
    records = [np.frombuffer(batches[name], np.uint8).reshape(-1, 1 + 3072) for name in CONTENTS]
    # A record is a label and then a red, a green and a blue plane. Our rows keep each pixel's channels together.
    planes = [batch[:, 1:].reshape(-1, 3, 1024) for batch in records]
    X = np.concatenate([batch.transpose(0, 2, 1).reshape(-1, 3072) for batch in planes])
    y = np.concatenate([batch[:, 0] for batch in records]).astype(np.int64)
    train = len(y) - len(records[-1])
    return Dataset(NAME, X[:train], y[:train], X[train:], y[train:], CLASSES, (32, 32, 3))


def _as_binary(batch: bytes) -> bytes:
    """A batch of either edition as binary records."""
    if batch[:1] < bytes([len(CLASSES)]):  # a label, which no pickle starts with
        return batch
    try:
        fields = _DataOnlyUnpickler(io.BytesIO(batch), encoding="bytes").load()
        fields = {key.decode() if isinstance(key, bytes) else key: value for key, value in fields.items()}
        return np.column_stack([np.array(fields["labels"], np.uint8), fields["data"].pixels()]).tobytes()
    except Exception:  # a damaged pickle can raise almost anything
        raise UserError("A batch is damaged or holds more than images and labels; download it again.") from None


class _PickledArray:
    """Stands in for everything that a pickled NumPy array calls, and only remembers the arguments."""

    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def pixels(self) -> np.ndarray:
        if self.state is None:  # pickle protocol 5
            raw, _, shape, order = self.arguments
        else:
            _, shape, _, fortran, raw = self.state
            order = "F" if fortran else "C"
        return np.frombuffer(raw, np.uint8).reshape(shape, order=order)


class _DataOnlyUnpickler(pickle.Unpickler):
    """Reads a pickled batch without importing anything that it names, so that it cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("_codecs", "encode"):  # how Python 3 writes bytes in protocol 2
            return lambda text, _: text.encode("latin-1")
        if module.split(".")[0] == "numpy" and name in ("ndarray", "dtype", "_reconstruct", "_frombuffer"):
            return _PickledArray
        raise pickle.UnpicklingError(f"{module}.{name} is not data")
