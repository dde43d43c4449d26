"""Finds every lesson and exercise, so that a new one meets the same tests without being listed."""

import re
from functools import cache

from hingelab import content
from hingelab.authoring import checkdata, source, study
from hingelab.checks import judge, runner

LESSONS = [path.stem for path in study.sources_in(content.SOURCES)]


def marked(marker):
    return [
        (lesson, name)
        for lesson in LESSONS
        for name in re.findall(rf'(?m)^# %% {marker}="(\w+)"', (content.SOURCES / f"{lesson}.py").read_text("utf-8"))
    ]


EXERCISES, QUESTIONS = marked("answer"), marked("question")


@cache
def read(lesson):
    return source.read(content.SOURCES / f"{lesson}.py")


@cache
def data(lesson, seed=None):
    return checkdata.derive(read(lesson), seed)


def item(lesson, name, seed=None):
    return next(item for item in data(lesson, seed).items if item.name == name)


def verdicts(lesson, name, code):
    """What the self-study check says of `code` as the answer, in a notebook whose other answers are right."""
    namespace = dict(read(lesson).namespace)
    exec(code, namespace)
    exercise = item(lesson, name)
    return judge.verdicts(exercise, runner.observe(runner.task_for(data(lesson), exercise), namespace))
