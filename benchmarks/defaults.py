"""Compare values for `linear.train`'s default lam, learning rate and epochs. No test image is used.

Each setting is scored by five-fold cross-validation on CIFAR-10's training images; one split is too noisy to tell
them apart. Needs `hingelab data cifar10`, and takes about three minutes.
"""

from itertools import product

import numpy as np

from benchmarks.timing import table
from hingelab import datasets, knn, linear
from hingelab.linear.training import DEFAULTS, EPOCHS
from hingelab.metrics import accuracy

LAMS = (3e-6, 1e-5, 3e-5)
RATES = {"softmax": (6, 12, 24), "svm": (0.25, 0.5, 1), "squared_svm": (0.05, 0.1, 0.2), "one_vs_all": (6, 12, 24)}


def validation_accuracy(data: datasets.Dataset, loss: str, lam: float, rate: float, epochs: int | None = None) -> float:
    X, y = data.X_train, data.y_train
    settings = {"lam": lam * X.shape[1], "learning_rate": rate / X.shape[1], "epochs": epochs}
    accuracies = []
    for seed, fold in enumerate(knn.make_folds(len(X), 5)):
        model = linear.train(np.delete(X, fold, axis=0), np.delete(y, fold), loss, seed=seed, **settings)
        accuracies.append(accuracy(model.predict(X[fold]), y[fold]))
    return float(np.mean(accuracies))


def main() -> None:
    cifar10, embedded = datasets.load("cifar10"), datasets.load()
    rows = []
    for loss, rates in RATES.items():
        found = {pair: validation_accuracy(cifar10, loss, *pair) for pair in product(LAMS, rates)}
        best = max(found, key=lambda pair: found[pair])
        in_use = DEFAULTS[loss]
        longer = validation_accuracy(cifar10, loss, *in_use, epochs=2 * EPOCHS)
        accuracies = [found[best], found[in_use], longer, validation_accuracy(embedded, loss, *in_use)]
        rows.append([loss, best, in_use, *(f"{value:.2%}" for value in accuracies)])
    settings = ["Loss", "Best (lam / D, rate x D)", "In use"]
    print(table([*settings, "CIFAR-10: best", "in use", "in use, twice the epochs", "Embedded: in use"], rows))


if __name__ == "__main__":
    main()
