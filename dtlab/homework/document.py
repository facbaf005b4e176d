"""A page of homework to print: a section for each student."""

from collections.abc import Iterable
from html import escape

from ..render.page import Block, Page
from ..render.shell import html_file


def html(*blocks: Block) -> str:
    return Page(blocks).to_html(unfold=True)


def section(title: str, parts: Iterable[str]) -> str:
    return "\n".join([f"<section><h1>{escape(title)}</h1>", *parts, "</section>"])


def report(title: str, blocks: Iterable[Block]) -> bytes:
    """A document of one section."""
    return document(title, [section(title, [html(*blocks)])])


def document(title: str, sections: Iterable[str]) -> bytes:
    page = html_file(title, "homework/homework.css", body="\n".join(sections))
    return page.encode("utf-8", errors="replace")
