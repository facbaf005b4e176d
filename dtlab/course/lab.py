"""Open the course in JupyterLab, where the student left it."""

import os
from pathlib import Path
from urllib.parse import quote

from ..data.bundled import lessons_for
from .traces import RUN

ONE_COPYING = 2  # seconds: files this close in time were copied together


def last_worked_on(course: Path) -> str:
    """The notebook that was saved last. In a new copy that is merely the last to be copied."""
    saved = {path.name: path.stat().st_mtime for path in sorted(course.glob("[!.]*.ipynb"))}
    first = min([path.name for path in lessons_for(course, "en")] or saved, default="")
    newest = max(saved, key=lambda name: (saved[name], name), default=first)
    others = [time for name, time in saved.items() if name != newest]
    just_copied = others and newest == max(saved) and saved[newest] - max(others) < ONE_COPYING
    return first if just_copied and not _was_run(course / newest) else newest


def lab_arguments(course: Path, lesson: str, lang: str, extra: list[str]) -> list[str]:
    """Nothing here touches authentication, so Jupyter asks for its token as usual."""
    ours = [
        f"--ServerApp.root_dir={course.resolve()}",
        f"--LabApp.default_url=/lab/tree/{quote(lesson)}",
        f"--LabApp.app_settings_dir={Path(__file__).with_name('settings') / lang}",
        f"--LabApp.extra_labextensions_path={Path(__file__).with_name('extensions')}",
        "--ServerApp.contents_manager_class=dtlab.course.server.LessonFiles",
        "--ServerApp.kernel_spec_manager_class=dtlab.course.server.OwnPython",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--allow-root")
    given = {argument.partition("=")[0] for argument in extra}
    return [argument for argument in ours if argument.partition("=")[0] not in given] + extra


def open_lab(course: Path, lesson: str, lang: str, extra: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(lab_arguments(course, lesson, lang, extra))


def _was_run(notebook: Path) -> bool:
    return notebook.is_file() and RUN.encode() in notebook.read_bytes()
