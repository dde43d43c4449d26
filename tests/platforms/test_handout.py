import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec
import pytest
from playwright.sync_api import expect, sync_playwright

from hingelab import content
from hingelab.authoring import course as authoring
from hingelab.authoring import source
from hingelab.checks import records
from hingelab.errors import UserError
from hingelab.export import bundle
from hingelab.package import handout, runtime
from tests.browser.lab import find_browser, serve
from tests.platforms.downloads import LESSON, tree

SEED = 918273645546372819


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """With every lesson."""
    root = tmp_path_factory.mktemp("course")
    authoring.create(root, seed=SEED)
    return root


def releases(course):
    return {folder.name: folder for folder in sorted((course / "release").iterdir())}


def squeezed(text):
    return re.sub(r"\s", "", text)


def searchable(name, data):
    """A file's text, and for JSON also its strings as they read once decoded."""

    def strings(node):
        children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else []
        return node if isinstance(node, str) else "".join(map(strings, children))

    text = data.decode(errors="replace")
    return squeezed(text + (strings(json.loads(text)) if name.endswith((".json", ".ipynb")) else ""))


def secrets_of(course):
    """(kind, where it is from, text)"""
    yield "seed", "", str(SEED)
    for name in releases(course):
        lesson, key = source.read(course / "lessons" / f"{name}.py"), records.load(content.key_file(course, name))
        for item in key.items:
            if isinstance(item, records.Exercise):
                blocks = re.findall(r"BEGIN SOLUTION(.*?)#+ END SOLUTION", lesson.answer(item.name).text, re.DOTALL)
                yield from (("solution", item.name, block) for block in blocks)
                drawn = [case for case in item.hidden if case not in item.cases]
                yield from (("hidden case", item.name, msgspec.json.encode(case).decode()) for case in drawn)
            elif isinstance(item, records.Question):
                explained = [item] if item.kind == "number" else item.options
                yield from (("explanation", item.name, one.why) for one in explained)
            else:
                cell = next(cell for cell in lesson.cells if cell.name == item.name)
                yield "model answer", item.name, cell.text.partition(source.MODEL_ANSWER)[2]


def test_a_search_finds_no_secret(course):
    # A text as short as `return X @ W.T + b` may well be part of the lesson's own explanation.
    secrets = [(*label, squeezed(text)) for *label, text in secrets_of(course) if len(text) > 40 or label[0] == "seed"]

    def found_in(files):
        everything = "\0".join(searchable(name, data) for name, data in files.items())
        return [(kind, origin) for kind, origin, text in secrets if text in everything]

    private = tree(course / "private") | tree(course / "source")
    assert len(found_in(private)) == len(secrets) and len({kind for kind, *_ in secrets}) == 5
    files = handout.files("course", releases(course))
    assert found_in(files) == []
    assert not [name for name in files if re.search("authoring|grading|teach_|source|private|shipped", name)]
    for name in releases(course):
        for item in json.loads(files[f"notebooks/checks/{name}.json"])["items"]:
            assert not {"hidden", "solution", "answer", "why", "model"} & item.keys()
            assert all(option.keys() == {"text"} for option in item.get("options", []))


@pytest.mark.browser
@pytest.mark.slow
def test_a_student_starts_it_in_a_fresh_environment(course, tmp_path, monkeypatch):
    files = handout.files("course", {LESSON: course / "release" / LESSON})
    handout.write(files, tmp_path / "week é 1.zip", tmp_path / "kept")
    shutil.unpack_archive(tmp_path / "week é 1.zip", tmp_path)
    folder = tmp_path / "week é 1"
    with sync_playwright() as playwright:
        if not (path := find_browser(playwright)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium or Chrome found.")
        subprocess.run([sys.executable, "-I", "start.py", "init", "work"], cwd=folder, check=True)
        python = runpy.run_path(str(folder / "start.py"))["PYTHON"]
        monkeypatch.setattr(sys, "executable", str(python))  # which `serve` starts JupyterLab with
        with (
            serve(tmp_path, folder / "work") as lab,
            playwright.chromium.launch(executable_path=path) as browser,
            lab.open(browser, f"{LESSON}.ipynb") as lesson,
        ):
            solution = source.read(course / "lessons" / f"{LESSON}.py").answer("margins").text
            typing = f"text => [...{lesson.PANEL}.model.cells].find(c => c.id == 'margins').sharedModel.setSource(text)"
            lesson.page.evaluate(typing, solution)
            lesson.run_all()
            saved = lesson.save().read_text(encoding="utf-8")
            assert "margins: right" in saved and "svm_loss: not tried" in saved and '"error"' not in saved
            assert Path(lesson.python("hingelab.__file__")).is_relative_to(folder)
            assert lesson.python("__import__('importlib.util').util.find_spec('nbgrader')") is None

            with lab.open(browser, lab.write("import hingelab\nhingelab.widgets.WeightExplorer()")) as scratch:
                scratch.run_all()
                widget = scratch.widget()
                before = widget["SVM loss"].inner_text()
                widget.drag("Arrow 0", -48, 24)
                expect(widget["SVM loss"]).not_to_have_text(before)
                assert scratch.errors == []
    assert "hingelab.nodelay | extension was successfully loaded" in (tmp_path / "server.log").read_text("utf-8")


def test_the_command(room, hingelab):
    hingelab("handout", "out.zip", "--lessons", "tiny")
    hingelab("handout", "out")
    with zipfile.ZipFile("out.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == bundle.inside("out", tree(Path("out")))
    needs = " ".join(tomllib.loads(Path("out/pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
    assert all(name in needs for name in ("jupyterlab", "ipywidgets", "pillow"))
    assert not any(name in needs for name in ("nbgrader", "jupytext", "pytest"))
    assert b"MIT" in Path("out/LICENSE").read_bytes()

    Path("out/my answers.ipynb").write_text("tried")
    assert "is kept in" in hingelab("handout", "out")
    assert not Path("out/my answers.ipynb").exists() and b"tried" in tree(room.root / "kept").values()
    assert "name a new folder" in hingelab("handout", "private", status=1)


def test_a_key_in_the_release_is_refused(room):
    shutil.copy(content.key_file(room.root, "tiny"), room.root / "release" / "tiny" / "checks")
    with pytest.raises(UserError, match="not a release"):
        handout.files("course", releases(room.root))


def test_import_linter_guards_just_what_a_handout_leaves_out():
    contracts = tomllib.loads((content.ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"]
    (boundary,) = (contract for contract in contracts if contract["type"] == "protected")
    folders = {"hingelab." + folder.replace("/", ".") for folder in runtime.INSTRUCTORS_ONLY}
    assert set(boundary["allowed_importers"]) == folders <= set(boundary["protected_modules"])
    providers = metadata.packages_distributions()
    guarded = {providers[module][0].lower() for module in set(boundary["protected_modules"]) - folders}
    learners = tomllib.loads(runtime.project()["pyproject.toml"].decode())["project"]["dependencies"]
    left_out = {line for line in metadata.requires("hingelab") if "extra ==" not in line} - set(learners)
    assert {re.split("[<>;]", line)[0] for line in left_out} == guarded
