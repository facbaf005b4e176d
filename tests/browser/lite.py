"""An exported JupyterLite in Chromium, for the browser tests and the start-up benchmark."""

import os
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from lab import FLAGS, PATIENCE, await_script, find_chromium, listen_for_errors, needs_chromium

from dtlab.cli import main

# Plain http under a name, as in a school's computer room: browsers allow the least there.
HOST = "course.test"
RUN_ALL = "async () => void await jupyterapp.commands.execute('notebook:run-all-cells')"
RUN_NEW = """async source => {
    const { content } = jupyterapp.shell.currentWidget;
    content.model.sharedModel.addCell({ cell_type: 'code', source, metadata: { trusted: true } });
    content.deselectAll();
    content.activeCellIndex = content.widgets.length - 1;
    await jupyterapp.commands.execute('notebook:run-cell');
    return content.activeCell.model.toJSON().outputs;
}"""


def export(site, *options):
    import pytest

    if not (pyodide := os.environ.get("DTLAB_PYODIDE")):
        pytest.skip("DTLAB_PYODIDE does not name a folder with Pyodide")
    needs_chromium()
    assert main(["export", str(site), "--still", "--lite", "--pyodide", pyodide, *options]) == 0


class Quiet(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/favicon.ico":  # which a browser asks of every host
            self.send_response(204)
            self.end_headers()
        else:
            with suppress(ConnectionError):  # a page was closed
                super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}"
        server.shutdown()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    rules = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    flags = [*(flag for flag in FLAGS if "resolver" not in flag), rules, "--no-proxy-server"]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=find_chromium(), args=flags)


class Student:
    """One person's browser, with its own store."""

    def __init__(self, browser, site, window=None):
        self.site, self.outside = site, []
        self.window = window or browser.new_context(viewport={"width": 1280, "height": 720})
        self.window.on("request", self._note)
        self.page = self.window.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.errors = listen_for_errors(self.page)

    def __enter__(self):
        return self

    def __exit__(self, fault, *_):
        self.window.close()
        assert fault or not (self.errors or self.outside), (self.errors, self.outside)

    def _note(self, request):
        if not request.url.startswith((self.site, "blob:", "data:")):
            self.outside.append(request.url)

    def visit(self, path, wait=True):
        self.page.goto(f"{self.site}/lite/lab/index.html" + (f"?path={path}" if path else ""))
        self.bar.wait_for()
        if wait:
            self.wait_for_python()

    def open(self, path):
        call = "async path => void await jupyterapp.commands.execute('docmanager:open', { path })"
        await_script(self.page, call, path)
        self.page.wait_for_function(
            "path => jupyterapp.shell.currentWidget?.context?.path == path", arg=path
        )
        self.wait_for_python()

    @property
    def bar(self):
        return self.page.locator(".dtlab-bar:visible")

    def wait_for_python(self):
        self.page.locator(".dtlab-bar:visible:not(.busy)").wait_for()

    def run_all(self):
        await_script(self.page, RUN_ALL)
        return self.notebook()

    def run(self, source):
        """In a new last cell. Gives what it shows, as text."""
        outputs = await_script(self.page, RUN_NEW, source)
        texts = (o.get("evalue") or o.get("text") or o["data"]["text/plain"] for o in outputs)
        return "".join(map("".join, texts))

    def notebook(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON()")

    def cell(self, id):
        ids = [cell["id"] for cell in self.notebook()["cells"]]
        return self.page.locator(".jp-NotebookPanel:visible .jp-Cell").nth(ids.index(id))

    def stored(self):
        keys = "(await jupyterapp.serviceManager.contents._defaultDrive.storage).keys()"
        return await_script(self.page, f"async () => {keys}")

    def wait_until_saved(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
