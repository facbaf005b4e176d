"""The pruning of rules, worked: each rule with each of its conditions left out in turn."""

from ..core.prune.rule_list import CONFIDENCE, RuleList, RuleScore, RuleStep
from ..core.splits import condition
from ..render.page import (
    Block,
    Bold,
    Equation,
    Fraction,
    Heading,
    Page,
    Paragraph,
    Table,
    Verdict,
    Words,
)
from ..wording import fixed, say, short
from .pruning import MOST_STEPS, more_steps
from .worked_ebp import estimate_terms, work_upper_rate

MOST_RULES = 40


def rules_summary(rules: RuleList) -> Page:
    header = ["", say("rule"), say("leaf"), *_scores_header(rules)]
    lines: list[list[Words]] = [
        [str(n), rules.rule(step), step.node, *_cells(step.score)]
        for n, step in enumerate(rules.ranked[:MOST_RULES], 1)
    ]
    if hidden := len(rules.ranked) - len(lines):
        lines.append(["", say("… and {n} more rules.", n=hidden), "", "", "", ""])
    lines.append(["", rules.rules[-1], "", "", "", ""])
    verdict = say(
        "Conditions dropped: {dropped}. Rules left: {left} of {all}. "
        "The first rule that a row satisfies gives its answer.",
        dropped=sum(step.dropped is not None for step in rules.records),
        left=len(rules.ranked),
        all=rules.original.n_leaves,
    )
    return Page([Table(header, lines), Verdict(verdict)])


def worked_rules(rules: RuleList, node: str | None) -> list[Block]:
    """The steps of the rules that come from a node, or from the leaves below it."""
    tree = rules.original
    below = {each.name for each in tree.walk(None if node is None else tree[node])}
    steps = [i for i, step in enumerate(rules.records) if step.node in below]
    if not steps:
        return [Verdict(say("No training row reaches {node}, so it gives no rule.", node=node))]
    blocks = [block for i in steps[:MOST_STEPS] for block in work_rule_step(rules, i)]
    return [how_rules_are_judged(rules), *blocks, *more_steps(len(steps) - MOST_STEPS)]


def how_rules_are_judged(rules: RuleList) -> Block:
    if rules.by_validation:
        return Paragraph(
            say("A rule is judged by its error rate on the validation rows that it covers.")
        )
    sentence = say(
        "A rule is judged by C4.5's pessimistic estimate of its error rate, from the training rows "
        "that it covers: the top of a confidence interval, at confidence {confidence}. "
        "The fewer the rows, the higher it is.",
        confidence=CONFIDENCE,
    )
    return Paragraph(sentence)


def work_rule_step(rules: RuleList, i: int) -> list[Block]:
    step = rules.records[i]
    again = i and rules.records[i - 1].node == step.node
    title = say("The rule of {node}, again", node=step.node) if again else None
    lines = [[say("as it stands"), *_cells(step.score)]]
    for each, score in zip(step.conditions, step.without, strict=False):
        lines.append([say("without {condition}", condition=condition(*each)), *_cells(score)])
    chosen = 0 if step.dropped is None else step.dropped + 1
    blocks: list[Block] = [
        Heading(title or say("The rule of {node}", node=step.node)),
        Paragraph(rules.rule(step)),
        Table(["", *_scores_header(rules)], lines, [chosen]),
    ]
    n, errors, estimate = (step.score, *step.without)[chosen]
    name = _scores_header(rules)[-1]
    if not rules.by_validation and (rate := work_upper_rate(n, errors, CONFIDENCE)):
        blocks += [*rate, Equation(name, [["U = ", Bold(fixed(estimate))]])]
    elif n:
        expected = (
            short(errors, 3) if rules.by_validation else estimate_terms(n, errors, CONFIDENCE)
        )
        blocks.append(
            Equation(name, [[Fraction(expected, short(n, 3)), " = ", Bold(fixed(estimate))]])
        )
    return [*blocks, Verdict(_verdict(rules, step))]


def _verdict(rules: RuleList, step: RuleStep) -> str:
    if step.dropped is not None:
        return say(
            "{after} ≤ {before}, so drop {condition}.",
            after=fixed(step.without[step.dropped].estimate),
            before=fixed(step.score.estimate),
            condition=condition(*step.conditions[step.dropped]),
        )
    if not step.conditions:
        return say("With no condition, it is the default.")
    if step.without:
        reason = say("It does worse without any one of its conditions, so they all stay.")
    elif step.score.rows:
        reason = say("A rule keeps its last condition.")
    else:
        reason = say("It covers no row to judge it by, so it stays as it is.")
    if step not in rules.ranked:
        place = say("A rule that comes earlier covers all that it does, so it is left out.")
    else:
        place = say("It is rule {n} of the list.", n=rules.ranked.index(step) + 1)
    return f"{reason} {place}"


def _scores_header(rules: RuleList) -> list[str]:
    rate = say("error rate") if rules.by_validation else say("estimated error rate")
    return [say("rows covered"), say("errors"), rate]


def _cells(score: RuleScore) -> list[str]:
    return [
        short(score.rows, 3),
        short(score.errors, 3),
        fixed(score.estimate) if score.rows else "—",
    ]
