"""What students get: a course's released lessons, the images, and `start.py` with the runtime that it installs."""

import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from hingelab import content
from hingelab.checks import records
from hingelab.errors import UserError
from hingelab.export import bundle
from hingelab.export.bundle import Files
from hingelab.package import runtime
from hingelab.safe_writing import write_whole

_README = """\
# {course}

{lessons}

## Start

You need Python 3.11 or newer. Unpack this folder if it is still a zip, open a terminal in it, and run

    python start.py

(`python3 start.py` on macOS and Linux, `py start.py` on Windows). The first start downloads what it needs and takes a
few minutes. After that it is quick and works offline. JupyterLab opens on the list of lessons.

## Hand in

Your notebooks are in the folder `work`. Save, then upload that lesson's file, such as `work/{first}.ipynb`.
The ones in `notebooks` are blank originals.

The check under an exercise tries a few cases, and grading tries more. The check under a question only confirms that
your answer can be read; the verdict comes with your feedback.
"""


def files(course: str, releases: dict[str, Path]) -> Files:
    """`releases` gives each lesson's folder under `release/`. Nothing else is read from the course."""
    titles = []
    notebooks: Files = {}
    for lesson, folder in releases.items():
        data = records.load(content.checks_file(folder, lesson))
        if data.edition != "course" or not (folder / f"{lesson}.ipynb").is_file():
            raise UserError(f"{folder} is not a release for students; run `hingelab build {lesson}`.")
        titles.append(f"- {data.title} (`{lesson}`)")
        for name, released in bundle.read_tree(folder).items():
            if notebooks.setdefault(name, released) != released:
                raise UserError(f"Two lessons come with different files named {name}; rename one.")
    readme = _README.format(course=course, lessons="\n".join(titles), first=next(iter(releases)))
    return {
        "README.md": readme.encode(),
        "start.py": (content.ROOT / "start.py").read_bytes(),
        **bundle.inside("notebooks", notebooks),
        **runtime.project(),
    }


def write(handout: Files, target: Path, kept: Path) -> Path | None:
    """Writes a folder, or a zip if the name ends in `.zip`. An earlier handout moves into `kept`, and is returned.

    A handout is never written over another: someone may have tried that one, and left their answers in it.
    """
    if target.suffix.lower() == ".zip":
        write_whole(target, bundle.zipped(bundle.inside(target.stem, handout)))
        return None
    if target.is_file():
        raise UserError(f"{target} is a file; name a new folder, or a .zip.")
    earlier = _move_away(target, kept) if target.exists() and any(target.iterdir()) else None
    for name, data in handout.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(data)
    return earlier


def _move_away(target: Path, kept: Path) -> Path:
    project = target / "pyproject.toml"
    if not project.is_file() or runtime.DESCRIPTION.encode() not in project.read_bytes():
        raise UserError(f"{target} holds other files; name a new folder.")
    kept.mkdir(exist_ok=True)
    return Path(shutil.move(target, tempfile.mkdtemp(prefix=f"handout-{datetime.now():%Y-%m-%d}-", dir=kept)))
