"""How often a check points to the faulty line of a wrong answer, how often to a wrong line, and how long it takes.

`--show` lists every answer that does not get its true line. `--sets` chooses the answers. The check data is the kind
that a course hands out, which holds no solution. docs/checks.md explains the outcomes.
"""

import argparse
import ast
import linecache
import re
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.timing import duration, table
from hingelab import content
from hingelab.authoring import checkdata, source, study
from hingelab.checks import judge, records, runner
from hingelab.checks.diagnosis import locate
from hingelab.checks.diagnosis.report import Report

OUTCOMES = ("true", "narrowed", "no line", "false")


@dataclass
class Wrong:
    exercise: str
    code: str
    lines: set[int]  # that hold a fault
    groups: tuple[str, ...]
    withheld: bool = False  # whether the check is denied its list of known mistakes


@cache
def lessons() -> dict[str, tuple[source.Source, records.LessonData]]:
    """Each exercise's lesson."""
    found = {}
    for path in study.sources_in(content.SOURCES):
        lesson = source.read(path)
        found |= dict.fromkeys(lesson.exercises, (lesson, checkdata.released(checkdata.derive(lesson, seed=1))))
    return found


def written(name: str) -> Iterator[Wrong]:
    text = (Path(__file__).parent / "wrong_answers" / f"{name}.txt").read_text("utf-8")
    for entry in text.split("\n== ")[1:]:
        head, *lines = entry.splitlines()
        exercise, style, faults = head.split()
        faulty = {number for number, line in enumerate(lines, 1) if line.endswith("#!")}
        code = re.sub(r"(?m) *#!$", "", "\n".join(lines)) + "\n"
        yield Wrong(exercise, code, faulty, (name, f"{name}, {style}", f"{name}, faults: {faults}"))


def known() -> Iterator[Wrong]:
    """The lessons' known mistakes. A line counts as faulty unless a right answer has the very same line."""
    for name, (lesson, _) in lessons().items():
        ex = lesson.exercises[name]
        right = [lesson.answer(name).text, *(lesson.code_of(one, name) for one in ex.right_answers)]
        sound = {line.strip() for code in right for line in ast.unparse(ast.parse(code)).splitlines()}
        for mistake in [] if ex.judged_by else ex.mistakes:
            lines = lesson.code_of(mistake.function, name).splitlines()
            body = dict(enumerate(lines[1:], 2))
            faulty = {number for number, line in body.items() if line.strip() not in sound} or set(body)
            group = "known, one line" if len(body) == 1 else "known, several lines"
            yield Wrong(name, "\n".join(lines) + "\n", faulty, ("known", group), withheld=True)


def diagnose(wrong: Wrong) -> tuple[records.Verdict, Report, float, float]:
    """The verdict, the search's report, and the processor time that each took."""
    lesson, data = lessons()[wrong.exercise]
    exercise = next(item for item in data.items if item.name == wrong.exercise)
    exercise = replace(exercise, mistakes=[]) if wrong.withheld else exercise
    namespace = {"__name__": "__main__", "np": np} | {
        name: value for name, value in lesson.namespace.items() if not name.startswith("__")
    }
    linecache.cache["<cell>"] = (len(wrong.code), None, wrong.code.splitlines(keepends=True), "<cell>")
    exec(compile(wrong.code, "<cell>", "exec"), namespace)
    start = time.process_time()
    task = runner.task_for(data, exercise)
    seen = runner.observe(task, namespace)
    verdict = judge.verdicts(exercise, seen)[0]
    judged = time.process_time()
    report = locate.locate(exercise, task, seen, namespace)
    return verdict, report, judged - start, time.process_time() - judged


def outcome(wrong: Wrong, report: Report) -> str:
    """False if any finding names only sound lines; true if one names a faulty line and at most one sound line."""
    named = [{place.number for place in finding.places} for finding in report.findings if finding.places]
    if not named:
        return "no line"
    if not all(lines & wrong.lines for lines in named):
        return "false"
    return "true" if any(len(lines - wrong.lines) <= 1 for lines in named) else "narrowed"


def measure(answers: list[Wrong], show: bool) -> None:
    counts: dict[str, Counter[str]] = {}
    times = []
    for wrong in answers:
        verdict, report, *seconds = diagnose(wrong)
        times.append(seconds)
        result = outcome(wrong, report)
        named = {place.number for finding in report.findings for place in finding.places}
        for group in wrong.groups:
            counts.setdefault(group, Counter()).update([result, "all"] + ["exact"] * (set() < named <= wrong.lines))
        if show and result != "true":
            said = [(one.claim, [place.number for place in one.places]) for one in report.findings]
            print(f"{result}: {verdict.mistake}; faulty: {sorted(wrong.lines)}; {said}\n{wrong.code}")
    columns = (*OUTCOMES, "exact")
    rows = [
        [group, count["all"], *(f"{count[one]} ({count[one] / count['all']:.1%})" for one in columns)]
        for group, count in sorted(counts.items())
    ]
    print(table(["Answers", "Count", *map(str.capitalize, columns)], rows), end="\n\n")
    spread = np.percentile(times, [50, 95, 100], axis=0).T
    rows = [[part, *map(duration, row)] for part, row in zip(("Verdict", "Search"), spread, strict=True)]
    print(table(["Processor time", "Median", "95%", "Longest"], rows))


def main() -> None:
    sets = ["known", "development", "held_out"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=sets, default=sets)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    measure([one for name in options.sets for one in (known() if name == "known" else written(name))], options.show)


if __name__ == "__main__":
    main()
