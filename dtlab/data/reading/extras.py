"""Lines under the header that are not rows: units, the header again, totals and remarks."""

import re

import numpy as np

from ...wording import refusal
from .grid import SAMPLE, Grid
from .numerals import MARKERS, NO_VALUE, is_number, numeral
from .options import Options

# "Total" is hardly a category, but "average" often is.
TOTAL = re.compile(r"(grand )?totals?:?|[合总總小][计計][:：]?", re.IGNORECASE)
SUMMARY = re.compile(rf"{TOTAL.pattern}|sum|mean|average|平均[值分]?", re.IGNORECASE)


def extra_lines(grid: Grid, header: int, options: Options) -> np.ndarray:
    """For each line under the header, whether it is to be left out."""
    names, body = grid.line(header), grid.take(slice(header + 1, None))
    extra, end = (body.codes == grid.codes[header]).all(axis=1), len(body.lines)
    extra[:1] |= end > 3 and _starts_with_units(body.take(slice(SAMPLE)).cells)
    while end > max(1, len(extra) - SAMPLE) and _is_like_a_footer(body.line(end - 1), names):
        end -= 1
    for i in range(end, len(extra)):
        line, above = body.line(i), body.cells[:i][~extra[:i]]
        words = [(word, above[:, j]) for j, word in enumerate(line) if word not in NO_VALUE]
        if any(word in column and not is_number(word) for word, column in words):
            continue  # it holds one of the table's categories
        (label, column), *rest = words
        is_total = bool(TOTAL.fullmatch(label))
        if is_total or (rest and SUMMARY.fullmatch(label)):
            extra[i] = all(_sums_up(*pair, may_count=is_total) for pair in rest)
        else:
            extra[i] = _is_a_remark(label, column)
        name = names[(line == label).argmax()]
        settled = options.as_text is True or name in options.typed_columns
        if is_total and not extra[i] and not settled:
            raise refusal(
                "Line {line} says '{label}', but is not the total of the rows above. "
                "Correct or delete it, or use {fix} if it is a row of data.",
                line=body.lines[i],
                label=label,
                fix=options.spell("as_text", [name]),
            )
    return extra


def _starts_with_units(cells: np.ndarray) -> bool:
    """Is there only a word such as cm over each column of numbers, and nothing else?"""
    return all(
        unit not in MARKERS
        and not re.match(r"\W*\d", unit)
        and all(is_number(cell) or cell in NO_VALUE for cell in below)
        for unit, *below in cells.T
        if unit
    )


def _is_like_a_footer(line: np.ndarray, names: np.ndarray) -> bool:
    """It starts with a word such as Total, or has words in its first column and nothing else."""
    named, (at, *more) = np.flatnonzero(names != ""), np.flatnonzero(line != "")
    alone = len(named) > 1 and at <= named[0] and not more and line[at] not in NO_VALUE
    return bool(SUMMARY.fullmatch(line[at])) or (alone and not is_number(line[at]))


def _is_a_remark(words: str, column: np.ndarray) -> bool:
    """A sentence is far longer than the categories above it, or stands under numbers or IDs."""
    if re.search(": |：", words) or len(words) > max(12, 2 * max(map(len, column), default=0)):
        return True
    return " " in words and all(re.search(r"\d", cell) for cell in column)


def _sums_up(word: str, column: np.ndarray, may_count: bool) -> bool:
    """Is this the column's total or mean, or a count of its rows such as "3 rows" or 共3人?"""
    if re.findall(r"\d+", word) == [str(len(column))] and (may_count or not is_number(word)):
        return True
    values = np.array([numeral(cell)[:2] for cell in column if is_number(cell)])
    if not len(values):
        return False
    # It may be rounded. But a small whole number would be near the mean by chance too often.
    decimals, said = re.search(r"[.,](\d+)\D*$", word), np.array(numeral(word)[:2])
    slack = 0.501 / 10 ** len(decimals[1]) if decimals else np.minimum(0.5, abs(said) / 100)
    return bool((abs([values.sum(axis=0), values.mean(axis=0)] - said) <= slack).any())
