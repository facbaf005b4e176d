"""What Python needs in the browser: compiled packages from Pyodide, and the rest from here."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ... import __version__
from ...data.bundled import folder
from ...wording import listing, refusal

PYODIDE = "0.27.7"  # the one that is tested
MAKERS = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE}/full/pyodide.js"
LOCK = "pyodide-lock.json"
RUNTIME = ("pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip")
# The first five are the kernel's own. Naming them lets the browser fetch all at once.
FROM_PYODIDE = ("micropip", "ssl", "sqlite3", "jedi", "ipython", "pandas", "matplotlib")
FROM_HERE = ("anywidget", "chardet", "graphviz", "ipywidgets", "jinja2", "latex2mathml")
# Pyodide has the first two, and the others are only JavaScript.
NOT_FROM_HERE = ("ipython", "traitlets", "jupyterlab-widgets", "widgetsnbextension")
COMPILED = (".pyc", ".so", ".pyd")  # each of these packages has the same in plain Python


def wheels() -> dict[str, bytes]:
    """Packed from what is installed, so the browser has this very dtlab, and nothing is fetched."""
    package = Path(__file__).parents[2]
    own = {f"dtlab/{p.relative_to(package).as_posix()}": p for p in package.rglob("*")}
    own = {name: path for name, path in own.items() if not name.startswith("dtlab/notebooks/")}
    own |= {f"dtlab/datasets/{path.name}": path for path in folder("datasets").iterdir()}
    found = [_wheel("dtlab", __version__, own)]
    for name in sorted(_with_requirements(FROM_HERE)):
        installed = distribution(name)
        files = {file.as_posix(): Path(file.locate()) for file in installed.files or ()}
        found.append(_wheel(name, installed.version, files))
    return dict(found)


def pyodide_files(source: Path, imported: Iterable[str]) -> dict[str, bytes]:
    """The part of an unpacked Pyodide that dtlab needs, and whatever else the course imports."""
    try:
        lock = json.loads((source / LOCK).read_bytes())
        version, packages = lock["info"]["version"], lock["packages"]
    except (OSError, ValueError, LookupError, TypeError):
        version = None
    if version != PYODIDE:
        raise refusal(
            "'{path}' does not hold Pyodide {version}. Unpack pyodide-{version}.tar.bz2 from "
            "Pyodide's releases, and name the folder that has {lock}.",
            path=source,
            version=PYODIDE,
            lock=LOCK,
        )
    wanted = [*FROM_PYODIDE, *(n for n, p in packages.items() if {*p["imports"]} & {*imported})]
    needed, files, lacking = {}, {}, []
    for name in wanted:  # which grows by each one's own needs
        if name not in packages:
            lacking.append(name)
        elif name not in needed:
            needed[name] = packages[name]
            wanted += map(canonicalize_name, packages[name]["depends"])
    sums = dict.fromkeys(RUNTIME) | {each["file_name"]: each["sha256"] for each in needed.values()}
    for name, expected in sums.items():
        files[name] = (source / name).read_bytes() if (source / name).is_file() else b""
        if not files[name] or expected not in (None, hashlib.sha256(files[name]).hexdigest()):
            lacking.append(name)
    if lacking:
        raise refusal(
            "In '{path}', these are missing or damaged: {names}. Unpack the whole of Pyodide.",
            path=source,
            names=listing(lacking),
        )
    # A package that the lock lists is looked for nowhere else.
    return files | {LOCK: json.dumps(lock | {"packages": needed}).encode()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, so an export changes only what has changed."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _with_requirements(names: Iterable[str]) -> set[str]:
    found, waiting = set(NOT_FROM_HERE), list(names)
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found.add(name)
            needs = map(Requirement, distribution(name).requires or ())
            waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return found.difference(NOT_FROM_HERE)


def _wheel(name: str, version: str, paths: Mapping[str, Path]) -> tuple[str, bytes]:
    """Of what pip recorded only the licences are kept: the rest tells of the teacher's computer."""
    stem = f"{name.replace('-', '_')}-{version}"
    files = {
        place: path.read_bytes()
        for place, path in paths.items()
        if path.is_file() and path.suffix not in COMPILED and not place.startswith("..")
        if ".dist-info/" not in place or "licen" in place.lower()
    }
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files[f"{stem}.dist-info/METADATA"] = about.encode()
    return f"{stem}-py3-none-any.whl", zipped(files)
