"""A learner's first minutes, in real JupyterLab."""

from playwright.sync_api import expect

from hingelab.workspace import folder, start_page


def test_from_the_start_page_to_a_named_mistake_and_its_hints(lab, browser):
    folder.fill(lab.root / "work")
    start_page.create(lab.root / "work")
    lab.configure("notebook-extension:tracker", windowingMode="none")
    with lab.open(browser, f"work/{start_page.NAME}") as notebook:
        page = notebook.page
        page.get_by_role("link", name="The SVM loss").click()
        page.wait_for_function(f"{notebook.PANEL}?.context?.path.endsWith('04_svm_loss.ipynb')")
        page.wait_for_function(f"{notebook.PANEL}.sessionContext.session?.kernel?.status === 'idle'")
        page.locator(".cm-content", has_text="def svm_loss(").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text("def svm_loss(scores, y): return margins(scores, y).sum()")
        notebook.run_all()

        verdict = page.locator(".hingelab-wrong")
        expect(verdict).to_contain_text("N times too large")
        hint = verdict.get_by_text("There are two reductions")
        expect(hint).to_be_hidden()
        verdict.get_by_text("Hint 1 of 2").click()
        expect(hint).to_be_visible()
        expect(page.get_by_text("Points: 0 of 20")).to_be_attached()
        assert notebook.errors == []
        page.evaluate(f"{notebook.PANEL}.sessionContext.shutdown()")


def test_the_main_exercise_and_the_written_answer_done_as_the_lesson_says(lab, browser):
    folder.fill(lab.root / "main")
    lab.configure("notebook-extension:tracker", windowingMode="none")
    permissions = ["clipboard-read", "clipboard-write"]
    with lab.open(browser, "main/04_svm_loss.ipynb", permissions=permissions) as notebook:
        page, keyboard = notebook.page, notebook.page.keyboard
        notebook.run_all()
        widget = notebook.widget(2)
        for label, (dx, dy) in enumerate([(-72, 10), (29, -67), (48, 48)]):
            widget.drag(f"Arrow {label}", dx, dy)
        widget.click("Double W and b")
        keyboard.press("Shift+Enter")
        expect(widget["Start afresh"]).to_be_visible()
        expect(widget.root).to_contain_text("Reached")
        widget["Code to paste"].click()
        keyboard.press("ControlOrMeta+c")
        page.locator(".cm-content", has_text="def zero_loss_weights(").locator(".cm-line").last.click()
        for key in ("End", "Shift+Home", "ControlOrMeta+v", "Shift+Enter", "Shift+Enter"):
            keyboard.press(key)
        expect(page.locator(".hingelab-right")).to_contain_text("zero_loss_weights")

        page.locator(".jp-RenderedMarkdown", has_text="YOUR ANSWER HERE").click()
        keyboard.press("Enter")
        expect(page.locator(".cm-content", has_text="YOUR ANSWER HERE")).to_be_focused()
        keyboard.press("ControlOrMeta+a")
        keyboard.type("A smaller W is added to my mind.")
        keyboard.press("Shift+Enter")
        expect(page.locator(".jp-RenderedMarkdown", has_text="A smaller W is added to my mind.")).to_be_visible()
        assert notebook.errors == []
