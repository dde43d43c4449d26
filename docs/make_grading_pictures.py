"""Makes docs/report.png and docs/feedback.png from a sample class: `python -m docs.make_grading_pictures`."""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from hingelab.authoring.course import create
from tests.browser.lab import find_browser
from tests.commands import hingelab

LESSON, STUDENT = "04_svm_loss", "samplestudent11-1011"
WIDTH, MARGIN = 900, 16


def grade_a_sample_class(course: Path) -> None:
    create(course, [LESSON], seed=0)
    hingelab("sample", LESSON, cwd=course)
    hingelab("collect", LESSON, f"sample/{LESSON}/submissions.zip", cwd=course)
    hingelab("grade", cwd=course)


def photograph(page: Page, file: Path, last: str, name: str) -> None:
    """From the top of the page to the end of the first element that `last` selects."""
    page.goto(file.as_uri())
    box = page.locator(last).first.bounding_box()
    clip = {"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"] + MARGIN}
    picture = Image.open(io.BytesIO(page.screenshot(clip=clip, full_page=True))).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE).save(Path(__file__).with_name(name), optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        course = Path(folder)
        grade_a_sample_class(course)
        browser = playwright.chromium.launch(executable_path=find_browser(playwright))
        page = browser.new_page(viewport={"width": WIDTH, "height": 600})
        photograph(page, course / "reports" / f"{LESSON}.html", "table.faults", "report.png")
        photograph(page, course / "feedback" / STUDENT / LESSON / f"{LESSON}.html", "#margins", "feedback.png")


if __name__ == "__main__":
    main()
