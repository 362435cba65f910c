"""Drops a press that was made for the screen before the one that it would act on."""

import math

from firmware.buttons import Button

# Nobody reads a new screen and answers it this quickly. A double press takes up to half a second,
# and so do two people who both reach for OK.
GUARD_S = 0.6


class PressGuard:
    def __init__(self) -> None:
        self._changed_at = -math.inf
        self._last_button: Button | None = None

    def is_too_soon(self, button: Button, now: float) -> bool:
        """MENU changes nothing, and an UNDO straight after a slip is meant, so both always pass."""
        if button is Button.MENU or (button is Button.UNDO and self._last_button is not button):
            return False
        return now - self._changed_at < GUARD_S

    def note_press(self, button: Button, now: float) -> None:
        """Whoever steps through choices with MENU is watching the screen, and may pick at once."""
        self._last_button = button
        self._changed_at = -math.inf if button is Button.MENU else now

    def note_new_screen(self, now: float) -> None:
        self._changed_at = now
