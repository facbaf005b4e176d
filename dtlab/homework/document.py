"""A whole HTML file that needs no network, and prints well."""

from collections.abc import Iterable
from html import escape

from ..render.page import Block, Page
from ..wording import language

STYLE = """
body { font: 14px/1.5 Arial, 'Microsoft YaHei', 'PingFang SC', 'Noto Sans CJK SC', sans-serif;
       color: #1a1a1a; background: #fff; max-width: 820px; margin: 24px auto; padding: 0 16px;
       print-color-adjust: exact; -webkit-print-color-adjust: exact }
h1 { font-size: 1.6em; margin: 0 0 4px }
pre { background: #f4f4f4; padding: 8px 12px; white-space: pre-wrap; overflow-wrap: anywhere }
th { white-space: nowrap }
td { overflow-wrap: break-word }
section + section { break-before: page; margin-top: 48px }
.whole, tr, img, pre { break-inside: avoid }
.room { border-bottom: 1px solid #bbb; display: flex; align-items: end; justify-content: end }
@page { margin: 15mm }
@media print { body { margin: 0; padding: 0; max-width: none; font-size: 10.5pt }
               section + section { margin-top: 0 } }
"""


def html(*blocks: Block) -> str:
    return Page(blocks).to_html(unfold=True)


def section(title: str, parts: Iterable[str]) -> str:
    return "\n".join([f"<section><h1>{escape(title)}</h1>", *parts, "</section>"])


def document(title: str, sections: Iterable[str]) -> bytes:
    head = (
        f'<!doctype html>\n<html lang="{"zh-CN" if language() == "zh" else "en"}">\n'
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">\n'
        f"<title>{escape(title)}</title>\n<style>{STYLE}</style>"
    )
    return "\n".join([head, *sections, "</html>\n"]).encode("utf-8", errors="replace")
