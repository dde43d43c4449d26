"""`init`, `reset` and `update`, killed between two writes, are finished by the next run."""

import itertools
import os
import shutil
from contextlib import suppress

import pytest
from click.testing import CliRunner

from hingelab import content
from hingelab.authoring import study
from hingelab.cli import main
from tests.authoring.example import NAME, TEXT
from tests.commands import edit, sources

ANSWER = "def centre(X):\n    return X - 1"


class Killed(BaseException):
    pass


def hingelab(*arguments, killed_at=0):
    replace, calls = os.replace, itertools.count(1)

    def dying(*paths):
        if 0 < killed_at <= next(calls):
            raise Killed
        replace(*paths)

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(os, "replace", dying)
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0 and not killed_at, result.output
        return result.output


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    folders = [tmp_path_factory.mktemp(name) for name in ("old", "new")]
    for folder, text in zip(folders, [TEXT, TEXT.replace("new_mean", "newer_mean")], strict=True):
        (folder / "source").mkdir()
        (folder / "source" / f"{NAME}.py").write_text(text, "utf-8")
        list(study.build(folder))
    return folders


@pytest.fixture
def mine(editions, tmp_path, monkeypatch):
    """A notebook of the old edition with two answers, now that the new one is installed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(content, "NOTEBOOKS", editions[0])
    hingelab("init", "work")
    edit(path := tmp_path / "work" / f"{NAME}.ipynb", centre=ANSWER, new_mean="new_mean = 77")
    monkeypatch.setattr(content, "NOTEBOOKS", editions[1])
    return path


def assert_new(mine, answered):
    own, new = (content.checks_file(folder, NAME) for folder in (mine.parent, content.NOTEBOOKS))
    assert own.read_bytes() == new.read_bytes() and "newer_mean" in sources(mine)
    assert [list(sources(mine).values()).count(text) for text in (ANSWER, "new_mean = 77")] == [answered] * 2
    assert "up to date" in hingelab("update")


@pytest.mark.parametrize("step", [1, 2, 3])
def test_update(mine, step):
    hingelab("update", killed_at=step)
    assert "look at them again: new_mean" in hingelab("update")
    assert_new(mine, answered=True)


def test_update_of_an_old_notebook_beside_new_checks(mine):
    shutil.copy(content.checks_file(content.NOTEBOOKS, NAME), mine.parent / "checks")
    assert "Updated" in hingelab("update")
    assert_new(mine, answered=True)


@pytest.mark.parametrize("step", [1, 2, 3])
def test_reset(mine, step):
    work = mine.read_bytes()
    hingelab("reset", "09", killed_at=step)
    hingelab("reset", "09")
    assert_new(mine, answered=False)
    assert work in [path.read_bytes() for path in (mine.parent / "kept").glob("*.ipynb")]


@pytest.mark.parametrize("step", [1, 2])
def test_init(mine, step):
    mine.unlink()
    hingelab("init", "work", killed_at=step)
    hingelab("init", "work")
    assert_new(mine, answered=False)
