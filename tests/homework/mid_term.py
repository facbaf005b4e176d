"""Assignment folders in the middle of a term, as a release leaves them.

To pin a release, check it out elsewhere and run, with a new folder:
    PYTHONPATH=THAT_CHECKOUT:tests python tests/homework/mid_term.py tests/homework/stored/v2
Never write a folder again. Each is zipped, so that no tool reformats or runs its notebooks.
"""

import json
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from platforms import zipped

from dtlab.cli import main

QUESTIONS = """import dtlab
from dtlab.authoring import Assignment, Function, quantities, some_words

SOLUTION = '''from math import log2

def entropy(labels):
    shares = [labels.count(k) / len(labels) for k in set(labels)]
    return -sum(p * log2(p) for p in shares)
'''


def assignment():
    def arguments(random, n):
        return [some_words(random, 2 + n % 3, random.randint(5, 20))]

    words, example = "Write entropy(labels).", [["yes", "yes", "yes", "no"]]
    function = Function(
        "entropy", ["labels"], words, SOLUTION, example, quantities.entropy, arguments, points=8
    )
    return Assignment("Week 3", ask, function=function)


def ask(draft):
    table = draft.table([3, 2])
    labels = table.iloc[:, -1].tolist()
    draft.number("Entropy", "What is H(D)?", quantities.entropy(labels), points=3)
    draft.number("Gini", "What is Gini(D)?", dtlab.gini(labels), points=2)
    draft.tree("ID3", "Grow the ID3 tree.", dtlab.id3(table), points=4)
    draft.written("Why", "Why is a pure node never split?", "No split can gain.", points=3)
"""
NAMES = """right appeal late withdrawn replaced twice stuck unrun borrower lender fragment ruled
paper asserts keyed unread torn""".split()  # noqa: SIM905
ID = {name: f"20260{n:02}" for n, name in enumerate(NAMES, 1)}


def run(*words):
    assert main(list(map(str, words))) == 0


def work(name, **cells):
    """The student's own notebook, with the key's answers but for these cells."""
    notebook, key = (
        json.loads(Path(f"hw/{d}/{ID[name]}.ipynb").read_bytes()) for d in ("students", "keys")
    )
    right = {c["id"]: c["source"] for c in key["cells"] if c["id"][1:].isdigit()}
    for cell in notebook["cells"]:
        cell["source"] = (right | {"q4": f"In the words of {name}."} | cells).get(
            cell["id"], cell["source"]
        )
    return notebook


def put(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def without_ticket(notebook):
    return {"cells": [cell for cell in notebook["cells"] if cell["id"].startswith("q")]}


def own_questions():
    Path("week3.py").write_text(QUESTIONS, encoding="utf-8")
    rows = [f"{id},{name.title()} Student,{'zh' * (name == 'late')}," for name, id in ID.items()]
    put("roster.csv", "\n".join(["student_id,name,language,Grade", *rows]).encode())
    run("assign", "week3.py", "--roster", "roster.csv", "--out", "hw", "--lang-column", "language")
    guarded = "".join(work("asserts")["cells"][-3]["source"]).replace(
        "    shares", "    assert len(set(labels)) <= 2\n    shares"
    )
    first = {
        "right": work("right", q2="p = (table.iloc[:, -1] == 'no').mean()\nq2 = 2 * p * (1 - p)"),
        "appeal": work("appeal", q1="q1 = 0.123"),
        "withdrawn": work("withdrawn"),
        "twice": work("twice", q1="q1 = ..."),
        "stuck": work("stuck", q5="def entropy(labels):\n    while True: pass"),
        "borrower": work("lender"),
        "asserts": work("asserts", q5=guarded),
        "unread": work("unread"),
    }
    entries = {
        f"{name.title()} Student_{700 + NAMES.index(name)}_assignsubmission_file/hw.ipynb": content
        for name, content in first.items()
    }
    put("in/moodle.zip", zipped(entries))
    put(f"in/mail/{ID['replaced']}.ipynb", work("replaced"))
    put(f"in/mail/hw{ID['fragment']}.ipynb", without_ticket(work("fragment", q2="q2 = 9")))
    put("in/mail/untitled.ipynb", without_ticket(work("ruled")))
    put("in/mail/solutions/a.ipynb", Path(f"hw/keys/{ID['keyed']}.ipynb").read_bytes())
    put(f"in/mail/{ID['torn']}.ipynb", json.dumps(work("torn")).encode()[:3000])
    put("in/mail/scan.pdf", b"%PDF")
    run("grade", "hw", "in/moodle.zip", "in/mail", "--seconds", "2")
    put(f"in/mail/{ID['replaced']}.ipynb", work("replaced", q1="q1 = 9"))
    run("grade", "hw", "in/mail", "--owner", f"untitled.ipynb={ID['ruled']}")
    put(f"in/desk/{ID['unrun']}.ipynb", work("unrun"))
    run("grade", "hw", "in/desk", "--no-code", "--withdraw", ID["withdrawn"])
    put(f"in/late/{ID['late']}.ipynb", work("late"))
    put(f"in/late/{ID['twice']}.ipynb", work("twice"))
    run("grade", "hw", "--late", "in/late", "--penalty", "10%")
    read = set(NAMES) - {"unread", "withdrawn", "lender", "paper", "torn"}
    rows = [f"{ID[name]},q4,2.5,Nearly." for name in sorted(read)]
    rows += [f"{ID['appeal']},q1,1.5,The appeal is upheld.", f"{ID['paper']},total,16,On paper."]
    put("hw/adjustments.csv", "\n".join(["student_id,question,mark,comment", *rows]).encode())
    run("grade", "hw", "--gradebook", "roster.csv")


def carried_over():
    """A folder of 0.1.0, which the release has added to."""
    shutil.copytree(Path(__file__).parent / "stored/v1/id3", "hw")
    Path("hw/inbox").rename("in")
    run("grade", "hw", "in/007.json", "--late", "008", "--penalty", "2")


def pin(folder):
    folder.mkdir()
    for make in (own_questions, carried_over):
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            make()
            for pattern in ("sheets/*", "keys/*.html", "all-*.html"):  # views, and large
                for path in Path("hw").glob(pattern):
                    path.unlink()
            shutil.make_archive(folder / make.__name__, "zip", ".")


if __name__ == "__main__":
    pin(Path(sys.argv[1]).resolve())
