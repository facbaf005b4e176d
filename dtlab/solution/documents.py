"""A solution for the terminal, and as one HTML file that needs nothing else."""

from html import escape

from ..explanations.pruning import outcome
from ..render.page import Page
from ..render.text import headline
from ..wording import language, say
from .problem import Solution
from .worked import answers, first_rules, sections

STYLE = """
body { font: 15px/1.5 system-ui, "Segoe UI", "Microsoft YaHei", "PingFang SC", sans-serif;
  color: #1a1a1a; background: white; max-width: 62em; margin: 2em auto; padding: 0 1em;
  overflow-wrap: break-word; print-color-adjust: exact; }
h1 { font-size: 1.6em; margin-bottom: 0; }
h2 { font-size: 1.35em; margin-top: 1.6em; border-bottom: 2px solid #2b8cc4; }
th { white-space: nowrap; }
nav a { margin-right: 1.2em; color: #0b5e94; }
section > div > div:has(> b:only-child) { padding-top: 0.7em; }
@page { margin: 15mm; }
@media print {
  body { font-size: 9pt; max-width: none; margin: 0; padding: 0; }
  nav { display: none; }
  div { overflow: visible !important; }
  img { min-width: 0 !important; max-height: 235mm; }
  th, td { padding: 1px 5px !important; white-space: normal; }
  summary { list-style: none; }
  tr, img, details > div, section > div > div:not(:has(table)) { break-inside: avoid; }
  table:not(:has(tr:nth-child(16))) { break-inside: avoid; }
  h2, summary, section > div > div:has(> b:only-child) { break-after: avoid; }
}
"""


def as_text(solution: Solution) -> str:
    """The tree and its rules. The notes are left to the caller."""
    tree = solution.tree
    leaves, remark = first_rules(tree)
    parts = [outcome(solution.pruning)] if solution.pruning else []
    parts += [repr(tree), "\n".join([*map(tree.rule, leaves), *filter(None, [remark])])]
    if len(solution.unanswered):
        parts.append(repr(Page(answers(solution))))
    return "\n\n".join(parts)


def as_html(solution: Solution) -> str:
    title = escape(say("Worked solution: {name}", name=solution.problem.path.name))
    links, bodies = [], []
    for n, (name, blocks) in enumerate(sections(solution), 1):
        links.append(f'<a href="#part{n}">{n}. {escape(name)}</a>')
        body = Page(blocks).to_html()
        bodies.append(f'<section id="part{n}"><h2>{n}. {escape(name)}</h2>\n{body}</section>')
    return "\n".join(
        [
            f'<!doctype html>\n<html lang="{"zh-CN" if language() == "zh" else "en"}">',
            '<head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>{STYLE}</style></head>",
            f"<body><h1>{title}</h1><p>{escape(headline(solution.tree))}</p>",
            f"<nav>{' '.join(links)}</nav>",
            *bodies,
            "</body></html>\n",
        ]
    )
