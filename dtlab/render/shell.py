"""What surrounds a page's HTML: a whole file that needs no network, or a widget's script."""

from functools import cache
from html import escape
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..wording import language

TAGS = {"en": "en", "zh": "zh-CN"}
PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def html_file(title: str, style: str, template: str = "render/shell.html", **values: object) -> str:
    """`style` and `template` are paths in the package.

    Pass the HTML as `body`, or name a template that extends the shell, and its values.
    """
    css = _templates().get_template(style).render()
    page = _templates().get_template(template)
    return page.render(tag=TAGS[language()], title=title, style=css, **values) + "\n"


def script_in_widget(file: Path) -> str:
    """The script rides on a hidden picture, so that no front-end extension is needed."""
    return f'<img hidden alt="" src="{PIXEL}" onload="{escape(file.read_text(encoding="utf-8"))}">'


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parents[1], encoding="utf-8")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
