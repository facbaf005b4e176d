"""dtlab assign, dtlab grade and dtlab totals."""

import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path
from typing import Any, TypeVar

from ..data.own_code import naming_lines
from ..data.reading.options import OF_ANY_SHEET
from ..wording import LANGUAGES, check_number, refusal, say
from .reading import add_reading, reading_options

Arguments = TypeVar("Arguments")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def add_commands(commands: _SubParsersAction) -> None:
    _add_assign(commands)
    _add_grade(commands)
    totals = commands.add_parser("totals", help="put a term's assignments on one sheet")
    add = totals.add_argument
    add("folders", type=_path, nargs="+", metavar="DIR", help="folders that dtlab assign wrote")
    add("--out", type=_path, required=True, metavar="FILE", help="the .xlsx or .csv to write")
    totals.set_defaults(run=_totals)


def _add_assign(commands: _SubParsersAction) -> None:
    assign = commands.add_parser(
        "assign",
        help="set homework, with a different problem for each student",
        epilog="Run it again to add late students. Nobody's problem changes.",
    )
    add = assign.add_argument
    add("assignment", nargs="?", metavar="NAME", help="a built-in assignment, or FILE.py")
    add("--list", action="store_true", help="list the assignments, or the questions of NAME")
    add("--template", type=_path, metavar="FILE.py", help="write a copy of NAME for you to edit")
    add("--moodle", type=_path, metavar="FILE.xml", help="write a question bank, and no folder")
    add("--paper", type=_path, metavar="FILE", help="write an exam: .docx, .html, .md or .tex")
    add("--variants", type=int, metavar="N", help="in that bank (default: 30) or exam (default: 1)")
    add("--force", action="store_true", help="let --paper replace files")
    add("--roster", type=_path, metavar="FILE", help="IDs and names, or a platform's export")
    add("--out", type=_path, metavar="DIR", help="the folder to write")
    add("--lang", choices=LANGUAGES, help="default: en")
    add(
        "--points",
        metavar="LIST",
        help="for every question (2,2,3,…) or for some (q1=3); 0 leaves one out",
    )
    add("--table", type=_path, metavar="FILE", help="sample the problems from your own table")
    add("--target", metavar="COLUMN", help="that table's column to predict (default: the last)")
    add("--story", metavar="TEXT", help="a sentence that introduces that table")
    add("--id-column", metavar="COLUMN", help="the roster's column of IDs, if it is not found")
    add("--name-column", metavar="COLUMN", help="the roster's column of names, if it is not found")
    add("--lang-column", metavar="COLUMN", help="the roster's column that says en or zh")
    add("--rename", action="store_true", help="take this roster's names for IDs that are in use")
    add_reading(assign.add_argument_group("reading the roster"), only=OF_ANY_SHEET)
    add_reading(assign.add_argument_group("reading your own table"), "--table-")
    assign.set_defaults(run=_assign)


def _add_grade(commands: _SubParsersAction) -> None:
    grade = commands.add_parser(
        "grade",
        help="mark homework: a grade sheet, feedback pages and a class summary",
        usage="dtlab grade DIR [SUBMISSIONS ...] [options]",
        epilog="Answers are read as data. A notebook with no record is run only in a sandbox.",
    )
    add = grade.add_argument
    add("folder", type=_path, metavar="DIR", help="the folder that dtlab assign wrote")
    about = "folders, zips or files to add; name none to write the reports again"
    # With nargs="*", argparse would refuse `DIR --no-code FILES`.
    add("submissions", type=_path, nargs="+", metavar="SUBMISSIONS", help=about).required = False
    add("--no-code", action="store_true", help="run nothing, even in the sandbox")
    add("--unconfined", action="store_true", help="with no sandbox, run code with your own rights")
    add("--seconds", type=float, default=10, help="for a cell that is run (default: 10)")
    add("--memory", type=int, default=1024, metavar="MB", help="for a notebook (default: 1024)")
    add("--jobs", type=int, metavar="N", help="notebooks at a time (default: one a core, up to 4)")
    add("--fresh", action="store_true", help="run all code, to check what students recorded")
    about = "mark the stored answers again, by today's rules or by this file's corrected key"
    add("--remark", nargs="?", type=_path, const=True, default=False, metavar="FILE.py", help=about)
    add("--names", action="store_true", help="show whose each written answer is")
    add("--start-over", action="store_true", help="set the marks so far aside, and begin again")

    about = "WHAT is a student's ID, or a file or folder that was marked. All of these last."
    add = grade.add_argument_group("late work and rulings", about).add_argument
    each = {"action": "extend", "nargs": "+", "default": [], "metavar": "WHAT"}
    add("--late", **each, help="late work: new submissions to add, or those marked already")
    add("--on-time", **each, help="excuse late work")
    add("--penalty", metavar="N", help="for late work: 10%% of its marks, or so many points")
    add("--keep", choices=("best", "latest"), help="which of a student's files (default: best)")
    add("--withdraw", **each, help="stop counting it")
    add("--restore", **each, help="count it again")
    add(
        "--owner",
        **{**each, "metavar": "FILE=ID"},
        help="say whose a file is; an ID alone confirms",
    )

    group = grade.add_argument_group("sending marks back")
    add = group.add_argument
    add("--gradebook", type=_path, metavar="EXPORT", help="write its marks to DIR/upload")
    add("--column", metavar="HEADING", help="the column to fill")
    add("--out-of", type=float, metavar="POINTS", help="its maximum, if the export does not say")
    add_reading(group, only=OF_ANY_SHEET)
    grade.set_defaults(run=_grade)


def _filled(kind: type[Arguments], arguments: Namespace, **others: Any) -> Arguments:
    return kind(**{name: (vars(arguments) | others)[name] for name in kind.__annotations__})


def _assign(arguments: Namespace) -> None:
    name = arguments.assignment and str(_path(arguments.assignment))
    with naming_lines(name or ""):
        print("\n".join(_set(name, arguments)))


def _set(name: str, arguments: Namespace) -> list[str]:
    from ..homework.assign import Request, assign, write_bank, write_exam
    from ..homework.assignments import write_template
    from ..homework.setting.problems import overview

    if arguments.list:
        return [repr(overview(name))]
    jobs = [
        arguments.template,
        arguments.moodle,
        arguments.paper,
        arguments.roster or arguments.out,
    ]
    has_variants = arguments.moodle or arguments.paper
    if sum(map(bool, jobs)) > 1 or (arguments.variants is not None and not has_variants):
        raise refusal(
            "Give one of these: --roster with --out, --paper or --moodle with --variants, "
            "or --template."
        )
    if arguments.force and not arguments.paper:
        raise refusal("{flag} is only used by {fix}.", flag="--force", fix="--paper FILE")
    if name and arguments.template:
        write_template(name, arguments.template)
        return [say("Edit {path}, then give it to dtlab assign.", path=arguments.template)]
    if not (name and (has_variants or (arguments.roster and arguments.out))):
        raise refusal("Give NAME, --roster and --out, or see dtlab assign --list.")
    arguments.reading = reading_options(arguments, only=OF_ANY_SHEET)
    arguments.table_reading = reading_options(arguments, "--table-")
    request = _filled(Request, arguments, assignment=name)
    if not has_variants:
        return assign(request)
    usual = 1 if arguments.paper else 30
    variants = usual if arguments.variants is None else arguments.variants
    check_number("--variants", variants, 1, whole=True)
    if arguments.paper:
        return write_exam(request, arguments.paper, variants, arguments.force)
    return write_bank(request, arguments.moodle, variants)


def _grade(arguments: Namespace) -> None:
    from ..homework.grade import Marking, grade
    from ..homework.marking.rulings import Rulings

    check_number("--seconds", arguments.seconds, 0.1)
    check_number("--memory", arguments.memory, 128, whole=True)
    if arguments.jobs is not None:
        check_number("--jobs", arguments.jobs, 1, whole=True)
    if arguments.out_of is not None:
        check_number("--out-of", arguments.out_of, 0.1)
    if (arguments.column or arguments.out_of) and not arguments.gradebook:
        raise refusal("--column and --out-of describe a gradebook. Name it with --gradebook.")
    if arguments.no_code and (arguments.fresh or arguments.unconfined):
        raise refusal("--no-code runs nothing, so it cannot go with --fresh or --unconfined.")
    key = arguments.remark if isinstance(arguments.remark, Path) else None
    if key and key.suffix.lower() != ".py":
        raise refusal("--remark takes a .py file, or nothing. Name submissions before it.")
    on_disk = [what for what in arguments.late if _path(what).exists()]
    marking = _filled(
        Marking,
        arguments,
        submissions=arguments.submissions or [],
        late=list(map(_path, on_disk)),
        rulings=_filled(Rulings, arguments, late=[w for w in arguments.late if w not in on_disk]),
        code=not arguments.no_code,
        remark=bool(arguments.remark),
        key=key,
        reading=reading_options(arguments, only=OF_ANY_SHEET),
    )
    try:
        with naming_lines(key or ""):
            news = grade(marking)
    except KeyboardInterrupt:
        print("\n" + say("Stopped. Run the same command to go on from here."), file=sys.stderr)
        raise
    print("\n".join(news))


def _totals(arguments: Namespace) -> None:
    from ..homework.totals import totals

    print("\n".join(totals(arguments.folders, arguments.out)))
