"""Real JupyterLab in Chromium, for the browser tests and the repaint benchmark."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

PATIENCE = 120_000  # ms. Everything waits on a condition; this only ends a hopeless wait.
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
IDLE = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel && kernel.connectionStatus + kernel.status === 'connectedidle';
}"""


def find_chromium():
    names = [os.environ.get("DTLAB_CHROMIUM"), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


class Lab:
    def __init__(self, browser, server, course):
        self.window = browser.new_context(viewport={"width": 1280, "height": 800})
        self.server, self.course = server, course

    @contextmanager
    def run(self, name):
        """The page of a notebook whose cells have all been run, on a projector-sized screen."""
        site = self.server["url"]
        page = self.window.new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(f"{site}lab/tree/{name}?reset&token={self.server['token']}")
        page.wait_for_function(IDLE)
        page.evaluate(
            "async () => void await jupyterapp.commands.execute('notebook:run-all-cells')"
        )
        page.wait_for_function(IDLE)
        try:
            yield page
        finally:
            page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")
            page.close()


@contextmanager
def open_lab(scratch):
    """Start the course with `dtlab start`, with Jupyter's own files kept in `scratch`."""
    from playwright.sync_api import sync_playwright

    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    folders += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    settings = scratch / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab"
    for name, values in {
        "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
        "apputils-extension/notification": {"fetchNews": "false"},
    }.items():
        (path := settings / f"{name}.jupyterlab-settings").parent.mkdir(parents=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    command = [
        sys.executable,
        "-m",
        "dtlab",
        "start",
        str(scratch / "course"),
        "--",
        "--no-browser",
    ]
    command += ["--ip=127.0.0.1", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        command.append(f"--port={spare.getsockname()[1]}")
    environment = {**os.environ, **{name: str(scratch / name) for name in folders}}
    process = psutil.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        with sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=find_chromium(), args=FLAGS)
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
                        return server
    raise TimeoutError("JupyterLab did not start.")
