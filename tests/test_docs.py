import re

import pytest

from docs import make_syllabus
from hingelab import content
from hingelab.cli import main

PAGES = [content.ROOT / "README.md", *sorted((content.ROOT / "docs").glob("*.md"))]


def test_the_syllabus_is_fresh():
    assert make_syllabus.PAGE.read_text("utf-8") == make_syllabus.page(), "Run `python -m docs.make_syllabus`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_options_exist(page):
    text = page.read_text("utf-8")
    for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]+)', text):
        assert (page.parent / target).exists(), target
    for name, rest in re.findall(r"(?m)(?:`|^)hingelab ([a-z]+)([^`\n#]*)(?=`|$| +#)", text):
        if name in ("needs", "is"):  # a sentence that starts with the project's name
            continue
        options = {flag for option in main.commands[name].params for flag in option.opts + option.secondary_opts}
        assert name == "lab" or set(re.findall(r"--[a-z-]+", rest)) <= options, (name, rest)
