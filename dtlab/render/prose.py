"""A notebook's Markdown as HTML that needs no script."""

import re
from collections.abc import Mapping
from html import escape

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from ..wording import say
from .mathml import mathml

# A few macros that call each other can expand for ever. The rest set an address or a style.
UNSAFE_TEX = re.compile(r"\\(\w*(def|command|environment)|let|Declare\w+|href|url|style|class)\b")


class Prose(IPythonRenderer):
    """Markdown as Jupyter reads it, with the formulas set now and not by a script."""

    def inline_math(self, body: str) -> str:
        return mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="formula">{mathml(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


class StudentsProse(Prose):
    """Every tag is ours. A student's HTML stays text, so x<y loses nothing and nothing can run."""

    def __init__(self, pictures: Mapping[str, str]) -> None:
        super().__init__(escape=True, exclude_anchor_links=True)
        self.pictures = pictures

    def inline_math(self, body: str) -> str:
        return _as_typed(body) if UNSAFE_TEX.search(body) else super().inline_math(body)

    def block_math(self, body: str) -> str:
        return _as_typed(body) if UNSAFE_TEX.search(body) else super().block_math(body)

    def block_code(self, code: str, info: str | None = None) -> str:
        return f"<pre>{escape(code)}</pre>"

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == escape(url) else f"{text} ({escape(url)})"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if self.pictures.get(url):
            return f'<img alt="" src="{escape(self.pictures[url])}">'
        if url in self.pictures:
            words = say("A picture that cannot be shown here. Look in the notebook.")
        else:
            words = say("A picture that is not in the notebook: {address}", address=url[:200])
        return f"<mark>{escape(words)}</mark>"


def _as_typed(tex: str) -> str:
    return f"<code>{escape(tex)}</code>"


def students_html(markdown: str, pictures: Mapping[str, str]) -> str:
    """`pictures` has the data of each address that may be shown."""
    try:
        return MarkdownWithMath(StudentsProse(pictures)).render(markdown)
    except Exception:  # one answer that defeats the parser must not cost the class its page
        return f"<pre>{escape(markdown)}</pre>"
