"""dtlab start, copy, check and refresh."""

import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path

from ..course.copying import copy_course
from ..course.folders import edition_in, find_notebooks
from ..course.lab import last_worked_on, open_lab
from ..wording import LANGUAGES, DtlabError, listing, say, speaking

COURSE = "dtlab-course"


def add_commands(commands: _SubParsersAction) -> None:
    start = commands.add_parser(
        "start",
        help="copy the course and open it in JupyterLab",
        epilog="Arguments after -- go to Jupyter: dtlab start -- --port 9000",
    )
    start.add_argument("folder", nargs="?", type=Path, help=f"default: {COURSE}, or {COURSE}-zh")
    start.set_defaults(run=_start)

    copy = commands.add_parser("copy", help="copy the course, keeping any file already there")
    copy.add_argument("folder", type=Path)
    copy.set_defaults(run=_copy)
    copy.add_argument("--update", action="store_true", help="get newer lessons, keeping any edits")
    for command in (start, copy):
        command.add_argument("--lang", choices=LANGUAGES, default="en", help="zh for 中文")

    for name, run, purpose in (
        ("check", _check, "rerun notebooks and fail if an output differs from the stored one"),
        ("refresh", _refresh, "rerun notebooks and store their outputs"),
    ):
        command = commands.add_parser(name, help=purpose)
        where = "a notebook or a folder of them (default: this folder)"
        command.add_argument("path", nargs="?", type=Path, default=Path(), help=where)
        command.add_argument("--lang", choices=LANGUAGES, default="en", help="of dtlab's report")
        command.set_defaults(run=run)
        if run is _check:
            about = "also fail on a wrong solution, or a number in the prose that no output shows"
            command.add_argument("--strict", action="store_true", help=about)


def _copy(arguments: Namespace) -> None:
    folder, update = arguments.folder.expanduser(), getattr(arguments, "update", False)
    _copy_to(folder, update and edition_in(folder) or arguments.lang, update)
    if update and edition_in(folder / "zh") == "zh":
        _copy_to(folder / "zh", "zh", update)


def _copy_to(folder: Path, lang: str, update: bool) -> None:
    with speaking(lang):
        done = copy_course(folder, lang, update)
        print(say("The course is in {folder}", folder=folder.resolve()))
        facts = {"new": len(done.new), "old": len(done.kept)}
        print(say("Lessons copied: {new}. Already there and left alone: {old}.", **facts))
        if done.replaced:
            print(say("Brought up to date: {names}", names=listing(done.replaced, 99)))
        for old, new in done.beside.items():
            print(say("{old} was edited, so it is kept. The new one is {new}", old=old, new=new))
        if done.outdated:
            news = {"n": len(done.outdated), "fix": f'dtlab copy "{folder}" --update'}
            print(say("Newer lessons exist: {n}. To get them and keep your work: {fix}", **news))


def _start(arguments: Namespace) -> None:
    if arguments.folder is None:
        arguments.folder = Path(COURSE if arguments.lang == "en" else f"{COURSE}-{arguments.lang}")
    folder = arguments.folder.expanduser()
    lesson = last_worked_on(folder)  # before any new copy becomes the newest file
    _copy(arguments)
    print(say("Opening {lesson}", lesson=lesson))
    print(say("If no browser opens, use the address printed below. Ctrl+C stops."), flush=True)
    open_lab(folder, lesson, arguments.lang, arguments.jupyter)


def _check(arguments: Namespace) -> int:
    from ..course.notebooks import check_notebooks
    from ..course.proofreading import doubts

    paths = find_notebooks(arguments.path)
    passed, found = check_notebooks(paths), False
    for path in paths:
        for doubt in doubts(path):
            print(say("Warning: {path}: {doubt}", path=path, doubt=doubt), flush=True)
            found = True
    if found and not arguments.strict:
        print(say("With --strict, these warnings fail the check."))
    return int(not passed or (found and arguments.strict))


def _refresh(arguments: Namespace) -> int:
    from ..course.notebooks import refresh_notebook

    failed = False
    for path in find_notebooks(arguments.path):
        try:
            changed, stale = refresh_notebook(path)
        except DtlabError as error:
            print(f"dtlab: {error}", file=sys.stderr)
            failed = True
            continue
        news = say("new output in cells {cells}", cells=listing((f"[{n}]" for n in changed), 40))
        print(f"{path}: {news if changed else say('no output changed')}", flush=True)
        if stale:
            print(say("  The English changed, so translate these cells: {ids}", ids=listing(stale)))
            failed = True
    return int(failed)
