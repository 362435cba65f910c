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
from companion.ui.sounds import Tune
from firmware.buttons import Button
from firmware.camera.base import CameraTrouble
from vision.sheets.kit import Kit
from vision.types import Picture


class Controller(ABC):
    keeps_camera_beneath = False  # the controller beneath this one goes on getting readings
    is_urgent = False  # a press is waiting for its task to be read
    takes_quick_presses = False  # presses by hand count however soon they follow each other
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


class App(Protocol):
    """What a controller may see and do. `companion.app.state.AppState` is the real one."""

    clock: Callable[[], float]
    settings: Settings
    kit: Kit | None
    history: GameHistory
    records: Mapping[str, Record]
    is_saved: bool
    has_camera: bool
    camera_trouble: CameraTrouble | None
    preview: Picture | None
    more_options: list[Callable[[], list[Item]]]
    tune: Tune | None
    wrong_codes: tuple[float, ...]

    @property
    def say(self) -> Words: ...

    def open(self, controller: Controller) -> None: ...

    def close(self, controller: Controller) -> None: ...

    def start(self, event: Event) -> None: ...

    def record(self, *events: Event) -> None: ...

    def undo(self) -> None: ...

    def change_settings(self, values: Mapping[str, object]) -> None: ...

    def keep_kit(self, kit: Kit) -> None: ...
