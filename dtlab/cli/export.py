"""dtlab export."""

import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path

from ..wording import LANGUAGES, listing, say


def add_commands(commands: _SubParsersAction) -> None:
    export = commands.add_parser(
        "export",
        help="write the course as a web site, in both languages, that works offline",
        epilog="Run it again to update the site. A file that you added or edited is left alone.",
    )
    export.add_argument("folder", type=Path, metavar="DIR")
    export.add_argument("--course", type=Path, metavar="FOLDER", help="your own copy of the course")
    export.add_argument("--still", action="store_true", help="run nothing: explorers stay pictures")
    export.add_argument("--lang", choices=LANGUAGES, default="en", help="of this command's report")
    export.set_defaults(run=_export)


def _export(arguments: Namespace) -> int:
    from ..course.site import HOME, place_of, site_pages
    from ..course.site.writing import write_site

    folder = arguments.folder.expanduser()
    pages = site_pages(arguments.course and arguments.course.expanduser(), arguments.still)
    kept = write_site(folder, pages)
    home = folder.resolve() / (
        place if (place := place_of(HOME, arguments.lang)) in pages else HOME
    )
    print(say("Pages up to date: {n}. Open {path}", n=len(pages) - len(kept), path=home))
    if kept:
        news = say(
            "Left alone, because they were edited or dtlab did not write them: {names}. "
            "To get dtlab's pages, move these away and export again.",
            names=listing(kept, len(kept)),
        )
        print(f"dtlab: {news}", file=sys.stderr)
    return int(bool(kept))
