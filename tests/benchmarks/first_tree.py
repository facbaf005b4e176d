"""From the link to the first tree in JupyterLite, beside a bare one that imports pandas.

python tests/benchmarks/first_tree.py PYODIDE_FOLDER
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from dtlab.cli import main

sys.path.insert(0, str(Path(__file__).parents[1] / "browser"))
from lab import await_script
from lite import Student, chromium, serving

RUNS, LESSON = 5, "00_start_here.ipynb"
OPEN = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
RUN_TO = """async id => {
    const { content } = jupyterapp.shell.currentWidget;
    content.activeCellIndex = content.widgets.findIndex(cell => cell.model.id == id) + 1;
    await jupyterapp.commands.execute('notebook:run-all-above');
    return content.model.toJSON();
}"""


def build_bare(folder, pyodide):
    (folder / "files").mkdir(parents=True)
    cells = [new_code_cell("import pandas\npandas.__version__", id="last"), new_code_cell()]
    kernel = {"kernelspec": {"name": "python", "display_name": "Python"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / "files" / LESSON)
    settings = {"pyodideUrl": "./pyodide/pyodide.js", "disablePyPIFallback": True}
    plugins = {"@jupyterlite/pyodide-kernel-extension:kernel": settings}
    config = {"jupyter-config-data": {"exposeAppInBrowser": True, "litePluginSettings": plugins}}
    (folder / "jupyter-lite.json").write_text(json.dumps(config), encoding="utf-8")
    for command in (
        ["pip", "download", "--no-deps", "--dest", "pypi", "comm"],  # which the kernel asks for
        ["jupyterlite_core", "build", "--output-dir", "lite", "--apps", "lab"],
    ):
        subprocess.run(
            [sys.executable, "-m", *command], cwd=folder, check=True, capture_output=True
        )
    shutil.copytree(pyodide, folder / "lite/pyodide")


def seconds(browser, site, cell):
    """In a browser that has never been there."""
    student, start = Student(browser, site), time.perf_counter()
    student.page.goto(f"{site}/lite/lab/index.html?path={LESSON}")
    student.page.wait_for_function(OPEN)
    cells = await_script(student.page, RUN_TO, cell)["cells"]
    taken = time.perf_counter() - start
    [last] = (each for each in cells if each["id"] == cell)
    assert last["execution_count"] and last["outputs"][0]["output_type"] == "execute_result"
    student.window.close()
    return taken


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as host:
        main(["export", f"{host}/dtlab", "--still", "--lite", "--pyodide", sys.argv[1]])
        build_bare(Path(host, "bare"), sys.argv[1])
        with serving(host) as address, chromium() as browser:
            peers = {f"{address}/dtlab": "00-004", f"{address}/bare": "last"}
            runs = [[seconds(browser, *peer) for peer in peers.items()] for _ in range(RUNS)]
    ours, bare = map(statistics.median, zip(*runs, strict=True))
    print(f"first tree {ours:.1f} s; bare, with pandas {bare:.1f} s; ratio {ours / bare:.2f}")
