"""The real loop, stepped by hand on a virtual clock, for tests and benchmarks."""

from companion.eyes.lookout import FRAME_PERIOD_S
from companion.home import Home
from companion.loop import Loop, Shown
from companion.store import Store
from companion.workers import InlineWorker
from firmware.buttons import Button, Press
from firmware.camera.base import Camera


class Rehearsal:
    """Vision and the disk take no time here. Make another on the same home to restart."""

    def __init__(self, home: Home, camera: Camera | None) -> None:
        self.now = 0.0
        self.is_powered = True
        home.folder.mkdir(parents=True, exist_ok=True)
        self.store = Store(home)
        self.loop = Loop(
            self.store,
            camera,
            disk=InlineWorker(),
            vision=InlineWorker(),
            clock=lambda: self.now,
            power_off=lambda: setattr(self, "is_powered", False),
        )
        self.loop.step()

    @property
    def shown(self) -> Shown:
        assert self.loop.shown is not None
        return self.loop.shown

    def press(self, *buttons: Button) -> None:
        for button in buttons:
            self.loop.press(Press(button))
            self.loop.step()

    def wait(self, seconds: float) -> None:
        """Lets time pass, a camera frame at a time."""
        for _ in range(round(seconds / FRAME_PERIOD_S)):
            self.now += FRAME_PERIOD_S
            self.loop.lookout.step()
            self.loop.step()

    def close(self) -> None:
        self.loop.lookout.close()
        self.store.journal.close()
