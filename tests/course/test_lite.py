"""What a JupyterLite is made of, and carrying work. tests/browser has it running."""

import contextlib
import hashlib
import io
import json
import os
import re
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import dtlab
from dtlab.cli import main
from dtlab.course.lab import last_worked_on
from dtlab.course.lite.carrying import bring_back, files_in, take_away
from dtlab.course.lite.contents import Contents
from dtlab.course.lite.packages import FROM_PYODIDE, RUNTIME, pyodide_files, wheels, zipped
from dtlab.course.site import editions_of, site_pages
from dtlab.data.bundled import lessons

FIRST, SECOND = "00_start_here.ipynb", "01_trees_as_rules.ipynb"
PROGRESS = ".dtlab-progress.json"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def lesson(code, prose=""):
    return nbformat.writes(new_notebook(cells=[new_markdown_cell(prose), new_code_cell(code)]))


def test_only_the_lessons_and_what_they_name_are_published(tmp_path):
    code = (
        "%time import helper\nread('data/a b.csv'), '../outside.csv', '.secret', 'x' * 999, '\\0'"
    )
    named = ["data/a b.csv", "b.csv", "my picture.png", "dtlab_exercises.py"]
    others = ["roster.csv", "week3.py", "data/c.csv", ".secret", PROGRESS, "../outside.csv"]
    write(course := tmp_path / "course", dict.fromkeys(named + others, ""))
    write(course, {"helper.py": "import sklearn.tree\nopen('b.csv')"})
    write(course, {"01_a.ipynb": lesson(code, "![](my%20picture.png) Edit `roster.csv`.")})
    contents = Contents(editions_of(course))
    assert contents.extras == sorted([*named, "helper.py"]) and "sklearn" in contents.imports


def test_a_page_links_to_the_published_copy_of_a_file(tmp_path):
    links = ["data/a%20b.csv#top", "02_b.html", "#here", "https://example.org/a.csv"]
    prose = " ".join(f"[link]({link})" for link in links).replace(".html", ".ipynb")
    files = {"01_a.ipynb": lesson("", prose), "02_b.ipynb": lesson(""), "data/a b.csv": ""}
    write(tmp_path, files | {f"zh/{name}": content for name, content in files.items()})
    assert Contents(editions_of(tmp_path)).extras == ["data/a b.csv", "zh/data/a b.csv"]
    pages = site_pages(tmp_path, still=True, lite=True)
    for page, there in ("01_a.html", "./lite/files/"), ("zh/01_a.html", "../lite/files/zh/"):
        assert re.findall('href="([^"]*)">link<', pages[page]) == [there + links[0], *links[1:]]


@pytest.mark.parametrize("named", ["hw/assignment.json", "hw/keys/1.html", None])
def test_no_key_is_published(tmp_path, capsys, named):
    write(tmp_path, {"roster.csv": "student_id,name\n1,Ann", "01_a.ipynb": lesson(repr(named))})
    main(["assign", "entropy", "--roster", f"{tmp_path}/roster.csv", "--out", f"{tmp_path}/hw"])
    if not named:
        shutil.copy(tmp_path / "hw/keys/1.ipynb", tmp_path)
    assert main(["export", f"{tmp_path}/site", "--course", str(tmp_path), "--lite"]) == 2
    assert ("answers" if named else "is a key") in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_the_wheels_are_plain_python_and_tell_nothing_of_this_computer():
    made = wheels()
    assert {f"dtlab-{dtlab.__version__}-py3-none-any.whl"} < made.keys()
    for content in made.values():
        archive = zipfile.ZipFile(io.BytesIO(content))
        for name in archive.namelist():
            assert not name.endswith((".so", ".pyd", ".pyc", ".ipynb", "direct_url.json"))
            assert os.fsencode(dtlab.__path__[0]) not in archive.read(name)


@pytest.fixture
def pyodide(tmp_path):
    needs = dict.fromkeys([*FROM_PYODIDE, "numpy", "scipy", "astropy"], [])
    needs |= {"pandas": ["numpy"], "scikit-learn": ["SciPy"]}
    packages = {
        name: {
            "file_name": f"{name}.whl",
            "sha256": hashlib.sha256(name.encode()).hexdigest(),
            "depends": depends,
            "imports": [name.replace("scikit-", "sk")],
        }
        for name, depends in needs.items()
    }
    lock = json.dumps({"info": {"version": "0.27.7"}, "packages": packages})
    write(tmp_path, {f"{name}.whl": name for name in needs} | dict.fromkeys(RUNTIME, "x"))
    write(tmp_path, {"pyodide-lock.json": lock})
    return tmp_path


def test_only_what_the_course_needs_of_pyodide_is_copied(pyodide):
    files = pyodide_files(pyodide, {"sklearn", "math"})
    listed = json.loads(files["pyodide-lock.json"])["packages"]
    assert listed.keys() == {*FROM_PYODIDE, "numpy", "scipy", "scikit-learn"}
    assert files.keys() == {*RUNTIME, "pyodide-lock.json", *(f"{name}.whl" for name in listed)}


@pytest.mark.parametrize(
    "spoilt, cause",
    [
        ({"numpy.whl": "cut short"}, "damaged: numpy.whl"),
        ({"pyodide.js": ""}, "damaged: pyodide.js"),
        ({"pyodide-lock.json": "[]"}, "does not hold Pyodide 0.27.7"),
        ({"pyodide-lock.json": '{"info": {"version": "0.29.0"}, "packages": {}}'}, "0.27.7"),
    ],
)
def test_another_pyodide_or_a_broken_one_is_refused(pyodide, spoilt, cause):
    write(pyodide, spoilt)
    with pytest.raises(dtlab.DtlabError, match=cause):
        pyodide_files(pyodide, ())


@pytest.fixture
def browsers(tmp_path):
    """Two copies of a published course, as Python sees it in the browser."""
    files = Contents({lang: lessons(lang)[:2] for lang in ("en", "zh")}).files | {"t.csv": "new"}
    for name in "ab":
        write(tmp_path / name, files)
        for path in files_in(tmp_path / name).values():
            os.utime(path, (0, 0))
    return tmp_path / "a", tmp_path / "b"


def answer(folder, name, text):
    write(folder, {name: (folder / name).read_bytes().replace(b"answer = ...", text, 1)})


def progress(**exercises):
    return json.dumps({"format": "dtlab progress", "version": 1, "exercises": exercises})


def contents(folder):
    return {name: path.read_bytes() for name, path in files_in(folder).items()}


def test_work_from_two_computers_is_put_together_and_none_is_lost(browsers):
    here, there = browsers
    answer(there, FIRST, b"answer = 'there'")
    answer(here, FIRST, b"answer = 'here'")
    answer(here, SECOND, b"answer = 'only here'")
    write(there, {PROGRESS: progress(a="tried", b="right"), "树.png": "x", "t.csv": "old"})
    os.utime(there / "t.csv", (0, 0))  # as an earlier export had it
    write(here, {PROGRESS: progress(a="right", c="tried")})
    before = contents(here)
    assert f"kept as replaced/{FIRST}." in bring_back(packed := take_away(there), here)
    after = contents(here)
    assert b"'there'" in after[FIRST] and after[f"replaced/{FIRST}"] == before[FIRST]
    assert (after[SECOND], after["树.png"], after["t.csv"]) == (before[SECOND], b"x", b"new")
    assert json.loads(after[PROGRESS])["exercises"] == {"a": "right", "b": "right", "c": "tried"}
    assert "kept as" not in bring_back(packed, here) and contents(here) == after


@pytest.mark.parametrize("lang, inside", [("en", ""), ("zh", "zh/")])
def test_a_zipped_folder_of_dtlab_start_comes_back(browsers, tmp_path, lang, inside):
    here = browsers[0]
    main(["copy", str(tmp_path / "mine"), "--lang", lang])
    answer(tmp_path / "mine", FIRST, b"answer = 'at home'")
    answer(here, inside + SECOND, b"answer = 'in the browser'")
    shutil.make_archive(tmp_path / "mine", "zip", tmp_path, "mine")
    assert "kept as" not in bring_back((tmp_path / "mine.zip").read_bytes(), here)
    after = contents(here)
    assert b"at home" in after[inside + FIRST] and b"in the browser" in after[inside + SECOND]


def test_work_that_went_home_and_came_back_undoes_no_correction(browsers, tmp_path, capsys):
    here, there = browsers
    answer(there, FIRST, b"answer = 'there'")
    zipfile.ZipFile(io.BytesIO(take_away(there))).extractall(tmp_path / "home")
    assert main(["copy", str(tmp_path / "home/dtlab-work")]) == 0
    assert "Newer lessons" not in capsys.readouterr().out
    assert main(["copy", str(tmp_path / "home/dtlab-work/zh")]) == 2
    assert "--lang zh" in capsys.readouterr().err
    shutil.make_archive(tmp_path / "home", "zip", tmp_path / "home")

    corrected = json.loads((here / SECOND).read_bytes())
    corrected["cells"][0]["source"], corrected["metadata"]["dtlab-exported"] = "corrected", "later"
    write(here, {SECOND: json.dumps(corrected), "t.csv": "corrected"})
    os.utime(here / "t.csv", (0, 0))
    before = contents(here)
    assert "Yours are replaced/t.csv." in bring_back((tmp_path / "home.zip").read_bytes(), here)
    changed = dict(contents(here).items() - before.items())
    assert changed == {FIRST: (there / FIRST).read_bytes(), "replaced/t.csv": b"new"}


def test_work_that_goes_home_gets_no_lesson_that_its_teacher_dropped(browsers, tmp_path):
    (browsers[0] / FIRST).unlink()
    zipfile.ZipFile(io.BytesIO(take_away(browsers[0]))).extractall(tmp_path)
    home = tmp_path / "dtlab-work"
    assert last_worked_on(home) == SECOND and main(["copy", str(home)]) == 0
    assert [path.name for path in home.glob("*.ipynb")] == [SECOND]
    with contextlib.chdir(home):
        assert "○\u00a01.1" in (shown := repr(dtlab.progress())) and "2.1" not in shown


def test_chinese_lessons_go_to_zh_but_chinese_homework_moves_nothing(browsers):
    here, there = browsers
    answer(there, FIRST, b"answer = 'English'")
    answer(there, f"zh/{FIRST}", b"answer = 'Chinese'")
    write(there, {"id3-1.ipynb": '{"metadata": {"dtlab": {"lang": "zh"}}}'})
    shutil.rmtree(here / "zh")
    bring_back(take_away(there / "zh"), here)
    assert b"'Chinese'" in contents(here)[f"zh/{FIRST}"]
    bring_back(take_away(there), here)
    assert b"'English'" in contents(here)[FIRST] and "id3-1.ipynb" in contents(here)


def dated(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    "packed, cause",
    [
        (b"", "not a zip"),
        (zipped({"a.ipynb": b"{}" * 99})[:-30], "not a zip"),
        (dated({"notes.txt": ""}), "not a zip of a course"),
        (dated({"a.ipynb": "", "../b.ipynb": ""}), "not a zip of a course"),
        (dated({"a.ipynb": "", PROGRESS: progress().replace("1", "2")}), "newer dtlab"),
    ],
    ids=range(5),
)
def test_what_cannot_be_brought_back_changes_nothing(browsers, packed, cause):
    write(here := browsers[0], {PROGRESS: progress(a="right")})
    before = contents(here.parent)
    with pytest.raises(dtlab.DtlabError, match=cause):
        bring_back(packed, here)
    assert contents(here.parent) == before
