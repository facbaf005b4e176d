"""Find a font with Chinese glyphs, for the formats that cannot leave that to a browser."""

import warnings
from functools import cache

from ..wording import say
from .style import is_wide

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
)


def font_for(text: str) -> str | None:
    """An installed CJK font if the text needs one. If there is none, say how to get one."""
    if not any(map(is_wide, text)):
        return None
    if (font := installed_cjk_font()) is None:
        advice = say(
            "No Chinese font was found: install Noto Sans CJK SC (on Debian or Ubuntu, "
            "apt install fonts-noto-cjk) and restart Python, or save as SVG, which needs none."
        )
        warnings.warn(advice, stacklevel=2)
    return font


@cache
def installed_cjk_font() -> str | None:
    from matplotlib import font_manager

    manager = font_manager.fontManager

    def known() -> str | None:
        names = set(manager.get_font_names())
        return next((name for name in CJK_FONTS if name in names), None)

    if known() is None:  # matplotlib's list is cached, and misses a font installed since
        for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
            try:
                manager.addfont(path)
            except (OSError, RuntimeError, NotImplementedError):
                continue  # an emoji or bitmap font that matplotlib cannot read
    return known()
