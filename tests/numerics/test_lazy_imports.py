"""Packages list their contents for Tab completion, and load each part on first use."""

import subprocess
import sys

import pytest

import hingelab


@pytest.mark.parametrize(
    "package, names",
    [
        ("hingelab", {"Lesson", "datasets", "knn", "linear", "losses", "plots", "widgets"}),
        ("hingelab.plots", {"charts", "images", "style"}),
        ("hingelab.teaching", {"gradients", "local"}),
        ("hingelab.widgets", {"KnnExplorer", "OneVsAllExplorer", "WeightExplorer"}),
    ],
)
def test_names_are_listed_before_anything_is_loaded(package, names):
    code = f"import sys, hingelab; print(*dir({package})); assert 'numpy' not in sys.modules"
    listed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert names <= set(listed.split())


@pytest.mark.parametrize("package", [hingelab, hingelab.plots, hingelab.teaching, hingelab.widgets])
def test_every_listed_name_loads_and_no_other(package):
    assert all(hasattr(package, name) for name in dir(package))
    assert not hasattr(package, "missing")
