"""Find a font with Chinese glyphs, for the formats that cannot leave that to a browser."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from ..wording import DtlabError, say
from .style import is_wide

IN_A_BROWSER = sys.platform == "emscripten"
# Written into a picture that has no glyphs for Chinese, so it is never translated.
NO_FONT = "No Chinese font: install Noto Sans CJK SC (apt install fonts-noto-cjk)"
CJK_FONTS = (
    "Microsoft YaHei",
    "PingFang SC",
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "SimHei",
    "Microsoft JhengHei",
    "Noto Sans CJK JP",  # older matplotlib sees only the first face of Noto's collection
    "Arial Unicode MS",
    "SimSun",
    "Noto Serif CJK SC",
    "Droid Sans Fallback",
    "AR PL UMing CN",
)


def font_for(text: str) -> str | None:
    """An installed CJK font, if the text needs one."""
    if not any(map(is_wide, text)):
        return None
    if IN_A_BROWSER:
        from .traced_font import traced_font

        return traced_font(frozenset(text))
    return installed_cjk_font()


def lacks_font(text: str) -> bool:
    """An emoji is wide too, but a Chinese font would not help it."""
    is_chinese = any(is_wide(c) and c.isalpha() for c in text)
    return is_chinese and not IN_A_BROWSER and installed_cjk_font() is None


def require_font(text: str) -> None:
    """For a file, which would go on to other readers with boxes in place of its words."""
    if lacks_font(text):
        raise DtlabError(_advice())


def warn_if_no_font(text: str) -> None:
    """For a figure in a lesson, which must still run."""
    if lacks_font(text):
        warnings.warn(_advice(), stacklevel=2)


def _advice() -> str:
    return say(
        "No Chinese font was found: install Noto Sans CJK SC (on Debian or Ubuntu, apt install "
        "fonts-noto-cjk) and restart Python, or save as SVG or HTML, which need none."
    )


@contextmanager
def no_font_warnings() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|.*fonts-noto-cjk")
        yield


@cache
def installed_cjk_font() -> str | None:
    from matplotlib import font_manager

    manager = font_manager.fontManager

    def known() -> str | None:
        names = set(manager.get_font_names())
        return next((name for name in CJK_FONTS if name in names), None)

    if known() is None:  # matplotlib's list is cached, and misses a font installed since
        for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
            with suppress(OSError, RuntimeError):  # matplotlib cannot read an emoji or bitmap font
                manager.addfont(path)
    return known()
