"""Real JupyterLab in Chromium, for the browser tests and the repaint benchmark."""

import html
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext

import psutil

from dtlab.data.bundled import lessons

PATIENCE = 120_000  # ms. Everything waits on a condition; this only ends a hopeless wait.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FAULTS = '[data-mime-type="application/vnd.jupyter.stderr"], .jupyter-widgets-error-widget'
IDLE = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel && kernel.connectionStatus + kernel.status === 'connectedidle';
}"""
CLOSE_ALL = """async () => {
    await jupyterapp.serviceManager.sessions.shutdownAll();
    [...jupyterapp.shell.widgets('main')].forEach(widget => widget.dispose());
}"""
WAITING_ON = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    const texts = selector => [...document.querySelectorAll(selector)].map(e => e.innerText);
    return {
        kernel: [kernel?.connectionStatus, kernel?.status],
        dialogs: texts('.jp-Dialog'),
        prompts: texts('.jp-CodeCell .jp-InputPrompt').join(''),
    };
}"""


def await_script(page, script, argument=None):
    """What an async script gives. `page.evaluate` has no time limit, and could wait for ever."""
    from playwright.sync_api import TimeoutError

    try:  # a promise counts as true, so the script runs once
        return page.wait_for_function(script, arg=argument, timeout=3 * PATIENCE).json_value()
    except TimeoutError as error:
        error.add_note(str(page.wait_for_function(WAITING_ON).json_value()))
        raise


def find_chromium():
    names = [os.environ.get("DTLAB_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def needs_chromium():
    import pytest

    if not find_chromium():
        give_up = pytest.fail if os.environ.get("DTLAB_REQUIRE_BROWSER") else pytest.skip
        give_up("Chromium is not on PATH, and DTLAB_CHROMIUM does not name it")


def lessons_to_drive(lang):
    """The editions share their explorers, and driving both takes minutes longer. CI does."""
    if lang == "en" or os.environ.get("DTLAB_BOTH_EDITIONS"):
        return lessons(lang)
    return [path for path in lessons(lang) if path.stem == "03_entropy"]


# Both are JupyterLite's. Once installed, its kernel's extension fails to load in a real JupyterLab.
# And it asks the server about every folder, even one that only the browser has.
HARMLESS = re.compile(
    r"Shared module @jupyterlite/|404 .*/api/contents/(Untitled%20Folder|replaced)/all\.json"
)


def listen_for_errors(page):
    """A list that grows by each error in the page's console, logged or thrown."""
    errors = []

    def on_console(message):
        error = f"{message.text} ({message.location['url']})"
        if message.type == "error" and not HARMLESS.search(error):
            errors.append(error)

    page.on("console", on_console)
    page.on("pageerror", lambda error: errors.append(error.stack or str(error)))
    return errors


def command(page, name, **arguments):
    call = "async call => void await jupyterapp.commands.execute(...call)"
    await_script(page, call, [name, arguments])
    page.wait_for_function(IDLE, polling=100)


def press(explorer, control, key):
    """Use a control from the keyboard, and wait for the explorer to show something new."""
    screen = explorer.locator(".dtlab-screen").first.element_handle()
    before = screen.inner_html()
    control.press(key)
    explorer.page.wait_for_function(
        "([e, was]) => e.innerHTML !== was", arg=[screen, before], timeout=30_000
    )


def operate(explorer):
    kind = explorer.get_attribute("class")
    button, slider = (
        explorer.locator("button:visible:not(.dtlab-save)"),
        explorer.locator(".noUi-handle:visible"),
    )
    if "dtlab-Upload" in kind:
        explorer.locator("textarea").fill("wind\trace\nweak\thold\nstrong\tcancel")
        press(explorer, explorer.locator(".dtlab-read"), "Enter")
    elif "dtlab-EditData" in kind:
        label = explorer.locator(".dtlab-grid select").last
        press(explorer, label, "ArrowUp" if label.evaluate("e => e.selectedIndex") else "ArrowDown")
    elif slider.count():
        at_end = slider.first.evaluate("e => +e.ariaValueNow >= +e.ariaValueMax")
        press(explorer, slider.first, "Home" if at_end else "End")
    elif button.count() and "dtlab-AnswerFromMenus" not in kind:
        press(explorer, button.first, "Enter")
    elif explorer.locator("[type=checkbox]").count():
        press(explorer, explorer.locator("[type=checkbox]").nth(1), "Space")
    else:
        press(explorer, explorer.locator("select").first, "ArrowDown")


class Lab:
    def __init__(self, browser, server, course):
        self.window = browser.new_context(viewport={"width": 1280, "height": 720})
        self.server, self.course, self.kept = server, course, None
        self.errors = {}  # for each page

    @contextmanager
    def working_on(self, page):
        """Fails on any error in the console, and closes the page's notebooks afterwards."""
        try:
            yield page
            assert not self.errors[page], "\n".join(self.errors[page])
        finally:
            await_script(page, CLOSE_ALL)
            self.errors[page].clear()

    def load(self, name):
        """A name opens that notebook alone. "/" is a student's bookmark of the server."""
        site, token = self.server["url"], self.server["token"]
        page = self.window.new_page()
        self.errors[page] = listen_for_errors(page)
        page.set_default_timeout(PATIENCE)
        doors = {None: self.server["opens"], "/": f"{site}?token={token}"}
        page.goto(doors.get(name, f"{site}lab/tree/{name}?reset&token={token}"))
        page.wait_for_function(IDLE)
        return page

    @contextmanager
    def visit(self, name=None):
        """The page of a notebook, or the one that `dtlab start` leads to, on a laptop's screen."""
        with self.load(name) as page, self.working_on(page):
            yield page

    @contextmanager
    def run(self, name):
        """A notebook with every cell run. The page is kept, since JupyterLab is slow to load."""
        page = self.kept = self.kept or self.load(name)
        page.set_default_timeout(PATIENCE)  # the last test may have shortened it
        command(page, "docmanager:open", path=name)
        with self.working_on(page):
            command(page, "notebook:run-all-cells")
            yield page


@contextmanager
def open_lab(scratch, lang="en", browser=None):
    """Start the course with `dtlab start`, with Jupyter's own files kept in `scratch`."""
    from playwright.sync_api import sync_playwright

    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    settings = scratch / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab"
    for name, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
    }.items():
        (path := settings / f"{name}.jupyterlab-settings").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    start = [
        sys.executable,
        "-m",
        "dtlab",
        "start",
        str(scratch / "course"),
        f"--lang={lang}",
        "--",
        "--no-browser",
    ]
    start += ["--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        start.append(f"--port={spare.getsockname()[1]}")
    shutil.rmtree(scratch / "JUPYTER_RUNTIME_DIR", ignore_errors=True)  # an earlier server's
    environment = {**os.environ, **{name: str(scratch / name) for name in folders}}
    with (scratch / "printed.txt").open("wb") as log:
        process = psutil.Popen(start, env=environment, stdout=subprocess.DEVNULL, stderr=log)
    try:
        with nullcontext() if browser else sync_playwright() as driver:
            browser = browser or driver.chromium.launch(executable_path=find_chromium(), args=FLAGS)
            yield Lab(browser, _server(scratch / "JUPYTER_RUNTIME_DIR"), scratch / "course")
    finally:
        for member in [*process.children(recursive=True), process]:
            member.kill()
        process.wait()


def _server(runtime):
    for _ in range(PATIENCE // 200):
        time.sleep(0.2)
        for path in runtime.glob("jpserver-*.json"):
            if (text := path.read_text(encoding="utf-8")).strip().endswith("}"):
                server = json.loads(text)
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", server["port"])) == 0:
                        # The file that Jupyter has the browser open, which leads to the lesson.
                        opener = path.with_name(f"{path.stem}-open.html").read_text(
                            encoding="utf-8"
                        )
                        address = re.search(r'href="(.*?)"', opener)[1]
                        return server | {"opens": html.unescape(address)}
    raise TimeoutError("JupyterLab did not start.")


# What a student at this screen would lose: text that is too small, and things cut off at the side
# or below the fold. The explorer's top is taken to be at the top of the notebook.
OUT_OF_VIEW = """explorer => {
    const faults = [], top = explorer.getBoundingClientRect().top;
    const room = explorer.closest('.jp-WindowedPanel-outer').clientHeight;
    const shown = [...explorer.querySelectorAll('*')].filter(e => e.checkVisibility());
    for (const e of shown) {
        const box = e.getBoundingClientRect(), style = getComputedStyle(e);
        const name = `${e.tagName} ${(e.alt || e.innerText || '').slice(0, 40)}`;
        if (style.overflowX === 'auto' && e.scrollWidth > e.clientWidth + 4)
            faults.push(`cut off by ${e.scrollWidth - e.clientWidth}: ${name}`);
        let size = [...e.childNodes].some(n => n.nodeType === 3 && n.data.trim())
            && !e.matches('sub, sup') ? parseFloat(style.fontSize) : 99;
        if (e.matches('img[src*="svg"]')) {
            const sizes = [...atob(e.src.split(',')[1]).matchAll(/font-size="([\\d.]+)"/g)];
            size = Math.min(...sizes.map(found => found[1])) * box.width / e.naturalWidth;
        }
        if (size < 10.95) faults.push(`${size.toFixed(1)} px: ${name}`);
        if (e.matches('img, button, select, .noUi-handle, .dtlab-StepThrough tr')
            && box.bottom - top > room)
            faults.push(`${Math.round(box.bottom - top - room)} below the fold: ${name}`);
        if (e.matches('.noUi-base') && box.width < 80) faults.push('a squeezed slider');
    }
    return faults;
}"""
