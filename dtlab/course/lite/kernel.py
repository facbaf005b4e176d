"""In the browser: keep Python's folder the same as the one that the student sees.

Python's files last only as long as it runs. So before each cell or move the page sends what has
changed on its side, and afterwards it stores what has changed here. See extension/kernel.js.
"""

import base64
import logging
import os
from pathlib import Path
from typing import Any

from ...wording import DtlabError, speaking
from .carrying import bring_back, files_in, take_away

ROOT = Path("/course")


class Mirror:
    def __init__(self, channel: Any) -> None:
        self.channel, self.stamps = channel, _stamps()
        channel.on_msg(lambda message: self.answer(**message["content"]["data"]))

    def answer(self, files: dict[str, Any], lang: str, task: str = "", zip: str = "") -> None:
        """`files` has each changed file's bytes and date, or None for one that is gone."""
        reply = {}
        try:
            for name, stored in files.items():
                self.receive(name, stored)
            with speaking(lang):
                if task == "take":
                    reply["zip"] = base64.b64encode(take_away(ROOT)).decode()
                elif task == "bring":
                    reply["news"] = bring_back(base64.b64decode(zip), ROOT)
        except (DtlabError, OSError) as error:
            reply["refusal"] = str(error)
        finally:  # the page waits for this
            self.channel.send({"files": self.changes(), **reply})

    def receive(self, name: str, stored: tuple[str, float] | None) -> None:
        path = ROOT / name
        if stored:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(base64.b64decode(stored[0]))
            os.utime(path, (stored[1], stored[1]))  # `dtlab start` opens the newest lesson
            self.stamps[name] = _stamp(path)
            return
        for gone in [each for each in self.stamps if f"{each}/".startswith(f"{name}/")]:
            (ROOT / gone).unlink(missing_ok=True)
            del self.stamps[gone]

    def changes(self) -> dict[str, str | None]:
        before, self.stamps = self.stamps, _stamps()
        changed = (name for name, stamp in self.stamps.items() if stamp != before.get(name))
        written = {name: base64.b64encode((ROOT / name).read_bytes()).decode() for name in changed}
        return dict.fromkeys(before.keys() - self.stamps.keys()) | written


async def start(shell: Any, course: str, folder: str) -> None:
    """`course` is the address of the site's files, and `folder` the one that the notebook is in."""
    from comm import get_comm_manager
    from pyodide.http import pyfetch

    await (await pyfetch(course, cache="no-cache")).unpack_archive(extract_dir=ROOT)
    for path in files_in(ROOT).values():
        os.utime(path, (0, 0))  # see carrying.NO_DATE
    (ROOT / folder).mkdir(parents=True, exist_ok=True)
    os.chdir(ROOT / folder)
    get_comm_manager().register_target("dtlab", _mirror)
    fonts = logging.getLogger("matplotlib.font_manager")  # which builds its cache at every start
    fonts.addFilter(lambda record: "font cache" not in record.getMessage())
    shell.reset()  # so that the student's first cell is the first in the history
    shell.execution_count = 0


def _mirror(channel: Any, _opening: object) -> None:
    Mirror(channel)


def _stamps() -> dict[str, tuple[int, ...]]:
    return {name: _stamp(path) for name, path in files_in(ROOT).items()}


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
