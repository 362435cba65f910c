"""Decides what the table screen says aloud, so that nothing is said twice."""

from dataclasses import dataclass

from companion.app.loop import Shown
from companion.engine.referee import Call
from companion.engine.words import words_for
from companion.ui.screens.common import lives_left


@dataclass(frozen=True)
class Speech:
    number: int  # a screen says each number once, however often it is told of it
    text: str


class Announcer:
    """Give it every screen in turn."""

    def __init__(self) -> None:
        self._last: Shown | None = None
        self._speech: Speech | None = None
        self._count = 0
        self._last_said = ""
        self._said_this_round: set[str] = set()

    def speech_for(self, shown: Shown) -> Speech | None:
        """It stays the same while the screen does, and is None once it is out of date."""
        last, self._last, view = self._last or shown, shown, shown.view
        if _round(shown) != _round(last):
            self._last_said, self._said_this_round = "", set()
        if (call := _call(shown)) and not call.continues(_call(last)):
            self._last_said = ""  # another sheet may be called in the same words
        is_new = view.spoken not in ("", self._last_said, *self._said_this_round)
        self._last_said = view.spoken or self._last_said
        if view.is_spoken_once:
            self._said_this_round.add(view.spoken)
        if text := f"{_life_lost(shown, last)} {view.spoken if is_new else ''}".strip():
            self._count += 1
            self._speech = Speech(self._count, text)
        elif (view.name, view.spoken) != (last.view.name, last.view.spoken):
            self._speech = None
        return self._speech


def _round(shown: Shown) -> tuple[str, int]:
    referee = shown.history.state.referee
    return shown.history.id, referee.round if referee else 0


def _call(shown: Shown) -> Call | None:
    """Even while a menu covers it."""
    return shown.history.referee.call if shown.history.referee else None


def _life_lost(shown: Shown, last: Shown) -> str:
    now, before, say = (
        shown.history.referee,
        last.history.referee,
        words_for(shown.settings.language),
    )
    if now and before and shown.history.id == last.history.id and 0 < now.lives < before.lives:
        return lives_left(now.lives, say)
    return ""
