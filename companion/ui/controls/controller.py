"""A controller gives one screen and takes its presses. They are stacked, and the top one shows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from companion.engine.events import Event
from companion.engine.history import GameHistory
from companion.engine.observer import AnyReading, Task
from companion.engine.referee import Record
from companion.engine.view import View
from companion.engine.words import Words
from companion.storage.settings import Settings
from companion.storage.storage import Storage
from companion.ui.access import House
from companion.ui.controls.parts import CameraStatus, OwnersLock, Speaker
from firmware.buttons import Button


class Controller(ABC):
    keeps_camera_beneath = False  # the controller beneath this one goes on getting readings
    is_urgent = False  # a press is waiting for its task to be read
    outlasts_a_rest = False  # it is still shown to whoever comes next

    @abstractmethod
    def view(self) -> View: ...

    @abstractmethod
    def press(self, button: Button) -> None: ...

    @property
    def task(self) -> Task | None:
        """What it wants the camera to read."""
        return None

    def see(self, reading: AnyReading) -> None:  # noqa: B027
        """Gets each reading made for `task`."""

    def tick(self, is_on_top: bool) -> None:  # noqa: B027
        """Called before each screen is drawn, and ten times a second."""


@dataclass(frozen=True)
class Item:
    """A line of a menu."""

    label: str
    pick: Callable[[], None]
    keeps_menu_open: bool = False


class ScreenStack:
    """The controllers that lie over the game, or over the start screen. The last is on top."""

    def __init__(self) -> None:
        self.controllers: list[Controller] = []

    def open(self, controller: Controller) -> None:
        self.controllers.append(controller)

    def close(self, controller: Controller) -> None:
        if controller in self.controllers:
            self.controllers.remove(controller)


class PageMenus:
    """The lines that the page adds to the menus. With no page there are none."""

    def options(self, app: "App") -> list[Item]:
        return []

    def table_screen(self, app: "App") -> list[Item]:
        """For the menus of the start screen, the game and the end screen."""
        return []

    def pictures(self, app: "App") -> Item | None:
        """For the end screen's menu."""
        return None


class Disk(Protocol):
    def run(self, job: Callable[[Storage], None]) -> None: ...


class App(Protocol):
    """What a controller may see and do. `companion.app.state.AppState` is the real one."""

    clock: Callable[[], float]
    settings: Settings
    history: GameHistory
    camera: CameraStatus
    screens: ScreenStack
    lock: OwnersLock
    speaker: Speaker
    page_menus: PageMenus
    evidence: AnyReading | None

    @property
    def say(self) -> Words: ...

    @property
    def disk(self) -> Disk: ...

    @property
    def records(self) -> Mapping[str, Record]: ...

    @property
    def is_saved(self) -> bool: ...

    @property
    def house(self) -> House: ...

    def start(self, event: Event) -> None: ...

    def record(self, *events: Event) -> None: ...

    def undo(self) -> None: ...

    def change_settings(self, values: Mapping[str, object]) -> None: ...

    def keep_kit(self, game: str, kit: object) -> None: ...
