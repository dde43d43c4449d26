"""Notices a download of another lesson, and files that may be counted as too many students or too few."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath

from hingelab.platforms.common.download import original
from hingelab.scoring import submissions

_OPENS = re.compile(rb"""\bLesson\(\s*\\?["'](\w{1,100})""")  # a notebook's setup cell, as JSON spells it


def lessons_in(files: Mapping[str, bytes]) -> set[str]:
    """The lessons that the notebooks among the files belong to."""
    notebooks = (content for name, content in files.items() if ".ipynb" in name.lower())
    return {name.decode() for content in notebooks for name in _OPENS.findall(content)}


def lessons_under(folder: Path) -> set[str]:
    return lessons_in({file.name: file.read_bytes() for file in submissions.files_in(folder) if ".ipynb" in file.name})


def mostly(lesson: str, found: Collection[set[str]]) -> bool:
    """Whether more than half of the students have a notebook of the lesson."""
    return 2 * sum(lesson in lessons for lessons in found) > len(found)


def other_lesson(lesson: str, found: Collection[set[str]]) -> str:
    """The lesson that most of the students handed in, if it is not `lesson`."""
    others = [lessons if lesson not in lessons else set() for lessons in found]
    return next((other for other in sorted(set().union(*others)) if mostly(other, others)), "")


def namesakes(owners: Iterable[str]) -> Iterator[str]:
    """A browser names a second `ann.ipynb` `ann (1).ipynb`, whether it is from the same Ann or from another."""
    firsts = {owner: original(owner) for owner in sorted(owners)}
    for owner, first in firsts.items():
        if first != owner and first in firsts:
            yield (
                f"{owner} and {first} count as two students; "
                f"if they are one, collect the later file again as {first}.ipynb"
            )


def several_authors(student: str, lesson: str, files: Mapping[str, bytes]) -> Iterator[str]:
    """Without a platform's ids, `section 1/ann.ipynb` and `section 1/bob.ipynb` look like one student's two copies."""
    stems = (PurePosixPath(name).stem for name in files if lesson in lessons_in({name: files[name]}))
    names = sorted({original(stem) for stem in stems} - {lesson})
    if len(names) > 1:
        yield (
            f"{student} counts as one student, with the notebooks {', '.join(names[:3])}; "
            "if they are several people's, collect them from a folder of their own, each named after its student"
        )
