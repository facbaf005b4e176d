"""The last lines on the blackboard: why this split, or why none."""

import math

from ..core.budget import validation_errors
from ..core.recipe import Recipe, Stop
from ..core.search import Candidate, winners
from ..core.splits import Level, Split, Threshold, condition, divide, question
from ..core.tables import Rows
from ..core.tree import Node, Tree, leaves_of
from ..render.amounts import answer, error_text, gain_text
from ..render.page import Block, Paragraph, Verdict
from ..wording import fixed, gives_hints, label, listing, n_leaves, n_rows, say, short
from .formulas import level_vote
from .worked_screening import why_none_passes


def why_it_splits(tree: Tree, node: Node, rows: Rows, best: list[Candidate]) -> list[Block]:
    assert node.split and tree.data
    sentences = [say("Split on {question}.", question=question(node.split))]
    if tree.recipe.greedy and not (best and _same_test(node.split, best[0].split)):
        sentences.append(_why_it_was_raised(best))
    elif tree.recipe.greedy:
        sentences.append(_why_it_wins(tree, best))
        if best[0].gain <= best[0].tolerance:
            sentences.append(say("It gains nothing itself, but a later split may."))
    elif best and any(node.split == c.split_at(i) for c in best for i in c.best_places):
        sentences.append(say("No other split scores better."))
    elif best:
        greedy = question(best[0].split)
        sentences.append(say("A greedy grower would have taken {question}.", question=greedy))
    blocks: list[Block] = [Verdict(" ".join(sentences))]

    missing = float(divide([node.split], tree.data.x, rows).gaps.weights.sum())
    if missing:
        sentence = say(
            "With no value, {rows} must go down every branch, in these shares: {shares}.",
            rows=n_rows(missing),
            shares=listing(short(child.n_rows / node.n_rows) for child in tree.children(node)),
        )
        blocks.append(Paragraph(sentence))
    if tree.limits.validation:
        blocks.append(Paragraph(_validation(tree, node, rows, node.split)))
    return blocks


def _same_test(one: Split, other: Split) -> bool:
    if isinstance(one, Threshold) and isinstance(other, Threshold):
        return (one.column, one.threshold) == (other.column, other.threshold)
    return one == other


def _why_it_was_raised(best: list[Candidate]) -> str:
    """Only raising can leave a greedy tree with a test that did not win on the node's rows."""
    origin = say(
        "This test won on fewer rows, lower down, and pruning raised it here without "
        "choosing again."
    )
    if not best:
        return f"{origin} {say('On the rows here now, the grower would make a leaf.')}"
    now = say(
        "On the rows here now, the grower would take {question}.", question=question(best[0].split)
    )
    return f"{origin} {now}"


def merit_of(recipe: Recipe) -> str:
    """What a column must have to win."""
    return {
        "gain": say("the largest gain"),
        "gain_ratio": say("the largest gain ratio"),
        "gini": say("the largest fall in Gini"),
        "error": say("the largest fall in the error rate"),
        "squared_error": say("the largest fall in squared error"),
    }[recipe.criterion]


def _why_it_wins(tree: Tree, best: list[Candidate]) -> str:
    if tree.recipe.screening:
        merit = say("the largest gain ratio of the tests that may compete")
    else:
        merit = merit_of(tree.recipe)
    if len(best) == 1:
        return say("It has {merit}.", merit=merit)
    tied = listing(c.column.name for c in sorted(best, key=lambda c: c.column.position))
    facts = {"tied": tied, "merit": merit, "winner": label(best[0].column.name)}
    if not gives_hints() and not tree.recipe.screening:
        rule = (
            say("the order of preference")
            if best[0].column.name in tree.recipe.prefer
            else say("the order of the columns")
        )
        return say("It is a tie for {merit}: {tied}. By {rule}, take {winner}.", rule=rule, **facts)
    if best[0].column.name in tree.recipe.prefer:
        return say("It is a tie for {merit}: {tied}. You asked to prefer {winner}.", **facts)
    if tree.recipe.screening:
        return say("It is a tie for {merit}: {tied}. C4.5 takes the leftmost column.", **facts)
    return say(
        "It is a tie for {merit}: {tied}. Any would be right; dtlab takes the leftmost column, "
        "and prefer=[{other!r}] would take that one.",
        other=best[1].column.name,
        **facts,
    )


def why_it_stops(tree: Tree, node: Node, rows: Rows | None, found: list[Candidate]) -> list[Block]:
    reason = _with_numbers(tree, node, rows, found) if rows and found else None
    return [Verdict(f"{reason or _in_words(tree, node)} {_what_it_says(tree, node)}")]


def _in_words(tree: Tree, node: Node) -> str:
    limits = tree.limits
    match node.stop:
        case Stop.PURE if tree.classes:
            return say("Stop: every row has the same class.")
        case Stop.PURE:
            return say("Stop: every row has the same value.")
        case Stop.NO_SPLIT:
            return say("Stop: these rows agree in every column, so no question can part them.")
        case Stop.GAPS:
            return say("Stop: the only rows that differ have no values to ask about.")
        case Stop.DEPTH if not gives_hints():
            return say("Stop: this node is at depth {n}, which is the limit.", n=node.depth)
        case Stop.DEPTH:
            return say("Stop: this node is at depth {n}, which is max_depth.", n=node.depth)
        case Stop.ROWS if tree.recipe.screening:
            return say(
                "Stop: {rows} cannot fill two branches of min_leaf = {least}.",
                rows=n_rows(node.n_rows),
                least=tree.recipe.min_leaf,
            )
        case Stop.ROWS:
            return say(
                "Stop: {rows} is fewer than min_rows = {least}.",
                rows=n_rows(node.n_rows),
                least=short(limits.min_rows),
            )
        case Stop.LEAF_SIZE:
            return say(
                "Stop: every split leaves a branch with fewer than min_leaf = {least} rows.",
                least=short(tree.recipe.min_leaf),
            )
        case Stop.PRUNED:
            return say("This node was split once, and pruning has made it a leaf.")
        case Stop.EMPTY:
            return say("Stop: no training row has this category here.")
        case Stop.SCREENED:
            return say("Stop: C4.5 refused every test.")
        case Stop.COLLAPSED:
            return say("This node was split once, but that corrected no error, so it collapsed.")
        case Stop.RAISED:
            return say(
                "This leaf was grown from other rows. Pruning raised a subtree above it and "
                "counted it again, but pruning never grows a new split."
            )
        case Stop.BY_HAND:
            return say("This node was left as a leaf.")
    return say("Stop: the {limit} rule forbade a split.", limit=node.stop)


def _with_numbers(tree: Tree, node: Node, rows: Rows, found: list[Candidate]) -> str | None:
    """The rules that look at the best split before they refuse it."""
    limits, best = tree.limits, winners(found, tree.recipe)
    match node.stop:
        case Stop.SCREENED:
            return why_none_passes(found)
        case Stop.GAIN:
            return say(
                "Stop: the best gain, {gain}, is below min_gain = {least}.",
                gain=gain_text(tree, max(c.gain for c in found if c.valid), node),
                least=error_text(tree, limits.min_gain),
            )
        case Stop.RATIO:
            return say(
                "Stop: the best gain ratio, {ratio}, is below min_ratio = {least}.",
                ratio=fixed(best[0].score),
                least=short(limits.min_ratio),
            )
        case Stop.LEAVES:
            return say(
                "Stop: splitting on {question} would overspend the budget of {leaves}, "
                "which goes to the most rewarding splits first.",
                question=question(best[0].split),
                leaves=n_leaves(limits.max_leaves or 0),
            )
        case Stop.VALIDATION:
            errors = _validation(tree, node, rows, best[0].split)
            return say("Stop: the best split does not help. {errors}", errors=errors)
    return None


def _validation(tree: Tree, node: Node, rows: Rows, split: Split) -> str:
    assert tree.data and tree.limits.validation
    held_out = tree.rows_at(node, tree.limits.validation)
    children = leaves_of(tree.data, divide([split], tree.data.x, rows), [node])
    before, after = validation_errors(node, split, children, held_out, tree.limits.validation)
    sentence = say(
        "On the validation rows that get here ({rows}), the error is {before} as a leaf "
        "and {after} after splitting on {question}.",
        rows=n_rows(float(held_out.weights.sum())),
        before=error_text(tree, before),
        after=error_text(tree, after),
        question=question(split),
    )
    level = [i for i, child in enumerate(children) if level_vote(tree, child)]
    if not level:
        return sentence
    answers = listing(f"{condition(split, i)} → {label(children[i].prediction)}" for i in level)
    return f"{sentence} {say('These answers come from level votes: {answers}.', answers=answers)}"


def _what_it_says(tree: Tree, node: Node) -> str:
    says = answer(tree, node.prediction)
    if node.stop == Stop.EMPTY and node.parent:
        sentence = say("The leaf repeats its parent's answer, {label}.", label=says)
        if level_vote(tree, tree[node.parent]):
            sentence += " " + say("That answer came from a level vote.")
        return sentence
    if _was_given(tree, node):
        return say("The leaf says {label}, as it was given.", label=says)
    if not tree.classes:
        return say("The leaf predicts the mean, {y}.", y=says)
    if node.error:
        return level_vote(tree, node) or say("The leaf says {label}, the majority.", label=says)
    return say("The leaf says {label}.", label=says)


def _was_given(tree: Tree, node: Node) -> bool:
    """Did a person write an answer that the rows would not give?"""
    if tree.recipe.greedy:
        return False
    if tree.classes and node.n_rows:
        return node.prediction != tree.target.majority(node.counts)
    own = tree.data and node.n_rows and leaves_of(tree.data, Level.of(tree.rows_at(node)))[0]
    return not (own and math.isclose(own.prediction, node.prediction))
