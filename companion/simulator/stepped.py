"""The real loop, stepped by hand on a virtual clock, for tests and benchmarks."""

from companion.app.camera_watcher import FRAME_PERIOD_S
from companion.app.loop import Loop, Output, Shown
from companion.app.workers import InlineWorker
from companion.engine.game import Catalogue
from companion.games.catalogue import GAMES
from companion.storage.paths import Paths
from companion.storage.storage import Storage
from companion.ui.controls.controller import PageMenus
from firmware.buttons import Button, Press
from firmware.camera.base import Camera


class SteppedApp:
    """Vision and the disk take no time here. Make another on the same folder to restart."""

    def __init__(
        self,
        paths: Paths,
        camera: Camera | None,
        games: Catalogue = GAMES,
        page_menus: PageMenus | None = None,
    ) -> None:
        self.outputs: list[Output] = []
        self.now = 0.0
        self.is_powered = True
        paths.folder.mkdir(parents=True, exist_ok=True)
        self.storage = Storage(paths, games)
        self.loop = Loop(
            self.storage,
            camera,
            disk=InlineWorker(),
            vision=InlineWorker(),
            clock=lambda: self.now,
            power_off=lambda: setattr(self, "is_powered", False),
            outputs=[self._tell],
            page_menus=page_menus,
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

    def pick(self, *labels: str) -> None:
        """Opens the menu, then steps down to each of these lines in turn and picks it."""
        self.press(Button.MENU)
        for label in labels:
            view = self.shown.view
            steps = (view.items.index(label) - view.selected) % len(view.items)
            self.press(*[Button.MENU] * steps, Button.OK)

    def wait(self, seconds: float) -> None:
        """Lets time pass, a camera frame at a time."""
        for _ in range(round(seconds / FRAME_PERIOD_S)):
            self.now += FRAME_PERIOD_S
            self.loop.camera_watcher.step()
            self.loop.step()

    def _tell(self, shown: Shown) -> None:
        for output in self.outputs:
            output(shown)

    def close(self) -> None:
        self.loop.camera_watcher.close()
        self.storage.close()
