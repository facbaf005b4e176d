"""Have JupyterLite's own builder make the site's lite/ folder."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from ...wording import LANGUAGES, refusal, say, speaking
from ..traces import stopped_here
from .contents import Contents
from .packages import FROM_PYODIDE, MAKERS, pyodide_files, wheels, zipped

FOLDER = "lite"
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = (KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
OWN_EXTENSIONS = (
    Path(__file__).with_name("extension"),
    Path(__file__).parents[1] / "extensions/dtlab",
)
DISABLED = (
    # It would give Python the files, but only over https. extension/kernel.js does it anywhere.
    "@jupyterlite/application-extension:service-worker-manager",
    "@jupyterlab/logconsole-extension",  # which would say that Python has no files
)
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},  # a tab closes at a touch
    "@jupyterlab/notebook-extension:tracker": {
        "kernelShutdown": True,  # each Python takes much memory
        "windowingMode": "none",  # a guess opens the cell below it, so that must be drawn
    },
}


def lite_files(contents: Contents, pyodide: Path | None) -> dict[str, bytes]:
    """By their places in the site."""
    if not find_spec("jupyterlite_pyodide_kernel"):
        raise refusal('--lite needs JupyterLite. In dtlab\'s folder, run: pip install ".[lite]"')
    own = {f"dtlab/{name}": content for name, content in wheels().items()}
    config = _config(contents, list(own), offline=pyodide is not None)
    own["dtlab/course.zip"] = zipped(contents.files)
    if pyodide:
        parts = pyodide_files(pyodide, contents.imports)
        own |= {f"pyodide/{name}": content for name, content in parts.items()}
    files = _built(config, contents.files) | own
    # Without this file, GitHub Pages leaves out names that begin with _ or a dot.
    return {".nojekyll": b""} | {f"{FOLDER}/{name}": content for name, content in files.items()}


def _config(contents: Contents, wheels: list[str], offline: bool) -> dict[str, Any]:
    kernel = {
        "pyodideUrl": "./pyodide/pyodide.js" if offline else MAKERS,
        "disablePyPIFallback": offline,
        "loadPyodideOptions": {"packages": FROM_PYODIDE},
    }
    words = {}
    for lang in LANGUAGES:
        with speaking(lang):
            words[lang] = _words()
    return {
        "appName": "dtlab",
        "defaultKernelName": "python3",
        "exposeAppInBrowser": True,
        "disabledExtensions": DISABLED,
        "settingsOverrides": SETTINGS,
        "litePluginSettings": {f"{KERNEL}:kernel": kernel},
        "dtlab": {
            "wheels": wheels,
            "editions": contents.editions,
            "chinese": contents.chinese,
            "words": words,
        },
    }


def _built(config: Mapping[str, Any], files: Mapping[str, bytes]) -> dict[str, bytes]:
    extensions = [*map(_installed, EXTENSIONS), *OWN_EXTENSIONS]
    build = {
        "LiteBuildConfig": {
            "apps": ["lab"],
            "no_sourcemaps": True,
            "federated_extensions": list(map(str, extensions)),
            "ignore_contents": [],
            "ignore_sys_prefix": ["federated_extensions"],  # the teacher's other extensions
        },
    }
    inputs = {f"files/{name}": content for name, content in files.items()}
    inputs["jupyter_lite_config.json"] = json.dumps(build).encode()
    inputs["jupyter-lite.json"] = json.dumps({"jupyter-config-data": config}).encode()
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in inputs.items():
            (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
        run = subprocess.run(command, cwd=scratch, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if run.returncode:
            log = run.stdout.decode(errors="replace")[-2000:]
            raise refusal("JupyterLite's builder failed. Nothing was written.\n{log}", log=log)
        output = Path(scratch, "_output")
        made = (path for path in sorted(output.rglob("*")) if path.is_file())
        return {path.relative_to(output).as_posix(): path.read_bytes() for path in made}


def _installed(extension: str) -> Path:
    for folder in jupyter_path("labextensions"):
        if (path := Path(folder, extension)).is_dir():
            return path
    raise refusal("Jupyter cannot find the extension {name}. Install dtlab again.", name=extension)


def _words() -> dict[str, str]:
    return {
        "loading": say(
            "Python is loading into this browser, which can take a minute the first time. "
            "Read on: any cell that you run will wait for it."
        ),
        "ready": say("Python is ready. Your work is kept in this browser only."),
        "failed": say(
            "Python could not be loaded from {host}. Check your connection, and reload this page.",
            host="{host}",
        ),
        "unsaved": say(
            "This browser could not store your work. Download it now, or it will be lost."
        ),
        "changed": say(
            "Your teacher has changed this lesson since you began it. To see the new one, rename "
            "yours in the list of files."
        ),
        "unstoppable": say(
            "In the browser, only Kernel ▸ Restart Kernel stops a cell that is running. "
            "Your work is kept."
        ),
        "take": say("Download my work"),
        "bring": say("Bring my work back"),
        "linked": say(
            "<b>Here is the place.</b> It needs the cells above it, so first click this note and "
            "choose <b>Run ▸ Run All Above Selected Cell</b>."
        ),
        "stopped": stopped_here(),
    }
