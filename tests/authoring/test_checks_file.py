"""A lesson whose checks are in a file beside it."""

import shutil

import pytest
from msgspec.structs import replace

from hingelab import content
from hingelab.authoring import checkdata, course, notebook, source, study
from hingelab.errors import UserError
from hingelab.workspace import folder
from tests.authoring.example import CHECKS, NAME, TEXT, WITHOUT_CHECKS
from tests.commands import hingelab

LESSON_FILE, CHECKS_FILE = f"{NAME}.py", f"{NAME}.checks.py"
FILES = {LESSON_FILE: WITHOUT_CHECKS, CHECKS_FILE: CHECKS}
VECTORISED = 'ex.vectorised(tile={"X": (9, 1)})\nex.example('


def save(place, files, old="", new=""):
    shutil.rmtree(place, ignore_errors=True)
    place.mkdir(parents=True)
    for name, text in files.items():
        (place / name).write_text(text.replace(old, new), "utf-8")
    return place / LESSON_FILE


@pytest.mark.parametrize("seed", [None, 1])
def test_both_forms_give_the_same_lesson(tmp_path, seed):
    made = []
    for files in (FILES, {LESSON_FILE: TEXT}):
        lesson = source.read(save(tmp_path, files))
        data = replace(checkdata.derive(lesson, seed), revision="")
        made.append((data, notebook.dump(notebook.solved(lesson, data))))
    assert made[0] == made[1]


def test_the_marker_gives_the_extra_points(tmp_path):
    files = FILES | {CHECKS_FILE: CHECKS.replace("ex.example(", VECTORISED)}
    exercise = checkdata.derive(source.read(save(tmp_path, files, "points=2", "points=4 extra_points=0.5"))).items[0]
    assert (exercise.points, exercise.probe.points) == (4, 0.5)


@pytest.mark.parametrize(
    ("old", "new", "said", "file", "at"),
    [
        ("for n, d in", "for n, d of", "invalid syntax", CHECKS_FILE, "d of"),
        ("size=(n, d)", "size=(n, e)", "NameError", CHECKS_FILE, "(n, e)"),
        ("import centre", "import center", "cannot import name 'center'", CHECKS_FILE, "import center"),
        ("X.mean(axis=0)", "X.mean(axis=1)[:, None]", "return a wrong result", CHECKS_FILE, "@ex.mistake"),
        ("X.mean(axis=1,", "X.maen(axis=1,", "AttributeError", LESSON_FILE, "maen"),
        ('check="centre"', 'check="center"', 'has no cell answer="center"', CHECKS_FILE, "# %%"),
        ('check="centre"', 'chek="centre"', "did you mean `check=`", CHECKS_FILE, "# %%"),
        ('check="centre"', 'question="q"', "holds only checks", CHECKS_FILE, "# %%"),
        ('# %% check="centre"', "", f"below it or in {CHECKS_FILE}.", LESSON_FILE, "answer="),
        ('question="new_mean"', 'check="centre"', f"already has a check, at {LESSON_FILE}:", CHECKS_FILE, "# %%"),
        (" points=2", "", "add `points=`", LESSON_FILE, "answer="),
        ("points=2", "points=0", "above 0", LESSON_FILE, "answer="),
        ("points=2", 'points="2"', "above 0", LESSON_FILE, "answer="),
        ("points=2", "point=2", "did you mean `points=`", LESSON_FILE, "answer="),
        ("Exercise(centre,", "Exercise(centre, points=3,", "keep one of them", LESSON_FILE, "answer="),
        ("points=2", "points=2 extra_points=1", "needs `ex.vectorised`", LESSON_FILE, "answer="),
        ("ex.example(", VECTORISED, "add `extra_points=`", LESSON_FILE, "answer="),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_line(tmp_path, old, new, said, file, at):
    with pytest.raises(UserError) as error:
        checkdata.derive(source.read(save(tmp_path, FILES, old, new)))
    text = FILES[file].replace(old, new)
    line = text[: text.index(at)].count("\n") + 1
    assert str(error.value).startswith(f"{tmp_path / file}:{line}: ") and said in str(error.value)


@pytest.mark.slow
def test_build_names_a_missing_checks_file_and_never_takes_it_for_a_lesson(tmp_path):
    sources = save(tmp_path / "notebooks" / "source", {LESSON_FILE: WITHOUT_CHECKS}).parent
    assert f"{CHECKS_FILE}, which is missing" in hingelab("build", cwd=tmp_path, ok=False)
    save(sources, FILES)
    for _ in range(2):
        assert hingelab("build", cwd=tmp_path).count("Built") == 1


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The folder of sources of an installation that has only the example."""
    monkeypatch.setattr(content, "NOTEBOOKS", tmp_path / "installed")
    monkeypatch.setattr(content, "SOURCES", tmp_path / "installed" / "source")
    save(content.SOURCES, FILES)
    list(study.build(content.NOTEBOOKS))
    return content.SOURCES


def test_editing_only_the_checks_file_brings_back_the_trial_run(installed, monkeypatch):
    monkeypatch.setattr("hingelab.authoring.rehearsal._run", lambda *arguments: 1 / 0)
    list(study.build(content.NOTEBOOKS))
    save(installed, FILES, "one mean", "a mean")
    with pytest.raises(ZeroDivisionError):
        list(study.build(content.NOTEBOOKS))


def test_a_learner_hears_of_a_newer_edition_only_if_what_they_get_differs(installed, tmp_path, monkeypatch):
    monkeypatch.setattr(study, "rehearse", lambda *arguments: None)
    folder.fill(tmp_path / "work")
    for old, new, differs in [("", "", False), ("one mean", "a mean", True), ("A brighter", "A lighter", True)]:
        save(installed, {LESSON_FILE: TEXT}, old, new)
        list(study.build(content.NOTEBOOKS))
        assert folder.outdated(tmp_path / "work", NAME) == differs


def test_a_course_never_mixes_its_own_files_with_ours(installed, tmp_path):
    root = tmp_path / "course"
    course.create(root)
    assert {path.name: path.read_text("utf-8") for path in (root / "lessons").iterdir()} == FILES

    save(root / "lessons", {LESSON_FILE: TEXT})
    course.create(root)
    assert [path.name for path in (root / "lessons").iterdir()] == [LESSON_FILE]

    save(root / "lessons", {CHECKS_FILE: "# my own cases"})
    said = "\n".join(course.create(root))
    (kept,) = (root / "kept").glob("*.py")
    assert kept.name in said and kept.read_text() == "# my own cases"
    assert {path.name: path.read_text("utf-8") for path in (root / "lessons").iterdir()} == FILES
