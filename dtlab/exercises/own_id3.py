"""Run a student's own ID3: explain its crashes, and check the trees that it grows."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from ..core.from_dict import tree_from_dict
from ..data.bundled import load
from ..render.svg import Picture, draw
from ..wording import language, say
from .judging import Wrong, insist, run

Measure = Callable[..., float]


def local_table(name: str) -> pd.DataFrame:
    return load(name, language())


def run_explained(function: Any, *arguments: Any, **advice: str) -> Any:
    """Like `run`, but a familiar crash is explained. `advice` is by name of exception."""
    try:
        return run(function, *arguments)
    except Wrong as wrong:
        error = wrong.__cause__
        no_logarithm = say("log₂ 0 has no value. Count only labels that occur, and divide with /.")
        familiar = {
            "ellipsis": say(
                "An earlier step still has its ... in it. Finish it, and run its cell."
            ),
            "unhashable type: 'dict'": say("Count labels, not rows: pick out row[target] first."),
            "math domain": no_logarithm,
            "expected a positive input": no_logarithm,  # from Python 3.14
            "for ^": say("A square is p ** 2 in Python, not p ^ 2."),
            "string indices": say("A loop over a dictionary gives its keys. Use .values()."),
        }
        notes = [note for words, note in familiar.items() if words in str(error)]
        key = error.args[0] if isinstance(error, KeyError) and error.args else ...
        notes += [_about_key(key, arguments), advice.get(type(error).__name__, "")]
        if key is not ...:
            notes.append(say("A dictionary has no such key yet. Make its entry before you use it."))
        if note := next(filter(None, notes), ""):
            raise Wrong(f"{note} ({type(error).__name__}: {error})") from error
        raise


def _about_key(key: object, arguments: tuple[Any, ...]) -> str:
    if key in ("column", "target", "value", "best", "label"):
        return say("Write {key} without quotes: it is a variable that holds the name.", key=key)
    if isinstance(key, int) and key in (0, -1):
        return say("A row or a node is a dictionary, so it is read by a name, not by a position.")
    if key in list(local_table("bank_loan").columns):
        if key in list(arguments) or any(isinstance(a, list) and key in a for a in arguments):
            return say("A column has gone from a row. Leave the rows as they are.")
        return say("It must work on other tables: use the arguments, not fixed names.")
    return ""


def check_growth(grow: Callable[[pd.DataFrame], Any], measure: Measure) -> Picture:
    """Any tied column is accepted. Gives the picture of the bank's tree."""
    bank, cold = local_table("bank_loan"), local_table("cold")
    close = cold.copy()  # one label flipped, so that gain and gain ratio disagree at the root
    close.loc[4, close.columns[-1]] = close.iloc[:, -1].loc[2]
    mixed = bank.iloc[:, [0, 3, 4]]  # the columns run out
    xor = pd.DataFrame({"a": list("xxyy"), "b": list("xyxy"), "c": list("pqqp")})  # no gain at all
    for table in (bank, cold, close, mixed, mixed[::-1], xor):
        _check_node(grow(table), table, measure)
    return draw(tree_from_dict(grow(bank), bank))


def _check_node(node: Any, table: pd.DataFrame, measure: Measure) -> None:
    columns, counts = table.columns[:-1], table.iloc[:, -1].value_counts()
    if not isinstance(node, dict):
        insist(
            not isinstance(node, list | tuple | set),
            say("A leaf should be a single label, not a {kind}.", kind=type(node).__name__),
        )
        useful = len(counts) > 1 and any(table[column].nunique() > 1 for column in columns)
        insist(
            not useful,
            say("It stops at mixed rows that could be split. Did a shared list lose a column?"),
        )
        insist(
            node in list(counts.index[counts == counts.max()]),
            say(
                "A leaf says {node!r}, but should give the commonest label of its rows.", node=node
            ),
        )
        return
    insist(
        len(counts) > 1,
        say(
            "It splits rows that all have one label. Test for that first, "
            "and give each child only its own rows."
        ),
    )
    shaped = len(node) == 1 and all(isinstance(branches, dict) for branches in node.values())
    insist(shaped, say("An inner node must have the form {{column: {{value: subtree}}}}."))
    ((chosen, branches),) = node.items()
    insist(
        chosen in columns, say("'{name}' is not among the columns left at that node.", name=chosen)
    )
    scores = pd.Series({column: measure(table, column) for column in columns})
    if scores[chosen] < scores.max() - 1e-9:
        advice = say("Do you use the right score, on this node's rows, with all of its columns?")
        if scores[chosen] == scores.min():
            advice = say(
                "That is the lowest score. Take the highest, and check that no column was lost."
            )
        facts = {"n": len(table), "chosen": chosen, "best": scores.idxmax(), "advice": advice}
        raise Wrong(
            say(
                "At a node of {n} rows it takes '{chosen}', but '{best}' scores more. {advice}",
                **facts,
            )
        )
    for value, group in table.groupby(chosen):
        insist(
            value in branches,
            say("There is no branch for '{value}'. Is the return inside the loop?", value=value),
        )
        _check_node(branches[value], group.drop(columns=chosen), measure)
