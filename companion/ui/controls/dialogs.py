"""Controllers that are over in a moment: a check, a countdown, a notice, a question."""

import math
from collections.abc import Callable

from companion.engine.observer import AnyReading, Failure, Reading, Task
from companion.engine.view import View
from companion.engine.words import Words
from companion.ui import sounds
from companion.ui.controls.controller import App, Controller
from companion.ui.screens import common
from firmware.buttons import Button

CHECK_TIMEOUT_S = 12.0  # metering, settling and seven sheets on the slowest Pi
COUNTDOWN_S = 3
GRACE_S = 1.0  # an OK this soon after something appears was meant for the screen before


class Check(Controller):
    """Reads the table afresh. OK is ignored meanwhile; NO and UNDO give up."""

    is_urgent = True

    def __init__(self, app: App, task: Task, then: Callable[[AnyReading], None]) -> None:
        self._app = app
        self._task = task
        self._then = then
        self._deadline = app.clock() + CHECK_TIMEOUT_S

    @property
    def task(self) -> Task:
        return self._task

    def view(self) -> View:
        return common.checking_view(self._app.say)

    def press(self, button: Button) -> None:
        if button in (Button.NO, Button.UNDO):
            self._app.screens.close(self)

    def see(self, reading: AnyReading) -> None:
        self._app.screens.close(self)
        self._then(reading)

    def tick(self, is_on_top: bool) -> None:
        if self._app.camera.trouble or self._app.clock() > self._deadline:
            self.see(Reading(trouble=self._app.camera.trouble or Failure.SLOW))


class Countdown(Controller):
    """It opens after the press has been recorded, so UNDO closes it and undoes that press."""

    keeps_camera_beneath = True

    def __init__(self, app: App) -> None:
        self._app = app
        self._end = app.clock() + COUNTDOWN_S
        self._seconds_left = COUNTDOWN_S
        app.speaker.tune = sounds.TICK

    def view(self) -> View:
        return common.countdown_view(self._seconds_left)

    def press(self, button: Button) -> None:
        if button is Button.UNDO:
            self._app.screens.close(self)
            self._app.undo()

    def tick(self, is_on_top: bool) -> None:
        seconds_left = math.ceil(self._end - self._app.clock())
        if seconds_left < self._seconds_left:
            self._seconds_left = seconds_left
            self._app.speaker.tune = sounds.TICK if seconds_left > 0 else sounds.GO
        if seconds_left <= 0:
            self._app.screens.close(self)


class Question(Controller):
    """OK or NO closes it. Without answers it is a plain notice."""

    keeps_camera_beneath = True

    def __init__(
        self,
        app: App,
        view: Callable[[Words], View],
        on_ok: Callable[[], None] | None = None,
        is_unexpected: bool = False,
    ) -> None:
        self._app = app
        self._view = view
        self._on_ok = on_ok
        self.outlasts_a_rest = on_ok is None
        self._listens_at = app.clock() + GRACE_S * is_unexpected

    def view(self) -> View:
        return self._view(self._app.say)

    def press(self, button: Button) -> None:
        if button is Button.MENU or self._app.clock() < self._listens_at:
            return
        self._app.screens.close(self)
        if button is Button.OK and self._on_ok:
            self._on_ok()
