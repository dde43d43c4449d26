"""Runs a lesson's demonstrations in this process, so that a test can look at their variables."""

from contextlib import redirect_stdout
from io import StringIO
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from hingelab.parallel import one_core
from tests.lessons.catalogue import read

DATASETS = ["fashion-mnist-small", pytest.param("cifar10", marks=pytest.mark.cifar10)]


def demonstrate(lesson, dataset, request=None, folder=""):
    """The variables after every demonstration, run with the solutions and no pictures, and what they `printed`."""
    names, printed = dict(read(lesson).namespace), StringIO()
    names.update(DATASET=dataset, lesson=SimpleNamespace(yours=names.get, reveal=lambda name: None))
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(printed), one_core():
        if dataset == "cifar10":
            patch.setenv("HINGELAB_DATA", str(request.getfixturevalue("cifar10_cache")))
        patch.setattr("hingelab.plots.style.as_png", lambda drawing: b"")
        patch.setattr("hingelab.plots.style.show", lambda picture: None)
        for cell in read(lesson).cells:
            if cell.kind == "code":
                exec(cell.text.replace('FOLDER = r""', f"FOLDER = {str(folder)!r}"), names)
    return SimpleNamespace(**names, printed=printed.getvalue())


def small_folder(folder):
    """A learner's own data set: five noisy pictures in each of three classes."""
    rng = np.random.default_rng(0)
    for channel, name in enumerate(["reddish", "greenish", "bluish"]):
        (folder / name).mkdir()
        for i in range(5):
            pixels = rng.integers(0, 150, (20, 24, 3)) + 100 * np.eye(3)[channel]
            Image.fromarray(pixels.astype(np.uint8)).save(folder / name / f"{i}.png")
    return str(folder)
