"""Open the course in JupyterLab."""

import os
from pathlib import Path

from .folders import FIRST_LESSON


def lab_arguments(course: Path, extra: list[str]) -> list[str]:
    """Nothing here touches authentication, so Jupyter asks for its token as usual."""
    ours = [
        f"--ServerApp.root_dir={course.resolve()}",
        f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    given = {argument.partition("=")[0] for argument in extra}
    return [argument for argument in ours if argument.partition("=")[0] not in given] + extra


def open_lab(course: Path, extra: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(course, extra))
