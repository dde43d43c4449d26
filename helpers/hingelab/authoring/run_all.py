"""A program that runs a notebook's cells in IPython, as Run All does, and reports the first thing that goes wrong.

It reads a `Run` from its input, and writes a `Fault`, or null, to the file that its argument names.
"""

import faulthandler
import os
import sys
import traceback
from pathlib import Path
from typing import Any

import msgspec

from hingelab.checks import judge, records, runner
from hingelab.checks.records import LessonData, Record, Verdict

SECONDS = 120  # for one cell


class Run(Record):
    cells: list[tuple[str, str]]  # the grade_id, if any, and the code
    key: LessonData
    solved: bool
    seconds: float


class Fault(Record):
    cell: int
    message: str
    line: int = 0  # within the cell; 0 for the whole of it


def first_fault(run: Run, report: Path) -> Fault | None:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    edition = "solved" if run.solved else "untouched"
    judged: dict[str, Any] = {}  # what each answer's name held when it was last judged
    for number, (grade_id, code) in enumerate(run.cells):
        stops = f"Run All stops here in the {edition} notebook"
        ended = Fault(number, f"{stops}: this cell ends Python or runs for over {run.seconds:g} s; make it do less.")
        report.write_bytes(msgspec.json.encode(ended))
        faulthandler.dump_traceback_later(run.seconds, exit=True)
        result = shell.run_cell(code, store_history=True)
        if error := result.error_before_exec or result.error_in_exec:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename.startswith("<ipython-input")]
            return Fault(number, f"{stops}, with {type(error).__name__}: {error}", lines[0] if lines else 0)
        for item in run.key.automatic:
            answer = shell.user_ns.get(item.name)
            if run.solved and grade_id == f"{item.name}_check":
                for verdict in _verdicts(run.key, item, shell.user_ns):
                    if verdict.state != "right":
                        told = f"{verdict.seen} {verdict.advice}\n{verdict.example}".strip()
                        return Fault(number, f"the solution does not pass in the notebook. {told}")
            # A later cell that gives the name a new value may earn the points too.
            elif not run.solved and (grade_id == item.name or judged.get(item.name, answer) is not answer):
                judged[item.name] = answer
                if any(verdict.points for verdict in _verdicts(run.key, item, shell.user_ns)):
                    remedy = "add a case that needs the solution" if grade_id == item.name else "use another name here"
                    return Fault(number, f"the untouched notebook would earn the points for `{item.name}`; {remedy}.")
    return None


def _verdicts(key: LessonData, item: records.Exercise | records.Question, namespace: dict[str, Any]) -> list[Verdict]:
    return judge.verdicts(item, runner.observe(runner.task_for(key, item), namespace))


if __name__ == "__main__":
    report = Path(sys.argv[1])
    report.write_bytes(msgspec.json.encode(first_fault(msgspec.json.decode(sys.stdin.buffer.read(), type=Run), report)))
    os._exit(0)  # without waiting for a thread that a demonstration started
