"""The five assignments. Each module asks its questions and works their solutions."""

from ...wording import choices, refusal
from . import c45, cart, entropy, id3, regression
from .draft import Assignment

MODULES = {"entropy": entropy, "id3": id3, "c45": c45, "regression": regression, "cart": cart}


def find_assignment(name: str) -> Assignment:
    """In the current language."""
    if not isinstance(name, str) or name not in MODULES:
        hint = choices(name, MODULES)
        raise refusal("There is no assignment '{name}'. {hint}", name=name, hint=hint)
    return MODULES[name].assignment()
