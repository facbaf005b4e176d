"""Error-based pruning, worked: each leaf's estimate, then the contest of L, T and B."""

import math
from collections.abc import Sequence

from ..core.prune.ebp import EbpPruning, EbpStep, Tally, estimated_errors, upper_rate, z_score
from ..render.page import Block, Bold, Equation, Fraction, Paragraph, Table, Verdict, Words
from ..wording import fixed, n_rows, say, short
from .formulas import added

MOST_LEAVES = 12


def ebp_table(records: Sequence[EbpStep]) -> list[Block]:
    actions = {"collapse": say("collapse"), "prune": say("prune"), "keep": say("keep")}
    header = [say("node"), say("rows"), say("errors")]
    header += [say("L: as a leaf"), say("T: as it stands"), say("B: its largest branch"), ""]
    rows = []
    for step in records:
        scores = step.as_leaf, step.as_subtree, step.as_branch
        cells = [fixed(score, 3) if math.isfinite(score) else "—" for score in scores]
        action = actions.get(step.action) or say("raise {node}", node=step.branch)
        rows.append([step.node, short(step.rows, 2), short(step.errors, 2), *cells, action])
    marked = [i for i, step in enumerate(records) if step.action != "keep"]
    blocks: list[Block] = [Table(header, rows, marked)]
    if any(step.action == "collapse" for step in records):
        note = say("A collapse compares training errors. The other steps compare estimated errors.")
        blocks.append(Paragraph(note))
    return blocks


def work_ebp(pruning: EbpPruning, step: EbpStep) -> list[Block]:
    if step.action == "collapse":
        return _collapse(step)
    confidence = pruning.confidence
    intro = say(
        "As a leaf it would get {errors} of {rows} wrong. At confidence {confidence}, "
        "expect this many errors on as many new rows:",
        errors=short(step.errors, 3),
        rows=n_rows(step.rows),
        confidence=short(float(confidence)),
    )
    blocks: list[Block] = [Paragraph(intro), *_as_leaf(step, confidence)]
    blocks.append(Paragraph(say("The leaves now below it, each estimated in the same way:")))
    blocks += _sum("T", step.leaves, step.as_subtree, confidence)
    if step.branch is None:
        if pruning.raising:
            sentence = say("Raising is not tried: some rows would find no branch to go down.")
            blocks.append(Paragraph(sentence))
    elif len(step.branch_leaves) == 1:
        sentence = say("Its largest branch, {node}, is a leaf, so B = L.", node=step.branch)
        blocks.append(Paragraph(sentence))
    else:
        sentence = say(
            "If its largest branch, {node}, took its place and all its rows:", node=step.branch
        )
        blocks += [Paragraph(sentence), *_sum("B", step.branch_leaves, step.as_branch, confidence)]
    return [*blocks, Verdict(_verdict(step))]


def _collapse(step: EbpStep) -> list[Block]:
    errors = added([short(leaf.error, 3) for leaf in step.leaves])
    verdict = say(
        "A single leaf makes {errors}. The splits correct nothing, so {node} collapses to a leaf.",
        errors=short(step.errors, 3),
        node=step.node,
    )
    total = Equation(say("training errors"), [[errors, " = ", Bold(short(step.as_subtree, 3))]])
    return [total, Verdict(verdict)]


def _as_leaf(step: EbpStep, confidence: float) -> list[Block]:
    terms = estimate_terms(step.rows, step.errors, confidence)
    rate = work_upper_rate(step.rows, step.errors, confidence)
    result: Words = [terms, " = ", Bold(fixed(step.as_leaf, 3))]
    return [*rate, Equation("L", [["N × U = ", result] if rate else result])]


def work_upper_rate(rows: float, errors: float, confidence: float) -> list[Block]:
    """U, the top of the confidence interval; nothing where the estimate does not come from it."""
    if confidence > 0.5 or errors < 1 or errors + 0.5 >= rows:
        return []
    n, wrong = short(rows, 3), short(errors, 3)
    f, z = fixed((errors + 0.5) / rows), fixed(z_score(confidence))

    def upper(f: str, z: str, n: str) -> Words:
        top = f"{f} + {z}²/(2 × {n}) + {z} × √({f} × (1 − {f})/{n} + {z}²/(4 × {n}²))"
        return Fraction(top, f"1 + {z}²/{n}")

    rate = fixed(upper_rate(rows, errors, confidence))
    symbols = say(
        "N is the number of rows. A normal variable exceeds z = {z} with probability {confidence}.",
        z=z,
        confidence=short(float(confidence)),
    )
    return [
        Paragraph(symbols),
        Equation("f", [[Fraction(f"{wrong} + 0.5", n), " = ", f]]),
        Equation("U", [upper("f", "z", "N"), [upper(f, z, n), " = ", rate]]),
    ]


def estimate_terms(n: float, errors: float, confidence: float) -> str:
    """The case of `estimated_errors` that applies, with its values filled in."""
    if n == 0 or confidence > 0.5:
        return short(errors, 3)
    size = short(n, 3)
    if errors == 0:
        return f"{size} × (1 − {short(float(confidence))}^(1/{size}))"
    if errors < 1:
        none, one = (fixed(estimated_errors(n, e, confidence), 3) for e in (0, 1))
        return f"{none} + {short(errors, 3)} × ({one} − {none})"
    if errors + 0.5 >= n:
        return size
    return f"{size} × {fixed(upper_rate(n, errors, confidence))}"


def _sum(name: str, leaves: Sequence[Tally], total: float, confidence: float) -> list[Block]:
    values = [fixed(estimated_errors(leaf.n_rows, leaf.error, confidence), 3) for leaf in leaves]
    rows = []
    for leaf, value in zip(leaves[:MOST_LEAVES], values, strict=False):
        n, errors = leaf.n_rows, leaf.error
        estimate = f"{estimate_terms(n, errors, confidence)} = {value}" if n else "0"
        rows.append([leaf.name, short(n, 3), short(errors, 3), estimate])
    blocks: list[Block] = [
        Table([say("leaf"), say("rows"), say("errors"), say("estimated errors")], rows)
    ]
    if hidden := len(leaves) - len(rows):
        blocks.append(Paragraph(say("… and {n} more leaves.", n=hidden)))
    return [*blocks, Equation(name, [[added(values), " = ", Bold(fixed(total, 3))]])]


def _verdict(step: EbpStep) -> str:
    scores = {"L": step.as_leaf, "T": step.as_subtree, "B": step.as_branch}
    listed = [f"{name} = {fixed(v, 3)}" for name, v in scores.items() if math.isfinite(v)]
    facts = {"scores": ", ".join(listed), "node": step.node, "branch": step.branch}
    if step.action == "prune":
        return say(
            "{scores}. Nothing beats L by more than 0.1, so prune: {node} becomes a leaf.", **facts
        )
    if step.action == "raise":
        return say(
            "{scores}. A leaf is too costly, and B ≤ T + 0.1, so raise: {node} takes over "
            "the test and the branches of {branch}, and is then pruned again.",
            **facts,
        )
    return say("{scores}. T is lowest by more than 0.1, so keep the subtree.", **facts)
