"""The data, menus and learner's functions that the nearest-neighbour widgets share."""

from collections.abc import Callable
from typing import Any

from hingelab import datasets, knn
from hingelab.errors import UserError
from hingelab.widgets.kit import Explorer
from hingelab.widgets.kit.learner_function import LearnerFunction

Function = Callable[..., Any]
METRICS = {"l1": "L1", "l2": "L2"}
DISTANCES = {"l1": knn.l1_distances, "l2": knn.l2_distances}


def dataset_or_default(data: datasets.Dataset | None, widget: str) -> datasets.Dataset:
    """The data set that a widget was given, or else the embedded one."""
    if not isinstance(data, datasets.Dataset | None):
        raise UserError(f"Pass a loaded data set: {widget}(hingelab.datasets.load(name)).")
    return data or datasets.load()


def distance_functions(widget: Explorer, l1: Function | None, l2: Function | None) -> dict[str, LearnerFunction]:
    """The learner's function for each metric, made safe to call."""
    theirs = {"l1": l1, "l2": l2}
    return {metric: widget.learner(f"{metric}_distances", theirs[metric], DISTANCES[metric]) for metric in METRICS}
