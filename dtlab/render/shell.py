"""A whole HTML file that needs no network: homework's pages, a solution, or a page of the site."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..wording import language

TAGS = {"en": "en", "zh": "zh-CN"}


def html_file(title: str, style: str, template: str = "render/shell.html", **values: object) -> str:
    """`style` and `template` are paths in the package.

    Pass the HTML as `body`, or name a template that extends the shell, and its values.
    """
    css = _templates().get_template(style).render()
    page = _templates().get_template(template)
    return page.render(tag=TAGS[language()], title=title, style=css, **values) + "\n"


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parents[1], encoding="utf-8")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
