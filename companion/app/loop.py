"""The one loop: it owns the state, takes presses and readings in turn, and never blocks."""

import logging
import queue
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from PIL import Image

from companion.app.camera_watcher import CameraWatcher, PendingReading
from companion.app.controller_stack import ControllerStack
from companion.app.disk_queue import DiskQueue
from companion.app.observers import Observers
from companion.app.picture_keeper import PictureKeeper
from companion.app.press_guard import PressGuard
from companion.app.state import AppState
from companion.app.workers import Job, Worker
from companion.engine.game import game_of
from companion.engine.history import GameHistory
from companion.engine.observer import AnyReading, ReadOptions, ReadRequest, Task
from companion.engine.referee import Call
from companion.engine.view import View
from companion.storage.settings import Settings
from companion.storage.storage import Storage
from companion.ui.access import BOX, House, Right, Viewer, may
from companion.ui.controls.controller import PageMenus
from companion.ui.controls.menu import Menu
from companion.ui.controls.parts import CameraStatus
from companion.ui.oled import drawing as oled
from companion.ui.screens import common
from companion.ui.sounds import Tune
from firmware.buttons import Button, Press
from firmware.camera.base import Camera, CameraTrouble
from firmware.display.base import Brightness
from vision.types import Picture

log = logging.getLogger(__name__)

T = TypeVar("T")

TICK_S = 0.1
DIM_AFTER_S = 3 * 60  # still text burns into an OLED
SLEEP_AFTER_S = 15 * 60


@dataclass(frozen=True, eq=False)
class Shown:
    """What the players now see. The events behind it are already on disk."""

    serial: int  # changes whenever a press would mean something else
    view: View
    image: Image.Image
    brightness: Brightness
    tune: Tune | None
    settings: Settings
    history: GameHistory
    call: Call | None
    evidence: AnyReading | None
    camera_trouble: CameraTrouble | None
    taught_games: frozenset[str]
    house: House
    game_has_screen: bool  # no menu, question or countdown is over it
    game_has_camera: bool  # it is being refereed: nobody is aiming, or being asked to resume


Output = Callable[[Shown], None]  # called on the loop, so it must not block


class Loop:
    """Any thread may call `press`, `pick`, `post`, `ask`, `read_upload` and the `on_` methods."""

    def __init__(
        self,
        storage: Storage,
        camera: Camera | None,
        *,
        disk: Worker,
        vision: Worker,
        clock: Callable[[], float],
        power_off: Callable[[], None],
        outputs: Sequence[Output] = (),
        page_menus: PageMenus | None = None,
    ) -> None:
        self._outputs = tuple(outputs)
        self.shown: Shown | None = None
        self._inbox: queue.SimpleQueue[Job] = queue.SimpleQueue()
        status = CameraStatus(camera is not None, None if camera else CameraTrouble.ABSENT)
        writes = DiskQueue(storage, disk, self.post, clock)
        self.app = AppState(storage, writes, status, page_menus or PageMenus(), clock)
        observers = Observers(storage.games, storage.paths.pieces)
        self.camera_watcher = CameraWatcher(camera, observers, vision, clock, self)
        self._stack = ControllerStack(self.app, power_off)
        self._pictures = PictureKeeper(storage.paths, vision, storage.history)
        self._clock = clock
        self._serial = 0
        self._active_at = clock()
        self._request_key: object = None
        self._pressed_serial: int | None = None  # of the screen that the last press was made on
        self._shown_top: object = None
        self._guard = PressGuard()
        self._round: object = None
        self._round_start: Picture | None = None

    def post(self, job: Job) -> None:
        self._inbox.put(job)

    def ask(self, question: Callable[[AppState], T]) -> Future[T]:
        answer: Future[T] = Future()

        def settle() -> None:
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(question(self.app))
                except Exception as error:
                    answer.set_exception(error)

        self.post(settle)
        return answer

    def press(
        self, press: Press, serial: int | None = None, by_hand: bool = False, viewer: Viewer = BOX
    ) -> Future[bool]:
        """With a `serial`, it counts only if that screen is still the one shown.

        A press `by_hand`, unlike a script's, must also pass the `PressGuard`.
        """
        return self.ask(lambda _: self._press(press, serial, by_hand, viewer))

    def pick(self, place: int, serial: int, viewer: Viewer) -> Future[bool]:
        """Picks a line of the menu that was shown as `serial`, as a finger does on the page."""

        def select_and_press(_: AppState) -> bool:
            menu = self._stack.top
            is_taken = self._takes(Button.OK, serial, True, viewer)
            is_selected = is_taken and isinstance(menu, Menu) and menu.select(place)
            return is_selected and self._press(Press(Button.OK), serial, True, viewer)

        return self.ask(select_and_press)

    def read_upload(self, picture: Picture, task: Task | None = None) -> Future[AnyReading | None]:
        """Reads a phone's picture.

        With no `task` it stands in for the camera's, and the answer is None if nothing was being
        watched or the game moved on meanwhile. With a `task`, only the caller gets the reading.
        """
        answer: Future[AnyReading | None] = Future()
        answer.set_running_or_notify_cancel()

        def answer_with(current: ReadRequest | None, pending: PendingReading) -> None:
            is_accepted = not task and self._accept(current, pending.reading)
            if is_accepted:
                self.camera_watcher.remember(pending)
            answer.set_result(pending.reading if task or is_accepted else None)

        def deliver(current: ReadRequest | None, pending: PendingReading) -> None:
            self._pictures.keep(pending.request, pending.reading)
            self.post(partial(answer_with, current, pending))

        def begin() -> None:
            current = self.camera_watcher.request
            if wanted := task or (current and current.task):
                request = self._request_for(wanted, is_upload=True)
                self.camera_watcher.read_upload(picture, request, partial(deliver, current))
            else:
                answer.set_result(None)

        self.post(begin)
        return answer

    def on_preview(self, preview: Picture) -> None:
        self.post(lambda: setattr(self.app.camera, "preview", preview))

    def on_camera(self, trouble: CameraTrouble | None) -> None:
        self.post(lambda: setattr(self.app.camera, "trouble", trouble))

    def on_proposal(self, proposal: PendingReading) -> None:
        self.post(partial(self._settle, proposal))
        self._pictures.keep(proposal.request, proposal.reading)

    def step(self, wait_s: float = 0) -> None:
        """Waits up to `wait_s` for something to do, then does all that is waiting."""
        with suppress(queue.Empty):
            self._do(self._inbox.get(timeout=wait_s))
        self._refresh()
        while not self._inbox.empty():
            self._do(self._inbox.get())
            self._refresh()

    def _do(self, job: Job) -> None:
        try:
            job()
        except Exception:  # the state is made of immutable values, so a failed job cannot spoil it
            log.exception("The loop dropped a job")

    def _press(self, press: Press, serial: int | None, by_hand: bool, viewer: Viewer) -> bool:
        is_waking = serial is None and self._brightness is Brightness.OFF
        is_taken = not is_waking and self._takes(press.button, serial, by_hand, viewer)
        if is_taken or serial is None:
            self._active_at = self._clock()
        if is_taken:
            self._guard.note_press(press.button, viewer, self._view, self._clock())
            self._pressed_serial, self._serial = self._serial, self._serial + 1
            self._do(lambda: self._stack.press(press, viewer))
        return is_taken

    def _takes(self, button: Button, serial: int | None, by_hand: bool, viewer: Viewer) -> bool:
        if viewer != BOX and not may(viewer, Right.PRESS, self.app.house):
            return False
        if serial not in (None, self._serial):
            # A quick second press can leave a phone before the answer to its first has come.
            is_second = by_hand and serial == self._pressed_serial
            return is_second and self._guard.is_repeat(button, viewer, self._view)
        return not (by_hand and self._guard.is_too_soon(button, viewer, self._view, self._clock()))

    @property
    def _view(self) -> View:
        """As it is now, even if it waits for the disk before it is shown."""
        try:
            return self._stack.top.view()
        except Exception:
            if self.shown is None or self.shown.view.name != "broken":
                log.exception("The screen could not be worked out")
            return common.broken_view(self.app.say)

    def _settle(self, proposal: PendingReading) -> None:
        is_accepted = False
        try:
            is_accepted = self._accept(proposal.request, proposal.reading)
        finally:
            self.camera_watcher.settle(proposal, is_accepted)

    def _accept(self, request: ReadRequest | None, reading: AnyReading) -> bool:
        """A reading that was made for an earlier request is dropped."""
        if request is not self.camera_watcher.request:
            return False
        if not reading.is_provisional:
            self._stack.camera_user.see(reading)
        return True

    @property
    def _brightness(self) -> Brightness:
        idle_s = self._clock() - self._active_at
        if idle_s < DIM_AFTER_S:
            return Brightness.FULL
        return Brightness.DIM if idle_s < SLEEP_AFTER_S else Brightness.OFF

    def _refresh(self) -> None:
        self._do(self._tick)
        if not self.app.disk.writes_pending:
            self._show(self._view)

    def _tick(self) -> None:
        self._stack.tick(idle_s=self._clock() - self._active_at)
        self._request_readings()
        self._pictures.sweep(self.app.history, self.app.settings.keep_frames)

    def _request_readings(self) -> None:
        """Makes a new request whenever a reading begun earlier would no longer be valid."""
        app, user = self.app, self._stack.camera_user
        task = user.task
        round_ = (app.history.id, app.history.referee and app.history.referee.round)
        if round_ != self._round:
            self._round, self._round_start = round_, app.camera.preview
        key = (task, user, app.undos, id(app.kits), app.settings.letters, round_)
        if key != self._request_key:
            self._request_key = key
            self.camera_watcher.request = self._request_for(task, user.is_urgent) if task else None

    def _request_for(
        self, task: Task, is_urgent: bool = False, is_upload: bool = False
    ) -> ReadRequest:
        app = self.app
        kit = app.kits.get(game_of(task, app.history.games))
        options = ReadOptions(
            kit,
            app.settings.letters,
            is_upload,
            self._round_start,
            app.history.id,
            is_urgent=is_urgent,
        )
        return ReadRequest(task, options)

    def _show(self, view: View) -> None:
        app, last, call = self.app, self.shown, self._stack.shown_call
        is_other_top, self._shown_top = self._stack.top is not self._shown_top, self._stack.top
        if last and (view.name != last.view.name or (call and not call.continues(last.call))):
            self._serial += 1
            self._guard.note_new_screen(self._clock())
        elif last and is_other_top:  # such as one menu after another
            self._guard.note_new_screen(self._clock())
        if last and app.history is not last.history and view != last.view:
            self._active_at = self._clock()  # people are playing, if only with their hands
        tune, app.speaker.tune = app.speaker.tune if app.settings.sound else None, None
        is_redrawn = last is None or view != last.view
        image = last.image if last and not is_redrawn else oled.draw(view)
        shown = Shown(
            self._serial,
            view,
            image,
            self._brightness,
            tune,
            app.settings,
            app.history,
            call,
            app.evidence,
            app.camera.trouble,
            frozenset(app.kits),
            app.house,
            self._stack.game_has_screen,
            self._stack.game_has_camera,
        )
        if is_redrawn or tune or last is None or _differs(shown, last):
            self.shown = shown
            for output in self._outputs:
                self._do(partial(output, shown))


def _differs(shown: Shown, last: Shown) -> bool:
    return (
        (shown.serial, shown.brightness) != (last.serial, last.brightness)
        or (shown.camera_trouble, shown.house) != (last.camera_trouble, last.house)
        or shown.taught_games != last.taught_games
        or shown.settings is not last.settings
        or shown.history is not last.history
        or shown.evidence is not last.evidence
    )
