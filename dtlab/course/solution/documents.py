"""A solution for the terminal, and as one HTML file that needs nothing else."""

from html import escape

from ...explanations.pruning import outcome
from ...render.page import Page
from ...render.shell import html_file
from ...render.text import headline
from ...wording import say
from .problem import Solution
from .worked import answers, first_rules, sections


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
    title = say("Worked solution: {name}", name=solution.problem.path.name)
    links, bodies = [], []
    for n, (name, blocks) in enumerate(sections(solution), 1):
        links.append(f'<a href="#part{n}">{n}. {escape(name)}</a>')
        body = Page(blocks).to_html()
        bodies.append(f'<section id="part{n}"><h2>{n}. {escape(name)}</h2>\n{body}</section>')
    opening = f"<h1>{escape(title)}</h1><p>{escape(headline(solution.tree))}</p>"
    body = "\n".join([opening, f"<nav>{' '.join(links)}</nav>", *bodies])
    return html_file(title, "course/solution/solution.css", body=body)
