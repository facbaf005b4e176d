"""No mark reaches the wrong student without a status."""

import shutil
from random import Random

import pytest
from classroom import Classroom, code_cell, words_of
from platforms import PLATFORMS, Person, download, export, zipped

from dtlab.cli import main

PEOPLE = [Person(n, chinese=n % 3 == 0) for n in range(9)]
WRITTEN = ("code not run", "15")


def outcomes(room, *words):
    return [(row["status"], row["total"]) for row in room.grade("--no-code", *words).values()]


@pytest.fixture(scope="module", params=[*PLATFORMS, "plain roster"])
def course(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("owners")
    if request.param == "plain roster":
        return Classroom(folder, "entropy", {p.id: p.name for p in PEOPLE}), PLATFORMS
    return Classroom(folder, "entropy", export(request.param, PEOPLE)[0]), [request.param]


def by_hand(random, person, name):
    """How a file is named when no platform does it. The sender is always in it somewhere."""
    who = random.choice([person.id, person.name, f"{person.family} {person.given}"])
    return random.choice([f"{who}/{name}", f"{who}_{name}", f"{who}.ipynb"])


@pytest.mark.parametrize("seed", range(25))
def test_shuffled_names_folders_and_platforms(course, seed):
    random, (room, platforms) = Random(seed), course
    platform = random.choice([*platforms, None if room.ids[0] == PEOPLE[0].id else platforms[0]])
    shutil.rmtree(room.inbox)
    files, sent = [{}, {}], {}
    for sender in random.sample(PEOPLE, 7):
        whose = sent[sender] = random.choice(PEOPLE) if random.random() < 0.25 else sender
        notebook = room.notebook(room.record.students[whose.n].stem)
        name = (
            random.choice(["hw", whose.id, "hw (1)", f"hw_{random.choice(PEOPLE).id}"]) + ".ipynb"
        )
        if platform:
            entries = download(platform, sender, name, notebook)
        else:
            entries = {by_hand(random, sender, name): notebook}
        files[len(sent) > 5] |= entries
    inputs = []
    for source, entries in zip(("all", "late"), files, strict=True):
        collector = random.choice(PEOPLE)
        top = random.choice(["", "week3/", f"{collector.name}/", f"{collector.id}/"])
        entries = {top + name: file for name, file in entries.items()}
        if as_zip := random.random() < 0.5:
            room.hand_in(f"{source}.zip", zipped(entries))
        for name, file in {} if as_zip else entries.items():
            room.hand_in(f"{source}/{name}", file)
        inputs.append(room.inbox / (source + ".zip" * as_zip))
    rows = list(room.grade("--no-code", "--start-over", inbox=inputs).values())
    for person, row in zip(PEOPLE, rows, strict=True):
        if row["status"] == "code not run":
            assert sent.get(person) == person and row["total"] == "15", row
        labelled = platform in ("Moodle", "Canvas") or [platform] == platforms == ["Blackboard"]
        if labelled:  # then nothing is in doubt
            expected = "code not run" if sent.get(person) == person else "unclear owner"
            assert row["status"] == (expected if person in sent else "missing"), row


@pytest.mark.parametrize("top", ["Student 000", "2024001"])
def test_a_collectors_folder_takes_nobodys_work(tmp_path, top):
    room = Classroom(tmp_path, "entropy", 5)
    for id in room.ids:
        room.hand_in(
            f"{'late' if id == room.ids[4] else f'all/{top}'}/{id}/hw.ipynb", room.notebook(id)
        )
    grades = room.grade("--no-code", inbox=[room.inbox / "all", room.inbox / "late"])
    assert [(row["status"], row["total"]) for row in grades.values()] == [WRITTEN] * 5


def test_a_conflict_is_reported_until_the_teacher_settles_it(room):
    first, second, _ = room.ids
    room.hand_in(f"{first}/hw.ipynb", room.done(second))
    assert [status for status, _ in outcomes(room)] == ["unclear owner", "missing", "missing"]
    assert "could be from any of Student 000" in words_of(room.out / "summary.html")
    assert outcomes(room, "--owner", f"hw.ipynb={second}")[:2] == [
        ("missing", ""),
        ("graded", "20"),
    ]
    assert outcomes(room)[:2] == [("missing", ""), ("graded", "20")]


@pytest.mark.parametrize(
    "path, owner",
    [
        ("007.ipynb", "007"),
        ("id3-007 (1).ipynb", "007"),
        ("Archer, Ann/week 3.ipynb", "007"),
        ("张三丰作业.ipynb", "2024009"),
        ("3.ipynb", "3"),
        ("hw (3).ipynb", None),
        ("hw0071.ipynb", None),
        ("Archer.ipynb", None),
        ("Annie Archer.ipynb", None),
    ],
)
def test_only_a_whole_identifier_or_name_gives_an_owner(tmp_path, path, owner):
    room = Classroom(tmp_path, "entropy", {"007": "Ann Archer", "3": "张三", "2024009": "张三丰"})
    room.hand_in(path, {"cells": [code_cell("q1 = 1")]})
    assert [id for id, row in room.grade().items() if row["file"]] == [owner] * bool(owner)


def test_a_gradebook_teaches_a_plain_roster_the_usernames(tmp_path):
    room = Classroom(tmp_path, "entropy", {p.id: p.name for p in PEOPLE[:3]})
    for sender, whose in zip(PEOPLE, (0, 2), strict=False):
        for entry in download(
            "Blackboard", sender, "hw.ipynb", room.notebook(room.ids[whose])
        ).items():
            room.hand_in(*entry)
    assert [status for status, _ in outcomes(room)] == ["unclear owner", "missing", "unclear owner"]
    (tmp_path / "gc.xls").write_bytes(export("Blackboard", PEOPLE[:3])[0])
    outcomes(room, "--gradebook", tmp_path / "gc.xls", "--column", "HW")
    assert [status for status, _ in outcomes(room)] == ["code not run", "unclear owner", "missing"]


@pytest.mark.parametrize("word", ["Participant ", "参与人"])
@pytest.mark.parametrize("swapped", [False, True])
def test_namesakes_on_a_platform_wait_for_its_worksheet(tmp_path, word, swapped):
    room = Classroom(tmp_path, "entropy", {"2024001": "王伟", "2024002": "王伟"})
    for n, id in enumerate(room.ids[:: -1 if swapped else 1], 1):
        room.hand_in(f"王伟_{n}_assignsubmission_file/a.ipynb", room.notebook(id))
    assert outcomes(room) == [("unclear owner", "15")] * 2
    rows = [f"{word}{n},王伟,{id}," for n, id in enumerate(room.ids, 1)]
    sheet = tmp_path / "worksheet.csv"
    sheet.write_text("\n".join(["Identifier,Full name,ID number,Grade", *rows]), encoding="utf-8")
    statuses = [status for status, _ in outcomes(room, "--gradebook", sheet)]
    assert statuses == ["unclear owner" if swapped else "code not run"] * 2


def test_elsewhere_only_a_ticket_tells_namesakes_apart(tmp_path):
    room = Classroom(tmp_path, "entropy", {"2024001": "王伟", "2024002": "王伟"})
    room.hand_in("王伟.ipynb", {"cells": [code_cell("q1 = 1")]})
    assert outcomes(room) == [("unclear owner", "")] * 2
    room.hand_in("王伟 (1).ipynb", room.notebook("2024002"))
    assert outcomes(room) == [("unclear owner", ""), WRITTEN]


@pytest.mark.parametrize("copy", ["whole", "old", "zip", "2024000", "A_1_assignsubmission_file"])
def test_a_key_never_counts_as_work(room, copy, capsys):
    if copy == "zip":
        shutil.make_archive(room.inbox / "saved", "zip", room.out)
    elif copy in ("whole", "old"):
        shutil.copytree(room.out if copy == "whole" else room.out / "keys", room.inbox / copy)
    else:
        room.hand_in(
            f"{copy}/hw.ipynb",
            {"cells": [c | {"id": "x"} for c in room.notebook("2024000", "keys")["cells"]]},
        )
    assert outcomes(room) == [("missing", "")] * 3
    assert "Your keys never count as work" in capsys.readouterr().out
    assert "Your keys never count as work" in words_of(room.out / "summary.html")


def test_every_file_that_matches_nobody_is_listed(room, capsys):
    for name in ("scan.pdf", "work.py", "page.html"):
        room.hand_in(name, b"?")
    outcomes(room)
    assert "roster: page.html, scan.pdf, work.py" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-8"])
@pytest.mark.parametrize("name", ["許功蓋", "王五", "李四"])
def test_one_chinese_name_in_a_zip(tmp_path, encoding, name):
    room = Classroom(tmp_path, "entropy", {"1": name, "2": "張三"})
    room.hand_in("all.zip", zipped({f"{name}作業.pdf": b"%PDF"}, encoding))
    assert room.grade("--no-code", inbox=room.inbox / "all.zip")["1"]["file"] == f"{name}作業.pdf"


def test_each_students_own_zip_may_be_named(room):
    room.hand_in(f"{room.ids[0]}.zip", zipped({"hw.ipynb": room.notebook(room.ids[1])}))
    assert main(["grade", str(room.out), str(room.inbox / f"{room.ids[0]}.zip"), "--no-code"]) == 0
    first, second, _ = room.grade(inbox=[]).values()
    assert (first["status"], second["status"]) == ("unclear owner", "missing")
    assert "2024000.zip/hw.ipynb: It could be from" in second["note"]
