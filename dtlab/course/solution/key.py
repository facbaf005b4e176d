"""A question paper's key: the paper's own tables, and the working under each of its tasks."""

from ...render.documents import Section
from ...render.page import Block, Paragraph, Verdict
from ...wording import say
from . import worked
from .problem import Look, Solution
from .question_paper import tables, tasks


def sections(solution: Solution, look: Look) -> list[Section]:
    scheme = worked.scheme_of(solution)
    found = [] if look.brief else [(say("The table"), tables(solution))]
    for task in tasks(solution, look):
        blocks: list[Block] = [Paragraph(task.words)]
        if task.number == 1:
            blocks.append(Paragraph(worked.about_rounding()))
        for part in task.parts:
            blocks += [*_answer(solution, look, part), *scheme.line(part)]
        name = say("Task ({n}), out of {marks}", n=task.number, marks=task.marks)
        found.append((name, blocks))
    return found


def _answer(solution: Solution, look: Look, part: str) -> list[Block]:
    grown = solution.grown
    match part:
        case "tree":
            return [worked.picture(grown, look.style)]
        case "pruning":
            return worked.pruning_steps(solution, look)
        case "accuracy":
            unpruned = [] if solution.pruning else [worked.picture(solution.unpruned, look.style)]
            return [*unpruned, *map(Verdict, worked.pruning_verdict(solution))]
        case "rules":
            return worked.rules(solution.tree)
        case "answers":
            return worked.answers(solution)
    return list(worked.at_node(grown, grown.nodes[part], look.brief))
