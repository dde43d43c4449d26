"""Real Formgrader, in Chromium, in a hingelab course."""

import json
import re
import shutil
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.stock import make_stock
from hingelab.course.opening import open_course
from tests.browser.lab import WAIT_MS, serve
from tests.grading.classroom import COLUMN_SUMS, MARKUP, Classroom, create, unstamped

# Formgrader starts only once MathJax has loaded from the internet, which tests do not use.
MATHJAX = "window.MathJax = {Hub: {Config() {}, Startup: {signal: {Interest: tell => tell(['End'])}}}}"


@contextmanager
def formgrader(browser, folder, monkeypatch):
    """A signed-in page, and the server's address."""
    monkeypatch.chdir(folder)
    with serve(folder.parent, folder) as lab, browser.new_context() as tab:
        page = tab.new_page()
        page.set_default_timeout(WAIT_MS)
        page.route(lambda url: not url.startswith(lab.url), lambda route: route.abort())
        page.add_init_script(MATHJAX)
        page.add_init_script("window.canary = () => { window.ran = true }")
        tab.request.get(f"{lab.url}lab?token={lab.token}")  # signs in
        yield page, lab.url


def press(page, url, button, student=None):
    """Loads the list of lessons or of submissions afresh, and presses a button in it."""
    page.goto(f"{url}formgrader/{'manage_submissions/tiny' if student else 'manage_assignments'}")
    page.locator("#main-table tr", has_text=student or "tiny").locator(f".{button} a").click()
    expect(page.locator(".modal-title")).to_have_text("Success")


def grading_page(room, url, student):
    with open_course(room.root) as course:
        return f"{url}formgrader/submissions/{course.gradebook.find_submission_notebook('tiny', 'tiny', student).id}/"


def enter(page, field, text):
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator(field).fill(text)
        page.locator(field).blur()


@pytest.mark.browser
def test_the_buttons_do_what_our_command_does_however_often_they_are_pressed(browser, tmp_path, monkeypatch):
    room = create(tmp_path)
    room.submit("ann", room.trespassing(why_rows=f"Rows & columns. {MARKUP}"))
    room.submit("bob", room.solved(row_sums=COLUMN_SUMS).duplicate("row_sums"))
    ours = Classroom(shutil.copytree(room.root, tmp_path / "ours"))
    ours.grade()
    with formgrader(browser, room.root, monkeypatch) as (page, url):
        server = psutil.Process(json.loads(next(tmp_path.glob("*/jpserver-*.json")).read_bytes())["pid"])
        press(page, url, "assign")
        expect(page.locator(".preview a")).to_have_attribute("href", re.compile("release/.*tiny"))
        press(page, url, "release")
        press(page, url, "autograde", "bob")
        megabytes, sizes = [], set()
        for _ in range(8):
            press(page, url, "autograde", "ann")
            megabytes.append(server.memory_info().rss / 1e6)
            sizes.add((room.root / "autograded/ann/tiny/tiny.ipynb").stat().st_size)
        assert len(sizes) == 1 and megabytes[-1] - megabytes[1] < 20
        assert server.children() == []
        assert room.auto_scores() == ours.auto_scores()
        assert not (room.root / "trespassed").exists()

        for points, student in ((1, "ann"), (2, None)):
            page.goto(grading_page(room, url, "ann"))
            expect(page.get_by_text(f"Rows & columns. {MARKUP}")).to_be_visible()
            assert page.evaluate("window.ran") is None
            enter(page, "#why_rows", str(points))
            ours.mark("ann", "why_rows", points)
            ours.grade()
            press(page, url, "release-feedback", student)
            pages = map(ours.feedback, [student] if student else ["ann", "bob"])
            assert set(map(unstamped, room.released())) == set(map(unstamped, pages))
            room.mark("ann", "row_sums_check", points)
            ours.mark("ann", "row_sums_check", points)
            ours.grade()
            press(page, url, "generate-feedback", student)
            assert unstamped(room.feedback("ann")) == unstamped(ours.feedback("ann"))

        page.goto(f"{url}lab/tree/submitted/ann/tiny/tiny.ipynb")
        page.get_by_role("button", name="Validate").click()
        expect(page.get_by_text("use Autograde instead")).to_be_visible()
        assert not (room.root / "trespassed").exists()


@pytest.mark.browser
def test_one_server_grades_each_of_several_courses_in_its_own_way(browser, tmp_path, monkeypatch):
    (tmp_path / "courses").mkdir()
    room, ordinary = create(tmp_path / "courses"), tmp_path / "courses" / "ordinary"
    room.submit("ann", room.trespassing())
    shutil.copytree(room.root, ordinary)
    make_stock(ordinary)
    mode = 0o755
    ordinary.chmod(mode)
    with formgrader(browser, tmp_path / "courses", monkeypatch) as (page, url):
        for course in (room.root, room.root, ordinary):
            assert not (room.root / "trespassed").exists()
            page.goto(f"{url}formgrader?path={course.name}")
            press(page, url, "autograde", "ann")
        (room.root / "trespassed").unlink()  # only nbgrader's own execution leaves it
        page.goto(f"{url}formgrader?path={room.root.name}")
        press(page, url, "autograde", "ann")
    assert not (room.root / "trespassed").exists()
    assert ordinary.stat().st_mode & 0o777 == mode
    assert room.lesson_grades()["ann"].total == 10


@pytest.mark.browser
def test_a_manual_grade_survives_a_regrade_and_reaches_the_feedback(browser, tmp_path, monkeypatch):
    room = create(tmp_path)
    room.submit("a", room.solved(why_rows=f"Rows are examples. {MARKUP}"))
    room.grade()
    with formgrader(browser, room.root, monkeypatch) as (page, url):
        page.goto(grading_page(room, url, "a"))
        expect(page.get_by_text(f"Rows are examples. {MARKUP}")).to_be_visible()
        expect(page.get_by_text("return X.sum(axis=1)")).to_be_visible()
        expect(page.locator("#row_sums_check")).to_have_attribute("placeholder", "5")
        expect(page.locator("#why_rows-comment")).to_have_attribute("placeholder", re.compile("comments"))
        enter(page, "#why_rows", "1.5")
        enter(page, "#why_rows-comment", "Give an example.")
        assert page.evaluate("window.ran") is None

        room.grade(force=True)
        page.reload()
        expect(page.locator("#why_rows")).to_have_value("1.5")
        page.set_content(room.feedback("a"))
        expect(page.locator(".score")).to_have_text("11.5 of 13 points")
        expect(page.locator("section#why_rows")).to_contain_text("Give an example.")
