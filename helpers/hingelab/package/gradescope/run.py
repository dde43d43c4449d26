"""Grades the submission in a folder laid out as Gradescope's. Runs as root; answers run as `nobody`.

This script goes into the zip beside a learner's copy of hingelab, and so imports none of the instructor's folders.
"""

import json
import os
import stat
import sys
from pathlib import Path
from typing import Any

from hingelab.checks import records, render
from hingelab.checks.questions import UNREADABLE
from hingelab.checks.records import Exercise, LessonData, Question, Written, graded_cells
from hingelab.scoring.sandbox.client import Sandbox
from hingelab.scoring.sandbox.settings import Limits, OtherUser
from hingelab.scoring.score import Result, score
from hingelab.scoring.submissions import Release

_NOBODY = OtherUser(65534, 65534)
_LIMITS = Limits(megabytes=400, total_seconds=240)  # of the container's 768 MB, and 10 minutes on half a core
_TRIAL = """
import os, numpy.polynomial
reachable = [path for path in {paths!r} if any(os.access(path, mode) for mode in (os.R_OK, os.W_OK, os.X_OK))]
"""


def main(root: Path, trial_only: bool) -> None:
    if os.geteuid() != 0:
        sys.exit("Run this as root, as Gradescope does: that is how answers are run as another user.")
    (root / "results").mkdir(exist_ok=True)
    closed = _close(root)
    key = records.load(root / "source" / "key.json")
    with Sandbox(_NOBODY, _LIMITS) as sandbox:
        seen = sandbox.value_of("reachable", _TRIAL.format(paths=closed))
        if not seen.outcomes or seen.outcomes[0].value != []:
            sys.exit(f"Nothing was graded, because answers cannot be kept from the key here: {seen}")
        if trial_only:
            return
        result = score(
            root / "submission", key, sandbox, Release.read(root / "source" / "release" / f"{key.name}.ipynb")
        )
    (root / "results" / "results.json").write_text(json.dumps(results(result, key)), encoding="utf-8")


def _close(root: Path) -> list[str]:
    """Leaves only the libraries open. Even `submission_metadata.json` holds the verdicts on earlier attempts."""
    closed = [path for path in root.iterdir() if path.name != "venv"]
    for path in closed:
        os.chown(path, 0, 0)
        path.chmod(path.stat().st_mode & stat.S_IRWXU)
    root.chmod(0o711)
    return list(map(str, closed))


def results(result: Result, key: LessonData) -> dict[str, Any]:
    """Gradescope's `results.json`. Students can resubmit, so nothing visible depends on a question's verdict."""
    tests = []
    for item in key.items:
        if isinstance(item, Written):  # a test needs a score or a status
            name, text = (
                f"{item.name} (written; {item.points:g} more to be marked by hand)",
                result.answers.get(item.name),
            )
            tests.append(
                {"name": name, "status": "passed" if text else "failed", "output": text or "No answer was found."}
            )
            continue
        visibility = "visible" if isinstance(item, Exercise) else "after_published"
        tests += [_test(result, *cell) | {"visibility": visibility} for cell in graded_cells(item).items()]
    return {
        "output": "\n".join(_summary(result, key)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": [test | {"output_format": "text"} for test in tests],
    }


def _test(result: Result, grade_id: str, points: float) -> dict[str, Any]:
    verdict, cause = result.verdicts.get(grade_id), result.undecided.get(grade_id)
    name = verdict.label if verdict else grade_id.removesuffix("_check")
    earned = result.points(grade_id) or 0.0
    return {
        "name": f"{name} (needs review)" if cause else name,
        "score": earned,
        "max_score": points,
        "status": "passed" if earned == points else "failed",
        "output": "\n".join(filter(None, [cause, render.text(verdict) if verdict else ""])),
    }


def _summary(result: Result, key: LessonData) -> list[str]:
    if not result.verdicts:
        return ["Needs review: nothing could be graded.", *result.causes, f"Please upload {key.name}.ipynb again."]
    lines = list(result.repairs)
    for question in (item for item in key.items if isinstance(item, Question)):
        verdict = result.verdicts.get(f"{question.name}_check")
        if verdict and (verdict.state == "untried" or verdict.mistake == UNREADABLE):
            lines.append(f"{question.name}: {verdict.seen}")
    return [*lines, "The verdicts on the questions appear when the grades are published."]


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--trial" in sys.argv[2:])
