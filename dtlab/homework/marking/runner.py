"""The Python inside the sandbox. It runs cells in order, and reports on each in a line of JSON.

It is sent there as text, and is told nothing but the cells and their limits.
"""

import contextlib
import io
import json
import os
import sys
from typing import Any

RESERVED_MB = 250  # of addresses that Python, NumPy and pandas hold before any cell is run
MOST_BYTES = 50_000_000  # in one file


def serve() -> None:
    task = json.loads(sys.stdin.buffer.read())
    sys.path += task["path"]
    with contextlib.suppress(ImportError):
        import pandas  # noqa: F401  (slow, and not to be charged to a cell)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, ((task["megabytes"] + RESERVED_MB) * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_BYTES,) * 2)
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if task["confined"]:  # outside, this would count all of the teacher's threads
            resource.setrlimit(resource.RLIMIT_NPROC, (64, 64))
    report = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)  # what the cells print goes nowhere
    names: dict[str, Any] = {"__name__": "__main__", "In": [], "display": print}
    print("{}", file=report, flush=True)  # ready
    for source, how in task["cells"]:
        printed, error = io.StringIO(), ""
        names["In"].append(source)
        try:
            with contextlib.redirect_stdout(printed if how == "hear" else sys.__stdout__):
                exec(compile("" if how == "skip" else source, "cell", "exec"), names)
        except BaseException as raised:
            error = f"{type(raised).__name__}: {raised}"
        print(json.dumps({"error": error[:200], "printed": printed.getvalue()}), file=report)
        report.flush()


if __name__ == "__main__":
    serve()
