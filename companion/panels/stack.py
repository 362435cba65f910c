"""Which panel has the screen, and which has the camera."""

import logging
from collections.abc import Callable
from functools import partial

from companion.desk import Desk
from companion.panels.brief import Question
from companion.panels.game import GamePanel
from companion.panels.panel import Panel
from companion.panels.preparation import run_first_start
from companion.panels.start import ResumePanel, StartPanel
from companion.referee.match import Call
from companion.screens import common, faults
from companion.screens.view import View
from companion.store import Mishap
from firmware.buttons import Button, Press
from firmware.power import PowerError

log = logging.getLogger(__name__)


class Stack:
    def __init__(self, desk: Desk, power_off: Callable[[], None]) -> None:
        self._desk = desk
        self._power_off = power_off
        self._start = StartPanel(desk)
        self._game: GamePanel | None = None
        self._told: set[Mishap] = set()
        if desk.play.match and not desk.play.match.result:
            desk.open(ResumePanel(desk))
        elif not desk.settings.first_start_done:
            run_first_start(desk)

    @property
    def _panels(self) -> list[Panel]:
        play = self._desk.play
        if play.match is None:
            self._game = None
        elif self._game is None or self._game.play_id != play.id:
            self._game = GamePanel(self._desk)
        return [self._game or self._start, *self._desk.panels]

    @property
    def top(self) -> Panel:
        return self._panels[-1]

    @property
    def watcher(self) -> Panel:
        return next(panel for panel in reversed(self._panels) if not panel.lets_camera_through)

    @property
    def shown_call(self) -> Call | None:
        return self._game.shown_call if self._game else None

    def press(self, press: Press) -> None:
        if not press.held:
            self.top.press(press.button)
        elif not isinstance(self.top, _Goodbye):
            self._desk.open(_Goodbye(self._desk, self._power_off))

    def tick(self) -> None:
        desk = self._desk
        while desk.mishaps:
            mishap = desk.mishaps.pop()
            if mishap not in self._told:
                self._told.add(mishap)
                view = partial(faults.mishap_view, mishap)
                desk.open(Question(desk, view, is_unexpected=True))
        # From the top down, since a panel that closes uncovers the one beneath.
        for panel in reversed(self._panels):
            panel.tick(is_on_top=panel is self.top)


class _Goodbye(Panel):
    """Powers off from the disk's thread, so after all that was still to be saved."""

    _FAREWELL_S = 0.5  # for the screen to be drawn first

    def __init__(self, desk: Desk, power_off: Callable[[], None]) -> None:
        self._desk = desk
        self._power_off = power_off
        self._due_at: float | None = desk.clock() + self._FAREWELL_S

    def view(self) -> View:
        return common.goodbye_view(self._desk.say)

    def press(self, button: Button) -> None:
        """It is too late."""

    def tick(self, is_on_top: bool) -> None:
        if self._due_at is not None and self._desk.clock() >= self._due_at:
            self._due_at = None
            self._desk.on_disk(lambda _: self._try(), self._tried)

    def _try(self) -> bool:
        try:
            self._power_off()
        except PowerError as error:
            log.warning("Could not power off: %s", error)
            return False
        return True

    def _tried(self, has_worked: bool) -> None:
        if not has_worked:
            self._desk.close(self)
            self._desk.open(Question(self._desk, faults.cannot_power_off_view))
