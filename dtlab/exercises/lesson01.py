"""Trees as rules."""

from typing import Any

from ..core.algorithms import id3
from ..data.bundled import load, words_of
from ..wording import language, listing, say
from .judging import call, insist
from .question import Question, by_rule, choice, number, ruled


def exercise_1() -> Question:
    w, tree = words_of("weekend"), id3(load("weekend", language()))
    row = {w("homework"): w("no", "homework"), w("party"): w("yes", "party")}
    slips = {
        say("The weather is asked about only when there is no party."): w("stay in", "plan"),
        say("That is for no party and good weather."): w("sport", "plan"),
        say("That is the branch with homework."): w("study", "plan"),
    }
    praise = say("The path ends before the weather is asked about.")
    return choice(
        tree.classes, tree.path({**row, w("good_weather"): None}).prediction, slips, praise=praise
    )


def exercise_2() -> Question:
    tree = id3(load("weekend"))
    depths = [leaf.depth for leaf in tree.leaves]
    slips = {
        say("That averages over leaves. Some leaves hold more weekends."): sum(depths)
        / len(depths),
        say("That is the most questions, not the average."): tree.depth,
    }
    praise = say("Remember this number: it comes back in lesson 3.")
    return number(
        sum(leaf.depth * leaf.n_rows for leaf in tree.leaves) / tree.root.n_rows,
        slips,
        praise=praise,
    )


@by_rule
def exercise_3(answer: Any) -> str:
    w, asked = words_of("weekend"), load("weekend", language()).iloc[:, :-1]
    priorities = {"party": "party", "good_weather": "sport", "homework": "study"}
    for row, weekend in load("weekend").iterrows():
        plans = [plan for column, plan in priorities.items() if weekend[column] == "yes"]
        right, case = w([*plans, "stay in"][0], "plan"), asked.loc[[row]].to_dict("records")[0]
        got = call(answer, case)
        facts = {"case": listing(f"{k} = {v}" for k, v in case.items()), "got": got, "right": right}
        insist(
            got == right, say("For {case} you return {got!r}, but the plan is {right!r}.", **facts)
        )
    return say("All eight weekends agree. Your function is a tree with the party at its root.")


def exercise_4() -> Question:
    w, weekends = words_of("weekend"), load("weekend")
    plans, cases = [w("study", "plan"), w("sport", "plan")], weekends.iloc[:, :-1].to_numpy()

    def rule(answer: Any) -> str:
        fits = isinstance(answer, list | tuple) and len(answer) == len(cases)
        insist(
            fits and all(plan in plans for plan in answer),
            say("Give a list of eight plans, each one of: {plans}.", plans=listing(plans)),
        )
        for i, one in enumerate(cases):
            for j, other in enumerate(cases[:i]):
                insist(
                    (one != other).sum() > 1 or answer[i] != answer[j],
                    say(
                        "Rows {a} and {b} differ in one answer and have the same plan, "
                        "so they could share a leaf.",
                        a=j + 1,
                        b=i + 1,
                    ),
                )
        return say("No two neighbouring weekends agree, so every path needs all three questions.")

    return ruled(rule, parts={say("row {row}", row=row): plans for row in weekends.index})
