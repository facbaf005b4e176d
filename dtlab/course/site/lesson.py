"""One lesson's text and stored outputs as HTML."""

import base64
import mimetypes
import re
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import MarkdownWithMath

from ...render.page import Bold, Page, Verdict
from ...render.prose import Prose
from ...wording import say
from ..notebooks import code_cells, read_notebook
from ..traces import drop_live_views
from .elsewhere import add_notices
from .live import add_recordings, add_verdicts, find_exercises, mark_unspoken, open_guesses
from .running_lessons import Recordings, role_of

# nbconvert walks the cells and picks each output's best form. Its own templates load scripts.
CELLS = """{% extends "display_priority.j2" %}
{% block any_cell scoped %}<div class="cell {{ cell.cell_type }}"
data-id="{{ cell.get("id", "") | e }}">{{ super() }}</div>{% endblock %}
{% block markdowncell scoped %}<div class="prose">{{ cell.source | prose }}</div>{% endblock %}
{% block input scoped %}{{ cell.source | highlight_code(language="python") }}{% endblock %}
{% block output scoped %}<div class="output{{ " blank" if output | role == "blank exercise" }}">
{{- super() }}</div>{% endblock %}
{% block execute_result scoped %}{{ self.data_priority() }}{% endblock %}
{% block stream scoped %}<pre>{{ output.text | ansi2html }}</pre>{% endblock %}
{% block error scoped %}<pre>{{ output.ename | e }}: {{ output.evalue | e }}</pre>{% endblock %}
{% block data_text scoped %}<pre>{{ output.data["text/plain"] | ansi2html }}</pre>{% endblock %}
{% block data_html scoped %}{{ output.data["text/html"] }}{% endblock %}
{% block data_markdown scoped %}{{ output.data["text/markdown"] | prose }}{% endblock %}
{% block data_latex scoped %}{{ output.data["text/latex"] | prose }}{% endblock %}
{% block data_svg scoped %}<img class="figure" alt=""
src="data:image/svg+xml;base64,{{ output.data["image/svg+xml"] | text_base64 }}">{% endblock %}
{% block data_jpg scoped %}<img class="figure" alt=""
src="data:image/jpeg;base64,{{ output.data["image/jpeg"] | trim }}">{% endblock %}
{% block data_png scoped %}{% set facts = output.metadata.get("image/png", {}) %}
<img class="figure" alt="{{ facts.get("alt", output.data.get("text/plain", "")) | e }}"
{% if facts.width %}width="{{ facts.width | int }}"{% endif %}
{% if facts.type_size %}data-type="{{ facts.type_size | float }}"{% endif %}
{% if facts.tree %}data-tree="{{ facts.tree | forceescape }}"{% endif %}
src="data:image/png;base64,{{ output.data["image/png"] | trim }}">{% endblock %}
"""
LITE, LITE_FILES = "lite/lab/index.html?path=", "lite/files/"  # the place of a file follows each
NOTEBOOK_LINK = re.compile(r"\A([^:/#?]+)\.ipynb(?=#|\Z)")


@dataclass(frozen=True)
class Lesson:
    page: str
    title: str
    sections: list[tuple[str, str]]  # each one's anchor and heading
    body: str
    exercises: list[str]
    unmarked: list[str]  # those of them that the page cannot mark
    lite: str


def read_lesson(path: Path, recordings: Recordings | None = None, lite: str = "") -> Lesson:
    """In the current language, which must be the lesson's own. With no recordings, it is still.

    lite: the lesson's address in JupyterLite, if the site has one.
    """
    notebook = read_notebook(path)
    drop_live_views(notebook.cells)
    for cell in notebook.cells:
        for name, forms in cell.get("attachments", {}).items():
            kind, content = next(iter(forms.items()))
            for spelled in (name, quote(name)):
                inside = f"data:{kind};base64,{''.join(content.split())}"
                cell.source = cell.source.replace(f"attachment:{spelled}", inside)
    for cell in code_cells(notebook):
        for output in cell.outputs:
            _reword(output.get("data", {}), output.get("metadata", {}).get("dtlab", {}))
    page = BeautifulSoup(_exporter().from_notebook_node(notebook)[0], "html.parser")
    for words in page.select(".notebook-only"):
        words.extract()
    for link in page.select("a[href]"):
        _redirect(link, path.parent, lite)
    for image in page.select("img[src]"):
        image["src"] = _embedded(str(image["src"]), path.parent)
    for table in page.select(".prose table"):
        table.wrap(page.new_tag("div", attrs={"class": "wide"}))
    for heading in page.select(".output th"):
        _let_wrap(heading)
    _name_headings(page)
    cells, code = page.select(".cell.code"), code_cells(notebook)
    mark_unspoken(cells, code)
    open_guesses(cells, code, path.stem)
    exercises, marked = find_exercises(cells, code), set()
    if recordings is not None:
        marked = add_verdicts(exercises, add_recordings(cells, recordings, lite), path.parent)
    unmarked = {name: cell for name, cell, _ in exercises if name not in marked}
    add_notices(page, unmarked, lite)
    names = list(dict.fromkeys(exercise.name for exercise in exercises))
    title = page.h1.get_text() if page.h1 else path.stem
    sections = [(str(heading["id"]), heading.get_text()) for heading in page.select("h2")]
    return Lesson(f"{path.stem}.html", title, sections, str(page), names, list(unmarked), lite)


def _redirect(link: Tag, folder: Path, lite: str) -> None:
    """Another lesson has a page. Any other file is published only beside the notebooks."""
    address = str(link["href"])
    if other := NOTEBOOK_LINK.match(address):
        link["href"] = NOTEBOOK_LINK.sub(r"\1.html", address)
        if not (folder / unquote(other[0])).exists():
            link.unwrap()  # its lesson was dropped
    elif lite and ":" not in address and (folder / unquote(address.partition("#")[0])).is_file():
        link["href"] = f"{lite.replace(LITE, LITE_FILES).rpartition('/')[0]}/{address}"


def _embedded(address: str, folder: Path) -> str:
    """A picture that lies beside the lesson goes inside the page."""
    kind = "" if ":" in address else mimetypes.guess_type(address)[0] or ""
    if kind.startswith("image/") and (file := folder / unquote(address)).is_file():
        return f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
    return address


@cache
def _exporter() -> HTMLExporter:
    def prose(source: str) -> str:
        return MarkdownWithMath(Prose(escape=False, exclude_anchor_links=True)).render(source)

    filters = {"prose": prose, "role": role_of}
    return HTMLExporter(raw_template=CELLS, template_name="basic", filters=filters)


def _reword(data: dict[str, str], about: dict[str, Any]) -> None:
    """Two stored outputs tell the reader to run their cell. Say what can be done here instead."""
    if about.get("role") == "blank exercise":
        advice = say("Work it out, then compare with the solution below.")
        data["text/html"] = Page([Verdict([Bold(say("Your turn.")), " ", advice])]).to_html()
    elif about.get("role") == "explorer":
        still = BeautifulSoup(data["text/html"], "html.parser")
        note = still.select("div > div")[0]
        note.string = say(
            "A still picture. In JupyterLab it has these controls: {names}",
            names=" · ".join(about["controls"]),
        )
        note.name, note.attrs = "figcaption", {}
        data["text/html"] = f'<figure class="still">{note.extract()}{still}</figure>'


def _let_wrap(heading: Tag) -> None:
    """A name such as flipper_length_mm would push a table off a phone."""
    if "_" in (name := heading.string or ""):
        parts = escape(name).replace("_", "_<wbr>")
        heading.contents[0].replace_with(BeautifulSoup(parts, "html.parser"))


def _name_headings(page: BeautifulSoup) -> None:
    """Anchors as JupyterLab spells them, with a number added where a heading comes again."""
    seen: list[str] = []
    for heading in page.select("h1, h2, h3"):
        name = heading.get_text().strip().replace(" ", "-")
        seen.append(name)
        heading["id"] = name if seen.count(name) == 1 else f"{name}-{seen.count(name)}"
