"""Panels that are over in a moment: a check, a countdown, a notice, a question."""

import math
from collections.abc import Callable

from companion.desk import Desk
from companion.eyes.sight import Failure, Sight
from companion.panels.panel import Panel
from companion.referee.match import Task
from companion.screens import common, sounds
from companion.screens.view import View
from companion.screens.words import Words
from firmware.buttons import Button

CHECK_TIMEOUT_S = 12.0  # metering, settling and seven sheets on the slowest Pi
COUNTDOWN_S = 3
GRACE_S = 1.0  # an OK this soon after something appears was meant for the screen before


class Check(Panel):
    """Reads the table afresh. OK is ignored meanwhile; NO and UNDO give up."""

    is_urgent = True

    def __init__(self, desk: Desk, task: Task, then: Callable[[Sight], None]) -> None:
        self._desk = desk
        self._task = task
        self._then = then
        self._deadline = desk.clock() + CHECK_TIMEOUT_S

    @property
    def task(self) -> Task:
        return self._task

    def view(self) -> View:
        return common.checking_view(self._desk.say)

    def press(self, button: Button) -> None:
        if button in (Button.NO, Button.UNDO):
            self._desk.close(self)

    def see(self, sight: Sight) -> None:
        self._desk.close(self)
        self._then(sight)

    def tick(self, is_on_top: bool) -> None:
        if self._desk.camera_trouble or self._desk.clock() > self._deadline:
            self.see(Sight(trouble=self._desk.camera_trouble or Failure.SLOW))


class Countdown(Panel):
    """The phase has already changed beneath it, so UNDO is an ordinary undo."""

    lets_camera_through = True

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._end = desk.clock() + COUNTDOWN_S
        self._seconds_left = COUNTDOWN_S
        desk.tune = sounds.TICK

    def view(self) -> View:
        return common.countdown_view(self._seconds_left)

    def press(self, button: Button) -> None:
        if button is Button.UNDO:
            self._desk.close(self)
            self._desk.undo()

    def tick(self, is_on_top: bool) -> None:
        seconds_left = math.ceil(self._end - self._desk.clock())
        if seconds_left < self._seconds_left:
            self._seconds_left = seconds_left
            self._desk.tune = sounds.TICK if seconds_left > 0 else sounds.GO
        if seconds_left <= 0:
            self._desk.close(self)


class Question(Panel):
    """OK or NO closes it. Without answers it is a plain notice."""

    lets_camera_through = True

    def __init__(
        self,
        desk: Desk,
        view: Callable[[Words], View],
        on_ok: Callable[[], None] | None = None,
        is_unexpected: bool = False,
    ) -> None:
        self._desk = desk
        self._view = view
        self._on_ok = on_ok
        self._listens_at = desk.clock() + GRACE_S * is_unexpected

    def view(self) -> View:
        return self._view(self._desk.say)

    def press(self, button: Button) -> None:
        if button is Button.MENU or self._desk.clock() < self._listens_at:
            return
        self._desk.close(self)
        if button is Button.OK and self._on_ok:
            self._on_ok()
