"""`umpi run` with its page, raw frames for a camera, and a bus that notes when pixels come."""

import logging
import queue
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import numpy as np
from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.app.loop import Loop, Shown
from companion.cli.run import build_appliance
from companion.engine.events import Event
from companion.games.catalogue import GAMES
from companion.storage.paths import Paths
from companion.storage.settings import save_settings
from companion.storage.storage import Storage
from companion.web.appliance import open_phone_page
from firmware.buttons import Button, Press
from firmware.camera.base import Shot

_PATIENCE_S = 60


class Bus:
    """Stands in for `smbus2.SMBus`, beneath the real luma."""

    def __init__(self) -> None:
        self.frames: queue.SimpleQueue[float] = queue.SimpleQueue()

    def write_i2c_block_data(self, *command: object) -> None:
        pass

    def i2c_rdwr(self, *pixels: object) -> None:
        self.frames.put(time.perf_counter())

    def close(self) -> None:
        pass


class RawCamera:
    """Like the Pi's, it decodes nothing, and makes a new copy for each full picture."""

    def __init__(self, photos: Path) -> None:
        self._photos = photos
        self.showing = "stamps"

    def capture(self, full: bool) -> Shot:
        name = self.showing
        picture = np.load(self._photos / f"{name}.npy") if full else None
        return Shot(np.load(self._photos / f"{name}-preview.npy"), picture)

    def open(self) -> None:
        pass

    remeter = close = open


class Rig:
    def __init__(self, loop: Loop, camera: RawCamera, bus: Bus) -> None:
        self.loop, self.camera, self.bus = loop, camera, bus

    @property
    def shown(self) -> Shown:
        assert self.loop.shown is not None
        return self.loop.shown

    def lay(self, photo: str) -> None:
        self.camera.showing = photo

    def lay_and_wait(self, photo: str) -> None:
        """Until the next reading."""
        earlier = weakref.ref(self.shown.evidence) if self.shown.evidence else lambda: None
        self.lay(photo)
        self.wait(lambda: self.shown.evidence not in (None, earlier()))

    def press(self, *buttons: Button) -> None:
        for button in buttons:
            self._press(button)

    def _press(self, button: Button) -> None:
        """Returns once the press, and any check that it began, is over."""
        serial = self.shown.serial
        self.loop.press(Press(button))
        self.wait(lambda: self.shown.serial > serial)
        self.wait(lambda: self.shown.view.name not in ("checking", "countdown"))

    def record(self, event: Event) -> None:
        self.loop.ask(lambda app: app.record(event)).result()
        self.wait(lambda: self.shown.history is self.loop.app.history)

    def wait(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + _PATIENCE_S
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"the game is stuck at {self.loop.shown and self.shown.view}")
            time.sleep(0.005)


@contextmanager
def running(photos: Path) -> Iterator[Rig]:
    """With the stamps taught, at the start screen. The waits that are for people are cut."""
    logging.disable(logging.WARNING)
    with ExitStack() as stack:
        paths, bus = Paths(Path(stack.enter_context(tempfile.TemporaryDirectory()))), Bus()
        camera = RawCamera(photos)
        save_settings(paths.settings, {"first_start_done": True}, GAMES)
        for name, value in {
            "smbus2.SMBus": lambda port: bus,
            "companion.cli.run.camera_named": lambda *_: camera,
            "companion.cli.run.make_pin_factory": lambda _: MockFactory(pin_class=MockPWMPin),
            "companion.app.appliance.FRAME_PERIOD_S": 0.04,
            "companion.app.settling.SETTLE_S": 0.08,
            "companion.ui.controls.dialogs.COUNTDOWN_S": 0,
        }.items():
            stack.enter_context(mock.patch(name, value))
        page = stack.enter_context(open_phone_page(paths, 0, "127.0.0.1"))
        appliance = build_appliance(Storage(paths, GAMES), page, stack)
        rig = Rig(appliance.loop, camera, bus)
        thread = threading.Thread(target=appliance.run)
        thread.start()
        stack.callback(thread.join)
        stack.callback(appliance.stop)
        rig.wait(lambda: rig.loop.shown)
        rig.press(Button.MENU, Button.UNDO, Button.OK, Button.OK, Button.OK)
        if rig.shown.view.name != "notice":
            raise RuntimeError(f"the stamps were not learnt: {rig.shown.view.headline}")
        rig.press(Button.OK)
        yield rig
