"""Move an explorer through its settings, and keep each view for a page to play back."""

import base64
import gzip
import json
import re
from itertools import product
from math import prod
from typing import Any
from urllib.parse import quote

import ipywidgets as ui

from ..wording import say
from .balance import CoinPuzzle, FindTheFake
from .base import Explorer, close_widgets
from .comparing import Compare
from .editing import EditData, TweakValues
from .growing import GrowByHand
from .menus import AnswerFromMenus
from .mixing import MixClasses
from .noise import GenerateData
from .regions import Regions
from .upload import Upload
from .weka_settings import PruneLikeWeka

Stops = dict[str, list[Any]]  # for each control, the values at which it is recorded
Setting = tuple[int, ...]  # for each control, the place of one of its stops

RECORDING = "application/vnd.dtlab.recording+json"
FREE_INPUT = (CoinPuzzle, EditData, GrowByHand, Upload)
MOST_VIEWS = 900
MOST_BYTES = 800_000
# Where every position would be too many, the ones that teach most. A start is always kept.
CHOSEN: dict[type, Stops] = {
    GenerateData: {
        "n": [20, 200, 400],
        "noise": [0, 0.05, 0.1, 0.15, 0.3],
        "balance": [0, 0.5],
        "seed": [0, 1],
    },
    PruneLikeWeka: {
        "confidence": [0.01, 0.05, 0.1, 0.15, 0.35, 0.5],
        "min_leaf": [1, 2, 3, 5, 10, 15, 20],
    },
    Compare: {"tree": []},
    Regions: {"x": [], "y": []},  # another plane has another ladder of α
}
PICTURE = re.compile(r"data:image/svg\+xml;base64,([^\"]*)")
PIECE_STARTS = re.compile(r"(?<=%0A)|(?=<div|<tr)")


def start_recording(shell: Any) -> None:
    """From now on, this IPython shows an explorer as its recording."""
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type(Explorer, lambda explorer: {RECORDING: record(explorer)})


def record(explorer: Explorer) -> dict[str, Any]:
    """Empty if it cannot be recorded. The explorer is left as it was set, but off the screen."""
    if isinstance(explorer, FREE_INPUT) or not (stops := stops_of(explorer)):
        return {}
    close_widgets(explorer.widget)  # or every view would be sent out of the kernel
    controls = {name: explorer.controls[name] for name in stops}
    start = _setting(explorer, stops)
    facts = {
        "controls": [_described(name, controls[name], stops[name]) for name in stops],
        "buttons": {
            name: button.description
            for name, button in explorer.controls.items()
            if name in ("back", "next", "reset")
        },
        "start": start,
        "note": _note(explorer, stops),
    }
    views = {
        setting: explorer.problem or explorer.html
        for setting in _settings(explorer, stops, start)
        if _turn_to(explorer, stops, setting)
    }
    if isinstance(explorer, AnswerFromMenus):  # its Next goes on only from a right answer
        facts["onward"] = {_key(at): _after_next(explorer, stops, at) for at in views}
        facts["exercise"] = explorer.exercise
    _turn_to(explorer, stops, start)
    packed = _packed(views)
    return {**facts, "views": packed} if len(packed) <= MOST_BYTES else {}


def stops_of(explorer: Explorer) -> Stops:
    """Sliders are thinned out until the views are few enough. Empty if that is not enough."""
    controls = {n: c for n, c in explorer.controls.items() if not isinstance(c, ui.Button)}
    stops = {name: _positions(control) for name, control in controls.items()}
    if isinstance(explorer, FindTheFake):
        stops["fake"] = stops["n"]  # its own slider ends at the number of coins
    if isinstance(explorer, MixClasses) and len(controls) > 3:
        counts = {name: c.value for name, c in controls.items() if name != "gini"}
        doubled = {0, 1, 5, 20, *counts.values(), *(2 * n for n in counts.values())}
        stops |= {name: [n for n in stops[name] if n in doubled] for name in counts}
    for name, values in CHOSEN.get(type(explorer), {}).items():
        if name in stops:
            stops[name] = sorted({*values, _value(controls[name])})
    sliders = [name for name, c in controls.items() if _kind(c) == "slider" and name != "step"]
    count, most = (sum, MOST_VIEWS / 2) if _moves_singly(explorer) else (prod, MOST_VIEWS)
    while count(map(len, stops.values())) > most:
        name = max(sliders, key=lambda name: len(stops[name]), default="")
        if len(values := stops.get(name, [])) <= 4:
            return {}
        kept = {*values[::2], values[-1], _value(controls[name])}
        stops[name] = [value for value in values if value in kept]
    return {name: values for name, values in stops.items() if len(values) > 1}


def _note(explorer: Explorer, stops: Stops) -> str:
    if _moves_singly(explorer):
        return say("Here one slider moves at a time. In JupyterLab they all do.")
    controls = {n: c for n, c in explorer.controls.items() if not isinstance(c, ui.Button)}
    if any(len(stops.get(name, [0])) < len(_positions(c)) for name, c in controls.items()):
        return say("JupyterLab has more settings than this page.")
    return ""


def _moves_singly(explorer: Explorer) -> bool:
    return isinstance(explorer, TweakValues) and len(explorer.controls) > 3


def _settings(explorer: Explorer, stops: Stops, start: Setting) -> list[Setting]:
    places = [range(len(values)) for values in stops.values()]
    if _moves_singly(explorer):
        return [(*start[:i], p, *start[i + 1 :]) for i, axis in enumerate(places) for p in axis]
    return list(product(*places))


def _turn_to(explorer: Explorer, stops: Stops, setting: Setting) -> bool:
    """False if a control cannot go there."""
    wanted = [(explorer.controls[n], stops[n][p]) for n, p in zip(stops, setting, strict=True)]
    for control, value in wanted:
        setattr(control, "index" if hasattr(control, "options") else "value", value)
    return all(_value(control) == value for control, value in wanted)


def _after_next(explorer: Explorer, stops: Stops, setting: Setting) -> Setting:
    _turn_to(explorer, stops, setting)
    explorer.controls["next"].click()
    return _setting(explorer, stops)


def _setting(explorer: Explorer, stops: Stops) -> Setting:
    return tuple(stops[name].index(_value(explorer.controls[name])) for name in stops)


def _key(setting: Setting) -> str:
    return ",".join(map(str, setting))


def _kind(control: ui.Widget) -> str:
    return {ui.Checkbox: "tick", ui.Dropdown: "dropdown"}.get(type(control), "slider")


def _value(control: ui.Widget) -> Any:
    return control.index if hasattr(control, "options") else control.value


def _positions(control: ui.Widget) -> list[Any]:
    if hasattr(control, "options"):
        return list(range(len(control.options)))
    if _kind(control) == "tick":
        return [False, True]
    steps = range(round((control.max - control.min) / control.step) + 1)
    return sorted({control.value, *(round(control.min + i * control.step, 10) for i in steps)})


def _described(name: str, control: ui.Widget, values: list[Any]) -> dict[str, Any]:
    if hasattr(control, "options"):
        words = [control.options[index][0] for index in values]
    else:
        words = [format(value, getattr(control, "readout_format", "")) for value in values]
    kind = _kind(control) if control.description else "hidden"
    return {"name": name, "kind": kind, "label": control.description, "stops": words}


def _packed(views: dict[Setting, str]) -> str:
    """Views share most of their lines, so each is kept once. Base64 would hide the likeness."""
    pieces: dict[str, int] = {}
    recipes = {}
    for setting, view in views.items():
        text = PICTURE.sub(lambda found: _as_text(found[1]), view)
        numbers = [pieces.setdefault(piece, len(pieces)) for piece in PIECE_STARTS.split(text)]
        recipes[_key(setting)] = numbers
    content = json.dumps([list(pieces), recipes], ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(content.encode("utf-8"), mtime=0)).decode("ascii")


def _as_text(picture: str) -> str:
    return "data:image/svg+xml," + quote(base64.b64decode(picture), safe=" =/:,")
