"""The table screen's pictures. Each game has one SVG file, with a `<view>` for each picture."""

import re
from functools import cache
from pathlib import Path

from companion.app.loop import Shown

PATH = "/illustrations/{game}.svg"


def illustration_of(shown: Shown) -> str | None:
    """The address of the picture that is named after this lesson or view, if there is one."""
    if shown.history.referee is None or (file := shown.history.game.illustrations) is None:
        return None
    name = shown.view.lesson or shown.view.name
    return f"{PATH.format(game=shown.history.game.name)}#{name}" if name in names_in(file) else None


@cache
def names_in(file: Path) -> frozenset[str]:
    return frozenset(re.findall(r'<view id="([^"]+)"', file.read_text("utf-8")))
