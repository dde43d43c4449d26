"""Reading a notebook's file."""

import json

import pytest

from hingelab.errors import UserError
from hingelab.scoring import saved
from hingelab.scoring.saved import Cell

NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["é = 1\r\n", "f = é"], "metadata": {"id": "x"}}]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_reading_as_editors_save(tmp_path, encoding):
    (tmp_path / "a.ipynb").write_text(NOTEBOOK.replace("\\u00e9", "é"), encoding=encoding)
    assert saved.read(tmp_path / "a.ipynb").cells == [Cell(1, "code", "é = 1\nf = é", id="x")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (NOTEBOOK[:40], "cut short"),
        ("%PDF-1.7", "a PDF"),
        ("<html>", "web page"),
        ("[1]", "no notebook"),
    ],
)
def test_what_is_not_a_notebook_is_named(tmp_path, content, cause):
    (tmp_path / "a.ipynb").write_text(content, encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        saved.read(tmp_path / "a.ipynb")
