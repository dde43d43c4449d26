"""What `collect` tells the instructor."""

from collections.abc import Iterator
from pathlib import Path

from hingelab.collect.filing import Collected
from hingelab.course.wording import counted, listed
from hingelab.platforms.common.platform import PLAIN


def of_collection(result: Collected, course: Path) -> Iterator[str]:
    source = f"a {PLAIN}" if result.platform == PLAIN else f"a {result.platform} download"
    if result.students:
        counts = f"{len(result.new)} new, {len(result.resubmitted)} resubmitted, {len(result.unchanged)} unchanged"
        yield f"Collected {counted(len(result.students), 'student')} from {source}: {counts}."
    yield from listed("Resubmitted", result.resubmitted)
    yield from listed("Only in an earlier download of another lesson, so no longer counted", result.withdrawn)
    yield from listed("Late", result.late)
    yield from listed("Earlier attempts are kept in", [str(path.relative_to(course)) for path in result.kept])
    yield from listed("To look at", result.notes)
    yield from listed("Not placed", [f"{path}: {reason}" for path, reason in dict.fromkeys(result.unplaced)])
