"""Say what a page cannot do, before the text asks for it, and where it can be done."""

from html import escape
from itertools import takewhile
from urllib.parse import quote

from bs4 import BeautifulSoup, Comment, Tag

from ...wording import say

MARKER = "needs the notebook"  # a comment in a lesson's text, with words of its own after a colon
HEADINGS = ".prose > :is(h1, h2, h3, h4)"
LONGEST_TASK = 2  # text cells, from its heading down to its explorer or exercise


def add_notices(page: BeautifulSoup, unmarked: dict[str, Tag], notebook: str) -> None:
    """`notebook` is this lesson's address in JupyterLite, if the site has one."""
    for comment in page.find_all(string=lambda text: isinstance(text, Comment)):
        marker, _, words = str(comment).partition(":")
        if marker.strip() == MARKER and (cell := comment.find_parent(class_="cell")):
            words = words.strip() or say("This page cannot run Python.")
            comment.replace_with(_notice(words, notebook, cell))
    for cell in page.select(".cell:has(.still:not([data-recording]))"):
        _warn_of(cell, say("On this page, the explorer below is only a picture."), notebook)
    for name, cell in unmarked.items():
        _warn_of(cell, say("This page cannot mark exercise {name}.", name=name), notebook)


def link_to(notebook: str, cell: Tag) -> str:
    """Hidden until the page's script finds that JupyterLite can run."""
    place = f"#cell-id={quote(str(cell['data-id']))}" if cell["data-id"] else ""
    words = escape(say("Open this place in the notebook."))
    link = f'<a href="{escape(notebook + place)}">{words}</a>'
    advice = escape(say("Run the cells above it first."))
    return f'<span class="lite">{link} {advice}</span>' if notebook else ""


def _notice(words: str, notebook: str, cell: Tag) -> BeautifulSoup:
    advice = escape(say("For the notebook, install dtlab and type"))
    local = f'<span class="local">{advice} <code>{say("dtlab start")}</code></span>'
    notice = (
        f'<p class="elsewhere" role="note">{escape(words)} {local}{link_to(notebook, cell)}</p>'
    )
    return BeautifulSoup(notice, "html.parser")


def _start_of(task: Tag) -> Tag:
    """The cell that sets a task: that of a heading close above, or else the nearest text."""
    above = takewhile(
        lambda cell: not cell.select(".output.blank, .still"),
        task.find_previous_siblings(class_="cell"),
    )
    texts = [cell for cell in above if "markdown" in cell["class"]][:LONGEST_TASK]
    headed = [cell for cell in texts if cell.select(HEADINGS)]
    asking = [cell for cell in texts[:1] if cell.select(".prose > :not(details)")]
    return [*headed, *asking, task][0]


def _warn_of(task: Tag, words: str, notebook: str) -> None:
    start = _start_of(task)
    notice = _notice(words, notebook, start)
    if headings := start.select(HEADINGS):
        headings[-1].insert_after(notice)
    elif start is task:
        task.insert(0, BeautifulSoup(f'<div class="prose">{notice}</div>', "html.parser"))
    else:
        start.select(".prose")[0].insert(0, notice)
