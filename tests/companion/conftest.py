from contextlib import ExitStack, closing

import numpy as np
import pytest

from companion.engine.observer import Reading
from companion.games.ink_it.observations import SheetsSeen
from companion.simulator.stepped import SteppedApp
from firmware.camera.virtual import VirtualCamera


@pytest.fixture
def start_app(paths):
    """Starts the loop, or starts it again after a power cut."""
    with ExitStack() as stack:
        yield lambda camera=None, **more: stack.enter_context(
            closing(SteppedApp(paths, camera, **more))
        )


class ScriptedObserver:
    """Stands in for Ink It's vision, where a test is about the loop."""

    def __init__(self):
        self.camera = VirtualCamera()
        self.looks, self.advice = 0, None
        self.sheets, self.trouble, self.while_looking = [], None, lambda: None
        self._random = np.random.default_rng(0)

    def show(self, *sheets, trouble=None):
        self.sheets, self.trouble = list(sheets), trouble
        self.camera.show(self._random.integers(0, 255, (24, 32, 3), np.uint8))

    def read(self, picture, task, options):
        self.looks += 1
        self.while_looking()
        if self.trouble:
            return Reading(trouble=self.trouble), self
        seen = SheetsSeen(task.turn, options.is_upload, 0.75, tuple(self.sheets))
        return Reading(seen, advice=self.advice), self

    def ready_for(self, task):
        return self

    def save(self):
        pass


@pytest.fixture
def observer(monkeypatch):
    observer = ScriptedObserver()
    monkeypatch.setattr("companion.app.loop.Observers", lambda *_: observer)
    return observer
