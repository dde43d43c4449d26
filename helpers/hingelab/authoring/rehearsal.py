"""Runs a lesson's notebook before it is published, untouched and solved, in a folder like a student's."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from hingelab import content
from hingelab.authoring import checkdata, notebook, run_all
from hingelab.authoring.cells import error_at
from hingelab.authoring.run_all import Fault, Run
from hingelab.authoring.source import Source
from hingelab.checks import records
from hingelab.checks.records import LessonData
from hingelab.errors import UserError
from hingelab.safe_writing import write_whole


def rehearse(source: Source, data: LessonData, folders: Sequence[Path] = ()) -> None:
    """Refuses a lesson that stops under Run All, gives points for nothing, or fails its own solutions.

    `folders` hold the other files that students get with the notebook.
    """
    if _is_shipped(source):
        return
    solved, origins = notebook.solved(source, data), notebook.origins(source, data)
    public = checkdata.released(data) if data.edition == "key" else data
    for edition in (notebook.unsolved(solved), solved):
        cells = [
            (cell.metadata.get("nbgrader", {}).get("grade_id", ""), cell.source if cell.cell_type == "code" else "")
            for cell in edition.cells
        ]
        if fault := _run(Run(cells, data, edition is solved, run_all.SECONDS), public, folders):
            origin = origins[fault.cell]
            verbatim = fault.line and origin.kind in ("code", "dataset", "setup", "answer")
            raise error_at(origin.path, origin.first_line + fault.line - 1 if verbatim else origin.line, fault.message)


def _is_shipped(source: Source) -> bool:
    """Whether hingelab's own check data was built from these very files, which were therefore run then."""
    with suppress(OSError, UserError):
        return records.load(content.checks_file(content.NOTEBOOKS, source.name)).revision == source.revision
    return False


def _run(run: Run, public: LessonData, folders: Sequence[Path]) -> Fault | None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work, report = Path(scratch, "work"), Path(scratch, "report.json")
        for folder in filter(Path.is_dir, folders):
            shutil.copytree(folder, work, dirs_exist_ok=True, copy_function=shutil.copyfile)
        write_whole(content.checks_file(work, public.name), records.dump(public))
        settings = os.environ | {"NBGRADER_EXECUTION": "", "MPLBACKEND": "agg", "IPYTHONDIR": scratch}
        done = subprocess.run(
            [sys.executable, "-m", run_all.__name__, report],
            input=msgspec.json.encode(run),
            cwd=work,
            env=settings | {"PYTHONIOENCODING": "utf-8"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        try:
            return msgspec.json.decode(report.read_bytes(), type=Fault | None)
        except (OSError, msgspec.DecodeError):
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UserError(f"{public.name} could not be tried out ({cause}); mend that, and build again.") from None
