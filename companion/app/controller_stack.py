"""Which controller has the screen, and which has the camera."""

import logging
from collections.abc import Callable
from functools import partial

from companion.app.game_controller import GameController
from companion.app.state import AppState
from companion.engine.referee import Call
from companion.engine.view import View
from companion.storage.storage import Storage, StorageFault
from companion.ui.access import Right, Viewer, may
from companion.ui.controls.controller import Controller
from companion.ui.controls.dialogs import Question
from companion.ui.controls.greeting import greet, greet_next_group
from companion.ui.controls.preparation import run_first_start
from companion.ui.controls.start import ResumeController, StartController
from companion.ui.screens import common, faults
from firmware.buttons import Button, Press
from firmware.power import PowerError

log = logging.getLogger(__name__)

LONG_REST_S = 10 * 60  # with no press and no change on the table: the next people may be others


class ControllerStack:
    def __init__(self, app: AppState, power_off: Callable[[], None]) -> None:
        self._app = app
        self._power_off = power_off
        self._start = StartController(app)
        self._game: GameController | None = None
        self._told: set[StorageFault] = set()
        self._is_resting = False
        if app.history.referee and not app.history.referee.result:
            app.screens.open(ResumeController(app))
        elif not app.settings.first_start_done:
            run_first_start(app, then=partial(greet, app))

    @property
    def _controllers(self) -> list[Controller]:
        history = self._app.history
        if history.referee is None:
            self._game = None
        elif self._game is None or self._game.game_id != history.id:
            self._game = GameController(self._app)
        return [self._game or self._start, *self._app.screens.controllers]

    @property
    def top(self) -> Controller:
        return self._controllers[-1]

    @property
    def camera_user(self) -> Controller:
        """The one that sets the camera's task and gets its readings."""
        return next(
            controller
            for controller in reversed(self._controllers)
            if not controller.keeps_camera_beneath
        )

    @property
    def game_has_screen(self) -> bool:
        return self.top is self._game

    @property
    def game_has_camera(self) -> bool:
        return self.camera_user is self._game

    @property
    def shown_call(self) -> Call | None:
        return self._game.shown_call if self._game else None

    def press(self, press: Press, viewer: Viewer) -> None:
        app = self._app
        app.lock.presser = viewer
        if not press.held and not may(viewer, Right.PRESS, app.house):
            del app.screens.controllers[app.lock.depth :]  # the box ends a phone's options
        elif not press.held:
            self.top.press(press.button)
        elif not isinstance(self.top, _Goodbye):
            self._app.screens.open(_Goodbye(self._app, self._power_off))

    def tick(self, idle_s: float) -> None:
        app = self._app
        was_resting, self._is_resting = self._is_resting, idle_s >= LONG_REST_S
        if self._is_resting and not was_resting and app.settings.first_start_done:
            self._await_the_next_group()
        app.disk.catch_up()
        while app.disk.faults:
            fault = app.disk.faults.pop()
            if fault not in self._told:
                self._told.add(fault)
                view = partial(faults.storage_fault_view, fault)
                app.screens.open(Question(app, view, is_unexpected=True))
        # From the top down, since a controller that closes uncovers the one beneath.
        for controller in reversed(self._controllers):
            controller.tick(is_on_top=controller is self.top)
        if len(app.screens.controllers) <= app.lock.depth:
            app.lock.unlocked_by = None

    def _await_the_next_group(self) -> None:
        app = self._app
        notices = [
            controller for controller in app.screens.controllers if controller.outlasts_a_rest
        ]
        app.screens.controllers.clear()
        app.lock.unlocked_by = None
        if app.history.referee and not app.history.result:
            app.screens.open(ResumeController(app))
        else:
            greet_next_group(app)
        app.screens.controllers += notices


class _Goodbye(Controller):
    """Powers off from the disk's thread, so that every pending write is finished first."""

    _FAREWELL_S = 0.5  # for the screen to be drawn first

    def __init__(self, app: AppState, power_off: Callable[[], None]) -> None:
        self._app = app
        self._power_off = power_off
        self._due_at: float | None = app.clock() + self._FAREWELL_S

    def view(self) -> View:
        return common.goodbye_view(self._app.say, self._app.is_saved)

    def press(self, button: Button) -> None:
        """Umpi is already powering off."""

    def tick(self, is_on_top: bool) -> None:
        if self._due_at is not None and self._app.clock() >= self._due_at:
            self._due_at = None
            self._app.disk.run(self._try, self._tried)

    def _try(self, storage: Storage) -> bool:
        storage.catch_up()
        try:
            self._power_off()
        except PowerError as error:
            log.warning("Could not power off: %s", error)
            return False
        return True

    def _tried(self, has_worked: bool) -> None:
        if not has_worked:
            self._app.screens.close(self)
            self._app.screens.open(Question(self._app, faults.cannot_power_off_view))
