"""The one loop: it owns the state, takes presses and readings in turn, and never blocks."""

import logging
import queue
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from PIL import Image

from companion.desk import Desk
from companion.eyes.frame_log import FrameLog
from companion.eyes.lookout import Lookout, Order
from companion.eyes.sight import Preferences, Sight
from companion.games.catalogue import Eyes
from companion.panels.stack import Stack
from companion.referee.match import Call, Task
from companion.referee.play import Play
from companion.screens import common, oled
from companion.screens.sounds import Tune
from companion.screens.view import View
from companion.settings import Settings
from companion.store import Store
from companion.workers import Job, Worker
from firmware.buttons import Press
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
    """What the players have before them. All that it rests on is already on disk."""

    serial: int  # changes whenever a press would mean something else
    view: View
    image: Image.Image
    brightness: Brightness
    tune: Tune | None
    settings: Settings
    play: Play
    call: Call | None
    evidence: Sight | None


class Loop:
    """`press`, `post`, `ask`, `hand_in` and the `on_` methods may be called from any thread."""

    def __init__(
        self,
        store: Store,
        camera: Camera | None,
        *,
        disk: Worker,
        vision: Worker,
        clock: Callable[[], float],
        power_off: Callable[[], None],
    ) -> None:
        self.outputs: list[Callable[[Shown], None]] = []  # called on the loop: they must not block
        self.shown: Shown | None = None
        self._inbox: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self.desk = Desk(store, disk, self.post, clock, has_camera=camera is not None)
        self.lookout = Lookout(camera, Eyes(store.home), vision, clock, self)
        self._stack = Stack(self.desk, power_off)
        self._frames = FrameLog(store.home.frames)
        self._vision = vision
        self._clock = clock
        self._serial = 0
        self._active_at = clock()
        self._order_key: object = None
        self._keeps_frames = True

    def post(self, job: Job) -> None:
        self._inbox.put(job)

    def ask(self, question: Callable[[Desk], T]) -> Future[T]:
        answer: Future[T] = Future()

        def settle() -> None:
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(question(self.desk))
                except Exception as error:
                    answer.set_exception(error)

        self.post(settle)
        return answer

    def press(self, press: Press, serial: int | None = None) -> Future[bool]:
        """With a `serial`, it counts only if that screen is still the one shown."""
        return self.ask(lambda _: self._press(press, serial))

    def hand_in(self, picture: Picture, task: Task | None = None) -> Future[Sight | None]:
        """Reads a picture that is not the camera's.

        With no `task` it stands in for the camera's, and the answer is None if nothing was being
        watched or the game moved on meanwhile. With one, the caller alone gets the sight.
        """
        answer: Future[Sight | None] = Future()
        answer.set_running_or_notify_cancel()

        def deliver(standing: Order | None, order: Order, sight: Sight) -> None:
            self._keep_frame(order, sight)
            self.post(lambda: answer.set_result(sight if task else self._see(standing, sight)))

        def begin() -> None:
            standing = self.lookout.order
            if wanted := task or (standing and standing.task):
                order = self._order_for(replace(wanted, handed_in=True), is_urgent=False)
                self.lookout.read(picture, order, partial(deliver, standing))
            else:
                answer.set_result(None)

        self.post(begin)
        return answer

    def on_preview(self, preview: Picture) -> None:
        self.post(lambda: setattr(self.desk, "preview", preview))

    def on_camera(self, trouble: CameraTrouble | None) -> None:
        self.post(lambda: setattr(self.desk, "camera_trouble", trouble))

    def on_sight(self, order: Order, sight: Sight) -> None:
        self.post(lambda: self._see(order, sight))
        self._keep_frame(order, sight)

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
        except Exception:  # the state is immutable values, so it is still whole
            log.exception("The loop dropped a job")

    def _press(self, press: Press, serial: int | None) -> bool:
        if serial is not None and serial != self._serial:
            return False
        is_waking = serial is None and self._brightness is Brightness.OFF
        self._active_at = self._clock()
        if is_waking:
            return False
        self._serial += 1
        self._do(lambda: self._stack.press(press))
        return True

    def _see(self, order: Order | None, sight: Sight) -> Sight | None:
        if order is not self.lookout.order:
            return None
        self._stack.watcher.see(sight)
        return sight

    def _keep_frame(self, order: Order, sight: Sight) -> None:
        if self._keeps_frames:
            self._frames.keep(order, sight)

    @property
    def _brightness(self) -> Brightness:
        idle_s = self._clock() - self._active_at
        if idle_s < DIM_AFTER_S:
            return Brightness.FULL
        return Brightness.DIM if idle_s < SLEEP_AFTER_S else Brightness.OFF

    def _refresh(self) -> None:
        try:
            self._stack.tick()
            self._order_readings()
            view = self._stack.top.view()
        except Exception:
            if self.shown is None or self.shown.view.name != "broken":
                log.exception("The screen could not be worked out")
            view = common.broken_view(self.desk.say)
        if not self.desk.writes_pending:
            self._show(view)

    def _order_readings(self) -> None:
        """A new order drops any reading begun for the one before."""
        desk, watcher = self.desk, self._stack.watcher
        task = watcher.task
        key = (task, watcher, desk.undos, id(desk.kit), desk.settings.letters)
        if key != self._order_key:
            self._order_key = key
            self.lookout.order = self._order_for(task, watcher.is_urgent) if task else None
        if self._keeps_frames and not desk.settings.keep_frames:
            self._vision.submit(self._frames.forget)
        self._keeps_frames = desk.settings.keep_frames

    def _order_for(self, task: Task, is_urgent: bool) -> Order:
        desk = self.desk
        return Order(task, Preferences(desk.kit, desk.settings.letters), desk.play.id, is_urgent)

    def _show(self, view: View) -> None:
        desk, last, call = self.desk, self.shown, self._stack.shown_call
        if last and (view.name != last.view.name or (call and not call.continues(last.call))):
            self._serial += 1
        if last and desk.play is not last.play and view != last.view:
            self._active_at = self._clock()  # people are playing, if only with their hands
        tune, desk.tune = desk.tune if desk.settings.sound else None, None
        is_redrawn = last is None or view != last.view
        image = last.image if last and not is_redrawn else oled.draw(view)
        shown = Shown(
            self._serial,
            view,
            image,
            self._brightness,
            tune,
            desk.settings,
            desk.play,
            call,
            desk.evidence,
        )
        if is_redrawn or tune or last is None or _differs(shown, last):
            self.shown = shown
            for output in self.outputs:
                self._do(partial(output, shown))


def _differs(shown: Shown, last: Shown) -> bool:
    return (
        (shown.serial, shown.brightness) != (last.serial, last.brightness)
        or shown.settings is not last.settings
        or shown.play is not last.play
        or shown.evidence is not last.evidence
    )
