"""The course as a static site. Each page stands alone, with nothing to fetch."""

from itertools import chain
from pathlib import Path
from urllib.parse import quote

from ... import __version__
from ...data.bundled import lessons
from ...render.shell import TAGS, html_file
from ...wording import LANGUAGES, refusal, say, speaking
from ..folders import BESIDE, edition_of, is_private
from .lesson import LITE, Lesson, read_lesson
from .running_lessons import record_lessons

HOME = "index.html"
NAMES = {"en": "English", "zh": "中文"}


def site_pages(
    folder: Path | None = None, still: bool = False, lite: bool = False
) -> dict[str, str]:
    """Every page by its place in the site. Of two editions, the Chinese one is under zh/.

    still: run nothing, so that explorers stay pictures and no exercise is marked.
    lite: link to the notebooks in lite/, where each has the same place as its page.
    """
    editions = editions_of(folder)
    names = {lang: [HOME, *(f"{path.stem}.html" for path in editions[lang])] for lang in editions}
    places = {place_of(name, lang) for lang in editions for name in names[lang]}
    recordings = {} if still else record_lessons([*chain(*editions.values())])
    pages, both = {}, len(editions) > 1
    for lang, paths in editions.items():
        below = place_of("", lang) if both else ""
        root = "../" if below else "./"
        addresses = [root + LITE + quote(below + path.name) if lite else "" for path in paths]
        with speaking(lang):
            course = list(map(read_lesson, paths, map(recordings.get, paths), addresses))
            row: list[Lesson | None] = [None, *course, None]
            trios = [(None, None, None), *zip(row, course, row[2:], strict=False)]
            for before, lesson, after in trios:
                name = lesson.page if lesson else HOME
                pages[below + name] = html_file(
                    f"{lesson.title if lesson else say('Decision trees')} · dtlab",
                    "course/site/site.css",
                    "course/site/site.html",
                    words=_words(still),
                    script=_for_scripts(root),
                    notebook=(lesson or course[0]).lite,
                    course=course,
                    lesson=lesson,
                    before=before,
                    after=after,
                    other=both and _switch(name, lang, places),
                )
    return pages


def editions_of(course: Path | None) -> dict[str, list[Path]]:
    """dtlab's lessons, or the notebooks at the top of a teacher's folder and in its zh/."""
    if course is None:
        return {lang: lessons(lang) for lang in LANGUAGES}

    def inside(folder: Path) -> list[Path]:
        return [p for p in sorted(folder.glob("[!.]*.ipynb")) if not BESIDE.search(p.stem)]

    top, chinese = inside(course), inside(course / "zh")
    if not top:
        raise refusal("There is no notebook (.ipynb) in '{path}'.", path=course)
    if clash := [path for path in (*top, *chinese) if f"{path.stem.lower()}.html" == HOME]:
        raise refusal("'{path}' has the name of the site's first page. Rename it.", path=clash[0])
    if private := [path for path in (*top, *chinese) if is_private(path)]:
        raise refusal(
            "'{path}' is a key, or one student's homework, and must not be published. "
            "Move it out of the course's folder.",
            path=private[0],
        )
    if chinese:
        return {"en": top, "zh": chinese}
    return {"zh" if "zh" in map(edition_of, top) else "en": top}


def place_of(name: str, lang: str) -> str:
    return name if lang == "en" else f"{lang}/{name}"


def _switch(name: str, lang: str, places: set[str]) -> dict[str, str]:
    """The same page in the other language, or that edition's contents if it has no such page."""
    other, up = ("zh", "") if lang == "en" else ("en", "../")
    place = place_of(name if place_of(name, other) in places else HOME, other)
    return {"href": up + place, "tag": TAGS[other], "name": NAMES[other]}


def _words(still: bool) -> dict[str, str]:
    reading = say(
        "This copy is for reading: every cell has been run for you. To move the controls "
        "and have your answers marked, install dtlab and type"
    )
    live = say(
        "Every cell has been run for you. To change the code, or try your own table, "
        "install dtlab and type"
    )
    return {
        "course": say("Decision trees"),
        "about": say("A course in which every number is worked out in front of you."),
        "lessons": say("All lessons"),
        "sections": say("In this lesson"),
        "skip": say("Skip to the text"),
        "before": say("Previous lesson"),
        "after": say("Next lesson"),
        "reading": reading if still else live,
        "notebook": say("Open the notebook"),
        "lite": say(
            "There you can change the code, do every exercise and try your own table. "
            "It runs in this browser, with nothing to install."
        ),
        "scripts": say(
            "Scripts are off, so the explorers are only pictures and nothing is marked."
        ),
        "command": say("dtlab start"),
        "made": say("Made with dtlab {version}.", version=__version__),
    }


def _for_scripts(root: str) -> dict[str, str]:
    return {
        "root": root,
        "answer": say("Your answer:"),
        "number": say("a number or a formula"),
        "exercise": say("exercise {name}", name="{}"),
        "explorer": say("explorer {n}", n="{}"),
        "round": say("Round {n}", n="{}"),
        "node": say("node"),
        "unmarked": say("{n} in the notebook", n="{}"),
        "check": say("Check"),
        "forget": say("Forget my answers"),
        "sure": say("Remove your answers to all the lessons from this browser?"),
        "present": say("Slides"),
        "back": say("Previous slide (←)"),
        "forward": say("Show the answer, or the next slide (→)"),
        "leave": say("Back to the page (Esc)"),
    }
