"""What `export` tells the instructor."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from hingelab.course.wording import counted, listed
from hingelab.export.fill import Filled
from hingelab.export.lesson import Export
from hingelab.platforms import known
from hingelab.results.grades import UNMARKED

_ADVICE = {
    "not graded": "Not graded, so left blank; run `hingelab grade`",
    "needs review": "Need review, so left blank; see the class report",
    UNMARKED: "Written answers wait for your marks, so left blank; mark them in Formgrader or add --without-written",
}


def of_grades(export: Export) -> Iterator[str]:
    counts = Counter(grade.status for grade in export.lesson_grades)
    states = ", ".join(f"{status}: {count}" for status, count in sorted(counts.items()))
    yield f"{export.assignment.name}, out of {export.out_of:g} ({states})."
    for status, advice in _ADVICE.items():
        yield from listed(advice, [one.student for one in export.lesson_grades if one.status == status])


def of_sheet(filled: Filled, out_of: float) -> Iterator[str]:
    yield f"Entered {counted(filled.written, 'grade')} under {filled.title!r} in the {filled.platform} sheet."
    if filled.maximum is None:
        yield f"They are out of {out_of:g}. The sheet gives no maximum, so check the one in {filled.platform}."
    if advice := known()[filled.platform].upload_advice:
        yield advice
    yield from listed("Not matched to a row; enter these by hand", filled.unmatched)
    yield from listed("In the sheet with no submission, left as they were", filled.absent)
    yield from listed("Excused, left as they were", filled.excused)
    yield from listed("Grades that replace another", filled.replaced)
    yield from listed("Names that got an apostrophe, lest a spreadsheet run them as formulas", filled.defused)


def of_feedback(platforms: dict[str, str], target: Path) -> Iterator[str]:
    yield f"Packed {counted(len(platforms), 'feedback page')} in {target}."
    for platform, count in sorted(Counter(platforms.values()).items()):
        if platform:
            when = ", after the grading worksheet" if known()[platform].upload_advice else ""
            yield f'Upload it with "{known()[platform].feedback_button}" on the assignment\'s page in {platform}{when}.'
        else:
            yield f"No platform takes {count} of them in bulk; they are named by student, to pass on one by one."
