"""Every sentence has one Chinese partner."""

import ast
import re
import string
import tomllib
from pathlib import Path

import pytest

import dtlab
from dtlab.core.algorithms import NAMES
from dtlab.wording import chinese, speaking

PACKAGE = Path(dtlab.__file__).parent
# A tree's headline translates its recipe's name, unless that is an abbreviation.
RECIPE_NAMES = ["Regression", "Hand-grown", "Written-down", "Coin-weighing", "Rule-list"]
RECIPE_NAMES += NAMES.values()


def sentences_said():
    found = set(RECIPE_NAMES)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            says = isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("say", "refusal")
            if says and isinstance(node.args[0], ast.Constant):
                found.add(node.args[0].value)
    return found


def test_no_sentence_lacks_a_translation_and_no_translation_is_unused():
    translated = [
        sentence
        for path in PACKAGE.glob("zh/*.toml")
        for sentence in tomllib.loads(path.read_text(encoding="utf-8"))
    ]
    said = sentences_said()
    assert sorted(said - set(translated)) == [], "add these to a file in dtlab/zh"
    assert sorted(set(translated) - said) == [], "nothing says these"
    assert len(translated) == len(said), "a sentence is translated twice"


def test_a_translation_has_the_same_blanks():
    for sentences in chinese().items():
        blanks = [{part[1] for part in string.Formatter().parse(s)} - {None} for s in sentences]
        assert blanks[0] == blanks[1], sentences


def test_explanations_and_errors_speak_chinese():
    with speaking("zh"):
        tree = dtlab.c45(dtlab.load("dragon_boat", "zh"))
        words = f"{dtlab.explain(tree)} {dtlab.explain(dtlab.pep(tree))} {tree.rules()}"
        with pytest.raises(dtlab.DtlabError, match="表中没有"):
            tree.predict({})
    assert "按“天气”划分" in words and not re.search("[a-z]{4}", words)
