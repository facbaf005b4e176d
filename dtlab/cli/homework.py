"""dtlab assign and dtlab grade."""

import sys
from argparse import Namespace, _SubParsersAction
from dataclasses import fields
from pathlib import Path

from ..wording import LANGUAGES, check_number, refusal, say


def _path(text: str) -> Path:
    return Path(text).expanduser()


def add_commands(commands: _SubParsersAction) -> None:
    assign = commands.add_parser(
        "assign",
        help="set homework, with a different problem for each student",
        epilog="Run it again to add late students. Nobody's problem changes.",
    )
    add = assign.add_argument
    add("assignment", nargs="?", metavar="NAME", help="entropy, id3, c45, regression or cart")
    add("--list", action="store_true", help="list the assignments, or the questions of NAME")
    add("--roster", type=_path, metavar="FILE", help="CSV or xlsx with student_id and name")
    add("--out", type=_path, metavar="DIR", help="the folder to write")
    add("--lang", choices=LANGUAGES, help="default: en")
    add("--points", metavar="LIST", help="for every question (2,2,3,…) or for some (q1=3,q7=0)")
    add("--table", type=_path, metavar="FILE", help="sample the problems from your own table")
    add("--target", metavar="COLUMN", help="that table's column to predict (default: the last)")
    add("--story", metavar="TEXT", help="a sentence that introduces that table")
    add("--id-column", metavar="COLUMN", help="the roster's column of IDs, if it is not found")
    add("--name-column", metavar="COLUMN", help="the roster's column of names, if it is not found")
    assign.set_defaults(run=_assign)

    grade = commands.add_parser(
        "grade",
        help="mark homework: a grade sheet, feedback pages and a class summary",
        epilog="Students' code runs with your permissions: this is not a sandbox. See --no-code.",
    )
    add = grade.add_argument
    add("folder", type=_path, metavar="DIR", help="the folder that dtlab assign wrote")
    add("submissions", type=_path, nargs="+", metavar="SUBMISSIONS", help="folders, zips or files")
    add("--no-code", action="store_true", help="mark the written answers and run nothing")
    add("--seconds", type=float, default=10, help="processor time for a function (default: 10)")
    add("--memory", type=int, default=1024, metavar="MB", help="for a function (default: 1024)")
    add("--jobs", type=int, metavar="N", help="kernels at a time (default: one a core, up to 8)")
    add("--fresh", action="store_true", help="run all code again, not only what is new")
    grade.set_defaults(run=_grade)


def _assign(arguments: Namespace) -> None:
    from ..homework.assign import Request, assign
    from ..homework.setting.listing import overview

    if arguments.list:
        print(overview(arguments.assignment))
        return
    if not (arguments.assignment and arguments.roster and arguments.out):
        raise refusal("Give NAME, --roster and --out, or see dtlab assign --list.")
    request = Request(**{field.name: getattr(arguments, field.name) for field in fields(Request)})
    print("\n".join(assign(request)))


def _grade(arguments: Namespace) -> None:
    from ..homework.grade import grade
    from ..homework.marking.kernel import RunLimits

    check_number("--seconds", arguments.seconds, 0.1)
    check_number("--memory", arguments.memory, 128, whole=True)
    if arguments.jobs is not None:
        check_number("--jobs", arguments.jobs, 1, whole=True)
    try:
        grading = grade(
            arguments.folder,
            arguments.submissions,
            code=not arguments.no_code,
            limits=RunLimits(arguments.seconds, arguments.memory),
            jobs=arguments.jobs,
            fresh=arguments.fresh,
        )
    except KeyboardInterrupt:
        print("\n" + say("Stopped. Run the same command to go on from here."), file=sys.stderr)
        raise
    print("\n".join(grading.news))
