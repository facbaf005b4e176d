"""The `dtlab` command. Each module here adds its commands, and only parses their arguments."""

import argparse
import io
import sys
from collections.abc import Sequence

from .. import __version__
from ..wording import DtlabError, speaking
from . import course, export, homework, solve

GROUPS = (course, export, solve, homework)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            narrow = "?" in "≤─天".encode(stream.encoding, "replace").decode(stream.encoding)
            stream.reconfigure(encoding="utf-8" if narrow else None, errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="dtlab", description="A course on decision trees.")
    parser.add_argument("--version", action="version", version=f"dtlab {__version__}")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for group in GROUPS:
        group.add_commands(commands)

    words = list(sys.argv[1:] if argv is None else argv)
    end = words.index("--") if words[:1] == ["start"] and "--" in words else len(words)
    arguments = parser.parse_args(words[:end], argparse.Namespace(jupyter=words[end + 1 :]))
    if arguments.command is None:
        parser.print_help()
        return 0
    try:
        with speaking(getattr(arguments, "lang", None) or "en"):
            return arguments.run(arguments) or 0
    except (DtlabError, OSError) as error:
        print(f"dtlab: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
