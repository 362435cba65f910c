"""The picture that explains a call. Each game decides what it may show."""

from collections.abc import Callable

from companion.app.loop import Shown
from companion.ui import cutouts
from vision.types import Picture


def has_picture(shown: Shown) -> bool:
    return _drawer(shown) is not None


def draw_evidence(shown: Shown) -> bytes:
    """A JPEG. Only where `has_picture`."""
    draw = _drawer(shown)
    assert draw is not None
    return cutouts.jpeg(draw())


def _drawer(shown: Shown) -> Callable[[], Picture] | None:
    history, call = shown.history, shown.call
    return history.game.evidence(history.referee, call, shown.evidence) if call else None
