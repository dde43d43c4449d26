"""What `collect` and `export` tell the instructor."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from hingelab.grading.platforms.collect import Collected
from hingelab.grading.platforms.export import Export
from hingelab.grading.platforms.feedback_zip import UPLOAD
from hingelab.grading.platforms.fill import Filled
from hingelab.grading.platforms.roster import PLAIN
from hingelab.grading.standing import UNMARKED
from hingelab.scoring.intake import printable

_ADVICE = {
    "not graded": "Not graded, so left blank; run `hingelab grade`",
    "needs review": "Need review, so left blank; see the class report",
    UNMARKED: "Written answers wait for your marks, so left blank; mark them in Formgrader or add --without-written",
}
_MOODLE_ORDER = (
    "Upload the worksheet first, and any feedback after it: Moodle skips each row whose grade or feedback has changed "
    "since the worksheet was downloaded. For a later correction, download a new worksheet."
)


def of_collection(result: Collected, course: Path) -> Iterator[str]:
    source = f"a {PLAIN}" if result.platform == PLAIN else f"a {result.platform} download"
    if result.students:
        counts = f"{len(result.new)} new, {len(result.resubmitted)} resubmitted, {len(result.unchanged)} unchanged"
        yield f"Collected {_count(len(result.students), 'student')} from {source}: {counts}."
    yield from _listed("Resubmitted", result.resubmitted)
    yield from _listed("Only in an earlier download of another lesson, so no longer counted", result.withdrawn)
    yield from _listed("Late", result.late)
    yield from _listed("Earlier attempts are kept in", [str(path.relative_to(course)) for path in result.kept])
    yield from _listed("To look at", result.notes)
    yield from _listed("Not placed", [f"{path}: {reason}" for path, reason in dict.fromkeys(result.unplaced)])


def of_grades(export: Export) -> Iterator[str]:
    counts = Counter(standing.status for standing in export.standings)
    states = ", ".join(f"{status}: {count}" for status, count in sorted(counts.items()))
    yield f"{export.assignment.name}, out of {export.out_of:g} ({states})."
    for status, advice in _ADVICE.items():
        yield from _listed(advice, [one.student for one in export.standings if one.status == status])


def of_sheet(filled: Filled, out_of: float) -> Iterator[str]:
    yield f"Entered {_count(filled.written, 'grade')} under {filled.title!r} in the {filled.platform} sheet."
    if filled.maximum is None:
        yield f"They are out of {out_of:g}. The sheet gives no maximum, so check the one in {filled.platform}."
    if filled.platform == "Moodle":
        yield _MOODLE_ORDER
    yield from _listed("Not matched to a row; enter these by hand", filled.unmatched)
    yield from _listed("In the sheet with no submission, left as they were", filled.absent)
    yield from _listed("Excused, left as they were", filled.excused)
    yield from _listed("Grades that replace another", filled.replaced)
    yield from _listed("Names that got an apostrophe, lest a spreadsheet run them as formulas", filled.defused)


def of_feedback(platforms: dict[str, str], target: Path) -> Iterator[str]:
    yield f"Packed {_count(len(platforms), 'feedback page')} in {target}."
    for platform, count in sorted(Counter(platforms.values()).items()):
        if platform:
            when = ", after the grading worksheet" if platform == "Moodle" else ""
            yield f'Upload it with "{UPLOAD[platform]}" on the assignment\'s page in {platform}{when}.'
        else:
            yield f"No platform takes {count} of them in bulk; they are named by student, to pass on one by one."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _listed(title: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"{title}:"
    for item in items:
        yield f"  {printable(item)}"
