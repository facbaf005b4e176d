"""What each platform's export says, what its import needs, and the steps to upload it."""

import re
from enum import Enum, auto
from pathlib import Path

from ...wording import say
from ..class_list import ClassList, Entry, headed
from ..identities import PARTICIPANT, heading_key
from ..marking.adjustments import read_mark

MOST_POINTS = "maximumgrade 最高分 最高成绩 最高成績 满分"
POINTS_IN_HEADING = re.compile(r"(?i)(?:\[[^\]]*?[:：] ?(?:up to )?|out of |满分[:：]? ?)([\d.,]+)")
MOODLE_COLUMN = re.compile(r" \((Real|分数)\)$|^Last downloaded|^上次下载|本[课課]程下[载載]")
BLACKBOARD_COLUMN = re.compile(r"\| ?\d+$")
EXCUSED = re.compile(r"(?i)\bex\b|exempt|excused|免")
# Moodle's worksheet, in English and in the Chinese of several releases.
LATE = re.compile(r"\blate\b|[迟遲]交? ?\d|之后")
ABOUT_CHANGES = re.compile(r"modified|changed|修改|更改|[变變]更")


class Platform(Enum):
    MOODLE_WORKSHEET = auto()
    MOODLE_GRADEBOOK = auto()
    CANVAS = auto()
    BLACKBOARD = auto()
    CHAOXING = auto()
    OTHER = auto()


def platform_of(sheet: ClassList) -> Platform:
    headings = sheet.headings
    if any(PARTICIPANT.match(entry.cells[h]) for entry in sheet.entries for h in sheet.ids):
        return Platform.MOODLE_WORKSHEET
    if any(map(MOODLE_COLUMN.search, headings)):
        return Platform.MOODLE_GRADEBOOK
    if headings[:2] == ["Student", "ID"] or headings[:3] == ["LastName", "FirstName", "ID"]:
        return Platform.CANVAS
    if any(map(BLACKBOARD_COLUMN.search, headings)):
        return Platform.BLACKBOARD
    return Platform.CHAOXING if {"学号/工号", "作业批语"} <= {*headings} else Platform.OTHER


def needed_columns(platform: Platform, headings: list[str]) -> list[str]:
    """Those that the import looks for, besides IDs and names. None of them holds a mark."""
    if platform is Platform.MOODLE_WORKSHEET:
        return [h for h in headings if re.search(r"^Last modified|^(上次|最[后後近])修改", h)]
    if platform is Platform.CANVAS and "Section" in headings:
        return headings[: headings.index("Section") + 1]
    if platform is Platform.BLACKBOARD:
        return [heading for heading in headings[:4] if not BLACKBOARD_COLUMN.search(heading)]
    if platform is Platform.CHAOXING and "分数" in headings:  # it may go by the column's place
        return headings[: headings.index("分数")]
    return []


def most_points(sheet: ClassList, heading: str) -> float | None:
    """What a column is out of. Moodle's gradebook does not say."""
    said = POINTS_IN_HEADING.findall(heading)
    said += [cells.get(heading, "") for cells in sheet.below_header]  # Canvas
    said += [sheet.entries[0].cells[h] for h in headed(sheet.headings, MOST_POINTS)]
    return next(filter(None, map(read_mark, said)), None)


def may_replace(platform: Platform, cell: str) -> bool:
    """A word may excuse the student. Blackboard's own, in any language, say that work awaits."""
    if platform is Platform.BLACKBOARD:
        return not EXCUSED.search(cell)
    awaiting = ("", "-", "needs grading", "needs marking")
    return cell.casefold() in awaiting or read_mark(cell) is not None


def was_late(row: Entry) -> bool:
    """By Moodle's worksheet, which allows for any extension."""
    return any(LATE.search(row.cells[h]) for h in headed(row.cells, "status 状态 狀態"))


def is_locked(row: Entry) -> bool:
    cells = (cell for h, cell in row.cells.items() if ABOUT_CHANGES.search(heading_key(h)))
    return any(cell in ("No", "否", "不") for cell in cells)


def marks_steps(platform: Platform, path: Path, key: str, column: str) -> list[str]:
    """`key` is the column by which to find the students."""
    if platform is Platform.MOODLE_WORKSHEET:
        return [
            say("Have Moodle in the language in which you downloaded the worksheet."),
            say(
                "On the assignment's page of submissions, choose “Upload grading worksheet”, and "
                "give it {path}",
                path=path,
            ),
            say(
                "Tick “Allow updating records that have been modified more recently in Moodle "
                "than in the spreadsheet”, or Moodle skips marks. Upload, and confirm."
            ),
        ]
    if platform is Platform.MOODLE_GRADEBOOK:
        return [
            say(
                "In Moodle's Grades, choose Import, then “CSV file”, and give it {path}", path=path
            ),
            say(
                "Identify users by '{key}', and map '{column}' to its grade item. From then on, "
                "these marks can be changed only in the gradebook, and not by a worksheet.",
                key=key,
                column=column,
            ),
        ]
    if platform is Platform.CANVAS:
        return [
            say("In Canvas's Grades, choose Import, and give it {path}", path=path),
            say("Check the changes that it lists, and save them."),
        ]
    if platform is Platform.BLACKBOARD:
        return [
            say(
                "In the Grade Center, choose Work Offline, then Upload, and give it {path}",
                path=path,
            ),
            say("Tick '{column}', and submit.", column=column),
        ]
    return [say("Import {path} into your platform.", path=path)]


def feedback_step(platform: Platform, path: Path) -> str:
    if platform in (Platform.MOODLE_WORKSHEET, Platform.MOODLE_GRADEBOOK):
        return say(
            "Last, on the assignment's page of submissions, choose “Upload multiple feedback "
            "files in a zip”, and give it {path}",
            path=path,
        )
    if platform is Platform.CANVAS:
        return say(
            "Last, on the assignment's page, choose “Re-Upload Submissions”, and give it {path}",
            path=path,
        )
    return say("Send each student their own page from {path}", path=path)
