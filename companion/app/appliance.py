"""Runs the loop on real threads and a real clock, with whichever devices it is given."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Sequence

from companion.app.allocator import return_gaps_to_the_system
from companion.app.camera_watcher import FRAME_PERIOD_S
from companion.app.loop import TICK_S, Loop, Output
from companion.app.workers import ThreadWorker
from companion.storage.storage import Storage
from companion.ui.controls.controller import PageMenus
from firmware.camera.base import Camera
from firmware.display.base import Display
from firmware.display.painter import Painter
from firmware.watchdog import Watchdog

log = logging.getLogger(__name__)

# How long one job may take before its thread counts as hung. Opening a camera can take 15 s.
STUCK_AFTER_S = {"camera": 20.0, "vision": 60.0, "disk": 30.0, "display": 10.0}
_STOP_TIMEOUT_S = 3.0


class Appliance:
    def __init__(
        self,
        storage: Storage,
        camera: Camera | None,
        display: Display,
        *,
        power_off: Callable[[], None] | None = None,
        watchdog: Watchdog | None = None,
        outputs: Sequence[Output] = (),
        page_menus: PageMenus | None = None,
    ) -> None:
        """With no `power_off`, holding MENU only stops the program."""
        self._storage = storage
        self._watchdog = watchdog or Watchdog({})
        self._is_stopping = False
        self._stuck: list[str] = []
        self._painter = Painter(display)
        self._camera, self._disk = ThreadWorker("camera"), ThreadWorker("disk")
        self._vision = ThreadWorker("vision", tidy=return_gaps_to_the_system)
        self._stopped = threading.Event()
        self.loop = Loop(
            storage,
            camera,
            disk=self._disk,
            vision=self._vision,
            clock=time.monotonic,
            power_off=power_off or self.stop,
            outputs=[*outputs, lambda shown: self._painter.paint(shown.image, shown.brightness)],
            page_menus=page_menus,
        )

    def stop(self) -> None:
        """Safe from any thread, and from a signal handler."""
        self._is_stopping = True

    def stop_on_signals(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self.stop())

    def run(self) -> None:
        """Until `stop`."""
        self._painter.start()
        self._camera.submit(self._watch_camera)
        self._watchdog.ready()
        try:
            while not self._is_stopping:
                self.loop.step(TICK_S)
                self._feed_watchdog()
        finally:
            self._shut_down()

    def _watch_camera(self) -> None:
        """One frame is one job, so that the thread's `busy_since` tells when it hangs."""
        began = time.monotonic()
        try:
            self.loop.camera_watcher.step()
        finally:
            if not self._stopped.wait(max(0, began + FRAME_PERIOD_S - time.monotonic())):
                self._camera.submit(self._watch_camera)

    def _feed_watchdog(self) -> None:
        now = time.monotonic()
        busy_since = {
            "camera": self._camera.busy_since,
            "vision": self._vision.busy_since,
            "disk": self._disk.busy_since,
            "display": self._painter.busy_since,
        }
        stuck = [
            name
            for name, since in busy_since.items()
            if since is not None and now - since > STUCK_AFTER_S[name]
        ]
        if not stuck:
            self._watchdog.feed()
        elif stuck != self._stuck:
            log.error("Hung: %s. The watchdog will restart Umpi.", ", ".join(stuck))
        self._stuck = stuck

    def _shut_down(self) -> None:
        self._watchdog.stopping()
        self._stopped.set()
        self._disk.submit(self._storage.close)
        self._disk.stop(_STOP_TIMEOUT_S)
        self._camera.submit(self.loop.camera_watcher.close)
        self._camera.stop(_STOP_TIMEOUT_S)
        self._vision.stop(_STOP_TIMEOUT_S)
        self._painter.stop()
