"""dtlab export."""

import sys
from argparse import Namespace, _SubParsersAction
from pathlib import Path

from ..wording import LANGUAGES, listing, refusal, say


def add_commands(commands: _SubParsersAction) -> None:
    export = commands.add_parser(
        "export",
        help="write the course as a web site, in both languages, that works offline",
        epilog="Run it again to update the site. A file that you added or edited is left alone.",
    )
    export.add_argument("folder", type=Path, metavar="DIR")
    export.add_argument("--course", type=Path, metavar="FOLDER", help="your own copy of the course")
    export.add_argument("--still", action="store_true", help="run nothing: explorers stay pictures")
    export.add_argument("--lite", action="store_true", help="add notebooks that run in the browser")
    about = "with --lite: copy Python from this Pyodide, so nothing is fetched from outside"
    export.add_argument("--pyodide", type=Path, metavar="FOLDER", help=about)
    export.add_argument("--lang", choices=LANGUAGES, default="en", help="of this command's report")
    export.set_defaults(run=_export)


def _export(arguments: Namespace) -> int:
    from ..course.site import HOME, editions_of, place_of, site_pages
    from ..course.site.writing import write_site

    folder = arguments.folder.expanduser()
    course = arguments.course and arguments.course.expanduser()
    if arguments.pyodide and not arguments.lite:
        raise refusal("--pyodide goes with --lite.")
    if not arguments.lite and (folder / "lite/jupyter-lite.json").exists():
        raise refusal(
            "'{path}' has notebooks that students may be using. Add --lite, or delete that folder. "
            "Nothing was written.",
            path=folder / "lite",
        )
    notebooks, news = _lite(editions_of(course), arguments.pyodide) if arguments.lite else ({}, [])
    pages = site_pages(course, arguments.still, arguments.lite)
    kept = write_site(folder, notebooks | {name: page.encode() for name, page in pages.items()})
    home = folder.resolve() / (
        place if (place := place_of(HOME, arguments.lang)) in pages else HOME
    )
    print(say("Pages up to date: {n}. Open {path}", n=len(pages.keys() - kept), path=home))
    for line in news:
        print(line)
    if kept:
        words = say(
            "Left alone, because they were edited or dtlab did not write them: {names}. "
            "To get dtlab's pages, move these away and export again.",
            names=listing(kept, len(kept)),
        )
        print(f"dtlab: {words}", file=sys.stderr)
    return int(bool(kept))


def _lite(
    editions: dict[str, list[Path]], pyodide: Path | None
) -> tuple[dict[str, bytes], list[str]]:
    from ..course.lite.building import lite_files
    from ..course.lite.contents import Contents

    contents = Contents(editions)
    news = [
        say(
            "The notebooks need a web server. To try them, run python -m http.server in that "
            "folder, and open http://localhost:8000"
        )
    ]
    if contents.extras:
        names = listing(contents.extras, len(contents.extras))
        news.append(say("The lessons use these, so anyone can read them too: {names}", names=names))
    return lite_files(contents, pyodide and pyodide.expanduser()), news
