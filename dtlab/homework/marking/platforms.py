"""How learning platforms name a student's file, and how they take feedback back."""

import re
from dataclasses import dataclass

# Each is matched at the start of a part of the path.
PATTERNS = {
    "Moodle": r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+",
    "Blackboard": r"(?P<name>.+?)_[^\W\d_]+_(?P<time>\d{4}(-\d\d){5})(?=_|\.txt$)",
    "Canvas": r"(?P<name>[^\W_]+)(?P<late>_LATE)?_(?P<number>\d+|(?<=^anon_)[^\W_]+)"
    r"(_\d+_|_(?=(text|link)\.html$))",
}


@dataclass(frozen=True)
class Label:
    """What a platform put in front of a file's own name. The student cannot change it."""

    platform: str
    text: str
    name: str  # on Blackboard: the assignment's title, then the username
    number: str = ""
    time: str = ""
    late: bool = False


def label_of(path: str) -> Label | None:
    # The source is last: a teacher's own folder may look like a label.
    source, *parts = path.split("/")
    for part in [*parts, source]:
        for platform, pattern in PATTERNS.items():
            if (found := re.match(pattern, part)) and not (
                platform == "Canvas" and "." not in part
            ):
                fields = found.groupdict("")
                number, time = fields.get("number", ""), fields.get("time", "")
                return Label(
                    platform, found[0], fields["name"], number, time, bool(fields.get("late"))
                )
    return None
