"""Dataclasses as a versioned JSON file, under keys that are written out."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

from ..data.files import write_atomically
from ..wording import refusal

_hints = cache(get_type_hints)


@dataclass(frozen=True)
class Format:
    name: str
    version: int
    keys: Mapping[type, str]  # if a field is renamed, its key stays: write key=field

    def save(self, path: Path, whole: object) -> None:
        stored = {"format": self.name, "version": self.version, **self._stored(whole)}
        text = json.dumps(stored, ensure_ascii=False, default=self._stored)
        write_atomically(path, text.encode("utf-8", "backslashreplace"))

    @contextmanager
    def opened(self, path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
        """The file's version and its keys. A fault in reading those means that it is damaged."""
        try:
            stored = json.loads(path.read_bytes())
            name, version = stored.pop("format"), stored.pop("version")
            if name == self.name and version <= self.version:
                yield version, stored
                return
        except (ValueError, LookupError, TypeError, AttributeError) as fault:
            raise refusal("'{path}' is damaged. Restore it from a copy.", path=path) from fault
        raise refusal(
            "'{path}' was not written by this dtlab or an older one. Upgrade dtlab.", path=path
        )

    def _fields(self, kind: type) -> dict[str, str]:
        return {key.split("=")[0]: key.split("=")[-1] for key in self.keys[kind].split()}

    def _stored(self, part: object) -> dict[str, Any]:
        return {key: getattr(part, name) for key, name in self._fields(type(part)).items()}

    def restored(self, kind: Any, stored: Any) -> Any:
        """`kind` is a class with keys, or a list or dict of one, or one that may be None."""
        if kind in self.keys:
            named = {self._fields(kind)[key]: value for key, value in stored.items()}
            return kind(**{name: self.restored(_hints(kind)[name], v) for name, v in named.items()})
        inner = next((argument for argument in get_args(kind) if argument in self.keys), None)
        if inner is None or stored is None:
            return stored
        if get_origin(kind) is dict:
            return {name: self.restored(inner, value) for name, value in stored.items()}
        if get_origin(kind) is list:
            return [self.restored(inner, value) for value in stored]
        return self.restored(inner, stored)
