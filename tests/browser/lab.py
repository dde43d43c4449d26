"""A real JupyterLab, kept apart from the user's own configuration, and a notebook open in it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

WAIT_MS = 90_000
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge")
expect.set_options(timeout=WAIT_MS / 3)


def find_browser(playwright):
    """The path of a Chromium on PATH, or of Playwright's own, or None."""
    return next(filter(None, map(shutil.which, (*BROWSERS, playwright.chromium.executable_path))), None)


class Lab:
    """A running server. Notebooks go in `root`."""

    def __init__(self, root, settings, url, token):
        self.root, self.settings, self.url, self.token = root, settings, url, token

    def configure(self, plugin, **values):
        package, name = plugin.split(":")
        path = self.settings / "@jupyterlab" / package / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")

    def write(self, *cells):
        """Save code cells as a new notebook, and return its name."""
        name = f"test-{secrets.token_hex(3)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel)
        nbformat.write(notebook, self.root / name)
        return name

    @contextmanager
    def open(self, browser, name, *, dark=False, width=900, height=1100, **context):
        """The notebook `root/name` in a fresh tab. Leaving shuts its kernel down."""
        self.configure("apputils-extension:themes", theme="JupyterLab Dark" if dark else "JupyterLab Light")
        with browser.new_context(viewport={"width": width, "height": height}, **context) as tab:
            tab.set_default_timeout(WAIT_MS)
            notebook = Notebook(self, tab.new_page(), name)
            try:
                notebook.load()
                yield notebook
            finally:
                notebook.page.close()
                auth = {"Authorization": f"token {self.token}"}
                for session in tab.request.get(f"{self.url}api/sessions", headers=auth).json():
                    if session["path"] == name:
                        tab.request.delete(f"{self.url}api/sessions/{session['id']}", headers=auth)


@contextmanager
def serve(home, root=None, options=()):
    """Start plain `jupyter lab`, with all of its configuration and state under `home`."""
    root = Path(root or home / "notebooks")
    root.mkdir(parents=True, exist_ok=True)
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    folders += ("JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR")
    env = {key: value for key, value in os.environ.items() if not key.startswith("JUPYTER")}
    env |= {key: str(home / key.lower()) for key in folders} | {"JUPYTER_TOKEN": secrets.token_hex(16)}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly", f"--notebook-dir={root}", *options]
    log = home / "server.log"
    with log.open("wb") as output, subprocess.Popen(command, env=env, stdout=output, stderr=output) as server:
        try:
            url = _url(Path(env["JUPYTER_RUNTIME_DIR"]), server, log)
            lab = Lab(root, Path(env["JUPYTERLAB_SETTINGS_DIR"]), url, env["JUPYTER_TOKEN"])
            lab.configure("apputils-extension:notification", fetchNews="false", checkForUpdates=False)
            yield lab
        finally:
            server.terminate()


@contextmanager
def lab_and_browser():
    """A throw-away JupyterLab and a Chromium, for scripts."""
    with (
        tempfile.TemporaryDirectory() as home,
        serve(Path(home)) as lab,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_browser(playwright)) as browser,
    ):
        yield lab, browser


def _url(runtime, server, log):
    deadline = time.monotonic() + WAIT_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        if any(runtime.glob("jpserver-*-open.html")):  # written after the JSON file
            return json.loads(next(runtime.glob("jpserver-*.json")).read_bytes())["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")


class Notebook:
    """An open notebook. `page` is Playwright's; `errors` collects console errors and requests to other hosts."""

    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, lab, page, name):
        self.lab, self.page, self.name, self.errors = lab, page, name, []
        page.on("pageerror", self._thrown)
        page.on("console", self._logged)
        page.on("request", self._requested)

    def _thrown(self, error):
        # anywidget reports this whenever the machine stalls for 2 s. The widget works all the same, as a test shows.
        if "[anywidget] Failed to initialize model" not in error.message:
            self.errors.append(f"{error}\n{error.stack}")

    def _logged(self, message):
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")

    def _requested(self, request):
        if not request.url.startswith((self.lab.url, "blob:", "data:")):
            self.errors.append(f"request to {request.url}")

    def load(self):
        """Load or reload the page, and wait for the kernel."""
        self.page.goto(f"{self.lab.url}lab/tree/{self.name}?reset&token={self.lab.token}")
        self._idle()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def _idle(self):
        self.page.wait_for_function(f"{self.PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def command(self, name):
        self.page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

    def run_all(self):
        self.command("notebook:run-all-cells")
        self._idle()

    def run_cell(self, index):
        self.page.evaluate(f"index => {{ ({self.PANEL}).content.activeCellIndex = index }}", index)
        self.command("notebook:run-cell")

    def edit(self, index, code):
        """Replace a cell's code, and run it."""
        cell = f"({self.PANEL}).content.widgets[index].model.sharedModel"
        self.page.evaluate(f"([index, code]) => {cell}.setSource(code)", [index, code])
        self.run_cell(index)

    def restart(self):
        self.page.evaluate(f"{self.PANEL}.sessionContext.restartKernel()")
        self._idle()

    def save(self):
        """Save, and return the file's path."""
        self.page.evaluate(f"{self.PANEL}.context.save()")
        return self.lab.root / self.name

    def python(self, expression):
        """The value of an expression in the notebook's kernel. Arrays come back as lists."""
        code = f"print(__import__('json').dumps({expression}, default=lambda array: array.tolist()))"
        script = f"""async code => {{
            const future = {self.PANEL}.sessionContext.session.kernel.requestExecute({{code, store_history: false}});
            let text = "";
            future.onIOPub = ({{content}}) => {{ text += content.text ?? content.evalue ?? "" }};
            if ((await future.done).content.status !== "ok") throw new Error(text);
            return text;
        }}"""
        return json.loads(self.page.evaluate(script, code))

    def widget(self, index=0):
        """The index-th live widget on the page, once it has been drawn."""
        widget = Widget(self.page.locator(".hl").nth(index))
        widget.settle()
        widget.root.scroll_into_view_if_needed()
        return widget


class Widget:
    """A widget on the page. Every action waits until Python's answer is drawn."""

    def __init__(self, root):
        self.root, self.page = root, root.page

    def __getitem__(self, name):
        """The element with this accessible name, as a Playwright locator."""
        return self.root.get_by_label(name, exact=True)

    def settle(self):
        expect(self.root).to_have_attribute("aria-busy", "false", timeout=WAIT_MS)

    def number(self, name):
        """What a readout or a number field shows."""
        return float(self[name].evaluate("node => node.value"))

    def centre(self, name):
        self[name].scroll_into_view_if_needed()
        box = self[name].bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, name, dx, dy, steps=6):
        """Drag with the real mouse by so many pixels right and down."""
        x, y = self.centre(name)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + dx, y + dy, steps=steps)
        self.page.mouse.up()
        self.settle()

    def press(self, name, *keys):
        for key in keys:
            self[name].press(key)
        self.settle()

    def click(self, name):
        self[name].click()
        self.settle()

    def choose(self, name, label):
        self[name].select_option(label=label)
        self.settle()

    def fill(self, name, value):
        """Type into a number field, or put a slider at a value."""
        self[name].fill(str(value))
        self.press(name, "Enter")
