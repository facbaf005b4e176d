"""The course as a static site. Each page stands alone: no script, and nothing to fetch."""

from ... import __version__
from ...data.bundled import lessons
from ...render.shell import TAGS, html_file
from ...wording import LANGUAGES, say, speaking
from .lesson import Lesson, read_lesson

HOME = "index.html"
NAMES = {"en": "English", "zh": "中文"}


def site_pages() -> dict[str, str]:
    """Every page by its place in the site: English at the top, Chinese under zh/."""
    names = {lang: [f"{path.stem}.html" for path in lessons(lang)] for lang in LANGUAGES}
    places = {place_of(name, lang) for lang in LANGUAGES for name in [HOME, *names[lang]]}
    pages = {}
    for lang in LANGUAGES:
        with speaking(lang):
            course = [read_lesson(path) for path in lessons(lang)]
            row: list[Lesson | None] = [None, *course, None]
            trios = [(None, None, None), *zip(row, course, row[2:], strict=False)]
            for before, lesson, after in trios:
                name = lesson.page if lesson else HOME
                pages[place_of(name, lang)] = html_file(
                    f"{lesson.title if lesson else say('Decision trees')} · dtlab",
                    "course/site/site.css",
                    "course/site/site.html",
                    words=_words(),
                    course=course,
                    lesson=lesson,
                    before=before,
                    after=after,
                    other=_switch(name, lang, places),
                )
    return pages


def place_of(name: str, lang: str) -> str:
    return name if lang == "en" else f"{lang}/{name}"


def _switch(name: str, lang: str, places: set[str]) -> dict[str, str]:
    """The same page in the other language, or that edition's contents if it has no such page."""
    other, up = ("zh", "") if lang == "en" else ("en", "../")
    place = place_of(name if place_of(name, other) in places else HOME, other)
    return {"href": up + place, "tag": TAGS[other], "name": NAMES[other]}


def _words() -> dict[str, str]:
    return {
        "course": say("Decision trees"),
        "about": say("A course in which every number is worked out in front of you."),
        "lessons": say("All lessons"),
        "sections": say("In this lesson"),
        "skip": say("Skip to the text"),
        "before": say("Previous lesson"),
        "after": say("Next lesson"),
        "reading": say(
            "This copy is for reading: every cell has been run for you. To move the controls "
            "and have your answers marked, install dtlab and type"
        ),
        "command": say("dtlab start"),
        "made": say("Made with dtlab {version}.", version=__version__),
    }
