"""A notebook's code as a row of statements, so that one bad line hides no other."""

import ast
import re
import sys
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

ANSWER_NAME = re.compile(r"[qQ]\d+")
ANSWER_LINE = re.compile(r"\s*([qQ]\d+)\s*=(?!=)(.*)")
TYPED_IN_CHINESE = str.maketrans("“”‘’【】、。−×÷", "\"\"''[],.-*/")
TIMED = re.compile(r"(?m)^([ \t]*)%time +")
MAGIC = re.compile(r"(?m)^([ \t]*)(?:(?:%%?|!|\?)[A-Za-z].*|[\w.]+\?+)$")
OTHER_CELL = re.compile(r"\s*%%(?!time\b|capture\b)")  # as %%bash or %%timeit, which set no name
NEXT_STATEMENT = re.compile(r"\n(?=[^\s#)\]}])(?!(?:else|elif|except|finally)\b)")
BLOCK = re.compile(r"\s*(?:@|(?:def|class|for|while|if|try|with)\b)")
DEEPEST = 150  # nesting beyond this would exhaust the stack
# What each Python added to the grammar. An older one can only recognise it by sight.
NEW_SYNTAX = {
    (3, 12): r"""\b(def|class) +\w+\[|^\s*type +\w+(\[.*\])? *=
        |\b[rR]?[fF][rR]?(?P<q>["'])((?!(?P=q)).)*\{[^{}\n]*((?P=q).*(?P=q)|\\)[^{}\n]*\}""",
    (3, 14): r"""\b[rR]?t[rR]?["'].*\{|^\s*except\*? +[\w.]+ *,.*:""",
    (3, 15): r"^\s*lazy +(import|from)\b|[\[{(] *\*.* for .* in ",
}


@dataclass(frozen=True)
class Typed:
    """What a student typed in a notebook. Outputs are never trusted, so none is kept."""

    code: Sequence[str]
    prose: Sequence[str] = ()  # one key turns a code cell into Markdown
    ids: Sequence[str] = ()  # of the code cells
    python: Sequence[int] = ()  # the version that last ran it
    ran: Sequence[int] = ()  # the code cells which that version ran without a syntax error
    written: dict[str, str] = field(default_factory=dict)  # answers in words, by question


@dataclass(frozen=True)
class Statement:
    source: str
    node: ast.stmt | None = None
    broken: str = ""  # if there is no node, the status that says why
    unquoted: bool = False  # an answer in words, which was given its quotes here


def statements(typed: Typed) -> Iterator[Statement]:
    newer = tuple(typed.python) > sys.version_info[:2]
    for n, cell in enumerate(typed.code):
        if not OTHER_CELL.match(cell):
            yield from _read(cell, ran_when_newer=newer and n in typed.ran)


def parse(source: str) -> list[ast.stmt] | None:
    """None if it is not Python. Jupyter's magics and shell commands are passed over."""
    with warnings.catch_warnings(action="ignore"):
        for text in (source, MAGIC.sub(r"\1pass", TIMED.sub(r"\1", source))):
            try:
                return ast.parse(text).body
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
    return None


def _read(source: str, ran_when_newer: bool) -> Iterator[Statement]:
    if (nodes := parse(source)) is not None:
        yield from (_whole(part) for node in nodes for part in _apart(node))
        return
    parts = NEXT_STATEMENT.split(source)
    if len(parts) == 1 and not BLOCK.match(source):
        parts = [line.strip() for line in source.splitlines()]
    if parts != [source]:
        yield from (statement for part in parts for statement in _read(part, ran_when_newer))
    elif mended := _mended(source):
        yield mended
    else:
        is_new = ran_when_newer or _looks_newer(source)
        yield Statement(source, broken="newer Python" if is_new else "syntax error")


def _apart(node: ast.stmt) -> list[ast.stmt]:
    match node:
        case ast.Import(modules):  # so that a missing one does not cost the others
            return [ast.Import([module]) for module in modules]
        case ast.Assign([ast.Name(name)], ast.Tuple([value])) if ANSWER_NAME.fullmatch(name):
            node.value = value  # a stray comma
    return [node]


def _whole(node: ast.stmt, unquoted: bool = False) -> Statement:
    level: list[ast.AST] = [node]
    for _ in range(DEEPEST):
        level = [child for parent in level for child in ast.iter_child_nodes(parent)]
    with suppress(ValueError):  # a number too long to print
        if not level:
            return Statement(ast.unparse(node), node, unquoted=unquoted)
    return Statement("…", broken="syntax error")


def _mended(line: str) -> Statement | None:
    """An answer with Chinese punctuation, √ or %, or in words with no quotes."""
    plain = unicodedata.normalize("NFKC", line).translate(TYPED_IN_CHINESE)
    plain = re.sub(r"√ *([\d.]+)", r"sqrt(\1)", plain).replace("√", "sqrt")
    plain = re.sub(r"([\d.]+) *%", r"(\1 / 100)", plain)
    if not (answer := ANSWER_LINE.fullmatch(plain)):
        return None
    name, words = answer[1], answer[2].partition("#")[0].strip()
    for text in (answer[2], words.rstrip(".,;"), "..." * (not words)):
        if nodes := parse(f"{name} = {text}"):
            return _whole(_apart(nodes[0])[0])
    if re.fullmatch(r"[\w\s,\"'\[\]]+", words) and (nodes := parse(f"{name} = {words!r}")):
        return _whole(nodes[0], unquoted=True)
    return None


def _looks_newer(source: str) -> bool:
    signs = [sign for version, sign in NEW_SYNTAX.items() if version > sys.version_info[:2]]
    return any(re.search(re.sub(r"\n +", "", sign), source[:5000], re.MULTILINE) for sign in signs)
