"""The one rule for presses by hand: a press means what the player saw.

It serves the box's buttons, the page's buttons and the page's taps on a menu.
"""

import math
from dataclasses import dataclass

from companion.engine.view import View
from companion.ui.access import Viewer
from firmware.buttons import Button

# Nobody reads a new screen and answers it this quickly. A double press takes up to half a second,
# and so do two people who both reach for OK.
GUARD_S = 0.6


@dataclass(frozen=True)
class _TakenPress:
    button: Button
    viewer: Viewer
    may_repeat: bool  # on the screen where it was made


class PressGuard:
    def __init__(self) -> None:
        self._changed_at = -math.inf
        self._last: _TakenPress | None = None
        self._is_same_screen = False  # as the last press was made on

    def is_too_soon(self, button: Button, viewer: Viewer, view: View, now: float) -> bool:
        last = self._last
        if now - self._changed_at >= GUARD_S or self.is_repeat(button, viewer, view):
            return False
        if last and last.button is button:
            return True
        # MENU changes nothing, and an UNDO straight after a slip is meant.
        if button in (Button.MENU, Button.UNDO):
            return False
        if last is None:
            return True
        # Whoever steps through a menu, or types a code, is watching the screen.
        is_stepping = last.button is Button.MENU or (last.may_repeat and self._is_same_screen)
        return not (is_stepping and viewer == last.viewer)

    def is_repeat(self, button: Button, viewer: Viewer, view: View) -> bool:
        """The same player's same button, on a screen that lets it repeat."""
        last = self._last
        is_again = last is not None and (last.button, last.viewer) == (button, viewer)
        # MENU opens a menu and steps down it in one run of presses.
        is_same_run = self._is_same_screen or button is Button.MENU
        return is_again and is_same_run and button in view.repeats

    def note_press(self, button: Button, viewer: Viewer, view: View, now: float) -> None:
        self._last = _TakenPress(button, viewer, button in view.repeats)
        self._changed_at, self._is_same_screen = now, True

    def note_new_screen(self, now: float) -> None:
        if now - self._changed_at >= GUARD_S:  # it came by itself, and not of the last press
            self._last = None
        self._changed_at, self._is_same_screen = now, False
