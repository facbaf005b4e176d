"""Markdown to Word or LaTeX, through pandoc."""

import io
import re
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from ..wording import refusal
from .style import is_wide

# No raw HTML or TeX, and no citations, smart quotes or other readings of what a user typed.
READER = "markdown_strict-raw_html+pipe_tables+tex_math_dollars+all_symbols_escapable"
READING = ["-f", READER, "--columns=1"]  # so that every table takes its widths from its dashes
SYMBOLS = {"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∈": r"\in", "∉": r"\notin", "→": r"\to"}
SYMBOLS |= {"α": r"\alpha", "′": "{}'", "ₜ": "{}_t", "ᵣ": "{}_r", "₂": "{}_2", "√": r"\surd"}
SYMBOLS |= {"✗": r"\times", "✓": r"\checkmark", "−": "-", "≈": r"\approx"}  # not in TeX's text font
IN_PROGRAMS = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "→": "->", "−": "-"})
PREAMBLE = [
    r"\renewcommand{\arraystretch}{1.25}\AddToHook{env/verbatim/begin}{\small}",
    r"\AtBeginDocument{\raggedright\let\\\newline\interlinepenalty=10000}",  # whole paragraphs
]
LINES = "".join(
    f'<w:{side} w:val="single" w:sz="4" w:color="808080"/>' for side in ("top", "bottom", "insideH")
)
SIDES = ("top", "right", "bottom", "left")
MARGINS = " ".join(f'w:{side}="1134"' for side in SIDES)
MARGINS += ' w:header="567" w:footer="567" w:gutter="0"'
A4 = f'<w:pgSz w:w="11906" w:h="16838"/><w:pgMar {MARGINS}/>'
OFFICE = "http://schemas.openxmlformats.org"
FOOTER = (  # the page's number
    f'<w:ftr xmlns:w="{OFFICE}/wordprocessingml/2006/main"><w:p><w:pPr><w:jc w:val="center"/>'
    '</w:pPr><w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple></w:p></w:ftr>'
)
FOOTER_USED = '<w:footerReference w:type="default" r:id="rId90"/>'
FOOTER_LINK = (
    f'<Relationship Id="rId90" Type="{OFFICE}/officeDocument/2006/relationships/footer" '
    'Target="footer1.xml"/>'
)
WORD_STYLES = {  # changes to pandoc's own: A4, ruled tables, and print that is small and black
    r"<w:sectPr ?/>|<w:sectPr>.*?</w:sectPr>": f"<w:sectPr>{FOOTER_USED}{A4}</w:sectPr>",
    r'(<Relationship [^>]*Target="styles.xml")': rf"{FOOTER_LINK}\1",
    # No page ends inside a paragraph, which may be a question with its room, or inside a table.
    r'(w:styleId="BodyText".*?<w:pPr>)': r"\1<w:keepLines/>",
    r'(w:styleId="Compact".*?<w:pPr>)': r"\1<w:keepNext/>",
    r'(w:styleId="VerbatimChar".*?<w:sz w:val=")\d+': r"\g<1>17",
    r'(w:styleId="Table".*?<w:tblInd [^>]*>)': rf"\1<w:tblBorders>{LINES}</w:tblBorders>",
    r'(<w:rPrDefault>.*?<w:sz w:val=")\d+': r"\g<1>21",
    r'w:before="180" w:after="180"': 'w:before="80" w:after="80"',
    r'w:(ascii|hAnsi)Theme="\w+"': r'w:\1="Times New Roman"',
    r"<w:color [^>]*>": "",
    r'w:eastAsia="en-US"': 'w:eastAsia="zh-CN"',
}


def find_pandoc() -> str:
    if not (program := shutil.which("pandoc")):
        raise refusal(
            "Word and LaTeX files need pandoc: get it from https://pandoc.org/installing.html, "
            "or write .md or .html, which need nothing."
        )
    return program


def to_word(markdown: str, figures: dict[str, bytes]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in {**figures, "styles.docx": _word_styles()}.items():
            (path := Path(folder, name)).parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        return _run(
            [*READING, "-t", "docx", "-o", "-", "--reference-doc=styles.docx"], markdown, folder
        )


def to_latex(markdown: str) -> bytes:
    """For XeLaTeX, which takes any script."""
    settings = {
        "documentclass": "ctexart" if any(map(is_wide, markdown)) else "article",
        "geometry": "a4paper,margin=2cm",
        "pagestyle": "plain",
        "header-includes": "\n".join(PREAMBLE),
    }
    variables = [f"--variable={name}:{value}" for name, value in settings.items()]
    latex = _run([*READING, "-t", "latex", "-s", "--wrap=none", *variables], markdown).decode(
        "utf-8"
    )
    in_text = {ord(c): rf"\texorpdfstring{{${code}$}}{{}}" for c, code in SYMBOLS.items()}
    parts = re.split(r"(?s)(\\begin\{verbatim\}.*?\\end\{verbatim\})", latex)
    latex = "".join(
        part.translate(IN_PROGRAMS if n % 2 else in_text) for n, part in enumerate(parts)
    )
    return f"% !TEX program = xelatex\n{latex}".encode()


def _word_styles() -> bytes:
    usual, changed = _run(["--print-default-data-file", "reference.docx"]), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(usual)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for pattern, better in WORD_STYLES.items():
                content = re.sub(pattern.encode(), better.encode(), content, flags=re.DOTALL)
            new.writestr(name, content)
        new.writestr("word/footer1.xml", FOOTER)
    return changed.getvalue()


def _run(arguments: list[str], text: str = "", folder: str | None = None) -> bytes:
    given = text.encode("utf-8", "replace")
    done = subprocess.run([find_pandoc(), *arguments], input=given, capture_output=True, cwd=folder)
    if done.returncode:
        raise refusal("pandoc failed: {why}", why=done.stderr.decode("utf-8", "replace").strip())
    return done.stdout
