"""A document to print, such as an exam paper or its key: as HTML, Markdown, Word or LaTeX."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from html import escape
from pathlib import Path

from ..data.files import write_atomically
from ..wording import listing, refusal
from .fonts import require_font
from .images import painted
from .markdown import escaped, to_markdown
from .page import Block, Page
from .pandoc import find_pandoc, to_latex, to_word
from .shell import html_file
from .svg import Picture

KINDS = (".html", ".htm", ".md", ".docx", ".tex")
FIGURES = "dtlab-figures"  # a folder beside the document
TEXT_AREA = 620, 760  # pixels, of a printed page
USUAL_SCALE, DPI = 0.75, 300

Section = tuple[str, list[Block]]


@dataclass(frozen=True)
class Document:
    title: str
    opening: Sequence[Block]
    sections: Sequence[Section] = ()


def check_destination(path: Path, force: bool, kinds: Sequence[str] = KINDS) -> None:
    """Call it before the work starts, which may take a while."""
    if path.suffix.lower() not in kinds:
        raise refusal(
            "The name '{path}' must end in one of: {kinds}.", path=path, kinds=listing(kinds)
        )
    if path.suffix.lower() in (".docx", ".tex"):
        find_pandoc()
    if not path.parent.is_dir():
        raise refusal("There is no folder '{path}'.", path=path.parent)
    if path.exists() and not force:
        raise refusal(
            "'{path}' already exists. Choose another name, or add --force to replace it.", path=path
        )


def write_documents(documents: dict[Path, Document]) -> None:
    """All are made before any is written, so that a refusal leaves no paper without its key."""
    files: dict[Path, bytes] = {}
    for path, document in documents.items():
        files |= _files(document, path)
    for path, content in files.items():
        path.parent.mkdir(exist_ok=True)
        write_atomically(path, content)


def _files(document: Document, path: Path) -> dict[Path, bytes]:
    kind = path.suffix.lower()
    if kind in (".html", ".htm"):
        return {path: _as_html(document).encode("utf-8", "replace")}
    markdown, figures = _as_markdown(document)
    if kind == ".docx":
        return {path: to_word(markdown, figures)}
    content = to_latex(markdown) if kind == ".tex" else markdown.encode("utf-8", "replace")
    return {path.parent / name: png for name, png in figures.items()} | {path: content}


def _as_html(document: Document) -> str:
    """One file that needs nothing else."""
    links, bodies = [], []
    for n, (name, blocks) in enumerate(document.sections, 1):
        links.append(f'<a href="#part{n}">{escape(name)}</a>')
        body = Page(blocks).to_html()
        bodies.append(f'<section id="part{n}"><h2>{escape(name)}</h2>\n{body}</section>')
    opening = Page(document.opening).to_html(unfold=True)
    top = f"<section><h1>{escape(document.title)}</h1>\n{opening}</section>"
    body = "\n".join([top, f"<nav>{' '.join(links)}</nav>", *bodies])
    return html_file(document.title, "render/document.css", body=body)


def _as_markdown(document: Document) -> tuple[str, dict[str, bytes]]:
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

    parts = [f"# {escaped(document.title)}", to_markdown(document.opening, link)]
    for name, blocks in document.sections:
        parts += [f"## {escaped(name)}", to_markdown(blocks, link)]
    return "\n\n".join(parts) + "\n", figures
