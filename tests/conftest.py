import os
import subprocess
import sys

import pytest

SLOW_FIXTURES = {"browser", "cifar10_cache", "clone", "autograder"}  # the last two install everything afresh


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that are marked slow")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        slow = {item for item in items if item.get_closest_marker("slow") or SLOW_FIXTURES & set(item.fixturenames)}
        config.hook.pytest_deselected(items=list(slow))
        items[:] = [item for item in items if item not in slow]


@pytest.fixture(scope="session")
def cifar10_cache(tmp_path_factory):
    """A HINGELAB_DATA folder that holds CIFAR-10, imported from the copy that HINGELAB_TEST_CIFAR10 names."""
    copy = os.environ.get("HINGELAB_TEST_CIFAR10")
    if not copy:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Set HINGELAB_TEST_CIFAR10 to a copy of CIFAR-10.")
    cache = tmp_path_factory.mktemp("cifar10")
    command = [sys.executable, "-m", "hingelab", "data", "cifar10", "--from", copy]
    subprocess.run(command, env=os.environ | {"HINGELAB_DATA": str(cache)}, check=True, capture_output=True)
    return cache
