from contextlib import ExitStack, closing

import numpy as np
import pytest

from companion.app.stepped import SteppedApp
from companion.engine.observer import Reading
from firmware.camera.virtual import VirtualCamera


@pytest.fixture
def start_app(paths):
    """Starts the loop, or starts it again after a power cut."""
    with ExitStack() as stack:
        yield lambda camera=None: stack.enter_context(closing(SteppedApp(paths, camera)))


class ScriptedObserver:
    """Stands in for Ink It's vision, where a test is about the loop."""

    def __init__(self):
        self.camera = VirtualCamera()
        self.looks = 0
        self.sheets, self.trouble, self.while_looking = [], None, lambda: None
        self._random = np.random.default_rng(0)

    def show(self, *sheets, trouble=None):
        self.sheets, self.trouble = list(sheets), trouble
        self.camera.show(self._random.integers(0, 255, (24, 32, 3), np.uint8))

    def look(self, picture, task, options):
        self.looks += 1
        self.while_looking()
        if self.trouble:
            return Reading(trouble=self.trouble)
        facts = {"turn": task.brief["turn"], "handed_in": task.handed_in, "height": 0.75}
        return Reading(facts | {"sheets": self.sheets})


@pytest.fixture
def observer(monkeypatch):
    observer = ScriptedObserver()
    monkeypatch.setattr("companion.app.loop.Observers", lambda paths: observer)
    return observer
