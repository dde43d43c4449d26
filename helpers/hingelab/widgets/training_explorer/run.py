"""One training run, advanced a little at a time and measured on held-out images as it goes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from hingelab import linear, metrics
from hingelab.arrays import Floats, Labels, Pixels
from hingelab.datasets import Dataset
from hingelab.errors import UserError
from hingelab.parallel import one_core

MOST_TRAINING, MOST_VALIDATION = 5000, 500  # images: enough for clear templates, and few enough to draw live
FRAMES = 200  # at most, in a run


@dataclass(frozen=True)
class Settings:
    loss: str
    learning_rate: float
    batch_size: int
    lam: float
    momentum: float


@dataclass(frozen=True, eq=False)
class Split:
    """Training and validation images, both from the data set's training part: the test images stay unseen."""

    X: Pixels
    y: Labels
    X_val: Pixels
    y_val: Labels

    @classmethod
    def of(cls, data: Dataset) -> "Split":
        held_out = min(MOST_VALIDATION, max(1, len(data.y_train) // 6))
        end = min(MOST_TRAINING, len(data.y_train) - held_out)
        if len(set(data.y_train[:end])) < 2:
            raise UserError(f"{data.name} has too few images to train and validate on; add more to each class.")
        return cls(data.X_train[:end], data.y_train[:end], data.X_train[-held_out:], data.y_train[-held_out:])

    @property
    def epochs(self) -> int:
        """The number of passes in a run. A small data set gets more, so that there is something to watch."""
        return min(100, math.ceil(5 * MOST_TRAINING / len(self.y)))


class Run:
    def __init__(self, split: Split, settings: Settings, update: Callable[..., tuple[Floats, Floats]]) -> None:
        self.split, self.settings = split, settings
        self.model: linear.Model | None = None
        self.failure = ""
        self.outdated = False  # whether `update` has changed since its first step
        # One entry for each call of `advance`. Loss and training accuracy are those of the latest minibatch.
        self.epoch: list[float] = []
        self.loss: list[float] = []
        self.training: list[float] = []
        self.validation: list[float] = []
        self.taken = 0
        self._models = linear.steps(split.X, split.y, epochs=split.epochs, update=update, **vars(settings))
        self._per_epoch = math.ceil(len(split.y) / settings.batch_size)
        self.planned = split.epochs * self._per_epoch

    @property
    def finished(self) -> bool:
        return self.taken == self.planned or bool(self.failure) or self.outdated

    @property
    def stride(self) -> int:
        """Steps in one frame. The first frame has one, to show the loss that training starts from."""
        return math.ceil(self.planned / FRAMES) if self.taken else 1

    def advance(self, steps: int) -> None:
        before = self.taken
        with one_core():
            try:
                for model in islice(self._models, steps):
                    self.model, self.taken = model, self.taken + 1
            except linear.Diverged as error:
                self.failure = str(error)
            if self.model and self.taken > before:
                self._record(self.model)

    def _record(self, model: linear.Model) -> None:
        self.epoch.append(self.taken / self._per_epoch)
        self.loss.append(model.history.loss[self.taken - 1])
        self.training.append(model.history.accuracy[self.taken - 1])
        self.validation.append(metrics.accuracy(model.predict(self.split.X_val), self.split.y_val))

    def weights(self, classes: int) -> Floats:
        """W with a row for every class, even one that the training images lack."""
        W = np.zeros((classes, self.split.X.shape[1]))
        if self.model:
            W[self.model.classes] = self.model.W
        return W
