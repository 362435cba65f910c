"""Decides what the table screen says aloud, so that nothing is said twice."""

from dataclasses import dataclass

from companion.app.loop import Shown
from companion.engine.referee import Call
from companion.engine.words import words_for
from companion.ui.screens.common import lives_left


@dataclass(frozen=True)
class Speech:
    number: int  # a screen says it only if it has said none with this number, or a higher one
    text: str


class Announcer:
    """Give it every screen in turn."""

    def __init__(self) -> None:
        self._last: Shown | None = None
        self._speech: Speech | None = None
        self._count = 0
        # By a view's words: the latest that were spoken, and all that are spoken once in a round.
        self._latest: dict[str, Speech] = {}
        self._this_round: dict[str, Speech] = {}

    def speech_for(self, shown: Shown) -> Speech | None:
        """A view that comes back has its old speech, for a screen that has only now been opened."""
        last, self._last, view = self._last or shown, shown, shown.view
        if _round(shown) != _round(last):
            self._latest, self._this_round = {}, {}
        if (call := _call(shown)) and not call.continues(_call(last)):
            self._latest = {}  # another sheet may be called in the same words
        earlier = (self._this_round | self._latest).get(view.spoken)
        if text := f"{_life_lost(shown, last)} {'' if earlier else view.spoken}".strip():
            self._count += 1
            self._speech = Speech(self._count, text)
        elif (view.name, view.spoken) != (last.view.name, last.view.spoken):
            self._speech = earlier
        if view.spoken and self._speech:
            self._latest = {view.spoken: self._speech}
            self._this_round |= self._latest if view.is_spoken_once else {}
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
