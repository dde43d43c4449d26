"""What Shift+Tab shows: the library's docstrings are complete, and their examples run."""

import doctest
import inspect
import re
from importlib import import_module

import pytest

import hingelab
from hingelab import content

PAGE = (content.ROOT / "docs" / "library.md").read_text("utf-8")
PARTS = ["datasets", "knn", "linear", "losses", "metrics", "optimise", "plots", "toy"]
NAMESPACES = [
    *(getattr(hingelab, part) for part in PARTS),
    *(hingelab.plots.charts, hingelab.plots.images, hingelab.plots.style),
    *(hingelab.datasets.Dataset, hingelab.linear.Model),
]


def documented():
    """Each function and class of the library whose name is in the page's code, other than as a keyword."""
    code = " ".join(re.findall(r"(?s)```.*?```|`.*?`", PAGE))
    words = set(re.findall(r"\b\w+\b(?!=)", code))
    found = {
        vars(namespace).get(word) for namespace in NAMESPACES for word in words if callable(vars(namespace).get(word))
    }
    ours = [thing for thing in found if thing.__module__.startswith(tuple(f"hingelab.{part}" for part in PARTS))]
    return {f"{thing.__module__}.{thing.__qualname__}": thing for thing in ours}


def modules_with_examples():
    for file in sorted(content.PACKAGE.rglob("*.py")):
        path = file.relative_to(content.PACKAGE).with_suffix("")
        if path.parts[0] in PARTS and ">>> " in file.read_text("utf-8"):
            yield ".".join(["hingelab", *path.parts]).removesuffix(".__init__")


DOCUMENTED = documented()


@pytest.mark.parametrize("module", list(modules_with_examples()))
def test_the_examples_run(module, monkeypatch):
    monkeypatch.setattr(hingelab.plots.style, "show", print)  # a picture prints as its alt text
    # With no globals, an example works only if it would work when pasted into a cell.
    results = doctest.testmod(import_module(module), globs={}, verbose=False)
    assert results.attempted and not results.failed


def test_every_function_in_the_pages_tables_exists():
    called = set(re.findall(r"(?m)(?:^\| |, )`(?:\w+\.)*(\w+)\(", PAGE))
    assert len(called) > 30
    assert called <= {thing.__name__ for thing in DOCUMENTED.values()}


@pytest.mark.parametrize("name", sorted(DOCUMENTED))
def test_every_name_on_the_page_has_a_full_docstring(name):
    thing = DOCUMENTED[name]
    _, *pieces = re.split(r"(?m)^(\w+)\n-+\n", inspect.getdoc(thing))
    sections = dict(zip(pieces[::2], pieces[1::2], strict=True))
    assert ">>> " in sections["Examples"]
    if inspect.isclass(thing):
        heading, expected = "Attributes", list(inspect.get_annotations(thing))
    else:
        heading, expected = "Parameters", [name for name in inspect.signature(thing).parameters if name != "self"]
        assert "Returns" in sections or "Yields" in sections
    entries = re.findall(r"(?m)^\**(\w+(?:, \w+)*)", sections.get(heading, ""))
    assert sorted(name for entry in entries for name in entry.split(", ")) == sorted(expected)
