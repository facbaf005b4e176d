"""A solution for the terminal, and any document as HTML or as Markdown."""

from dataclasses import dataclass
from hashlib import sha256
from html import escape

from ...render.fonts import require_font
from ...render.images import painted
from ...render.markdown import escaped, to_markdown
from ...render.page import Page
from ...render.shell import html_file
from ...render.svg import Picture
from .problem import Solution
from .worked import Section, answers, first_rules, pruning_verdict

FIGURES = "dtlab-figures"  # a folder beside the document
TEXT_AREA = 620, 760  # pixels, of a printed page
USUAL_SCALE, DPI = 0.75, 300


@dataclass(frozen=True)
class Document:
    title: str
    opening: str
    sections: list[Section]


def as_text(solution: Solution) -> str:
    """The tree and its rules. The notes are left to the caller."""
    tree = solution.tree
    leaves, remark = first_rules(tree)
    parts = ["\n".join(pruning_verdict(solution)), repr(tree)]
    parts.append("\n".join([*map(tree.rule, leaves), *filter(None, [remark])]))
    return "\n\n".join(filter(None, [*parts, repr(Page(answers(solution)))]))


def as_html(document: Document) -> str:
    """One file that needs nothing else."""
    links, bodies = [], []
    for n, (name, blocks) in enumerate(document.sections, 1):
        links.append(f'<a href="#part{n}">{n}. {escape(name)}</a>')
        body = Page(blocks).to_html()
        bodies.append(f'<section id="part{n}"><h2>{n}. {escape(name)}</h2>\n{body}</section>')
    opening = f"<h1>{escape(document.title)}</h1><p>{escape(document.opening)}</p>"
    body = "\n".join([opening, f"<nav>{' '.join(links)}</nav>", *bodies])
    return html_file(document.title, "course/solution/solution.css", body=body)


def as_markdown(document: Document) -> tuple[str, dict[str, bytes]]:
    """The text, and its pictures by their relative paths."""
    figures: dict[str, bytes] = {}

    def link(picture: Picture) -> str:
        scene = picture.scene
        require_font(scene.words)
        scale = min(USUAL_SCALE, TEXT_AREA[0] / scene.width, TEXT_AREA[1] / scene.height)
        png = painted(scene, "png", scale, DPI)
        # Named by its content, so that no other document's picture is ever replaced.
        figures[path := f"{FIGURES}/tree-{sha256(png).hexdigest()[:12]}.png"] = png
        return path

    parts = [f"# {escaped(document.title)}", escaped(document.opening)]
    for n, (name, blocks) in enumerate(document.sections, 1):
        parts += [f"## {n}. {escaped(name)}", to_markdown(blocks, link)]
    return "\n\n".join(parts) + "\n", figures
